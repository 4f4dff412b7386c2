//! What a stencil reads out.

use std::sync::Arc;

use crate::lattice::{Move, Region, Vector, volume};
use crate::model::{Model, Target, Window};

/// Squares of the board, each with the step at which its count is wanted. The steps ascend.
pub type Probes = Arc<[(u64, Vector)]>;

#[derive(Clone, Debug)]
pub enum Goal {
    /// At each step, the walks that have just left. The count follows from them.
    Exits,
    /// At each step, the sum over a region of the window.
    Within(Region),
    /// At each step, the sum over some points of the window.
    Points(Vec<Vector>),
    /// One value for each probe.
    Probes(Probes),
    /// Every value at the last step.
    Field,
}

impl Goal {
    /// For a model's counts. `moves` are its leaps that fit the board.
    pub fn of_counts(model: &Model, window: &Window, moves: &[Move]) -> Self {
        let is_projected = model.must_pass.contains(&true);
        match &model.target {
            Target::Squares(ends) => Self::Points(ends.iter().filter_map(|&end| window.locate(model, end)).collect()),
            Target::Within(ends) => Self::Within(window.region_of(model, ends)),
            _ if is_projected && (0..model.dimensions).all(|axis| model.must_pass[axis]) => Self::Exits,
            _ if !is_projected && has_exits(model, window) && has_thin_margin(window, moves) => Self::Exits,
            _ => Self::Within(Region::everywhere()),
        }
    }

    /// The single points that it reads, as far as they are in the window.
    pub fn points<'a>(&'a self, model: &'a Model, window: &'a Window) -> impl Iterator<Item = Vector> + 'a {
        let (points, probes) = match self {
            Self::Points(points) => (&points[..], &[][..]),
            Self::Probes(probes) => (&[][..], &probes[..]),
            _ => (&[][..], &[][..]),
        };
        points.iter().copied().chain(probes.iter().filter_map(|&(_, square)| window.locate(model, square)))
    }
}

/// Whether a model's counts follow from the walks that leave.
pub fn has_exits(model: &Model, window: &Window) -> bool {
    let is_cut_across_a_join = (0..4).any(|axis| window.periods[axis] > 0 && window.condition.depends_on(axis));
    model.target == Target::Anywhere && !is_cut_across_a_join && !model.slides() && !model.is_any_length()
}

/// Whether the points that walks leave to are few beside the squares, so that reading them beats summing the squares.
fn has_thin_margin(window: &Window, moves: &[Move]) -> bool {
    volume(window.with_margin(moves)) < 1.5 * volume(window.bounds)
}
