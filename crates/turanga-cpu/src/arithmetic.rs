//! The ways in which a step adds in 64-bit lanes. `residues` and `limbs` say which is safe at each step.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x16, u64x4, u64x8};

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
    Carried { shift: u32, bits: u32, ends: [bool; 2], carries: Carries<'a> },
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
        let (value, [low, high]) = (u64x8::load_array_ref(sum.simd, old), self.halves);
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
    /// The bits of each lane's incoming carry that count.
    incoming: u64x8<S>,
    /// What each lane's incoming carry has had added.
    biases: u64x8<S>,
    carries: Carries<'a>,
}

/// One step's carries between groups. Cell i finds the one from below at i times the stride, and leaves its own there.
pub struct Carries<'a> {
    pub words: &'a mut [u16],
    pub stride: usize,
}

impl<'a, S: Simd> Carried<'a, S> {
    /// The lowest group takes no carry in. The top limb of the top group keeps all its bits, and so its sign.
    #[inline(always)]
    pub fn new(simd: S, bits: u32, [is_lowest, is_top]: [bool; 2], carries: Carries<'a>) -> Self {
        let masks =
            u64x8::from_fn(
                simd,
                |lane| if is_top && lane == LANE_OF_LIMB[LANES - 1] { u64::MAX } else { (1 << bits) - 1 },
            );
        let incoming =
            u64x8::from_fn(simd, |lane| if is_lowest && lane == LANE_OF_LIMB[0] { 0 } else { u16::MAX.into() });
        Self { bits, masks, incoming, biases: incoming & (1 << (63 - bits)), carries }
    }
}

impl<S: Simd> Arithmetic<S> for Carried<'_, S> {
    #[inline(always)]
    fn finish(&mut self, sum: u64x8<S>, _: &[u64; LANES], cell: usize) -> u64x8<S> {
        let word = &mut self.carries.words[cell * self.carries.stride];
        let (odd, even) = ((sum ^ (1 << 63)) >> u64x8::splat(sum.simd, self.bits.into())).split();
        let from_below: u64x4<S> = u16x16::splat(sum.simd, *word).bitcast();
        *word = odd.bitcast::<u16x16<S>>()[0];
        let raised = even.combine(odd.slide::<1>(from_below)) & self.incoming;
        (sum & self.masks) + raised - self.biases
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
                let (low, mut above) = ((1 << bits) - 1, [(1 << (63 - bits)) - 3]);
                let mut arithmetic = Carried::new(simd, bits, [false; 2], Carries { words: &mut above, stride: 0 });
                let carried = arithmetic.finish(edges.simd_into(simd), &zeros, 9);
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
