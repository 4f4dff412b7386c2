//! The rows of one table, and of many.

use std::fmt;

use turanga_run::Table;

use crate::{Estimate, Method, Problem, Provenance, Result, Row};

/// An iterator over the rows of a table, in ascending order of steps. [`Counter::table`](crate::Counter::table) has an
/// example.
///
/// The rows are made on demand, and the iterator ends after an error.
#[must_use]
pub struct Rows(pub(crate) Table);

impl Rows {
    /// The problem whose walks the rows count.
    pub fn problem(&self) -> &Problem {
        self.0.problem()
    }

    /// The method that computes the counts.
    pub fn method(&self) -> Method {
        self.0.method()
    }

    /// Each engine that computed some of the counts. A closed form uses none.
    pub fn provenance(&self) -> impl Iterator<Item = &Provenance> {
        self.0.provenance()
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        self.0.next()
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").field("method", &self.method()).finish_non_exhaustive()
    }
}

/// An iterator over the [`Rows`] of each job of a batch, in order, from [`Counter::tables`](crate::Counter::tables).
///
/// The tables are computed on demand, and the iterator ends after an error.
#[must_use]
pub struct Tables<'a> {
    pub(crate) tables: Box<dyn Iterator<Item = Result<Table>> + Send + 'a>,
    pub(crate) estimate: Estimate,
}

impl Tables<'_> {
    /// The estimate for all the jobs together.
    pub fn estimate(&self) -> Estimate {
        self.estimate
    }
}

impl Iterator for Tables<'_> {
    type Item = Result<Rows>;

    fn next(&mut self) -> Option<Result<Rows>> {
        self.tables.next().map(|table| table.map(Rows))
    }
}

impl fmt::Debug for Tables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tables").field("estimate", &self.estimate).finish_non_exhaustive()
    }
}
