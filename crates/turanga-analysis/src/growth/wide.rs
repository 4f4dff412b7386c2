//! Positive numbers of any size. Where the moves drift, an eigenvector's entries span more than an `f64` does.

const BIG: f64 = f64::from_bits((1023 + 256) << 52);
const SMALL: f64 = 1.0 / BIG;

/// `mantissa * BIG^exponent`, with the mantissa from `SMALL` to `BIG`.
#[derive(Clone, Copy, Debug)]
pub struct Wide {
    mantissa: f64,
    exponent: i32,
}

impl Wide {
    pub const ZERO: Self = Self { mantissa: 0.0, exponent: i32::MIN / 2 };
    pub const ONE: Self = Self { mantissa: 1.0, exponent: 0 };

    /// Whatever is not positive and finite becomes zero.
    pub fn new(value: f64) -> Self {
        Self::ONE.times(value)
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    pub fn times(self, factor: f64) -> Self {
        let Self { mut mantissa, mut exponent } = self;
        mantissa *= factor;
        while !(SMALL..=BIG).contains(&mantissa) {
            match mantissa {
                _ if !(mantissa > 0.0 && mantissa.is_finite()) => return Self::ZERO,
                BIG.. => (mantissa, exponent) = (mantissa * SMALL, exponent + 1),
                _ => (mantissa, exponent) = (mantissa * BIG, exponent - 1),
            }
        }
        Self { mantissa, exponent }
    }

    pub fn plus(self, other: Self) -> Self {
        let (high, low) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        Self { mantissa: high.mantissa + low.mantissa * scale(low.exponent - high.exponent), ..high }.times(1.0)
    }

    /// The quotient, with one rounding. Below 2^-256 it may come out as zero, and above 2^256 as infinite.
    pub fn over(self, other: Self) -> f64 {
        self.mantissa / other.mantissa * scale(self.exponent - other.exponent)
    }
}

fn scale(exponent: i32) -> f64 {
    [0.0, SMALL * SMALL, SMALL, 1.0, BIG, BIG * BIG, f64::INFINITY][(exponent.clamp(-3, 3) + 3) as usize]
}
