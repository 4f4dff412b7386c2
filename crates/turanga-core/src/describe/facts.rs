//! What the other crates need to know about a problem, kept off its public type.

use std::sync::Arc;

use crate::model::{Model, Target};
use crate::{End, Problem, ProblemBuilder, Result, bail};

/// A view of a problem.
#[derive(Clone, Copy)]
pub struct Facts<'a>(pub &'a Problem);

impl<'a> Facts<'a> {
    /// Its walks, whatever their spelling.
    pub fn model(self) -> &'a Arc<Model> {
        &self.0.model
    }

    /// The board as it is called in a message: a mask by its size.
    pub fn board_name(self) -> String {
        self.0.board().name()
    }

    /// The problem without its modulus, and not cumulative.
    pub fn plain(self) -> Problem {
        Problem { given: ProblemBuilder { modulus: None, cumulative: false, ..self.0.to_builder() }, ..self.0.clone() }
    }

    /// The walks of all lengths, as a problem and the step at which its count is their total. An error if that is infinite.
    pub fn any_length(self) -> Result<(Problem, u64)> {
        if self.0.has_probability() {
            bail!(InvalidInput(Probability), "a probability needs the exact count at one step; give a number of steps");
        }
        let problem = ProblemBuilder { any_length: true, cumulative: true, ..self.0.to_builder() }.build()?;
        let steps = problem.model.steps_to_run(u64::MAX);
        Ok((problem, steps))
    }

    /// One line that is equal for two problems only if their exact counts are, however their squares were named.
    /// Stored results are filed under it, so its form is fixed.
    pub fn identity(self) -> String {
        let (ProblemBuilder { board, wrap, cumulative, .. }, model) = (&self.0.given, &self.0.spelled);
        let name = |point| model.coordinates(point).to_string();
        let start = model.start.map_or("all".into(), name);
        let end = match &model.target {
            Target::Anywhere => "any".into(),
            Target::Squares(ends) => joined(ends.iter().map(|&end| name(end))),
            Target::Within(region) => region.to_string(),
            Target::Outside => "outside".into(),
            Target::EachToItself => "start".into(),
        };
        let (moves, more) = if self.has_short_identity() {
            (joined(model.moves.iter().map(|step| name(step.by))), String::new())
        } else {
            let lags = model.moves.iter().map(|step| model.lag(step.by).to_string());
            let lags = if model.is_any_length() { joined(lags) } else { "none".into() };
            (
                joined(model.moves.iter().map(|step| format!("{}:{}", name(step.by), step.weight))),
                format!(" dimensions={} region={} lags={lags}", model.dimensions, model.region()),
            )
        };
        format!("board={board} wrap={wrap} moves={moves} start={start} end={end} cumulative={cumulative}{more}")
    }

    /// Whether it was given as a plane board with no condition, no weights, and one end or any.
    pub(crate) fn has_short_identity(self) -> bool {
        let given = &self.0.given;
        given.board.dimensions() == 2
            && given.condition.is_none()
            && !given.any_length
            && matches!(given.end, End::Any | End::Start | End::Square(_))
            && self.0.spelled.moves.iter().all(|step| step.weight == 1)
    }
}

fn joined(words: impl Iterator<Item = String>) -> String {
    Vec::from_iter(words).join(";")
}
