//! The kernel that takes every stencil.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::Stencil;

use super::Kernel;
use crate::LANES;
use crate::arithmetic::Arithmetic;
use crate::layout::{Layout, Runs};

/// Any moves, and cells of `WIDTH` words: one load and one addition for each move.
pub struct AnyMoves<const WIDTH: usize> {
    /// In words, for even and odd steps.
    offsets: [Vec<isize>; 2],
}

impl<const WIDTH: usize> AnyMoves<WIDTH> {
    pub fn new(stencil: &Stencil, layout: &Layout) -> Self {
        let offsets =
            |step| stencil.moves().iter().map(|&movement| layout.offset(step, movement) * WIDTH as isize).collect();
        Self { offsets: [0, 1].map(offsets) }
    }
}

impl<const WIDTH: usize> Kernel for AnyMoves<WIDTH> {
    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(
        &self,
        simd: S,
        arithmetic: A,
        (now, next): (&[u64], &mut [u64]),
        step: u64,
        runs: Runs<'_>,
    ) -> usize {
        let (sums, mut cells) = (Sums { simd, arithmetic, now, offsets: &self.offsets[step as usize % 2] }, 0);
        for run in runs {
            cells += run.len();
            let (at, words) = (run.start * WIDTH, &mut next[run.start * WIDTH..run.end * WIDTH]);
            // Several vectors side by side share the look-up of each offset, as far as the registers allow.
            match words.len() / LANES {
                8.. if S::u64s::LEN == LANES => sums.fill::<8>(words, at),
                4.. => sums.fill::<4>(words, at),
                1.. => sums.fill::<1>(words, at),
                0 => words.copy_from_slice(&sums.block::<1>(at)[0].as_slice()[..words.len()]),
            }
        }
        cells
    }
}

struct Sums<'a, S, A> {
    simd: S,
    arithmetic: A,
    now: &'a [u64],
    offsets: &'a [isize],
}

impl<S: Simd, A: Arithmetic<S>> Sums<'_, S, A> {
    /// Fills at least `N` vectors of words from word `at` on. The last block overlaps the one before, which is harmless.
    #[inline(always)]
    fn fill<const N: usize>(&self, words: &mut [u64], at: usize) {
        for first in (0..words.len()).step_by(N * LANES) {
            let first = first.min(words.len() - N * LANES);
            let block = words[first..][..N * LANES].as_chunks_mut::<LANES>().0;
            for (vector, sum) in block.iter_mut().zip(self.block::<N>(at + first)) {
                *vector = *sum;
            }
        }
    }

    #[inline(always)]
    fn block<const N: usize>(&self, at: usize) -> [u64x8<S>; N] {
        let mut sums = [u64x8::splat(self.simd, 0); N];
        for &offset in self.offsets {
            let terms = self.now[at.wrapping_add_signed(offset)..][..N * LANES].as_chunks().0;
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum = self.arithmetic.add(*sum, u64x8::load_array_ref(self.simd, term));
            }
        }
        for sum in &mut sums {
            *sum = self.arithmetic.finish(*sum);
        }
        sums
    }
}
