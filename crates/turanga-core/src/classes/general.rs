//! The orbits of a model.

use super::orbits::{ClassBudget, Orbits};
use crate::Result;
use crate::lattice::{Bounds, Model, Symmetries, Target, Vector, moved, place_in, points, volume};

const NONE: u32 = u32::MAX;

pub fn budget(model: &Model, bounds: Bounds) -> Result<ClassBudget> {
    let squares = volume(bounds);
    ClassBudget::check_squares(squares)?;
    // The orbits on the mirrors are smaller, so there are more of them.
    let orbits = squares.min(1.5 * squares / symmetries(model, bounds).order() as f64 + squares.sqrt());
    ClassBudget::of([squares, squares, orbits], model.moves.len(), 1.0)
}

/// They have to fix the end, but not the start.
fn symmetries(model: &Model, [low, high]: Bounds) -> Symmetries {
    Symmetries::new(model.dimensions, moved(low, 1, high), |symmetry| {
        let fixes_end = || match &model.target {
            Target::Squares(ends) => ends.iter().all(|&end| model.is_end(symmetry.apply(end))),
            Target::Within(region) => symmetry.fixes(region),
            Target::Anywhere | Target::Outside => true,
            Target::EachToItself => false,
        };
        model.is_kept_by(symmetry) && symmetry.fixes(&model.region) && fixes_end()
    })
}

pub struct ModelOrbits<'a> {
    model: &'a Model,
    bounds: Bounds,
    /// The square that stands for each orbit.
    kept: Vec<Vector>,
    /// The orbit of each point of the box, in reading order.
    numbers: Vec<u32>,
}

impl<'a> ModelOrbits<'a> {
    pub fn new(model: &'a Model, bounds: Bounds) -> Self {
        let (symmetries, mut kept, mut numbers) =
            (symmetries(model, bounds), Vec::new(), vec![NONE; volume(bounds) as usize]);
        for (place, point) in points(bounds).enumerate() {
            if numbers[place] == NONE && model.is_square(point) {
                symmetries
                    .orbit(point)
                    .filter_map(|image| place_in(bounds, image))
                    .for_each(|place| numbers[place] = kept.len() as u32);
                kept.push(point);
            }
        }
        Self { model, bounds, kept, numbers }
    }
}

impl Orbits for ModelOrbits<'_> {
    fn count(&self) -> usize {
        self.kept.len()
    }

    fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn orbits(&self) -> impl Iterator<Item = Option<usize>> {
        self.numbers.iter().map(|&orbit| (orbit != NONE).then_some(orbit as usize))
    }

    fn square(&self, orbit: usize) -> Vector {
        self.kept[orbit]
    }

    fn moves(&self, orbit: usize) -> impl Iterator<Item = (usize, u32)> {
        self.model.moves.iter().filter_map(move |step| {
            let target = self.numbers[place_in(self.bounds, self.model.wrap(moved(self.kept[orbit], 1, step.by)))?];
            (target != NONE).then_some((target as usize, step.weight))
        })
    }
}
