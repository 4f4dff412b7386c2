//! What a job costs, for assigning jobs to shards.
//!
//! The planner's estimates depend on the machine, and shards that disagreed would leave gaps. So this formula takes
//! only the job's geometry, by arithmetic that is the same everywhere. Its unit is about one addition of two residues.

use std::num::Saturating;
use std::ops::Range;

use turanga_core::lattice::LatticeStencils;
use turanga_core::{Facts, MODULUS_LIMIT, Stencil, Stencils, Zone};
use turanga_crt::bound_bits;

use crate::Job;

type Units = Saturating<u64>;

const WORD_BITS: u64 = 51;
const SAMPLES: i64 = 8;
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
    let facts = Facts(&job.problem);
    Saturating(bound_bits(facts.starts(), facts.branching(), steps) / WORD_BITS + 2)
}

/// The word products in multiplying two long numbers: the square at first, and more slowly from 256 words on.
fn product(words: Units) -> Units {
    words * words.min(Saturating(16 * words.0.isqrt()))
}

fn stencil(job: &Job, steps: u64) -> Units {
    if !Facts(&job.problem).is_plane() {
        return lattice(job, steps).map_or(IMPOSSIBLE, |additions| additions * words(job, steps));
    }
    let Some((parts, stencil)) = first_part(job, steps) else { return IMPOSSIBLE };
    if stencil.is_zero() {
        return Saturating(0);
    }
    let updates = sampled_sum(1..stencil.steps() as i64 + 1, |step| area(&stencil.live(step as u64, 0)));
    let moves = Saturating(stencil.moves().len() as u64);
    parts * updates / Saturating(stencil.colouring().column_stride() as u64) * moves * words(job, steps)
}

/// The additions for one modulus.
fn lattice(job: &Job, steps: u64) -> Option<Units> {
    /// What a row costs beside its cells, in cells.
    const PER_RUN: f64 = 20.0;
    let model = Facts(&job.problem).model();
    let stencils = LatticeStencils::new(model.clone(), model.steps_to_run(steps)).ok()?;
    let (_, stencil) = stencils.part(0).ok()?;
    let ([rows, cells], terms) = (stencil.work(), stencil.terms() + 3 * stencil.slides());
    Some(Saturating(stencils.count() as u64) * Saturating((cells + PER_RUN * rows) as u64) * Saturating(terms as u64))
}

/// The squares after folding, and the additions that a step takes for each.
fn folded_board(job: &Job, steps: u64) -> Option<(Units, Units)> {
    let facts = Facts(&job.problem);
    if !facts.is_plane() {
        let squares = u64::try_from(facts.squares()).ok().filter(|_| !facts.is_any_length())?;
        return Some((Saturating(squares), Saturating(facts.model().moves.len() as u64)));
    }
    let (height, width) = job.problem.board().size()?;
    let (parts, whole) = first_part(job, steps.min(height + width))?;
    Some((area(whole.region()), parts * Saturating(whole.moves().len() as u64)))
}

/// Twice as many terms as there are folded squares, a recurrence from those, and the rows from that.
fn recurrence(job: &Job, steps: u64, rows: Units) -> Units {
    let Some((order, additions)) = folded_board(job, steps) else { return IMPOSSIBLE };
    let terms = order + order;
    let derive = exact_words(job, terms.0) * terms * order * (additions + PER_PRODUCT);
    let words = words(job, steps);
    let stepping = Saturating(steps) * order * words.min(order / Saturating(64) + Saturating(1)) * words;
    let powering = rows * product(order * words);
    derive + PER_PRODUCT * stepping.min(powering)
}

fn first_part(job: &Job, steps: u64) -> Option<(Units, Stencil)> {
    let stencils = Stencils::new(&job.problem, steps).ok()?;
    Some((Saturating(stencils.count() as u64), stencils.part(0).ok()?.stencil))
}

fn area(zone: &Zone) -> Units {
    sampled_sum(zone.rows(), |row| Saturating(length(&zone.columns(row)) as u64))
}

/// The midpoint rule.
fn sampled_sum(range: Range<i64>, term: impl Fn(i64) -> Units) -> Units {
    let (length, taken) = (length(&range), length(&range).min(SAMPLES));
    let sum: Units = (0..taken)
        .map(|index| term(range.start + length * (2 * index + 1) / (2 * taken)))
        .fold(Saturating(0), |sum, term| sum + term);
    sum * Saturating(length as u64) / Saturating(taken.max(1) as u64)
}

fn length(range: &Range<i64>) -> i64 {
    (range.end - range.start).max(0)
}
