//! Differential approximants (Guttmann).
//!
//! An inhomogeneous differential equation that fits the series is a recurrence that fits its last terms. The
//! recurrence's characteristic root estimates rho, and its next coefficients alpha.
//!
//! The equations are of the first order. Where several powers meet at one singularity, as they do for walks in a cone,
//! those of higher order have a root that is nearly double, and the exponent at it is far less accurate.

use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::float::{self, Float};
use super::ratios::{self, Estimate};
use super::sequence::Sequence;

/// So many of the highest degrees that the terms allow are fitted.
const FITTED: usize = 5;
const FEWEST_FITTED: usize = 3;
/// The degree of a differential equation is the order of its recurrence.
const MAX_DEGREE: usize = 15;

/// The middle of several approximants, and how far all but the furthest lie from it.
#[derive(Clone, Copy)]
pub struct Consensus {
    pub middle: Estimate,
    pub spread: Estimate,
}

/// From positive terms up to the index `end`. `None` if too few approximants fit, or have a root.
pub fn consensus(task: &Task, terms: &Sequence, end: i64) -> Result<Option<Consensus>> {
    task.poll()?;
    let Some(start) = ratios::estimate(terms, end) else { return Ok(None) };
    // The very first terms follow no asymptotic law.
    let usable = (end - terms.first.max(end / 5)) as usize;
    let degrees = Vec::from_iter((2..=MAX_DEGREE.min(usable / 3)).rev().take(FITTED));
    let fit = |&degree: &usize| approximant(terms, end, start.growth, degree);
    let estimates: Vec<Estimate> = degrees.par_iter().filter_map(fit).collect();
    if estimates.len() < FEWEST_FITTED {
        return Ok(None);
    }
    let [growth, growth_spread] = middle_and_spread(estimates.iter().map(|estimate| estimate.growth).collect());
    let [alpha, alpha_spread] = middle_and_spread(estimates.iter().map(|estimate| estimate.alpha).collect());
    let spread = Estimate { growth: growth_spread, alpha: alpha_spread };
    Ok(Some(Consensus { middle: Estimate { growth, alpha }, spread }))
}

fn middle_and_spread(mut values: Vec<f64>) -> [f64; 2] {
    values.sort_by(f64::total_cmp);
    let middle = values[values.len() / 2];
    let mut distances = Vec::from_iter(values.iter().map(|value| (value - middle).abs()));
    distances.sort_by(f64::total_cmp);
    // A stray root may lie beside the true one, so one approximant in a full set is forgiven.
    let forgiven = usize::from(values.len() > FEWEST_FITTED + 1);
    [middle, distances[values.len() - 1 - forgiven]]
}

/// `growth` is a first estimate, which picks the root.
fn approximant(terms: &Sequence, end: i64, growth: f64, degree: usize) -> Option<Estimate> {
    let unknowns = 2 * degree + 1;
    let rate = float::exponential(growth);
    let mut scale = float::whole(1);
    let mut window = Vec::new();
    for back in 0..unknowns + degree {
        window.push(terms.at(end - back as i64) * &scale);
        scale *= &rate;
    }
    window.reverse();
    let row = |(position, terms): (i64, &[Float])| {
        let weighted = terms.iter().map(|term| term * float::whole(position));
        terms.iter().cloned().chain(weighted).collect()
    };
    // The last column is the right side, so its coefficient is -1.
    let solution = float::solve((0..).zip(window.windows(degree + 1)).map(row).collect());
    let coefficients = Vec::from_iter(solution.into_iter().flatten().chain([float::whole(-1)]));
    let (lower, characteristic) = coefficients.split_at(degree + 1);
    let root = float::root(characteristic, float::whole(1), 45.0)?;
    let [_, slope] = float::evaluate(characteristic, &root);
    let [next, _] = float::evaluate(lower, &root);
    if float::is_negative(&root) || float::is_zero(&slope) {
        return None;
    }
    let alpha = -float::to_f64(&(next / (slope * &root)));
    Some(Estimate { growth: float::log_size(&(root * rate)), alpha })
}
