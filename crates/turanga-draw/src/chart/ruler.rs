use crate::scale::{Decimal, Scale, linear_ticks, log_ticks};

/// The room beyond the data at each end, as a fraction of its range.
const PADDING: f64 = 0.04;
/// A range narrower than this, relative to its values, is rounding noise and counts as a single value.
const RESOLUTION: f64 = 1e-12;

/// Maps an axis's values to fractions of its length.
pub struct Ruler {
    scale: Scale,
    /// The ends, after [`Scale::apply`].
    low: f64,
    high: f64,
    /// Steps and board sizes should get no ticks between whole numbers.
    whole: bool,
}

impl Ruler {
    pub fn spanning(values: impl Iterator<Item = f64>, scale: Scale) -> Self {
        let (low, high, whole) = values
            .filter_map(|value| scale.apply(value))
            .map(|value| (value, value, value.fract() == 0.0))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1), a.2 && b.2))
            .unwrap_or((0.0, 1.0, true));
        let is_single_value = high - low <= (high.abs() * RESOLUTION).max(f64::MIN_POSITIVE);
        let padding = if is_single_value {
            (high.abs() * PADDING).max(if whole { 1.0 } else { RESOLUTION })
        } else {
            high * PADDING - low * PADDING
        };
        Self { scale, low: (low - padding).max(f64::MIN), high: (high + padding).min(f64::MAX), whole }
    }

    pub fn fraction(&self, value: f64) -> Option<f64> {
        self.scale.apply(value).map(|scaled| self.fraction_of_scaled(scaled))
    }

    /// Each tick's fraction and label.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let (ticks, scaled): (_, fn(Decimal) -> f64) = match self.scale {
            Scale::Linear => (linear_ticks(self.low, self.high, self.whole), Decimal::value),
            Scale::Log => (log_ticks(self.low, self.high), Decimal::log10),
        };
        ticks.into_iter().map(|tick| (self.fraction_of_scaled(scaled(tick)), tick.label())).collect()
    }

    fn fraction_of_scaled(&self, scaled: f64) -> f64 {
        // Halving first keeps the widest ranges finite.
        (scaled / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)
    }
}
