//! The kernel for a few moves with no weights.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::partial::{finish_part, load_part};
use super::work::{Sums, Work};
use crate::WORDS;
use crate::arithmetic::{Arithmetic, load, words};

/// `N` moves, and cells of any width. The rows that they read all stay in registers.
pub struct FewMoves<const N: usize> {
    pub lags: [usize; N],
}

impl<const N: usize> Sums for FewMoves<N> {
    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, mut arithmetic: A, work: Work<'_, '_>) {
        let earlier = self.lags.map(|lag| work.earlier(lag));
        let Work { pieces, sources, width, next, .. } = work;
        let sources = sources.as_chunks::<N>().0;
        for piece in pieces {
            let (sources, length) = (&sources[piece.run as usize], piece.len as usize * width);
            let (mut rows, mut whole) = ([&[][..]; N], [&[][..]; N]);
            let (count, rest) = (length / WORDS, length % WORDS);
            for term in 0..N {
                let cell = (sources[term] + piece.skip) as usize - earlier[term].first_cell;
                rows[term] = &earlier[term].words[cell * width..];
                whole[term] = &rows[term].as_chunks::<WORDS>().0[..count];
            }
            let first = piece.cell as usize - next.first_cell;
            let next = &mut next.words[first * width..];
            let vectors = &mut next.as_chunks_mut::<WORDS>().0[..count];
            for index in 0..count {
                let sum = Self::sum(
                    &arithmetic,
                    #[inline(always)]
                    |term| load(simd, &whole[term][index]),
                );
                vectors[index] = words(arithmetic.finish(sum, &vectors[index], first + index));
            }
            if A::TAKES_ONE_LANE && rest > 0 {
                let sum = Self::sum(
                    &arithmetic,
                    #[inline(always)]
                    |term| load_part(simd, &rows[term][length - rest..]),
                );
                finish_part(&mut arithmetic, sum, &mut next[length - rest..], rest);
            }
        }
    }
}

impl<const N: usize> FewMoves<N> {
    #[inline(always)]
    fn sum<S: Simd>(arithmetic: &impl Arithmetic<S>, term: impl Fn(usize) -> u64x8<S>) -> u64x8<S> {
        let mut sum = term(0);
        for index in 1..N {
            sum = arithmetic.add(sum, term(index));
        }
        sum
    }
}
