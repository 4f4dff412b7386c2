//! One row of a table.

use num_bigint::BigUint;
use turanga_core::{Facts, Problem};
use turanga_crt::to_decimal;

use crate::Probability;

/// The count for one number of steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    steps: u64,
    count: BigUint,
    probability: Option<Probability>,
}

impl Row {
    /// A legal walk's probability does not follow from its count: see [`Row::set_probability`].
    pub(crate) fn new(problem: &Problem, steps: u64, count: BigUint) -> Self {
        let facts = Facts(problem);
        let probability = (problem.has_probability() && !problem.is_legal())
            .then(|| Probability::new(&count, facts.starts(), facts.moves(), steps));
        Self { steps, count, probability }
    }

    pub(crate) fn set_probability(&mut self, probability: Probability) {
        self.probability = Some(probability);
    }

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

/// A [`Row`] as it is printed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecimalRow {
    /// The number of steps.
    pub steps: u64,
    /// The count's digits.
    pub count: String,
    /// The probability as a fraction and as a decimal, if the problem asks for it.
    pub probability: Option<[String; 2]>,
}

impl DecimalRow {
    #[doc(hidden)]
    pub fn new(steps: u64, count: String, probability: Option<[String; 2]>) -> Self {
        Self { steps, count, probability }
    }
}

impl From<&Row> for DecimalRow {
    fn from(row: &Row) -> Self {
        let probability = row.probability().map(|chance| [chance.to_string(), chance.decimal()]);
        Self::new(row.steps, to_decimal(&row.count), probability)
    }
}
