//! The points that walks can be on at each step.
//!
//! They form a coset of the lattice that the moves' differences generate, which generalises the knight's colours.

use num_integer::Integer;

use super::basis::{Basis, offset};
use super::slab::Slab;
use super::vector::{Bounds, Vector, moved};

/// A point's place in its coset: its coordinate along each pivot of the basis, over the spacing there, rounded down.
/// The last entry is the column and the others name the row. With fewer than four pivots, the first entries are 0.
pub type Key = [i64; 4];

#[derive(Clone, Debug)]
pub struct Cosets {
    /// A point of step 1.
    pub first_move: Vector,
    /// The basis of step 0, outermost first.
    pub axes: Vec<Axis>,
}

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub pivot: usize,
    pub by: Vector,
}

impl Axis {
    pub fn spacing(&self) -> i64 {
        self.by[self.pivot]
    }

    #[inline]
    fn place(&self, point: Vector) -> i64 {
        match self.spacing() {
            spacing @ (1 | 2) => point[self.pivot] >> (spacing - 1),
            spacing => point[self.pivot].div_euclid(spacing),
        }
    }
}

impl Cosets {
    /// From a basis whose first row has lag 1. In that basis, the two `swapped` axes stand for each other.
    pub fn new(Basis(rows): &Basis, swapped: [usize; 2]) -> Self {
        let restored = |row| {
            let mut by = offset(row);
            by.swap(swapped[0], swapped[1]);
            by
        };
        let axis = |&(column, row): &(usize, _)| {
            let other = swapped.iter().position(|&axis| axis == column - 1);
            Axis { pivot: other.map_or(column - 1, |place| swapped[1 - place]), by: restored(row) }
        };
        Self { first_move: restored(rows[0].1), axes: rows[1..].iter().map(axis).collect() }
    }

    /// The steps after which the cosets come round again, if they do by `most`.
    pub fn period(&self, most: u64) -> Option<u64> {
        (1..=most).find(|&steps| self.point(steps as i64, [0; 4]) == [0; 4])
    }

    /// From a point of a row to the next.
    pub fn along(&self) -> Vector {
        self.axes.last().map_or([0; 4], |axis| axis.by)
    }

    #[inline]
    pub fn key(&self, point: Vector) -> Key {
        let mut key = [0; 4];
        for (entry, axis) in key[4 - self.axes.len()..].iter_mut().zip(&self.axes) {
            *entry = axis.place(point);
        }
        key
    }

    /// The point of a step that has this key.
    pub fn point(&self, step: i64, key: Key) -> Vector {
        let mut point = self.first_move.map(|entry| i128::from(entry) * i128::from(step));
        for (axis, &place) in self.axes.iter().zip(&key[4 - self.axes.len()..]) {
            let times = i128::from(place) - Integer::div_floor(&point[axis.pivot], &axis.spacing().into());
            point = std::array::from_fn(|other| point[other] + times * i128::from(axis.by[other]));
        }
        point.map(|coordinate| coordinate as i64)
    }

    /// The part of a box that has keys within these.
    #[inline]
    pub fn narrowed(&self, [mut low, mut high]: Bounds, [first, last]: [Key; 2]) -> Bounds {
        for (place, axis) in (4 - self.axes.len()..).zip(&self.axes) {
            low[axis.pivot] = low[axis.pivot].max(first[place] * axis.spacing());
            high[axis.pivot] = high[axis.pivot].min((last[place] + 1) * axis.spacing() - 1);
        }
        [low, high]
    }

    /// Visits the slabs of a step that meet a box, in order, each with how many it stands for. Along each outer axis it
    /// takes at most `samples`. A slab may run past the box.
    pub fn for_each_slab(&self, step: i64, bounds: Bounds, samples: i64, mut visit: impl FnMut(Slab, f64)) {
        let [first, last] = bounds.map(|corner| self.key(corner));
        let sampled = |place: usize| {
            let length = last[place] - first[place] + 1;
            let taken = length.min(samples);
            let share = length as f64 / taken as f64;
            (0..taken).map(move |index| (first[place] + ((index as f64 + 0.5) * share) as i64, share))
        };
        let across = self.axes.iter().nth_back(1).map_or([0; 4], |axis| axis.by);
        for (outermost, outer_share) in sampled(0) {
            for (outer, share) in sampled(1) {
                // Where the basis is sheared, the box begins at another column of each row.
                let base = self.point(step, [outermost, outer, first[2], first[3]]);
                let rows = last[2] - first[2] + 1;
                let shear = self.key(moved(base, rows - 1, across))[3] - first[3];
                let columns = -shear.max(0)..last[3] - first[3] + 1 - shear.min(0);
                visit(Slab { base, across, along: self.along(), rows: 0..rows, columns }, outer_share * share);
            }
        }
    }
}
