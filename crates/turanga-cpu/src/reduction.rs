//! When residues are reduced.

use crate::LANES;
use crate::arithmetic::{Rule, SPLIT_BIT};
use crate::program::Numbers;

/// A reduced value is below this: 2^51 from its low bits, and a 13-bit high part times a 32-bit factor.
const REDUCED_BOUND: u64 = (1 << SPLIT_BIT) + (1 << (64 - SPLIT_BIT + 32));

/// How a group of moduli is kept from overflowing.
#[derive(Clone, Copy, Debug)]
pub enum Reduction {
    /// At every multiple of `period`. `multiples` of the moduli are no less than any reduced value.
    Lazy { factors: [u64; LANES], multiples: [u64; LANES], period: u64 },
    /// At every addition.
    Eager { moduli: [u64; LANES] },
}

impl Reduction {
    /// Lazy reduction serves every modulus below 2^32, and those within 2^32 below 2^51.
    pub fn new(moduli: [u64; LANES], moves: usize, shifts: &[u32]) -> Self {
        let factors = moduli.map(|modulus| (1 << SPLIT_BIT) % modulus);
        let multiples = moduli.map(|modulus| REDUCED_BOUND.next_multiple_of(modulus));
        let period = match shifts.iter().max() {
            None => steps_between_reductions(moves),
            // Two steps multiply by the square of the moves, and add a shift times a multiple.
            Some(&shift) => {
                let added = u128::from(shift) * u128::from(multiples.into_iter().fold(0, u64::max));
                if (moves as u128).pow(2) * u128::from(REDUCED_BOUND) + added <= 1 << 64 { 2 } else { 0 }
            }
        };
        let is_lazy = period > 0 && factors.iter().all(|&factor| factor <= u32::MAX.into());
        if is_lazy { Self::Lazy { factors, multiples, period } } else { Self::Eager { moduli } }
    }

    /// For steps that also read values from before the last.
    pub fn at_every_step(self) -> Self {
        if let Self::Lazy { factors, multiples, .. } = self {
            Self::Lazy { factors, multiples, period: 1 }
        } else {
            self
        }
    }
}

/// A step multiplies the largest value by at most the number of moves: the knight goes four steps between reductions.
fn steps_between_reductions(moves: usize) -> u64 {
    let growth = moves.max(2) as u128;
    std::iter::successors(Some(u128::from(REDUCED_BOUND) * growth), |bound| Some(bound * growth))
        .take_while(|&bound| bound <= 1 << 64)
        .count() as u64
}

impl Numbers for Reduction {
    const IS_SIGNED: bool = false;

    fn rule<'a>(&'a self, step: u64, shift: u32, _: &'a mut [u16]) -> Rule<'a> {
        match *self {
            Self::Lazy { period, .. } if !step.is_multiple_of(period) => Rule::Plain { shift },
            Self::Lazy { factors, multiples, .. } => {
                Rule::Reduced { shift, offsets: multiples.map(|multiple| multiple * u64::from(shift)), factors }
            }
            Self::Eager { moduli } => Rule::Eager { shift, moduli },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_period_is_the_longest_that_cannot_overflow() {
        // 2^64 / (2^51 + 2^45) is 8065.9.
        assert_eq!(
            [1, 4, 8, 9, 10, 20, 21, 89, 90, 8065, 8066].map(steps_between_reductions),
            [12, 6, 4, 4, 3, 3, 2, 2, 1, 1, 0]
        );
        let is_lazy =
            |modulus, moves, shifts| matches!(Reduction::new([modulus; LANES], moves, shifts), Reduction::Lazy { .. });
        assert!(is_lazy((1 << 51) - 0xffff_ffff, 8, &[]) && !is_lazy((1 << 51) - (1 << 32), 8, &[]));
        assert!(is_lazy((1 << 51) - 129, 48, &[48 * 48]) && !is_lazy((1 << 51) - 129, 53, &[53 * 53]));
    }
}
