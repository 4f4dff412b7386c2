//! Extrapolated ratios. They take the corrections to be whole powers of 1/n, so they may settle on a wrong value.

use super::float::{self, log_size};
use super::sequence::Sequence;

/// So many values are extrapolated, from the later half of the terms.
const POINTS: i64 = 5;

/// One estimate of a(n) ~ c e^(growth n) n^alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub growth: f64,
    pub alpha: f64,
}

/// From positive terms up to the index `end`.
pub fn estimate(terms: &Sequence, end: i64) -> Option<Estimate> {
    let point = |n: i64| {
        let is_positive = |n| !float::is_zero(terms.at(n)) && !float::is_negative(terms.at(n));
        (is_positive(n) && is_positive(n + 1)).then(|| (1.0 / n as f64, log_size(&(terms.at(n + 1) / terms.at(n)))))
    };
    let points = nodes(terms.first, end - 1, 1)?.map(point).collect::<Option<Vec<_>>>()?;
    let [growth, alpha] = extrapolate(&points);
    Some(Estimate { growth, alpha })
}

/// Indices from `end` down to about its half, which differ by multiples of the period. `None` if they do not fit.
pub fn nodes(first: i64, end: i64, period: i64) -> Option<impl Iterator<Item = i64>> {
    let step = (end / 2).min(end - first) / (POINTS - 1) / period * period;
    (step > 0).then(|| (0..POINTS).map(move |place| end - place * step))
}

/// The value and the slope at 0 of the polynomial through some points, by Neville's rule.
pub fn extrapolate(points: &[(f64, f64)]) -> [f64; 2] {
    let mut table = Vec::from_iter(points.iter().map(|&(_, y)| [y, 0.0]));
    for width in 1..points.len() {
        for place in 0..points.len() - width {
            let [left, right] = [place, place + width].map(|at| points[at].0);
            let [value, slope] = table[place];
            let rise = (table[place + 1][0] - value) / (right - left);
            let bend = (table[place + 1][1] - slope) / (right - left);
            table[place] = [value - left * rise, slope + rise - left * bend];
        }
    }
    table[0]
}
