//! The sides of a comparison: linear forms with exact fractions, and their absolute values.

use num_integer::Integer;

const MAX_COEFFICIENT: i128 = 1_000_000;
const MAX_CONSTANT: i128 = 10i128.pow(18);
/// Eight absolute values in a sum.
const MAX_FORMS: usize = 256;

/// The error is the limit that was passed, in words.
type Result<T> = std::result::Result<T, &'static str>;

/// An absolute value is the greater of two expressions, so a comparison needs no split into cases, and a convex
/// region stays one piece.
#[derive(Clone)]
pub enum Expression {
    Linear(Linear),
    Greater(Box<[Expression; 2]>),
    Lesser(Box<[Expression; 2]>),
}

/// The coefficients of x, y, z and w and then the constant, in lowest terms over a positive denominator.
#[derive(Clone, Copy)]
pub struct Linear {
    pub numerators: [i128; 5],
    denominator: i128,
}

impl Linear {
    fn new(numerators: [i128; 5], denominator: i128) -> Result<Self> {
        let common = numerators.iter().fold(denominator, |common, value| common.gcd(value)) * denominator.signum();
        let numerators = numerators.map(|value| value / common);
        let denominator = denominator / common;
        if numerators[..4].iter().any(|value| value.abs() > MAX_COEFFICIENT)
            || numerators[4].abs().max(denominator) > MAX_CONSTANT
        {
            return Err("with fractions cleared, a coefficient can be 10^6 at the most, and a constant 10^18");
        }
        Ok(Self { numerators, denominator })
    }
}

impl Expression {
    pub fn constant(numerator: i128, denominator: i128) -> Result<Self> {
        Linear::new([0, 0, 0, 0, numerator], denominator).map(Self::Linear)
    }

    pub fn coordinate(axis: usize) -> Self {
        Self::Linear(Linear { numerators: std::array::from_fn(|index| (index == axis).into()), denominator: 1 })
    }

    /// The numerator and the denominator of a constant.
    pub fn fraction(&self) -> Option<(i128, i128)> {
        let &Self::Linear(Linear { numerators: [0, 0, 0, 0, numerator], denominator }) = self else { return None };
        Some((numerator, denominator))
    }

    pub fn absolute(self) -> Result<Self> {
        if let Some((numerator, denominator)) = self.fraction() {
            return Self::constant(numerator.abs(), denominator);
        }
        check_forms(2 * self.forms())?;
        Ok(Self::Greater(Box::new([self.times(-1, 1)?, self])))
    }

    /// The denominator must not be zero.
    pub fn times(&self, numerator: i128, denominator: i128) -> Result<Self> {
        let scaled = |form: &Linear| {
            Linear::new(form.numerators.map(|value| value * numerator), form.denominator * denominator)
                .map(Self::Linear)
        };
        self.map(numerator.signum() * denominator.signum() < 0, &scaled)
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        check_forms(self.forms() * other.forms())?;
        let sum = |a: &Linear, b: &Linear| {
            let entry = |index: usize| a.numerators[index] * b.denominator + b.numerators[index] * a.denominator;
            Linear::new(std::array::from_fn(entry), a.denominator * b.denominator).map(Self::Linear)
        };
        self.map(false, &|a| other.map(false, &|b| sum(a, b)))
    }

    /// With each linear form changed, in a way that keeps their order or reverses it.
    fn map(&self, reverses: bool, change: &dyn Fn(&Linear) -> Result<Self>) -> Result<Self> {
        let (pair, is_greater) = match self {
            Self::Linear(form) => return change(form),
            Self::Greater(pair) => (pair, !reverses),
            Self::Lesser(pair) => (pair, reverses),
        };
        let pair = Box::new([pair[0].map(reverses, change)?, pair[1].map(reverses, change)?]);
        Ok(if is_greater { Self::Greater(pair) } else { Self::Lesser(pair) })
    }

    fn forms(&self) -> usize {
        match self {
            Self::Linear(_) => 1,
            Self::Greater(pair) | Self::Lesser(pair) => pair[0].forms() + pair[1].forms(),
        }
    }
}

fn check_forms(forms: usize) -> Result<()> {
    if forms > MAX_FORMS { Err("a comparison can have 8 absolute values at the most") } else { Ok(()) }
}
