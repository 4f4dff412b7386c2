//! What finding the classes would take, known before any of the work.

use super::orbits::symmetries;
use crate::lattice::{reach, volume};
use crate::model::Model;
use crate::text::quantity;
use crate::{Problem, Result, bail};

const MAX_SQUARES: f64 = (1 << 24) as f64;
const SECONDS_PER_SQUARE_OR_MOVE: f64 = 60e-9;
const MAX_EDGES: f64 = (1 << 26) as f64;

/// What finding the classes would take, known before any of the work.
#[derive(Clone, Copy, Debug)]
pub struct ClassBudget {
    /// About how many orbits there are. There are no more classes than orbits.
    pub orbits: f64,
    /// About how long it takes.
    pub seconds: f64,
    /// About how much memory that takes.
    pub bytes: f64,
    /// A hopeful guess at the number of classes.
    pub fewest: f64,
}

impl ClassBudget {
    /// An error if the board is unbounded or past the limits.
    pub fn new(problem: &Problem) -> Result<Self> {
        let model = &problem.model;
        let Some(bounds) = model.bounds() else {
            let within = problem.condition().map(|condition| format!(" where {condition}")).unwrap_or_default();
            bail!(
                InvalidInput(Board),
                "the {} board{within} is unbounded, so it may have infinitely many classes and no recurrence; give a \
                 bounded board, or make a table and let `guess` look for a recurrence in its terms",
                problem.board()
            )
        };
        let squares = volume(bounds);
        if squares > MAX_SQUARES {
            bail!(TooLarge, "the board has {} squares; classes are found for up to 4096x4096", quantity(squares));
        }
        let orbits = symmetries(model).orbits_in(bounds);
        let edges = orbits * model.moves.len() as f64;
        if edges > MAX_EDGES {
            let (edges, limit) = (quantity(edges), quantity(MAX_EDGES));
            bail!(TooLarge, "the folded board has {edges} moves; classes are found for up to {limit}");
        }
        let bytes = 4.0 * squares + 110.0 * orbits + 36.0 * edges;
        Ok(Self {
            orbits,
            seconds: (squares + edges) * SECONDS_PER_SQUARE_OR_MOVE,
            bytes,
            fewest: fewest_classes(model).min(orbits),
        })
    }
}

/// Squares that are more or fewer moves from a wall are seldom alike. Holes and one-way moves can hide the walls.
fn fewest_classes(model: &Model) -> f64 {
    if model.mask.is_some() || !model.condition.is_everywhere() || !model.is_reversible() {
        return 1.0;
    }
    let [_, reach] = reach(&model.moves);
    let walled = (0..4).filter(|&axis| model.periods[axis] == 0 && reach[axis] > 0);
    walled.map(|axis| (model.side(axis) as f64 / (6 * reach[axis]) as f64).max(1.0)).product()
}
