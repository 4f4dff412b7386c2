//! The board as a graph of orbits. Classes are unions of orbits, so the search for them starts here.

use super::refine::refine;
use crate::describe::problem::Ends;
use crate::geometry::point::reach;
use crate::geometry::terrain::Extent;
use crate::geometry::window::Window;
use crate::text::quantity;
use crate::{Facts, Fold, Point, Problem, Result, bail};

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
    fold: Fold,
}

impl ClassBudget {
    /// An error if the board is unbounded or past the limits.
    pub fn new(problem: &Problem) -> Result<Self> {
        let Some((rows, columns)) = problem.board().size() else {
            bail!(
                InvalidInput,
                "the {} board has infinitely many classes, and in general no recurrence; give a bounded board, \
                 or make a table",
                problem.board()
            );
        };
        let squares = rows as f64 * columns as f64;
        if squares > MAX_SQUARES {
            bail!(TooLarge, "the board has {} squares; classes are found for up to 4096x4096", quantity(squares));
        }
        let window = Window::whole(&problem.terrain);
        let moves = window.moves(&problem.moves);
        let fold = match problem.ends {
            Ends::Between(_, end) => window.symmetries(&moves, end.as_slice()),
            Ends::EachToItself => window.fold(false, false, false),
        };
        let kept = (fold.rows.kept() * fold.columns.kept()) as f64;
        let orbits = if fold.diagonal { (kept + fold.rows.kept() as f64) / 2.0 } else { kept };
        let edges = orbits * moves.len() as f64;
        if edges > MAX_EDGES {
            let (edges, limit) = (quantity(edges), quantity(MAX_EDGES));
            bail!(TooLarge, "the folded board has {edges} moves; classes are found for up to {limit}");
        }
        let bytes = 4.0 * squares + 8.0 * kept + 100.0 * orbits + 36.0 * edges;
        Ok(Self { orbits, work: squares + edges, bytes, fewest: fewest_classes(problem).min(orbits), fold })
    }
}

/// Squares that are more or fewer moves from a wall are seldom alike. Holes and one-way moves can hide the walls.
fn fewest_classes(problem: &Problem) -> f64 {
    let Problem { terrain, moves, .. } = problem;
    if terrain.has_holes() || !Facts(problem).is_reversible() {
        return 1.0;
    }
    let distances = |extent: &Extent, reach: i64| match reach {
        1.. if !extent.wraps => (extent.len() as f64 / (6 * reach) as f64).max(1.0),
        _ => 1.0,
    };
    distances(&terrain.rows, reach(moves).row) * distances(&terrain.columns, reach(moves).column)
}

pub struct Orbits<'a> {
    problem: &'a Problem,
    fold: Fold,
    /// The square that stands for each orbit.
    kept: Vec<Point>,
    /// The orbit of each square of the folded board, in reading order.
    numbers: Vec<Option<u32>>,
}

impl<'a> Orbits<'a> {
    pub fn new(problem: &'a Problem) -> Result<Self> {
        let fold = ClassBudget::new(problem)?.fold;
        let mut kept = Vec::new();
        let number = |square: Point| {
            (fold.apply(square) == Some(square) && !problem.terrain.is_hole(square)).then(|| {
                kept.push(square);
                kept.len() as u32 - 1
            })
        };
        let numbers = grid(fold.rows.kept(), fold.columns.kept()).map(number).collect();
        Ok(Self { problem, fold, kept, numbers })
    }

    /// Every square of the board, holes too, in reading order.
    pub fn squares(&self) -> impl Iterator<Item = Point> + use<> {
        grid(self.fold.rows.length, self.fold.columns.length)
    }

    /// The orbit on which a move to `point` lands.
    pub fn at(&self, point: Point) -> Option<usize> {
        let square = self.fold.apply(point)?;
        self.numbers[(square.row * self.fold.columns.kept() + square.column) as usize].map(|orbit| orbit as usize)
    }

    /// The class of each orbit, in no particular numbering.
    pub fn blocks(&self) -> Vec<u32> {
        let label = |(orbit, &square): (u32, &Point)| match self.problem.ends {
            Ends::Between(_, end) => u32::from(end == Some(square)),
            Ends::EachToItself => orbit,
        };
        let labels: Vec<u32> = (0..).zip(&self.kept).map(label).collect();
        let edges = || {
            let targets = |(orbit, &square)| {
                self.problem.moves.iter().filter_map(move |&step| Some((orbit, self.at(square + step)?)))
            };
            (0u32..).zip(&self.kept).flat_map(targets)
        };
        // A counting sort by target: each entry of `starts` counts down from the end of its run to the beginning.
        let mut starts = vec![0; self.kept.len() + 1];
        edges().for_each(|(_, target)| starts[target] += 1);
        for orbit in 1..starts.len() {
            starts[orbit] += starts[orbit - 1];
        }
        let mut sources = vec![0; starts[self.kept.len()] as usize];
        for (source, target) in edges() {
            starts[target] -= 1;
            sources[starts[target] as usize] = source;
        }
        refine(&labels, &starts, &sources)
    }
}

fn grid(rows: i64, columns: i64) -> impl Iterator<Item = Point> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| Point::new(row, column)))
}
