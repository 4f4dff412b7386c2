//! The arithmetics in which terms are computed, and polynomials over them.

mod integers;
mod kronecker;
mod words;

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use rayon::prelude::*;

pub use integers::{Integers, to_dashu};

/// Work of fewer nanoseconds than this stays on one thread.
const PARALLEL_NS: f64 = 50_000.0;

/// The integers, or the integers modulo some number.
pub trait Ring: Send + Sync + Sized {
    /// Its default is zero.
    type Element: Clone + Default + PartialEq + Send + Sync;

    /// The size of the modulus, if there is one.
    fn modulus_bits(&self) -> Option<u64>;

    fn embed(&self, value: &BigInt) -> Self::Element;

    /// Returns `None` for a negative integer.
    fn export(&self, element: &Self::Element) -> Option<BigUint>;

    fn bits(element: &Self::Element) -> u64;

    fn sub(&self, a: &Self::Element, b: &Self::Element) -> Self::Element;

    /// The sum of `a[i] b[i]` over the shorter slice.
    fn dot(&self, a: &[Self::Element], b: &[Self::Element]) -> Self::Element;

    /// The coefficients at `powers` of the product of two polynomials.
    fn product(&self, a: &[Self::Element], b: &[Self::Element], powers: Range<usize>) -> Vec<Self::Element>;

    fn neg(&self, element: &Self::Element) -> Self::Element {
        self.sub(&Self::Element::default(), element)
    }

    /// The first `len` coefficients of `1 / series`, for a series that starts with 1, by Newton's iteration.
    fn reciprocal(&self, series: &[Self::Element], len: usize) -> Vec<Self::Element> {
        let mut reciprocal = series[..len.min(1)].to_vec();
        while reciprocal.len() < len {
            let known = reciprocal.len();
            let excess = self.product(series, &reciprocal, known..len.min(2 * known));
            let correction = self.product(&reciprocal, &excess, 0..excess.len());
            reciprocal.extend(correction.iter().map(|coefficient| self.neg(coefficient)));
        }
        reciprocal
    }
}

/// [`Ring::product`] with one dot product for each coefficient, given that all of it takes about `nanoseconds`.
fn schoolbook<R: Ring>(
    ring: &R,
    (a, b): (&[R::Element], &[R::Element]),
    powers: Range<usize>,
    nanoseconds: f64,
) -> Vec<R::Element> {
    let reversed: Vec<R::Element> = a.iter().rev().cloned().collect();
    let coefficient = |power: usize| {
        let (a_start, b_start) = (a.len().saturating_sub(power + 1), (power + 1).saturating_sub(a.len()));
        ring.dot(&reversed[a_start..], b.get(b_start..).unwrap_or_default())
    };
    if nanoseconds < PARALLEL_NS {
        powers.map(coefficient).collect()
    } else {
        powers.into_par_iter().map(coefficient).collect()
    }
}

/// How many pairs of coefficients meet in `powers` of a product of polynomials of these lengths.
fn pairs(a_len: usize, b_len: usize, powers: Range<usize>) -> f64 {
    powers.map(|power| a_len.min(power + 1).saturating_sub((power + 1).saturating_sub(b_len))).sum::<usize>() as f64
}
