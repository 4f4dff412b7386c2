//! A recurrence that was guessed.

use num_bigint::BigInt;
use num_traits::Zero;
use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::Terms;
use super::search::Found;

/// Polynomials p_0 to p_r such that the sum of p_i(n) a(n+i) is 0 for every n that the given terms cover.
///
/// Nothing proves it for later terms. It displays as its equation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conjecture {
    coefficients: Vec<Vec<BigInt>>,
    checked: usize,
    /// Those from which the recurrence gives the rest of the given terms.
    pub(super) initial: Terms,
    /// The index of the last given term.
    pub(super) last: i64,
}

impl Conjecture {
    pub(super) fn new(terms: &Terms, found: &Found, coefficients: &[BigInt]) -> Self {
        let trimmed = |polynomial: &[BigInt]| {
            polynomial[..=polynomial.iter().rposition(|value| !value.is_zero()).unwrap_or(0)].to_vec()
        };
        Self {
            coefficients: coefficients.chunks(found.operator.degree + 1).map(trimmed).collect(),
            checked: found.checked,
            initial: terms.prefix(found.initial),
            last: i64::from(terms.first()) + terms.values().len() as i64 - 1,
        }
    }

    /// The r of the last polynomial.
    pub fn order(&self) -> usize {
        self.coefficients.len() - 1
    }

    /// The greatest degree of a polynomial.
    pub fn degree(&self) -> usize {
        self.coefficients.iter().map(|polynomial| polynomial.len() - 1).max().unwrap_or(0)
    }

    /// Each p_i, lowest power first. The integers have no common factor, and the last is positive. Modulo a prime
    /// they are residues, and the last is 1.
    pub fn coefficients(&self) -> &[Vec<BigInt>] {
        &self.coefficients
    }

    /// How many equations held without being used to find it. Those in which every product is zero do not count.
    pub fn checked(&self) -> usize {
        self.checked
    }

    /// The first terms, from which it gives all the others that it was guessed from.
    pub fn initial(&self) -> &Terms {
        &self.initial
    }

    /// Checks every equation in integers, by none of the arithmetic that found it.
    pub(super) fn holds(&self, task: &Task, terms: &Terms) -> Result<bool> {
        let holds = |(position, window): (usize, &[BigInt])| {
            task.poll()?;
            let n = i64::from(terms.first()) + position as i64;
            let reduced = |value: BigInt| terms.modulus().into_iter().fold(value, |value, prime| value % prime);
            let at = |polynomial: &[BigInt]| polynomial.iter().rfold(BigInt::ZERO, |high, low| reduced(high * n + low));
            let sum: BigInt = self.coefficients.iter().zip(window).map(|(factor, term)| at(factor) * term).sum();
            Ok(reduced(sum).is_zero())
        };
        terms.values().par_windows(self.order() + 1).enumerate().map(holds).try_reduce(|| true, |a, b| Ok(a && b))
    }
}
