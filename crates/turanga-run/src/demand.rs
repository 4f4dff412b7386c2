//! The residues that one job needs, and those it has so far.

use std::collections::HashSet;

use rayon::prelude::*;
use turanga_core::{
    Batch, Engine, Facts, Monitor, Output, Part, Problem, Residues, Result, Stencil, Stencils, Steps, bail,
};
use turanga_crt::{modular, primes_below};

use crate::Saved;

/// The parts of a problem that are built and run together.
const PARTS_AT_ONCE: usize = 256;

/// Which moduli will do.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Need {
    /// Primes that hold so many bits, and one to spare.
    Bits(u64),
    /// This one.
    Modulus(u64),
    /// Part `index` of `of` equal parts of [`Need::Bits`], from primes that no other part takes.
    Share { bits: u64, index: u64, of: u64 },
}

impl Need {
    /// No engine's primes are larger.
    const PRIME_BITS: f64 = 51.0;

    pub fn accepts(self, modulus: u64) -> bool {
        match self {
            Self::Bits(_) => true,
            Self::Modulus(wanted) => modulus == wanted,
            // Multiplying by 2^64 over the golden ratio scatters the primes evenly, and alike on every machine.
            Self::Share { index, of, .. } => (modulus.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % of == index,
        }
    }

    /// The total [`Need::worth`] that meets the need.
    pub fn target(self) -> f64 {
        match self {
            Self::Bits(bits) => bits as f64 + Self::PRIME_BITS,
            Self::Modulus(_) => 1.0,
            Self::Share { bits, of, .. } => Self::Bits(bits).target() / of as f64,
        }
    }

    /// A little under the modulus's bits, so that rounding never makes too few primes look like enough.
    pub fn worth(self, modulus: u64) -> f64 {
        if matches!(self, Self::Modulus(_)) { 1.0 } else { (modulus as f64).log2() - 1e-6 }
    }
}

/// What the engines are to run.
#[derive(Clone, Copy)]
pub(crate) enum Work<'a> {
    /// The counts from step 0 to `last`.
    Counts { problem: &'a Problem, stencils: &'a Stencils, last: u64 },
    /// The count on each square.
    Field(&'a Stencil),
}

impl Work<'_> {
    pub fn parts(self) -> usize {
        if let Self::Counts { stencils, .. } = self { stencils.count() } else { 1 }
    }

    pub fn part(self, index: usize) -> Result<Part> {
        match self {
            Self::Counts { stencils, .. } => stencils.part(index),
            Self::Field(stencil) => Ok(Part { weight: 1, stencil: stencil.clone() }),
        }
    }

    pub fn values(self) -> usize {
        match self {
            Self::Counts { last, .. } => last as usize + 1,
            Self::Field(stencil) => stencil.output_len(),
        }
    }
}

pub(crate) struct Demand<'a> {
    pub work: Work<'a>,
    pub need: Need,
    /// The steps whose residues are kept, if not all.
    pub keep: Option<&'a Steps>,
    /// The estimated time on the CPU, which weighs its progress.
    pub seconds: f64,
    pub have: Vec<Saved>,
    /// The worth of `have`.
    pub done: f64,
    /// The worth of the moduli that engines are at work on.
    pub in_flight: f64,
    /// The moduli that are done, in flight, or not to be used.
    pub taken: HashSet<u64>,
}

impl<'a> Demand<'a> {
    pub fn new(work: Work<'a>, need: Need, seconds: f64) -> Self {
        Self { work, need, keep: None, seconds, have: Vec::new(), done: 0.0, in_flight: 0.0, taken: HashSet::new() }
    }

    /// What its moduli are filed under in a checkpoint. A user's modulus is kept apart, since it may be no prime.
    pub fn key(&self) -> Option<String> {
        let Work::Counts { problem, .. } = self.work else { return None };
        let suffix = if let Need::Modulus(modulus) = self.need { format!(" mod={modulus}") } else { String::new() };
        Some(Facts(problem).identity() + &suffix)
    }

    pub fn is_met(&self) -> bool {
        self.done >= self.need.target()
    }

