//! What several questions ask of a problem.

use turanga_core::lattice::{Bounds, Vector};
use turanga_core::{ClassBudget, Facts, Model, Problem, Result, error};

/// A box around the board, or the refusal of `question` on an unbounded one.
pub fn bounds(problem: &Problem, question: &str) -> Result<Bounds> {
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
pub fn check_bounded(problem: &Problem, question: &str) -> Result<()> {
    bounds(problem, question)?;
    ClassBudget::new(problem).map(drop)
}

pub fn only_start(model: &Model) -> Result<Vector> {
    model.start.ok_or_else(|| error!(InvalidInput(Start), "distances are measured from one square; name the start"))
}
