//! Partitioning the squares by how they move on, which leaves a small transition matrix.

mod budget;
mod orbits;
mod refine;

pub use budget::ClassBudget;

use self::orbits::{NONE as HOLE, Orbits};
use crate::lattice::{Bounds, Vector, place_in, points};
use crate::model::{Model, Target};
use crate::search::Reached;
use crate::task::Task;
use crate::{Coordinates, Problem, Result};

/// The coarsest partition of a bounded board in which the squares of one class have equally many moves into each
/// class, and no class has both ends and other squares. A move counts as often as its weight says.
///
/// Let A be the matrix whose entry in row i and column j is the number of moves from one square of class j into class
/// i, and x the column [`starts`](Self::starts). Then A^t x is the column of the walks of t steps that end in each
/// class. Classes are numbered breadth first from the start, ties going by their first square in reading order.
#[derive(Clone, Debug)]
pub struct Classes {
    dimensions: usize,
    bounds: Bounds,
    class_of: Vec<u32>,
    sizes: Vec<u64>,
    starts: Vec<u64>,
    ends: Vec<u64>,
    transitions: Vec<Transition>,
    degrees: Vec<u32>,
    reachable: usize,
    tally: Tally,
}

/// A non-zero entry of the transition matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Transition {
    /// The class moved from: the matrix's column.
    pub from: usize,
    /// The class moved into: the matrix's row.
    pub to: usize,
    /// How many such moves each square of `from` has.
    pub moves: u64,
}

/// How the count of walks follows from the matrix A and the column x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tally {
    /// It is the sum of A^t x.
    Sum,
    /// It is this entry of A^t x.
    Entry(usize),
    /// It is the trace of A^t. Every square is then an end, and so a class of its own.
    Trace,
    /// It is the dot product of [`Classes::ends`] with A^t x.
    Ends,
    /// It is the dot product of [`Classes::ends`] with A^(t - 1) x, and 0 for t = 0.
    Outside,
}

/// The problem's classes, unless finding them is past the task's limits.
pub fn find_classes(task: &Task, problem: &Problem) -> Result<Classes> {
    let budget = ClassBudget::new(problem)?;
    task.check("finding the classes", budget.seconds, budget.bytes)?;
    Classes::of_model(task, &problem.model)
}

impl Classes {
    /// Partitions the problem's board.
    pub fn new(problem: &Problem) -> Result<Self> {
        find_classes(&Task::default(), problem)
    }

    fn of_model(task: &Task, model: &Model) -> Result<Self> {
        let orbits = Orbits::new(&task.part(0.0..0.2), model)?;
        let is_end = |orbit| model.is_end(orbits.square(orbit));
        let label = |orbit| if model.target == Target::EachToItself { orbit as u32 } else { is_end(orbit).into() };
        let block_of = orbits.blocks(&task.part(0.2..0.8), label)?;

        let mut blocks = vec![Block::default(); block_of.iter().max().map_or(0, |&last| last as usize + 1)];
        let start = model.start.and_then(|start| place_in(model.walls, start));
        for (place, &orbit) in orbits.numbers.iter().enumerate().filter(|(_, orbit)| **orbit != HOLE) {
            let orbit = orbit as usize;
            let block = &mut blocks[block_of[orbit] as usize];
            if block.size == 0 {
                (block.first, block.is_end) = (place, is_end(orbit));
                block.targets = orbits.moves(orbit).map(|(target, weight)| (block_of[target], weight)).collect();
            }
            block.size += 1;
            block.starts += u64::from(start.is_none_or(|start| start == place));
        }

        let (order, reachable) = by_distance(&task.part(0.9..1.0), &blocks)?;
        let mut number = vec![0; blocks.len()];
        for (class, &block) in order.iter().enumerate() {
            number[block] = class;
        }
        let mut transitions = Vec::new();
        for (from, &block) in order.iter().enumerate() {
            let mut targets = Vec::from_iter(
                blocks[block].targets.iter().map(|&(target, weight)| (number[target as usize], u64::from(weight))),
            );
            targets.sort_unstable();
            let alike = targets.chunk_by(|a, b| a.0 == b.0);
            transitions.extend(alike.map(|same| Transition {
                from,
                to: same[0].0,
                moves: same.iter().map(|step| step.1).sum(),
            }));
        }
        let degrees =
            Vec::from_iter(order.iter().map(|&block| blocks[block].targets.iter().map(|target| target.1).sum::<u32>()));
        let (is_outside, all_moves) = (model.target == Target::Outside, model.total_weight());
        let end = |(&block, &degree): (&usize, &u32)| {
            if is_outside { all_moves - u64::from(degree) } else { blocks[block].is_end.into() }
        };
        let ends = Vec::from_iter(order.iter().zip(&degrees).map(end));
        let mut class_of = orbits.numbers;
        for orbit in class_of.iter_mut().filter(|orbit| **orbit != HOLE) {
            *orbit = number[block_of[*orbit as usize] as usize] as u32;
        }
        Ok(Self {
            dimensions: model.dimensions,
            bounds: model.walls,
            class_of,
            sizes: order.iter().map(|&block| blocks[block].size).collect(),
            starts: order.iter().map(|&block| blocks[block].starts).collect(),
            tally: match &model.target {
                Target::Anywhere => Tally::Sum,
                Target::Squares(squares) if squares.len() == 1 => {
                    Tally::Entry(ends.iter().position(|&end| end > 0).unwrap_or(0))
                }
                Target::Squares(_) | Target::Within(_) => Tally::Ends,
                Target::Outside => Tally::Outside,
                Target::EachToItself => Tally::Trace,
            },
            ends,
            degrees,
            transitions,
            reachable,
        })
    }

