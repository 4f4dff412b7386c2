//! Writing polynomials, and sums of their products with other things.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::integer::{primitive, quotient};
use super::{Field, Ratio, rational_roots};

/// Nobody reads a larger polynomial, so its factors are not sought.
const SMALL_DEGREE: usize = 48;
const SMALL_BITS: u64 = 192;

/// A part of a sum.
pub struct Summand {
    is_subtracted: bool,
    text: String,
}

#[derive(Clone, Copy)]
pub struct Notation {
    pub variable: &'static str,
    pub times: &'static str,
    /// What stands before an exponent, and after it.
    pub power: [&'static str; 2],
    /// Whether the linear factors of a small polynomial are taken out.
    pub is_factored: bool,
}

impl Notation {
    pub const TEXT: Self = Self { variable: "x", times: " ", power: ["^", ""], is_factored: false };
    pub const STARRED: Self = Self { times: "*", ..Self::TEXT };

    pub fn raised(self, base: &str, exponent: usize) -> String {
        let [before, after] = self.power;
        match exponent {
            0 => String::new(),
            1 => base.into(),
            _ => format!("{base}{before}{exponent}{after}"),
        }
    }

    /// With the highest power first, and not factored.
    pub fn polynomial(self, coefficients: &[BigInt]) -> String {
        sum(self.monomials(coefficients).rev())
    }

    /// With the lowest power first.
    pub fn series(self, coefficients: &[BigInt]) -> String {
        sum(self.monomials(coefficients))
    }

    /// A polynomial times `other`, which may be empty. `None` if it is zero.
    pub fn product(self, coefficients: &[BigInt], other: &str) -> Option<Summand> {
        let degree = coefficients.iter().rposition(|value| !value.is_zero())?;
        let is_subtracted = coefficients[degree].is_negative();
        let size = Vec::from_iter(coefficients[..=degree].iter().map(|v| if is_subtracted { -v } else { v.clone() }));
        let mut factors =
            if self.is_factored && is_small(&size) { self.factors(&size) } else { vec![self.factor(&size)] };
        factors.push(other.into());
        Some(Summand { is_subtracted, text: self.join(&factors) })
    }

    fn monomials(self, coefficients: &[BigInt]) -> impl DoubleEndedIterator<Item = Summand> {
        coefficients.iter().enumerate().filter(|(_, value)| !value.is_zero()).map(move |(power, value)| Summand {
            is_subtracted: value.is_negative(),
            text: self.join(&[value.abs().to_string(), self.raised(self.variable, power)]),
        })
    }

    fn join(self, factors: &[String]) -> String {
        let shown = Vec::from_iter(factors.iter().map(String::as_str).filter(|&factor| !matches!(factor, "" | "1")));
        if shown.is_empty() { "1".into() } else { shown.join(self.times) }
    }

    /// In brackets, if it is a sum.
    fn factor(self, coefficients: &[BigInt]) -> String {
        let text = self.polynomial(coefficients);
        if coefficients.iter().filter(|value| !value.is_zero()).count() > 1 { format!("({text})") } else { text }
    }

    /// The content, the linear factors, and what is left.
    fn factors(self, coefficients: &[BigInt]) -> Vec<String> {
        let mut rest = primitive(coefficients);
        let mut factors = vec![(&coefficients[rest.len() - 1] / &rest[rest.len() - 1]).to_string()];
        let field = Field::for_polynomial(&rest);
        let mut roots = rational_roots(field, &field.reduce(&rest));
        roots.sort_by_key(|root| (root.numerator != 0, root.denominator, -root.numerator));
        roots.dedup();
        for Ratio { numerator, denominator } in roots {
            let linear = [-numerator, denominator].map(BigInt::from);
            let mut exponent = 0;
            while let Some(smaller) = quotient(&rest, &linear) {
                rest = smaller;
                exponent += 1;
            }
            factors.push(self.raised(&self.factor(&linear), exponent));
        }
        if rest.len() > 1 || !rest[0].is_one() {
            factors.push(self.factor(&rest));
        }
        factors
    }
}

pub fn is_small(coefficients: &[BigInt]) -> bool {
    coefficients.len() <= SMALL_DEGREE + 1 && coefficients.iter().all(|value| value.bits() <= SMALL_BITS)
}

pub fn sum(summands: impl IntoIterator<Item = Summand>) -> String {
    let mut sum = String::new();
    for Summand { is_subtracted, text } in summands {
        sum += match (sum.is_empty(), is_subtracted) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        sum += &text;
    }
    if sum.is_empty() { "0".into() } else { sum }
}

/// With commas between them.
pub fn list(values: impl IntoIterator<Item = impl ToString>) -> String {
    Vec::from_iter(values.into_iter().map(|value| value.to_string())).join(", ")
}

/// A variable plus a number.
pub fn offset(variable: &str, by: i64) -> String {
    if by == 0 { variable.into() } else { format!("{variable}{by:+}") }
}
