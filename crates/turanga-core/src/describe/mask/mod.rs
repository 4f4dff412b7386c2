//! Boards with holes, drawn as text.

mod read;
mod rows;
mod titles;

use crate::Point;

/// A rectangle of squares, some of which are holes.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Mask {
    columns: usize,
    is_hole: Vec<bool>,
    squares: u64,
}

impl Mask {
    /// The cells are in reading order.
    pub fn new(columns: usize, is_hole: Vec<bool>) -> Self {
        Self { columns, squares: is_hole.iter().filter(|&&hole| !hole).count() as u64, is_hole }
    }

    pub fn size(&self) -> (u64, u64) {
        ((self.is_hole.len() / self.columns) as u64, self.columns as u64)
    }

    pub fn squares(&self) -> u64 {
        self.squares
    }

    pub fn has_holes(&self) -> bool {
        self.squares < self.is_hole.len() as u64
    }

    /// `point` must be inside the rectangle.
    pub fn is_hole(&self, point: Point) -> bool {
        self.is_hole[point.row as usize * self.columns + point.column as usize]
    }

    /// The rows as `.` and `#`.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        self.is_hole.chunks(self.columns).map(|row| row.iter().map(|&hole| if hole { '#' } else { '.' }).collect())
    }
}
