//! Asymptotics, and why a sequence may have none of that form.

use std::fmt;

/// Stands for a number that is not zero, but has no certain digit.
const NO_DIGIT: &str = "?";

/// The outcome of fitting a(n) ~ c rho^n n^alpha to some terms.
#[derive(Clone, Debug, PartialEq)]
pub enum Fit {
    /// The terms behave as c rho^n n^alpha.
    Found(Asymptotics),
    /// The terms show another form, or are too few.
    NotFound(Obstacle),
}

/// The figures in a(n) ~ c rho^n n^alpha, where c may depend on n modulo a period. They display as a few lines.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Asymptotics {
    /// The growth rate, which is positive. Its exact form is its minimal polynomial, such as `x^2 - 12`.
    pub rho: Approximation,
    /// The exponent of n. Its exact form is a fraction, such as `-3/4`.
    pub alpha: Approximation,
    /// The constant c for each residue of n modulo the period, which is the least that the leading term needs.
    pub constants: Vec<Approximation>,
    /// Where the figures come from.
    pub method: Method,
}

/// How some [`Asymptotics`] were found. Neither way is a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// A guessed recurrence, which gives rho and alpha exactly.
    Recurrence,
    /// Differential approximants and extrapolated ratios, whose errors are estimates too.
    Estimate,
}

/// A number that lies within `error` of `value`. It displays only the digits that the error allows.
///
/// A precision, as in `{:.6}`, limits the number of significant digits. A number with no certain digit displays as `?`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Approximation {
    /// The best estimate of the number.
    pub value: f64,
    /// How far the number may be from `value`.
    pub error: f64,
    /// The exact form, if a guessed recurrence gives one.
    pub exact: Option<String>,
}

/// Why the terms give no asymptotics. An obstacle displays as its reason, in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The terms are too few, or begin too late.
    TooFew,
    /// The later terms are zero.
    Zeros,
    /// The terms grow or fall as a power of n!.
    Factorial,
    /// By the recurrence, the leading term has a power of log n.
    Logarithm,
    /// The estimates of alpha drift slowly, as with a logarithmic factor.
    Drifting,
    /// The estimates of alpha diverge, as with a factor such as exp(sqrt(n)).
    Stretched,
    /// The estimates do not settle.
    Unsettled,
    /// A figure does not fit an `f64`.
    OutOfRange,
}

impl Fit {
    pub(super) fn new(found: Asymptotics) -> Self {
        let figures = || [&found.rho, &found.alpha].into_iter().chain(&found.constants);
        let is_finite = figures().all(|figure| figure.value.is_finite() && figure.error.is_finite());
        let is_normal = |figure: &Approximation| figure.value.is_normal() && figure.error.is_normal();
        if is_finite && found.rho.value.is_normal() && found.constants.iter().any(is_normal) {
            Self::Found(found)
        } else {
            Self::NotFound(Obstacle::OutOfRange)
        }
    }
}

/// The constants of the least period in which `are_equal` holds. Each error covers all that it stands for.
pub(super) fn least_period(
    constants: &[Approximation],
    are_equal: impl Fn(usize, usize) -> bool,
) -> Vec<Approximation> {
    let count = constants.len();
    let serves = |&period: &usize| count.is_multiple_of(period) && (period..count).all(|r| are_equal(r, r % period));
    let period = (1..count).find(serves).unwrap_or(count);
    let merged = |remainder: usize| {
        let value = constants[remainder].value;
        let errors = constants[remainder..].iter().step_by(period).map(|c| c.error + (c.value - value).abs());
        Approximation::new(value, errors.fold(0.0, f64::max))
    };
    (0..period).map(merged).collect()
}

impl Method {
    /// The method's name: `recurrence` or `estimate`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Recurrence => "recurrence",
            Self::Estimate => "estimate",
        }
    }
}

impl Approximation {
    pub(super) fn new(value: f64, error: f64) -> Self {
        Self { value, error, exact: None }
    }

