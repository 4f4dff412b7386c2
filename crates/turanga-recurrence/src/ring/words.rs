//! Residues modulo a number that fits one word.

use std::ops::Range;

use num_bigint::{BigInt, BigUint, Sign};
use turanga_crt::modular::{self, Modulus};

use super::{Ring, pairs, schoolbook};
use crate::cost::WORD_PRODUCT_NS;

impl Ring for Modulus {
    type Element = u64;

    fn modulus_bits(&self) -> Option<u64> {
        Some(Self::bits(&self.get()))
    }

    fn embed(&self, value: &BigInt) -> u64 {
        let magnitude = self.reduce_digits(value.iter_u64_digits());
        if value.sign() == Sign::Minus { self.neg(&magnitude) } else { magnitude }
    }

    fn export(&self, &element: &u64) -> Option<BigUint> {
        Some(element.into())
    }

    fn bits(element: &u64) -> u64 {
        (u64::BITS - element.leading_zeros()).into()
    }

    fn sub(&self, &a: &u64, &b: &u64) -> u64 {
        modular::sub(a, b, self.get())
    }

    fn dot(&self, a: &[u64], b: &[u64]) -> u64 {
        Modulus::dot(*self, a, b)
    }

    fn product(&self, a: &[u64], b: &[u64], powers: Range<usize>) -> Vec<u64> {
        schoolbook(self, (a, b), powers.clone(), WORD_PRODUCT_NS * pairs(a.len(), b.len(), powers))
    }
}
