//! Floating point of high precision, and the little algebra that is done in it.

use std::f64::consts::LN_2;

use dashu_float::FBig;
use dashu_int::IBig;
use num_bigint::BigInt;

use crate::rational::to_dashu;

pub type Float = FBig;

/// The fits are ill-conditioned, and lose up to about twelve bits for each unknown.
pub const BITS: usize = 512;

/// `significand * 2^exponent`.
pub fn scaled(significand: IBig, exponent: isize) -> Float {
    Float::from_parts(significand, exponent).with_precision(BITS).value()
}

pub fn whole(value: i64) -> Float {
    scaled(value.into(), 0)
}

pub fn of_integer(value: &BigInt) -> Float {
    let excess = value.bits().saturating_sub(BITS as u64);
    scaled(to_dashu(&(value >> excess)), excess as isize)
}

/// About e^power, which may be far outside the range of an `f64`.
pub fn exponential(power: f64) -> Float {
    let exponent = (power / LN_2).floor() - 60.0;
    scaled(((power - exponent * LN_2).exp() as i64).into(), exponent as isize)
}

pub fn is_zero(value: &Float) -> bool {
    value.repr().significand().is_zero()
}

pub fn is_negative(value: &Float) -> bool {
    *value.repr().significand() < IBig::ZERO
}

pub fn to_f64(value: &Float) -> f64 {
    value.to_f64().value()
}

/// The natural logarithm of the absolute value.
pub fn log_size(value: &Float) -> f64 {
    let excess = value.repr().digits().saturating_sub(60);
    let leading = (value.repr().significand() >> excess).to_f64().value().abs();
    (leading / 2f64.powi(60)).ln() + (value.repr().exponent() + excess as isize + 60) as f64 * LN_2
}

pub fn power(base: &Float, exponent: i64) -> Float {
    let size = exponent.unsigned_abs();
    let mut power = whole(1);
    for bit in (0..u64::BITS - size.leading_zeros()).rev() {
        power = &power * &power;
        if size >> bit & 1 == 1 {
            power *= base;
        }
    }
    if exponent < 0 { whole(1) / power } else { power }
}

/// The value and the derivative of a polynomial.
pub fn evaluate(polynomial: &[Float], x: &Float) -> [Float; 2] {
    let step = |[value, slope]: [Float; 2], coefficient: &Float| [&value * x + coefficient, slope * x + value];
    polynomial.iter().rfold([whole(0), whole(0)], step)
}

/// The root that Newton's method reaches, once a step is below e^-nats of it.
pub fn root(polynomial: &[Float], mut x: Float, nats: f64) -> Option<Float> {
    const MAX_STEPS: usize = 70;
    for _ in 0..MAX_STEPS {
        let [value, slope] = evaluate(polynomial, &x);
        if is_zero(&slope) {
            return None;
        }
        let step = value / slope;
        x -= &step;
        if log_size(&step) < log_size(&x) - nats {
            return Some(x);
        }
    }
    None
}

/// Each row has the factors of as many unknowns as there are rows, and then some right sides. The result has each
/// unknown's value for each right side. An unknown that the rows leave free is 0.
pub fn solve(mut rows: Vec<Vec<Float>>) -> Vec<Vec<Float>> {
    let count = rows.len();
    for column in 0..count {
        let sizes = (column..count).map(|row| (row, log_size(&rows[row][column])));
        let largest = sizes.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(column, |(row, _)| row);
        rows.swap(column, largest);
        let (above, below) = rows.split_at_mut(column + 1);
        let pivot = &mut above[column];
        let inverse = if is_zero(&pivot[column]) { whole(0) } else { whole(1) / &pivot[column] };
        pivot[column + 1..].iter_mut().for_each(|value| *value *= &inverse);
        for row in below {
            let (done, rest) = row.split_at_mut(column + 1);
            rest.iter_mut().zip(&pivot[column + 1..]).for_each(|(target, value)| *target -= &done[column] * value);
        }
    }
    let mut solution = Vec::from_iter(rows.iter_mut().map(|row| row.split_off(count)));
    for column in (1..count).rev() {
        let (above, known) = solution.split_at_mut(column);
        for (values, row) in above.iter_mut().zip(&rows) {
            values.iter_mut().zip(&known[0]).for_each(|(target, value)| *target -= &row[column] * value);
        }
    }
    solution
}
