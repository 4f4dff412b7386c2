//! The count on every square.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::BigUint;
use turanga_core::lattice::{LatticeStencil, Model, Vector, points};
use turanga_core::text::quantity;
use turanga_core::{Coordinates, Facts, Point, Problem, Provenance, Result, Stencil, bail};

use crate::Probability;
use crate::legal::LegalWalk;
use crate::plan::OutputSize;
use crate::run::Outcome;
use crate::walks::AnyStencil;

const MAX_SQUARES: f64 = (1 << 26) as f64;

/// The walks of one length, by the square on which they end.
#[derive(Clone, Debug)]
pub struct Map {
    problem: Problem,
    ranges: Vec<Range<i64>>,
    index: Index,
    /// For one square of each orbit that can be reached.
    counts: Vec<BigUint>,
    steps: u64,
    pub(crate) legal: Option<LegalWalk>,
    provenance: BTreeSet<Provenance>,
}

/// The squares or cells that the counts belong to, ascending.
#[derive(Clone, Debug)]
enum Index {
    Plane(Box<Stencil>, Vec<Point>),
    Lattice(LatticeStencil, Arc<Model>, Vec<u32>),
}

impl Map {
    /// The rows of the board. On an unbounded board, or one of more than 2^26 squares, those within reach.
    /// Those may run past a joined edge, so that on a torus row -1 is the last.
    pub fn rows(&self) -> Range<i64> {
        self.ranges[0].clone()
    }

    /// The columns, like [`Map::rows`]. A line has only column 0.
    pub fn columns(&self) -> Range<i64> {
        self.ranges.get(1).cloned().unwrap_or(0..1)
    }

    /// The same for each axis: x, y, z and w, as far as the board has them.
    pub fn ranges(&self) -> &[Range<i64>] {
        &self.ranges
    }

    /// The number of walks that end on a square, or `None` for a hole or a place outside the rows and columns.
    /// Any further coordinates are taken to be 0.
    pub fn get(&self, row: i64, column: i64) -> Option<&BigUint> {
        self.at(&[row, column])
    }

    /// The same in any dimension.
    pub fn at(&self, square: &[i64]) -> Option<&BigUint> {
        static ZERO: BigUint = BigUint::ZERO;
        let coordinate = |axis: usize| square.get(axis).copied().unwrap_or(0);
        if !(0..square.len().max(self.ranges.len()))
            .all(|axis| self.ranges.get(axis).unwrap_or(&(0..1)).contains(&coordinate(axis)))
        {
            return None;
        }
        let square: Vector = std::array::from_fn(coordinate);
        let index = match &self.index {
            Index::Plane(..) if Facts(&self.problem).is_hole(square.into()) => return None,
            Index::Plane(stencil, squares) => {
                stencil.locate(square.into()).and_then(|kept| squares.binary_search(&kept).ok())
            }
            Index::Lattice(_, model, _) if !model.is_square(square) => return None,
            Index::Lattice(stencil, _, cells) => {
                stencil.locate(square).and_then(|cell| cells.binary_search(&cell).ok())
            }
        };
        Some(index.map_or(&ZERO, |index| &self.counts[index]))
    }

    /// The chance that a random walk ends on a square, if the problem asks for probabilities and there is such a square.
    pub fn probability(&self, square: &[i64]) -> Option<Probability> {
        let (count, facts) = (self.at(square).filter(|_| self.problem.has_probability())?, Facts(&self.problem));
        Some(match &self.legal {
            Some(walk) => walk.probability_at(square),
            None => Probability::new(count, facts.starts(), facts.moves(), self.steps),
        })
    }

    /// The squares whose counts are not zero, by x first.
    pub fn iter(&self) -> impl Iterator<Item = (Coordinates, &BigUint)> {
        let corner = |side: fn(&Range<i64>) -> i64| std::array::from_fn(|axis| self.ranges.get(axis).map_or(0, side));
        points([corner(|range| range.start), corner(|range| range.end - 1)]).filter_map(|square| {
            let count = self.at(&square).filter(|count| **count != BigUint::ZERO)?;
            Some((Coordinates::new(&square[..self.ranges.len()]).ok()?, count))
        })
    }

    /// Each engine that took part.
    pub fn provenance(&self) -> impl Iterator<Item = &Provenance> {
        self.provenance.iter()
    }

    /// Whether a map shows the whole board, and not only what is within reach.
    pub(crate) fn shows_whole(problem: &Problem) -> bool {
        whole(problem).is_some()
    }

    /// Refuses a map with too many squares.
    pub(crate) fn check(problem: &Problem, stencil: &AnyStencil) -> Result<()> {
        match stencil {
            AnyStencil::Plane(_) => ranges(problem, stencil).map(drop),
            AnyStencil::Lattice(_) => check_size(stencil.squares_read() * stencil.order()),
        }
    }

    /// The memory of a finished map.
    pub(crate) fn bytes(size: OutputSize) -> f64 {
        size.values * ((size_of::<Point>() + 2 * size_of::<BigUint>()) as f64 + size.max_bits() / 8.0)
    }

    /// Call it inside the machine's pool.
    pub(crate) fn new(outcome: Outcome) -> Result<Self> {
        let ((stencil, counts), problem) = (outcome.by_square()?, &outcome.plan.problem);
        let index = match stencil {
            AnyStencil::Plane(stencil) => Index::Plane(Box::new(stencil.clone()), stencil.field_squares().collect()),
            AnyStencil::Lattice(stencil) => Index::Lattice(
                stencil.clone(),
                Facts(problem).model(),
                stencil.layer(stencil.steps()).picks.into_iter().flatten().collect(),
            ),
        };
        Ok(Self {
            ranges: ranges(problem, stencil)?,
            problem: problem.clone(),
            index,
            steps: outcome.plan.size.last_step,
            legal: None,
            counts,
            provenance: outcome.provenance,
        })
    }
}

fn whole(problem: &Problem) -> Option<Vec<Range<i64>>> {
    let model = Facts(problem).model();
    model.bounds().map(|bounds| between(&model, bounds)).filter(|ranges| size(ranges) <= MAX_SQUARES)
}

fn ranges(problem: &Problem, stencil: &AnyStencil) -> Result<Vec<Range<i64>>> {
    let ranges = whole(problem).unwrap_or_else(|| match stencil {
        AnyStencil::Plane(stencil) => <[_; 2]>::from(stencil.extent()).into(),
        AnyStencil::Lattice(stencil) => {
            let model = Facts(problem).model();
            between(&model, stencil.extent().unwrap_or([model.start.unwrap_or_default(); 2]))
        }
    });
    check_size(size(&ranges)).map(|()| ranges)
}

fn between(model: &Model, [low, high]: [Vector; 2]) -> Vec<Range<i64>> {
    (0..model.dimensions).map(|axis| low[axis]..high[axis] + 1).collect()
}

fn size(ranges: &[Range<i64>]) -> f64 {
    ranges.iter().map(|range| (range.end - range.start) as f64).product()
}

fn check_size(squares: f64) -> Result<()> {
    if squares > MAX_SQUARES {
        bail!(TooLarge, "it has {} squares, and the limit is {}", quantity(squares), quantity(MAX_SQUARES));
    }
    Ok(())
}
