//! Sets of points that a few linear inequalities describe.

use std::fmt;

use num_integer::Integer;

use super::simplex::{Optimum, maximise};
use super::{Bounds, Vector, dot, hull, unit, wide_dot};

/// A bound beyond this counts as none. Every square that can be named is nearer.
const FAR: i128 = 1 << 61;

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

    /// The left side, for coordinates below 2^38 and steps below 2^28. Far from zero, only its sign is right.
    #[inline]
    pub fn value(&self, point: Vector, step: i64) -> i64 {
        dot(self.normal, point) + self.rate * step + self.offset.clamp(-2 * FAR, 2 * FAR) as i64
    }
}

/// A union of convex pieces. Its form is sorted and has nothing twice, so that symmetries show as equality.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region(Vec<Vec<HalfSpace>>);

impl Region {
    pub fn new(pieces: impl IntoIterator<Item = Vec<HalfSpace>>) -> Self {
        let is_constant = |half_space: &HalfSpace| half_space.normal == [0; 4] && half_space.rate == 0;
        let tidy = |mut piece: Vec<HalfSpace>| {
            piece.sort_unstable();
            piece.dedup_by_key(|half_space| (half_space.normal, half_space.rate));
            piece.retain(|half_space| !is_constant(half_space) || half_space.offset < 0);
            (!piece.iter().any(is_constant)).then_some(piece)
        };
        let mut pieces = Vec::from_iter(pieces.into_iter().filter_map(tidy));
        pieces.sort_unstable();
        pieces.dedup();
        if pieces.first().is_some_and(Vec::is_empty) { Self::everywhere() } else { Self(pieces) }
    }

    pub fn everywhere() -> Self {
        Self(vec![Vec::new()])
    }

    pub fn of_box(bounds: Bounds, dimensions: usize) -> Self {
        Self::new([(0..dimensions).flat_map(|axis| HalfSpace::sides(axis, bounds)).collect()])
    }

    pub fn pieces(&self) -> &[Vec<HalfSpace>] {
        &self.0
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.0.iter().chain(&other.0).cloned())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self::new(self.0.iter().flat_map(|piece| other.0.iter().map(|more| [&piece[..], more].concat())))
    }

    /// With each half-space changed, or left out.
    pub fn map(&self, change: impl Fn(HalfSpace) -> Option<HalfSpace>) -> Self {
        Self::new(self.0.iter().map(|piece| piece.iter().copied().filter_map(&change).collect()))
    }

    /// For a region that stands still, and a point that may be anywhere.
    pub fn contains(&self, point: Vector) -> bool {
        self.0.iter().any(|piece| piece.iter().all(|half_space| half_space.seen_from(point).offset >= 0))
    }

    /// The greatest value of `direction . p + rate * step`, over real points, rounded down.
    pub fn maximum(&self, direction: Vector, rate: i64) -> Optimum {
        self.0.iter().map(|piece| maximise(direction, rate, piece)).max().unwrap_or(Optimum::Empty)
    }

    /// A box around it, or `None` if it is unbounded. The box may be empty.
    pub fn bounds(&self, dimensions: usize) -> Option<Bounds> {
        let mut corners = Vec::new();
        'pieces: for piece in &self.0 {
            let mut bounds = [[0; 4]; 2];
            for (axis, (side, sign)) in (0..dimensions).flat_map(|axis| [(axis, (0, -1)), (axis, (1, 1))]) {
                match maximise(unit(axis, sign), 0, piece) {
                    Optimum::Empty => continue 'pieces,
                    Optimum::At(most) if most.abs() < FAR => bounds[side][axis] = sign * most as i64,
                    _ => return None,
                }
            }
            corners.extend(bounds);
        }
        Some(hull(corners).unwrap_or([[0; 4], [-1; 4]]))
    }
}

/// Each half-space as its normal and its offset. Stored results are filed under this, so its form is fixed.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half_space =
            |&HalfSpace { normal: [x, y, z, w], offset, .. }: &HalfSpace| format!("{x},{y},{z},{w},{offset}");
        self.0.iter().try_for_each(|piece| write!(f, "({})", Vec::from_iter(piece.iter().map(half_space)).join(";")))
    }
}
