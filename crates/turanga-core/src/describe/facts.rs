//! What the other crates need to know about a problem, kept off its public type.

use std::sync::Arc;

use num_integer::Integer;

use super::problem::{Ends, Form, Plane};
use crate::geometry::point::reversed;
use crate::lattice::{Model, Region, Target};
use crate::stencil::parts;
use crate::{Piece, Point, Problem, ProblemBuilder, Result, bail};

/// A view of a problem.
#[derive(Clone, Copy)]
pub struct Facts<'a>(pub &'a Problem);

impl<'a> Facts<'a> {
    /// Whether the plane's own stencils serve it.
    pub fn is_plane(self) -> bool {
        matches!(self.0.form, Form::Plane(_))
    }

    pub(crate) fn plane(self) -> Result<&'a Plane> {
        let Form::Plane(plane) = &self.0.form else {
            bail!(InvalidInput, "this needs a plane board with no condition, weights or set of ends")
        };
        Ok(plane)
    }

    /// Whether a plane problem has what only lattice stencils make use of: slides, moves that may all lead away, or
    /// moves whose differences generate fewer points than the plane's colours hold.
    pub fn may_gain_on_lattice(self) -> bool {
        let Ok(Plane { moves, .. }) = self.plane() else { return true };
        let differences = || moves.iter().map(|&step| step - moves[0]);
        let areas = differences()
            .take(16)
            .flat_map(|a| differences().take(16).map(move |b| a.row * b.column - a.column * b.row));
        self.0.piece().slides()
            || !self.is_reversible()
            || ![1, 2].contains(&areas.fold(0, |index, area| area.gcd(&index)))
    }

    /// Its general form. For a plane problem that is made anew.
    pub fn model(self) -> Arc<Model> {
        match &self.0.form {
            Form::General(model) => model.clone(),
            Form::Plane(_) => Arc::new(self.0.given.model().expect("the problem is valid")),
        }
    }

    /// The number of start squares.
    pub fn starts(self) -> u128 {
        match &self.0.form {
            Form::Plane(plane) => plane.starts(),
            Form::General(model) => model.starts(),
        }
    }

    /// The total weight of the piece's moves, whether or not they stay on the board.
    pub fn moves(self) -> u64 {
        match &self.0.form {
            Form::Plane(plane) => plane.moves.len() as u64,
            Form::General(model) => model.total_weight(),
        }
    }

    /// No square has moves of more weight than this, so there are at most `starts * branching^t` walks of t steps.
    pub fn branching(self) -> u64 {
        match &self.0.form {
            Form::Plane(plane) => plane.terrain.greatest_degree(&plane.moves),
            Form::General(model) => model.branching(),
        }
    }

    /// Whether every move can be taken back at the same weight, which makes the transition matrix symmetric.
    pub fn is_reversible(self) -> bool {
        match &self.0.form {
            Form::Plane(plane) => plane.is_reversible(),
            Form::General(model) => model
                .moves
                .iter()
                .zip(model.moves.iter().rev())
                .all(|(a, b)| a.weight == b.weight && a.by == b.by.map(|entry| -entry)),
        }
    }

    /// Whether the piece slides, so that its moves depend on the board.
    pub fn slides(self) -> bool {
        self.0.piece().slides()
    }

    /// At least the number of squares, which is vast for an unbounded board.
    pub fn squares(self) -> u128 {
        match &self.0.form {
            Form::Plane(plane) => plane.terrain.squares(),
            Form::General(model) => model.squares(),
        }
    }

    /// Whether the square at `point` of a plane problem, which may be anywhere, is a hole.
    pub fn is_hole(self, point: Point) -> bool {
        self.plane().is_ok_and(|plane| plane.terrain.spans(point) && plane.terrain.is_hole(point))
    }

    /// The board as it is called in a message: a mask by its size.
    pub fn board_name(self) -> String {
        self.0.board().name()
    }

    /// If every square in reach for `steps` has moves of the same weight m, that and the number of starts s: there are
    /// s * m^t walks.
    pub fn free_growth(self, steps: u64) -> Option<(u128, u64)> {
        let is_rook = *self.0.piece() == Piece::ROOK;
        match &self.0.form {
            Form::Plane(Plane { ends: Ends::Between(_, None), .. }) if is_rook => {
                Some((self.starts(), self.branching()))
            }
            Form::Plane(plane) => parts::free_growth(plane, steps),
            Form::General(model) => {
                let is_free = || {
                    model.mask.is_none()
                        && model.slides.is_empty()
                        && model.region_in_reach(model.start, steps) == Region::everywhere()
                };
                (model.target == Target::Anywhere && !self.0.given.any_length && (is_rook || is_free()))
                    .then(|| (self.starts(), self.branching()))
            }
        }
    }

    /// The same walks, counted exactly and at one length.
    pub fn plain(self) -> Problem {
        Problem { given: ProblemBuilder { modulus: None, cumulative: false, ..self.0.to_builder() }, ..self.0.clone() }
    }

    /// The walks of all lengths, as a problem and the step at which its count is their total. An error if that is infinite.
    pub fn any_length(self) -> Result<(Problem, u64)> {
        if self.0.has_probability() {
            bail!(InvalidInput(Probability), "a probability needs the exact count at one step; give a number of steps");
        }
        let problem = ProblemBuilder { any_length: true, cumulative: true, ..self.0.to_builder() }.build()?;
        let steps = Facts(&problem).model().steps_to_run(u64::MAX);
        Ok((problem, steps))
    }

    /// Whether it is a problem that [`Facts::any_length`] made, whose steps are not the walks' lengths.
    pub fn is_any_length(self) -> bool {
        self.0.given.any_length
    }

    /// One line that is equal for two problems only if their exact counts are, however their squares were named.
    /// Stored results are filed under it, so its form is fixed.
    pub fn identity(self) -> String {
        let ProblemBuilder { board, wrap, cumulative, any_length, .. } = &self.0.given;
        let joined = |words: Vec<String>| words.join(";");
        let (moves, start, end, more) = match &self.0.form {
            Form::Plane(Plane { moves, ends, .. }) => {
                let name = |place: &Option<Point>, every: &str| place.map_or(every.into(), |point| point.to_string());
                let (start, end) = match ends {
                    Ends::Between(start, end) => (name(start, "all"), name(end, "any")),
                    Ends::EachToItself => ("all".into(), "start".into()),
                };
                (joined(moves.iter().map(Point::to_string).collect()), start, end, String::new())
            }
            Form::General(model) => {
                let name = |point| model.coordinates(point).to_string();
                let end = match &model.target {
                    Target::Anywhere => "any".into(),
                    Target::Squares(ends) => joined(ends.iter().map(|&end| name(end)).collect()),
                    Target::Within(region) => region.to_string(),
                    Target::Outside => "outside".into(),
                    Target::EachToItself => "start".into(),
                };
                let lags =
                    if *any_length { joined(model.lags.iter().map(i64::to_string).collect()) } else { "none".into() };
                let moves =
                    joined(model.moves.iter().map(|step| format!("{}:{}", name(step.by), step.weight)).collect());
                (
                    moves,
                    model.start.map_or("all".into(), name),
                    end,
                    format!(" dimensions={} region={} lags={lags}", model.dimensions, model.region),
                )
            }
        };
        format!("board={board} wrap={wrap} moves={moves} start={start} end={end} cumulative={cumulative}{more}")
    }
}

impl Plane {
    pub fn starts(&self) -> u128 {
        if let Ends::Between(Some(_), _) = self.ends { 1 } else { self.terrain.squares() }
    }

    pub fn is_reversible(&self) -> bool {
        *self.moves == reversed(&self.moves)
    }
}
