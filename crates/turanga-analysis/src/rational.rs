//! Between fractions and residues.

use dashu_int::{IBig, UBig};
use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, Signed};
use turanga_core::{Result, Task};
use turanga_crt::modular::{self, Modulus};

/// The size of the primes. Sums of two residues then fit a word with room to spare.
pub const PRIME_BITS: u32 = 62;

/// The residue of a number of either sign.
pub fn residue(value: &BigInt, modulus: Modulus) -> u64 {
    let size = modulus.reduce_digits(value.iter_u64_digits());
    if value.sign() == Sign::Minus { modular::sub(0, size, modulus.get()) } else { size }
}

/// Converts to dashu, the library that has fast huge products and floats.
pub fn to_dashu(value: &BigInt) -> IBig {
    let size = IBig::from(UBig::from_le_bytes(&value.magnitude().to_bytes_le()));
    if value.is_negative() { -size } else { size }
}

/// A numerator below `2^bits` in size and a positive denominator, whose quotient is `value` modulo `modulus`.
///
/// If such a fraction exists whose denominator is below `modulus / 2^(bits + 1)`, this is it, in lowest terms.
pub fn reconstruct(task: &Task, value: &BigUint, modulus: &BigUint, bits: u64) -> Result<(BigInt, BigUint)> {
    // Euclid's algorithm. Each remainder is its cofactor times the value, and the cofactors' signs alternate.
    let (mut remainders, mut cofactors) = ((modulus.clone(), value % modulus), (BigUint::ZERO, BigUint::one()));
    let mut steps = 0u64;
    while remainders.1.bits() > bits {
        let (quotient, rest) = remainders.0.div_rem(&remainders.1);
        let next = cofactors.0 + quotient * &cofactors.1;
        (remainders, cofactors, steps) = ((remainders.1, rest), (cofactors.1, next), steps + 1);
        if steps.is_multiple_of(256) {
            task.poll()?;
        }
    }
    let sign = if steps.is_multiple_of(2) { Sign::Plus } else { Sign::Minus };
    Ok((BigInt::from_biguint(sign, remainders.1), cofactors.1))
}

/// Small integers with no common factor that are proportional to `values` modulo `modulus`. One of the values is 1.
///
/// `None` if they do not fit in half the modulus's bits each, with some to spare.
pub fn reconstruct_all(task: &Task, values: &[BigUint], modulus: &BigUint) -> Result<Option<Vec<BigInt>>> {
    let bits = (modulus.bits() / 2).saturating_sub(8);
    let mut denominator = BigUint::one();
    for value in values {
        denominator *= reconstruct(task, &(value * &denominator), modulus, bits)?.1;
        if denominator.bits() > bits {
            return Ok(None);
        }
    }
    let signed = |value: &BigUint| match value * &denominator % modulus {
        above if &above << 1 > *modulus => -BigInt::from(modulus - above),
        below => BigInt::from(below),
    };
    let integers = Vec::from_iter(values.iter().map(signed));
    let common = integers.iter().fold(BigInt::ZERO, |common, value| match common.is_positive() {
        true => common.gcd(&(value % &common)),
        false => value.abs(),
    });
    Ok(Some(integers.into_iter().map(|value| value / &common).collect()))
}
