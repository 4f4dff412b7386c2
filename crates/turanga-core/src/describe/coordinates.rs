//! A point or a move in up to four dimensions.

use std::fmt;
use std::str::FromStr;

use crate::lattice::Vector;
use crate::text::parse_tuple;
use crate::{Error, Result, bail, error};

/// The most dimensions.
pub const MAX_DIMENSIONS: usize = 4;
/// The names of the axes.
pub const VARIABLES: [char; MAX_DIMENSIONS] = ['x', 'y', 'z', 'w'];

/// A point or a move, as one to four integers: x, y, z and w. In the plane x is the row and y the column.
///
/// Coordinates parse from `3`, `2,3` or `(1, 0, -1)`, and sort lexicographically.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coordinates {
    pub(crate) vector: Vector,
    dimensions: u8,
}

impl Coordinates {
    /// Makes coordinates of the values. Fails unless there are one to four.
    pub fn new(values: &[i64]) -> Result<Self> {
        check_dimensions(values.len())?;
        Ok(Self::of(std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(0)), values.len()))
    }

    pub(crate) fn of(vector: Vector, dimensions: usize) -> Self {
        Self { vector, dimensions: dimensions as u8 }
    }

    /// One number for each dimension.
    pub fn as_slice(&self) -> &[i64] {
        &self.vector[..self.dimensions.into()]
    }

    pub(crate) fn dimensions(self) -> usize {
        self.dimensions.into()
    }
}

pub(crate) fn check_dimensions(dimensions: usize) -> Result<()> {
    if !(1..=MAX_DIMENSIONS).contains(&dimensions) {
        bail!(InvalidInput, "there can be from 1 to {MAX_DIMENSIONS} dimensions, not {dimensions}");
    }
    Ok(())
}

/// Such as `3 dimensions`.
pub(crate) fn in_words(dimensions: usize) -> String {
    format!("{dimensions} dimension{}", if dimensions == 1 { "" } else { "s" })
}

impl FromStr for Coordinates {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let values = parse_tuple(text);
        Self::new(&values.ok_or_else(|| error!(InvalidInput, "`{text}` is not a point; write it like 2,3 or 1,0,-1"))?)
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.as_slice().iter().map(i64::to_string)).join(","))
    }
}
