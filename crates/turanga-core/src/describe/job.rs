//! One board's problem with its steps, and the words for it.

use std::fmt;

use crate::{End, Facts, Problem, Remedy, Result, Square, Steps, StepsRule, Subject, Wrap, error};

/// One problem of a request or a sweep, with the numbers of steps to count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Job {
    /// The board's label, such as `8x8`. A board read from a mask file is labelled with the file's name.
    pub board: String,
    /// The name of the step set, if it came from a file that names it.
    pub name: Option<String>,
    /// What to count.
    pub problem: Problem,
    /// The numbers of steps, or `None` for the length of a shortest route.
    pub steps: Option<Steps>,
}

impl Job {
    /// Makes a job of a problem, the label of its board, and a rule for the steps. Fails if the rule does not apply to
    /// the problem.
    pub fn new(board: String, problem: Problem, rule: &StepsRule) -> Result<Self> {
        let mut job = Self { board, name: None, steps: rule.for_board(problem.board())?, problem };
        if *rule == StepsRule::Any {
            let (total, steps) = Facts(&job.problem).any_length().map_err(|cause| cause.about(Subject::Steps))?;
            job.problem = total;
            job.steps = Some(steps.into());
        }
        Ok(job)
    }

    /// Whether the job asks for the total over all lengths. Its `steps` are then not the lengths of the walks.
    pub fn is_any_length(&self) -> bool {
        self.problem.model.is_any_length()
    }

    /// The greatest of the job's `steps`, or 0 if it has none.
    pub fn last_step(&self) -> u64 {
        self.steps.as_ref().and_then(Steps::last).unwrap_or(0)
    }

    /// The job's single number of steps, as a map needs, or `None` for shortest routes. Fails unless there is exactly
    /// one length.
    pub fn length(&self) -> Result<Option<u64>> {
        let Some(steps) = &self.steps else { return Ok(None) };
        if self.is_any_length() || steps.iter().take(2).count() != 1 {
            let cause = error!(InvalidInput(Steps), "this takes one number of steps");
            return Err(cause.with_remedies([Remedy::OneByOne]));
        }
        Ok(steps.last())
    }

    /// The piece or the step set, in words.
    pub fn piece(&self) -> String {
        let piece = self.problem.piece();
        if self.problem.board().dimensions() > 2 { format!("{piece:#}") } else { piece.to_string() }
    }

    /// The problem as the title of a picture or a page: `knight on 5x5, from centre`.
    pub fn title(&self) -> String {
        let problem = &self.problem;
        let mut title = format!("{} on {}", self.piece(), self.board);
        if problem.wrap() != Wrap::None {
            title += &format!(" {}", problem.wrap());
        }
        if let Some(condition) = problem.condition() {
            title += &format!(" where {condition}");
        }
        // A cone has no centre: its walks begin in the corner.
        if problem.board().sides().is_none() && problem.start() == Square::Centre.into() {
            title += ", from the origin";
        } else {
            title += &format!(", from {}", problem.start());
        }
        if *problem.end() != End::Any {
            title += &format!(" to {}", problem.end());
        }
        title
    }

    /// The title of the job's map: [`Job::title`], the steps, and any modulus or kind of probability.
    pub fn map_title(&self) -> String {
        let problem = &self.problem;
        let mut title = match &self.steps {
            Some(steps) => format!("{}: {steps} steps", self.title()),
            None => format!("{}: shortest routes", self.title()),
        };
        if let Some(modulus) = problem.modulus() {
            title += &format!(", modulo {modulus}");
        }
        if problem.has_probability() {
            let moves = if problem.is_legal() { "legal" } else { "all" };
            title += &format!(", probabilities, picking among {moves} moves");
        }
        title
    }

    /// A description of everything but the board and the steps, as a sweep names a sequence:
    /// `knight from centre to any`.
    pub fn variant(&self) -> String {
        let problem = &self.problem;
        let piece = self.name.clone().unwrap_or_else(|| self.piece());
        let mut words = format!("{piece} from {} to {}", problem.start(), problem.end());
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
