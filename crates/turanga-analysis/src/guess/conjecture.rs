//! An equation that was guessed.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::found::Found;
use super::terms::MAX_SERIES_OFFSET;
use super::{Kind, Terms};

/// A guessed equation: polynomials p_0 to p_r that make an equation of some [`Kind`] hold for the given terms.
///
/// Nothing proves the equation for later terms. A conjecture displays as its equation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conjecture {
    kind: Kind,
    coefficients: Vec<Vec<BigInt>>,
    checked: usize,
    valid_from: i64,
    initial: Terms,
    /// The index of the last given term.
    pub(super) last: i64,
    /// In an equation for a series, a(n) first occurs at the power n + lag.
    pub(super) lag: i64,
}

impl Conjecture {
    pub(super) fn new(kind: Kind, terms: &Terms, found: &Found, coefficients: &[BigInt]) -> Self {
        let first = i64::from(terms.first());
        // A series is searched from the power 0.
        let before_first = if kind == Kind::Recurrence { 0 } else { first as usize };
        Self {
            kind,
            coefficients: coefficients.chunks(found.operator.degree + 1).map(trimmed).collect(),
            checked: found.checked,
            valid_from: first + found.start as i64,
            initial: terms.prefix(found.initial.saturating_sub(before_first).max(1)),
            last: first + terms.values().len() as i64 - 1,
            lag: found.lag,
        }
    }

    /// The kind of equation: a recurrence, a differential equation or an algebraic equation.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The order of the equation: the index r of its last polynomial.
    pub fn order(&self) -> usize {
        self.coefficients.len() - 1
    }

    /// The greatest degree among the polynomials.
    pub fn degree(&self) -> usize {
        self.coefficients.iter().map(|polynomial| polynomial.len() - 1).max().unwrap_or(0)
    }

    /// The coefficients of each p_i, lowest power first. The integers have no common factor, and the last is positive.
    /// Modulo a prime they are residues, and the last is 1.
    pub fn coefficients(&self) -> &[Vec<BigInt>] {
        &self.coefficients
    }

    /// The number of checks passed: equations that held without being used to find the conjecture. An equation in which
    /// every product is zero does not count.
    pub fn checked(&self) -> usize {
        self.checked
    }

    /// The least n from which a recurrence holds: the first term's index, unless the first terms are irregular.
    pub fn valid_from(&self) -> i64 {
        self.valid_from
    }

    /// The initial terms, from which the equation gives all the other terms that it was guessed from.
    pub fn initial(&self) -> &Terms {
        &self.initial
    }

    /// The c_1 to c_r of a(n) = c_1 a(n-1) + ... + c_r a(n-r). Returns `None` unless the equation is a recurrence with
    /// constant coefficients.
    pub fn signature(&self) -> Option<Terms> {
        let denominator = self.reversed_constants()?;
        let fractions = denominator[1..].iter().map(|value| (self.reduced(-value), denominator[0].clone()));
        Terms::fractions(1, fractions).ok()
    }

    /// The numerator and the denominator of the sum of a(n) x^n, lowest power first. Returns `None` unless the equation
    /// is a recurrence with constant coefficients and the first index is from -1000 to 1000.
    pub fn generating_function(&self) -> Option<[Vec<BigInt>; 2]> {
        let below = self.reversed_constants()?;
        let first = self.initial.first();
        if first.unsigned_abs() > MAX_SERIES_OFFSET {
            return None;
        }
        let terms = self.initial.values();
        let product = |end: usize| terms[..end].iter().rev().zip(&below).map(|(term, factor)| term * factor).sum();
        let above = Vec::from_iter((1..=terms.len()).map(|end| self.reduced(product(end))));
        let below = Vec::from_iter(below.iter().map(|value| value * self.initial.denominator()));
        let common = below.iter().chain(&above).fold(BigInt::ZERO, |common, value| {
            if common.is_positive() { common.gcd(&(value % &common)) } else { value.abs() }
        });
        let side = |values: Vec<BigInt>, power: i32| {
            let zeros = std::iter::repeat_n(BigInt::ZERO, power.max(0) as usize);
            trimmed(&Vec::from_iter(zeros.chain(values.into_iter().map(|value| value / &common))))
        };
        Some([side(above, first), side(below, -first)])
    }

    fn reversed_constants(&self) -> Option<Vec<BigInt>> {
        let is_constant = self.kind == Kind::Recurrence && self.degree() == 0;
        is_constant.then(|| self.coefficients.iter().rev().map(|polynomial| polynomial[0].clone()).collect())
    }

    /// Its least residue, if there is a modulus.
    pub(super) fn reduced(&self, value: BigInt) -> BigInt {
        match self.initial.modulus() {
            Some(prime) => value.mod_floor(&prime.into()),
            None => value,
        }
    }
}

fn trimmed(polynomial: &[BigInt]) -> Vec<BigInt> {
    polynomial[..=polynomial.iter().rposition(|value| !value.is_zero()).unwrap_or(0)].to_vec()
}
