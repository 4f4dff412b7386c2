//! The count on every square.

use std::collections::BTreeSet;
use std::ops::Range;

use num_bigint::BigUint;
use turanga_core::lattice::{Bounds, Vector, points, volume};
use turanga_core::stencil::Held;
use turanga_core::text::quantity;
use turanga_core::{Coordinates, Facts, Problem, Provenance, Result, Stencil, bail};

use crate::Probability;
use crate::legal::LegalWalk;
use crate::plan::OutputSize;
use crate::run::Outcome;

const MAX_SQUARES: f64 = (1 << 26) as f64;

/// The number of walks of one length that end on each square. `Counter::map` makes one, and has an example.
#[derive(Clone, Debug)]
pub struct Map {
    problem: Problem,
    ranges: Vec<Range<i64>>,
    stencil: Stencil,
    /// The squares that the counts belong to.
    held: Held,
    /// For one square of each orbit that can be reached.
    counts: Vec<BigUint>,
    steps: u64,
    pub(crate) legal: Option<LegalWalk>,
    provenance: BTreeSet<Provenance>,
}

impl Map {
    /// The range of the board's rows. On an unbounded board, or one of more than 2^26 squares, only the rows within
    /// reach. That range may wrap around a periodic axis, so that on a torus row -1 is the last row.
    pub fn rows(&self) -> Range<i64> {
        self.ranges[0].clone()
    }

    /// The range of the board's columns, limited as in [`Map::rows`]. A one-dimensional board has only column 0.
    pub fn columns(&self) -> Range<i64> {
        self.ranges.get(1).cloned().unwrap_or(0..1)
    }

    /// The range of coordinates along each of the board's axes, limited as in [`Map::rows`].
    pub fn ranges(&self) -> &[Range<i64>] {
        &self.ranges
    }

    /// The number of walks that end on a square, or `None` for a hole or a place outside the rows and columns.
    /// Any further coordinates are taken to be 0.
    pub fn get(&self, row: i64, column: i64) -> Option<&BigUint> {
        self.at(&[row, column])
    }

    /// The number of walks that end on a square in any dimension, or `None` for a hole or a place outside the ranges.
    pub fn at(&self, square: &[i64]) -> Option<&BigUint> {
        static ZERO: BigUint = BigUint::ZERO;
        let coordinate = |axis: usize| square.get(axis).copied().unwrap_or(0);
        if !(0..square.len().max(self.ranges.len()))
            .all(|axis| self.ranges.get(axis).unwrap_or(&(0..1)).contains(&coordinate(axis)))
        {
            return None;
        }
        let square: Vector = std::array::from_fn(coordinate);
        let index = self.stencil.locate(&self.held, self.stencil.model().land(square)?);
        Some(index.map_or(&ZERO, |index| &self.counts[index]))
    }

    /// The probability that a random walk ends on a square. Returns `None` if the problem does not ask for
    /// probabilities, or if the map has no such square.
    pub fn probability(&self, square: &[i64]) -> Option<Probability> {
        let count = self.at(square).filter(|_| self.problem.has_probability())?;
        let model = self.stencil.model();
        Some(match &self.legal {
            Some(walk) => walk.probability_at(square),
            None => Probability::new(count, model.starts(), model.total_weight(), self.steps),
        })
    }

    /// Each square whose count is not zero, with that count, in lexicographic order.
    pub fn iter(&self) -> impl Iterator<Item = (Coordinates, &BigUint)> {
        let corner = |side: fn(&Range<i64>) -> i64| std::array::from_fn(|axis| self.ranges.get(axis).map_or(0, side));
        points([corner(|range| range.start), corner(|range| range.end - 1)]).filter_map(|square| {
            let count = self.at(&square).filter(|count| **count != BigUint::ZERO)?;
            Some((Coordinates::new(&square[..self.ranges.len()]).ok()?, count))
        })
    }

    /// Each engine that computed some of the counts.
    pub fn provenance(&self) -> impl Iterator<Item = &Provenance> {
        self.provenance.iter()
    }

    /// Refuses a map with too many squares.
    pub(crate) fn check(problem: &Problem, stencil: &Stencil) -> Result<()> {
        check_size(frame(problem, stencil).map_or(stencil.last_cells() * stencil.order() as f64, volume))
    }

    /// The memory of a finished map.
    pub(crate) fn bytes(size: OutputSize) -> f64 {
        size.values * ((2 * size_of::<BigUint>()) as f64 + size.max_bits() / 8.0)
    }

    /// Call it inside the machine's pool.
    pub(crate) fn new(outcome: Outcome) -> Result<Self> {
        let ((stencil, counts), problem) = (outcome.by_square()?, &outcome.plan.problem);
        let held = stencil.held(stencil.last())?.remove(0);
        let around_walks = || stencil.bounds_of(&held).unwrap_or([stencil.model().start.unwrap_or_default(); 2]);
        let [low, high] = frame(problem, stencil).unwrap_or_else(around_walks);
        check_size(volume([low, high]))?;
        Ok(Self {
            ranges: (0..stencil.model().dimensions).map(|axis| low[axis]..high[axis] + 1).collect(),
            problem: problem.clone(),
            stencil: stencil.clone(),
            held,
            steps: outcome.plan.size.last_step,
            legal: None,
            counts,
            provenance: outcome.provenance,
        })
    }
}

/// The box that a map shows, where the walks need not be known for that: the whole board unless that is vast, and in
/// the plane with no weights or region, all that is within reach.
fn frame(problem: &Problem, stencil: &Stencil) -> Option<Bounds> {
    let model = Facts(problem).model();
    let is_plain = model.dimensions == 2 && !model.has_region() && model.moves.iter().all(|step| step.weight == 1);
    let whole = model.bounds().filter(|&bounds| volume(bounds) <= MAX_SQUARES);
    whole.or_else(|| is_plain.then(|| stencil.extent()))
}

fn check_size(squares: f64) -> Result<()> {
    if squares > MAX_SQUARES {
        bail!(TooLarge, "it has {} squares, and the limit is {}", quantity(squares), quantity(MAX_SQUARES));
    }
    Ok(())
}
