//! The kernel for the knight and its kin.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::{Point, Stencil};

use super::{Sums, Work, store_part};
use crate::LANES;
use crate::arithmetic::Arithmetic;
use crate::layout::Layout;

/// An (a, b) leaper with 0 < a < b, on cells that are whole vectors: four loads and five additions for eight moves.
///
/// The moves pair up. With P the sum of the rows a above and a below, and Q that of the rows b above and b below,
/// a square is P(-b) + P(+b) + Q(-a) + Q(+a). Along a row, each P and Q is made once and used twice: `WIDE` cells
/// later and `NARROW` cells later. Meanwhile it waits in a register.
pub struct Leaper<const WIDE: usize, const NARROW: usize> {
    /// In cells, for even and odd steps: to the right-hand terms of P, above and below, and then those of Q.
    offsets: [[isize; 4]; 2],
}

impl<const WIDE: usize, const NARROW: usize> Leaper<WIDE, NARROW> {
    /// `None` unless the stencil's moves are exactly this leaper's.
    pub fn new(stencil: &Stencil, layout: &Layout) -> Option<Self> {
        let stride = stencil.colouring().column_stride();
        let (b, a) = (WIDE as i64 * stride / 2, NARROW as i64 * stride / 2);
        let moves =
            [(-b, -a), (-b, a), (-a, -b), (-a, b), (a, -b), (a, b), (b, -a), (b, a)].map(|(r, c)| Point::new(r, c));
        let spaced = (2 * b, 2 * a) == (WIDE as i64 * stride, NARROW as i64 * stride);
        let offsets = |step| [moves[4], moves[2], moves[6], moves[0]].map(|movement| layout.offset(step, movement));
        (spaced && stencil.moves() == moves).then(|| Self { offsets: [0, 1].map(offsets) })
    }
}

impl<const WIDE: usize, const NARROW: usize> Sums for Leaper<WIDE, NARROW> {
    const SHARES_SUMS: bool = true;

    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, mut arithmetic: A, work: Work<'_>) -> usize {
        let Work { now, next, step, runs } = work;
        // The planes are shifted so that one index serves all five, and one bounds check a run covers them.
        let [p_above, p_below, q_above, q_below] = self.offsets[step as usize % 2];
        let (now, first) = (now.as_chunks::<LANES>().0, q_above.unsigned_abs());
        let Some(length) = now.len().checked_sub(q_above.abs_diff(q_below)) else { return 0 };
        let shifted = |offset: isize| &now[first.wrapping_add_signed(offset)..][..length];
        let (p, q) = ([shifted(p_above), shifted(p_below)], [shifted(q_above), shifted(q_below)]);
        let next = &mut next.as_chunks_mut::<LANES>().0[first..][..length];

        let mut cells = 0;
        for run in runs {
            let (start, end) = (run.start - first, run.end - first);
            assert!(WIDE <= start && start < end && end <= length);
            cells += end - start;
            let mut p = RowSums::<S, WIDE>::new(simd, &arithmetic, p, start);
            let mut q = RowSums::<S, NARROW>::new(simd, &arithmetic, q, start);
            #[allow(clippy::needless_range_loop, reason = "the index is shared by five slices")]
            for index in start..end {
                let sum = arithmetic.add(p.pair(&arithmetic, index), q.pair(&arithmetic, index));
                next[index] = *arithmetic.finish(sum, &next[index], first + index);
            }
        }
        cells
    }
}

/// The sum of two rows, read from left to right, which remembers its last `GAP` values.
struct RowSums<'a, S: Simd, const GAP: usize> {
    simd: S,
    rows: [&'a [[u64; LANES]]; 2],
    waiting: [u64x8<S>; GAP],
}

