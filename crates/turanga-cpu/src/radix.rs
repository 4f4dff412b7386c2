//! How an exact number is cut into limbs, and put together again.

use num_bigint::BigInt;

use crate::LANES;
use crate::growth::Growth;

/// Below this a carry would not fit 16 bits.
const LEAST_BITS: u32 = 48;

/// Signed limbs with room to grow between two carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Radix {
    pub bits: u32,
    /// The steps from one carry to the next.
    pub period: u64,
}

impl Radix {
    /// The longest period that the least limbs allow, and the longest limbs for it. `None` if a step grows too much.
    pub fn new(growth: Growth<'_>) -> Option<Self> {
        // After a carry a limb holds its own bits and at most the top of the limb below.
        let fits = |bits: u32, times: u128| ((1 << bits) + (1 << (63 - bits))) * times < 1 << 63;
        let period = growth.longest_period(|times| fits(LEAST_BITS, times))?;
        Some(Self { bits: (LEAST_BITS..63).take_while(|&bits| fits(bits, growth.over(period))).last()?, period })
    }

    /// A carry of zero, as it travels between groups.
    pub fn no_carry(self) -> u16 {
        1 << (63 - self.bits)
    }

    /// The groups of limbs that hold a number below `2^bits` in size. The top limb uses all of its word but a bit for
    /// the sign and one for what the others have not yet carried.
    pub fn groups(self, bits: u64) -> usize {
        (bits.saturating_sub(62).div_ceil(self.bits.into()) as usize + 1).div_ceil(LANES)
    }

    /// Limb number `index` of a number in two's complement, lowest byte first. The top one takes all the rest.
    pub fn limb(self, bytes: &[u8], index: usize, is_top: bool) -> u64 {
        let (first, sign) =
            (index * self.bits as usize, bytes.last().map_or(0, |&byte| (byte.cast_signed() >> 7).cast_unsigned()));
        let window = std::array::from_fn(|place| bytes.get(first / 8 + place).copied().unwrap_or(sign));
        (u128::from_le_bytes(window) >> (first % 8)) as u64 & self.mask(is_top)
    }

    fn mask(self, is_top: bool) -> u64 {
        if is_top { u64::MAX } else { (1 << self.bits) - 1 }
    }
}

/// A number that is put together from its limbs, lowest first. They may be signed, and far larger than the radix.
#[derive(Clone, Default)]
pub struct Assembly {
    bytes: Vec<u8>,
    /// What has not yet become bytes.
    rest: i128,
    /// Where in that the next limb goes: below 8.
    place: u32,
}

impl Assembly {
    /// Each limb is below 2^116 in size.
    pub fn extend(&mut self, radix: Radix, limbs: [i128; LANES]) {
        for limb in limbs {
            let (sum, end) = (self.rest + (limb << self.place), self.place + radix.bits);
            self.bytes.extend_from_slice(&sum.to_le_bytes()[..end as usize / 8]);
            (self.rest, self.place) = (sum >> (end / 8 * 8), end % 8);
        }
    }

    pub fn finish(mut self) -> BigInt {
        self.bytes.extend(self.rest.to_le_bytes());
        BigInt::from_signed_bytes_le(&self.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limbs_are_as_long_as_their_growth_allows() {
        let radix = |weight, shifts| {
            let radix = Radix::new(Growth { weight, shifts, inflow: 0, is_stepwise: false });
            radix.map(|radix| (radix.bits, radix.period))
        };
        // 8^4 is 2^12, 128 * 123 is just under 2^14, and 8000 just under 2^13.
        assert_eq!(
            [radix(8, &[]), radix(8, &[64, 59]), radix(8, &[64])],
            [Some((50, 4)), Some((49, 4)), Some((48, 4))]
        );
        assert_eq!([radix(8000, &[]), radix(200, &[1])], [Some((50, 1)), None]);
    }

    #[test]
    fn numbers_at_the_edge_of_their_groups_come_back_whole() {
        for bits in LEAST_BITS..60 {
            let radix = Radix { bits, period: 1 };
            let capacity = 15 * u64::from(bits) + 62;
            assert_eq!([radix.groups(capacity), radix.groups(capacity + 1)], [2, 3]);
            let largest: BigInt = (BigInt::from(1) << capacity) - 1;
            for number in [-&largest, -&largest / 3, (-1).into(), 0.into(), largest] {
                let (bytes, mut assembly) = (number.to_signed_bytes_le(), Assembly::default());
                for first in [0, LANES] {
                    let limb = |lane| radix.limb(&bytes, first + lane, first + lane == 15).cast_signed().into();
                    assembly.extend(radix, std::array::from_fn(limb));
                }
                assert_eq!(assembly.finish(), number);
            }
        }
    }
}