    /// Takes up to `most` moduli for an engine: fresh primes of its size, until they would meet the need along with
    /// the worth that is `counted_on` from others.
    pub fn claim(&mut self, prime_bits: u32, most: usize, counted_on: f64) -> Result<Vec<u64>> {
        let (need, mut missing) = (self.need, self.need.target() - self.done - counted_on);
        let mut moduli = Vec::new();
        let mut sequence = primes_below(prime_bits).filter(|prime| need.accepts(*prime) && !self.taken.contains(prime));
        while missing > 0.0 && moduli.len() < most {
            let modulus = if let Need::Modulus(modulus) = need { Some(modulus) } else { sequence.next() };
            let Some(modulus) = modulus else {
                bail!(TooLarge, "the counts need more primes than there are below 2^{prime_bits}")
            };
            missing -= need.worth(modulus);
            self.in_flight += need.worth(modulus);
            moduli.push(modulus);
        }
        drop(sequence);
        self.taken.extend(&moduli);
        Ok(moduli)
    }

    pub fn add(&mut self, mut saved: Saved) {
        if self.is_met() {
            return;
        }
        saved.counts.truncate(self.work.values());
        if let Some(steps) = self.keep.filter(|steps| !steps.iter().eq(0..saved.counts.len() as u64)) {
            saved.counts = steps.iter().map(|step| saved.counts[step as usize]).collect();
        }
        self.done += self.need.worth(saved.modulus);
        self.have.push(saved);
    }
}

/// Runs some work modulo some numbers each, all in as few calls of the engine as will do.
pub(crate) fn evaluate(
    engine: &dyn Engine,
    jobs: &[(Work<'_>, &[u64])],
    monitor: Monitor<'_>,
) -> Result<Vec<Residues>> {
    let mut totals: Vec<Residues> = jobs.iter().map(|(_, moduli)| vec![Vec::new(); moduli.len()]).collect();
    let all_parts: Vec<_> =
        (0..jobs.len()).flat_map(|job| (0..jobs[job].0.parts()).map(move |part| (job, part))).collect();
    for some in all_parts.chunks(PARTS_AT_ONCE.max(jobs.len())) {
        let parts = some.par_iter().with_min_len(16).map(|&(job, part)| Ok((job, jobs[job].0.part(part)?)));
        let parts: Vec<(usize, Part)> = parts.collect::<Result<_>>()?;
        let non_zero = parts.iter().filter(|(_, part)| !part.stencil.is_zero());
        let batches: Vec<_> =
            non_zero.map(|(job, part)| Batch { stencil: &part.stencil, moduli: jobs[*job].1 }).collect();
        let mut outputs = if batches.is_empty() { Vec::new() } else { engine.run(&batches, monitor)? }.into_iter();
        for (job, part) in &parts {
            let (work, moduli) = jobs[*job];
            let output = if part.stencil.is_zero() { None } else { outputs.next() };
            let output = output.unwrap_or_else(|| vec![vec![0; part.stencil.output_len()]; moduli.len()]);
            let lists =
                totals[*job].par_iter_mut().zip(output).zip(moduli).with_min_len(1 + 4096 / work.values().max(1));
            lists.for_each(|((total, values), &modulus)| add_part(total, part, values, modulus));
        }
    }
    for ((work, moduli), totals) in jobs.iter().zip(&mut totals) {
        if matches!(work, Work::Counts { problem, .. } if problem.is_cumulative()) {
            totals.iter_mut().zip(*moduli).for_each(|(counts, &modulus)| accumulate(counts, modulus));
        }
    }
    Ok(totals)
}

fn add_part(total: &mut Vec<u64>, Part { weight, stencil }: &Part, output: Vec<u64>, modulus: u64) {
    let values = if stencil.output() == Output::Sums { stencil.counts(output, modulus) } else { output };
    if total.is_empty() && *weight == 1 {
        *total = values;
        return;
    }
    total.resize(values.len(), 0);
    let weight = weight.rem_euclid(modulus.into()) as u64;
    for (total, value) in total.iter_mut().zip(values) {
        *total = modular::add(*total, modular::mul(weight, value, modulus), modulus);
    }
}

fn accumulate(counts: &mut [u64], modulus: u64) {
    for step in 1..counts.len() {
        counts[step] = modular::add(counts[step - 1], counts[step], modulus);
    }
}
