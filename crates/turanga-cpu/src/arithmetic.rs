//! The ways in which a step adds in a vector. `numbers` says which is safe at each step.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x16, u64x4, u64x8};

use crate::{LANES, WORDS};

/// Lazy reduction splits a value at this bit, so the best moduli lie just below its power of two.
pub const SPLIT_BIT: u32 = 51;

const LOW_HALF: u64 = u32::MAX as u64;

/// One step's arithmetic, as data.
pub struct Rule<'a> {
    /// So many times the cell's old value is taken from each sum.
    pub shift: u32,
    /// With a shift, these are added: multiples of the moduli that keep the sum from going below zero.
    pub offsets: [u64; LANES],
    pub finish: Finish<'a>,
}

/// What keeps the sums from overflowing.
pub enum Finish<'a> {
    /// Nothing, at this step.
    Plain,
    /// [`Reduced`], by these factors.
    Reduced([u64; LANES]),
    /// [`Carried`].
    Carried { bits: u32, is_top: bool, carries: &'a mut [u16] },
    /// [`Eager`], in 64-bit lanes.
    Wide(u64),
    /// [`Eager`], in 32-bit lanes.
    Narrow(u32),
}

/// Reads a vector.
#[inline(always)]
pub fn load<S: Simd>(simd: S, words: &[u32; WORDS]) -> u64x8<S> {
    u32x16::load_array_ref(simd, words).bitcast()
}

/// A vector's words.
#[inline(always)]
pub fn words<S: Simd>(vector: u64x8<S>) -> [u32; WORDS] {
    *vector.bitcast::<u32x16<S>>()
}

/// How one step sums its terms.
pub trait Arithmetic<S: Simd> {
    /// Whether it serves cells that are less than a vector.
    const TAKES_ONE_LANE: bool = true;

    /// Adds two terms or partial sums.
    #[inline(always)]
    fn add(&self, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        a + b
    }

    /// Readies a whole sum to be stored over `old`, the value of two steps before, in cell number `cell`.
    fn finish(&mut self, sum: u64x8<S>, old: &[u32; WORDS], cell: usize) -> u64x8<S>;
}

/// Leaves the sum as it is.
pub struct Plain;

impl<S: Simd> Arithmetic<S> for Plain {
    #[inline(always)]
    fn finish(&mut self, sum: u64x8<S>, _: &[u32; WORDS], _: usize) -> u64x8<S> {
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
    const TAKES_ONE_LANE: bool = A::TAKES_ONE_LANE;

    #[inline(always)]
    fn finish(&mut self, sum: u64x8<S>, old: &[u32; WORDS], cell: usize) -> u64x8<S> {
        let (value, [low, high]) = (load(sum.simd, old), self.halves);
        if S::u64s::LEN == LANES {
            return self.then.finish(sum + self.offsets - value * low, old, cell);
        }
        // Two 32-bit multiplications, since only AVX-512 has one of 64 bits. The masks show the compiler the first.
        let high: u64x8<S> = (value.bitcast::<u32x16<S>>() * high.bitcast::<u32x16<S>>()).bitcast();
        self.then.finish(sum + self.offsets - (value & LOW_HALF) * (low & LOW_HALF) - high, old, cell)
    }
}

/// `high * 2^51 + low` becomes `high * (2^51 mod m) + low`: a shift, a mask and a multiply-add. It holds those factors,
/// which are below 2^32.
pub struct Reduced<S: Simd>(pub u64x8<S>);

impl<S: Simd> Arithmetic<S> for Reduced<S> {
    #[inline(always)]
    fn finish(&mut self, sum: u64x8<S>, _: &[u32; WORDS], _: usize) -> u64x8<S> {
        // The mask changes nothing, but shows the compiler that a 32-bit multiply will do.
        (sum & ((1 << SPLIT_BIT) - 1)) + (sum >> SPLIT_BIT) * (self.0 & LOW_HALF)
    }
}

/// Reduces after every addition, for any modulus m below half of a lane's range. With a below m and b at most m, a + b
/// cannot overflow, and a + b - m wraps to something larger exactly when a + b is already below m.
pub struct Eager<S: Simd, const IS_NARROW: bool> {
    /// In each 32-bit lane if it is narrow.
    moduli: u64x8<S>,
    shift: u32,
}

impl<S: Simd, const IS_NARROW: bool> Eager<S, IS_NARROW> {
    #[inline(always)]
    pub fn new(simd: S, modulus: u64, shift: u32) -> Self {
        Self { moduli: u64x8::splat(simd, if IS_NARROW { modulus << 32 | modulus } else { modulus }), shift }
    }
}

impl<S: Simd, const IS_NARROW: bool> Arithmetic<S> for Eager<S, IS_NARROW> {
    #[inline(always)]
    fn add(&self, a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
        if IS_NARROW {
            let sum = a.bitcast::<u32x16<S>>() + b.bitcast::<u32x16<S>>();
            return sum.min(sum - self.moduli.bitcast::<u32x16<S>>()).bitcast();
        }
        let sum = a + b;
        sum.min(sum - self.moduli)
    }

