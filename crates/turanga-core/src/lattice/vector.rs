//! Points, moves and boxes.

/// A point or an offset. The axes that a problem lacks hold 0.
pub type Vector = [i64; 4];

/// The least and the greatest coordinate along each axis.
pub type Bounds = [Vector; 2];

/// One move of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// The points that two boxes share.
pub(crate) fn common([low, high]: Bounds, other: Bounds) -> Bounds {
    [
        std::array::from_fn(|axis| low[axis].max(other[0][axis])),
        std::array::from_fn(|axis| high[axis].min(other[1][axis])),
    ]
}

pub(crate) fn is_empty([low, high]: Bounds) -> bool {
    (0..4).any(|axis| low[axis] > high[axis])
}

pub(crate) fn is_within([low, high]: Bounds, point: Vector) -> bool {
    (0..4).all(|axis| (low[axis]..=high[axis]).contains(&point[axis]))
}

/// The farthest that one of the moves goes in a direction, and at least 0.
pub(crate) fn advance(moves: &[Move], direction: Vector) -> i64 {
    moves.iter().fold(0, |most, step| dot(direction, step.by).max(most))
}

/// A box around the moves and the origin.
pub(crate) fn reach(moves: &[Move]) -> Bounds {
    hull(moves.iter().map(|step| step.by).chain([[0; 4]])).unwrap_or_default()
}

/// Sorts moves, and adds up the weights of equal ones.
pub(crate) fn merged(moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
    let mut moves = Vec::from_iter(moves);
    moves.sort_unstable();
    moves.dedup_by(|next, last| {
        if next.by == last.by {
            last.weight += next.weight;
        }
        next.by == last.by
    });
    moves
}
