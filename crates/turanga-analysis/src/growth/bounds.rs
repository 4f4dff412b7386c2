//! Proven bounds on the largest eigenvalue, from any positive vector. Below, u is 2^-53, the most that one operation
//! is off by in proportion.

use std::fmt;

use super::wide::Wide;
use crate::graph::Graph;

/// The significant digits that are sought.
pub const DIGITS: usize = 12;

/// The factor by which counts grow with each step in the long run, between proven bounds. `Counter::growth` computes
/// one, and has an example.
///
/// A rate displays 12 significant digits, or fewer when the bounds straddle a rounding boundary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Growth {
    lower: f64,
    upper: f64,
}

impl Growth {
    /// A lower bound on the rate, which allows for all rounding errors.
    pub fn lower(&self) -> f64 {
        self.lower
    }

    /// An upper bound on the rate, which allows for all rounding errors.
    pub fn upper(&self) -> f64 {
        self.upper
    }

    /// The midpoint of the bounds.
    pub fn value(&self) -> f64 {
        self.lower.midpoint(self.upper)
    }

    /// The bounds with as many digits as are displayed, the lower rounded down and the upper rounded up.
    pub fn decimal_bounds(&self) -> [String; 2] {
        [(self.lower, false), (self.upper, true)].map(|(bound, is_upper)| {
            // A bound is 0 or at least 1/2, so these are all its digits.
            let (exact, digits) = (format!("{bound:.70e}").replace('.', ""), self.digits().max(1));
            let (mantissa, exponent) = exact.split_once('e').unwrap_or_default();
            let (kept, dropped) = mantissa.split_at(digits);
            let kept = kept.parse().unwrap_or(0) + u64::from(is_upper && dropped.bytes().any(|digit| digit != b'0'));
            let outward = format!("{kept}e{}", exponent.parse().unwrap_or(0) + 1 - digits as i32);
            plain(outward.parse().unwrap_or(bound), digits)
        })
    }

    pub(super) fn exactly(rate: f64) -> Self {
        Self { lower: rate, upper: rate }
    }

    /// The sums are far below 2^53, and so exact.
    pub(super) fn of_row_sums(graph: &Graph) -> Self {
        Self::spanning((0..graph.len()).map(|node| graph.row_sum(node) as f64))
    }

    /// The eigenvalue lies between the least and the greatest of (Q v) / v, by Collatz and Wielandt.
    pub(super) fn of_vector(graph: &Graph, vector: &[Wide]) -> Option<Self> {
        let Self { lower, upper } = Self::spanning(quotients(graph, vector)?.into_iter());
        // A quotient is off by under 5 u, and the margin is 8 u, less one for applying it.
        Some(Self { lower: lower * (1.0 - 4.0 * f64::EPSILON), upper: upper * (1.0 + 4.0 * f64::EPSILON) })
    }

    /// If the graph is symmetric for classes of these sizes, the eigenvalue is at least the Rayleigh quotient.
    pub(super) fn of_symmetric(graph: &Graph, vector: &[f64], size: impl Fn(usize) -> f64) -> Option<Self> {
        let wide = Vec::from_iter(vector.iter().copied().map(Wide::new));
        let (bounds, quotients) = (Self::of_vector(graph, &wide)?, quotients(graph, &wide)?);
        let share = |node: usize| size(node) * vector[node] * vector[node];
        let mean = sum((0..graph.len()).map(|node| share(node) * quotients[node])) / sum((0..graph.len()).map(share));
        // Above the line 5 + 3 + 2.1 u, below it 2 + 2.1 u, and one each for the division and the margin of 18 u.
        let lower = Some(mean * (1.0 - 9.0 * f64::EPSILON)).filter(|lower| lower.is_finite())?;
        Some(bounds.narrowed(Self { lower, ..bounds }))
    }

    fn spanning(values: impl Iterator<Item = f64>) -> Self {
        let widen = |Self { lower, upper }, value: f64| Self { lower: lower.min(value), upper: upper.max(value) };
        values.fold(Self { lower: f64::INFINITY, upper: 0.0 }, widen)
    }

    /// What two bounds on one rate come to.
    pub(super) fn narrowed(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The bounds on the greater of two rates.
    pub(super) fn max(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }

    /// In proportion to the rate.
    pub(super) fn width(self) -> f64 {
        (self.upper - self.lower) / self.upper
    }

    pub(super) fn digits(self) -> usize {
        (1..=DIGITS).rfind(|&digits| rounded(self.lower, digits) == rounded(self.upper, digits)).unwrap_or(0)
    }

    /// Whether two numbers round alike to all the digits.
    pub(super) fn agree(lower: f64, upper: f64) -> bool {
        Self { lower, upper }.digits() == DIGITS
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&plain(self.lower, self.digits().max(1)))
    }
}

/// Rounded, and without an exponent if that pads it with no zeros.
fn plain(value: f64, digits: usize) -> String {
    let scientific = rounded(value, digits);
    let exponent = scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok());
    match exponent.and_then(|exponent| usize::try_from(digits as i32 - 1 - exponent).ok()) {
        _ if value == 0.0 => "0".into(),
        Some(places) => format!("{value:.places$}"),
        None => scientific,
    }
}

/// The standard library rounds the exact value of a float.
fn rounded(value: f64, digits: usize) -> String {
    format!("{value:.*e}", digits - 1)
}

/// (Q v) / v. Each is off by two roundings of its terms, and by the error of their sum.
fn quotients(graph: &Graph, vector: &[Wide]) -> Option<Vec<f64>> {
    let quotient = |node: usize| {
        let terms = graph.row(node).map(|(target, weight)| weight as f64 * vector[target].over(vector[node]));
        Some(sum(terms)).filter(|sum| sum.is_finite() && !vector[node].is_zero())
    };
    (0..graph.len()).map(quotient).collect()
}

/// Of numbers that are not negative, off by at most u + (n u)^2 (Ogita, Rump and Oishi): under 2.1 u for 10^8 of them.
fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    let (sum, lost) = terms.fold((0.0, 0.0), |(sum, lost): (f64, f64), term| {
        let next = sum + term;
        (next, lost + (sum.max(term) - next + sum.min(term)))
    });
    sum + lost
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_digits_that_both_bounds_have_are_shown() {
        let shown = |lower, upper| Growth { lower, upper }.to_string();
        assert_eq!(shown(7.999_999_999_999_99, 8.000_000_000_000_01), "8.00000000000");
        assert_eq!(shown(9.999_999_999_999_99, 10.000_000_000_000_01), "10.0000000000");
        assert_eq!(shown(7.999_803_613_184_99, 7.999_803_613_185_01), "7.9998036132");
        assert_eq!([shown(1230.0, 1234.0), shown(0.0, 0.0)], ["1.23e3", "0"]);
    }

    #[test]
    fn bounds_are_rounded_outward() {
        let shown = |lower, upper| Growth { lower, upper }.decimal_bounds();
        assert_eq!(shown(9.999_999_999_999_99, 10.000_000_000_000_01), ["9.99999999999", "10.0000000001"]);
        assert_eq!(shown(0.999_999_999_999_999, 1.0), ["0.999999999999", "1.00000000000"]);
        assert_eq!(shown(0.0, 0.0), ["0", "0"]);
    }
}
