//! How values modulo a number are held and added.

use std::ops::RangeInclusive;

use turanga_core::grid::Grid;

use crate::wire::{ACCUMULATOR_BYTES, DIGIT_BITS, PACK_WORDS};

/// About 430,000 primes lie in this range.
const LAZY_MODULI: RangeInclusive<u64> = (1 << 28) - (1 << 23)..=1 << 28;
pub const MAX_LAZY_SHIFT: u32 = 2304;

/// The bounds that make each safe are in `shaders/src/arithmetic`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Arithmetic {
    Lazy,
    Narrow,
    Wide,
}

impl Arithmetic {
    pub const ALL: [Self; 3] = [Self::Lazy, Self::Narrow, Self::Wide];

    pub fn of(modulus: u64) -> Self {
        match modulus {
            _ if LAZY_MODULI.contains(&modulus) => Self::Lazy,
            ..0x8000_0000 => Self::Narrow,
            _ => Self::Wide,
        }
    }

    pub fn for_task(grid: &Grid, modulus: u64) -> Self {
        let has_small_shifts = grid.shifts().iter().all(|&shift| shift <= MAX_LAZY_SHIFT);
        Self::of(modulus).max(if has_small_shifts { Self::Lazy } else { Self::Narrow })
    }

    /// The words in a value.
    pub fn words(self) -> i64 {
        if self == Self::Wide { 2 } else { 1 }
    }

    /// The values in a pack.
    pub fn cells(self) -> i64 {
        PACK_WORDS / self.words()
    }

    /// The accumulators that make up one sum.
    pub fn digits(self) -> usize {
        self.words() as usize * (u32::BITS / DIGIT_BITS) as usize
    }

    pub fn sum_bytes(self) -> u64 {
        self.digits() as u64 * ACCUMULATOR_BYTES
    }

    pub fn source(self) -> &'static str {
        match self {
            Self::Lazy => turanga_shaders::arithmetic::LAZY,
            Self::Narrow => turanga_shaders::arithmetic::NARROW,
            Self::Wide => turanga_shaders::arithmetic::WIDE,
        }
    }
}
