//! Rows, made a few at a time as they are asked for.

use std::sync::Arc;

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::{Facts, Problem, Result, error};
use turanga_recurrence::{TermError, Terms};

use crate::audit::Audit;
use crate::checkpoint::Makers;
use crate::cost::Bound;
use crate::machine::Machine;
use crate::progress::Tracker;
use crate::residues::Residues;
use crate::{Method, Plan, Probability};

/// Rows are made this many at a time, if that keeps within the other two limits.
const CHUNK_ROWS: f64 = 4096.0;
const CHUNK_BITS: f64 = 16e6;
const CHUNK_SECONDS: f64 = 0.05;

/// The count for one number of steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    steps: u64,
    count: BigUint,
    probability: Option<Probability>,
}

impl Row {
    /// The number of steps.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The number of walks, or its residue if the problem has a modulus.
    pub fn count(&self) -> &BigUint {
        &self.count
    }

    /// The count, without a copy.
    pub fn into_count(self) -> BigUint {
        self.count
    }

    /// The walks' probability, if the problem asks for it.
    pub fn probability(&self) -> Option<&Probability> {
        self.probability.as_ref()
    }
}

pub(crate) enum Source {
    Residues(Vec<Residues>),
    Terms(Box<Terms>, Option<Box<Audit>>),
}

/// The rows of one problem, in ascending order of steps. It ends after an error.
pub struct Table {
    machine: Arc<Machine>,
    tracker: Arc<Tracker>,
    plan: Plan,
    source: Source,
    makers: Makers,
    steps: Box<dyn Iterator<Item = u64> + Send>,
    rows_made: usize,
    ready: std::vec::IntoIter<Result<Row>>,
    /// Whether the run's progress is complete when this table is.
    pub(crate) is_last: bool,
}

impl Table {
    pub(crate) fn new(
        machine: Arc<Machine>,
        tracker: Arc<Tracker>,
        plan: Plan,
        source: Source,
        makers: Makers,
    ) -> Self {
        let (steps, ready) = (Box::new(plan.steps.iter()), Vec::new().into_iter());
        Self { machine, tracker, plan, source, makers, steps, rows_made: 0, ready, is_last: false }
    }

    /// What is counted.
    pub fn problem(&self) -> &Problem {
        &self.plan.problem
    }

    /// How.
    pub fn method(&self) -> Method {
        self.plan.method()
    }

    /// Each engine that took part, with its device. A closed form has none.
    pub fn engines(&self) -> impl Iterator<Item = (&str, &str)> {
        self.makers.iter().map(|(engine, device)| (engine.as_str(), device.as_str()))
    }

    /// The rows that are ready, after making some if there are none. Empty at the end.
    pub fn next_chunk(&mut self) -> Vec<Result<Row>> {
        let first = self.next();
        first.into_iter().chain(&mut self.ready).collect()
    }

    /// Call it inside the machine's pool.
    pub(crate) fn refill(&mut self) {
        let (rows, row_seconds) = (self.plan.rows, self.plan.cost.rows / self.plan.rows.count.max(1.0));
        let size = CHUNK_ROWS.min(CHUNK_BITS / rows.mean_bits()).min(CHUNK_SECONDS / row_seconds).max(1.0);
        let steps: Vec<u64> = self.steps.by_ref().take(size as usize).collect();
        let mut counts = self.counts(&steps, row_seconds);
        if let Some(failure) = counts.iter().position(Result::is_err) {
            counts.truncate(failure + 1);
            self.steps = Box::new(std::iter::empty());
            self.is_last = false;
        }
        let problem = &self.plan.problem;
        let row = |(count, &steps): (Result<BigUint>, &u64)| {
            let (count, facts) = (count?, Facts(problem));
            let probability =
                problem.has_probability().then(|| Probability::new(&count, facts.starts(), facts.moves(), steps));
            Ok(Row { steps, count, probability })
        };
        self.rows_made += steps.len();
        let rows: Vec<_> = match problem.has_probability() {
            true => counts.into_par_iter().zip(&steps).map(row).collect(),
            false => counts.into_iter().zip(&steps).map(row).collect(),
        };
        self.ready = rows.into_iter();
    }

    fn counts(&mut self, steps: &[u64], row_seconds: f64) -> Vec<Result<BigUint>> {
        let (problem, tracker, mut unreported) = (&self.plan.problem, &*self.tracker, steps.len() as f64 * row_seconds);
        let counts = match &mut self.source {
            Source::Residues(runs) => {
                let (bound, first, runs) = (Bound::new(problem), self.rows_made, &*runs);
                let count = |(index, &step): (usize, &u64)| {
                    Residues::agreed(runs, problem, first + index, bound.bits(step), || format!("at {step} steps"))
                };
                steps.par_iter().enumerate().with_min_len(1 + (20e-6 / row_seconds) as usize).map(count).collect()
            }
            Source::Terms(terms, audit) => {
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

pub(crate) fn explain(cause: TermError) -> turanga_core::Error {
    match cause {
        TermError::Cancelled => error!(Cancelled, "{cause}"),
        TermError::TooLarge => error!(TooLarge, "{cause}; count modulo a number instead"),
        TermError::ZeroModulus => error!(InvalidInput, "{cause}"),
        TermError::Negative => error!(Mismatch, "{cause}; do not trust this machine's results"),
    }
}
