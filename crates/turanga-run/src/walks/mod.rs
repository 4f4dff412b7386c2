//! Counts of walks as a source of residues: from a problem's stencils to its counts modulo some numbers.

use std::sync::Arc;

use rayon::prelude::*;
use turanga_core::{Batch, Engine, Facts, Output, Part, Price, Problem, Residues, Result, Stencil, Stencils};
use turanga_crt::modular;

use crate::bound::Bound;
use crate::source::{Context, Source};

/// The parts that are built and run together.
const PARTS_AT_ONCE: usize = 256;
/// How many parts of a problem are looked at, to price them all.
const SAMPLED_PARTS: usize = 5;
/// Turning one sum into a count, for one modulus.
const SECONDS_PER_COUNT: f64 = 8e-9;

/// The counts from step 0 to the last, or those on each square at the last.
#[derive(Clone, Debug)]
pub(crate) struct Walks(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    problem: Problem,
    bound: Bound,
    last: u64,
    /// `None` for a map, whose one stencil is its sample.
    stencils: Option<Stencils>,
    /// Parts from all over the list: every one, if they are few.
    samples: Vec<Part>,
}

impl Walks {
    pub fn by_step(problem: &Problem, last: u64) -> Result<Self> {
        let stencils = Stencils::new(problem, last)?;
        let (parts, sampled) = (stencils.count(), stencils.count().min(SAMPLED_PARTS));
        let samples = (0..sampled).map(|index| stencils.part((2 * index + 1) * parts / (2 * sampled)));
        let samples = samples.collect::<Result<_>>()?;
        Ok(Self::new(problem, last, Some(stencils), samples))
    }

    pub fn by_square(problem: &Problem, last: u64) -> Result<Self> {
        Ok(Self::new(problem, last, None, vec![Part { weight: 1, stencil: Stencil::for_map(problem, last)? }]))
    }

    fn new(problem: &Problem, last: u64, stencils: Option<Stencils>, samples: Vec<Part>) -> Self {
        Self(Arc::new(Inner { problem: problem.clone(), bound: Bound::new(problem), last, stencils, samples }))
    }

    /// A typical stencil: for a map, the only one.
    pub fn stencil(&self) -> &Stencil {
        &self.0.samples[self.0.samples.len() / 2].stencil
    }

    fn parts(&self) -> usize {
        self.0.stencils.as_ref().map_or(1, Stencils::count)
    }

    fn part(&self, index: usize) -> Result<Part> {
        match &self.0.stencils {
            Some(stencils) if stencils.count() > self.0.samples.len() => stencils.part(index),
            _ => Ok(self.0.samples[index].clone()),
        }
    }
}

impl Source for Walks {
    fn identity(&self) -> Option<String> {
        self.0.stencils.is_some().then(|| Facts(&self.0.problem).identity())
    }

    fn values(&self) -> usize {
        if self.0.stencils.is_some() { self.0.last as usize + 1 } else { self.stencil().output_len() }
    }

    fn length(&self) -> f64 {
        let last = self.0.last;
        if self.0.stencils.is_some() { last as f64 + 1.0 } else { self.stencil().updates_during(last..last + 1) + 1.0 }
    }

    fn bits(&self, index: u64) -> u64 {
        self.0.bound.bits(if self.0.stencils.is_some() { index } else { self.0.last })
    }

    fn price(&self, engine: &dyn Engine, moduli: usize) -> Price {
        // Many parts fill an engine as many moduli do.
        let alike = self.parts().div_ceil(self.0.samples.len());
        let counting = SECONDS_PER_COUNT * self.parts() as f64 * moduli as f64 * self.0.last as f64;
        let stencils = self.0.samples.iter().map(|part| &part.stencil).filter(|stencil| !stencil.is_zero());
        let prices = stencils.map(|stencil| engine.price(stencil, moduli.saturating_mul(alike)));
        prices.fold(Price { seconds: counting, ..Price::default() }, |total, price| Price {
            seconds: total.seconds + price.seconds,
            bytes: total.bytes.max(price.bytes),
            least_bytes: total.least_bytes.max(price.least_bytes),
        })
    }

    fn batch_size(&self, engine: &dyn Engine) -> usize {
        engine.batch_size(self.stencil())
    }

    fn updates(&self) -> f64 {
        self.stencil().updates() * self.parts() as f64
    }

    fn residues(jobs: &[(&Self, &[u64])], context: Context<'_>) -> Result<Vec<Residues>> {
        let mut totals: Vec<Residues> = jobs.iter().map(|(_, moduli)| vec![Vec::new(); moduli.len()]).collect();
        let mut places = (0..jobs.len()).flat_map(|job| (0..jobs[job].0.parts()).map(move |part| (job, part)));
        loop {
            let some = Vec::from_iter(places.by_ref().take(PARTS_AT_ONCE.max(jobs.len())));
            let build = |&(job, part): &(usize, usize)| Ok((job, jobs[job].0.part(part)?));
            let parts: Vec<(usize, Part)> = match some.len() {
                0 => break,
                16.. if context.has_threads => some.par_iter().with_min_len(16).map(build).collect::<Result<_>>()?,
                _ => some.iter().map(build).collect::<Result<_>>()?,
            };
            let non_zero = parts.iter().filter(|(_, part)| !part.stencil.is_zero());
            let batches = Vec::from_iter(non_zero.map(|(job, part)| Batch::new(&part.stencil, jobs[*job].1)));
            let outputs =
                if batches.is_empty() { Vec::new() } else { context.engine.run(&batches, context.monitor)? };
            let mut outputs = outputs.into_iter();
            for (job, part) in &parts {
                let output = if part.stencil.is_zero() { None } else { outputs.next() };
                add_part(&mut totals[*job], part, output, jobs[*job].1, context.has_threads);
            }
        }
        for ((walks, moduli), totals) in jobs.iter().zip(&mut totals) {
            if walks.0.problem.is_cumulative() {
                totals.iter_mut().zip(*moduli).for_each(|(counts, &modulus)| accumulate(counts, modulus));
            }
        }
        Ok(totals)
    }
}

/// Adds a part's counts to the totals. It has no `output` if that is all zeros.
fn add_part(totals: &mut Residues, part: &Part, output: Option<Residues>, moduli: &[u64], has_threads: bool) {
    let Part { weight, stencil } = part;
    let output = output.unwrap_or_else(|| vec![vec![0; stencil.output_len()]; moduli.len()]);
    let add = |((total, values), &modulus): ((&mut Vec<u64>, Vec<u64>), &u64)| {
        let values = if stencil.output() == Output::Sums { stencil.counts(values, modulus) } else { values };
        if total.is_empty() && *weight == 1 {
            return *total = values;
        }
        total.resize(values.len(), 0);
        let weight = weight.rem_euclid(modulus.into()) as u64;
        for (total, value) in total.iter_mut().zip(values) {
            *total = modular::add(*total, modular::mul(weight, value, modulus), modulus);
        }
    };
    if has_threads {
        let least = 1 + 4096 / (stencil.steps() as usize + 1);
        totals.par_iter_mut().zip(output).zip(moduli).with_min_len(least).for_each(add);
    } else {
        totals.iter_mut().zip(output).zip(moduli).for_each(add);
    }
}

fn accumulate(counts: &mut [u64], modulus: u64) {
    for step in 1..counts.len() {
        counts[step] = modular::add(counts[step - 1], counts[step], modulus);
    }
}