    /// A bound on the error of the displayed digits, including their rounding, such as `3e-5`.
    pub fn displayed_error(&self) -> String {
        let rounding = self.to_string().parse().map_or(0.0, |shown: f64| (shown - self.value).abs());
        let bound = self.error + rounding;
        if bound == 0.0 {
            return "0".into();
        }
        let unit = 10f64.powf(bound.log10().floor());
        format!("{:.0e}", (bound / unit).ceil() * unit)
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.error == 0.0 || self.value == 0.0 {
            return write!(f, "{}", self.value + 0.0);
        }
        // The last digit is then off by at most one.
        let mut last_place = (2.0 * self.error).log10().ceil() as i32;
        let first_place = self.value.abs().log10().floor() as i32;
        if let Some(digits) = f.precision() {
            last_place = last_place.max(first_place + 1 - digits.max(1) as i32);
        }
        if first_place < last_place {
            let unit = 10f64.powi(last_place);
            let rounded = (self.value / unit).round() * unit + 0.0;
            if rounded == 0.0 && self.value.abs() > self.error {
                return f.write_str(NO_DIGIT);
            }
            return match last_place {
                -4..=0 => write!(f, "{rounded:.*}", last_place.unsigned_abs() as usize),
                _ if rounded == 0.0 => f.write_str("0"),
                _ => write!(f, "{rounded:.0e}"),
            };
        }
        if last_place <= 0 && first_place >= -4 {
            write!(f, "{:.*}", last_place.unsigned_abs() as usize, self.value)
        } else {
            write!(f, "{:.*e}", (first_place - last_place) as usize, self.value)
        }
    }
}

impl fmt::Display for Asymptotics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figure = |number: &Approximation| match number.to_string() {
            // The margins cover the rounding to two digits.
            digits if digits == NO_DIGIT => {
                let reach = number.error.copysign(number.value);
                format!("between {:.1e} and {:.1e}", 0.94 * (number.value - reach), 1.06 * (number.value + reach))
            }
            digits => format!("{digits} +/- {}", number.displayed_error()),
        };
        let period = self.constants.len();
        let constant = if period == 1 { "c".into() } else { format!("c(n mod {period})") };
        writeln!(f, "a(n) ~ {constant} rho^n n^alpha\n")?;
        match &self.rho.exact {
            Some(polynomial) => writeln!(f, "rho     {}, a root of {polynomial}", self.rho)?,
            None => writeln!(f, "rho     {}", figure(&self.rho))?,
        }
        writeln!(f, "alpha   {}", self.alpha.exact.clone().unwrap_or_else(|| figure(&self.alpha)))?;
        for (remainder, constant) in self.constants.iter().enumerate() {
            let name = if period == 1 { "c".into() } else { format!("c({remainder})") };
            writeln!(f, "{name:<8}{}", figure(constant))?;
        }
        f.write_str(match self.method {
            Method::Recurrence => "method  a guessed recurrence, so the result is a conjecture",
            Method::Estimate => "method  extrapolation, so the values and their errors are estimates",
        })
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooFew => {
                "the terms are too few, or begin too far from the index 0; give more of them, from an earlier index"
            }
            Self::Zeros => "the terms end in zeros, or have a long run of them",
            Self::Factorial => "the terms grow or fall like a power of the factorial n!, not like c rho^n n^alpha",
            Self::Logarithm => "by the guessed recurrence, the leading term has a logarithm beside c rho^n n^alpha",
            Self::Drifting => {
                "the estimates of alpha keep drifting, as they do with a logarithm beside c rho^n n^alpha, or with too \
                 few terms"
            }
            Self::Stretched => {
                "the estimates of alpha move ever faster, as they do with a factor such as exp(sqrt(n)) beside \
                 c rho^n n^alpha"
            }
            Self::Unsettled => {
                "the estimates do not settle: the terms are too few, or they oscillate or have another form than \
                 c rho^n n^alpha"
            }
            Self::OutOfRange => {
                "rho or c is beyond the range of floating point; scale the terms, or change their offset"
            }
        })
    }
}
