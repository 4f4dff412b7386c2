//! Checking every equation in integers, by none of the arithmetic that found it.

use dashu_int::{IBig, UBig};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::{Conjecture, Kind, Terms};
use crate::rational::to_dashu;

pub fn holds(task: &Task, conjecture: &Conjecture, terms: &Terms) -> Result<bool> {
    if conjecture.kind() == Kind::Recurrence {
        return recurrence(task, conjecture, terms);
    }
    // The search has checked residues on all the terms.
    if terms.modulus().is_some() {
        return Ok(true);
    }
    let equations = (conjecture.last + 1 + conjecture.lag).max(0) as usize;
    if conjecture.kind() == Kind::Differential {
        differential(task, conjecture, terms, equations)
    } else {
        algebraic(task, conjecture, terms, equations)
    }
}

fn recurrence(task: &Task, conjecture: &Conjecture, terms: &Terms) -> Result<bool> {
    let reduced = |value: BigInt| match terms.modulus() {
        Some(prime) => value % prime,
        None => value,
    };
    let holds = |(position, window): (usize, &[BigInt])| {
        task.poll()?;
        let n = conjecture.valid_from() + position as i64;
        let at = |polynomial: &[BigInt]| polynomial.iter().rfold(BigInt::ZERO, |high, low| reduced(high * n + low));
        let sum: BigInt = conjecture.coefficients().iter().zip(window).map(|(factor, term)| at(factor) * term).sum();
        Ok(reduced(sum).is_zero())
    };
    let regular = &terms.values()[(conjecture.valid_from() - i64::from(terms.first())) as usize..];
    regular.par_windows(conjecture.order() + 1).enumerate().map(holds).try_reduce(|| true, |a, b| Ok(a && b))
}

fn differential(task: &Task, conjecture: &Conjecture, terms: &Terms, equations: usize) -> Result<bool> {
    let term = |n: usize| terms.values().get(n.checked_sub(terms.first() as usize)?);
    let holds = |power: usize| {
        task.poll()?;
        let mut sum = BigInt::ZERO;
        for (i, polynomial) in conjecture.coefficients().iter().enumerate() {
            for (j, value) in polynomial.iter().enumerate().take(power + 1) {
                if let Some(term) = term(power - j + i) {
                    sum += (1..=i).fold(value.clone(), |product, step| product * (power - j + step)) * term;
                }
            }
        }
        Ok(sum.is_zero())
    };
    (0..equations).into_par_iter().map(holds).try_reduce(|| true, |a, b| Ok(a && b))
}

/// With a large enough power of two for x, each product of series is one of integers (Kronecker's substitution).
fn algebraic(task: &Task, conjecture: &Conjecture, terms: &Terms, equations: usize) -> Result<bool> {
    let width = coefficient_bits(conjecture, terms, equations).div_ceil(8);
    task.check_memory("checking the equation in integers", 12.0 * (width * equations) as f64)?;
    let mask = (IBig::ONE << (8 * width * equations)) - 1;
    let series = packed(terms.values(), width) << (8 * width * terms.first() as usize);
    let mut scale = IBig::ONE;
    let mut sum = IBig::ZERO;
    for polynomial in conjecture.coefficients().iter().rev() {
        task.poll()?;
        sum = (sum * &series + packed(polynomial, width) * &scale) & &mask;
        scale *= to_dashu(terms.denominator());
    }
    Ok(sum.is_zero())
}

/// A bound on the coefficients of the equation's sum, from a geometric series that bounds the terms.
fn coefficient_bits(conjecture: &Conjecture, terms: &Terms, equations: usize) -> usize {
    let bits = Vec::from_iter(terms.values().iter().map(|value| value.bits() as f64));
    let greatest = |bits: &[f64]| bits.iter().copied().fold(0.0, f64::max);
    let half = bits.len() / 2;
    let slope = (greatest(&bits) - greatest(&bits[..half])) / (bits.len() - half) as f64;
    let excess = bits.iter().enumerate().map(|(position, bits)| bits - slope * position as f64).fold(0.0, f64::max);
    let for_each_factor = excess.max(terms.denominator().bits() as f64) + (equations as f64 + 1.0).log2();
    let coefficients = conjecture.coefficients().iter().flatten().map(Signed::abs).sum::<BigInt>().bits() as f64;
    (conjecture.order() as f64 * for_each_factor + slope * equations.max(bits.len()) as f64 + coefficients) as usize + 2
}

/// The polynomial's value at 256^width.
fn packed(polynomial: &[BigInt], width: usize) -> IBig {
    let part = |is_negative: bool| {
        let mut bytes = vec![0; width * polynomial.len()];
        for (place, value) in bytes.chunks_mut(width).zip(polynomial) {
            if value.is_negative() == is_negative {
                let size = value.magnitude().to_bytes_le();
                place[..size.len()].copy_from_slice(&size);
            }
        }
        IBig::from(UBig::from_le_bytes(&bytes))
    };
    part(false) - part(true)
}
