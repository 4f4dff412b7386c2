//! The board as a graph of orbits. Classes are unions of orbits, so the search for them starts here.

use super::refine::refine;
use crate::Result;
use crate::lattice::{Symmetries, Vector, moved, place_in, points, volume};
use crate::model::{Model, Target};
use crate::task::Task;

const POINTS_PER_REPORT: usize = 1 << 16;

/// In place of the orbit of a point that is no square.
pub const NONE: u32 = u32::MAX;

/// They have to fix the end, but not the start.
pub fn symmetries(model: &Model) -> Symmetries {
    model.symmetries(|symmetry| match &model.target {
        Target::Squares(ends) => ends.iter().all(|&end| model.is_end(symmetry.apply(end))),
        Target::Within(region) => symmetry.fixes(region),
        Target::Anywhere | Target::Outside => true,
        Target::EachToItself => false,
    })
}

/// A bounded board, folded by its symmetries.
pub struct Orbits<'a> {
    model: &'a Model,
    /// The square that stands for each orbit.
    kept: Vec<Vector>,
    /// The orbit of each point of the board's box, in reading order.
    pub numbers: Vec<u32>,
}

impl<'a> Orbits<'a> {
    pub fn new(task: &Task, model: &'a Model) -> Result<Self> {
        let symmetries = symmetries(model);
        let mut kept = Vec::new();
        let mut numbers = vec![NONE; volume(model.walls) as usize];
        for (place, point) in points(model.walls).enumerate() {
            if place.is_multiple_of(POINTS_PER_REPORT) {
                task.progress(place as f64 / numbers.len() as f64)?;
            }
            if numbers[place] == NONE && model.is_square(point) {
                for place in symmetries.orbit(point).filter_map(|image| place_in(model.walls, image)) {
                    numbers[place] = kept.len() as u32;
                }
                kept.push(point);
            }
        }
        Ok(Self { model, kept, numbers })
    }

    fn count(&self) -> usize {
        self.kept.len()
    }

    /// One square of an orbit.
    pub fn square(&self, orbit: usize) -> Vector {
        self.kept[orbit]
    }

    /// The orbit on which each move from that square lands, and its weight.
    pub fn moves(&self, orbit: usize) -> impl Iterator<Item = (usize, u32)> {
        let (model, square) = (self.model, self.kept[orbit]);
        model.moves.iter().filter_map(move |step| {
            let target = self.numbers[place_in(model.walls, model.wrap(moved(square, 1, step.by)))?];
            (target != NONE).then_some((target as usize, step.weight))
        })
    }

    /// The class of each orbit, in no particular numbering. Orbits with different labels are kept apart.
    pub fn blocks(&self, task: &Task, label: impl Fn(usize) -> u32) -> Result<Vec<u32>> {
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
        task.poll()?;
        let mut sources = vec![(0, 0); starts[self.count()] as usize];
        for (source, target, weight) in edges() {
            starts[target] -= 1;
            sources[starts[target] as usize] = (source as u32, weight);
        }
        refine(task, &Vec::from_iter((0..self.count()).map(label)), &starts, &sources)
    }
}
