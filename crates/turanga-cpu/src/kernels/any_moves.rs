//! The kernel that takes every stencil.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::Stencil;

use super::{Sums, Work, store_part};
use crate::LANES;
use crate::arithmetic::Arithmetic;
use crate::layout::Layout;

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

impl<const WIDTH: usize> Sums for AnyMoves<WIDTH> {
    const WIDTH: usize = WIDTH;

    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, mut arithmetic: A, work: Work<'_>) -> usize {
        let Work { now, next, step, runs } = work;
        let (offsets, mut cells) = (&self.offsets[step as usize % 2][..], 0);
        let mut blocks = Blocks { simd, arithmetic: &mut arithmetic, now, next, offsets };
        for run in runs {
            cells += run.len();
            let (mut at, end) = (run.start * WIDTH, run.end * WIDTH);
            // Several vectors side by side share the look-up of each offset, as far as the registers allow.
            if S::u64s::LEN == LANES {
                at = blocks.fill::<8>(at, end);
            }
            at = blocks.fill::<4>(at, end);
            at = blocks.fill::<1>(at, end);
            if WIDTH < LANES && at < end {
                blocks.fill_part(at, end - at);
            }
        }
        cells
    }
}

struct Blocks<'a, S, A> {
    simd: S,
    arithmetic: &'a mut A,
    now: &'a [u64],
    next: &'a mut [u64],
    offsets: &'a [isize],
}

impl<S: Simd, A: Arithmetic<S>> Blocks<'_, S, A> {
    /// Fills `N` vectors at a time from word `at` on, as long as they end by `end`, and says where it stopped.
    #[inline(always)]
    fn fill<const N: usize>(&mut self, mut at: usize, end: usize) -> usize {
        while at + N * LANES <= end {
            let sums = self.sums::<N>(at);
            let block = self.next[at..][..N * LANES].as_chunks_mut::<LANES>().0;
            for index in 0..N {
                block[index] = *self.arithmetic.finish(sums[index], &block[index], at / LANES + index);
            }
            at += N * LANES;
        }
        at
    }

    /// Fills fewer words than a vector has.
    #[inline(always)]
    fn fill_part(&mut self, at: usize, words: usize) {
        let [sum] = self.sums::<1>(at);
        let vector = &mut self.next[at..][..LANES].as_chunks_mut::<LANES>().0[0];
        store_part(self.arithmetic.finish(sum, vector, at / LANES), vector, words);
    }

    #[inline(always)]
    fn sums<const N: usize>(&self, at: usize) -> [u64x8<S>; N] {
        let mut sums = [u64x8::splat(self.simd, 0); N];
        for &offset in self.offsets {
            let terms = self.now[at.wrapping_add_signed(offset)..][..N * LANES].as_chunks().0;
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum = self.arithmetic.add(*sum, u64x8::load_array_ref(self.simd, term));
            }
        }
        sums
    }
}
