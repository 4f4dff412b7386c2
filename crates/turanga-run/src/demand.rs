//! The residues that one job asks for, and those that it has so far.

use std::collections::HashSet;

use turanga_core::checkpoint::{Checkpoint, Saved};
use turanga_core::{Provenance, Result, Steps, bail};
use turanga_crt::primes_below;

use crate::moduli::Moduli;
use crate::source::Source;

#[derive(Clone)]
pub(crate) struct Demand<S> {
    pub source: S,
    pub moduli: Moduli,
    /// The indices whose residues are kept, if not all.
    pub keep: Option<Steps>,
    /// Primes that are not to be used.
    pub excluded: Vec<u64>,
    /// The estimated time on the CPU, which weighs its progress.
    pub seconds: f64,
}

impl<S: Source> Demand<S> {
    pub fn new(source: S, moduli: Moduli, seconds: f64) -> Self {
        Self { source, moduli, keep: None, excluded: Vec::new(), seconds }
    }

    /// What its moduli are filed under in a checkpoint. A user's modulus is kept apart, since it may be no prime.
    pub fn key(&self) -> String {
        self.source.identity() + &self.suffix()
    }

    fn suffix(&self) -> String {
        if let Moduli::Given(modulus) = self.moduli { format!(" mod={modulus}") } else { String::new() }
    }

    /// What a checkpoint holds of it, from the engines that `accepts`.
    pub fn resume(&self, checkpoint: &dyn Checkpoint, accepts: impl Fn(&Provenance) -> bool) -> Result<Gathered> {
        let mut gathered = Gathered::new(self);
        let mut all = checkpoint.load(&self.key())?;
        all.extend(self.source.saved_otherwise(checkpoint, &self.suffix())?);
        for mut saved in all {
            let fits = saved.counts.len() >= self.source.values() && self.moduli.accepts(saved.modulus);
            if fits && accepts(&saved.provenance) && gathered.taken.insert(saved.modulus) {
                self.trim(&mut saved);
                gathered.add(saved);
            }
        }
        Ok(gathered)
    }

    /// Drops the residues that nobody will read.
    pub fn trim(&self, saved: &mut Saved) {
        match &self.keep {
            // A source may end early, with a value that stands for all later ones.
            Some(steps) => {
                let last = self.source.values() as u64 - 1;
                saved.counts = steps.iter().map(|step| saved.counts[step.min(last) as usize]).collect();
            }
            None => saved.counts.truncate(self.source.values()),
        }
    }
}

/// How far one computation of a [`Demand`] has come.
pub(crate) struct Gathered {
    moduli: Moduli,
    pub residues: Vec<Saved>,
    done_bits: f64,
    /// Of the moduli that engines are at work on.
    pub claimed_bits: f64,
    /// The size of the largest modulus that is done.
    prime_bits: u32,
    /// The moduli that are done, claimed or excluded.
    taken: HashSet<u64>,
}

impl Gathered {
    pub fn new<S>(demand: &Demand<S>) -> Self {
        let taken = demand.excluded.iter().copied().collect();
        Self { moduli: demand.moduli, residues: Vec::new(), done_bits: 0.0, claimed_bits: 0.0, prime_bits: 1, taken }
    }

    /// The share that is done, which passes 1 at the end.
    pub fn fraction(&self) -> f64 {
        self.done_bits / self.moduli.total_bits(self.prime_bits)
    }

    pub fn is_complete(&self) -> bool {
        self.fraction() >= 1.0
    }

    /// Takes up to `most` fresh primes of an engine's size, until they would complete the demand, with or without
    /// those that others have claimed.
    pub fn claim(&mut self, prime_bits: u32, most: usize, count_on_others: bool) -> Result<Vec<u64>> {
        let (required, others) = (self.moduli, if count_on_others { self.claimed_bits } else { 0.0 });
        let mut missing = required.total_bits(prime_bits.max(self.prime_bits)) - self.done_bits - others;
        let mut fresh =
            primes_below(prime_bits).filter(|prime| required.accepts(*prime) && !self.taken.contains(prime));
        let mut moduli = Vec::new();
        while missing > 0.0 && moduli.len() < most {
            let modulus = if let Moduli::Given(modulus) = required { Some(modulus) } else { fresh.next() };
            let Some(modulus) = modulus else {
                bail!(TooLarge, "the counts need more primes than there are below 2^{prime_bits}")
            };
            missing -= required.bits_of(modulus);
            self.claimed_bits += required.bits_of(modulus);
            moduli.push(modulus);
        }
        drop(fresh);
        self.taken.extend(&moduli);
        Ok(moduli)
    }

    pub fn add(&mut self, saved: Saved) {
        if !self.is_complete() {
            self.done_bits += self.moduli.bits_of(saved.modulus);
            self.prime_bits = self.prime_bits.max(u64::BITS - saved.modulus.leading_zeros());
            self.residues.push(saved);
        }
    }
}
