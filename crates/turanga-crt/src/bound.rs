//! Proven bounds on the size of products, in integer arithmetic, so that every machine picks the same moduli.

/// A number `b` with `factor * base^exponent < 2^b`, saturating at `u64::MAX`.
///
/// It exceeds the least such `b` by at most one for exponents below 2^60, and by a few above.
pub fn bound_bits(factor: u128, base: u64, exponent: u64) -> u64 {
    // Every operation rounds up and is monotone, so each intermediate value is at least the true one.
    let base = Float::round_up(base.into(), 0);
    let power = (0..u64::BITS - exponent.leading_zeros()).rev().fold(Float::ONE, |power, bit| {
        let square = power.times_up(power);
        if exponent >> bit & 1 == 1 { square.times_up(base) } else { square }
    });
    power.times_up(Float::round_up(factor, 0)).bit_length()
}

/// A number `b` such that the product of the non-zero `moduli` is at least `2^b`: the bits that they can hold.
pub fn capacity_bits(moduli: impl IntoIterator<Item = u64>) -> u64 {
    moduli.into_iter().fold(Capacity::EMPTY, Capacity::with).bits()
}

/// The shortest prefix of `primes` whose product is provably at least `2^bits`.
///
/// It takes no prime beyond those, so pass `&mut sequence` and draw the spare next. If the sequence ends it returns
/// all there was; [`capacity_bits`] tells that case apart, and [`Crt`](crate::Crt) refuses it.
pub fn take_primes(mut primes: impl Iterator<Item = u64>, bits: u64) -> Vec<u64> {
    let mut taken = Vec::new();
    let mut capacity = Capacity::EMPTY;
    while capacity.bits() < bits
        && let Some(prime) = primes.next()
    {
        capacity = capacity.with(prime);
        taken.push(prime);
    }
    taken
}

/// A running product that always rounds down, and so never exceeds the true one.
#[derive(Clone, Copy)]
pub(crate) struct Capacity(Float);

impl Capacity {
    pub const EMPTY: Self = Self(Float::ONE);

    pub fn with(self, modulus: u64) -> Self {
        Self(Float::round_down(u128::from(self.0.mantissa) * u128::from(modulus), self.0.exponent))
    }

    pub fn bits(self) -> u64 {
        self.0.bit_length().saturating_sub(1)
    }
}

/// `mantissa * 2^exponent`, with directed rounding.
#[derive(Clone, Copy)]
struct Float {
    mantissa: u64,
    exponent: u64,
}

impl Float {
    const ONE: Self = Self { mantissa: 1, exponent: 0 };

    /// Keeps 63 bits, which leaves room to round up.
    fn round_down(wide: u128, exponent: u64) -> Self {
        let excess = Self::excess_bits(wide);
        Self { mantissa: (wide >> excess) as u64, exponent: exponent.saturating_add(excess.into()) }
    }

    fn round_up(wide: u128, exponent: u64) -> Self {
        let below = Self::round_down(wide, exponent);
        let inexact = wide.trailing_zeros() < Self::excess_bits(wide);
        Self { mantissa: below.mantissa + u64::from(inexact), ..below }
    }

    fn excess_bits(wide: u128) -> u32 {
        (u128::BITS - wide.leading_zeros()).saturating_sub(63)
    }

    fn times_up(self, other: Self) -> Self {
        let wide = u128::from(self.mantissa) * u128::from(other.mantissa);
        Self::round_up(wide, self.exponent.saturating_add(other.exponent))
    }

    fn bit_length(self) -> u64 {
        self.mantissa.checked_ilog2().map_or(0, |log| self.exponent.saturating_add(u64::from(log) + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::primes_below;
    use num_bigint::BigUint;

    #[test]
    fn bound_is_valid_and_tight() {
        let mut rng = fastrand::Rng::with_seed(3);
        for factor in [0, 1, 2, 25, (1 << 64) - 1, 1 << 100, u128::MAX, rng.u128(..)] {
            for base in [0, 1, 2, 3, 8, 27, 1 << 63, u64::MAX, rng.u64(..)] {
                for exponent in [0, 1, 2, 63, 64, rng.u32(..2000)] {
                    let exact = (BigUint::from(base).pow(exponent) * factor).bits();
                    let bound = bound_bits(factor, base, exponent.into());
                    assert!((exact..=exact + 1).contains(&bound), "{factor} * {base}^{exponent}");
                }
            }
        }
    }

    #[test]
    fn bound_saturates() {
        assert_eq!(bound_bits(1, 8, 1 << 60), (3 << 60) + 1);
        assert_eq!(bound_bits(1, 8, u64::MAX), u64::MAX);
        assert_eq!(bound_bits(u128::MAX, u64::MAX, u64::MAX), u64::MAX);
        assert_eq!(bound_bits(5, 1, u64::MAX), 3);
        assert_eq!(bound_bits(0, 8, u64::MAX), 0);
    }

    #[test]
    fn takes_the_shortest_prefix() {
        let floor_log = |primes: &[u64]| primes.iter().copied().product::<BigUint>().bits() - 1;
        for size in [28, 51] {
            for bits in 1..400 {
                let mut sequence = primes_below(size);
                let primes = take_primes(&mut sequence, bits);
                assert!(floor_log(&primes) >= bits && floor_log(&primes[..primes.len() - 1]) < bits);
                assert_eq!(capacity_bits(primes.iter().copied()), floor_log(&primes));
                assert_eq!(sequence.next(), primes_below(size).nth(primes.len()));
            }
        }
        assert_eq!(take_primes(primes_below(51), 0), []);
        assert_eq!(take_primes(primes_below(3), 100), [7, 5, 3, 2]);
    }
}
