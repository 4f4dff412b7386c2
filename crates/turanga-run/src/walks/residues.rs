//! The counts of walks modulo some numbers.

use std::collections::HashMap;

use rayon::prelude::*;
use turanga_core::checkpoint::{Checkpoint, Saved};
use turanga_core::stencil::Modulo;
use turanga_core::{Batch, Engine, Part, Price, Residues, Result, Stencil};
use turanga_crt::modular;

use super::segments::{self, Runs};
use super::values::{Walks, Wanted};
use super::way::Way;
use crate::moduli::Moduli;
use crate::source::{Context, Source};

/// The parts that are built and run together.
const PARTS_AT_ONCE: usize = 256;
/// Fewer are, where their residues would be more than these.
const RESIDUES_AT_ONCE: usize = 1 << 18;

/// Some walks, the way that they take, and their moduli.
struct Job<'a> {
    walks: &'a Walks,
    way: &'a Way,
    moduli: &'a [u64],
    /// Whether it saves its state as it goes.
    is_long: bool,
}

impl Source for Walks {
    fn identity(&self) -> String {
        self.residues_key()
    }

    fn saved_otherwise(&self, checkpoint: &dyn Checkpoint, suffix: &str) -> Result<Vec<Saved>> {
        self.unlisted_residues(checkpoint, suffix)
    }

    fn state_keys(&self) -> Vec<String> {
        self.all_state_keys()
    }

    fn values(&self) -> usize {
        match &self.0.wanted {
            Wanted::Map => self.stencil().held(self.last()).map_or(0, |held| held[0].cells.end()),
            _ => self.length() as usize,
        }
    }

    fn length(&self) -> f64 {
        match &self.0.wanted {
            Wanted::Counts(_) => self.last() as f64 + 1.0,
            Wanted::Map => self.stencil().last_cells() + 1.0,
            Wanted::Probes(probes) => probes.len() as f64,
        }
    }

    fn bits(&self, index: u64) -> u64 {
        self.value_bits(index)
    }

    fn price(&self, engine: &dyn Engine, moduli: Moduli) -> Price {
        self.way_for(engine, moduli, moduli.count(engine.prime_bits())).1
    }

    fn batch_size(&self, engine: &dyn Engine) -> usize {
        engine.batch_size(self.way_for(engine, self.moduli(), self.moduli().count(engine.prime_bits())).0.stencil())
    }

    fn updates(&self, engine: &dyn Engine, moduli: Moduli) -> f64 {
        self.way_for(engine, moduli, moduli.count(engine.prime_bits())).0.updates()
    }

    fn residues(jobs: &[(&Self, &[u64])], context: Context<'_>) -> Result<Vec<Residues>> {
        let jobs = Vec::from_iter(jobs.iter().map(|&(walks, moduli)| Job::new(walks, moduli, context)));
        let mut totals = side_by_side(&jobs, context)?;
        for (&Job { walks, way, moduli, is_long }, totals) in jobs.iter().zip(&mut totals) {
            if is_long {
                // The check of a projection must not go on from a projection's state.
                let others = walks.ways().filter(|_| !context.is_exclusive);
                let ways = Vec::from_iter([way].into_iter().chain(others));
                *totals = segments::run(walks, &ways, &InSegments { moduli, context }, context.checkpoint)?;
            }
            if walks.0.problem.is_cumulative()
                && matches!(walks.0.wanted, Wanted::Counts(_))
                && walks.newton().is_none()
            {
                totals.iter_mut().zip(moduli).for_each(|(counts, &modulus)| accumulate(counts, modulus));
            }
        }
        Ok(totals)
    }
}

impl<'a> Job<'a> {
    fn new(walks: &'a Walks, moduli: &'a [u64], context: Context<'_>) -> Self {
        if let (Some(way), None, None) = (&walks.0.plain, &walks.0.projected, context.checkpoint) {
            return Self { walks, way, moduli, is_long: false };
        }
        let largest = Moduli::Given(moduli.iter().copied().max().unwrap_or(1));
        let (way, price) = walks.way_for(context.engine, largest, moduli.len());
        // A price can be several times too low, and a kill is to lose no more than about one interval.
        let is_long = context.checkpoint.is_some_and(|checkpoint| {
            4.0 * price.seconds >= checkpoint.interval() || walks.has_state(checkpoint, &context.state_name(moduli[0]))
        });
        Self { walks, way, moduli, is_long }
    }
}

