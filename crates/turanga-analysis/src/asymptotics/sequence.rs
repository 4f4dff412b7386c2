//! Terms in floating point, with their rough growth and their period.

use std::ops::RangeInclusive;

use super::float::{self, Float, log_size};
use crate::guess::Terms;

const MAX_PERIOD: i64 = 240;
/// The weights of a fourth difference.
const DIFFERENCE: [f64; 5] = [1.0, -4.0, 6.0, -4.0, 1.0];

#[derive(Clone)]
pub struct Sequence {
    pub first: i64,
    pub values: Vec<Float>,
}

impl Sequence {
    /// About what a term takes, with its share of the copies that are made.
    pub const TERM_BYTES: f64 = 500.0;

    pub fn new(terms: &Terms) -> Self {
        let denominator = float::of_integer(terms.denominator());
        let values = terms.values().iter().map(|value| float::of_integer(value) / &denominator);
        Self { first: terms.first().into(), values: values.collect() }
    }

    pub fn last(&self) -> i64 {
        self.first + self.values.len() as i64 - 1
    }

    pub fn at(&self, n: i64) -> &Float {
        &self.values[(n - self.first) as usize]
    }

    /// Whether the terms reach back far enough to show how an estimate moves with n.
    pub fn is_long(&self) -> bool {
        self.last() >= 16 && 4 * self.first <= self.last()
    }

    /// The index and the logarithm of the largest term, after a growth is divided out.
    fn peak(&self, indices: RangeInclusive<i64>, growth: f64) -> (i64, f64) {
        let sizes = indices.map(|n| (n, log_size(self.at(n)) - growth * n as f64));
        sizes.max_by(|a, b| a.1.total_cmp(&b.1)).expect("the range is not empty")
    }

    /// The logarithm of the growth for each step, from about `end / 2` to `end`. It is not finite among zeros.
    pub fn rough_growth(&self, end: i64) -> f64 {
        let width = (end / 4).min(MAX_PERIOD);
        let improve = |growth: f64, _| {
            let (low, below) = self.peak((end / 2 - width).max(self.first)..=(end / 2).max(self.first), growth);
            let (high, above) = self.peak(end - width..=end, growth);
            growth + (above - below) / (high - low) as f64
        };
        (0..4).fold(0.0, improve)
    }

    /// The stride at which the last terms vary most smoothly. It covers the periods of small corrections too.
    pub fn smoothest_period(&self, growth: f64) -> i64 {
        let last = self.last();
        let most = (last / 10).clamp(1, MAX_PERIOD);
        let indices = last - 5 * most..=last;
        let (_, peak) = self.peak(indices.clone(), growth);
        let scaled = Vec::from_iter(indices.rev().map(|n| signed_exp(self.at(n), growth * n as f64 + peak)));
        let noise = 100.0 * f64::EPSILON * (1.0 + (growth * last as f64).abs() + peak.abs());
        let roughness = |period: i64| {
            let difference = |start: usize| {
                let terms = scaled[start..].iter().step_by(period as usize);
                terms.zip(DIFFERENCE).map(|(term, weight)| term * weight).sum::<f64>().abs()
            };
            (0..most as usize).map(difference).fold(noise, f64::max)
        };
        (1..=most).min_by(|&a, &b| roughness(a).total_cmp(&roughness(b))).unwrap_or(1)
    }

    /// The sum of each whole period, with the signs that make the last all positive. Term m begins at `period * m`.
    pub fn sums(&self, period: i64) -> Self {
        let first = (self.first.max(1) + period - 1) / period;
        let last = (self.last() + 1) / period - 1;
        let add = |m: i64, sum: Float, r: i64| {
            let term = self.at(period * m + r);
            if float::is_negative(self.at(period * last + r)) { sum - term } else { sum + term }
        };
        let sum = |m| (0..period).fold(float::whole(0), |sum, r| add(m, sum, r));
        Self { first, values: (first..=last).map(sum).collect() }
    }
}

/// `value / e^power`.
pub fn signed_exp(value: &Float, power: f64) -> f64 {
    let size = (log_size(value) - power).exp();
    if float::is_negative(value) { -size } else { size }
}
