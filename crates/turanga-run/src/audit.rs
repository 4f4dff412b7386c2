//! Checking a recurrence and its terms by a route that shares nothing with the one that made them.
//!
//! The first terms come from powers of the class matrix, not from a stencil. They must obey the recurrence, for as long
//! as the proof asks. A later term is then a combination of them, with the coefficients of x^t modulo the
//! characteristic polynomial, which are found here by schoolbook arithmetic. All of it is modulo fresh primes, or
//! modulo the user's number where the term is known only modulo that.

use num_bigint::{BigInt, BigUint, Sign};
use turanga_core::task::Tracker;
use turanga_core::{Classes, Result, Tally, bail};
use turanga_crt::modular::{self, Modulus};
use turanga_crt::primes_below;
use turanga_recurrence::Recurrence;

/// No engine's primes are this large.
const FRESH_PRIME_BITS: u32 = 62;

/// A matrix whose powers count the walks.
pub(crate) enum Matrix<'a> {
    Classes(&'a Classes),
    /// One class, with every move.
    Free {
        starts: u128,
        moves: u64,
    },
}

pub(crate) enum Audit {
    Word(Auditor<Modulus>),
    Big(Auditor<BigUint>),
}

impl Audit {
    pub fn new(
        recurrence: &Recurrence,
        matrix: &Matrix<'_>,
        cumulative: bool,
        modulus: Option<&BigUint>,
        tracker: &Tracker,
    ) -> Result<Self> {
        let fresh = || primes_below(FRESH_PRIME_BITS).next().map(BigUint::from).unwrap_or_default();
        let modulus = modulus.cloned().unwrap_or_else(fresh);
        Ok(match u64::try_from(&modulus).ok().and_then(Modulus::new) {
            Some(word) => Self::Word(Auditor::new(word, recurrence, matrix, cumulative, tracker)?),
            None => Self::Big(Auditor::new(modulus, recurrence, matrix, cumulative, tracker)?),
        })
    }

    pub fn check(&mut self, step: u64, count: &BigUint, tracker: &Tracker) -> Result<()> {
        let agrees = match self {
            Self::Word(auditor) => auditor.term(step, tracker)? == auditor.ring.reduce(count),
            Self::Big(auditor) => auditor.term(step, tracker)? == auditor.ring.reduce(count),
        };
        if !agrees {
            bail!(
                Mismatch,
                "the recurrence and the class matrix disagree at {step} steps; do not trust this machine's results"
            );
        }
        Ok(())
    }
}

pub(crate) trait Ring {
    type Element: Clone + Default + PartialEq;

    fn reduce(&self, value: &BigUint) -> Self::Element;
    fn negate(&self, value: &Self::Element) -> Self::Element;
    /// `sum += a * b`
    fn add_product(&self, sum: &mut Self::Element, a: &Self::Element, b: &Self::Element);

    fn signed(&self, value: &BigInt) -> Self::Element {
        let size = self.reduce(value.magnitude());
        if value.sign() == Sign::Minus { self.negate(&size) } else { size }
    }

    fn dot(&self, a: &[Self::Element], b: &[Self::Element]) -> Self::Element {
        let mut sum = Self::Element::default();
        a.iter().zip(b).for_each(|(a, b)| self.add_product(&mut sum, a, b));
        sum
    }
}

impl Ring for Modulus {
    type Element = u64;

    fn reduce(&self, value: &BigUint) -> u64 {
        self.reduce_digits(value.iter_u64_digits())
    }

    fn negate(&self, value: &u64) -> u64 {
        modular::sub(0, *value, self.get())
    }

    fn add_product(&self, sum: &mut u64, a: &u64, b: &u64) {
        *sum = self.mul_add(*a, *b, *sum);
    }
}

impl Ring for BigUint {
    type Element = BigUint;

    fn reduce(&self, value: &BigUint) -> BigUint {
        value % self
    }

    fn negate(&self, value: &BigUint) -> BigUint {
        (self - value) % self
    }

    fn add_product(&self, sum: &mut BigUint, a: &BigUint, b: &BigUint) {
        *sum = (&*sum + a * b) % self;
    }
}

pub(crate) struct Auditor<R: Ring> {
    ring: R,
    /// a(t + L) is the dot product of these L with a(t), ..., a(t + L - 1), for every t from 0.
    taps: Vec<R::Element>,
    first_terms: Vec<R::Element>,
    /// a(`step`) is the dot product of this with the first terms.
    power: Vec<R::Element>,
    step: u64,
}

impl<R: Ring> Auditor<R> {
    fn new(ring: R, recurrence: &Recurrence, matrix: &Matrix<'_>, cumulative: bool, tracker: &Tracker) -> Result<Self> {
        let mut taps: Vec<_> = recurrence.signature().iter().map(|tap| ring.signed(tap)).collect();
        taps.resize(recurrence.valid_from().max(1), R::Element::default());
        taps.reverse();
        let size = if let Matrix::Classes(classes) = matrix { classes.reachable() + 1 } else { 1 };
        let mut terms = matrix_terms(&ring, matrix, taps.len() + size + 1, tracker)?;
        if cumulative {
            let one = ring.reduce(&1u8.into());
            for step in 1..terms.len() {
                let before = terms[step - 1].clone();
                ring.add_product(&mut terms[step], &before, &one);
            }
        }
        // The denominator times the series has to leave the numerator: the recurrence, and its first terms too.
        let denominator: Vec<_> = recurrence.denominator().iter().map(|coefficient| ring.signed(coefficient)).collect();
        let newest_first: Vec<_> = terms.iter().rev().cloned().collect();
        for step in 0..terms.len() {
            let numerator = recurrence.numerator().get(step).map(|coefficient| ring.signed(coefficient));
            if ring.dot(&denominator, &newest_first[terms.len() - 1 - step..]) != numerator.unwrap_or_default() {
                bail!(
                    Mismatch,
                    "the recurrence does not fit the class matrix at {step} steps; do not trust this machine's results"
                );
            }
        }
        let mut auditor = Self { power: Vec::new(), step: 0, ring, taps, first_terms: terms };
        auditor.leap(0, tracker)?;
        Ok(auditor)
    }

