//! Arithmetic modulo any non-zero `u64`.
//!
//! The free functions suit occasional use. [`Modulus`] trades one division up front for none later.

/// `a + b` modulo `modulus`, for `a` and `b` below it.
#[inline]
pub fn add(a: u64, b: u64, modulus: u64) -> u64 {
    sub(a, modulus - b, modulus)
}

/// `a - b` modulo `modulus`, for `a` below it and `b` at most it.
#[inline]
pub fn sub(a: u64, b: u64, modulus: u64) -> u64 {
    let (difference, borrowed) = a.overflowing_sub(b);
    std::hint::select_unpredictable(borrowed, difference.wrapping_add(modulus), difference)
}

/// `a * b` modulo `modulus`, for any `a` and `b`.
#[inline]
pub fn mul(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

/// `base` to the power `exponent` modulo `modulus`, for any `base`.
pub fn pow(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1 % modulus, |power, bit| {
        let square = mul(power, power, modulus);
        if exponent >> bit & 1 == 1 { mul(square, base, modulus) } else { square }
    })
}

/// The inverse of `a` modulo `modulus`, if the two are coprime.
pub fn inverse(a: u64, modulus: u64) -> Option<u64> {
    // Euclid's algorithm. Each remainder is its cofactor times `a`, and no cofactor exceeds the modulus in size.
    let mut remainders = (modulus, a.checked_rem(modulus)?);
    let mut cofactors = (0i128, 1i128);
    while let Some(quotient) = remainders.0.checked_div(remainders.1) {
        remainders = (remainders.1, remainders.0 % remainders.1);
        cofactors = (cofactors.1, cofactors.0 - i128::from(quotient) * cofactors.1);
    }
    (remainders.0 == 1).then(|| cofactors.0.rem_euclid(modulus.into()) as u64)
}

/// A modulus with its reciprocal, for hot loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modulus {
    value: u64,
    /// The left shift that sets the modulus's top bit.
    shift: u32,
    /// `floor((2^128 - 1) / (value << shift)) - 2^64`.
    reciprocal: u64,
}

impl Modulus {
    /// Returns `None` for zero.
    pub fn new(value: u64) -> Option<Self> {
        let shift = value.leading_zeros();
        let reciprocal = (u128::MAX / u128::from(value.checked_shl(shift)?)) as u64;
        Some(Self { value, shift, reciprocal })
    }

    /// The modulus itself.
    #[inline]
    pub fn get(self) -> u64 {
        self.value
    }

    /// `a * b`, for any `a`, and `b` below the modulus.
    #[inline]
    pub fn mul(self, a: u64, b: u64) -> u64 {
        self.reduce_shifted(u128::from(a) * u128::from(b << self.shift))
    }

    /// `a * b + c`, for any `a`, and `b` and `c` below the modulus.
    #[inline]
    pub fn mul_add(self, a: u64, b: u64, c: u64) -> u64 {
        add(self.mul(a, b), c, self.value)
    }

    /// The sum of the products `a[i] * b[i]` over the shorter slice, for any entries.
    #[inline]
    pub fn dot(self, a: &[u64], b: &[u64]) -> u64 {
        let (low, high) = wide_dot(0, a, b);
        self.reduce_digits([low as u64, (low >> 64) as u64, high].into_iter())
    }

    /// The residue of the number with these digits in base 2^64, lowest first.
    #[inline]
    pub fn reduce_digits(self, digits: impl DoubleEndedIterator<Item = u64>) -> u64 {
        digits.rfold(0, |high, low| self.reduce_shifted((u128::from(high) << 64 | u128::from(low)) << self.shift))
    }

    /// The residue of `n`, given `n << shift`, for `n` below 2^64 times the modulus.
    ///
    /// This is Möller and Granlund's division by an invariant word: the estimated quotient is off by at most one.
    #[inline]
    fn reduce_shifted(self, shifted: u128) -> u64 {
        let divisor = self.value << self.shift;
        let estimate = (u128::from(self.reciprocal) * (shifted >> 64)).wrapping_add(shifted);
        let quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let rest = (shifted as u64).wrapping_sub(quotient.wrapping_mul(divisor));
        let rest = std::hint::select_unpredictable(rest > estimate as u64, rest.wrapping_add(divisor), rest);
        rest.min(rest.wrapping_sub(divisor)) >> self.shift
    }
}

/// `start` plus the sum of the products `a[i] * b[i]`, exactly: the low 128 bits and the rest.
#[inline]
pub(crate) fn wide_dot(start: u128, a: &[u64], b: &[u64]) -> (u128, u64) {
    a.iter().zip(b).fold((start, 0u64), |(low, high), (&a, &b)| {
        let (low, carried) = low.overflowing_add(u128::from(a) * u128::from(b));
        (low, high + u64::from(carried))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use num_bigint::BigUint;

    fn moduli(rng: &mut fastrand::Rng) -> Vec<u64> {
        let near_powers = (1..64).flat_map(|bit| [(1 << bit) - 1, 1 << bit, (1 << bit) + 1]);
        near_powers.chain([u64::MAX]).chain((0..64).map(|shift| rng.u64(1 << 63..) >> shift)).collect()
    }

    #[test]
    fn agrees_with_wide_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(1);
        for m in moduli(&mut rng) {
            let modulus = Modulus::new(m).unwrap();
            let reduced = |wide: u128| (wide % u128::from(m)) as u64;
            let values: Vec<u64> = [0, m / 2, m - 1].into_iter().chain((0..12).map(|_| rng.u64(..m))).collect();
            for &a in &values {
                for &b in &values {
                    let (wide_a, wide_b) = (u128::from(a), u128::from(b));
                    assert_eq!(add(a, b, m), reduced(wide_a + wide_b));
                    assert_eq!(sub(a, b, m), reduced(wide_a + u128::from(m) - wide_b));
                    assert_eq!(modulus.mul_add(!a, b, a), reduced(u128::from(!a) * wide_b + wide_a));
                }
            }
            let large: Vec<u64> = values.iter().map(|value| !value).collect();
            let squares: BigUint = large.iter().map(|&value| BigUint::from(value) * value).sum();
            assert_eq!(BigUint::from(modulus.dot(&large, &large)), squares % m);
        }
    }

    #[test]
    fn powers_and_inverses_agree_with_big_integers() {
        let mut rng = fastrand::Rng::with_seed(2);
        for m in moduli(&mut rng) {
            let (a, big_m) = (rng.u64(..), BigUint::from(m));
            for exponent in [0, 1, rng.u64(..), u64::MAX] {
                assert_eq!(BigUint::from(pow(a, exponent, m)), BigUint::from(a).modpow(&exponent.into(), &big_m));
            }
            assert_eq!(inverse(a, m).map(BigUint::from), BigUint::from(a).modinv(&big_m));
        }
    }

    #[test]
    fn zero_is_no_modulus() {
        assert_eq!(Modulus::new(0), None);
        assert_eq!(inverse(1, 0), None);
    }
}
