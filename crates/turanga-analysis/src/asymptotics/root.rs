//! rho as a root of a recurrence's characteristic polynomial.

use num_bigint::BigInt;
use num_traits::Signed;
use turanga_core::{Result, Task};

use super::float::{self, Float, log_size};
use crate::polynomial::integer::squarefree_image;
use crate::polynomial::notation::Notation;
use crate::polynomial::{Field, irreducible_factor};

/// Factoring takes time as the cube of the degree.
const MAX_FACTORED_DEGREE: usize = 400;
/// How far the logarithm of a root may be from the terms' growth.
const TOLERANCE: f64 = 1e-3;
/// Newton's method doubles the digits, so after a step of e^-150 little of the precision is unused.
const SETTLED: f64 = 150.0;

pub struct Root {
    pub value: Float,
    /// It has no repeated root, and need not be irreducible.
    polynomial: Vec<BigInt>,
}

impl Root {
    /// The positive number near e^growth that is a root, or is one times a `period`-th root of unity.
    pub fn find(task: &Task, characteristic: &[BigInt], period: usize, growth: f64) -> Result<Option<Self>> {
        let mut exponents = vec![1, 2, period];
        exponents.retain(|&exponent| period.is_multiple_of(exponent));
        exponents.dedup();
        for exponent in exponents {
            if exponent > 1 && exponent * (characteristic.len() - 1) > 4 * MAX_FACTORED_DEGREE {
                break;
            }
            let raise = |field: Field, monic: Vec<u64>| {
                if exponent == 1 { monic } else { field.with_roots_raised(&monic, exponent) }
            };
            let Some(raised) = squarefree_image(task, characteristic, raise)? else { break };
            let mut polynomial = vec![BigInt::ZERO; exponent * (raised.len() - 1) + 1];
            polynomial.iter_mut().step_by(exponent).zip(raised).for_each(|(place, value)| *place = value);
            let value = float::root(&floats(&polynomial), float::exponential(growth), SETTLED);
            let is_near = |value: &Float| !float::is_negative(value) && (log_size(value) - growth).abs() < TOLERANCE;
            if let Some(value) = value.filter(is_near) {
                return Ok(Some(Self { value, polynomial }));
            }
        }
        Ok(None)
    }

    /// In the variable x. `None` if the polynomial is too hard to factor.
    pub fn minimal_polynomial(&self, task: &Task) -> Result<Option<String>> {
        if self.polynomial.len() > MAX_FACTORED_DEGREE + 1 {
            return Ok(None);
        }
        let vanishes = |factor: &[BigInt]| {
            let sizes = Vec::from_iter(factor.iter().map(Signed::abs));
            let [value, size] = [factor, &sizes].map(|p| log_size(&float::evaluate(&floats(p), &self.value)[0]));
            value < size - 1.5 * SETTLED
        };
        let factor = irreducible_factor(task, &self.polynomial, vanishes)?.filter(|factor| vanishes(factor));
        Ok(factor.map(|factor| Notation::STARRED.polynomial(&factor)))
    }
}

fn floats(polynomial: &[BigInt]) -> Vec<Float> {
    polynomial.iter().map(float::of_integer).collect()
}
