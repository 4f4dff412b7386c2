//! Squares and moves as pairs of integers.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use crate::lattice::Vector;

/// A square, or the offset of a move. Points sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// Grows downward.
    pub row: i64,
    /// Grows to the right.
    pub column: i64,
}

impl From<Vector> for Point {
    fn from([row, column, ..]: Vector) -> Self {
        Self { row, column }
    }
}

impl From<Point> for Vector {
    fn from(Point { row, column }: Point) -> Self {
        [row, column, 0, 0]
    }
}

impl Point {
    /// The point at `row` and `column`.
    pub const fn new(row: i64, column: i64) -> Self {
        Self { row, column }
    }

    pub(crate) fn transposed(self) -> Self {
        Self::new(self.column, self.row)
    }

    pub(crate) fn dot(self, other: Self) -> i64 {
        self.row * other.row + self.column * other.column
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.row + other.row, self.column + other.column)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.row, -self.column)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.column)
    }
}
