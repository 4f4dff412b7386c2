//! The board as a graph of orbits. Classes are unions of orbits, so the search for them starts here.

use super::refine::refine;
use super::{general, plane};
use crate::describe::problem::Form;
use crate::lattice::{Bounds, Vector};
use crate::text::quantity;
use crate::{Problem, Result, bail};

const MAX_SQUARES: f64 = (1 << 24) as f64;
const MAX_EDGES: f64 = (1 << 26) as f64;

/// What finding the classes would take, known before any of the work.
#[derive(Clone, Copy, Debug)]
pub struct ClassBudget {
    /// About how many orbits there are. There are no more classes than orbits.
    pub orbits: f64,
    /// About how many squares and moves have to be looked at.
    pub work: f64,
    /// About how much memory that takes.
    pub bytes: f64,
    /// A hopeful guess at the number of classes.
    pub fewest: f64,
}

impl ClassBudget {
    /// An error if the board is unbounded or past the limits.
    pub fn new(problem: &Problem) -> Result<Self> {
        match &problem.form {
            Form::Plane(plane) if problem.board().is_bounded() => plane::budget(plane),
            Form::General(model) if model.bounds().is_some() => {
                general::budget(model, model.bounds().unwrap_or_default())
            }
            _ => {
                let within = problem.condition().map(|condition| format!(" where {condition}")).unwrap_or_default();
                bail!(
                    InvalidInput(Board),
                    "the {} board{within} is unbounded, so it may have infinitely many classes and no recurrence; give a \
                     bounded board, or make a table and let `guess` look for a recurrence in its terms",
                    problem.board()
                )
            }
        }
    }

    pub(super) fn check_squares(squares: f64) -> Result<()> {
        if squares > MAX_SQUARES {
            bail!(TooLarge, "the board has {} squares; classes are found for up to 4096x4096", quantity(squares));
        }
        Ok(())
    }

    /// For a board with so many squares, of which so many have a number, in so many orbits.
    pub(super) fn of([squares, numbered, orbits]: [f64; 3], moves: usize, fewest: f64) -> Result<Self> {
        let edges = orbits * moves as f64;
        if edges > MAX_EDGES {
            let (edges, limit) = (quantity(edges), quantity(MAX_EDGES));
            bail!(TooLarge, "the folded board has {edges} moves; classes are found for up to {limit}");
        }
        let bytes = 4.0 * squares + 8.0 * numbered + 100.0 * orbits + 36.0 * edges;
        Ok(Self { orbits, work: squares + edges, bytes, fewest: fewest.min(orbits) })
    }
}

/// A bounded board, folded by symmetries that fix the end.
pub trait Orbits {
    fn count(&self) -> usize;

    /// A box around the board.
    fn bounds(&self) -> Bounds;

    /// The orbit of each point of that box, in reading order. A hole has none.
    fn orbits(&self) -> impl Iterator<Item = Option<usize>>;

    /// One square of an orbit.
    fn square(&self, orbit: usize) -> Vector;

    /// The orbit on which each move from that square lands, and its weight.
    fn moves(&self, orbit: usize) -> impl Iterator<Item = (usize, u32)>;

    /// The class of each orbit, in no particular numbering. Orbits with different labels are kept apart.
    fn blocks(&self, label: impl Fn(usize) -> u32) -> Vec<u32> {
        let edges = || {
            (0..self.count())
                .flat_map(|source| self.moves(source).map(move |(target, weight)| (source, target, weight)))
        };
        // A counting sort by target: each entry of `starts` counts down from the end of its run to the beginning.
        let mut starts = vec![0; self.count() + 1];
        edges().for_each(|(_, target, _)| starts[target] += 1);
        for orbit in 1..starts.len() {
            starts[orbit] += starts[orbit - 1];
        }
        let mut sources = vec![(0, 0); starts[self.count()] as usize];
        for (source, target, weight) in edges() {
            starts[target] -= 1;
            sources[starts[target] as usize] = (source as u32, weight);
        }
        refine(&Vec::from_iter((0..self.count()).map(label)), &starts, &sources)
    }
}