impl<'a, S: Simd, const GAP: usize> RowSums<'a, S, GAP> {
    #[inline(always)]
    fn new(simd: S, arithmetic: &impl Arithmetic<S>, rows: [&'a [[u64; LANES]]; 2], start: usize) -> Self {
        let mut sums = Self { simd, rows, waiting: [u64x8::splat(simd, 0); GAP] };
        for place in 0..GAP {
            sums.waiting[place] = sums.at(arithmetic, start - GAP + place);
        }
        sums
    }

    #[inline(always)]
    fn at(&self, arithmetic: &impl Arithmetic<S>, index: usize) -> u64x8<S> {
        let [above, below] = self.rows;
        arithmetic.add(u64x8::load_array_ref(self.simd, &above[index]), u64x8::load_array_ref(self.simd, &below[index]))
    }

    /// The values at `index - GAP` and `index`, added. Indices must come in order from the start.
    #[inline(always)]
    fn pair(&mut self, arithmetic: &impl Arithmetic<S>, index: usize) -> u64x8<S> {
        let (left, right) = (self.waiting[0], self.at(arithmetic, index));
        for place in 1..GAP {
            self.waiting[place - 1] = self.waiting[place];
        }
        self.waiting[GAP - 1] = right;
        arithmetic.add(left, right)
    }
}

/// The same sums on cells of one word. The earlier P and Q are then in other lanes of this vector or the one before.
pub struct Across<const WIDE: usize, const NARROW: usize>(Leaper<WIDE, NARROW>);

impl<const WIDE: usize, const NARROW: usize> Across<WIDE, NARROW> {
    pub fn new(stencil: &Stencil, layout: &Layout) -> Option<Self> {
        Leaper::new(stencil, layout).map(Self)
    }
}

impl<const WIDE: usize, const NARROW: usize> Sums for Across<WIDE, NARROW> {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, mut arithmetic: A, work: Work<'_>) -> usize {
        let Work { now, next, step, runs } = work;
        let (offsets, mut cells) = (self.0.offsets[step as usize % 2], 0);
        for run in runs {
            cells += run.len();
            let vectors = run.len().div_ceil(LANES);
            let next = &mut next[run.start..].as_chunks_mut::<LANES>().0[..vectors];
            // Each row begins one vector early.
            let mut rows = [&[][..]; 4];
            for (row, offset) in rows.iter_mut().zip(offsets) {
                *row = &now[run.start.wrapping_add_signed(offset) - LANES..].as_chunks::<LANES>().0[..=vectors];
            }
            let mut p = RowSums::<S, 1>::new(simd, &arithmetic, [rows[0], rows[1]], 1);
            let mut q = RowSums::<S, 1>::new(simd, &arithmetic, [rows[2], rows[3]], 1);
            let last = next[vectors - 1];
            #[allow(clippy::needless_range_loop, reason = "the index is shared by five slices")]
            for index in 0..vectors {
                let sum = arithmetic.add(
                    p.pair_in_lanes::<WIDE>(&arithmetic, index + 1),
                    q.pair_in_lanes::<NARROW>(&arithmetic, index + 1),
                );
                next[index] = *arithmetic.finish(sum, &next[index], index);
            }
            let sum = u64x8::load_array(simd, std::mem::replace(&mut next[vectors - 1], last));
            store_part(sum, &mut next[vectors - 1], run.len() - (vectors - 1) * LANES);
        }
        cells
    }
}

impl<S: Simd> RowSums<'_, S, 1> {
    /// The vector at `index`, and the one that lies `GAP` lanes before it, added.
    #[inline(always)]
    fn pair_in_lanes<const GAP: usize>(&mut self, arithmetic: &impl Arithmetic<S>, index: usize) -> u64x8<S> {
        let right = self.at(arithmetic, index);
        let before = std::mem::replace(&mut self.waiting[0], right);
        let left = match GAP {
            1 => before.slide::<7>(right),
            2 => before.slide::<6>(right),
            4 => before.slide::<4>(right),
            _ => unreachable!("only the knight's gaps are listed"),
        };
        arithmetic.add(left, right)
    }
}
