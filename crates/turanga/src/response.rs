//! The rows that answer a request.

use std::fmt;
use std::iter::{from_fn, once, once_with};

use turanga_core::{Error, Facts, bail};
use turanga_run::{EndRows, Runner, check_total_time, small_row, with_steps};

use crate::{
    Board, Counter, Estimate, Job, Listing, Question, Reach, Remedy, Request, Result, Row, Rows, Steps, StepsRule,
    Subject,
};

/// The rows are held until the last is made, and no OEIS entry has a hundredth as many as this gives.
const MAX_ANTIDIAGONALS: usize = 2000;
/// For the rows that do not come in chunks of their own.
const CHUNK_ROWS: usize = 1024;

type Chunks = Box<dyn Iterator<Item = Result<Chunk>> + Send>;

/// An iterator over the rows that answer a [`Request`], in chunks. [`Counter::respond`] has an example.
///
/// The chunks are computed on demand, and the iterator ends after an error.
#[must_use]
pub struct Response {
    runner: Runner,
    /// `None` after an error.
    chunks: Option<Chunks>,
    estimate: Estimate,
    distances: Vec<Option<u64>>,
    is_decimal: bool,
    /// Whether the rows are made with their digits.
    has_digits: bool,
}

/// Consecutive rows of one board, which were ready together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chunk {
    /// The board's label, such as `8x8`. A board read from a mask file is labelled with the file's name.
    pub label: String,
    /// The board.
    pub board: Board,
    /// The rows. Their steps are `None` for a total over all lengths, and where there is no shortest route.
    pub rows: Vec<Row<Option<u64>>>,
}

impl Counter {
    /// Answers a request with its rows. Every job is planned first, so a job past a limit is refused before any is run.
    ///
    /// ```
    /// use turanga::{Counter, ProblemBuilder, Request, Square};
    ///
    /// let across = ProblemBuilder::default().start(Square::BottomLeft).end(Square::TopRight);
    /// let mut request = Request::new("2,8".parse()?, across);
    /// request.steps = "shortest".parse()?;
    /// let mut lines = Vec::new();
    /// for chunk in Counter::new().respond(&request)? {
    ///     let chunk = chunk?;
    ///     lines.extend(chunk.rows.iter().map(|row| format!("{} {:?} {}", chunk.label, row.steps(), row.count)));
    /// }
    /// assert_eq!(lines, ["2x2 None 0", "8x8 Some(6) 108"]);
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn respond(&self, request: &Request) -> Result<Response> {
        if request.listing == Listing::One && request.boards.count() != 1 {
            request.boards.only().map_err(|cause| cause.with_remedies([Remedy::Table]))?;
        }
        let distances = self.distances(request).map_err(|cause| cause.about(Subject::Steps))?;
        let (chunks, estimate) = match request.listing {
            Listing::One => self.one_chunk(request.job(0)?, distances.first().copied().flatten())?,
            Listing::EachEnd => self.end_chunks(request)?,
            Listing::Antidiagonals => self.antidiagonal_chunks(request)?,
            Listing::Reach => (self.reach_chunks(request)?, Estimate::default()),
            _ => self.table_chunks(request, &distances)?,
        };
        let runner = self.runner()?.clone();
        let has_digits = request.listing == Listing::Reach;
        Ok(Response { runner, chunks: Some(chunks), estimate, distances, is_decimal: false, has_digits })
    }

    /// A search that is plainly past the limit is refused before any is made.
    fn distances(&self, request: &Request) -> Result<Vec<Option<u64>>> {
        if request.steps != StepsRule::Shortest || !matches!(request.listing, Listing::Table | Listing::One) {
            return Ok(Vec::new());
        }
        let places = 0..request.boards.count();
        for place in places.clone() {
            let problem = request.job(place)?.problem;
            let on_its_board = |cause: Error| cause.context(format!("on {}", Facts(&problem).board_name()));
            Facts(&problem).model().check_distance().map_err(on_its_board)?;
        }
        places.map(|place| self.runner()?.distance(&request.job(place)?.problem)).collect()
    }

    /// A batch would add a tenth to the time of a small count.
    fn one_chunk(&self, job: Job, distance: Option<u64>) -> Result<(Chunks, Estimate)> {
        let mut length = None;
        if !job.is_any_length() {
            length = job.length().map_err(|cause| cause.with_remedies([Remedy::Table]))?.or(distance);
        }
        let runner = self.runner()?.clone();
        let plan = runner.plan(&job.problem, &Question::Table(distance.unwrap_or(job.last_step()).into()))?;
        let estimate = plan.estimate();
        let chunk = move || {
            let rows = runner.table(plan)?.map(|row| Ok(with_steps(row?, length))).collect::<Result<_>>()?;
            Ok(Chunk { label: job.board, board: job.problem.board().clone(), rows })
        };
        Ok((Box::new(once_with(chunk)), estimate))
    }

    fn table_chunks(&self, request: &Request, distances: &[Option<u64>]) -> Result<(Chunks, Estimate)> {
        let own_request = request.clone();
        let own_distances = distances.to_vec();
        let tables = self.batch(0..request.boards.count(), move |place| {
            let Job { problem, steps, .. } = own_request.job(place)?;
            // An end that is never reached is not the start, so zero steps give its count of 0.
            Ok((problem, steps.unwrap_or_else(|| own_distances[place].unwrap_or(0).into())))
        })?;
        let estimate = tables.estimate();
        let is_any_length = request.steps == StepsRule::Any;
        let distances = distances.to_vec();
        let rows = tables.enumerate().map(move |(place, table)| {
            let has_steps = !is_any_length && distances.get(place) != Some(&None);
            Ok(chunks_of(table?, has_steps))
        });
        Ok((by_board(request, rows), estimate))
    }

