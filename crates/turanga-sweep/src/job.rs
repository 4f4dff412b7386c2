//! One combination of a spec's choices.

use std::fmt;

use turanga_core::{Error, Facts, Problem, Steps, Wrap};

/// One problem of a sweep, and the rows that are wanted of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The board's label: a mask goes by the name of its file.
    pub board: String,
    /// The name of its step set, if a file gave one.
    pub name: Option<String>,
    /// What to count.
    pub problem: Problem,
    /// `None` is the length of a shortest route.
    pub steps: Option<Steps>,
}

impl Job {
    /// Whether its one row is the total over all lengths. That row's steps then mean nothing.
    pub fn is_any_length(&self) -> bool {
        Facts(&self.problem).is_any_length()
    }

    /// The piece or the step set, in words.
    pub fn piece(&self) -> String {
        let piece = self.problem.piece();
        if self.problem.board().dimensions() > 2 { format!("{piece:#}") } else { piece.to_string() }
    }

    /// Everything but the board and the steps, in words: `knight from centre to any`.
    pub(crate) fn variant(&self) -> String {
        let problem = &self.problem;
        let piece = self.name.clone().unwrap_or_else(|| self.piece());
        let mut words = format!("{piece} from {} to {}", problem.start(), problem.ends());
        if let Some(condition) = problem.condition() {
            words += &format!(" where {condition}");
        }
        if problem.wrap() != Wrap::None {
            words += &format!(" {}", problem.wrap());
        }
        if let Some(modulus) = problem.modulus() {
            words += &format!(" mod {modulus}");
        }
        if problem.is_cumulative() && !self.is_any_length() {
            words += " cumulative";
        }
        words
    }

    pub(crate) fn last_step(&self) -> u64 {
        self.steps.as_ref().and_then(Steps::last).unwrap_or(0)
    }

    /// The same error, with this job's name in front.
    pub(crate) fn locate_error(&self, cause: Error) -> Error {
        cause.context(self)
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_STEPS: usize = 60;
        let mut steps = self.steps.as_ref().map_or("shortest".into(), Steps::to_string);
        if self.is_any_length() {
            steps = "any".into();
        } else if steps.len() > LONGEST_STEPS {
            steps = format!("{} and more", &steps[..steps[..LONGEST_STEPS].rfind(',').unwrap_or(LONGEST_STEPS)]);
        }
        write!(f, "{} {}, steps {steps}", self.board, self.variant())
    }
}
