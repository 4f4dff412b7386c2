//! Folding a window along its mirrors, so that one square stands for its whole orbit.

use super::octagon::{DIRECTIONS, Octagon};
use crate::Point;

/// One axis of a window, whose coordinates run from 0 up to `length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The number of squares before folding.
    pub length: i64,
    /// Whether the two ends join.
    pub wraps: bool,
    /// If the axis is folded, x and `mirror - x` are alike and the lower is kept. An even value is a mirror through
    /// squares, and an odd one is a mirror between them.
    pub mirror: Option<i64>,
}

impl Axis {
    fn wrap(self, coordinate: i64) -> i64 {
        if self.wraps { coordinate.rem_euclid(self.length) } else { coordinate }
    }

    fn reflect(self, coordinate: i64) -> i64 {
        self.mirror.map_or(coordinate, |mirror| self.wrap(mirror - coordinate))
    }

    /// The kept coordinate that stands for `coordinate`, or `None` beyond a wall.
    pub fn fold(self, coordinate: i64) -> Option<i64> {
        let inside = self.wrap(coordinate);
        (0..self.length).contains(&inside).then(|| inside.min(self.reflect(inside)))
    }

    /// The number of coordinates that are kept, from 0 on.
    pub fn kept(self) -> i64 {
        self.mirror.map_or(self.length, |mirror| mirror / 2 + 1)
    }
}

/// A group of symmetries made of reflections. Of each orbit it keeps the square nearest the top left, and of a square
/// and its transpose, the one on or below the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    /// Top to bottom.
    pub rows: Axis,
    /// Left to right.
    pub columns: Axis,
    /// Whether a square and its transpose are alike. The two axes are then equal.
    pub diagonal: bool,
}

impl Fold {
    /// The kept square that stands for `point`, or `None` beyond a wall.
    pub fn apply(&self, point: Point) -> Option<Point> {
        let folded = Point::new(self.rows.fold(point.row)?, self.columns.fold(point.column)?);
        Some(if self.diagonal { folded.max(folded.transposed()) } else { folded })
    }

    /// Whether the square that stands for a neighbour is never farther off, along either axis, than the longest move.
    /// A reflection brings points no farther apart, so this fails only where an axis wraps without a mirror.
    pub fn is_local(&self) -> bool {
        [self.rows, self.columns].iter().all(|axis| !axis.wraps || axis.mirror.is_some())
    }

    /// The number of symmetries: 1, 2, 4 or 8.
    pub fn order(&self) -> u32 {
        [self.rows.mirror.is_some(), self.columns.mirror.is_some(), self.diagonal]
            .map(|folds| 1 + u32::from(folds))
            .iter()
            .product()
    }

    /// The squares of the orbit of `point`, some of them more than once.
    pub(crate) fn images(&self, point: Point) -> [Point; 8] {
        std::array::from_fn(|symmetry| {
            let row = if symmetry & 1 == 1 { self.rows.reflect(point.row) } else { point.row };
            let column = if symmetry & 2 == 2 { self.columns.reflect(point.column) } else { point.column };
            if symmetry & 4 == 4 && self.diagonal { Point::new(column, row) } else { Point::new(row, column) }
        })
    }

    /// The number of squares in the orbit of `point`.
    pub(crate) fn orbit_size(&self, point: Point) -> u32 {
        8 / self.images(point).iter().filter(|&&image| image == point).count() as u32
    }

    /// The squares that are kept.
    pub(crate) fn domain(&self) -> Octagon {
        Octagon::from_fn(|side| match DIRECTIONS[side] {
            Point { row: -1, column: 1 } if self.diagonal => 0,
            // No side is left slack, so that the zones of all steps that cover the domain are equal.
            Point { row, column } => row.max(0) * (self.rows.kept() - 1) + column.max(0) * (self.columns.kept() - 1),
        })
    }
}
