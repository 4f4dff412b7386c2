//! An equation modulo a prime.

use turanga_crt::modular::{self, Modulus};

use super::terms::Residues;

/// The polynomials p_0 to p_order, padded to one degree. The last coefficient that is not zero is 1.
#[derive(Clone, PartialEq, Eq)]
pub struct Operator {
    pub order: usize,
    pub degree: usize,
    /// That of `n^j a(n+i)` is at `i * (degree + 1) + j`.
    coefficients: Vec<u64>,
}

/// What a recurrence makes of the terms from one position on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Equation {
    Fails,
    /// Some products are not zero, and they cancel.
    Holds,
    /// Every product is zero, so it shows nothing.
    Trivial,
    /// Every polynomial is zero there, so it would hold for any terms.
    Excused,
}

pub fn held(equations: &[Equation]) -> usize {
    equations.iter().filter(|&&equation| equation == Equation::Holds).count()
}

impl Operator {
    /// From a row of the basis for `order`.
    pub fn new(row: &[u64], order: usize, modulus: Modulus) -> Self {
        let places = || (0..row.len()).filter(|&at| row[at] != 0).map(|at| (at % (order + 1), at / (order + 1)));
        let (top, power) = places().max().expect("a row of a basis is not zero");
        let degree = places().map(|(_, power)| power).max().unwrap_or(0);
        let at = |shift: usize, power: usize| row[power * (order + 1) + shift];
        let inverse = modular::inverse(at(top, power), modulus.get()).expect("the modulus is prime");
        let polynomial = |shift| (0..=degree).map(move |power| modulus.mul(at(shift, power), inverse));
        Self { order: top, degree, coefficients: (0..=top).flat_map(polynomial).collect() }
    }

    pub fn coefficients(&self) -> &[u64] {
        &self.coefficients
    }

    /// The i, the power and the value of each coefficient of a p_i that is not zero.
    pub fn monomials(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let places = self.coefficients.iter().enumerate().filter(|&(_, &value)| value != 0);
        places.map(|(place, &value)| (place / (self.degree + 1), place % (self.degree + 1), value))
    }

    /// It is the same for all but unlucky primes.
    pub fn shape(&self) -> (usize, usize, Option<usize>) {
        (self.order, self.degree, self.coefficients.iter().rposition(|&coefficient| coefficient != 0))
    }

    /// The value of each polynomial in the equation at a position.
    pub fn at(&self, terms: &Residues, position: usize) -> Vec<u64> {
        let (modulus, point) = (terms.modulus, terms.point(position));
        let powers = std::iter::successors(Some(1), |&power| Some(modulus.mul(power, point)));
        let powers = Vec::from_iter(powers.take(self.degree + 1));
        self.coefficients.chunks(self.degree + 1).map(|polynomial| modulus.dot(polynomial, &powers)).collect()
    }

    pub fn equations(&self, terms: &Residues) -> Vec<Equation> {
        let judge = |(position, window): (usize, &[u64])| {
            let values = self.at(terms, position);
            if terms.modulus.dot(&values, window) != 0 {
                Equation::Fails
            } else if values.iter().zip(window).any(|(&value, &term)| value != 0 && term != 0) {
                Equation::Holds
            } else if values.iter().any(|&value| value != 0) {
                Equation::Trivial
            } else {
                Equation::Excused
            }
        };
        terms.values.windows(self.order + 1).enumerate().map(judge).collect()
    }

    /// Adds terms until there are `length`, or the last polynomial is zero, or the indices would repeat.
    pub fn extend(&self, terms: &mut Residues, length: usize) {
        let (modulus, prime) = (terms.modulus, terms.modulus.get());
        while terms.values.len() < length && (terms.values.len() as u64) < prime - 1 {
            let position = terms.values.len() - self.order;
            let values = self.at(terms, position);
            let Some(inverse) = modular::inverse(values[self.order], prime) else { return };
            let rest = modulus.dot(&values, &terms.values[position..]);
            terms.values.push(modular::sub(0, modulus.mul(rest, inverse), prime));
        }
    }
}
