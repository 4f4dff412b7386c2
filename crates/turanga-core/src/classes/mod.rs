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

/// A bounded board partitioned into *classes*: sets of squares that a count need not tell apart.
///
/// ```
/// # use turanga_core::{Board, Classes, Problem};
/// let classes = Classes::new(&Problem::builder(Board::square(5)?).build()?)?;
/// assert_eq!(classes.sizes().len(), 5); // for 25 squares
/// # Ok::<(), turanga_core::Error>(())
/// ```
///
/// The partition is the coarsest equitable one: the squares of one class have equally many moves into each class. No
/// class mixes squares on which walks may end with other squares. A move counts as often as its weight says.
///
/// The *transition matrix* A has in row i and column j the number of moves from one square of class j into class i.
/// With x the column [`starts`](Self::starts), A^t x counts the walks of t steps that end in each class. Classes are
/// numbered breadth first from the start, and ties go by their first square in reading order.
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

/// A non-zero entry of the transition matrix of some [`Classes`].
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

/// How the number of walks of t steps follows from the matrix A and the column x of some [`Classes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tally {
    /// The count is the sum of the entries of A^t x.
    Sum,
    /// The count is the entry of A^t x with this index.
    Entry(usize),
    /// The count is the trace of A^t. Every square is then an end, and so a class of its own.
    Trace,
    /// The count is the dot product of [`Classes::ends`] with A^t x.
    Ends,
    /// The count is the dot product of [`Classes::ends`] with A^(t - 1) x, and 0 for t = 0.
    Outside,
}

/// The problem's classes, unless finding them is past the task's limits.
pub fn find_classes(task: &Task, problem: &Problem) -> Result<Classes> {
    let budget = ClassBudget::new(problem)?;
    task.check("finding the classes", budget.seconds, budget.bytes)?;
    Classes::of_model(task, &problem.model)
}

impl Classes {
    /// Partitions the problem's board. Fails if the board is unbounded or too large.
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

    /// The numbers of rows and columns of the board, holes included, or of the bounding box of a region. In other
    /// dimensions a row runs along the last axis, and the rows are in lexicographic order.
    pub fn board_size(&self) -> (usize, usize) {
        let columns = (self.bounds[1][self.dimensions - 1] - self.bounds[0][self.dimensions - 1] + 1) as usize;
        (self.class_of.len() / columns, columns)
    }

    /// The least and the greatest corner of the board's bounding box.
    pub fn corners(&self) -> [Coordinates; 2] {
        self.bounds.map(|corner| Coordinates::of(corner, self.dimensions))
    }

    /// Each square with its class, in lexicographic order.
    pub fn squares(&self) -> impl Iterator<Item = (Coordinates, usize)> {
        let square = |(point, &class): (Vector, &u32)| {
            (class != HOLE).then(|| (Coordinates::of(point, self.dimensions), class as usize))
        };
        points(self.bounds).zip(&self.class_of).filter_map(square)
    }

    /// For each class, 1 if walks may end on its squares and 0 if not. For walks that end outside, the number of moves
    /// that leave the board from one of its squares.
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

    /// The non-zero entries of the transition matrix, sorted by `from` and then by `to`.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// The number of classes that a walk can reach, which are numbered first. The order of the recurrence is at most
    /// this number, or one more for walks that end outside.
    pub fn reachable(&self) -> usize {
        self.reachable
    }

    /// How the number of walks follows from the transition matrix.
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
