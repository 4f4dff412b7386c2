//! A whole number, in binary or in decimal.

use std::fmt;
use std::sync::OnceLock;

use num_bigint::BigUint;
use turanga_core::{Result, bail};
use turanga_crt::to_decimal;

/// A count, held in binary as it was computed, or in decimal as it was saved.
///
/// Conversion takes time, so the other form is made on first use and then kept. A count displays as its digits, and
/// compares equal to a string of them.
#[derive(Clone)]
pub struct Natural {
    value: OnceLock<BigUint>,
    digits: OnceLock<String>,
}

impl Natural {
    pub(crate) fn from_digits(digits: String) -> Result<Self> {
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            bail!(Io, "a saved count is not a number; run the sweep in a new folder");
        }
        Ok(Self::of_digits(digits))
    }

    /// The caller vouches for them.
    pub(crate) fn of_digits(digits: String) -> Self {
        Self { value: OnceLock::new(), digits: digits.into() }
    }

    /// The count as a big integer.
    pub fn value(&self) -> &BigUint {
        self.value.get_or_init(|| self.digits().parse().expect("the digits were checked"))
    }

    /// The count's decimal digits.
    pub fn digits(&self) -> &str {
        if let Some(digits) = self.digits.get() {
            return digits;
        }
        // The conversion calls rayon, so no lock may be held meanwhile.
        let digits = to_decimal(self.value());
        self.digits.get_or_init(|| digits)
    }

    /// The common logarithm, or `None` for zero. The result is finite however large the count is.
    pub fn log10(&self) -> Option<f64> {
        if let Some(value) = self.value.get() {
            return log10(value);
        }
        let digits = self.digits();
        let (head, tail) = digits.split_at(digits.len().min(f64::DIGITS as usize + 2));
        head.parse::<f64>().ok().filter(|&head| head > 0.0).map(|head| head.log10() + tail.len() as f64)
    }

    pub(crate) fn into_value(mut self) -> BigUint {
        self.value.take().unwrap_or_else(|| self.value().clone())
    }
}

/// The common logarithm of a number that may be far too large for an `f64`. `None` for zero.
pub fn log10(number: &BigUint) -> Option<f64> {
    let dropped = number.bits().saturating_sub(64);
    Some(((number >> dropped).iter_u64_digits().next()? as f64).log10() + dropped as f64 * std::f64::consts::LOG10_2)
}

impl From<BigUint> for Natural {
    fn from(value: BigUint) -> Self {
        Self { value: value.into(), digits: OnceLock::new() }
    }
}

impl From<Natural> for String {
    fn from(mut number: Natural) -> Self {
        number.digits.take().unwrap_or_else(|| to_decimal(number.value()))
    }
}

impl PartialEq for Natural {
    fn eq(&self, other: &Self) -> bool {
        self.value() == other.value()
    }
}

impl Eq for Natural {}

impl PartialEq<&str> for Natural {
    fn eq(&self, digits: &&str) -> bool {
        self.digits() == *digits
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad_integral(true, "", self.digits())
    }
}

impl fmt::Debug for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
