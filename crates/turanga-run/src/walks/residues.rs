//! The counts of walks modulo some numbers.

use rayon::prelude::*;
use turanga_core::{Batch, Residues, Result};
use turanga_crt::modular;

use super::part::Part;
use super::segments::{self, Runs};
use super::{AnyStencil, Walks};
use crate::source::{Context, Source};

/// The parts that are built and run together.
const PARTS_AT_ONCE: usize = 256;

pub(super) fn residues(jobs: &[(&Walks, &[u64])], context: Context<'_>) -> Result<Vec<Residues>> {
    // A price can be several times too low, and a kill is to lose no more than about one interval.
    let is_long = |(walks, moduli): &(&Walks, &[u64])| {
        context
            .checkpoint
            .is_some_and(|checkpoint| 4.0 * walks.price(context.engine, moduli.len()).seconds >= checkpoint.interval())
    };
    let long = Vec::from_iter(jobs.iter().map(is_long));
    let mut totals = side_by_side(jobs, |job| !long[job], context)?;
    for (job, &(walks, moduli)) in jobs.iter().enumerate() {
        if long[job] {
            totals[job] = segments::run(walks, &Modulo { moduli, context }, context.checkpoint)?;
        }
        if walks.0.problem.is_cumulative() && walks.0.stencils.is_some() && walks.newton().is_none() {
            totals[job].iter_mut().zip(moduli).for_each(|(counts, &modulus)| accumulate(counts, modulus));
        }
    }
    Ok(totals)
}

/// Runs the chosen jobs in as few calls of the engine as will do.
fn side_by_side(
    jobs: &[(&Walks, &[u64])],
    is_chosen: impl Fn(usize) -> bool,
    context: Context<'_>,
) -> Result<Vec<Residues>> {
    let mut totals: Vec<Residues> = jobs.iter().map(|(_, moduli)| vec![Vec::new(); moduli.len()]).collect();
    let chosen = (0..jobs.len()).filter(|&job| is_chosen(job));
    let mut places = chosen.flat_map(|job| (0..jobs[job].0.parts()).map(move |part| (job, part)));
    loop {
        let some = Vec::from_iter(places.by_ref().take(PARTS_AT_ONCE.max(jobs.len())));
        let build = |&(job, part): &(usize, usize)| Ok((job, jobs[job].0.part(part)?));
        let parts: Vec<(usize, Part)> = match some.len() {
            0 => return Ok(totals),
            16.. if context.has_threads => some.par_iter().with_min_len(16).map(build).collect::<Result<_>>()?,
            _ => some.iter().map(build).collect::<Result<_>>()?,
        };
        let non_zero = parts.iter().filter(|(_, part)| part.stencil.zeros().is_none());
        let batches = Vec::from_iter(non_zero.map(|(job, part)| Batch::new(&part.stencil, jobs[*job].1)));
        let mut outputs = AnyStencil::run(&batches, context.engine, context.monitor)?.into_iter();
        for (job, part) in &parts {
            let (stencil, moduli) = (&part.stencil, jobs[*job].1);
            let output = stencil
                .zeros()
                .map_or_else(|| outputs.next().unwrap_or_default(), |zeros| vec![vec![0; zeros]; moduli.len()]);
            let add =
                |((total, output), &modulus): ((&mut Vec<u64>, Vec<u64>), &u64)| add_part(total, part, output, modulus);
            if context.has_threads {
                let least = 1 + 4096 / (stencil.steps() as usize + 1);
                totals[*job].par_iter_mut().zip(output).zip(moduli).with_min_len(least).for_each(add);
            } else {
                totals[*job].iter_mut().zip(output).zip(moduli).for_each(add);
            }
        }
    }
}

struct Modulo<'a> {
    moduli: &'a [u64],
    context: Context<'a>,
}

impl Runs for Modulo<'_> {
    type Value = u64;

    fn names(&self) -> Vec<String> {
        self.moduli.iter().map(|&modulus| self.context.state_name(modulus)).collect()
    }

    fn seconds(&self, segment: &AnyStencil, _: u64) -> f64 {
        segment.price(self.context.engine, self.moduli.len()).seconds
    }

    fn advance(&self, stencil: &AnyStencil, first: u64, some: &[usize], fields: Vec<Vec<u64>>) -> Result<Residues> {
        let moduli = &Vec::from_iter(some.iter().map(|&run| self.moduli[run]));
        let batch = Batch { stencil, moduli, state: if first == 0 { &[] } else { &fields } };
        Ok(AnyStencil::run(&[batch], self.context.engine, self.context.monitor)?.remove(0))
    }

    fn add_part(&self, run: usize, totals: &mut Vec<u64>, part: &Part, output: Vec<u64>) {
        add_part(totals, part, output, self.moduli[run]);
    }
}

fn add_part(total: &mut Vec<u64>, Part { weight, stencil }: &Part, output: Vec<u64>, modulus: u64) {
    let values = stencil.values(output, modulus);
    if total.is_empty() && *weight == 1 {
        return *total = values;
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
