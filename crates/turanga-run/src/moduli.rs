//! Which moduli a job requires.

use turanga_core::{MODULUS_LIMIT, Problem};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Moduli {
    /// Primes that hold so many bits, and one to spare.
    Primes { bits: u64 },
    /// This one.
    Given(u64),
    /// Part `index` of `of` equal parts of [`Moduli::Primes`], from primes that no other part takes.
    Share { bits: u64, index: u64, of: u64 },
}

impl Moduli {
    /// For counts of so many bits. A modulus too large for the engines is applied to the exact count.
    pub fn new(problem: &Problem, bits: u64) -> Self {
        let word = problem.modulus().and_then(|modulus| u64::try_from(modulus).ok());
        word.filter(|&modulus| modulus < MODULUS_LIMIT).map_or(Self::Primes { bits }, Self::Given)
    }

    pub fn accepts(self, modulus: u64) -> bool {
        match self {
            Self::Primes { .. } => true,
            Self::Given(wanted) => modulus == wanted,
            // Multiplying by 2^64 over the golden ratio scatters the primes evenly, and alike on every machine.
            Self::Share { index, of, .. } => (modulus.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % of == index,
        }
    }

    /// The bits that the moduli must hold in all, where any of them may be the spare and none has over `prime_bits`.
    pub fn total_bits(self, prime_bits: u32) -> f64 {
        match self {
            Self::Primes { bits } => bits as f64 + f64::from(prime_bits),
            Self::Given(_) => 1.0,
            // Another share may come from an engine with larger primes.
            Self::Share { bits, of, .. } => Self::Primes { bits }.total_bits(MODULUS_LIMIT.ilog2()) / of as f64,
        }
    }

    /// What one modulus adds to that: a little under its bits, so that rounding never makes too few look like enough.
    pub fn bits_of(self, modulus: u64) -> f64 {
        if matches!(self, Self::Given(_)) { 1.0 } else { (modulus as f64).log2() - 1e-6 }
    }

    /// The size of each, on an engine whose primes have so many bits.
    pub fn bits_of_each(self, prime_bits: u32) -> u32 {
        if let Self::Given(modulus) = self { modulus.ilog2() + 1 } else { prime_bits }
    }

    /// About how many it takes of an engine's primes.
    pub fn count(self, prime_bits: u32) -> usize {
        (self.total_bits(prime_bits) / f64::from(prime_bits)).ceil() as usize
    }
}
