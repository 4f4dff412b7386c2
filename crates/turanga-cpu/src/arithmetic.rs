//! The ways in which a step adds in 64-bit lanes. `residues` and `limbs` say which is safe at each step.

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};

use crate::LANES;

/// Lazy reduction splits a value at this bit, so the best moduli lie just below its power of two.
pub const SPLIT_BIT: u32 = 51;

const LOW_HALF: u64 = u32::MAX as u64;

/// One step's arithmetic, as data. A `shift` times the cell's old value is taken from each sum.
pub enum Rule<'a> {
    /// Wrapping addition.
    Plain { shift: u32 },
    /// The same, and then [`Reduced`]. `offsets` are multiples of the moduli that keep the sum from going below zero.
    Reduced { shift: u32, offsets: [u64; LANES], factors: [u64; LANES] },
    /// [`Eager`].
    Eager { shift: u32, moduli: [u64; LANES] },
    /// The same as `Plain`, and then [`Carried`].
    Carried { shift: u32, bits: u32, masks: [u64; LANES], carries: Carries<'a> },
}

/// How one step sums its terms.
pub trait Arithmetic<S: Simd> {
    /// Adds two terms or partial sums.
    #[inline(always)]
    fn add(&self, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        a + b
    }

    /// Readies a whole sum to be stored over `old`, the value of two steps before, in cell number `cell`.
    fn finish(&mut self, sum: u64x8<S>, old: &[u64; LANES], cell: usize) -> u64x8<S>;
}

/// Leaves the sum as it is.
pub struct Plain;

impl<S: Simd> Arithmetic<S> for Plain {
    #[inline(always)]
    fn finish(&mut self, sum: u64x8<S>, _: &[u64; LANES], _: usize) -> u64x8<S> {
        sum
    }
}

/// Takes a multiple of the old value from the sum and adds an offset, modulo 2^64, and hands the result on.
pub struct Shifted<S: Simd, A> {
    /// The shift in the low half of each lane, and in the high half.
    halves: [u64x8<S>; 2],
    offsets: u64x8<S>,
    then: A,
}

impl<S: Simd, A> Shifted<S, A> {
    #[inline(always)]
    pub fn new(simd: S, shift: u32, offsets: [u64; LANES], then: A) -> Self {
        let halves = [u64x8::splat(simd, shift.into()), u64x8::splat(simd, u64::from(shift) << 32)];
        Self { halves, offsets: offsets.simd_into(simd), then }
    }
}

impl<S: Simd, A: Arithmetic<S>> Arithmetic<S> for Shifted<S, A> {
    #[inline(always)]
    fn finish(&mut self, sum: u64x8<S>, old: &[u64; LANES], cell: usize) -> u64x8<S> {
        // Two 32-bit multiplications, since only AVX-512 has one of 64 bits. The masks show the compiler the first.
        let (value, [low, high]) = (u64x8::load_array_ref(sum.simd, old), self.halves);
        let high: u64x8<S> = (value.bitcast::<u32x16<S>>() * high.bitcast::<u32x16<S>>()).bitcast();
        self.then.finish(sum + self.offsets - (value & LOW_HALF) * (low & LOW_HALF) - high, old, cell)
    }
}

/// `high * 2^51 + low` becomes `high * (2^51 mod m) + low`: a shift, a mask and a multiply-add. It holds those factors,
/// which are below 2^32.
pub struct Reduced<S: Simd>(pub u64x8<S>);

impl<S: Simd> Arithmetic<S> for Reduced<S> {
    #[inline(always)]
    fn finish(&mut self, sum: u64x8<S>, _: &[u64; LANES], _: usize) -> u64x8<S> {
        // The mask changes nothing, but shows the compiler that a 32-bit multiply will do.
        (sum & ((1 << SPLIT_BIT) - 1)) + (sum >> SPLIT_BIT) * (self.0 & LOW_HALF)
    }
}

/// Reduces after every addition, for any modulus m below 2^63. With a below m and b at most m, a + b cannot overflow,
/// and a + b - m wraps to something larger exactly when a + b is already below m.
pub struct Eager<S: Simd> {
    pub moduli: u64x8<S>,
    pub shift: u32,
}

impl<S: Simd> Arithmetic<S> for Eager<S> {
    #[inline(always)]
    fn add(&self, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        let sum = a + b;
        sum.min(sum - self.moduli)
    }

