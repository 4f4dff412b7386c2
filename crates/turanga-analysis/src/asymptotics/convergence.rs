//! How the estimates of rho and alpha move as more terms are used.

use turanga_core::{Result, Task};

use super::approximants::consensus;
use super::estimated::smooth_sums;
use super::ratios::{self, Estimate};
use super::sequence::Sequence;

/// The stages use from a quarter of the terms to all of them, in sixteenths.
const PARTS: i64 = 16;

/// Estimates of rho and alpha in a(n) ~ c rho^n n^alpha, from the terms up to one index.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    /// The index of the last term that was used.
    pub last: i64,
    /// The estimates `[rho, alpha]` from differential approximants.
    pub approximants: [f64; 2],
    /// How far the individual approximants lie from those estimates of `[rho, alpha]`.
    pub spread: [f64; 2],
    /// The estimates `[rho, alpha]` from extrapolating the ratios of the terms.
    pub ratios: [f64; 2],
}

pub fn stages(task: &Task, terms: &Sequence) -> Result<Vec<Stage>> {
    let Ok((period, sums)) = smooth_sums(terms) else { return Ok(Vec::new()) };
    let figures = |estimate: Estimate| [(estimate.growth / period as f64).exp(), estimate.alpha];
    let mut stages = Vec::new();
    for part in PARTS / 4..=PARTS {
        task.progress(part as f64 / PARTS as f64)?;
        let end = sums.last() * part / PARTS;
        let Some(ratios) = ratios::estimate(&sums, end) else { continue };
        let Some(consensus) = consensus(task, &sums, end)? else { continue };
        let approximants = figures(consensus.middle);
        let spread = [approximants[0] * consensus.spread.growth / period as f64, consensus.spread.alpha];
        stages.push(Stage { last: period * (end + 1) - 1, approximants, spread, ratios: figures(ratios) });
    }
    Ok(stages)
}
