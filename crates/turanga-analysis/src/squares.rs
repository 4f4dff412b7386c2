//! A bounded board, square by square.

use std::ops::Range;
use std::sync::Arc;

use turanga_core::lattice::{Bounds, Vector, moved, place_in, points, volume};
use turanga_core::text::quantity;
use turanga_core::{Coordinates, Facts, Model, Problem, Result, bail};
use turanga_run::Task;

const MAX_POINTS: f64 = (1 << 26) as f64;

/// The points of a box around the board, each with its place in reading order.
#[derive(Clone, Debug)]
pub struct Squares {
    model: Arc<Model>,
    bounds: Bounds,
    ranges: Vec<Range<i64>>,
}

pub struct Distances {
    /// From the nearest start, for each place.
    pub distances: Vec<Option<u32>>,
    /// The places that have one, nearest first.
    pub order: Vec<u32>,
}

impl Squares {
    pub fn new(problem: &Problem, question: &str) -> Result<Self> {
        let (model, bounds) = (Facts(problem).model(), crate::bounds(problem, question)?);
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
        let (mut square, mut rest) = (self.bounds[0], place as i64);
        for (axis, range) in self.ranges.iter().enumerate().rev() {
            square[axis] += rest % (range.end - range.start);
            rest /= range.end - range.start;
        }
        self.model.moves.iter().filter_map(move |step| {
            Some((place_in(self.bounds, self.model.land(moved(square, 1, step.by))?)?, step.weight.into()))
        })
    }

    pub fn distances(&self, task: &Task) -> Result<Distances> {
        let starts = points(self.model.start.map_or(self.bounds, |start| [start; 2]));
        let mut order = Vec::from_iter(starts.filter_map(|start| self.place(&start)).map(|place| place as u32));
        let (mut distances, mut next) = (vec![None; self.len()], 0);
        order.iter().for_each(|&place| distances[place as usize] = Some(0));
        while let Some(place) = order.get(next).map(|&place| place as usize) {
            let further = distances[place].map(|distance| distance + 1);
            for (target, _) in self.moves(place) {
                if distances[target].is_none() {
                    distances[target] = further;
                    order.push(target as u32);
                }
            }
            next += 1;
            if next.is_multiple_of(1024) {
                task.poll()?;
            }
        }
        Ok(Distances { distances, order })
    }
}
