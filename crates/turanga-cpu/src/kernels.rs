//! The inner loops: one run of cells in one row, for one step.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::{Point, Stencil};

use crate::LANES;
use crate::arithmetic::Arithmetic;
use crate::layout::Layout;

pub trait Kernel: Sync {
    /// Computes these words of `next` from `now`. Their squares' columns have the given parity.
    fn advance<S: Simd, A: Arithmetic<S>>(
        &self,
        simd: S,
        arithmetic: A,
        now: &[u64],
        next: &mut [u64],
        words: Range<usize>,
        parity: usize,
    );
}

/// Any moves, and cells of any width: one load and one addition for each move.
pub struct AnyMoves {
    /// In words, for each parity of the column.
    offsets: [Vec<isize>; 2],
}

impl AnyMoves {
    /// Vectors summed side by side, to share the look-up of each offset.
    const BLOCK: usize = 4;

    pub fn new(stencil: &Stencil, layout: &Layout, width: usize) -> Self {
        let offsets =
            |parity| stencil.moves().iter().map(|&step| layout.offset(parity, step) * width as isize).collect();
        Self { offsets: [0, 1].map(offsets) }
    }

    /// The `N` vectors of sums from word `at` on.
    #[inline(always)]
    fn sums<S: Simd, A: Arithmetic<S>, const N: usize>(
        simd: S,
        arithmetic: A,
        now: &[u64],
        offsets: &[isize],
        at: usize,
    ) -> [[u64; LANES]; N] {
        let mut sums = [u64x8::splat(simd, 0); N];
        for &offset in offsets {
            let terms = vectors(now, at.wrapping_add_signed(offset), N);
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum = arithmetic.add(*sum, u64x8::load_array_ref(simd, term));
            }
        }
        let mut words = [[0; LANES]; N];
        for (words, sum) in words.iter_mut().zip(sums) {
            *words = *arithmetic.finish(sum);
        }
        words
    }
}

impl Kernel for AnyMoves {
    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(
        &self,
        simd: S,
        arithmetic: A,
        now: &[u64],
        next: &mut [u64],
        words: Range<usize>,
        parity: usize,
    ) {
        let offsets = &self.offsets[parity];
        let mut at = words.start;
        let (blocks, rest) = next[words].as_chunks_mut::<{ Self::BLOCK * LANES }>();
        for block in blocks {
            block.copy_from_slice(
                Self::sums::<S, A, { Self::BLOCK }>(simd, arithmetic, now, offsets, at).as_flattened(),
            );
            at += block.len();
        }
        let (singles, tail) = rest.as_chunks_mut::<LANES>();
        for single in singles {
            [*single] = Self::sums(simd, arithmetic, now, offsets, at);
            at += LANES;
        }
        if !tail.is_empty() {
            let [sums] = Self::sums(simd, arithmetic, now, offsets, at);
            tail.copy_from_slice(&sums[..tail.len()]);
        }
    }
}

/// An (a, b) leaper with 0 < a < b, on cells that are whole vectors: four loads and five additions for eight moves.
///
/// The moves pair up. With P the sum of the rows a above and a below, and Q that of the rows b above and b below,
/// a square is P(-b) + P(+b) + Q(-a) + Q(+a). Along a row, each P and Q is made once and used twice: `WIDE` cells
/// later and `NARROW` cells later. Meanwhile it waits in a register.
pub struct Leaper<const WIDE: usize, const NARROW: usize> {
    /// In words, for each parity of the column: to the left-hand terms of P and Q, above and below.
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
        let offsets =
            |parity| [moves[5], moves[3], moves[7], moves[1]].map(|step| layout.offset(parity, step) * LANES as isize);
        (spaced && stencil.moves() == moves).then(|| Self { offsets: [0, 1].map(offsets) })
    }
}

impl<const WIDE: usize, const NARROW: usize> Kernel for Leaper<WIDE, NARROW> {
    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(
        &self,
        simd: S,
        arithmetic: A,
        now: &[u64],
        next: &mut [u64],
        words: Range<usize>,
        parity: usize,
    ) {
        let length = words.len() / LANES;
        let [p_above, p_below, q_above, q_below] =
            self.offsets[parity].map(|offset| words.start.wrapping_add_signed(offset));
        let mut p = RowSums::<S, A, WIDE>::new(simd, arithmetic, now, [p_above, p_below], length);
        let mut q = RowSums::<S, A, NARROW>::new(simd, arithmetic, now, [q_above, q_below], length);
        let cells = &mut next[words].as_chunks_mut::<LANES>().0[..length];
        for (index, cell) in cells.iter_mut().enumerate() {
            *cell = *arithmetic.finish(arithmetic.add(p.pair(index), q.pair(index)));
        }
    }
}

/// The sum of two rows, read from left to right, which remembers its last `GAP` values.
struct RowSums<'a, S: Simd, A, const GAP: usize> {
    arithmetic: A,
    rows: [&'a [[u64; LANES]]; 2],
    waiting: [u64x8<S>; GAP],
}

impl<'a, S: Simd, A: Arithmetic<S>, const GAP: usize> RowSums<'a, S, A, GAP> {
    #[inline(always)]
    fn new(simd: S, arithmetic: A, now: &'a [u64], [above, below]: [usize; 2], length: usize) -> Self {
        let (above, below) = (vectors(now, above, GAP + length), vectors(now, below, GAP + length));
        let mut waiting = [u64x8::splat(simd, 0); GAP];
        for (index, sum) in waiting.iter_mut().enumerate() {
            *sum =
                arithmetic.add(u64x8::load_array_ref(simd, &above[index]), u64x8::load_array_ref(simd, &below[index]));
        }
        Self { arithmetic, rows: [&above[GAP..][..length], &below[GAP..][..length]], waiting }
    }

    /// The values at `index` and `index + GAP`, added. Indices must come in order from 0.
    #[inline(always)]
    fn pair(&mut self, index: usize) -> u64x8<S> {
        let (left, [above, below]) = (self.waiting[0], self.rows);
        let right = self
            .arithmetic
            .add(u64x8::load_array_ref(left.simd, &above[index]), u64x8::load_array_ref(left.simd, &below[index]));
        for place in 1..GAP {
            self.waiting[place - 1] = self.waiting[place];
        }
        self.waiting[GAP - 1] = right;
        self.arithmetic.add(left, right)
    }
}

#[inline(always)]
fn vectors(plane: &[u64], at: usize, count: usize) -> &[[u64; LANES]] {
    plane[at..][..count * LANES].as_chunks().0
}