    /// By doubling and adding. The planner never shifts under such a modulus, so this need only be right.
    #[inline(always)]
    fn finish(&mut self, mut sum: u64x8<S>, old: &[u32; WORDS], _: usize) -> u64x8<S> {
        let mut shift = self.shift;
        if shift == 0 {
            return sum;
        }
        let mut multiple = load(sum.simd, old);
        while shift > 0 {
            if shift & 1 == 1 {
                let negated = self.moduli.bitcast::<u32x16<S>>() - multiple.bitcast::<u32x16<S>>();
                sum = self.add(sum, if IS_NARROW { negated.bitcast() } else { self.moduli - multiple });
            }
            (multiple, shift) = (self.add(multiple, multiple), shift >> 1);
        }
        sum
    }
}

/// Where a group's limbs lie, from the lowest. With the even ones in one half and the odd in the other, half the carries
/// stay in their place in the register, and the one that leaves the group comes out of the first lane.
pub const LANE_OF_LIMB: [usize; LANES] = [7, 3, 6, 2, 5, 1, 4, 0];

/// Signed limbs of `bits` bits, from 48 up. Each keeps its low bits and passes the rest to the next.
///
/// A carry travels with 2^(63 - `bits`) added, so that it is never negative: it then fits 16 bits, and takes a logical
/// shift, which every instruction set has.
pub struct Carried<'a, S: Simd> {
    bits: u32,
    masks: u64x8<S>,
    /// Each cell finds the carry from the group below here, and leaves its own.
    carries: &'a mut [u16],
}

impl<'a, S: Simd> Carried<'a, S> {
    /// The top limb of the top group keeps all its bits, and so its sign.
    #[inline(always)]
    pub fn new(simd: S, bits: u32, is_top: bool, carries: &'a mut [u16]) -> Self {
        let masks =
            u64x8::from_fn(
                simd,
                |lane| if is_top && lane == LANE_OF_LIMB[LANES - 1] { u64::MAX } else { (1 << bits) - 1 },
            );
        Self { bits, masks, carries }
    }
}

impl<S: Simd> Arithmetic<S> for Carried<'_, S> {
    const TAKES_ONE_LANE: bool = false;

    #[inline(always)]
    fn finish(&mut self, sum: u64x8<S>, _: &[u32; WORDS], cell: usize) -> u64x8<S> {
        let word = &mut self.carries[cell];
        let (odd, even) = ((sum ^ (1 << 63)) >> u64x8::splat(sum.simd, self.bits.into())).split();
        let from_below = u64x4::splat(sum.simd, (*word).into());
        *word = odd.bitcast::<u16x16<S>>()[0];
        (sum & self.masks) - (1 << (63 - self.bits)) + even.combine(odd.slide::<1>(from_below))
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
            let (edges, zeros) = (EDGES.map(i64::cast_unsigned), [0; WORDS]);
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
            let sums = Eager::<S, false>::new(simd, modulus, 0).add(a, b.simd_into(simd));
            assert_eq!(*sums, [modulus - 1, 0, 1, 2, modulus - 2, modulus - 3, 6, 7]);

            let (narrow, halves) = ((1 << 31) - 1, |low: u64, high: u64| u64x8::splat(simd, high << 32 | low));
            let sums =
                Eager::<S, true>::new(simd, narrow, 0).add(halves(narrow - 1, 3), halves(narrow - 1, narrow - 3));
            assert_eq!(*sums, *halves(narrow - 2, 0));

            for shift in [1, 63, u32::MAX] {
                let shifted = Shifted::new(simd, shift, [5; LANES], Plain).finish(
                    u64x8::splat(simd, 7),
                    &bytemuck::cast(edges),
                    0,
                );
                assert_eq!(*shifted, edges.map(|old| 12u64.wrapping_sub(old.wrapping_mul(shift.into()))));
            }

            for bits in [48, 49, 56] {
                let (low, mut above) = ((1 << bits) - 1, [(1 << (63 - bits)) - 3]);
                let mut arithmetic = Carried::new(simd, bits, false, &mut above);
                let carried = arithmetic.finish(edges.simd_into(simd), &zeros, 0);
                let from_below =
                    |limb: usize| limb.checked_sub(1).map_or(-3, |below| EDGES[LANE_OF_LIMB[below]] >> bits);
                for (limb, lane) in LANE_OF_LIMB.into_iter().enumerate() {
                    assert_eq!(carried[lane].cast_signed(), (EDGES[lane] & low) + from_below(limb));
                }
                assert_eq!(i64::from(above[0]) - (1 << (63 - bits)), from_below(LANES));
            }
        }
        for instructions in Instructions::available() {
            with_simd!(instructions, simd => check(simd));
        }
    }
}
