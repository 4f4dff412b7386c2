//! The chart of a table.

use std::collections::HashMap;

use turanga_chart::{Chart, Counts, Jobs};
use turanga_core::{bail, error};

use crate::{BoardList, Chunk, Counter, Listing, Request, Result};

impl Counter {
    /// Answers a request with a chart of its counts. A sweep of the same jobs has the same chart.
    ///
    /// ```
    /// use turanga::{Counter, ProblemBuilder, Request};
    ///
    /// let mut request = Request::new("5..9:2".parse()?, ProblemBuilder::default());
    /// request.steps = "0..20".parse()?;
    /// assert!(Counter::new().chart(&request)?.svg().contains(">7x7</text>"));
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn chart(&self, request: &Request) -> Result<Chart> {
        let mut chart = TableChart::new(request)?;
        for chunk in self.respond(request)? {
            chart.add_chunk(&chunk?);
        }
        chart.finish()
    }
}

/// Builds a [`Chart`] from rows as they arrive, for a caller that also needs the rows. Only a selection of the rows is
/// kept. [`Counter::chart`] is simpler where only the chart is wanted.
#[derive(Clone, Debug)]
pub struct TableChart {
    counts: Counts,
    /// The job of each board that the chart shows, by the board's label.
    jobs: HashMap<String, (usize, usize)>,
}

impl TableChart {
    /// Begins a chart of a request's rows. Fails for residues, antidiagonals and totals over all lengths.
    pub fn new(request: &Request) -> Result<Self> {
        if request.listing == Listing::Antidiagonals {
            bail!(InvalidInput, "a chart has no order of rows; drop the antidiagonals, or write them as a table");
        }
        let Some(counts) = Counts::new(Jobs { request, variants: 1, job: &|place, _| request.job(place) })? else {
            bail!(
                InvalidInput(Modulus),
                "a residue says nothing of a count's size, so it has no chart; drop the modulus"
            )
        };
        Ok(Self::of_counts(counts, &request.boards))
    }

    /// Begins a chart of one count for each board, such as its number of tours, against the size of the board.
    pub fn of_boards(boards: &BoardList) -> Result<Self> {
        Ok(Self::of_counts(Counts::of_boards(boards)?, boards))
    }

    fn of_counts(counts: Counts, boards: &BoardList) -> Self {
        let jobs = counts.jobs().into_iter().map(|job @ (place, _)| (boards.at(place).0, job)).collect();
        Self { counts, jobs }
    }

    /// Adds the next chunk of the request's response.
    pub fn add_chunk(&mut self, chunk: &Chunk) {
        if let Some(&job) = self.jobs.get(&chunk.label) {
            chunk.rows.iter().for_each(|row| self.counts.add_row(job, row));
        }
    }

    /// Adds the next row, given as its board's label, its end and its steps. `log10` is the common logarithm of the
    /// row's probability if it has one, or else of its count, and `None` for zero.
    pub fn add(&mut self, board: &str, end: &[i64], steps: Option<u64>, log10: Option<f64>) {
        if let Some(&job) = self.jobs.get(board) {
            self.counts.add(job, end, steps, log10);
        }
    }

    /// Returns the finished chart. Fails if every count is zero.
    pub fn finish(self) -> Result<Chart> {
        let remedy = "ask for other boards, steps or ends";
        self.counts
            .finish()
            .ok_or_else(|| error!(InvalidInput, "there is nothing to chart: every count is zero; {remedy}"))
    }
}