    /// By doubling and adding. The planner never shifts under such a modulus, so this need only be right.
    #[inline(always)]
    fn finish(&mut self, mut sum: u64x8<S>, old: &[u64; LANES], _: usize) -> u64x8<S> {
        let (mut multiple, mut shift) = (u64x8::load_array_ref(sum.simd, old), self.shift);
        while shift > 0 {
            if shift & 1 == 1 {
                sum = self.add(sum, self.moduli - multiple);
            }
            (multiple, shift) = (self.add(multiple, multiple), shift >> 1);
        }
        sum
    }
}

/// Signed limbs of `bits` bits, from 48 up, lowest first. Each keeps its low bits and passes the rest to the next lane.
///
/// A carry travels with 2^(63 - `bits`) added, so that it is never negative: it then fits 16 bits, and takes a logical
/// shift, which every instruction set has.
pub struct Carried<'a, S: Simd> {
    pub bits: u32,
    /// The low bits, or all the bits for the top limb of a number, which keeps its sign.
    pub masks: u64x8<S>,
    pub carries: Carries<'a>,
}

/// The carries into a group's first lane and out of its last. Those of cell i are at i times the stride.
pub struct Carries<'a> {
    pub from_below: (&'a [u16], usize),
    pub to_above: (&'a mut [u16], usize),
}

/// What stands for a carry of zero.
pub const fn no_carry(bits: u32) -> u16 {
    1 << (63 - bits)
}

impl<S: Simd> Arithmetic<S> for Carried<'_, S> {
    #[inline(always)]
    fn finish(&mut self, sum: u64x8<S>, _: &[u64; LANES], cell: usize) -> u64x8<S> {
        let Carries { from_below: (below, below_stride), to_above: (above, above_stride) } = &mut self.carries;
        let carries = (sum ^ (1 << 63)) >> self.bits;
        above[cell * *above_stride] = carries[LANES - 1] as u16;
        let raised = u64x8::splat(sum.simd, below[cell * *below_stride].into()).slide::<{ LANES - 1 }>(carries);
        (sum & self.masks) + raised - u64::from(no_carry(self.bits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Instructions;
    use crate::instructions::with_simd;

    const EDGES: [i64; LANES] = [0, -1, i64::MAX, i64::MIN, 1 << 49, (1 << 49) - 1, -(1 << 49), 0x1234_5678_9abc_def0];

    #[test]
    fn lanes_agree_with_wide_arithmetic_at_the_edges() {
        fn check<S: Simd>(simd: S) {
            let (edges, zeros) = (EDGES.map(i64::cast_unsigned), [0; LANES]);
            let moduli =
                [1, 2, 1_000_000_007, (1 << 32) - 1, 1 << 32, 1 << 51, (1 << 51) - 129, (1 << 51) - 0xffff_ffff];
            for value in edges {
                let factors = moduli.map(|modulus| (1 << SPLIT_BIT) % modulus).simd_into(simd);
                let reduced = Reduced(factors).finish(u64x8::splat(simd, value), &zeros, 0);
                for (reduced, modulus) in reduced.into_iter().zip(moduli) {
                    assert!(reduced < (1 << 51) + (1 << 45) && reduced % modulus == value % modulus);
                }
            }

            let modulus = (1 << 63) - 1;
            let (a, b) = (u64x8::splat(simd, modulus - 1), [0, 1, 2, 3, modulus - 1, modulus - 2, 7, 8]);
            let sums = Eager { moduli: u64x8::splat(simd, modulus), shift: 0 }.add(a, b.simd_into(simd));
            assert_eq!(*sums, [modulus - 1, 0, 1, 2, modulus - 2, modulus - 3, 6, 7]);

            for shift in [1, 63, u32::MAX] {
                let shifted = Shifted::new(simd, shift, [5; LANES], Plain).finish(u64x8::splat(simd, 7), &edges, 0);
                assert_eq!(*shifted, edges.map(|old| 12u64.wrapping_sub(old.wrapping_mul(shift.into()))));
            }

            for bits in [48, 49, 56] {
                let (low, mut above) = ((1 << bits) - 1, [0]);
                let carries = Carries { from_below: (&[no_carry(bits) - 3], 0), to_above: (&mut above, 0) };
                let carried =
                    Carried { bits, masks: u64x8::splat(simd, low), carries }.finish(edges.simd_into(simd), &zeros, 9);
                let from_below = |lane: usize| lane.checked_sub(1).map_or(-3, |below| EDGES[below] >> bits);
                assert_eq!(
                    carried.map(u64::cast_signed),
                    std::array::from_fn(|lane| (EDGES[lane] & low as i64) + from_below(lane))
                );
                assert_eq!(i64::from(above[0]) - i64::from(no_carry(bits)), from_below(LANES));
            }
        }
        for instructions in Instructions::available() {
            with_simd!(instructions, simd => check(simd));
        }
    }
}
