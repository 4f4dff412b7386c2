//! One row of a table.

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::{Coordinates, Facts, Problem, Result};

use crate::machine::Machine;
use crate::{Natural, Probability};

/// Fewer bits than this are printed faster than they are handed to other threads.
const PARALLEL_BITS: u64 = 1 << 16;

/// One row of a table: a number of steps, and the count of the walks of that length.
///
/// `S` is the type of the steps. It is `u64` where they were given as numbers. Where a [rule](turanga_core::StepsRule)
/// gave them it is `Option<u64>`, with `None` for walks of any length, and for an end that has no shortest route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row<S = u64> {
    /// The number of walks, or its residue if the problem has a modulus.
    pub count: Natural,
    steps: S,
    pub(crate) end: Option<Coordinates>,
    probability: Option<Box<Probability>>,
}

impl Row {
    /// A legal walk's probability does not follow from its count: see [`Row::set_probability`].
    pub(crate) fn new(problem: &Problem, steps: u64, count: BigUint) -> Self {
        let model = Facts(problem).model();
        let probability = (problem.has_probability() && !problem.is_legal())
            .then(|| Box::new(Probability::new(&count, model.starts(), model.total_weight(), steps)));
        Self { count: count.into(), steps, end: None, probability }
    }
}

impl<S: Copy> Row<S> {
    pub(crate) fn set_probability(&mut self, probability: Probability) {
        self.probability = Some(Box::new(probability));
    }

    /// The number of steps.
    pub fn steps(&self) -> S {
        self.steps
    }

    /// The coordinates of the square on which the walks end, if each end has rows of its own. Otherwise the list is
    /// empty.
    pub fn end(&self) -> Vec<i64> {
        if let Some(end) = &self.end { end.as_slice().to_vec() } else { Vec::new() }
    }

    /// The count as a big integer.
    pub fn count(&self) -> &BigUint {
        self.count.value()
    }

    /// Takes the count out of the row as a big integer, without a copy.
    pub fn into_count(self) -> BigUint {
        self.count.into_value()
    }

    /// The walks' probability, if the problem asks for it.
    pub fn probability(&self) -> Option<&Probability> {
        self.probability.as_deref()
    }
}

/// A row whose count is so small that its digits cost less to make than a big integer does.
pub fn small_row<S>(steps: S, count: u64) -> Row<S> {
    Row { count: Natural::of_digits(count.to_string()), steps, end: None, probability: None }
}

/// A row from the digits of its count, and from its probability as a fraction and as a decimal.
pub fn saved_row<S>(steps: S, count: String, probability: Option<[String; 2]>) -> Result<Row<S>> {
    let probability = probability.map(Probability::from_digits).transpose()?.map(Box::new);
    Ok(Row { count: Natural::from_digits(count)?, steps, end: None, probability })
}

/// A row with other steps.
pub fn with_steps<S>(Row { count, end, probability, .. }: Row, steps: S) -> Row<S> {
    Row { count, steps, end, probability }
}

/// Works out the decimal forms of some rows on all the threads, so that printing them is only a copy.
pub(crate) fn write_digits<S: Copy + Sync>(machine: &Machine, rows: &[Row<S>]) {
    let write = |row: &Row<S>| {
        row.count.digits();
        if let Some(probability) = row.probability() {
            probability.write_digits();
        }
    };
    let bits = |row: &Row<S>| row.count().bits() + row.probability().map_or(0, |chance| chance.denominator().bits());
    if rows.iter().map(bits).sum::<u64>() < PARALLEL_BITS {
        rows.iter().for_each(write);
    } else {
        machine.install(|| rows.par_iter().for_each(write));
    }
}
