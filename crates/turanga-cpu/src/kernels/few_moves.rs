//! The kernel for small step sets, whose cells are too cheap to repay a loop over the moves.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::Stencil;

use super::{Sums, Work};
use crate::LANES;
use crate::arithmetic::Arithmetic;
use crate::layout::Layout;

/// Exactly `MOVES` moves, on cells that are whole vectors.
pub struct FewMoves<const MOVES: usize> {
    /// In cells, for even and odd steps.
    offsets: [[isize; MOVES]; 2],
}

impl<const MOVES: usize> FewMoves<MOVES> {
    /// `None` unless the stencil has that many moves.
    pub fn new(stencil: &Stencil, layout: &Layout) -> Option<Self> {
        let moves: [_; MOVES] = stencil.moves().try_into().ok()?;
        Some(Self { offsets: [0, 1].map(|step| moves.map(|movement| layout.offset(step, movement))) })
    }
}

impl<const MOVES: usize> Sums for FewMoves<MOVES> {
    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, mut arithmetic: A, work: Work<'_>) -> usize {
        let Work { now, next, step, runs } = work;
        let (now, next) = (now.as_chunks::<LANES>().0, next.as_chunks_mut::<LANES>().0);
        let (offsets, mut cells) = (self.offsets[step as usize % 2], 0);
        for run in runs {
            let (start, next) = (run.start, &mut next[run]);
            let mut terms = [now; MOVES];
            for (terms, offset) in terms.iter_mut().zip(offsets) {
                *terms = &now[start.wrapping_add_signed(offset)..][..next.len()];
            }
            cells += next.len();
            for (index, cell) in next.iter_mut().enumerate() {
                let mut sum = u64x8::load_array_ref(simd, &terms[0][index]);
                for terms in &terms[1..] {
                    sum = arithmetic.add(sum, u64x8::load_array_ref(simd, &terms[index]));
                }
                *cell = *arithmetic.finish(sum, cell, start + index);
            }
        }
        cells
    }
}
