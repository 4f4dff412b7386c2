//! The orbits of a plane problem.

use super::orbits::{ClassBudget, Orbits};
use crate::describe::problem::{Ends, Plane};
use crate::geometry::point::reach;
use crate::geometry::terrain::Extent;
use crate::geometry::window::Window;
use crate::lattice::{Bounds, Vector};
use crate::{Fold, Point, Result};

/// The board must be bounded.
pub fn budget(plane: &Plane) -> Result<ClassBudget> {
    ClassBudget::check_squares(plane.terrain.rows.len() as f64 * plane.terrain.columns.len() as f64)?;
    let fold = fold(plane);
    let (squares, kept) =
        ((fold.rows.length * fold.columns.length) as f64, (fold.rows.kept() * fold.columns.kept()) as f64);
    let orbits = if fold.diagonal { (kept + fold.rows.kept() as f64) / 2.0 } else { kept };
    ClassBudget::of([squares, kept, orbits], plane.moves.len(), fewest_classes(plane))
}

fn fold(plane: &Plane) -> Fold {
    let window = Window::whole(&plane.terrain);
    match plane.ends {
        Ends::Between(_, end) => window.symmetries(&window.moves(&plane.moves), end.as_slice()),
        Ends::EachToItself => window.fold(false, false, false),
    }
}

/// Squares that are more or fewer moves from a wall are seldom alike. Holes and one-way moves can hide the walls.
fn fewest_classes(plane: &Plane) -> f64 {
    let Plane { terrain, moves, .. } = plane;
    if terrain.has_holes() || !plane.is_reversible() {
        return 1.0;
    }
    let distances = |extent: &Extent, reach: i64| match reach {
        1.. if !extent.wraps => (extent.len() as f64 / (6 * reach) as f64).max(1.0),
        _ => 1.0,
    };
    distances(&terrain.rows, reach(moves).row) * distances(&terrain.columns, reach(moves).column)
}

pub struct PlaneOrbits<'a> {
    plane: &'a Plane,
    fold: Fold,
    /// The square that stands for each orbit.
    kept: Vec<Point>,
    /// The orbit of each square of the folded board, in reading order.
    numbers: Vec<Option<u32>>,
}

impl<'a> PlaneOrbits<'a> {
    pub fn new(plane: &'a Plane) -> Self {
        let (fold, mut kept) = (fold(plane), Vec::new());
        let number = |square: Point| {
            (fold.apply(square) == Some(square) && !plane.terrain.is_hole(square)).then(|| {
                kept.push(square);
                kept.len() as u32 - 1
            })
        };
        let numbers = grid(fold.rows.kept(), fold.columns.kept()).map(number).collect();
        Self { plane, fold, kept, numbers }
    }

    /// The orbit on which a move to `point` lands.
    fn at(&self, point: Point) -> Option<usize> {
        let square = self.fold.apply(point)?;
        self.numbers[(square.row * self.fold.columns.kept() + square.column) as usize].map(|orbit| orbit as usize)
    }
}

impl Orbits for PlaneOrbits<'_> {
    fn count(&self) -> usize {
        self.kept.len()
    }

    fn bounds(&self) -> Bounds {
        [[0; 4], [self.fold.rows.length - 1, self.fold.columns.length - 1, 0, 0]]
    }

    fn orbits(&self) -> impl Iterator<Item = Option<usize>> {
        grid(self.fold.rows.length, self.fold.columns.length).map(|square| self.at(square))
    }

    fn square(&self, orbit: usize) -> Vector {
        [self.kept[orbit].row, self.kept[orbit].column, 0, 0]
    }

    fn moves(&self, orbit: usize) -> impl Iterator<Item = (usize, u32)> {
        self.plane.moves.iter().filter_map(move |&step| Some((self.at(self.kept[orbit] + step)?, 1)))
    }
}

fn grid(rows: i64, columns: i64) -> impl Iterator<Item = Point> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| Point::new(row, column)))
}
