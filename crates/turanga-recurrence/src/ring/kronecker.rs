//! Polynomial products through integer products, by Kronecker substitution at two points.
//!
//! With `X^2` wide enough for a coefficient of `h = a b`, the even coefficients are the digits of
//! `(h(X) + h(-X)) / 2` in base `X^2`, and the odd ones those of `(h(X) - h(-X)) / 2X`. The two integer products are
//! half as long as a single one would be, and run side by side.

use std::ops::Range;

use dashu_int::{IBig, Sign, UBig, Word};

const WORD_BITS: usize = Word::BITS as usize;

/// The coefficients at `powers` of `a b`, where those of `a`, `b` and the product are below `2^bits` in size.
pub fn product(a: &[IBig], b: &[IBig], bits: usize, powers: Range<usize>, parallel: bool) -> Vec<IBig> {
    let slots = Slots { words: (bits + 1).div_ceil(WORD_BITS) };
    let product_at = |sign: Sign| {
        let value =
            |polynomial: &[IBig]| slots.pack(polynomial, 0) + (slots.pack(polynomial, 1) << slots.half_bits()) * sign;
        if std::ptr::eq(a, b) { IBig::from(value(a).sqr()) } else { value(a) * value(b) }
    };
    let (plus, minus) = if parallel {
        rayon::join(|| product_at(Sign::Positive), || product_at(Sign::Negative))
    } else {
        (product_at(Sign::Positive), product_at(Sign::Negative))
    };

    let count = powers.end.max(a.len() + b.len()).div_ceil(2);
    let even = slots.biased((&plus + &minus) >> 1, count);
    let odd = slots.biased((plus - minus) >> (slots.half_bits() + 1), count);
    powers.map(|power| slots.unpack(if power % 2 == 0 { &even } else { &odd }, power / 2)).collect()
}

/// Signed digits of a whole number of words each.
struct Slots {
    words: usize,
}

impl Slots {
    fn half_bits(&self) -> usize {
        self.words * WORD_BITS / 2
    }

    /// The number whose digits are the coefficients at the powers of one parity.
    fn pack(&self, polynomial: &[IBig], parity: usize) -> IBig {
        let with_sign = |wanted: Sign| {
            let mut packed = vec![0; polynomial.len().div_ceil(2) * self.words];
            for (slot, coefficient) in packed.chunks_mut(self.words).zip(polynomial.iter().skip(parity).step_by(2)) {
                let (sign, words) = coefficient.as_sign_words();
                if sign == wanted {
                    slot[..words.len()].copy_from_slice(words);
                }
            }
            IBig::from(UBig::from_words(&packed))
        };
        with_sign(Sign::Positive) - with_sign(Sign::Negative)
    }

    /// Adds half the base to each of `count` digits. All become positive, so none borrows from its neighbour.
    fn biased(&self, packed: IBig, count: usize) -> IBig {
        let mut bias = vec![0; count * self.words];
        bias.iter_mut().skip(self.words - 1).step_by(self.words).for_each(|top| *top = 1 << (WORD_BITS - 1));
        packed + UBig::from_words(&bias)
    }

    fn unpack(&self, biased: &IBig, index: usize) -> IBig {
        let words = &biased.as_sign_words().1[index * self.words..];
        IBig::from(UBig::from_words(&words[..self.words.min(words.len())]))
            - (IBig::ONE << (self.words * WORD_BITS - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(a: &[IBig], b: &[IBig], bits: usize) {
        let mut expected = vec![IBig::ZERO; a.len() + b.len() + 3];
        for (i, x) in a.iter().enumerate() {
            for (j, y) in b.iter().enumerate() {
                expected[i + j] += x * y;
            }
        }
        assert_eq!(product(a, b, bits, 0..expected.len(), true), expected);
        assert_eq!(product(a, b, bits, 1..a.len() + 1, false), expected[1..=a.len()]);
    }

    #[test]
    fn agrees_with_the_schoolbook_product() {
        let mut rng = fastrand::Rng::with_seed(1);
        for bits in 1..=127 {
            let mut polynomial = || -> Vec<IBig> {
                let most = i128::MAX >> (127 - bits);
                (0..rng.usize(..8)).map(|_| [0, most, -most, rng.i128(-most..=most)][rng.usize(..4)].into()).collect()
            };
            let (a, b) = (polynomial(), polynomial());
            check(&a, &b, 2 * bits + 3);
            check(&a, &a, 2 * bits + 3);
        }
    }

    #[test]
    fn takes_coefficients_that_fill_their_slots() {
        for bits in [63, 64, 127, 128] {
            let most = IBig::from(UBig::ones(bits));
            check(&[-&most, -&most, most.clone(), most.clone(), -&most, -&most], &[IBig::ONE], bits);
        }
    }
}
