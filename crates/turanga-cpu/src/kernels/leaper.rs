//! The kernel for the knight and its kin.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::stencil::{Face, Term};

use super::work::{Sums, Work};
use crate::WORDS;
use crate::arithmetic::{Arithmetic, load, words};

/// An (a, b) leaper with 0 < a < b, on cells that are whole vectors: four loads and five additions for eight moves.
///
/// The moves pair up. With P the sum of the rows a above and a below, and Q that of the rows b above and b below,
/// a square is P(-b) + P(+b) + Q(-a) + Q(+a). Along a row, each P and Q is made once and used twice: `WIDE` cells
/// later and `NARROW` cells later. Meanwhile it waits in a register.
pub struct Leaper<const WIDE: usize, const NARROW: usize>;

/// The two gaps, if a face's terms are exactly those of a leaper in the plane.
pub fn gaps(face: &Face) -> Option<[i64; 2]> {
    let ([0, spacing @ (1..), 0, 0], [b, a, ..]) = (face.along(), face.terms.last()?.by) else { return None };
    let moves = [(-b, -a), (-b, a), (-a, -b), (-a, b), (a, -b), (a, b), (b, -a), (b, a)];
    let terms = moves.map(|(row, column)| Term { by: [row, column, 0, 0], weight: 1, lag: 1 });
    (face.terms == terms).then(|| [2 * b / spacing, 2 * a / spacing])
}

impl<const WIDE: usize, const NARROW: usize> Sums for Leaper<WIDE, NARROW> {
    const TAKES_ONE_LANE: bool = false;

    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, mut arithmetic: A, work: Work<'_, '_>) {
        let earlier = work.earlier(1);
        let (now, sources) = (earlier.words.as_chunks::<WORDS>().0, work.sources.as_chunks::<8>().0);
        let next = work.next.words.as_chunks_mut::<WORDS>().0;
        for piece in work.pieces {
            let (sources, length) = (&sources[piece.run as usize], piece.len as usize);
            // These terms read the left end of each row.
            let row = |term: usize| &now[(sources[term] + piece.skip) as usize - earlier.first_cell..];
            let mut p = RowSums::<S, WIDE>::new(simd, &arithmetic, [row(5), row(3)], length);
            let mut q = RowSums::<S, NARROW>::new(simd, &arithmetic, [row(7), row(1)], length);
            let first = piece.cell as usize - work.next.first_cell;
            let next = &mut next[first..][..length];
            #[allow(clippy::needless_range_loop, reason = "the index is shared by five slices")]
            for index in 0..length {
                let sum = arithmetic.add(p.pair(&arithmetic, index), q.pair(&arithmetic, index));
                next[index] = words(arithmetic.finish(sum, &next[index], first + index));
            }
        }
    }
}

/// The sum of two rows, read from left to right, which remembers its last `GAP` values.
struct RowSums<'a, S: Simd, const GAP: usize> {
    simd: S,
    /// From `GAP` cells in.
    rows: [&'a [[u32; WORDS]]; 2],
    waiting: [u64x8<S>; GAP],
}

impl<'a, S: Simd, const GAP: usize> RowSums<'a, S, GAP> {
    #[inline(always)]
    fn new(simd: S, arithmetic: &impl Arithmetic<S>, [above, below]: [&'a [[u32; WORDS]]; 2], length: usize) -> Self {
        let rows = [&above[GAP..][..length], &below[GAP..][..length]];
        let mut waiting = [u64x8::splat(simd, 0); GAP];
        for place in 0..GAP {
            waiting[place] = arithmetic.add(load(simd, &above[place]), load(simd, &below[place]));
        }
        Self { simd, rows, waiting }
    }

    /// The values at `index` and `GAP` cells later, added. Indices must come in order from 0.
    #[inline(always)]
    fn pair(&mut self, arithmetic: &impl Arithmetic<S>, index: usize) -> u64x8<S> {
        let [above, below] = self.rows;
        let (left, right) =
            (self.waiting[0], arithmetic.add(load(self.simd, &above[index]), load(self.simd, &below[index])));
        for place in 1..GAP {
            self.waiting[place - 1] = self.waiting[place];
        }
        self.waiting[GAP - 1] = right;
        arithmetic.add(left, right)
    }
}