    fn term(&mut self, step: u64, tracker: &Tracker) -> Result<R::Element> {
        let leap_in_steps = 2 * self.taps.len() as u64 * u64::from(step.max(2).ilog2());
        match step.checked_sub(self.step).filter(|&gap| gap <= leap_in_steps) {
            Some(gap) => (0..gap).for_each(|_| self.times_x()),
            None => self.leap(step, tracker)?,
        }
        self.step = step;
        Ok(self.ring.dot(&self.power, &self.first_terms))
    }

    fn leap(&mut self, step: u64, tracker: &Tracker) -> Result<()> {
        self.power = vec![R::Element::default(); self.taps.len()];
        self.power[0] = self.ring.reduce(&1u8.into());
        for bit in (0..u64::BITS - step.leading_zeros()).rev() {
            tracker.advance(0.0)?;
            // Squaring by Horner's rule.
            let factor = std::mem::replace(&mut self.power, vec![R::Element::default(); self.taps.len()]);
            for coefficient in factor.iter().rev() {
                self.times_x();
                self.power
                    .iter_mut()
                    .zip(&factor)
                    .for_each(|(sum, term)| self.ring.add_product(sum, coefficient, term));
            }
            if step >> bit & 1 == 1 {
                self.times_x();
            }
        }
        Ok(())
    }

    fn times_x(&mut self) {
        self.power.rotate_right(1);
        let overflow = std::mem::take(&mut self.power[0]);
        self.power.iter_mut().zip(&self.taps).for_each(|(sum, tap)| self.ring.add_product(sum, &overflow, tap));
    }
}

/// The first `count` counts of walks, by multiplying with the matrix again and again.
fn matrix_terms<R: Ring>(ring: &R, matrix: &Matrix<'_>, count: usize, tracker: &Tracker) -> Result<Vec<R::Element>> {
    let number = |value: u128| ring.reduce(&value.into());
    let (entries, columns) = match *matrix {
        Matrix::Free { starts, moves } => (vec![(0, 0, number(moves.into()))], vec![(vec![starts], vec![1])]),
        Matrix::Classes(classes) => {
            let widened = |column: &[u64]| Vec::from_iter(column.iter().map(|&entry| u128::from(entry)));
            let alone = |class| Vec::from_iter((0..classes.sizes().len()).map(|other| u128::from(other == class)));
            let columns: Vec<_> = match classes.tally() {
                Tally::Trace => (0..classes.sizes().len()).map(|class| (alone(class), alone(class))).collect(),
                _ => vec![(widened(classes.starts()), widened(classes.ends()))],
            };
            (
                classes.transitions().iter().map(|entry| (entry.from, entry.to, number(entry.moves.into()))).collect(),
                columns,
            )
        }
    };
    let is_late = matches!(matrix, Matrix::Classes(classes) if classes.tally() == Tally::Outside);
    let mut terms = vec![R::Element::default(); count];
    for (starts, ends) in columns {
        let [mut walks, ends] = [starts, ends].map(|column| Vec::from_iter(column.into_iter().map(number)));
        for term in &mut terms[usize::from(is_late)..] {
            walks.iter().zip(&ends).for_each(|(walks, end)| ring.add_product(term, walks, end));
            let mut next = vec![R::Element::default(); walks.len()];
            entries.iter().for_each(|(from, to, moves)| ring.add_product(&mut next[*to], &walks[*from], moves));
            walks = next;
            tracker.advance(0.0)?;
        }
    }
    Ok(terms)
}

#[cfg(test)]
mod tests {
    use turanga_core::ErrorKind;

    use super::*;
    use crate::derive::geometric;

    #[test]
    fn a_wrong_term_and_a_wrong_recurrence_are_both_caught() {
        let (tracker, matrix) = (Tracker::default(), Matrix::Free { starts: 2, moves: 3 });
        let count = BigUint::from(3u8).pow(500) * 2u8;
        for modulus in [None, Some(BigUint::from(1000u32)), Some(BigUint::from(10u8).pow(30))] {
            let audit = |starts, moves| {
                Audit::new(&geometric(starts, moves).unwrap(), &matrix, false, modulus.as_ref(), &tracker)
            };
            assert_eq!(audit(2, 3).unwrap().check(500, &count, &tracker), Ok(()));
            assert_eq!(
                audit(2, 3).unwrap().check(500, &(&count + 1u8), &tracker).unwrap_err().kind(),
                ErrorKind::Mismatch
            );
            assert!(audit(2, 4).is_err() && audit(1, 3).is_err());
        }
    }
}
