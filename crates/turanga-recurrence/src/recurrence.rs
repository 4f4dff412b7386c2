//! A sequence held as its rational generating function.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

/// The shortest linear recurrence of a sequence of counts, such as a(t) = 24 a(t-2) - 112 a(t-4), with its generating
/// function in lowest terms. `Counter::recurrence` finds and proves one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    numerator: Vec<BigInt>,
    denominator: Vec<BigInt>,
    signature: Vec<BigInt>,
    /// The index of the first term.
    offset: usize,
}

impl Recurrence {
    /// The polynomials are coprime, lowest power first, and the denominator starts with 1.
    pub(crate) fn new(numerator: Vec<BigInt>, denominator: Vec<BigInt>) -> Self {
        let denominator = trimmed(denominator);
        let signature = denominator[1..].iter().map(|coefficient| -coefficient).collect();
        Self { numerator: trimmed(numerator), denominator, signature, offset: 0 }
    }

    /// Adds `offset` to the index of every term, which multiplies the generating function by `x^offset`.
    #[must_use]
    pub fn shifted(mut self, offset: u16) -> Self {
        self.numerator.splice(..0, vec![BigInt::ZERO; offset.into()]);
        Self { numerator: trimmed(self.numerator), offset: self.offset + usize::from(offset), ..self }
    }

    /// The coefficients `s` in `a(t) = s[0] a(t-1) + s[1] a(t-2) + ...`, which the OEIS calls the signature. The last
    /// is not zero. The slice is empty if the sequence is eventually zero.
    pub fn signature(&self) -> &[BigInt] {
        &self.signature
    }

    /// The first `t` from which the recurrence holds: the larger of the numerator's degree plus one, and the order plus
    /// the index of the first term.
    pub fn valid_from(&self) -> usize {
        (self.offset + self.order()).max(self.numerator.len())
    }

    /// The coefficients of the generating function's numerator, lowest power first. The slice is empty if every term is
    /// zero.
    pub fn numerator(&self) -> &[BigInt] {
        &self.numerator
    }

    /// The coefficients of the generating function's denominator, lowest power first. The first is 1.
    pub fn denominator(&self) -> &[BigInt] {
        &self.denominator
    }

    /// The order of the recurrence, which is the length of its [signature](Self::signature).
    pub fn order(&self) -> usize {
        self.signature.len()
    }

    /// The largest `g` such that the denominator is a polynomial in `x^g`, or 1 for a constant.
    ///
    /// Every `g`-th term then obeys a recurrence of `1 / g` the order.
    pub fn period(&self) -> usize {
        period(&self.denominator)
    }

    /// The growth rate: the largest absolute value of a characteristic root, to about 15 digits, or 0 if the sequence
    /// is eventually zero.
    pub fn growth(&self) -> f64 {
        crate::growth::growth(&self.denominator, self.period())
    }

    /// The recurrence of `a(0) + ... + a(t)`.
    pub fn partial_sums(&self) -> Self {
        // Divide by 1 - x, which cancels exactly when the numerator vanishes at 1.
        let running_sum = |sum: &mut BigInt, coefficient: &BigInt| {
            *sum += coefficient;
            Some(sum.clone())
        };
        let quotient: Vec<BigInt> = self.numerator.iter().scan(BigInt::ZERO, running_sum).collect();
        if quotient.last().is_none_or(Zero::is_zero) {
            return Self { offset: self.offset, ..Self::new(quotient, self.denominator.clone()) };
        }
        let zero = [BigInt::ZERO];
        let shifted = zero.iter().chain(&self.denominator);
        let denominator = self.denominator.iter().chain(&zero).zip(shifted).map(|(a, b)| a - b).collect();
        Self { offset: self.offset, ..Self::new(self.numerator.clone(), denominator) }
    }
}

/// The greatest common divisor of the powers that occur in `polynomial`, or 1 for a constant.
pub fn period(polynomial: &[BigInt]) -> usize {
    (0..polynomial.len())
        .filter(|&power| !polynomial[power].is_zero())
        .fold(0, |period, power| power.gcd(&period))
        .max(1)
}

fn trimmed(mut polynomial: Vec<BigInt>) -> Vec<BigInt> {
    while polynomial.pop_if(|last| last.is_zero()).is_some() {}
    polynomial
}

#[cfg(test)]
pub fn from_small(numerator: &[i64], denominator: &[i64]) -> Recurrence {
    let big = |polynomial: &[i64]| polynomial.iter().copied().map(BigInt::from).collect();
    Recurrence::new(big(numerator), big(denominator))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn partial_sums_stay_in_lowest_terms() {
        assert_eq!(from_small(&[1], &[1, -2]).partial_sums(), from_small(&[1], &[1, -3, 2]));
        assert_eq!(from_small(&[1, -1], &[1, -2]).partial_sums(), from_small(&[1], &[1, -2]));
        assert_eq!(from_small(&[1], &[1]).partial_sums(), from_small(&[1], &[1, -1]));
        assert_eq!(from_small(&[], &[1]).partial_sums(), from_small(&[], &[1]));
    }
}
