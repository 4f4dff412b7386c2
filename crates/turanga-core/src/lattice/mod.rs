//! Walks in any dimension, region and weighting, which the plane's geometry does not cover.
//!
//! A [`Model`] states such a problem. A [`LatticeStencil`] lowers each of its steps to a [`Layer`]: runs of cells and
//! constant offsets, which is all that an engine needs.

mod basis;
mod build;
mod cone;
mod layer;
mod layout;
mod lines;
mod model;
mod region;
mod rows;
mod search;
mod simplex;
mod slab;
mod spans;
mod stencil;
mod symmetry;

pub use build::LatticeStencils;
pub use layer::{Layer, MAX_RUN, Run, Term};
pub use lines::Lines;
pub use model::{Model, Target};
pub(crate) use region::{HalfSpace, Region};
pub use stencil::LatticeStencil;
pub(crate) use symmetry::Symmetries;

/// A point or an offset. The axes that a problem lacks hold 0.
pub type Vector = [i64; 4];

/// The least and the greatest coordinate along each axis.
pub type Bounds = [Vector; 2];

/// One move of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// Where it goes.
    pub by: Vector,
    /// How many times it counts.
    pub weight: u32,
}

#[inline]
pub(crate) fn dot(a: Vector, b: Vector) -> i64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
}

/// For a point that may be anywhere.
pub(crate) fn wide_dot(a: Vector, b: Vector) -> i128 {
    (0..4).map(|axis| i128::from(a[axis]) * i128::from(b[axis])).sum()
}

/// `point + times * by`.
#[inline]
pub fn moved(point: Vector, times: i64, by: Vector) -> Vector {
    std::array::from_fn(|axis| point[axis] + times * by[axis])
}

pub(crate) fn unit(axis: usize, length: i64) -> Vector {
    std::array::from_fn(|other| if other == axis { length } else { 0 })
}

/// The points of a box, by x first.
pub fn points([low, high]: Bounds) -> impl Iterator<Item = Vector> + Clone {
    std::iter::successors((0..4).all(|axis| low[axis] <= high[axis]).then_some(low), move |&point| {
        let axis = (0..4).rfind(|&axis| point[axis] < high[axis])?;
        Some(std::array::from_fn(
            |other| if other > axis { low[other] } else { point[other] + i64::from(other == axis) },
        ))
    })
}

/// The points with no coordinate beyond `radius`.
pub(crate) fn cube(radius: i64, dimensions: usize) -> impl Iterator<Item = Vector> + Clone {
    points([-radius, radius].map(|side| std::array::from_fn(|axis| if axis < dimensions { side } else { 0 })))
}

/// About how many points a box has.
pub fn volume([low, high]: Bounds) -> f64 {
    (0..4).map(|axis| (high[axis] - low[axis] + 1).max(0) as f64).product()
}

/// The least box around some points.
pub(crate) fn hull(points: impl IntoIterator<Item = Vector>) -> Option<Bounds> {
    let around = |[low, high]: Bounds, [point, _]: Bounds| {
        [
            std::array::from_fn(|axis| low[axis].min(point[axis])),
            std::array::from_fn(|axis| high[axis].max(point[axis])),
        ]
    };
    points.into_iter().map(|point| [point; 2]).reduce(around)
}

/// Where a point comes among the [`points`] of a box that fits the memory.
pub fn place_in([low, high]: Bounds, point: Vector) -> Option<usize> {
    (0..4).try_fold(0, |place, axis| {
        let is_within = (low[axis]..=high[axis]).contains(&point[axis]);
        is_within.then(|| place * (high[axis] - low[axis] + 1) as usize + (point[axis] - low[axis]) as usize)
    })
}
