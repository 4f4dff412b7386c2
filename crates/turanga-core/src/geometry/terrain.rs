//! A board with its wrap, as a rule for where a move lands.

use std::ops::Range;
use std::sync::Arc;

use crate::describe::board::Shape;
use crate::describe::mask::Mask;
use crate::{Board, Point, Wrap};

/// Stands for "no wall". Every square that can be named is less than half as far out.
const FAR: i64 = 1 << 61;

/// The squares along one axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub range: Range<i64>,
    pub wraps: bool,
}

impl Extent {
    pub fn len(&self) -> i64 {
        self.range.end - self.range.start
    }

    pub fn has_wall_at(&self, edge: i64) -> bool {
        !self.wraps && edge.abs() != FAR
    }

    /// Brings a coordinate that has passed a joined edge back in.
    pub fn wrap(&self, coordinate: i64) -> i64 {
        if self.wraps { coordinate.rem_euclid(self.range.end) } else { coordinate }
    }
}

#[derive(Clone, Debug)]
pub struct Terrain {
    pub rows: Extent,
    pub columns: Extent,
    mask: Option<Arc<Mask>>,
}

impl Terrain {
    pub fn new(board: &Board, wrap: Wrap) -> Self {
        let (rows, columns) = match (board.size(), &board.0) {
            (Some((rows, columns)), _) => (0..rows as i64, 0..columns as i64),
            (None, Shape::QuarterPlane) => (0..FAR, 0..FAR),
            (None, Shape::HalfPlane) => (-FAR..FAR, 0..FAR),
            (None, _) => (-FAR..FAR, -FAR..FAR),
        };
        Self {
            rows: Extent { range: rows, wraps: wrap == Wrap::Torus },
            columns: Extent { range: columns, wraps: wrap != Wrap::None },
            mask: if let Shape::Mask(mask) = &board.0 { Some(mask.clone()) } else { None },
        }
    }

    /// A rectangle of another size, with the same edges joined.
    pub fn resized(&self, rows: i64, columns: i64) -> Self {
        let resized = |extent: &Extent, length| Extent { range: 0..length, wraps: extent.wraps };
        Self { rows: resized(&self.rows, rows), columns: resized(&self.columns, columns), mask: None }
    }

    pub fn has_holes(&self) -> bool {
        self.mask.is_some()
    }

    pub fn squares(&self) -> u128 {
        self.mask.as_ref().map_or(self.rows.len() as u128 * self.columns.len() as u128, |mask| mask.squares().into())
    }

    /// Whether `point` is a square or a hole.
    pub fn spans(&self, point: Point) -> bool {
        self.rows.range.contains(&point.row) && self.columns.range.contains(&point.column)
    }

    /// `point` must be spanned.
    pub fn is_hole(&self, point: Point) -> bool {
        self.mask.as_ref().is_some_and(|mask| mask.is_hole(point))
    }

    pub fn wrap(&self, point: Point) -> Point {
        Point::new(self.rows.wrap(point.row), self.columns.wrap(point.column))
    }

    /// The square on which a move to `point` lands, if there is one.
    pub fn land(&self, point: Point) -> Option<Point> {
        Some(self.wrap(point)).filter(|&point| self.spans(point) && !self.is_hole(point))
    }

    /// An upper bound on the moves from any one square, which is tighter than their number on a narrow board.
    pub fn greatest_degree(&self, moves: &[Point]) -> u64 {
        // The moves from one square lie in a box the size of the board. Those along one line through the square
        // (as a slider's are) lie within one side's length of each other, so each line is bounded apart.
        let fits = |offset: i64, extent: &Extent| extent.wraps || offset.abs() < extent.len();
        let usable = || moves.iter().filter(|step| fits(step.row, &self.rows) && fits(step.column, &self.columns));
        if self.columns.wraps {
            return usable().count() as u64;
        }
        let (height, width) = (self.rows.len() - 1, self.columns.len() - 1);
        let mut lines = [(0, width), (0, height), (0, height.min(width)), (0, height.min(width)), (0, i64::MAX)];
        for &Point { row, column } in usable() {
            let line = match (row, column) {
                (0, 0) => 4,
                (0, _) => 0,
                (_, 0) => 1,
                _ if row == column => 2,
                _ if row == -column => 3,
                _ => 4,
            };
            lines[line].0 += 1;
        }
        lines.iter().map(|&(moves, other_squares)| moves.min(other_squares) as u64).sum()
    }
}
