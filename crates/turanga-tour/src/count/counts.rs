//! The counts that the kept matrices act on.

use num_bigint::BigUint;
use rayon::prelude::*;

/// Counts are reduced only once that frees this many bits, so that it is seldom done.
const FREED_BITS: u64 = 24;

/// The modulus, if counts that have outgrown so many bits are better reduced than widened.
pub fn reducing_modulus(modulus: Option<&BigUint>, bits: usize) -> Option<&BigUint> {
    modulus.filter(|modulus| modulus.bits() + FREED_BITS <= bits as u64)
}

/// A whole number for each state, all with the same number of 64-bit limbs, the lowest first.
pub struct Counts {
    pub width: usize,
    pub limbs: Vec<u64>,
    /// Room for the next product. Fresh memory would cost a page fault for every few counts.
    pub spare: Vec<u64>,
}

impl Counts {
    pub fn new(width: usize, limbs: Vec<u64>) -> Self {
        Self { width, limbs, spare: Vec::new() }
    }

    pub fn get(&self, index: usize) -> BigUint {
        number(&self.limbs[index * self.width..][..self.width])
    }

    /// Leaves room for larger sums.
    pub fn make_room(&mut self, modulus: Option<&BigUint>) {
        if let Some(modulus) = reducing_modulus(modulus, 64 * self.width) {
            self.limbs.par_chunks_mut(self.width).for_each(|count| {
                let residue = number(count) % modulus;
                let mut digits = residue.iter_u64_digits();
                count.fill_with(|| digits.next().unwrap_or(0));
            });
            return;
        }
        self.spare = Vec::new();
        let mut limbs = Vec::with_capacity(self.limbs.len() / self.width * (self.width + 1));
        self.limbs.chunks(self.width).for_each(|count| limbs.extend(count.iter().chain(&[0])));
        *self = Self::new(self.width + 1, limbs);
    }

    /// The bytes that it holds during a product with so many targets.
    pub fn bytes_for(&self, targets: usize) -> usize {
        (self.limbs.capacity() + self.spare.capacity().max(targets * self.width)) * size_of::<u64>()
    }
}

/// Each word as two, the lower first.
pub fn halves(words: &[u64]) -> impl Iterator<Item = u32> {
    words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32])
}

/// Each two words as one, the lower first. An odd one out is padded.
pub fn joined(words: &[u32]) -> impl Iterator<Item = u64> {
    words.chunks(2).map(|pair| pair.iter().rfold(0, |word, &half| word << 32 | u64::from(half)))
}

fn number(limbs: &[u64]) -> BigUint {
    BigUint::new(halves(limbs).collect())
}
