//! Why the answer is no, with what a picture of a faulty tour needs.

use turanga_core::{Board, FiniteBoard, Place};

/// Why a board has no such tour, or why a path is not a tour. The reason is its display text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct NoTour {
    reason: String,
    /// The visited squares that the reason names.
    named: Vec<Place>,
    attempt: Option<Box<Attempt>>,
}

impl NoTour {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self::at([], reason)
    }

    pub(crate) fn at(named: impl Into<Vec<Place>>, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), named: named.into(), attempt: None }
    }

    pub(crate) fn with_attempt(self, attempt: Attempt) -> Self {
        Self { attempt: Some(Box::new(attempt)), ..self }
    }

    /// The board of the path that was checked, or `None` if this is the answer of a search.
    pub fn board(&self) -> Option<Board> {
        self.attempt.as_ref().map(|attempt| attempt.board.to_board())
    }
}

/// A path that was given as a tour and is not one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    /// The board that it should cover.
    pub board: FiniteBoard,
    /// Its visits, in order.
    pub visits: Vec<Visit>,
}

/// One stop of an [`Attempt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    /// As it was written in a grid, or else counted from 1.
    pub number: usize,
    /// The square.
    pub place: Place,
    /// Whether the piece can move here from the visit before. The first visit is legal.
    pub is_legal: bool,
}

impl Attempt {
    /// The path behind an answer, and the visited squares that its reason names. A search's answer has no path.
    pub fn of(answer: &NoTour) -> Option<(&Self, &[Place])> {
        Some((answer.attempt.as_ref()?, &answer.named))
    }
}
