//! Sizes and times, rounded for messages.

use crate::{Result, error};

const BYTE_UNITS: [&str; 6] = ["B", "kB", "MB", "GB", "TB", "PB"];

/// Parses a number of bytes, such as `500M`, `4GB` or `1.5GiB`. Prefixes are decimal unless they have an `i`.
pub fn parse_bytes(text: &str) -> Result<u64> {
    let lower = text.trim().to_lowercase();
    let (number, unit) = lower.split_at(lower.rfind(|c: char| c.is_ascii_digit()).map_or(0, |last| last + 1));
    let unit = unit.trim().trim_end_matches('b');
    let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000f64), |prefix| (prefix, 1024.0));
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    let size = power.zip(number.parse::<f64>().ok()).map(|(power, number)| number * base.powi(power as i32));
    size.filter(|&size| size >= 1.0)
        .map(|size| size as u64)
        .ok_or_else(|| error!(InvalidInput, "`{text}` is not a size; write it like 500MB or 4GB"))
}

/// Formats a number of bytes with a decimal prefix, such as `1.5 GB`.
pub fn format_bytes(size: f64) -> String {
    let power = ((size.max(1.0).log10() / 3.0) as usize).min(BYTE_UNITS.len() - 1);
    format!("{} {}", rounded(size / 1000f64.powi(power as i32)), BYTE_UNITS[power])
}

/// Formats a time in a unit that suits it, such as `3.2 days`.
pub fn format_seconds(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "min"), (0.5, "s")];
    match units.iter().find(|(length, _)| seconds >= 2.0 * length) {
        Some((length, unit)) => format!("{} {unit}", rounded(seconds / length.max(1.0))),
        None => format!("{} ms", rounded(seconds * 1000.0)),
    }
}

/// A count of things, in full while it is short and like `9.0e14` after that.
pub fn quantity(count: f64) -> String {
    if count < 1e7 { format!("{count:.0}") } else { format!("{count:.1e}") }
}

fn rounded(value: f64) -> String {
    if value < 10.0 { format!("{value:.1}") } else { quantity(value) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_both_bases() {
        assert_eq!(parse_bytes("500M"), Ok(500_000_000));
        assert_eq!(parse_bytes("1.5 GiB"), Ok(3 << 29));
        assert_eq!(parse_bytes("4096"), Ok(4096));
        for text in ["", "0", "-1G", "lots", "4 parsecs"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_are_rounded() {
        assert_eq!([format_bytes(1.54e9), format_bytes(2.5e25)], ["1.5 GB", "2.5e10 PB"]);
        assert_eq!(
            [format_seconds(0.25), format_seconds(90.0), format_seconds(3.0 * 86_400.0)],
            ["250 ms", "90 s", "3.0 days"]
        );
    }
}
