//! The chance that a random walk is one of those counted.

use std::fmt;
use std::sync::OnceLock;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Pow, Zero};
use turanga_core::Result;
use turanga_core::text::format_fraction;

use crate::Natural;

/// An exact probability, as a fraction in lowest terms. It displays as `1/16`.
#[derive(Clone, Debug)]
pub struct Probability {
    numerator: Natural,
    denominator: Natural,
    decimal: OnceLock<String>,
}

impl Probability {
    fn reduced(numerator: BigUint, denominator: BigUint) -> Self {
        Self { numerator: numerator.into(), denominator: denominator.into(), decimal: OnceLock::new() }
    }

    /// From the fraction and the decimal, as they were printed.
    pub(crate) fn from_digits([fraction, decimal]: [String; 2]) -> Result<Self> {
        let (numerator, denominator) = fraction.split_once('/').unwrap_or((&fraction, "1"));
        Ok(Self {
            numerator: Natural::from_digits(numerator.into())?,
            denominator: Natural::from_digits(denominator.into())?,
            decimal: decimal.into(),
        })
    }

    /// `count / (starts * moves^steps)`.
    pub(crate) fn new(count: &BigUint, starts: u128, moves: u64, steps: u64) -> Self {
        Self::of_factors(count, starts, &factors(moves), steps)
    }

    /// `count / (starts * moves^steps)`, where `factors` holds the primes of `moves` and their exponents.
    pub(crate) fn of_factors(count: &BigUint, starts: u128, factors: &[(u64, u64)], steps: u64) -> Self {
        if count.is_zero() {
            return Self::reduced(BigUint::ZERO, BigUint::one());
        }
        // A general gcd is quadratic. The denominator's primes are few and small, so they are cancelled one by one.
        let common = (count % starts).gcd(&starts.into());
        let mut numerator = count / &common;
        let mut denominator = BigUint::from(starts) / common;
        for &(prime, exponent) in factors {
            let left = exponent * steps - cancel(&mut numerator, prime, exponent * steps);
            denominator = if prime == 2 { denominator << left } else { denominator * BigUint::from(prime).pow(left) };
        }
        Self::reduced(numerator, denominator)
    }

    /// The numerator.
    pub fn numerator(&self) -> &BigUint {
        self.numerator.value()
    }

    /// The denominator.
    pub fn denominator(&self) -> &BigUint {
        self.denominator.value()
    }

    /// The value in decimal, rounded to 15 significant digits if it has more. A value below 0.0001 is written like
    /// `2.5e-5000`. The digits are computed in integers, so they are right however small the value is.
    pub fn decimal(&self) -> String {
        self.decimal.get_or_init(|| format_fraction(self.numerator(), self.denominator())).clone()
    }

    /// The common logarithm, or `None` for zero. The result is finite however small the probability is.
    pub fn log10(&self) -> Option<f64> {
        Some(self.numerator.log10()? - self.denominator.log10()?)
    }

    pub(crate) fn write_digits(&self) {
        self.numerator.digits();
        self.denominator.digits();
        self.decimal();
    }
}

impl PartialEq for Probability {
    fn eq(&self, other: &Self) -> bool {
        self.numerator == other.numerator && self.denominator == other.denominator
    }
}

impl Eq for Probability {}

/// The primes of a number, each with its exponent.
pub(crate) fn factors(mut rest: u64) -> Vec<(u64, u64)> {
    let mut factors = Vec::new();
    let mut prime = 1;
    while rest > 1 {
        prime = if prime * prime < rest { prime + 1 } else { rest };
        let mut exponent = 0;
        while rest.is_multiple_of(prime) {
            (rest, exponent) = (rest / prime, exponent + 1);
        }
        factors.extend((exponent > 0).then_some((prime, exponent)));
    }
    factors
}

/// Divides out `prime` up to `most` times, in doubling and then halving strides, and says how often.
fn cancel(number: &mut BigUint, prime: u64, most: u64) -> u64 {
    if prime == 2 {
        let times = number.trailing_zeros().unwrap_or(0).min(most);
        *number >>= times;
        return times;
    }
    let mut times = 0;
    let mut stride = 1;
    while stride > 0 && times < most {
        stride = stride.min(most - times);
        match number.div_rem(&BigUint::from(prime).pow(stride)) {
            (quotient, remainder) if remainder.is_zero() => {
                (*number, times, stride) = (quotient, times + stride, 2 * stride)
            }
            _ => stride /= 2,
        }
    }
    times
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.numerator, self.denominator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_are_in_lowest_terms() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let starts = rng.u128(1..40);
            let moves = rng.u64(1..40);
            let steps = rng.u64(0..30);
            let all = BigUint::from(moves).pow(steps) * starts;
            let count = BigUint::from(rng.u8(1..40)).pow(rng.u32(..30)) * rng.u8(..) % (&all + 1u8);
            let common = count.gcd(&all);
            let reduced = Probability::new(&count, starts, moves, steps);
            assert_eq!((reduced.numerator(), reduced.denominator()), (&(count / &common), &(all / common)));
        }
    }

    #[test]
    fn decimals_are_rightly_rounded() {
        let decimal = |count: u64, moves, steps| Probability::new(&count.into(), 1, moves, steps).decimal();
        assert_eq!([decimal(0, 8, 2), decimal(64, 8, 2), decimal(4, 8, 2)], ["0", "1", "0.0625"]);
        assert_eq!(
            [decimal(2, 3, 1), decimal(1, 10, 4), decimal(25, 10, 5001)],
            ["0.666666666666667", "0.0001", "2.5e-5000"]
        );
        assert_eq!(decimal(u64::MAX, 2, 64), "1.00000000000000");
        let of = |numerator: u64, denominator: u64| format_fraction(&numerator.into(), &denominator.into());
        assert_eq!(
            [of(1200, 1), of(62, 43), of(25, 2), of(10u64.pow(16), 3)],
            ["1200", "1.44186046511628", "12.5", "3.33333333333333e15"]
        );
        // The least subnormal double, 4.9406564584124654e-324.
        assert_eq!(decimal(1, 2, 1074), "4.94065645841247e-324");
    }
}
