//! Partitioning the squares by how they move on, which leaves a small transition matrix.

mod orbits;
mod refine;

pub use orbits::ClassBudget;

use self::orbits::Orbits;
use crate::describe::problem::Ends;
use crate::{Point, Problem, Result};

const HOLE: u32 = u32::MAX;

/// The coarsest partition of a bounded board in which the squares of one class have equally many moves into each
/// class, and the end square, if there is one, is alone in its class.
///
/// Let A be the matrix whose entry in row i and column j is the number of moves from one square of class j into class
/// i, and x the column [`starts`](Self::starts). Then A^t x is the column of the walks of t steps that end in each
/// class. Classes are numbered breadth first from the start, ties going by their first square in reading order.
#[derive(Clone, Debug)]
pub struct Classes {
    columns: usize,
    class_of: Vec<u32>,
    sizes: Vec<u64>,
    starts: Vec<u64>,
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
}

impl Classes {
    /// Partitions the problem's board.
    pub fn new(problem: &Problem) -> Result<Self> {
        let orbits = Orbits::new(problem)?;
        let block_of = orbits.blocks();
        let (start, end) = match problem.ends {
            Ends::Between(start, end) => (start, end),
            Ends::EachToItself => (None, None),
        };
        let block_at = |square| orbits.at(square).map(|orbit| block_of[orbit] as usize);

        let mut blocks = vec![Block::default(); block_of.iter().max().map_or(0, |&last| last as usize + 1)];
        for (square, block) in orbits.squares().filter_map(|square| Some((square, block_at(square)?))) {
            let block = &mut blocks[block];
            if block.size == 0 {
                block.first = square;
                block.targets =
                    problem.moves.iter().filter_map(|&step| block_at(problem.terrain.land(square + step)?)).collect();
            }
            block.size += 1;
            block.starts += u64::from(start.is_none_or(|start| start == square));
        }

        let (order, reachable) = breadth_first(&blocks);
        let mut number = vec![0; blocks.len()];
        for (class, &block) in order.iter().enumerate() {
            number[block] = class;
        }
        let mut transitions = Vec::new();
        for (from, &block) in order.iter().enumerate() {
            let mut targets: Vec<usize> = blocks[block].targets.iter().map(|&target| number[target]).collect();
            targets.sort_unstable();
            let alike = targets.chunk_by(|a, b| a == b);
            transitions.extend(alike.map(|same| Transition { from, to: same[0], moves: same.len() as u64 }));
        }
        Ok(Self {
            columns: problem.terrain.columns.len() as usize,
            class_of: orbits
                .squares()
                .map(|square| block_at(square).map_or(HOLE, |block| number[block] as u32))
                .collect(),
            sizes: order.iter().map(|&block| blocks[block].size).collect(),
            starts: order.iter().map(|&block| blocks[block].starts).collect(),
            degrees: order.iter().map(|&block| blocks[block].targets.len() as u32).collect(),
            transitions,
            reachable,
            tally: match end.and_then(block_at) {
                _ if problem.ends == Ends::EachToItself => Tally::Trace,
                Some(block) => Tally::Entry(number[block]),
                None => Tally::Sum,
            },
        })
    }

    /// The rows and columns of the board, holes included.
    pub fn board_size(&self) -> (usize, usize) {
        (self.class_of.len() / self.columns, self.columns)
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

    /// How many classes a walk can reach. They come first, and the order of the recurrence is at most this.
    pub fn reachable(&self) -> usize {
        self.reachable
    }

    /// How to read the count off the matrix.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The class of a square, or `None` for a hole or a place off the board.
    pub fn class_at(&self, row: u64, column: u64) -> Option<usize> {
        let row = self.class_of.chunks(self.columns).nth(row.try_into().ok()?)?;
        row.get(usize::try_from(column).ok()?).filter(|&&class| class != HOLE).map(|&class| class as usize)
    }
}

/// A class that has no number yet.
#[derive(Clone, Default)]
struct Block {
    first: Point,
    size: u64,
    starts: u64,
    /// The block that each move from one of its squares leads to.
    targets: Vec<usize>,
}

/// The blocks by distance from the start and then by first square, and how many of them can be reached at all.
fn breadth_first(blocks: &[Block]) -> (Vec<usize>, usize) {
    let mut distance: Vec<usize> = blocks.iter().map(|block| if block.starts > 0 { 0 } else { usize::MAX }).collect();
    let mut reached: Vec<usize> = (0..blocks.len()).filter(|&block| distance[block] == 0).collect();
    let mut next = 0;
    while let Some(&block) = reached.get(next) {
        for &target in &blocks[block].targets {
            if distance[target] == usize::MAX {
                distance[target] = distance[block] + 1;
                reached.push(target);
            }
        }
        next += 1;
    }
    let mut order: Vec<usize> = (0..blocks.len()).collect();
    order.sort_unstable_by_key(|&block| (distance[block], blocks[block].first));
    (order, reached.len())
}
