//! How a partial path meets the squares that are still to come.
//!
//! Each square of the frontier has a slot, and each slot a field of the state. The field is [`FULL`], or names the
//! earlier slot at the other end of the square's path, or else is 0. So the first fields need few bits, equal
//! connections make equal words, and a state is a sum with a term for each full square and for each path.

use std::hash::Hash;

/// The slots of a step: the frontier that it leaves, and the square that it takes.
pub const MAX_SLOTS: usize = 30;
pub const MAX_FRONTIER: usize = MAX_SLOTS - 1;
/// The slots that fit in 64 bits.
pub const NARROW_SLOTS: usize = 18;

/// The mate of a square that has no edge yet.
pub const UNUSED: usize = 0;
/// The mate of a square that has both its edges.
pub const FULL: usize = 1;
/// The values of a field.
pub const CODES: usize = MAX_SLOTS + 2;

/// No square has an edge.
pub const BLANK: u128 = 0;

/// Where the field of each slot begins, and where the last one ends.
pub const OFFSETS: [u32; MAX_SLOTS + 1] = {
    let mut offsets = [0; MAX_SLOTS + 1];
    let mut slot = 0;
    while slot < MAX_SLOTS {
        offsets[slot + 1] = offsets[slot] + (slot + 1).ilog2() + 1;
        slot += 1;
    }
    offsets
};
const _: () = assert!(OFFSETS[NARROW_SLOTS] <= u64::BITS && OFFSETS[MAX_SLOTS] <= u128::BITS);

/// The bits that are all clear if no path is under way.
pub const PATH_BITS: u128 = {
    let mut bits = u128::MAX;
    let mut slot = 0;
    while slot < MAX_SLOTS {
        bits ^= full(slot as u8);
        slot += 1;
    }
    bits
};

/// How a field names a slot.
#[inline]
pub const fn code(slot: u8) -> usize {
    (slot as usize + 2) % CODES
}

/// The term of a square that has both its edges.
pub const fn full(slot: u8) -> u128 {
    (FULL as u128) << OFFSETS[slot as usize]
}

/// The term of a path between two slots.
pub fn path(a: u8, b: u8) -> u128 {
    (code(a.min(b)) as u128) << OFFSETS[usize::from(a.max(b))]
}

/// A word that holds a state.
pub trait State: Copy + Default + Ord + Hash + Send + Sync + Into<u128> {
    /// Its size in words of 32 bits.
    const WORDS: usize = size_of::<Self>() / size_of::<u32>();

    /// The low bits.
    fn from_bits(bits: u128) -> Self;
    /// The low bits of the word, once it is shifted down.
    fn bits_from(self, offset: u32) -> usize;
    /// A hash of which every bit is good.
    fn scrambled(self) -> u64;

    /// It wraps, so a term may be negative.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self::from_bits(self.into().wrapping_add(other.into()))
    }

    /// From the first words, the lowest first.
    #[inline(always)]
    fn read(words: &[u32]) -> Self {
        Self::from_bits(words[..Self::WORDS].iter().rfold(0, |bits, &word| bits << 32 | u128::from(word)))
    }

    #[inline(always)]
    fn append_to(self, words: &mut Vec<u32>) {
        let all: [u32; 4] = std::array::from_fn(|index| (self.into() >> (32 * index)) as u32);
        words.extend_from_slice(&all[..Self::WORDS]);
    }
}

impl State for u64 {
    #[inline(always)]
    fn from_bits(bits: u128) -> Self {
        bits as Self
    }

    #[inline(always)]
    fn bits_from(self, offset: u32) -> usize {
        self.wrapping_shr(offset) as usize
    }

    #[inline(always)]
    fn scrambled(self) -> u64 {
        let mixed = self.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let product = u128::from(mixed ^ mixed >> 32) * 0xd6e8_feb8_6659_fd93;
        (product >> 64) as u64 ^ product as u64
    }
}

impl State for u128 {
    #[inline(always)]
    fn from_bits(bits: u128) -> Self {
        bits
    }

    #[inline(always)]
    fn bits_from(self, offset: u32) -> usize {
        self.wrapping_shr(offset) as usize
    }

    #[inline(always)]
    fn scrambled(self) -> u64 {
        (((self >> 64) as u64).scrambled() ^ self as u64).scrambled()
    }
}

/// Maps a hash evenly onto `0..length`.
#[inline(always)]
pub fn scale(hash: u32, length: usize) -> usize {
    (u64::from(hash).wrapping_mul(length as u64) >> 32) as usize
}

/// How many states there can be with so many slots (OEIS A005425).
pub fn possible_states(slots: usize) -> f64 {
    let next = |(before, last): (f64, f64), slot: usize| (last, 2.0 * last + slot as f64 * before);
    (0..slots).fold((0.0, 1.0), next).1
}
