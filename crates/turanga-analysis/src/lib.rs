//! Growth rates, mean times, distances and guessed recurrences. Internal to turanga: use the `turanga` crate.
//!
//! Nothing here runs an engine. Each entry point takes a [`Task`](turanga_core::Task), which holds the limits and the
//! hooks, and works on the threads of the pool in which it is called.

mod envelope;
mod expect;
mod graph;
mod growth;
pub mod guess;
mod rational;
mod reach;
mod routes;
mod squares;

pub use expect::{Mean, expect};
pub use growth::{Distribution, Growth, distribution, growth};
pub use reach::{Reach, reach};
pub use routes::{Routes, routes, verify_routes};

use turanga_core::lattice::{Bounds, Vector};
use turanga_core::{ClassBudget, Facts, Model, Problem, Result, error};

/// The size of the primes. Sums of two residues then fit a word with room to spare.
const PRIME_BITS: u32 = 62;

/// A box around the board, or the refusal of `question` on an unbounded one.
fn bounds(problem: &Problem, question: &str) -> Result<Bounds> {
    Facts(problem).model().bounds().ok_or_else(|| {
        let within = problem.condition().map(|condition| format!(" where {condition}")).unwrap_or_default();
        error!(
            InvalidInput(Board),
            "the {} board{within} is unbounded, and {question} needs a bounded one",
            problem.board()
        )
    })
}

/// Refuses a board that is unbounded, or too large for its classes to be found, without any of the work.
fn check_bounded(problem: &Problem, question: &str) -> Result<()> {
    bounds(problem, question)?;
    ClassBudget::new(problem).map(drop)
}

fn only_start(model: &Model) -> Result<Vector> {
    model.start.ok_or_else(|| error!(InvalidInput(Start), "distances are measured from one square; name the start"))
}
