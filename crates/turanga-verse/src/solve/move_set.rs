//! Sets of the eight moves from a square. They spare the search the branches that a processor cannot predict.

use std::ops::BitAnd;

/// The top bit of a byte for each move, so that one addition compares eight numbers.
#[derive(Clone, Copy)]
pub struct MoveSet(u64);

impl MoveSet {
    pub const ALL: Self = Self(u64::from_le_bytes([128; 8]));

    /// The moves whose value is at most `limit`. Values and limit must be below 128.
    pub fn up_to(limit: u8, values: [u8; 8]) -> Self {
        Self(!(u64::from_le_bytes(values) + u64::from_le_bytes([127 - limit; 8]))) & Self::ALL
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn only(self) -> Option<usize> {
        self.0.is_power_of_two().then(|| self.first())
    }

    pub fn without(self, index: usize) -> Self {
        Self(self.0 & !(128 << (8 * index)))
    }

    /// The first of these with the fewest exits, taking none as one.
    pub fn fewest_exits(self, exits: [u8; 8]) -> Option<usize> {
        let narrow =
            |kept: Self, limit| Some(self & Self::up_to(limit, exits)).filter(|few| !few.is_empty()).unwrap_or(kept);
        (!self.is_empty()).then(|| (1..7).rev().fold(self, narrow).first())
    }

    fn first(self) -> usize {
        self.0.trailing_zeros() as usize / 8
    }
}

impl BitAnd for MoveSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
