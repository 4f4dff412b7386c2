//! Sets of points that a few linear inequalities describe.

use std::fmt;

use super::half_space::HalfSpace;
use super::simplex::{Optimum, maximise};
use super::vector::{Bounds, Vector, hull, unit};

/// A side of a box that is this far out is open. Every square that can be named is less than half as far.
pub const FAR: i64 = 1 << 61;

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
        let sides = (0..dimensions).flat_map(|axis| HalfSpace::sides(axis, bounds));
        Self::new([sides.filter(|side| side.offset < FAR.into()).collect()])
    }

    pub fn is_everywhere(&self) -> bool {
        self.0.first().is_some_and(Vec::is_empty)
    }

    /// Whether any of its inequalities has this coordinate in it.
    pub fn depends_on(&self, axis: usize) -> bool {
        self.0.iter().flatten().any(|half_space| half_space.normal[axis] != 0)
    }

    /// The other points, unless they make more than `most` pieces.
    pub fn complement(&self, most: usize) -> Option<Self> {
        self.0.iter().try_fold(Self::everywhere(), |outside, piece| {
            let beyond = Self::new(piece.iter().map(|half_space| vec![half_space.complement()]));
            Some(outside.intersection(&beyond)).filter(|outside| outside.0.len() <= most)
        })
    }

    /// The region within a box at step 0, without the inequalities that hold all over the box or the pieces that miss
    /// it.
    pub fn within(&self, bounds: Bounds) -> Self {
        let cutting = |piece: &Vec<HalfSpace>| piece.iter().copied().filter(|side| side.least(bounds) < 0).collect();
        Self::new(self.0.iter().filter(|piece| tighten(piece, bounds).is_some()).map(cutting))
    }

    /// A box around its part of a box at step 0, if it may have one. It is quick, and not always the least.
    #[inline]
    pub fn tighten(&self, bounds: Bounds) -> Option<Bounds> {
        hull(self.0.iter().filter_map(|piece| tighten(piece, bounds)).flatten())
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

    /// The least box around its real points, which may be open, or `None` if it has none.
    pub fn bounds(&self, dimensions: usize) -> Option<Bounds> {
        let of_piece = |piece: &Vec<HalfSpace>| {
            let mut bounds = [[0; 4]; 2];
            for (side, sign) in [(0, -1), (1, 1)] {
                for (axis, bound) in bounds[side][..dimensions].iter_mut().enumerate() {
                    *bound = match maximise(unit(axis, sign), 0, piece) {
                        Optimum::Empty => return None,
                        Optimum::At(most) if most.abs() < FAR.into() => sign * most as i64,
                        _ => sign * FAR,
                    };
                }
            }
            Some(bounds)
        };
        hull(self.0.iter().filter_map(of_piece).flatten())
    }
}

/// A box around the part of a box that is in a convex piece at step 0, if there may be one.
#[inline]
pub fn tighten(piece: &[HalfSpace], bounds: Bounds) -> Option<Bounds> {
    piece.iter().try_fold(bounds, |bounds, half_space| half_space.tighten(bounds))
}

/// Each half-space as its normal and its offset. Stored results are filed under this, so its form is fixed.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half_space =
            |&HalfSpace { normal: [x, y, z, w], offset, .. }: &HalfSpace| format!("{x},{y},{z},{w},{offset}");
        self.0.iter().try_for_each(|piece| write!(f, "({})", Vec::from_iter(piece.iter().map(half_space)).join(";")))
    }
}
