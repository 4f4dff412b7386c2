//! Asymptotics from the terms alone. Each error comes from how its estimate moves when fewer terms are used.

use turanga_core::{Result, Task};

use super::approximants::{Consensus, consensus};
use super::ratios::{self, Estimate};
use super::result::{Approximation, Asymptotics, Fit, Method, Obstacle, least_period};
use super::sequence::{Sequence, signed_exp};

/// The shares of the terms from which the estimates are made.
const STAGES: [f64; 3] = [1.0, 0.71, 0.5];
/// An estimate that converges as n^(-1/4) has 5.3 times as far to go as it has come since half the terms.
const SAFETY: f64 = 10.0;
/// Convergence is slow if each doubling of the terms moves the plain ratios by at least this share of the last move.
const SLOW_DRIFT: f64 = 0.7;
/// Ratios that settle faster than this are not following a low power of n.
const FAST_DRIFT: f64 = 0.2;
/// An estimate that converges as 1 / log n has about 15 times as far to go.
const SLOW_SAFETY: f64 = 25.0;
/// Even at a turning point an estimate moves by about a hundredth of its error. Beyond that, the ratios are at fault.
const MAX_WIDENING: f64 = 15.0;
/// A logarithm makes the estimates of alpha creep by more than this allows.
const MAX_ALPHA_ERROR: f64 = 0.03;

pub fn fit(task: &Task, terms: &Sequence) -> Result<Fit> {
    let (period, sums) = match smooth_sums(terms) {
        Ok(smooth) => smooth,
        Err(obstacle) => return Ok(Fit::NotFound(obstacle)),
    };
    let mut stages = Vec::new();
    for (done, share) in STAGES.into_iter().enumerate() {
        task.progress(done as f64 / STAGES.len() as f64)?;
        stages.push(consensus(task, &sums, (share * sums.last() as f64) as i64)?);
    }
    let stages = stages.into_iter().collect::<Option<Vec<_>>>();
    let settled = stages.and_then(|stages| assess(&sums, &stages)).or_else(|| assess_ratios(&sums));
    let Some((best, error)) = settled else {
        return Ok(Fit::NotFound(diagnose(&sums)));
    };
    let [best, error] = [best, error].map(|of_sums| Estimate { growth: of_sums.growth / period as f64, ..of_sums });
    let Some(constants) = constants(terms, period, best, error) else { return Ok(Fit::NotFound(diagnose(&sums))) };
    let rho = best.growth.exp();
    Ok(Fit::new(Asymptotics {
        rho: Approximation::new(rho, rho * error.growth.exp_m1()),
        alpha: Approximation::new(best.alpha, error.alpha),
        constants,
        method: Method::Estimate,
    }))
}

/// The period, and the sums over each period, which have only one dominant singularity.
pub fn smooth_sums(terms: &Sequence) -> std::result::Result<(i64, Sequence), Obstacle> {
    if !terms.is_long() {
        return Err(Obstacle::TooFew);
    }
    let growth = terms.rough_growth(terms.last());
    if !growth.is_finite() {
        return Err(Obstacle::Zeros);
    }
    let period = terms.smoothest_period(growth);
    Ok((period, terms.sums(period)))
}

/// The best estimate and its error, if it has settled.
fn assess(sums: &Sequence, stages: &[Consensus]) -> Option<(Estimate, Estimate)> {
    let best = stages[0].middle;
    let all = ratios::estimate(sums, sums.last())?;
    let half = ratios::estimate(sums, sums.last() / 2)?;
    let drift = ratios::estimate(sums, sums.last() / 4).map_or(1.0, |quarter| drift([all, half, quarter]));
    let safety = if (SLOW_DRIFT..2.0).contains(&drift) { SLOW_SAFETY } else { SAFETY };
    let error = |part: fn(Estimate) -> f64, rounding: f64| {
        let moved = stages.iter().map(|stage| (part(stage.middle) - part(best)).abs());
        safety * moved.fold(part(stages[0].spread), f64::max) + rounding * (1.0 + part(best).abs())
    };
    let mut error = Estimate { growth: error(|e| e.growth, 1e-14), alpha: error(|e| e.alpha, 1e-11) };
    let disagreement = (all.alpha - best.alpha).abs();
    // Two corrections of opposite signs can hold the approximants still for a while. Ratios that move as a power of n
    // show that; any that move otherwise are spoilt by a second singularity.
    if (FAST_DRIFT..2.0).contains(&drift) {
        // Aitken's limit of the ratios, if they converge quickly.
        let to_go = if drift < SLOW_DRIFT { (all.alpha - half.alpha) * drift / (1.0 - drift) } else { 0.0 };
        let doubt = 2.0 * disagreement.min((all.alpha + to_go - best.alpha).abs());
        error.alpha = error.alpha.max(doubt.min(MAX_WIDENING * error.alpha));
    }
    let leeway = error.alpha + SAFETY * (all.alpha - half.alpha).abs() + 1e-6;
    (error.alpha <= MAX_ALPHA_ERROR && disagreement <= leeway).then_some((best, error))
}

