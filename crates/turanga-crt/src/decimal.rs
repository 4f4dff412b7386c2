//! Decimal digits of big integers.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::DivRem;
use num_bigint::BigUint;
use rayon::prelude::*;

use crate::words;

/// Numbers of up to this many digits are converted on one thread.
const PIECE_DIGITS: usize = 20_000;

/// The decimal digits of `value`. Long numbers are converted in parallel on rayon's threads.
pub fn to_decimal(value: &BigUint) -> String {
    if let Ok(small) = u128::try_from(value) {
        return small.to_string();
    }
    // 0.30103 exceeds log10(2).
    let most_digits = (value.bits() * 30_103).div_ceil(100_000) as usize;
    let value = words::from_digits(value.iter_u64_digits());
    if most_digits <= PIECE_DIGITS {
        return value.to_string();
    }

    let levels = most_digits.div_ceil(PIECE_DIGITS).next_power_of_two().ilog2();
    let piece_digits = most_digits.div_ceil(1 << levels);
    let mut digits = vec![b'0'; piece_digits << levels];
    write_padded(value, &powers_of_five(piece_digits, levels), &mut digits);
    digits.drain(..digits.iter().take_while(|&&digit| digit == b'0').count());
    String::from_utf8(digits).expect("digits are ASCII")
}

/// `5^(exponent << level)` for each level.
fn powers_of_five(exponent: usize, levels: u32) -> Vec<ConstDivisor> {
    let mut powers = vec![UBig::from(5u8).pow(exponent)];
    for level in 1..levels as usize {
        powers.push(powers[level - 1].sqr());
    }
    powers.into_par_iter().map(ConstDivisor::new_with_reciprocal).collect()
}

/// Writes `value` at the right of `digits`, which is full of zeros, halving it once for each power.
fn write_padded(value: UBig, powers_of_five: &[ConstDivisor], digits: &mut [u8]) {
    let Some((power, smaller_powers)) = powers_of_five.split_last() else {
        let text = value.to_string();
        let padding = digits.len() - text.len();
        return digits[padding..].copy_from_slice(text.as_bytes());
    };
    // Dividing by 10^n is a shift and a division by 5^n, which is 30% shorter.
    let half = digits.len() / 2;
    let (low_bits, high_bits) = value.split_bits(half);
    let (high, rest) = high_bits.div_rem(power);
    let (high_digits, low_digits) = digits.split_at_mut(half);
    rayon::join(
        || write_padded(high, smaller_powers, high_digits),
        || write_padded(rest << half | low_bits, smaller_powers, low_digits),
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_num_bigint() {
        let mut rng = fastrand::Rng::with_seed(6);
        for words in [0, 1, 4, 5, 100, 2076, 2077, 5000, 20_000] {
            let value = BigUint::new((0..words).map(|_| rng.u32(..)).collect());
            assert!(to_decimal(&value) == value.to_string(), "{words} words");
        }
    }

    #[test]
    fn keeps_runs_of_zeros_and_nines() {
        for digits in [39, PIECE_DIGITS - 1, PIECE_DIGITS, 2 * PIECE_DIGITS, 100_001] {
            let power = BigUint::from(10u8).pow(digits as u32);
            assert!(to_decimal(&(&power - 1u8)) == "9".repeat(digits), "{digits} nines");
            assert!(to_decimal(&(&power + 1u8)) == format!("1{}1", "0".repeat(digits - 1)), "{digits} zeros");
        }
    }
}
