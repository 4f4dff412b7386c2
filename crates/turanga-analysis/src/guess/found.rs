//! What a search modulo one prime comes to.

use super::operator::Operator;
use super::ruled_out::RuledOut;

pub enum Outcome {
    Found(Found),
    NotFound(RuledOut),
}

pub struct Found {
    pub operator: Operator,
    /// How the first equation was found, from the given terms.
    pub first: Recipe,
    /// How a smaller one was found, from the terms that the first gives.
    pub least: Option<Recipe>,
    /// The equations of the first that held without being used.
    pub checked: usize,
    /// The number of terms, up to the last that the equation does not determine.
    pub initial: usize,
    /// The position from which a recurrence holds.
    pub start: usize,
    /// In an equation for a series, a(n) first occurs at the power n + lag.
    pub lag: i64,
}

/// Enough to find an equation again, modulo another prime.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub order: usize,
    /// How many of the first terms are left out.
    pub skipped: usize,
    pub equations: usize,
    pub row: usize,
}

impl Found {
    /// The memory that it takes to find it again.
    pub fn bytes(&self) -> f64 {
        let bytes = |Recipe { order, equations, .. }| 8.0 * ((order + 1) * (3 * equations + order)) as f64;
        self.least.map_or(0.0, bytes).max(bytes(self.first))
    }
}