    /// The rows and columns of the board, holes included. For a region they are those of a box around it. In other
    /// dimensions a row runs along the last axis, and the rows follow each other by x first.
    pub fn board_size(&self) -> (usize, usize) {
        let columns = (self.bounds[1][self.dimensions - 1] - self.bounds[0][self.dimensions - 1] + 1) as usize;
        (self.class_of.len() / columns, columns)
    }

    /// The first and the last corner of that box.
    pub fn corners(&self) -> [Coordinates; 2] {
        self.bounds.map(|corner| Coordinates::of(corner, self.dimensions))
    }

    /// Each square with its class, by x first.
    pub fn squares(&self) -> impl Iterator<Item = (Coordinates, usize)> {
        let square = |(point, &class): (Vector, &u32)| {
            (class != HOLE).then(|| (Coordinates::of(point, self.dimensions), class as usize))
        };
        points(self.bounds).zip(&self.class_of).filter_map(square)
    }

    /// For each class, 1 if walks may end on its squares and 0 if not. For walks that end outside, the moves that leave
    /// the board from one of its squares.
    pub fn ends(&self) -> &[u64] {
        &self.ends
    }

    /// The number of squares in each class.
    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The number of start squares in each class.
    pub fn starts(&self) -> &[u64] {
        &self.starts
    }

    /// The number of moves from a square of each class.
    pub fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    /// The matrix in sparse form, by `from` and then by `to`.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// How many classes a walk can reach. They come first, and the order of the recurrence is at most this, or one
    /// more for walks that end outside.
    pub fn reachable(&self) -> usize {
        self.reachable
    }

    /// How to read the count off the matrix.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The class in a row and a column of [`board_size`](Self::board_size), or `None` for a hole or a place off the board.
    pub fn class_at(&self, row: u64, column: u64) -> Option<usize> {
        let row = self.class_of.chunks(self.board_size().1).nth(row.try_into().ok()?)?;
        row.get(usize::try_from(column).ok()?).filter(|&&class| class != HOLE).map(|&class| class as usize)
    }
}

/// A class that has no number yet.
#[derive(Clone, Default)]
struct Block {
    /// The place of its first square, in reading order.
    first: usize,
    is_end: bool,
    size: u64,
    starts: u64,
    /// The block that each move from one of its squares leads to, and its weight.
    targets: Vec<(u32, u32)>,
}

/// The blocks by distance from the start and then by first square, and how many of them can be reached at all.
fn by_distance(task: &Task, blocks: &[Block]) -> Result<(Vec<usize>, usize)> {
    let mut order = Vec::from_iter(0..blocks.len());
    let mut reached = Reached::new(blocks.len());
    let starts = (0..blocks.len()).filter(|&block| blocks[block].starts > 0);
    reached.search(task, starts, |block| blocks[block].targets.iter().map(|target| target.0 as usize))?;
    order.sort_unstable_by_key(|&block| (reached.distances[block].unwrap_or(u32::MAX), blocks[block].first));
    Ok((order, reached.order.len()))
}
