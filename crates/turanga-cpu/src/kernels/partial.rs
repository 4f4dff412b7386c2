//! The last cells of a piece, where they are too few to fill a vector.

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};

use crate::WORDS;
use crate::arithmetic::{Arithmetic, load, words};

/// The first vector of some words, which may end before it does.
#[inline(always)]
pub fn load_part<S: Simd>(simd: S, row: &[u32]) -> u64x8<S> {
    match row.first_chunk() {
        Some(vector) => load(simd, vector),
        None => load(simd, &padded(row)),
    }
}

#[cold]
fn padded(row: &[u32]) -> [u32; WORDS] {
    std::array::from_fn(|word| row.get(word).copied().unwrap_or(0))
}

/// Stores the first `length` words of a finished sum, and leaves the rest as they were.
#[inline(always)]
pub fn finish_part<S: Simd>(arithmetic: &mut impl Arithmetic<S>, sum: u64x8<S>, next: &mut [u32], length: usize) {
    let Some(vector) = next.first_chunk_mut() else {
        let finished = words(arithmetic.finish(sum, &padded(next), 0));
        return next[..length].copy_from_slice(&finished[..length]);
    };
    let finished: u32x16<S> = arithmetic.finish(sum, vector, 0).bitcast();
    let is_stored = u32x16::from_fn(sum.simd, |word| word as u32).simd_lt(length as u32);
    *vector = *is_stored.select(finished, u32x16::load_array_ref(sum.simd, vector));
}
