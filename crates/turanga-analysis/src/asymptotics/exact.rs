//! Asymptotics from a recurrence. Its formal solutions give the form, and far terms give the constants.

use num_integer::Integer;
use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::estimated::{self, smooth_sums};
use super::extend::extend;
use super::float::{self, Float};
use super::formal::{self, Function, Scale};
use super::result::{Approximation, Asymptotics, Fit, Method, Obstacle, least_period};
use super::root::Root;
use super::sequence::Sequence;
use crate::guess::{Conjecture, Terms};

/// The recurrence is run to each of these indices in turn, until the constants settle.
const REACHES: [i64; 4] = [1 << 10, 1 << 12, 1 << 14, 1 << 16];
/// The error is so many times the difference between two fits.
const SAFETY: f64 = 100.0;
/// As shares of the largest constant: the greatest error that is accepted, and the least that is stated.
const MAX_ERROR: f64 = 1e-12;
const MIN_ERROR: f64 = 1e-14;

/// Where the formal solutions do not fit, the recurrence's far terms are handed to the estimates.
pub fn fit(task: &Task, terms: &Terms, recurrence: &Conjecture) -> Result<Fit> {
    let characteristic = formal::characteristic(recurrence);
    let scale = formal::scale(recurrence);
    let has_factorials = characteristic.len() <= recurrence.order();
    let mut sequence = Sequence::new(terms);
    let given = sequence.last();
    for (round, reach) in REACHES.into_iter().enumerate() {
        if round > 0 && (reach <= given || scale.functions.is_empty()) {
            continue;
        }
        if reach > given {
            let Some(longer) = extend(task, terms, recurrence, reach)? else { break };
            sequence = longer;
        }
        let Ok((period, sums)) = smooth_sums(&sequence) else { continue };
        if !scale.functions.is_empty()
            && let Some(root) = Root::find(task, &characteristic, period as usize, growth(&sums) / period as f64)?
            && let Some(fits) = two_fits(task, &sequence, period, &root.value, &scale)?
            && let Some((leading, constants)) = leading_term(&fits)
        {
            return conclude(task, &root, &scale, leading, &constants);
        }
        let last = sequence.last();
        if has_factorials && (sequence.rough_growth(last) - sequence.rough_growth(last / 2)).abs() > 0.05 {
            return Ok(Fit::NotFound(Obstacle::Factorial));
        }
    }
    estimated::fit(task, &sequence)
}

/// The logarithm of the growth. A second difference over doubling indices cancels c and alpha.
fn growth(sums: &Sequence) -> f64 {
    let quarter = (sums.last() / 4).max(sums.first);
    let [low, middle, high] = [1, 2, 4].map(|times| float::log_size(sums.at((times * quarter).min(sums.last()))));
    Some((high - 2.0 * middle + low) / quarter as f64).filter(|growth| growth.is_finite()).unwrap_or(0.0)
}

/// The coefficient of each function for each remainder of n, from the last terms and from earlier ones.
///
/// The term n + r is fitted by functions of n, which changes none but the lower coefficients.
fn two_fits(
    task: &Task,
    terms: &Sequence,
    period: i64,
    rho: &Float,
    scale: &Scale,
) -> Result<Option<[Vec<Vec<Float>>; 2]>> {
    let count = scale.functions.len();
    let nodes = count + count.div_ceil(3);
    let room = 3 * terms.last() / 4 / nodes as i64;
    // Nodes that agree modulo small numbers do not see a faint correction of another period.
    let Some(unit) = [840, 60, 12, 2, 1].into_iter().map(|other| period.lcm(&other)).find(|&unit| unit <= room) else {
        return Ok(None);
    };
    let top = (terms.last() + 1) / period * period - period;
    let step = room / unit * unit;
    if top - (nodes as i64 - 1) * step < terms.first {
        return Ok(None);
    }
    let inverse = float::whole(1) / rho;
    let has_logarithms = scale.functions.iter().any(|function| function.logarithms > 0);
    let row = |place: usize| {
        task.poll()?;
        let n = top - place as i64 * step;
        let logarithm = if has_logarithms { float::whole(n).ln() } else { float::whole(1) };
        let base = match scale.denominator {
            1 => float::whole(n),
            small @ ..=24 => float::whole(n).nth_root(small as usize),
            large => (float::whole(n).ln() / float::whole(large)).exp(),
        };
        let value = |f: &Function| float::power(&base, f.numerator) * float::power(&logarithm, f.logarithms);
        let mut row = Vec::from_iter(scale.functions.iter().map(value));
        let mut factor = float::power(&inverse, n);
        for remainder in 0..period {
            row.push(terms.at(n + remainder) * &factor);
            factor *= &inverse;
        }
        Ok(row)
    };
    let rows = (0..nodes).into_par_iter().map(row).collect::<Result<Vec<_>>>()?;
    let solve = |rows: &[Vec<Float>]| float::solve(rows.to_vec());
    Ok(Some(rayon::join(|| solve(&rows[..count]), || solve(&rows[nodes - count..])).into()))
}

/// The first function on whose coefficients the fits agree, if all before it are negligible, and its constants.
fn leading_term([late, early]: &[Vec<Vec<Float>>; 2]) -> Option<(usize, Vec<Approximation>)> {
    let mut doubt = f64::NEG_INFINITY;
    for (place, (late, early)) in late.iter().zip(early).enumerate() {
        let size = late.iter().map(float::log_size).fold(f64::NEG_INFINITY, f64::max);
        let difference =
            late.iter().zip(early).map(|(a, b)| float::log_size(&(a - b))).fold(f64::NEG_INFINITY, f64::max);
        doubt = doubt.max(difference + SAFETY.ln());
        if size <= difference + SAFETY.ln() {
            continue;
        }
        let error = doubt.exp().max(MIN_ERROR * size.exp());
        let constant = |value: &Float| match float::to_f64(value) {
            negligible if negligible.abs() <= error / 2.0 => Approximation::new(0.0, error),
            value => Approximation::new(value, error),
        };
        return (doubt - size <= MAX_ERROR.ln()).then(|| (place, late.iter().map(constant).collect()));
    }
    None
}

fn conclude(task: &Task, root: &Root, scale: &Scale, leading: usize, constants: &[Approximation]) -> Result<Fit> {
    let Function { numerator, logarithms } = scale.functions[leading];
    if logarithms > 0 {
        return Ok(Fit::NotFound(Obstacle::Logarithm));
    }
    let common = numerator.gcd(&scale.denominator);
    let fraction = match scale.denominator / common {
        1 => (numerator / common).to_string(),
        denominator => format!("{}/{denominator}", numerator / common),
    };
    let rho = float::to_f64(&root.value);
    let polynomial = root.minimal_polynomial(task)?;
    let is_whole = rho < 1e15 && polynomial == Some(format!("x - {rho}"));
    let alpha = numerator as f64 / scale.denominator as f64;
    let is_dyadic = (scale.denominator / common).count_ones() == 1;
    let rounding = |value: f64, is_exact: bool| if is_exact { 0.0 } else { f64::EPSILON * value.abs() };
    let are_equal = |a: usize, b: usize| (constants[a].value - constants[b].value).abs() <= constants[a].error;
    Ok(Fit::new(Asymptotics {
        rho: Approximation { value: rho, error: rounding(rho, is_whole), exact: polynomial },
        alpha: Approximation { value: alpha, error: rounding(alpha, is_dyadic), exact: Some(fraction) },
        constants: least_period(constants, are_equal),
        method: Method::Recurrence,
    }))
}