    fn end_chunks(&self, request: &Request) -> Result<(Chunks, Estimate)> {
        let runner = self.runner()?.clone();
        let own_request = request.clone();
        let plan = move |place| EndRows::new(&runner, own_request.job(place)?);
        let places = 0..request.boards.count();
        let mut estimate = Estimate::default();
        // The first board's plan is made last, and is the only one kept.
        let mut first = None;
        for (before, place) in places.clone().rev().enumerate() {
            let rows = plan(place)?;
            estimate += rows.estimate();
            check_total_time(before + 1, estimate.seconds())?;
            first = (place == 0).then_some(rows);
        }
        let rows = places.map(move |place| first.take().map_or_else(|| plan(place), Ok).map(chunked));
        Ok((by_board(request, rows), estimate))
    }

    fn reach_chunks(&self, request: &Request) -> Result<Chunks> {
        if matches!(request.steps, StepsRule::Shortest | StepsRule::Any) {
            bail!(InvalidInput(Steps), "reach takes numbers of steps; a map of shortest routes has every distance");
        }
        let reaches = request.answer_each(|job| self.reach(&job.problem, job.steps.expect("the steps are numbers")))?;
        let chunks_of = |mut reach: Reach| {
            Ok(from_fn(move || {
                let mut rows = Vec::new();
                while rows.len() < CHUNK_ROWS
                    && let Some((steps, squares)) = reach.next()
                {
                    rows.push(small_row(Some(steps), squares));
                }
                (!rows.is_empty()).then_some(Ok(rows))
            }))
        };
        Ok(by_board(request, reaches.into_iter().map(chunks_of)))
    }

    fn antidiagonal_chunks(&self, request: &Request) -> Result<(Chunks, Estimate)> {
        let StepsRule::Fixed(steps) = &request.steps else {
            bail!(InvalidInput(Steps), "antidiagonals need the same steps on every board; give a range such as 0..20")
        };
        let steps = Vec::from_iter(steps.iter().take(request.boards.count()));
        let count = steps.len();
        if count > MAX_ANTIDIAGONALS {
            bail!(TooLarge, "there are {count} antidiagonals, and the limit is {MAX_ANTIDIAGONALS}; ask for fewer");
        }
        let own_request = request.clone();
        // Each board needs one step fewer than the one before.
        let mut tables = self.batch(0..count, move |place| {
            Ok((own_request.job(place)?.problem, Steps::from_iter(steps[..count - place].iter().copied())))
        })?;
        let estimate = tables.estimate();
        let boards = Vec::from_iter(request.boards.iter().take(count));
        let runner = self.runner()?.clone();
        let mut begun = Vec::new();
        let chunks = (0..count).flat_map(|antidiagonal| 0..=antidiagonal).map(move |place| {
            if place == begun.len() {
                let mut rows = Vec::new();
                for chunk in chunks_of(tables.next().expect("each board has a table")?, true) {
                    rows.extend(chunk?);
                }
                // Later the rows come one at a time, which no threads can share.
                runner.write_digits(&rows);
                begun.push(rows.into_iter());
            }
            let (label, board) = boards[place].clone();
            Ok(Chunk { label, board, rows: Vec::from_iter(begun[place].next()) })
        });
        Ok((Box::new(chunks), estimate))
    }
}

impl Response {
    /// The estimate for all the jobs together. It is zero for [`Listing::Reach`], whose work [`Counter::respond`] has
    /// already done.
    pub fn estimate(&self) -> Estimate {
        self.estimate
    }

    /// The length of the shortest routes on each board, or `None` for a board with no route. The slice is empty unless
    /// the request is for a table or one count of shortest routes.
    pub fn distances(&self) -> &[Option<u64>] {
        &self.distances
    }

    /// Converts each chunk's counts to decimal on all the threads before it is returned, which makes printing faster.
    pub fn in_decimal(self) -> Self {
        Self { is_decimal: !self.has_digits, ..self }
    }
}

impl Iterator for Response {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Result<Chunk>> {
        let chunk = self.chunks.as_mut()?.next()?;
        match &chunk {
            Ok(chunk) if self.is_decimal => self.runner.write_digits(&chunk.rows),
            Ok(_) => {}
            Err(_) => self.chunks = None,
        }
        Some(chunk)
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response").field("estimate", &self.estimate).finish_non_exhaustive()
    }
}

/// Labels the lists of rows that each board gives in turn.
fn by_board<I>(request: &Request, boards: impl Iterator<Item = Result<I>> + Send + 'static) -> Chunks
where
    I: Iterator<Item = Result<Vec<Row<Option<u64>>>>> + Send + 'static,
{
    Box::new(boards.zip(request.boards.clone()).flat_map(|(lists, (label, board))| -> Chunks {
        let chunk = move |rows| Chunk { label: label.clone(), board: board.clone(), rows };
        match lists {
            Ok(lists) => Box::new(lists.map(move |rows| rows.map(&chunk))),
            Err(cause) => Box::new(once(Err(cause))),
        }
    }))
}

fn chunks_of(Rows(mut table): Rows, has_steps: bool) -> impl Iterator<Item = Result<Vec<Row<Option<u64>>>>> {
    let row = move |row: Row| {
        let steps = has_steps.then_some(row.steps());
        with_steps(row, steps)
    };
    from_fn(move || table.next_chunk()).map(move |rows| Ok(rows?.into_iter().map(row).collect()))
}

fn chunked<T>(mut rows: impl Iterator<Item = Result<T>>) -> impl Iterator<Item = Result<Vec<T>>> {
    from_fn(move || Some(once(rows.next()?).chain(rows.by_ref().take(CHUNK_ROWS - 1)).collect()))
}
