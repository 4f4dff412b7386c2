//! Big integers, exact or modulo a big number.

use std::ops::Range;

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use num_bigint::{BigInt, BigUint};
use rayon::prelude::*;

use super::{PARALLEL_NS, Ring, kronecker, pairs, schoolbook};
use crate::cost::{kronecker_ns, multiply_ns};

/// Modulo a number, elements are kept non-negative and below it.
pub struct Integers {
    modulus: Option<(UBig, ConstDivisor)>,
}

impl Integers {
    pub const EXACT: Self = Self { modulus: None };

    /// The modulus is not zero.
    pub fn modulo(modulus: &BigUint) -> Self {
        let modulus = UBig::from_le_bytes(&modulus.to_bytes_le());
        Self { modulus: Some((modulus.clone(), ConstDivisor::new_with_reciprocal(modulus))) }
    }

    fn reduce(&self, value: IBig) -> IBig {
        let Some((modulus, divisor)) = &self.modulus else { return value };
        let rest = value % divisor;
        if rest < IBig::ZERO { rest + modulus } else { rest }
    }
}

impl Ring for Integers {
    type Element = IBig;

    fn modulus_bits(&self) -> Option<u64> {
        self.modulus.as_ref().map(|(modulus, _)| modulus.bit_len() as u64)
    }

    fn embed(&self, value: &BigInt) -> IBig {
        self.reduce(to_dashu(value))
    }

    fn export(&self, element: &IBig) -> Option<BigUint> {
        Some(BigUint::from_bytes_le(&element.as_ubig()?.to_le_bytes()))
    }

    fn bits(element: &IBig) -> u64 {
        let (_, words) = element.as_sign_words();
        let word_bits = u64::from(dashu_int::Word::BITS);
        words.last().map_or(0, |top| words.len() as u64 * word_bits - u64::from(top.leading_zeros()))
    }

    fn sub(&self, a: &IBig, b: &IBig) -> IBig {
        self.reduce(a - b)
    }

    fn dot(&self, a: &[IBig], b: &[IBig]) -> IBig {
        let len = a.len().min(b.len());
        let typical_bits = |side: &[IBig]| side.get(len / 2).map_or(0, Self::bits) as f64;
        self.reduce(if len as f64 * multiply_ns(typical_bits(a), typical_bits(b)) < PARALLEL_NS {
            a.iter().zip(b).map(|(a, b)| a * b).sum()
        } else {
            a.par_iter().zip(b).map(|(a, b)| a * b).sum()
        })
    }

    fn product(&self, a: &[IBig], b: &[IBig], powers: Range<usize>) -> Vec<IBig> {
        let (a, b) = (&a[..a.len().min(powers.end)], &b[..b.len().min(powers.end)]);
        let widest = |side: &[IBig]| side.iter().map(Self::bits).max().unwrap_or(0);
        let (a_bits, b_bits) = (widest(a), widest(b));
        // A coefficient of the product sums fewer than `2^count_bits` products.
        let count_bits = u64::from(usize::BITS - a.len().min(b.len()).leading_zeros());
        let product_bits = a_bits + b_bits + count_bits;

        let schoolbook_ns = pairs(a.len(), b.len(), powers.clone()) * multiply_ns(a_bits as f64, b_bits as f64);
        let packed_ns = kronecker_ns(a.len() as f64, b.len() as f64, product_bits as f64);
        if schoolbook_ns <= packed_ns {
            return schoolbook(self, (a, b), powers, schoolbook_ns);
        }
        let product = kronecker::product(a, b, product_bits as usize, powers, packed_ns >= PARALLEL_NS);
        product.into_iter().map(|coefficient| self.reduce(coefficient)).collect()
    }
}

/// Converts to dashu's integer, which is faster on long numbers.
pub fn to_dashu(value: &BigInt) -> IBig {
    IBig::from_le_bytes(&value.to_signed_bytes_le())
}
