//! Whole numbers as mathematicians write them.

use num_bigint::{BigInt, BigUint};

use crate::{Result, bail, error};

/// Keeps a slip such as `10^10^10` from running for ever.
const MAX_BITS: u64 = 1 << 20;

/// Parses a whole number: `100`, `1_000_000`, `1e6`, `2.5e3`, `10^18`, `2**32`, `3*2^30`, or a sum or difference such
/// as `10^9+7`. A negative result is an error.
pub fn parse_number(text: &str) -> Result<BigUint> {
    let Some(value) = sum(&text.trim().to_lowercase().replace("**", "^").replace("e+", "e")) else {
        bail!(
            InvalidInput,
            "`{text}` is not a whole number of at most {MAX_BITS} bits; write it like 100, 1e6 or 10^9+7"
        );
    };
    value.try_into().map_err(|_| error!(InvalidInput, "`{text}` is negative; give a whole number from 0 up"))
}

/// Reads a number like [`parse_number`], below 2^64.
pub fn parse_whole(text: &str) -> Result<u64> {
    parse_number(text)?.try_into().map_err(|_| error!(TooLarge, "`{text}` is too large; the limit is 2^64-1"))
}

fn sum(text: &str) -> Option<BigInt> {
    let signed = text.replace('-', "+-");
    let term = |term: &str| match term.strip_prefix('-') {
        Some(size) => product(size).map(|size| -size),
        None => product(term),
    };
    signed.strip_prefix('+').unwrap_or(&signed).split('+').map(term).sum()
}

fn product(text: &str) -> Option<BigInt> {
    text.split('*').try_fold(BigInt::from(1), |so_far, factor| {
        Some(so_far * power(factor.trim())?).filter(|value| value.bits() <= MAX_BITS)
    })
}

fn power(text: &str) -> Option<BigInt> {
    if let Some((base, exponent)) = text.split_once('^') {
        return raise(digits(base)?, digits(exponent)?.try_into().ok()?);
    }
    let Some((mantissa, exponent)) = text.split_once('e') else { return digits(text) };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = u32::try_from(digits(exponent)?).ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    Some(digits(&format!("{whole}{fraction}"))? * raise(10.into(), zeros)?)
}

fn raise(base: BigInt, exponent: u32) -> Option<BigInt> {
    (base.bits().saturating_sub(1).saturating_mul(exponent.into()) <= MAX_BITS).then(|| base.pow(exponent))
}

fn digits(text: &str) -> Option<BigInt> {
    let text = text.trim();
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_').then(|| text.parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read() {
        let spellings = [
            ("0", 0),
            ("1_000_000", 1_000_000),
            ("1e6", 1_000_000),
            ("1E+06", 1_000_000),
            ("2.50e1", 25),
            ("10^18", 1_000_000_000_000_000_000),
            ("10^9 + 7", 1_000_000_007),
            ("2**61-1", 2_305_843_009_213_693_951),
            ("119*2^23+1", 998_244_353),
            ("2^64-1", u64::MAX),
        ];
        for (text, value) in spellings {
            assert_eq!(parse_whole(text), Ok(value), "{text}");
        }
    }

    #[test]
    fn the_rest_is_refused() {
        for text in ["", "-1", "1.5", "2.55e1", "1e-3", "five", "2^64", "10^10^10", "9^4000000000", "1 2", "1+", "_"] {
            assert!(parse_whole(text).is_err(), "{text}");
        }
    }
}
