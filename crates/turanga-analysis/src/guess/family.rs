//! The derivatives or the powers of a series modulo a prime, and what an equation makes of them.

use turanga_core::{Result, Task};
use turanga_crt::modular::{self, Modulus};

use super::Kind;
use super::operator::{Equation, Operator};
use super::terms::Residues;

const POLL_COEFFICIENTS: usize = 1024;

/// The series that the polynomials of an equation multiply. Each derivative has one term less than the last.
pub struct Family {
    kind: Kind,
    modulus: Modulus,
    pub series: Vec<Vec<u64>>,
}

impl Family {
    pub fn new(task: &Task, kind: Kind, terms: &Residues, order: usize) -> Result<Self> {
        let mut series = vec![terms.values.clone()];
        if kind == Kind::Algebraic {
            series.insert(0, (0..terms.values.len()).map(|power| u64::from(power == 0)).collect());
        }
        let mut family = Self { kind, modulus: terms.modulus, series };
        family.grow(task, order)?;
        Ok(family)
    }

    pub fn grow(&mut self, task: &Task, order: usize) -> Result<()> {
        task.check_memory(
            "the derivatives or powers of the series",
            8.0 * ((order + 2) * self.series[0].len()) as f64,
        )?;
        while self.series.len() <= order {
            let last = &self.series[self.series.len() - 1];
            let next = if self.kind == Kind::Algebraic {
                self.product(task, last, &self.series[1])?
            } else {
                (0..).zip(last).skip(1).map(|(power, &value)| self.modulus.mul(power, value)).collect()
            };
            self.series.push(next);
        }
        Ok(())
    }

    fn product(&self, task: &Task, a: &[u64], b: &[u64]) -> Result<Vec<u64>> {
        let reversed = Vec::from_iter(b.iter().rev().copied());
        let coefficient = |power: usize| {
            if power.is_multiple_of(POLL_COEFFICIENTS) {
                task.poll()?;
            }
            Ok(self.modulus.dot(a, &reversed[b.len() - 1 - power..]))
        };
        (0..a.len()).map(coefficient).collect()
    }

    /// The a(n) of an equation first occurs at the power n + lag. `None` if the terms are too few to tell.
    pub fn lag(&self, operator: &Operator) -> Option<i64> {
        if self.kind == Kind::Differential {
            return Some(differential_lag(operator));
        }
        // It is the valuation of the derivative with respect to F.
        let of_derivative = |power: usize| {
            let monomials = operator.monomials().filter(|&(i, j, _)| i > 0 && j <= power);
            monomials.fold(0, |sum, (i, j, value)| {
                self.modulus.mul_add(self.series[i - 1][power - j], self.modulus.mul(i as u64, value), sum)
            })
        };
        (0..self.series[0].len()).position(|power| of_derivative(power) != 0).map(|power| power as i64)
    }

    /// What the equation makes of one power of x.
    pub fn equation(&self, operator: &Operator, power: usize) -> Equation {
        let mut sum = 0;
        let mut is_trivial = true;
        for (i, j, value) in operator.monomials().filter(|&(_, j, _)| j <= power) {
            let term = self.series[i][power - j];
            is_trivial &= term == 0;
            sum = self.modulus.mul_add(term, value, sum);
        }
        match (sum, is_trivial) {
            (0, true) => Equation::Trivial,
            (0, false) => Equation::Holds,
            _ => Equation::Fails,
        }
    }
}

/// Every equation that the terms decide, by power of x. Each term occurs in one, unless it is free.
pub fn all_equations(
    task: &Task,
    kind: Kind,
    operator: &Operator,
    terms: &Residues,
    lag: i64,
) -> Result<Vec<Equation>> {
    let count = (terms.values.len() as i64 + lag).max(0) as usize;
    let mut padded = terms.clone();
    padded.values.resize(count + operator.order, 0);
    let family = Family::new(task, kind, &padded, operator.order)?;
    Ok((0..count).map(|power| family.equation(operator, power)).collect())
}

fn differential_lag(operator: &Operator) -> i64 {
    operator.monomials().map(|(i, j, _)| j as i64 - i as i64).min().expect("an equation is not zero")
}

/// The factor of a(n - back) in the first equation of a differential equation in which a(n) occurs.
fn factors(operator: &Operator, modulus: Modulus, n: usize) -> impl Iterator<Item = (usize, u64)> {
    let lag = differential_lag(operator);
    operator.monomials().filter_map(move |(i, j, value)| {
        let back = (j as i64 - i as i64 - lag) as usize;
        let lowest = n.checked_sub(back + i)?;
        Some((back, (1..=i).fold(value, |product, step| modulus.mul((lowest + step) as u64, product))))
    })
}

/// The factor of a(n) itself. Where it is zero, a differential equation leaves that term free.
pub fn leading_factor(operator: &Operator, modulus: Modulus, n: usize) -> u64 {
    let own = factors(operator, modulus, n).filter(|&(back, _)| back == 0);
    own.fold(0, |sum, (_, factor)| modular::add(sum, factor, modulus.get()))
}

/// Adds terms by a differential equation until there are `length`, or one is free.
pub fn extend(operator: &Operator, terms: &mut Residues, length: usize) {
    let modulus = terms.modulus;
    for n in terms.values.len()..length.min(modulus.get() as usize) {
        let Some(inverse) = modular::inverse(leading_factor(operator, modulus, n), modulus.get()) else { return };
        let earlier = factors(operator, modulus, n).filter(|&(back, _)| back > 0);
        let rest = earlier.fold(0, |sum, (back, factor)| modulus.mul_add(terms.values[n - back], factor, sum));
        terms.values.push(modular::sub(0, modulus.mul(rest, inverse), modulus.get()));
    }
}
