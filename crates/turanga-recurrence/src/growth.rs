//! The growth rate: the largest root of the characteristic polynomial, found in exact arithmetic.
//!
//! The terms are non-negative, so by Pringsheim's theorem the largest modulus `r` of a root is itself a root. Hence:
//!
//! - `x > r` exactly when all derivatives are positive at `x`. If so, there is no root from `x` on. Conversely, the
//!   polynomial shifted by `x` has its roots in the left half-plane, and so has positive coefficients.
//! - For `x > r`, each of the `d` summands of `f'/f = sum of 1 / (x - root)` has a real part between 0 and
//!   `1 / (x - r)`, which `r` attains. So Newton's step never passes `r`, and covers at least `1 / d` of the way.
//!
//! The first fact brings a bisection close, and the second finishes, whatever the root's multiplicity.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use num_bigint::BigInt;

use crate::ring::to_dashu;

/// Newton's method stops within `d` units of this binary place, and the root is at least 1.
const FRACTION_BITS: usize = 72;

/// Below the root, one of this many derivatives is nearly always negative.
const QUICK_DERIVATIVES: usize = 8;

/// The growth rate of a non-negative sequence with this denominator, a polynomial in `x^period`.
pub fn growth(denominator: &[BigInt], period: usize) -> f64 {
    let characteristic: Vec<IBig> = denominator.iter().step_by(period).map(to_dashu).collect();
    let degree = characteristic.len() - 1;
    if degree == 0 {
        return 0.0;
    }

    // Testing every derivative is dear, so it first checks the outcome of a search that tests few.
    let coarse = FixedPoint::new(&characteristic, degree.ilog2() as usize);
    let guess = coarse.bisect(QUICK_DERIVATIVES);
    let above = if coarse.is_rising(&guess, degree) { guess } else { coarse.bisect(degree) };

    let root = descend(&characteristic, above << (FRACTION_BITS - coarse.fraction_bits));

    // The root is the growth rate to the power `period`, which may be past the range of `f64`.
    let excess_bits = root.bit_len().saturating_sub(1000);
    let leading = (root >> excess_bits).to_f64().value() / 2f64.powi(FRACTION_BITS as i32);
    leading.powf(1.0 / period as f64) * (excess_bits as f64 / period as f64).exp2()
}

/// A monic polynomial, highest power first, rescaled so that the integer `m` stands for `m / 2^fraction_bits`.
struct FixedPoint {
    coefficients: Vec<IBig>,
    fraction_bits: usize,
}

impl FixedPoint {
    fn new(coefficients: &[IBig], fraction_bits: usize) -> Self {
        let rescaled = coefficients.iter().enumerate().map(|(i, coefficient)| coefficient << (i * fraction_bits));
        Self { coefficients: rescaled.collect(), fraction_bits }
    }

    /// Whether the polynomial and so many of its derivatives are positive at a positive `x`.
    ///
    /// Each division by the linear factor at `x` leaves the next Taylor coefficient as its remainder.
    fn is_rising(&self, x: &IBig, derivatives: usize) -> bool {
        let mut quotient = self.coefficients.clone();
        for _ in 0..=derivatives {
            // Then no later remainder can be negative. That happens long before the last division.
            if quotient.iter().all(|coefficient| *coefficient >= IBig::ZERO) {
                return true;
            }
            for i in 1..quotient.len() {
                let carried = &quotient[i - 1] * x;
                quotient[i] += carried;
            }
            if quotient.pop().is_some_and(|remainder| remainder <= IBig::ZERO) {
                return false;
            }
        }
        true
    }

    /// A point that is rising, with one that is not within about `1 / d` of its size below it.
    fn bisect(&self, derivatives: usize) -> IBig {
        let mut below = IBig::ZERO;
        let mut above = IBig::ONE << self.fraction_bits;
        while !self.is_rising(&above, derivatives) {
            (below, above) = (above.clone(), above << 1);
        }
        for _ in 0..self.fraction_bits {
            let middle = (&below + &above) >> 1;
            if self.is_rising(&middle, derivatives) { above = middle } else { below = middle }
        }
        above
    }
}

/// Newton's method from above the largest root, until a step is less than one unit of [`FRACTION_BITS`].
fn descend(characteristic: &[IBig], mut x: IBig) -> IBig {
    loop {
        // The rescaled coefficients would take memory quadratic in the degree, so each is made as it is needed.
        let mut value = IBig::ZERO;
        let mut slope = IBig::ZERO;
        for (i, coefficient) in characteristic.iter().enumerate() {
            slope = slope * &x + &value;
            value = value * &x + (coefficient << (i * FRACTION_BITS));
        }
        if slope <= IBig::ZERO || value < slope {
            return x;
        }
        x -= value / slope;
    }
}

#[cfg(test)]
mod tests {
    use crate::Recurrence;
    use crate::recurrence::from_small;
    use num_bigint::BigInt;

    /// The sequence whose denominator is the product of `factors`.
    fn from_factors(factors: impl IntoIterator<Item = Vec<i64>>) -> Recurrence {
        let denominator = factors.into_iter().fold(vec![BigInt::from(1)], |product, factor| {
            let mut next = vec![BigInt::ZERO; product.len() + factor.len() - 1];
            for (i, a) in product.iter().enumerate() {
                factor.iter().enumerate().for_each(|(j, b)| next[i + j] += a * b);
            }
            next
        });
        Recurrence::new(vec![1.into()], denominator)
    }

    #[track_caller]
    fn assert_growth(recurrence: Recurrence, expected: f64) {
        let growth = recurrence.growth();
        assert!((growth - expected).abs() <= 1e-14 * expected, "{growth} is not {expected}");
    }

    #[test]
    fn matches_closed_forms() {
        assert_growth(from_small(&[1, 2], &[1]), 0.0);
        assert_growth(from_small(&[1], &[1, -1]), 1.0);
        assert_growth(from_small(&[1], &[1, -1, -1]), (1.0 + 5f64.sqrt()) / 2.0);
        assert_growth(from_small(&[1], &[1, 0, -24, 0, 112]), (12.0 + 32f64.sqrt()).sqrt());
    }

    #[test]
    fn takes_repeated_and_periodic_roots() {
        assert_growth(from_factors(vec![vec![1, -3]; 2]), 3.0);
        assert_growth(from_factors(vec![vec![1, -1]; 25]), 1.0);
        assert_growth(from_factors([vec![1, 0, 0, -27], vec![1, 0, -9], vec![1, -1]]), 3.0);

        let mut long_cycle = vec![BigInt::ZERO; 1001];
        (long_cycle[0], long_cycle[1000]) = (1.into(), -BigInt::from(7).pow(1000));
        assert_growth(Recurrence::new(vec![1.into()], long_cycle), 7.0);
    }

    #[test]
    fn separates_clustered_roots() {
        assert_growth(from_factors((0..150).map(|i| vec![1, i - 1_000_000])), 1e6);
        assert_growth(from_factors([vec![1, -(1 << 40)], vec![1, -(1 << 40) - 1]]), 2f64.powi(40) + 1.0);
    }

    #[test]
    fn sees_past_a_crowd_of_smaller_roots() {
        // Just above 10 the crowd keeps the first derivatives positive, although two roots are still to come.
        let crowd = std::iter::repeat_n(vec![1, -10], 60);
        assert_growth(from_factors(crowd.chain([vec![1, -1000], vec![1, -1001]])), 1001.0);
    }
}
