//! What a job costs, for assigning jobs to shards.
//!
//! The planner's estimates depend on the machine, and shards that disagreed would leave gaps. So this formula takes
//! only the job's geometry, by arithmetic that is the same everywhere. Its unit is about one addition of two residues.

use std::num::Saturating;

use turanga_core::{ClassBudget, Facts, MODULUS_LIMIT, Parts, Stencil};
use turanga_crt::bound_bits;

use crate::Job;

type Units = Saturating<u64>;

const WORD_BITS: u64 = 51;
const IMPOSSIBLE: Units = Saturating(u64::MAX);
const PER_JOB: Units = Saturating(1_000_000);
const PER_ROW: Units = Saturating(20_000);
/// A scalar multiplication, against an addition in a vector lane.
const PER_PRODUCT: Units = Saturating(16);
/// Less than this is not worth the files and the second pass that a split takes.
const SMALLEST_SPLIT: Units = Saturating(2_000_000_000);
/// Enough moduli to fill a vector.
const WORDS_PER_SHARE: u64 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub work: u64,
    /// How many ways the job's bits can be split: 1 unless it is a long stencil with many moduli.
    pub most_shares: u32,
}

impl Cost {
    pub fn of(job: &Job) -> Self {
        let (rows, steps) = match &job.steps {
            Some(steps) => (Saturating(steps.max_len()), steps.last().unwrap_or(0)),
            None => (Saturating(1), job.problem.board().sides().into_iter().flatten().max().unwrap_or(0)),
        };
        let words = words(job, steps);
        let output = PER_JOB + rows * (PER_ROW + PER_PRODUCT * product(words));
        let (stencil, recurrence) = (stencil(job, steps), recurrence(job, steps, rows));
        let splits = job.steps.is_some() && (SMALLEST_SPLIT..recurrence).contains(&stencil);
        let most_shares = if splits { (words.0 / WORDS_PER_SHARE).clamp(1, u32::MAX.into()) as u32 } else { 1 };
        Self { work: (output + stencil.min(recurrence)).0, most_shares }
    }
}

/// The length of the count after `steps`.
fn words(job: &Job, steps: u64) -> Units {
    match job.problem.modulus() {
        Some(modulus) if *modulus < MODULUS_LIMIT.into() => Saturating(1),
        _ => exact_words(job, steps),
    }
}

fn exact_words(job: &Job, steps: u64) -> Units {
    let model = Facts(&job.problem).model();
    Saturating(bound_bits(model.starts(), model.branching(), steps) / WORD_BITS + 2)
}

/// The word products in multiplying two long numbers: the square at first, and more slowly from 256 words on.
fn product(words: Units) -> Units {
    words * words.min(Saturating(16 * words.0.isqrt()))
}

fn stencil(job: &Job, steps: u64) -> Units {
    let model = Facts(&job.problem).model();
    let last = model.steps_to_run(steps);
    let ways = [Parts::plain(model, last).ok(), Parts::projected(model, last)];
    ways.iter().flatten().filter_map(additions).min().map_or(IMPOSSIBLE, |additions| additions * words(job, steps))
}

/// For one modulus. Of a long list of parts, the first stands for all.
fn additions(parts: &Parts) -> Option<Units> {
    /// What a run costs beside its cells, in cells.
    const PER_RUN: f64 = 4.0;
    let of_stencil = |stencil: Stencil| {
        let terms = stencil.faces()[0].terms.len() + 3 * stencil.slides();
        (stencil.work().cells + PER_RUN * stencil.work().runs) * terms as f64
    };
    let sampled = if parts.are_built() { parts.count() } else { 1 };
    let sum: Option<f64> = (0..sampled).map(|index| Some(of_stencil(parts.part(index).ok()?.stencil))).sum();
    Some(Saturating((sum? * (parts.count() / sampled) as f64) as u64))
}

/// Twice as many terms as there are folded squares, a recurrence from those, and the rows from that.
fn recurrence(job: &Job, steps: u64, rows: Units) -> Units {
    let model = Facts(&job.problem).model();
    let Some(budget) = ClassBudget::new(&job.problem).ok().filter(|_| !model.is_any_length()) else {
        return IMPOSSIBLE;
    };
    let order = Saturating(budget.orbits as u64);
    let additions = Saturating(model.moves.len() as u64);
    let terms = order + order;
    let derive = exact_words(job, terms.0) * terms * order * (additions + PER_PRODUCT);
    let words = words(job, steps);
    let stepping = Saturating(steps) * order * words.min(order / Saturating(64) + Saturating(1)) * words;
    let powering = rows * product(order * words);
    derive + PER_PRODUCT * stepping.min(powering)
}
