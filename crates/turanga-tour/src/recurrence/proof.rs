//! A strip's counts as a source for the code that proves recurrences.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::checkpoint::{Checkpoint, Kind};
use turanga_core::{Result, Task, bail, error};
use turanga_crt::primes_below;
use turanga_recurrence::{DeriveError, Recurrence, cost, derive, terms_needed};

use super::cycle::{Cycle, LANES, MAX_PRIME_BITS, MIN_PRIME_BITS, residue};
use crate::count::saved::RESULT;

const WORK: &str = "deriving the recurrence";
/// The size of the last term is estimated from this many.
const SAMPLE_TERMS: usize = 64;
/// To add or to reduce, for a group of primes.
const SECONDS_PER_OPERATION: f64 = 3e-9;
/// The share of the progress that the residues take.
const RESIDUES_SHARE: f64 = 0.7;
/// Merging leaves about one state in so many.
const STATES_PER_ORDER: usize = 2;
/// A column of a strip with many states makes the counts at least this much longer.
const BITS_PER_TERM: usize = 2;

/// The counts by length: some that are known, and then those of a cycle.
pub struct Sequence<'a> {
    pub first_terms: Vec<BigUint>,
    pub cycle: Cycle,
    pub checkpoint: Option<&'a dyn Checkpoint>,
    /// Its name in the checkpoint.
    pub name: String,
}

/// Refuses a strip, before its matrix is built, if a step with so many states puts its residues past the memory.
pub fn check_states(task: &Task, states: usize) -> Result<()> {
    let order = states / STATES_PER_ORDER;
    let last_bits = (terms_needed(order) * BITS_PER_TERM) as u64;
    task.check_memory(format_args!("{WORK}, at the least,"), proof_bytes(order, last_bits))
}

/// The residues of every term, and what the proof holds beside them.
fn proof_bytes(order: usize, last_bits: u64) -> f64 {
    let primes = cost::derive_source_bits(last_bits) as f64 / f64::from(MAX_PRIME_BITS - 1);
    primes * (terms_needed(order) * size_of::<u64>()) as f64 + cost::derive_bytes(order, last_bits)
}

impl Sequence<'_> {
    /// The shortest recurrence, with the first term at index 0.
    pub fn prove(&self, task: &Task) -> Result<Recurrence> {
        let order = self.first_terms.len() + self.cycle.order_bound();
        let later_terms = terms_needed(order) - self.first_terms.len();
        let prime_bits = self.cycle.prime_bits();
        if prime_bits < MIN_PRIME_BITS {
            bail!(TooLarge, "one column can be toured in too many ways; choose fewer rows");
        }
        let groups_for = |bits: u64| bits.div_ceil(u64::from(prime_bits - 1) * LANES as u64) as usize;
        let last_bits = self.last_bits(task, later_terms)?;
        let expected_groups = groups_for(cost::derive_source_bits(last_bits));
        self.check(task, order, last_bits, expected_groups)?;

        let mut term_bits = Vec::from_iter(self.first_terms.iter().map(BigUint::bits));
        term_bits.extend(self.cycle.term_bits(task, later_terms)?);
        let mut primes = primes_below(prime_bits);
        let done = AtomicUsize::new(0);
        let source = |bits: u64, terms: usize| {
            let primes = Vec::from_iter(primes.by_ref().take(groups_for(bits) * LANES));
            let group = |&primes: &[u64; LANES]| {
                let residues = self.residues(task, primes, terms)?;
                let share = (done.fetch_add(1, Relaxed) + 1) as f64 / expected_groups as f64;
                task.progress(RESIDUES_SHARE * share.min(1.0)).map(|()| residues)
            };
            let groups = primes.as_chunks().0.par_iter().map(group).collect::<Result<Vec<_>>>()?;
            Ok(primes.iter().copied().zip(groups.into_iter().flatten()).collect())
        };
        let proving = task.part(RESIDUES_SHARE..1.0);
        let progress = |share| proving.progress(share).map_or(ControlFlow::Break(()), ControlFlow::Continue);
        derive(order, |term| term_bits[term as usize], source, progress).map_err(|cause| match cause {
            DeriveError::Source(cause) => cause,
            DeriveError::Cancelled => error!(Cancelled, "cancelled"),
            cause => error!(Mismatch, "{cause}; the memory or the checkpoint is faulty, so try again without it"),
        })
    }

    /// About the size of the last of so many of the cycle's terms.
    fn last_bits(&self, task: &Task, terms: usize) -> Result<u64> {
        let bits = self.cycle.term_bits(task, 2 * SAMPLE_TERMS + 1)?;
        let growth = bits[2 * SAMPLE_TERMS] - bits[SAMPLE_TERMS];
        Ok(bits[0] + growth * terms as u64 / SAMPLE_TERMS as u64)
    }

    fn check(&self, task: &Task, order: usize, last_bits: u64, groups: usize) -> Result<()> {
        let columns = groups as f64 * terms_needed(order) as f64;
        let seconds =
            columns * self.cycle.operations() * SECONDS_PER_OPERATION + cost::derive_ns(order, last_bits) / 1e9;
        let threads = rayon::current_num_threads() as f64;
        let values = threads * self.cycle.operations() * size_of::<[u64; LANES]>() as f64;
        let work = format_args!("{WORK}, of order at most {order}");
        task.check(work, seconds / threads, values + proof_bytes(order, last_bits))
    }

    /// The first terms modulo each prime, from the checkpoint if it has them.
    fn residues(&self, task: &Task, primes: [u64; LANES], terms: usize) -> Result<Vec<Vec<u64>>> {
        let job = format!("{}, terms {terms}, primes from {}", self.name, primes[0]);
        if let Some(checkpoint) = self.checkpoint
            && let Some(saved) = checkpoint.load_words(Kind::Finished, &job, RESULT)?
        {
            return Ok(saved.chunks(terms).map(<[u64]>::to_vec).collect());
        }
        let later = self.cycle.residues(task, primes, terms - self.first_terms.len())?;
        let whole = |(prime, later)| self.first_terms.iter().map(|term| residue(term, prime)).chain(later).collect();
        let residues: Vec<Vec<u64>> = primes.into_iter().zip(later).map(whole).collect();
        if let Some(checkpoint) = self.checkpoint {
            checkpoint.save_words(Kind::Finished, &job, RESULT, &residues.concat())?;
        }
        Ok(residues)
    }
}
