//! Conversions between `BigUint`, the public type, and `UBig`, which is faster on long numbers.

use dashu_int::UBig;
use num_bigint::BigUint;

/// The digits of `value` in base 2^64, lowest first, whatever the machine's word.
pub fn digits(value: &UBig) -> impl DoubleEndedIterator<Item = u64> {
    const WORD_BITS: u32 = dashu_int::Word::BITS;
    value
        .as_words()
        .chunks((u64::BITS / WORD_BITS) as usize)
        .map(|words| words.iter().rfold(0, |high, &word| high << WORD_BITS | u128::from(word)) as u64)
}

pub fn from_digits(digits: impl Iterator<Item = u64>) -> UBig {
    UBig::from_le_bytes(digits.map(u64::to_le_bytes).collect::<Vec<_>>().as_flattened())
}

pub fn to_public(value: &UBig) -> BigUint {
    let halves = digits(value).map(|digit| [digit as u32, (digit >> 32) as u32]).collect::<Vec<_>>();
    BigUint::from_slice(halves.as_flattened())
}
