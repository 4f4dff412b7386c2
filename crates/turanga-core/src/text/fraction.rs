//! A fraction as a decimal, in integer arithmetic.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{Pow, Zero};

const SIGNIFICANT_DIGITS: u64 = 15;

/// A fraction rounded to 15 significant digits, or exactly if it has no more than that. Below 0.0001 it is written
/// like `2.5e-5000`.
pub fn format_fraction(numerator: &BigUint, denominator: &BigUint) -> String {
    if numerator.is_zero() {
        return "0".into();
    }
    // Enough places for at least two digits more than are shown.
    let zeros = (denominator.bits() + 1).saturating_sub(numerator.bits()) as f64 * std::f64::consts::LOG10_2;
    let places = zeros as u64 + SIGNIFICANT_DIGITS + 3;
    let (scaled, remainder) = (numerator * BigUint::from(10u8).pow(places)).div_rem(denominator);
    let dropped = scaled.to_string().len() as u64 - SIGNIFICANT_DIGITS;
    let unit = BigUint::from(10u8).pow(dropped);
    let is_exact = remainder.is_zero() && scaled.is_multiple_of(&unit);
    let rounded = ((scaled + &unit / 2u8) / unit).to_string();
    let exponent = (rounded.len() as u64 + dropped) as i64 - 1 - places as i64;
    let digits = if is_exact { rounded.trim_end_matches('0') } else { &rounded[..SIGNIFICANT_DIGITS as usize] };
    let mantissa = if digits.len() > 1 { format!("{}.{}", &digits[..1], &digits[1..]) } else { digits.into() };
    match exponent {
        0..15 => match digits.split_at_checked(exponent as usize + 1) {
            Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
            _ => format!("{digits:0<width$}", width = exponent as usize + 1),
        },
        -4..0 => format!("0.{}{digits}", "0".repeat(-exponent as usize - 1)),
        _ => format!("{mantissa}e{exponent}"),
    }
}
