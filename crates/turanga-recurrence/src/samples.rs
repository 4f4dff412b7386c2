//! The residues of a sequence's first terms, drawn from a source as they are needed.

use std::collections::HashSet;

use turanga_crt::capacity_bits;
use turanga_crt::modular::Modulus;

use crate::DeriveError;

/// The first terms modulo one prime, reduced.
pub struct Sample {
    pub prime: Modulus,
    pub terms: Vec<u64>,
}

/// Samples of equal length modulo distinct primes below 2^63.
pub struct Samples<S> {
    source: S,
    terms: usize,
    drawn: Vec<Sample>,
    primes: HashSet<u64>,
}

impl<S, E> Samples<S>
where
    S: FnMut(u64, usize) -> Result<Vec<(u64, Vec<u64>)>, E>,
{
    pub fn new(source: S, terms: usize) -> Self {
        Self { source, terms, drawn: Vec::new(), primes: HashSet::new() }
    }

    /// Every sample so far, after drawing until the product of their primes is at least `2^bits`.
    pub fn holding(&mut self, bits: u64) -> Result<&[Sample], DeriveError<E>> {
        while let missing @ 1.. = bits.saturating_sub(total_bits(&self.drawn)) {
            let batch = (self.source)(missing, self.terms).map_err(DeriveError::Source)?;
            if batch.is_empty() {
                return Err(DeriveError::BadSource("no primes"));
            }
            batch.into_iter().try_for_each(|(prime, terms)| self.accept(prime, terms))?;
        }
        Ok(&self.drawn)
    }

    fn accept(&mut self, prime: u64, mut terms: Vec<u64>) -> Result<(), DeriveError<E>> {
        let in_range = Modulus::new(prime).filter(|_| (2..1 << 63).contains(&prime));
        let modulus = in_range.ok_or(DeriveError::BadSource("a modulus out of range"))?;
        if !self.primes.insert(prime) {
            return Err(DeriveError::BadSource("a prime twice"));
        }
        if terms.len() != self.terms {
            return Err(DeriveError::BadSource("the wrong number of terms"));
        }
        terms.iter_mut().filter(|term| **term >= prime).for_each(|term| *term %= prime);
        self.drawn.push(Sample { prime: modulus, terms });
        Ok(())
    }
}

/// The bits that the primes of `samples` can hold.
pub fn total_bits(samples: &[Sample]) -> u64 {
    capacity_bits(samples.iter().map(|sample| sample.prime.get()))
}