/// Runs the short jobs in as few calls of the engine as will do.
fn side_by_side(jobs: &[Job<'_>], context: Context<'_>) -> Result<Vec<Residues>> {
    let mut totals: Vec<Residues> = jobs.iter().map(|job| vec![Vec::new(); job.moduli.len()]).collect();
    let short = (0..jobs.len()).filter(|&job| !jobs[job].is_long);
    let mut places =
        short.clone().flat_map(|job| (0..jobs[job].way.parts.count()).map(move |part| (job, part))).peekable();
    let residues = jobs.iter().map(|job| job.moduli.len() * job.walks.length() as usize).fold(1, usize::max);
    let at_once = PARTS_AT_ONCE.min(RESIDUES_AT_ONCE / residues).max(jobs.len());
    while places.peek().is_some() {
        let some = Vec::from_iter(places.by_ref().take(at_once));
        let build = |&(job, part): &(usize, usize)| Ok((job, jobs[job].way.part(part)?));
        let parts: Vec<(usize, Part)> =
            if context.has_threads && some.iter().any(|&(job, _)| !jobs[job].way.parts.are_built()) {
                some.par_iter().with_min_len(16).map(build).collect::<Result<_>>()?
            } else {
                some.iter().map(build).collect::<Result<_>>()?
            };
        // Boards that differ only beyond the walks' reach have one stencil, which is run once.
        let (mut batches, mut places) = (Vec::new(), HashMap::new());
        let batch_of = Vec::from_iter(parts.iter().map(|(job, Part { stencil, .. })| {
            let moduli = jobs[*job].moduli;
            let add = || {
                batches.push(Batch::new(stencil, moduli));
                batches.len() - 1
            };
            (!stencil.is_zero()).then(|| *places.entry((stencil.id(), stencil.shifts(), moduli)).or_insert_with(add))
        }));
        let mut outputs =
            if batches.is_empty() { Vec::new() } else { context.engine.run(&batches, context.monitor)? };
        let mut readers = vec![0; batches.len()];
        batch_of.iter().flatten().for_each(|&batch| readers[batch] += 1);
        for ((job, part), batch) in parts.iter().zip(batch_of) {
            let (stencil, moduli) = (&part.stencil, jobs[*job].moduli);
            let output = match batch {
                None => vec![vec![0; stencil.read_out_len()]; moduli.len()],
                Some(batch) => {
                    readers[batch] -= 1;
                    if readers[batch] == 0 { std::mem::take(&mut outputs[batch]) } else { outputs[batch].clone() }
                }
            };
            let add = |((total, output), &modulus): ((&mut Vec<u64>, Vec<u64>), &u64)| {
                let mut values = stencil.first_values(Modulo(modulus));
                stencil.extend_values(Modulo(modulus), &mut values, output);
                part.add_to(Modulo(modulus), total, values);
            };
            if context.has_threads {
                let least = 1 + 4096 / (stencil.steps() as usize + 1);
                totals[*job].par_iter_mut().zip(output).zip(moduli).with_min_len(least).for_each(add);
            } else {
                totals[*job].iter_mut().zip(output).zip(moduli).for_each(add);
            }
        }
    }
    for job in short {
        let Job { way, moduli, .. } = jobs[job];
        totals[job].iter_mut().zip(moduli).for_each(|(totals, &modulus)| way.parts.finish(Modulo(modulus), totals));
    }
    Ok(totals)
}

struct InSegments<'a> {
    moduli: &'a [u64],
    context: Context<'a>,
}

impl Runs for InSegments<'_> {
    type Ring = Modulo;

    fn runs(&self) -> Vec<(String, Modulo)> {
        self.moduli.iter().map(|&modulus| (self.context.state_name(modulus), Modulo(modulus))).collect()
    }

    fn seconds(&self, segment: &Stencil) -> f64 {
        self.context.engine.price(segment, self.moduli.len(), self.moduli[0].ilog2() + 1).seconds
    }

    fn advance(&self, stencil: &Stencil, some: &[usize], fields: Vec<Vec<u64>>) -> Result<Residues> {
        let moduli = &Vec::from_iter(some.iter().map(|&run| self.moduli[run]));
        let batch = Batch { stencil, moduli, state: if stencil.first() == 0 { &[] } else { &fields } };
        Ok(self.context.engine.run(&[batch], self.context.monitor)?.remove(0))
    }
}

fn accumulate(counts: &mut [u64], modulus: u64) {
    for step in 1..counts.len() {
        counts[step] = modular::add(counts[step - 1], counts[step], modulus);
    }
}
