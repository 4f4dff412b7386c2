//! Three ways to add residues in 64-bit lanes, and which of them is safe at each step.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::LANES;

/// Lazy reduction splits a value at this bit, so the best moduli lie just below its power of two.
pub const SPLIT_BIT: u32 = 51;

/// A reduced value is below this: 2^51 from its low bits, and a 13-bit high part times a 32-bit factor.
const REDUCED_BOUND: u128 = (1 << SPLIT_BIT) + (1 << (64 - SPLIT_BIT + 32));

/// How one step sums its terms.
pub trait Arithmetic<S: Simd>: Copy {
    /// Adds two terms or partial sums.
    #[inline(always)]
    fn add(self, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        a + b
    }

    /// Readies a whole sum to be stored.
    #[inline(always)]
    fn finish(self, sum: u64x8<S>) -> u64x8<S> {
        sum
    }
}

/// Plain addition, for the steps between two reductions.
#[derive(Clone, Copy)]
pub struct Unreduced;

impl<S: Simd> Arithmetic<S> for Unreduced {}

/// Plain addition, then `high * 2^51 + low` becomes `high * (2^51 mod m) + low`, which is below [`REDUCED_BOUND`].
/// It is a shift, a mask and a multiply-add.
#[derive(Clone, Copy)]
pub struct Reduced<S: Simd>(pub u64x8<S>);

impl<S: Simd> Arithmetic<S> for Reduced<S> {
    #[inline(always)]
    fn finish(self, sum: u64x8<S>) -> u64x8<S> {
        // The mask changes nothing, but shows the compiler that a 32-bit multiply will do.
        (sum & ((1 << SPLIT_BIT) - 1)) + (sum >> SPLIT_BIT) * (self.0 & u64::from(u32::MAX))
    }
}

/// Reduces after every addition, for any modulus m below 2^63. With a and b below m, a + b cannot overflow, and
/// a + b - m wraps to something larger exactly when a + b is already below m.
#[derive(Clone, Copy)]
pub struct Eager<S: Simd>(pub u64x8<S>);

impl<S: Simd> Arithmetic<S> for Eager<S> {
    #[inline(always)]
    fn add(self, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        let sum = a + b;
        sum.min(sum - self.0)
    }
}

/// How a group of moduli is kept from overflowing.
#[derive(Clone, Copy, Debug)]
pub enum Reduction {
    /// [`Reduced`] at every multiple of `period`, and [`Unreduced`] between.
    Lazy { factors: [u64; LANES], period: u64 },
    /// [`Eager`] at every step.
    Eager { moduli: [u64; LANES] },
}

impl Reduction {
    /// Lazy reduction serves every modulus below 2^32, and those within 2^32 below 2^51.
    pub fn new(moduli: [u64; LANES], moves: usize) -> Self {
        let factors = moduli.map(|modulus| (1 << SPLIT_BIT) % modulus);
        match steps_between_reductions(moves) {
            period @ 1.. if factors.iter().all(|&factor| factor <= u32::MAX.into()) => Self::Lazy { factors, period },
            _ => Self::Eager { moduli },
        }
    }
}

/// A step multiplies the largest value by at most the number of moves: the knight goes four steps between reductions.
fn steps_between_reductions(moves: usize) -> u64 {
    let growth = moves.max(2) as u128;
    std::iter::successors(Some(REDUCED_BOUND * growth), |bound| Some(bound * growth))
        .take_while(|&bound| bound <= 1 << 64)
        .count() as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Instructions;
    use crate::instructions::with_simd;

    #[test]
    fn the_period_is_the_longest_that_cannot_overflow() {
        // 2^64 / (2^51 + 2^45) is 8065.9.
        assert_eq!(
            [1, 4, 8, 9, 10, 20, 21, 89, 90, 8065, 8066].map(steps_between_reductions),
            [12, 6, 4, 4, 3, 3, 2, 2, 1, 1, 0]
        );
    }

    #[test]
    fn lanes_agree_with_wide_arithmetic_at_the_edges() {
        fn check<S: Simd>(simd: S) {
            let moduli =
                [1, 2, 1_000_000_007, (1 << 32) - 1, 1 << 32, 1 << 51, (1 << 51) - 129, (1 << 51) - 0xffff_ffff];
            let Reduction::Lazy { factors, .. } = Reduction::new(moduli, 8) else {
                panic!("these moduli reduce lazily")
            };
            for value in [0, 1 << 51, (1 << 51) - 1, u64::MAX] {
                let reduced = Reduced(factors.simd_into(simd)).finish(u64x8::splat(simd, value));
                for (reduced, modulus) in reduced.into_iter().zip(moduli) {
                    assert!(u128::from(reduced) < REDUCED_BOUND);
                    assert_eq!(reduced % modulus, value % modulus);
                }
            }
            let modulus = (1 << 63) - 1;
            let (a, b) = (u64x8::splat(simd, modulus - 1), [0, 1, 2, 3, modulus - 1, modulus - 2, 7, 8]);
            let sums = Eager(u64x8::splat(simd, modulus)).add(a, b.simd_into(simd));
            assert_eq!(*sums, [modulus - 1, 0, 1, 2, modulus - 2, modulus - 3, 6, 7]);
        }
        for instructions in Instructions::available() {
            with_simd!(instructions, simd => check(simd));
        }
        assert!(matches!(Reduction::new([(1 << 51) - (1 << 32); LANES], 8), Reduction::Eager { .. }));
    }
}
