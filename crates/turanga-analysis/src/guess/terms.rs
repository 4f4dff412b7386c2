//! The terms from which an equation is guessed.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};
use rayon::prelude::*;
use turanga_core::{MODULUS_LIMIT, Result, bail};
use turanga_crt::modular::{self, Modulus};

use crate::rational::residue;

/// The most bits that fractions may gain in all by being put over one denominator.
const MAX_SCALED_BITS: u64 = 1 << 30;

/// A series is held from the power 0, so its first index is at most this.
pub(super) const MAX_SERIES_OFFSET: u32 = 1000;

/// A term as it was written. The denominator is positive.
pub(super) struct Fraction {
    pub numerator: BigInt,
    pub denominator: BigInt,
}

/// Consecutive terms of a sequence, exact or modulo a prime.
///
/// ```
/// # use turanga_analysis::guess::Terms;
/// let terms = Terms::new(0, [1, 1, 2, 5, 14]);
/// assert_eq!(terms.to_strings(), ["1", "1", "2", "5", "14"]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    first: i32,
    values: Vec<BigInt>,
    denominator: BigInt,
    modulus: Option<u64>,
}

impl Terms {
    /// Exact terms, of which the first has the index `first`.
    pub fn new(first: i32, values: impl IntoIterator<Item = impl Into<BigInt>>) -> Self {
        Self { first, values: values.into_iter().map(Into::into).collect(), denominator: BigInt::one(), modulus: None }
    }

    /// Rational terms, each a numerator and a denominator, of which the first has the index `first`. Fails unless every
    /// denominator is positive.
    pub fn fractions(first: i32, pairs: impl IntoIterator<Item = (BigInt, BigInt)>) -> Result<Self> {
        let fractions =
            Vec::from_iter(pairs.into_iter().map(|(numerator, denominator)| Fraction { numerator, denominator }));
        if fractions.iter().any(|fraction| fraction.denominator <= BigInt::ZERO) {
            bail!(InvalidInput, "a term's denominator is not positive; give any sign to its numerator");
        }
        Self::from_fractions(first, &Vec::from_iter(&fractions))
    }

    /// Over their least common denominator. A linear recurrence is the same for any multiple of a sequence.
    pub(super) fn from_fractions(first: i32, fractions: &[&Fraction]) -> Result<Self> {
        let mut common = BigInt::one();
        for Fraction { denominator, .. } in fractions {
            common *= denominator / (&common % denominator).gcd(denominator);
            if (common.bits() - 1) * fractions.len() as u64 > MAX_SCALED_BITS {
                bail!(TooLarge, "over one denominator, the fractions have more than 2^30 bits; give fewer terms");
            }
        }
        let values = fractions.iter().map(|fraction| &fraction.numerator * (&common / &fraction.denominator));
        let terms = Self::new(first, values);
        Ok(Self { denominator: common, ..terms })
    }

    /// Reads terms from text: a b-file (the OEIS's format of one index and one term a line), pairs of index and term,
    /// an OEIS record, or a plain list. A list begins at index 0. Terms are integers or fractions.
    pub fn read(file: impl AsRef<[u8]>) -> Result<Self> {
        super::read::read(file.as_ref())
    }

    /// Renumbers the terms, so that the first has the index `first`.
    #[must_use]
    pub fn with_first(self, first: i32) -> Self {
        Self { first, ..self }
    }

    /// Treats the terms as known only modulo `prime`. Fails unless that is a prime below 2^63.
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
        let Residues { values, modulus, .. } = self.residues(word);
        let Some(inverse) = modular::inverse(residue(&self.denominator, modulus), word) else {
            bail!(InvalidInput, "the modulus {word} divides a term's denominator; use another prime");
        };
        let values = values.into_iter().map(|value| modulus.mul(value, inverse));
        Ok(Self { modulus: Some(word), ..Self::new(self.first, values) })
    }

    /// The index of the first term.
    pub fn first(&self) -> i32 {
        self.first
    }

    /// The terms times their [`denominator`](Self::denominator), or their residues.
    pub fn values(&self) -> &[BigInt] {
        &self.values
    }

    /// A common denominator of the terms. It is 1 unless they were given as fractions.
    pub fn denominator(&self) -> &BigInt {
        &self.denominator
    }

    /// Each term as a reduced fraction or an integer, such as `-3/8` or `5`.
    pub fn to_strings(&self) -> Vec<String> {
        let write = |value: &BigInt| {
            let common = (value % &self.denominator).gcd(&self.denominator);
            let (numerator, denominator) = (value / &common, &self.denominator / &common);
            if denominator.is_one() { numerator.to_string() } else { format!("{numerator}/{denominator}") }
        };
        self.values.iter().map(write).collect()
    }

    /// The prime, or `None` if the terms are exact.
    pub fn modulus(&self) -> Option<u64> {
        self.modulus
    }

    pub(super) fn prefix(&self, length: usize) -> Self {
        Self {
            values: self.values[..length.min(self.values.len())].to_vec(),
            denominator: self.denominator.clone(),
            ..*self
        }
    }

    pub(super) fn are_zeros(&self) -> bool {
        self.values.iter().all(Zero::is_zero)
    }

    pub(super) fn residues(&self, prime: u64) -> Residues {
        let modulus = Modulus::new(prime).expect("a prime is not zero");
        let values = self.values.par_iter().with_min_len(4096).map(|value| residue(value, modulus)).collect();
        Residues { first: self.first.into(), values, modulus }
    }

    /// The coefficients of the sum of a(n) x^n, from the power 0. `None` if the prime divides a denominator.
    pub(super) fn series(&self, prime: u64) -> Option<Residues> {
        let Residues { values, modulus, .. } = self.residues(prime);
        let inverse = modular::inverse(residue(&self.denominator, modulus), prime)?;
        let zeros = std::iter::repeat_n(0, self.first as usize);
        let values = zeros.chain(values.into_iter().map(|value| modulus.mul(value, inverse))).collect();
        Some(Residues { first: 0, values, modulus })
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

    pub fn without_first(&self, count: usize) -> Self {
        Self { first: self.index(count), values: self.values[count.min(self.values.len())..].to_vec(), ..*self }
    }
}
