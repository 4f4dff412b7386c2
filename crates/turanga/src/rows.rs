//! The rows of one table, and of many.

use std::fmt;

use turanga_run::Table;

use crate::{Estimate, Method, Problem, Provenance, Result, Row};

/// The rows of a table, in ascending order of steps. They are made as they are asked for, and end after an error.
#[must_use]
pub struct Rows(pub(crate) Table);

impl Rows {
    /// What they count.
    pub fn problem(&self) -> &Problem {
        self.0.problem()
    }

    /// The method that makes them.
    pub fn method(&self) -> Method {
        self.0.method()
    }

    /// Each engine that took part. A closed form has none.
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

/// The [`Rows`] of each job of a batch, in order. They are computed as they are asked for, and end after an error.
#[must_use]
pub struct Tables<'a> {
    pub(crate) tables: Box<dyn Iterator<Item = Result<Table>> + Send + 'a>,
    pub(crate) estimate: Estimate,
}

impl Tables<'_> {
    /// That of all the jobs.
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