/// The ratios alone, if they converge quickly and smoothly. Approximants fail where a pole meets a branch point.
fn assess_ratios(sums: &Sequence) -> Option<(Estimate, Estimate)> {
    let [all, half, quarter] = [1, 2, 4].map(|divisor| ratios::estimate(sums, sums.last() / divisor));
    let [all, half, quarter] = [all?, half?, quarter?];
    let error = Estimate {
        growth: SAFETY * (all.growth - quarter.growth).abs() + 1e-12,
        alpha: SAFETY * (half.alpha - quarter.alpha).abs() + 1e-9,
    };
    let is_smooth = (FAST_DRIFT..SLOW_DRIFT).contains(&drift([all, half, quarter]));
    (is_smooth && error.alpha <= MAX_ALPHA_ERROR).then_some((all, error))
}

/// How far alpha moves from half the terms to all, as a share of its move from a quarter to half.
fn drift([all, half, quarter]: [Estimate; 3]) -> f64 {
    (all.alpha - half.alpha) / (half.alpha - quarter.alpha)
}

/// `None` if not even the largest has a known sign.
fn constants(terms: &Sequence, period: i64, best: Estimate, error: Estimate) -> Option<Vec<Approximation>> {
    let limit = |remainder: i64, share: f64, Estimate { growth, alpha }| {
        let end = (share * terms.last() as f64) as i64;
        let nodes = ratios::nodes(terms.first, end - (end - remainder).rem_euclid(period), period)?;
        let point = |n: i64| (1.0 / n as f64, signed_exp(terms.at(n), growth * n as f64 + alpha * (n as f64).ln()));
        Some(ratios::extrapolate(&Vec::from_iter(nodes.map(point)))[0])
    };
    let staged = |remainder| STAGES.iter().map(|&share| limit(remainder, share, best)).collect::<Option<Vec<_>>>();
    let staged = (0..period).map(staged).collect::<Option<Vec<_>>>()?;
    // Extrapolation magnifies the rounding of the logarithms.
    let rounding = 1e4 * f64::EPSILON * (100.0 + (best.growth * terms.last() as f64).abs());
    let mut constants = Vec::new();
    for (remainder, values) in (0..).zip(&staged) {
        let lowest = Estimate { growth: best.growth - error.growth, alpha: best.alpha - error.alpha };
        let highest = Estimate { growth: best.growth + error.growth, alpha: best.alpha + error.alpha };
        let slower = Estimate { growth: best.growth - error.growth, ..best };
        let mut inherited = 0.0;
        for other in [lowest, highest, slower] {
            inherited = f64::max(inherited, (limit(remainder, 1.0, other)? - values[0]).abs());
        }
        constants.push(Approximation::new(values[0], remaining_move(values) + inherited + rounding * values[0].abs()));
    }
    let largest = constants.iter().max_by(|a, b| a.value.abs().total_cmp(&b.value.abs()))?;
    if largest.error >= largest.value.abs() {
        return None;
    }
    Some(least_period(&constants, |a, b| {
        let differences = Vec::from_iter(staged[a].iter().zip(&staged[b]).map(|(a, b)| a - b));
        differences[0].abs() <= remaining_move(&differences) + rounding * largest.value.abs()
    }))
}

/// How far a constant may still move, from its value at each of the stages.
fn remaining_move(values: &[f64]) -> f64 {
    // If each move is under three quarters of the last, those to come add up to under three times the latest.
    let is_quick = (0.1..0.75).contains(&((values[0] - values[1]) / (values[1] - values[2])));
    let moved = values.iter().map(|value| (value - values[0]).abs()).fold(0.0, f64::max);
    moved * if is_quick { 2.0 } else { SLOW_SAFETY }
}

/// Why the estimates do not settle, from how the plain ratios move each time that the terms are doubled.
fn diagnose(sums: &Sequence) -> Obstacle {
    const FEWEST_SUMS: i64 = 40;
    let estimates = [1, 2, 4].map(|divisor| ratios::estimate(sums, sums.last() / divisor));
    let [Some(all), Some(half), Some(quarter)] = estimates else {
        return if sums.last() < FEWEST_SUMS { Obstacle::TooFew } else { Obstacle::Unsettled };
    };
    let rise = all.growth - half.growth;
    match drift([all, half, quarter]) {
        _ if rise.abs() > 0.05 && (0.9..1.1).contains(&(rise / (half.growth - quarter.growth))) => Obstacle::Factorial,
        _ if sums.last() < FEWEST_SUMS => Obstacle::TooFew,
        1.1..1.8 => Obstacle::Stretched,
        0.6..1.0 => Obstacle::Drifting,
        _ => Obstacle::Unsettled,
    }
}
