//! A bounded board, square by square.

use std::ops::Range;
use std::sync::Arc;

use turanga_core::lattice::{Bounds, Vector, moved, place_in, points, volume};
use turanga_core::search::Reached;
use turanga_core::text::quantity;
use turanga_core::{Coordinates, Facts, Model, Problem, Result, Task, bail};

use crate::refusals::bounds;

const MAX_POINTS: f64 = (1 << 26) as f64;

/// The points of a box around the board, each with its place in reading order.
#[derive(Clone, Debug)]
pub struct Squares {
    model: Arc<Model>,
    bounds: Bounds,
    ranges: Vec<Range<i64>>,
}

impl Squares {
    pub fn new(problem: &Problem, question: &str) -> Result<Self> {
        let (model, bounds) = (Facts(problem).model().clone(), bounds(problem, question)?);
        if volume(bounds) > MAX_POINTS {
            let (points, limit) = (quantity(volume(bounds)), quantity(MAX_POINTS));
            bail!(TooLarge, "{question} would have {points} squares, and the limit is {limit}; use a smaller board");
        }
        let ranges = (0..model.dimensions).map(|axis| bounds[0][axis]..bounds[1][axis] + 1).collect();
        Ok(Self { model: model.clone(), bounds, ranges })
    }

    pub fn len(&self) -> usize {
        volume(self.bounds) as usize
    }

    pub fn ranges(&self) -> &[Range<i64>] {
        &self.ranges
    }

    /// By place.
    pub fn points(&self) -> impl Iterator<Item = Coordinates> {
        points(self.bounds).map(|point| self.model.coordinates(point))
    }

    /// `None` unless it is a square. Coordinates that are left out are 0.
    pub fn place(&self, square: &[i64]) -> Option<usize> {
        let point: Vector = std::array::from_fn(|axis| square.get(axis).copied().unwrap_or(0));
        place_in(self.bounds, point).filter(|_| square.len() <= 4 && self.model.is_square(point))
    }

    /// The places that the moves from a square lead to, with their weights.
    pub fn moves(&self, place: usize) -> impl Iterator<Item = (usize, u64)> {
        self.landings(place, 1)
    }

    /// The places from which a move leads to a square, with its weight.
    pub fn moves_into(&self, place: usize) -> impl Iterator<Item = (usize, u64)> {
        self.landings(place, -1)
    }

    fn landings(&self, place: usize, direction: i64) -> impl Iterator<Item = (usize, u64)> {
        let (mut square, mut rest) = (self.bounds[0], place as i64);
        for (axis, range) in self.ranges.iter().enumerate().rev() {
            square[axis] += rest % (range.end - range.start);
            rest /= range.end - range.start;
        }
        self.model.moves.iter().filter_map(move |step| {
            Some((place_in(self.bounds, self.model.land(moved(square, direction, step.by))?)?, step.weight.into()))
        })
    }

    /// The places that the start leads to.
    pub fn reached(&self, task: &Task) -> Result<Reached> {
        let starts = points(self.model.start.map_or(self.bounds, |start| [start; 2]));
        let mut reached = Reached::new(self.len());
        let targets = |place| self.moves(place).map(|(target, _)| target);
        reached.search(task, starts.filter_map(|start| self.place(&start)), targets)?;
        Ok(reached)
    }
}
