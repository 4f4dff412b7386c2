//! Polynomials with integer coefficients, of which the last is not zero.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use turanga_core::{Result, Task};
use turanga_crt::primes_below;

use super::Field;
use crate::lift::lift;
use crate::rational::PRIME_BITS;

/// Without a common factor, and with a positive last coefficient.
pub fn primitive(polynomial: &[BigInt]) -> Vec<BigInt> {
    let common = polynomial.iter().fold(BigInt::ZERO, |common, value| common.gcd(value));
    let divisor = if polynomial.last().is_some_and(Signed::is_negative) { -common } else { common };
    polynomial.iter().map(|value| value / &divisor).collect()
}

/// `None` unless the division is exact.
pub fn quotient(a: &[BigInt], b: &[BigInt]) -> Option<Vec<BigInt>> {
    let degree = b.len() - 1;
    let mut rest = a.to_vec();
    let mut quotient = vec![BigInt::ZERO; a.len().checked_sub(degree)?];
    for power in (0..quotient.len()).rev() {
        quotient[power] = &rest[power + degree] / &b[degree];
        for (target, value) in rest[power..].iter_mut().zip(b) {
            *target -= value * &quotient[power];
        }
        if !rest[power + degree].is_zero() {
            return None;
        }
    }
    rest.iter().all(Zero::is_zero).then_some(quotient)
}

/// The primitive polynomial that has the roots which `change` gives modulo each prime, each once.
pub fn squarefree_image(
    task: &Task,
    polynomial: &[BigInt],
    change: impl Fn(Field, Vec<u64>) -> Vec<u64> + Sync,
) -> Result<Option<Vec<BigInt>>> {
    let image = |field: Field| field.squarefree(&change(field, field.monic(&field.reduce(polynomial))));
    let length = image(Field::for_polynomial(polynomial)).len();
    let residues = |prime| {
        task.poll()?;
        let field = Field::new(prime);
        let keeps_degree = field.reduce(polynomial).len() == polynomial.len();
        Ok(keeps_degree.then(|| image(field)).filter(|image| image.len() == length))
    };
    lift(task, length, 1.0, &mut primes_below(PRIME_BITS), residues)
}
