//! Convex regions whose sides are level, upright or diagonal. The reach of every leaper has this shape.

use std::ops::Range;

use crate::Point;

/// Larger than any coordinate in a window, and small enough to add to itself.
pub const UNBOUNDED: i64 = 1 << 60;

/// The outward normals of the sides, going round, so that neighbours in the list are neighbouring sides.
pub const DIRECTIONS: [Point; 8] = [
    Point::new(1, 0),
    Point::new(1, 1),
    Point::new(0, 1),
    Point::new(-1, 1),
    Point::new(-1, 0),
    Point::new(-1, -1),
    Point::new(0, -1),
    Point::new(1, -1),
];

/// The points p with `p.dot(DIRECTIONS[i]) <= self.0[i]` for every i.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Octagon(pub [i64; 8]);

impl Octagon {
    #[inline]
    pub fn from_fn(mut bound: impl FnMut(usize) -> i64) -> Self {
        Self(std::array::from_fn(|side| bound(side).min(UNBOUNDED)))
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self(std::array::from_fn(|side| self.0[side].min(other.0[side])))
    }

    /// The rows that have points, give or take one at a sharp corner.
    #[inline]
    pub fn rows(&self) -> Range<i64> {
        -self.extreme(4)..self.extreme(0) + 1
    }

    /// The points of a row among [`Octagon::rows`]. The range may be empty or backward.
    #[inline]
    pub fn columns(&self, row: i64) -> Range<i64> {
        let [_, down_right, right, up_right, _, up_left, left, down_left] = self.0;
        (-left).max(-up_left - row).max(row - down_left)..right.min(down_right - row).min(up_right + row) + 1
    }

    /// How far the region goes toward a level or upright side, which the slanted sides may cut short.
    #[inline]
    fn extreme(&self, side: usize) -> i64 {
        let bound = |turn: usize| self.0[(side + turn) % 8];
        bound(0).min((bound(1) + bound(7)).div_euclid(2)).min(bound(1) + bound(6)).min(bound(7) + bound(2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_and_columns_give_exactly_the_points_inside() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..500 {
            let octagon = Octagon::from_fn(|_| random.i64(-2..9));
            for point in (-9..=9).flat_map(|row| (-9..=9).map(move |column| Point::new(row, column))) {
                let inside = (0..8).all(|side| point.dot(DIRECTIONS[side]) <= octagon.0[side]);
                let listed = octagon.rows().contains(&point.row) && octagon.columns(point.row).contains(&point.column);
                assert_eq!(listed, inside, "{point} in {octagon:?}");
            }
        }
    }
}
