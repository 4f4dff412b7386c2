//! Rows, made a few at a time as they are asked for.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::task::Tracker;
use turanga_core::{Problem, Provenance, Remedy, Result, Steps, Task, error};
use turanga_recurrence::{TermError, Terms};

use crate::audit::Audit;
use crate::legal::{LegalWalk, Reading};
use crate::machine::Machine;
use crate::plan::Route;
use crate::recombine::Recombiner;
use crate::row::write_digits;
use crate::run::{Outcome, Values};
use crate::source::Source;
use crate::{Method, Plan, Row};

/// Rows are made this many at a time, if that keeps within the other two limits.
const CHUNK_ROWS: f64 = 4096.0;
const CHUNK_BITS: f64 = 16e6;
const CHUNK_SECONDS: f64 = 0.05;

enum Counts {
    Ready(std::vec::IntoIter<BigUint>),
    Residues(Recombiner),
    Terms(Box<Terms>, Option<Box<Audit>>),
}

/// The rows of one problem, in ascending order of steps. It ends after an error.
pub struct Table {
    machine: Arc<Machine>,
    tracker: Arc<Tracker>,
    plan: Plan,
    counts: Counts,
    legal: Option<(LegalWalk, Task)>,
    provenance: BTreeSet<Provenance>,
    steps: Box<dyn Iterator<Item = u64> + Send>,
    rows_made: usize,
    ready: std::vec::IntoIter<Result<Row>>,
    /// Whether the run's progress is complete when this table is.
    pub(crate) is_last: bool,
}

impl Table {
    /// Makes the first rows. Call it inside the machine's pool.
    pub(crate) fn new(machine: Arc<Machine>, tracker: Arc<Tracker>, outcome: Outcome) -> Result<Self> {
        let Outcome { plan, values, provenance } = outcome;
        let counts = match values {
            Values::Residues(recombiner) => Counts::Residues(recombiner),
            Values::Counts(counts) => Counts::Ready(counts.into_iter()),
            Values::Recurrence(recurrence, audit) => {
                let modular = plan.problem.modulus().map(|modulus| Terms::modulo(&recurrence, modulus));
                Counts::Terms(
                    Box::new(modular.unwrap_or_else(|| Ok(Terms::exact(&recurrence))).map_err(explain)?),
                    audit,
                )
            }
        };
        let steps = Box::new(plan.steps().map(Steps::iter).into_iter().flatten());
        let ready = Vec::new().into_iter();
        let mut legal = None;
        if LegalWalk::serves(&plan.problem) {
            let task = machine.task(&tracker, plan.cost.legal_walk);
            let reading = Reading::OnEnds { rows: plan.size.values };
            legal =
                Some((LegalWalk::new(&task, &machine.settings, &plan.problem, plan.size.last_step, reading)?, task));
        }
        let mut table =
            Self { machine, tracker, plan, counts, legal, provenance, steps, rows_made: 0, ready, is_last: false };
        table.refill();
        Ok(table)
    }

    /// The bytes that a table's residues and first rows take while it waits to be read.
    pub(crate) fn held_bytes(plan: &Plan) -> f64 {
        2000.0 + plan.size.values * (100.0 + plan.size.max_bits() / 4.0)
    }

    /// What is counted.
    pub fn problem(&self) -> &Problem {
        &self.plan.problem
    }

    /// How.
    pub fn method(&self) -> Method {
        self.plan.method()
    }

    /// Each engine that took part. A closed form has none.
    pub fn provenance(&self) -> impl Iterator<Item = &Provenance> {
        self.provenance.iter()
    }

    /// The rows that are ready, after making some if there are none. `None` at the end.
    pub fn next_chunk(&mut self) -> Option<Result<Vec<Row>>> {
        Some(std::iter::once(self.next()?).chain(&mut self.ready).collect())
    }

    /// The next chunk, with its digits worked out.
    pub fn next_in_decimal(&mut self) -> Option<Result<Vec<Row>>> {
        Some(self.next_chunk()?.inspect(|rows| write_digits(&self.machine, rows)))
    }

