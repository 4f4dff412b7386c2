//! From residues to a proven recurrence: guess modulo primes, lift, then prove.
//!
//! **Why it holds for ever.** Let `a(t) = u A^t x` with `A` of size `k`, and let `q` have `L + 1` coefficients. For
//! `t >= L` the defect `q[0] a(t) + ... + q[L] a(t-L)` is `u A^(t-L) y` for a fixed `y`. By Cayley and Hamilton it
//! obeys a recurrence of order `k`, so `k` zeros in a row make it zero from there on. Each of those defects is an
//! integer of known size, so it is zero once it vanishes modulo primes whose product exceeds that size.
//!
//! **Why it is the shortest.** The shortest relation has integer coefficients and starts with 1 (Gauss's lemma), so it
//! holds modulo every prime. No prime can therefore need a longer one, and the guess is as long as some prime needs.

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use rayon::prelude::*;
use turanga_crt::{Crt, capacity_bits};

use crate::DeriveError;
use crate::berlekamp_massey::shortest_relation;
use crate::recurrence::{Recurrence, period};
use crate::ring::Ring;
use crate::samples::{Sample, Samples, total_bits};

/// Room for a sign, a spare prime, and the prime that straddles the bound.
const SPARE_BITS: u64 = 128;

/// A guess waits until its coefficients leave this many bits unused, so that few wrong ones reach the proof.
const GUESS_MARGIN_BITS: u64 = 24;

/// Unlucky primes worth this many bits are put up with, however small the problem.
const UNLUCKY_BITS: u64 = 1024;

/// About this many multiplications go to each thread between two reports of progress.
const WORK_PER_REPORT: usize = 1 << 26;

/// Samples of fewer terms than this stay on one thread.
const PARALLEL_TERMS: usize = 128;

/// The share of the progress bar that guessing takes.
const GUESS_SHARE: f64 = 0.5;

/// How many terms [`derive()`] asks its source for.
pub fn terms_needed(order_bound: usize) -> usize {
    // Any `2 k` numbers fit some recurrence of order `k`. Two more let wrong ones show at once.
    order_bound.saturating_add(1).saturating_mul(2)
}

/// Finds and proves the shortest recurrence of a sequence of non-negative integers.
///
/// - The sequence is `u A^t x` for an integer matrix `A` with at most `order_bound` rows.
/// - `a(t) < 2^term_bits(t)`.
/// - `source(bits, terms)` returns primes below 2^63 that it has not returned before, worth about `bits` or more,
///   each with the residues of the first `terms` terms. It is usually called twice.
pub fn derive<E>(
    order_bound: usize,
    term_bits: impl Fn(u64) -> u64,
    source: impl FnMut(u64, usize) -> Result<Vec<(u64, Vec<u64>)>, E>,
    mut progress: impl FnMut(f64) -> ControlFlow<()>,
) -> Result<Recurrence, DeriveError<E>> {
    let terms = terms_needed(order_bound);
    let mut samples = Samples::new(source, terms);
    // The proof needs at least this many bits, so asking for them in one batch wastes nothing.
    samples.holding(term_bits(terms as u64 - 1).saturating_add(SPARE_BITS))?;
    let largest_term_bits = (0..terms as u64).map(&term_bits).max().unwrap_or(0);

    // If the roots are at most `r` in size, the coefficients are at most `(2 r)^k`. Needing twice that means a fault.
    let patience_bits =
        largest_term_bits.saturating_add(order_bound as u64).saturating_mul(2).saturating_add(UNLUCKY_BITS);
    let mut furthest = 0.0;
    let mut report = |fraction: f64| {
        furthest = fraction.max(furthest);
        if progress(furthest).is_break() { Err(DeriveError::Cancelled) } else { Ok(()) }
    };

    let mut guess = Guess::default();
    while guess.tried_bits <= patience_bits {
        // Coefficients usually have less than half the bits of the last term.
        report(GUESS_SHARE * (2.0 * guess.tried_bits as f64 / (largest_term_bits as f64 + 1.0)).min(1.0))?;
        guess.try_more(samples.holding(guess.tried_bits + SPARE_BITS)?, order_bound)?;
        let Some(relation) = guess.lift() else { continue };

        // No coefficient of `relation * terms` exceeds the relation's total weight times the largest term involved.
        let weight_bits = relation.iter().map(BigInt::magnitude).sum::<BigUint>().bits();
        let witnesses = samples.holding(largest_term_bits.saturating_add(weight_bits + SPARE_BITS))?;
        let Some(numerators) = prove(&relation, witnesses, &mut report)? else { continue };

        let crt = Crt::new(&witnesses.iter().map(|sample| sample.prime.get()).collect::<Vec<_>>());
        let numerator_bits = weight_bits + (0..relation.len() as u64 - 1).map(&term_bits).max().unwrap_or(0);
        let numerator = lift_polynomial(&crt, numerator_bits, &numerators).ok_or(DeriveError::Inconsistent)?;
        return Ok(Recurrence::new(numerator, relation));
    }
    Err(DeriveError::Inconsistent)
}

