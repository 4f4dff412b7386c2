//! Where a count falls among the colours. Everything is done on logarithms, so nothing overflows.

use super::Cell;
use crate::scale::{Decimal, Scale, linear_ticks, log_ticks};

/// A tick this close to an end, as a fraction of the ramp, would collide with the end's label.
const END_CLEARANCE: f64 = 0.07;

pub struct Ramp {
    scale: Scale,
    /// The logarithms of the smallest and largest counts, if there are any.
    extremes: Option<(f64, f64)>,
    /// What the values are.
    pub noun: &'static str,
    is_whole: bool,
}

pub struct Tick {
    pub fraction: f64,
    pub label: String,
}

impl Ramp {
    pub fn new(scale: Scale) -> Self {
        Self { scale, extremes: None, noun: "count", is_whole: true }
    }

    pub fn include(&mut self, cell: Cell, mut log10: f64) {
        match cell {
            Cell::Share { .. } => (self.noun, self.is_whole) = ("probability", false),
            Cell::Distance(_) => (self.noun, log10) = ("distance", log10.max(0.0)),
            _ => {}
        }
        let (low, high) = self.extremes.unwrap_or((log10, log10));
        self.extremes = Some((log10.min(low), log10.max(high)));
    }

    /// From 0 at the dark end to 1 at the bright end.
    pub fn fraction(&self, log10: f64) -> f64 {
        match (self.scale, self.extremes) {
            (Scale::Linear, Some((_, high))) => 10f64.powf(log10 - high),
            (Scale::Log, Some((low, high))) if low < high => (log10 - low) / (high - low),
            _ => 1.0,
        }
    }

    /// Both ends and some round counts between them, from the dark end up. Without counts there are none.
    pub fn ticks(&self) -> Vec<Tick> {
        let Some((low, high)) = self.extremes else { return Vec::new() };
        let top = Tick { fraction: 1.0, label: self.rounded(high).label() };
        let (bottom, between) = match self.scale {
            Scale::Log if low == high => return vec![top],
            Scale::Log => (self.rounded(low).label(), log_ticks(low, high)),
            Scale::Linear => {
                let mantissas = linear_ticks(0.0, 10f64.powf(high - high.floor()), false);
                ("0".to_owned(), mantissas.into_iter().map(|mantissa| mantissa.shifted(high.floor() as i64)).collect())
            }
        };
        let between = between
            .into_iter()
            .filter(|count| !self.is_whole || count.exponent >= 0 || count.value().fract() == 0.0)
            .map(|count| Tick { fraction: self.fraction(count.log10()), label: count.label() })
            .filter(|tick| (END_CLEARANCE..1.0 - END_CLEARANCE).contains(&tick.fraction));
        [Tick { fraction: 0.0, label: bottom }].into_iter().chain(between).chain([top]).collect()
    }

    /// A count itself below a million, and otherwise two digits.
    fn rounded(&self, log10: f64) -> Decimal {
        let exponent = if self.is_whole && log10 < 6.0 { 0.0 } else { log10.floor() - 1.0 };
        Decimal { digits: 10f64.powf(log10 - exponent).round() as i64, exponent: exponent as i64 }
    }
}
