//! One linear inequality, which may move with the steps.

use num_integer::Integer;

use super::vector::{Bounds, Vector, dot, unit, wide_dot};

/// The points p with `normal . p + rate * step + offset >= 0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HalfSpace {
    pub normal: Vector,
    pub rate: i64,
    pub offset: i128,
}

impl HalfSpace {
    /// One that stands still, in lowest terms.
    pub fn new(normal: Vector, offset: i128) -> Self {
        let common = normal.iter().fold(0, |common, entry| entry.gcd(&common)).max(1);
        Self { normal: normal.map(|entry| entry / common), rate: 0, offset: offset.div_euclid(common.into()) }
    }

    /// The two sides of a box along one axis.
    pub fn sides(axis: usize, [low, high]: Bounds) -> [Self; 2] {
        [Self::new(unit(axis, 1), -i128::from(low[axis])), Self::new(unit(axis, -1), high[axis].into())]
    }

    pub fn widened(self, by: i128) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    /// In coordinates that have this origin.
    pub fn seen_from(self, origin: Vector) -> Self {
        self.widened(wide_dot(self.normal, origin))
    }

    pub fn complement(self) -> Self {
        Self { normal: self.normal.map(|entry| -entry), rate: -self.rate, offset: -self.offset - 1 }
    }

    /// The one that stands still, and holds what this one does at any step from `first` to `last`.
    pub fn during(self, first: i64, last: i64) -> Self {
        let step = if self.rate > 0 { last } else { first };
        Self { rate: 0, ..self.widened(i128::from(self.rate) * i128::from(step)) }
    }

    /// The left side at step 0, for coordinates below 2^38. Far from zero, only its sign is right.
    #[inline]
    pub fn value(&self, point: Vector) -> i64 {
        dot(self.normal, point) + self.offset.clamp(-1 << 62, 1 << 62) as i64
    }

    /// The least that the left side is in a box, at step 0.
    #[inline]
    pub fn least(&self, bounds: Bounds) -> i128 {
        let corner = std::array::from_fn(|axis| bounds[usize::from(self.normal[axis] < 0)][axis]);
        self.offset + wide_dot(self.normal, corner)
    }

    /// A box around its part of a box at step 0, or `None` if it has no part of it.
    #[inline]
    pub fn tighten(&self, [mut low, mut high]: Bounds) -> Option<Bounds> {
        let slack = self.least([high, low]);
        if slack < 0 {
            return None;
        }
        for (axis, slope) in self.normal.into_iter().enumerate() {
            let steepness = i128::from(slope.abs());
            if slack < steepness * i128::from(high[axis] - low[axis]) {
                let room = (slack / steepness) as i64;
                if slope > 0 { low[axis] = high[axis] - room } else { high[axis] = low[axis] + room }
            }
        }
        Some([low, high])
    }
}
