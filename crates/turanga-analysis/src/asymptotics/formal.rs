//! What a recurrence's formal solutions allow: the values of rho, and the powers and logarithms of n beside rho^n.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;
use turanga_crt::modular;

use crate::guess::Conjecture;
use crate::polynomial::{Field, Ratio, irreducible_factors, rational_roots};
use crate::rational::residue;

/// A fit has at most so many powers of 1/n after the greatest exponent, and so many functions.
const DEPTH: i64 = 20;
const MAX_FUNCTIONS: usize = 40;
const MAX_DENOMINATOR: i64 = 1 << 20;

/// n^(numerator / denominator) log(n)^logarithms, with the denominator of its [`Scale`].
#[derive(Clone, Copy)]
pub struct Function {
    pub numerator: i64,
    pub logarithms: i64,
}

/// The functions of n that may multiply rho^n, the greatest first.
pub struct Scale {
    pub denominator: i64,
    pub functions: Vec<Function>,
}

/// The coefficients of the highest power of n, without the roots at 0. Its roots are the solutions' growth rates.
pub fn characteristic(recurrence: &Conjecture) -> Vec<BigInt> {
    let degree = recurrence.degree();
    let all = recurrence.coefficients().iter().map(|polynomial| polynomial.get(degree).cloned().unwrap_or_default());
    let mut polynomial = Vec::from_iter(all.skip_while(Zero::is_zero));
    while polynomial.last().is_some_and(Zero::is_zero) {
        polynomial.pop();
    }
    polynomial
}

/// It covers every root's exponents, and the fit finds which are absent. Only rational exponents are sought: those of
/// a sequence of integers that grows at most exponentially are all rational.
pub fn scale(recurrence: &Conjecture) -> Scale {
    let polynomial = characteristic(recurrence);
    let field = Field::for_polynomial(&polynomial);
    let mut rest = field.reduce(&polynomial);
    if recurrence.degree() == 0 {
        let mut functions = Vec::new();
        while rest.len() > 1 {
            rest = field.divide(&rest, &field.squarefree(&rest)).0;
            functions.insert(0, Function { numerator: functions.len() as i64, logarithms: 0 });
        }
        return Scale { denominator: 1, functions };
    }
    let factors = irreducible_factors(field, &field.squarefree(&rest));
    let families = Vec::from_iter(factors.iter().map(|factor| exponents(field, recurrence, factor)));
    let widen = |common: i64, root: &Ratio| Some(common.lcm(&root.denominator)).filter(|&lcm| lcm <= MAX_DENOMINATOR);
    let Some(denominator) = families.iter().flatten().try_fold(1, widen) else {
        return Scale { denominator: 1, functions: Vec::new() };
    };
    // Each further exponent that differs by a whole number may bring one more logarithm.
    let mut counts = BTreeMap::<i64, i64>::new();
    for family in families {
        let numerators = Vec::from_iter(family.iter().map(|root| root.numerator * (denominator / root.denominator)));
        for lower in numerators.iter().flat_map(|top| (0..MAX_FUNCTIONS as i64).map(move |k| top - k * denominator)) {
            let above = numerators.iter().filter(|&&other| other >= lower && (other - lower) % denominator == 0);
            let count = counts.entry(lower).or_default();
            *count = (*count).max(above.count() as i64);
        }
    }
    let lowest = counts.keys().next_back().map_or(0, |top| top - DEPTH * denominator);
    let of_exponent =
        |(&numerator, &count): (&i64, &i64)| (0..count).rev().map(move |logarithms| Function { numerator, logarithms });
    let functions = counts.range(lowest..).rev().flat_map(of_exponent).take(MAX_FUNCTIONS);
    Scale { denominator, functions: functions.collect() }
}

/// The exponents at the roots of one irreducible factor, which are the roots of the indicial polynomial.
/// It is empty if the solutions there have factors such as exp(sqrt(n)), or exponents that depend on the root.
fn exponents(field: Field, recurrence: &Conjecture, factor: &[u64]) -> Vec<Ratio> {
    // With x for the root, the sum of i^k x^i times the coefficient of p_i that is `below` the highest power.
    let moment = |below: usize, k: usize| {
        let term = |(i, polynomial): (u64, &Vec<BigInt>)| {
            let value = recurrence.degree().checked_sub(below).and_then(|power| polynomial.get(power));
            value.map_or(0, |value| field.0.mul(residue(value, field.0), modular::pow(i, k as u64, field.prime())))
        };
        field.remainder(&Vec::from_iter((0..).zip(recurrence.coefficients()).map(term)), factor)
    };
    let Some(multiplicity) = (1..=recurrence.order()).find(|&k| !moment(0, k).is_empty()) else { return Vec::new() };
    if (1..multiplicity).any(|below| (0..multiplicity - below).any(|k| !moment(below, k).is_empty())) {
        return Vec::new();
    }
    let inverse = field.inverse_modulo(&moment(0, multiplicity), factor);
    let mut indicial = Vec::new();
    let mut binomial = vec![1];
    for k in 0..=multiplicity {
        let weight = field.multiply_modulo(&moment(multiplicity - k, k), &inverse, factor);
        if weight.len() > 1 {
            return Vec::new();
        }
        indicial = field.add(&indicial, &field.multiply(&binomial, &weight));
        binomial = field.scale(&field.multiply(&binomial, &[field.negative(k as u64), 1]), field.inverse(k as u64 + 1));
    }
    rational_roots(field, &indicial)
}