/// The longest relations seen so far. A prime with a shorter one is unlucky: it hides a root or part of the transient.
#[derive(Default)]
struct Guess {
    /// How many samples have been tried, lucky or not, and what their primes are worth.
    tried: usize,
    tried_bits: u64,
    primes: Vec<u64>,
    relations: Vec<Vec<u64>>,
}

impl Guess {
    /// Tries the next few of `samples`: about an eighth more, so that little is wasted on overshooting.
    fn try_more<E>(&mut self, samples: &[Sample], order_bound: usize) -> Result<(), DeriveError<E>> {
        let wanted = (self.tried / 8).max(2).next_multiple_of(rayon::current_num_threads());
        let batch = &samples[self.tried..samples.len().min(self.tried + wanted.min(samples_per_report(samples)))];
        self.tried += batch.len();
        self.tried_bits = total_bits(&samples[..self.tried]);

        let relations = map_samples(batch, |sample| shortest_relation(&sample.terms, sample.prime))
            .ok_or(DeriveError::BadSource("a modulus that is not prime"))?;
        for (sample, relation) in batch.iter().zip(relations) {
            let longest = self.relations.first().map_or(0, Vec::len);
            if relation.len() - 1 > order_bound {
                return Err(DeriveError::Inconsistent);
            }
            if relation.len() > longest {
                self.primes.clear();
                self.relations.clear();
            }
            if relation.len() >= longest {
                self.primes.push(sample.prime.get());
                self.relations.push(relation);
            }
        }
        Ok(())
    }

    /// The relation over the integers, once the primes suffice to settle it.
    fn lift(&self) -> Option<Vec<BigInt>> {
        let (_spare, used) = self.primes.split_last()?;
        let bits = capacity_bits(used.iter().copied()).checked_sub(GUESS_MARGIN_BITS)?;
        lift_polynomial(&Crt::new(&self.primes), bits, &self.relations)
    }
}

/// The numerator modulo each witness's prime, if the relation holds modulo all of them.
fn prove<E>(
    relation: &[BigInt],
    witnesses: &[Sample],
    mut report: impl FnMut(f64) -> Result<(), E>,
) -> Result<Option<Vec<Vec<u64>>>, E> {
    let mut numerators = Vec::new();
    for batch in witnesses.chunks(samples_per_report(witnesses)) {
        report(GUESS_SHARE + (1.0 - GUESS_SHARE) * numerators.len() as f64 / witnesses.len() as f64)?;
        let Some(passed) = map_samples(batch, |sample| numerator_if_holds(relation, sample)) else { return Ok(None) };
        numerators.extend(passed);
    }
    Ok(Some(numerators))
}

/// The low coefficients of `relation * terms` modulo the sample's prime, if all the later ones are zero.
fn numerator_if_holds(relation: &[BigInt], Sample { prime, terms }: &Sample) -> Option<Vec<u64>> {
    // Only every `period`-th coefficient is non-zero, so each meets one residue class of the terms.
    let period = period(relation);
    let taps: Vec<u64> = relation.iter().step_by(period).map(|coefficient| prime.embed(coefficient)).collect();
    let newest_first = |class: usize| terms[class..].iter().step_by(period).rev().copied().collect();
    let classes: Vec<Vec<u64>> = (0..period).map(newest_first).collect();
    let coefficient = |t: usize| {
        let class = &classes[t % period];
        prime.dot(&taps, &class[class.len() - 1 - t / period..])
    };
    let valid_from = relation.len() - 1;
    (valid_from..terms.len()).all(|t| coefficient(t) == 0).then(|| (0..valid_from).map(coefficient).collect())
}

/// The polynomial with coefficients below `2^bits` in size that has these images, one for each modulus.
fn lift_polynomial(crt: &Crt, bits: u64, images: &[Vec<u64>]) -> Option<Vec<BigInt>> {
    let powers = (0..images.first()?.len()).into_par_iter().with_min_len(64);
    powers.map(|power| crt.recombine_signed(bits, |i| images[i][power]).ok()).collect()
}

fn samples_per_report(samples: &[Sample]) -> usize {
    let terms = samples.first().map_or(1, |sample| sample.terms.len());
    (WORK_PER_REPORT / terms / terms).max(1) * rayon::current_num_threads()
}

/// Maps the samples, in parallel if they are long enough to repay it, and gives up at the first `None`.
fn map_samples<T: Send>(samples: &[Sample], map: impl Fn(&Sample) -> Option<T> + Sync + Send) -> Option<Vec<T>> {
    if samples.first()?.terms.len() < PARALLEL_TERMS {
        samples.iter().map(map).collect()
    } else {
        samples.par_iter().map(map).collect()
    }
}
