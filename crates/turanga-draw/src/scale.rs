//! Linear and logarithmic scales, and the round numbers to mark on them.

/// How values are spread along an axis or a range of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    /// Equal differences look equal.
    #[default]
    Linear,
    /// Equal ratios look equal.
    Log,
}

impl Scale {
    /// The value or its logarithm, if that is finite.
    pub(crate) fn apply(self, value: f64) -> Option<f64> {
        let scaled = match self {
            Self::Linear => value,
            Self::Log => value.log10(),
        };
        scaled.is_finite().then_some(scaled)
    }
}

/// The number `digits * 10^exponent`. It prints exactly, and may be far too large for an `f64`.
#[derive(Clone, Copy, Debug)]
pub struct Decimal {
    pub digits: i64,
    pub exponent: i64,
}

impl Decimal {
    pub fn value(self) -> f64 {
        self.digits as f64 * 10f64.powf(self.exponent as f64)
    }

    pub fn log10(self) -> f64 {
        (self.digits as f64).log10() + self.exponent as f64
    }

    /// This number times `10^decades`.
    pub fn shifted(self, decades: i64) -> Self {
        Self { exponent: self.exponent.saturating_add(decades), ..self }
    }

    /// Plain digits from 0.0001 to 999999, and the form `3.2e1234` beyond.
    pub fn label(self) -> String {
        let sign = if self.digits < 0 { "-" } else { "" };
        let digits = self.digits.unsigned_abs().to_string();
        let magnitude = self.exponent.saturating_add(digits.len() as i64 - 1);
        let digits = digits.trim_end_matches('0');
        let with_point_after = |whole: usize| match digits.split_at_checked(whole) {
            Some((before, after)) if !after.is_empty() => format!("{before}.{after}"),
            _ => format!("{digits:0<whole$}"),
        };
        match magnitude {
            _ if digits.is_empty() => "0".to_owned(),
            -4..0 => format!("{sign}0.{}{digits}", "0".repeat((-magnitude - 1) as usize)),
            0..6 => format!("{sign}{}", with_point_after(magnitude as usize + 1)),
            _ => format!("{sign}{}e{magnitude}", with_point_after(1)),
        }
    }
}

/// A handful of evenly spaced round numbers from `low` to `high`, none of them fractions if `whole`.
pub fn linear_ticks(low: f64, high: f64, whole: bool) -> Vec<Decimal> {
    const MAX_INTERVALS: f64 = 7.0;
    // Dividing first keeps the widest ranges finite.
    let least_step = (high / MAX_INTERVALS - low / MAX_INTERVALS).max(if whole { 1.0 } else { 0.0 });
    if !least_step.is_normal() {
        return Vec::new();
    }
    let exponent = least_step.log10().floor() as i64;
    let step = [1, 2, 5]
        .map(|digits| Decimal { digits, exponent })
        .into_iter()
        .find(|step| step.value() >= least_step)
        .unwrap_or(Decimal { digits: 10, exponent });
    let multiples = (low / step.value()).ceil() as i64..=(high / step.value()).floor() as i64;
    multiples.map(|multiple| Decimal { digits: multiple * step.digits, exponent }).collect()
}

/// Round numbers from `10^low` to `10^high`, spread to suit a logarithmic scale.
pub fn log_ticks(low: f64, high: f64) -> Vec<Decimal> {
    let decades = high - low;
    if decades > 3.0 {
        let exponents = linear_ticks(low, high, true).into_iter();
        return exponents.map(|exponent| Decimal { digits: 1, exponent: exponent.value().round() as i64 }).collect();
    }
    let first_decade = low.floor();
    let ticks = if decades > 1.0 {
        (0..4)
            .flat_map(|exponent| [1, 2, 5].map(|digits| Decimal { digits, exponent }))
            .filter(|tick| (low..=high).contains(&(first_decade + tick.log10())))
            .collect()
    } else {
        linear_ticks(10f64.powf(low - first_decade), 10f64.powf(high - first_decade), false)
    };
    ticks.into_iter().map(|tick| tick.shifted(first_decade as i64)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Vec<Decimal>) -> String {
        ticks.into_iter().map(Decimal::label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn decimals_print_exactly() {
        let cases = [(0, 9), (3, -1), (-25, -1), (120, 2), (10, 5), (32, 1233), (15, -5), (1, -5)];
        let decimals = cases.map(|(digits, exponent)| Decimal { digits, exponent });
        assert_eq!(labels(decimals.to_vec()), "0 0.3 -2.5 12000 1e6 3.2e1234 0.00015 1e-5");
    }

    #[test]
    fn linear_ticks_are_round() {
        assert_eq!(labels(linear_ticks(-0.12, 0.33, false)), "-0.1 0 0.1 0.2 0.3");
        assert_eq!(labels(linear_ticks(0.0, 2.5, true)), "0 1 2");
        assert_eq!(labels(linear_ticks(1.0, 1.0, false)), "");
    }

    #[test]
    fn log_ticks_thin_out_as_the_range_grows() {
        assert_eq!(labels(log_ticks(0.6, 0.95)), "4 5 6 7 8");
        assert_eq!(labels(log_ticks(0.5, 2.1)), "5 10 20 50 100");
        assert_eq!(labels(log_ticks(0.0, 1700.0)), "1 1e500 1e1000 1e1500");
    }
}
