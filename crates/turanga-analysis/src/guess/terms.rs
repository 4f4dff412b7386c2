//! The terms from which a recurrence is guessed.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use rayon::prelude::*;
use turanga_core::{MODULUS_LIMIT, Result, bail};
use turanga_crt::modular::Modulus;

use crate::rational::residue;

/// Consecutive terms of a sequence, exact or modulo a prime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    first: i32,
    values: Vec<BigInt>,
    modulus: Option<u64>,
}

impl Terms {
    /// Exact terms, of which the first has the index `first`.
    pub fn new(first: i32, values: impl IntoIterator<Item = impl Into<BigInt>>) -> Self {
        Self { first, values: values.into_iter().map(Into::into).collect(), modulus: None }
    }

    /// Reads a b-file, or terms from index 0 with commas or white space between them.
    pub fn read(file: impl AsRef<[u8]>) -> Result<Self> {
        super::read::read(file.as_ref())
    }

    /// The same terms, as known only modulo a prime below 2^63.
    pub fn modulo(self, prime: impl Into<BigUint>) -> Result<Self> {
        let prime = prime.into();
        let Some(word) = u64::try_from(&prime).ok().filter(|&word| word < MODULUS_LIMIT) else {
            bail!(InvalidInput, "the modulus must be a prime below 2^63, such as 10^9+7");
        };
        if !primal_check::miller_rabin(word) {
            bail!(InvalidInput, "the modulus {word} is not prime, and guessing divides; use a prime such as 10^9+7");
        }
        if let Some(earlier) = self.modulus.filter(|&earlier| earlier != word) {
            bail!(InvalidInput, "the terms are known only modulo {earlier}");
        }
        Ok(Self { modulus: Some(word), ..Self::new(self.first, self.residues(word).values) })
    }

    /// The index of the first term.
    pub fn first(&self) -> i32 {
        self.first
    }

    /// The terms, or their residues.
    pub fn values(&self) -> &[BigInt] {
        &self.values
    }

    /// The prime, or `None` if the terms are exact.
    pub fn modulus(&self) -> Option<u64> {
        self.modulus
    }

    pub(super) fn prefix(&self, length: usize) -> Self {
        Self { values: self.values[..length].to_vec(), ..*self }
    }

    pub(super) fn are_zeros(&self) -> bool {
        self.values.iter().all(Zero::is_zero)
    }

    pub(super) fn residues(&self, prime: u64) -> Residues {
        let modulus = Modulus::new(prime).expect("a prime is not zero");
        let values = self.values.par_iter().with_min_len(4096).map(|value| residue(value, modulus)).collect();
        Residues { first: self.first.into(), values, modulus }
    }
}

/// Terms modulo a prime that is greater than their number.
#[derive(Clone)]
pub(super) struct Residues {
    pub first: i64,
    pub values: Vec<u64>,
    pub modulus: Modulus,
}

impl Residues {
    /// The index of the term at a position.
    pub fn index(&self, position: usize) -> i64 {
        self.first + position as i64
    }

    /// That index modulo the prime.
    pub fn point(&self, position: usize) -> u64 {
        self.index(position).rem_euclid(self.modulus.get() as i64) as u64
    }

    pub fn prefix(&self, length: usize) -> Self {
        Self { values: self.values[..length.min(self.values.len())].to_vec(), ..*self }
    }
}