    fn refill(&mut self) {
        let size = self.plan.size;
        let row_seconds = self.plan.cost.values / self.plan.size.values;
        let slowest = row_seconds.max(self.plan.cost.legal_walk / size.values);
        let size = CHUNK_ROWS.min(CHUNK_BITS / size.mean_bits()).min(CHUNK_SECONDS / slowest).max(1.0);
        let steps: Vec<u64> = self.steps.by_ref().take(size as usize).collect();
        let counts = self.counts(&steps, row_seconds);
        let problem = &self.plan.problem;
        let row = |(count, &steps): (Result<BigUint>, &u64)| Ok(Row::new(problem, steps, count?));
        self.rows_made += steps.len();
        let mut rows: Vec<_> = match &mut self.legal {
            Some((walk, task)) => {
                let mut finish = |mut row: Row| {
                    row.set_probability(walk.probability(task, row.steps())?);
                    Ok(row)
                };
                let mut rows = Vec::new();
                for each in counts.into_iter().zip(&steps) {
                    rows.push(row(each).and_then(&mut finish));
                    // A walk that failed in the middle of a step must be neither stepped nor saved again.
                    if rows.last().is_some_and(Result::is_err) {
                        break;
                    }
                }
                rows
            }
            None if problem.has_probability() => counts.into_par_iter().zip(&steps).map(row).collect(),
            None => counts.into_iter().zip(&steps).map(row).collect(),
        };
        if let Some(failure) = rows.iter().position(Result::is_err) {
            rows.truncate(failure + 1);
            self.steps = Box::new(std::iter::empty());
            self.is_last = false;
        }
        self.ready = rows.into_iter();
    }

    fn counts(&mut self, steps: &[u64], row_seconds: f64) -> Vec<Result<BigUint>> {
        let tracker = &*self.tracker;
        let mut unreported = steps.len() as f64 * row_seconds;
        let counts = match &mut self.counts {
            Counts::Ready(counts) => counts.take(steps.len()).map(Ok).collect(),
            Counts::Residues(recombiner) => {
                let Route::Stencil(walks) = &self.plan.route else { unreachable!("only the stencil gives residues") };
                let first = self.rows_made;
                let recombiner = &*recombiner;
                let count = |(index, &step): (usize, &u64)| {
                    recombiner.value(first + index, walks.bits(step), || format!("at {step} steps"))
                };
                steps.par_iter().enumerate().with_min_len(1 + (20e-6 / row_seconds) as usize).map(count).collect()
            }
            Counts::Terms(terms, audit) => {
                let mut count = |&step: &u64| {
                    let mut reported = 0.0;
                    let mut stage = tracker.stage(row_seconds);
                    let count = terms.at(step, |fraction| {
                        reported = fraction;
                        stage(fraction)
                    });
                    unreported -= reported * row_seconds;
                    let count = count.map_err(explain)?;
                    audit.as_mut().map_or(Ok(()), |audit| audit.check(step, &count, tracker))?;
                    Ok(count)
                };
                steps.iter().map(&mut count).collect()
            }
        };
        match tracker.advance(unreported.max(0.0)) {
            Err(cancelled) if !steps.is_empty() => vec![Err(cancelled)],
            _ => counts,
        }
    }
}

impl Iterator for Table {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        if self.ready.len() == 0 {
            self.machine.clone().install(|| self.refill());
        }
        let row = self.ready.next();
        if row.is_none() && std::mem::take(&mut self.is_last) {
            self.tracker.finish();
        }
        row
    }
}

fn explain(cause: TermError) -> turanga_core::Error {
    match cause {
        TermError::Cancelled => error!(Cancelled, "{cause}"),
        TermError::TooLarge => error!(TooLarge, "{cause}").with_remedies([Remedy::Modulus]),
        TermError::ZeroModulus => error!(InvalidInput, "{cause}"),
        TermError::Negative => error!(Mismatch, "{cause}; do not trust this machine's results"),
    }
}
