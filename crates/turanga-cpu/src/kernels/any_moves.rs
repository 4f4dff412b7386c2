//! The kernels that take every stencil.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::stencil::Face;

use super::partial::{finish_part, load_part};
use super::work::{Sums, Work};
use crate::arithmetic::{Arithmetic, load, words};
use crate::{LANES, WORDS};

/// Any moves, and cells of any width: one load and one addition for each move.
pub struct AnyMoves {
    addends: Vec<Addend>,
    terms: usize,
}

/// One addition of a sum in Horner's form: the weights' bits, from the highest, take the place of multiplications.
#[derive(Clone, Copy)]
struct Addend {
    term: usize,
    lag: usize,
    /// How often the sum is doubled after it.
    doublings: u32,
}

impl AnyMoves {
    pub fn new(face: &Face) -> Self {
        let mut addends = Vec::<Addend>::with_capacity(face.terms.len());
        let heaviest = face.terms.iter().fold(1, |heaviest, term| term.weight.max(heaviest));
        for bit in (0..=heaviest.ilog2()).rev() {
            if let Some(last) = addends.last_mut() {
                last.doublings += 1;
            }
            let terms = face.terms.iter().enumerate().filter(|(_, term)| term.weight >> bit & 1 == 1);
            addends.extend(terms.map(|(index, term)| Addend { term: index, lag: term.lag, doublings: 0 }));
        }
        Self { addends, terms: face.terms.len() }
    }
}

impl Sums for AnyMoves {
    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, mut arithmetic: A, work: Work<'_, '_>) {
        let earlier = Vec::from_iter(self.addends.iter().map(|addend| work.earlier(addend.lag)));
        let Work { pieces, sources, width, next, .. } = work;
        let mut rows = Vec::from_iter(self.addends.iter().map(|addend| (&[][..], addend.doublings)));
        for piece in pieces {
            let sources = &sources[piece.run as usize * self.terms..][..self.terms];
            for ((row, addend), plane) in rows.iter_mut().zip(&self.addends).zip(&earlier) {
                row.0 = &plane.words[((sources[addend.term] + piece.skip) as usize - plane.first_cell) * width..];
            }
            let cell = piece.cell as usize - next.first_cell;
            let next = &mut next.words[cell * width..];
            let mut vectors = Vectors { simd, arithmetic: &mut arithmetic, rows: &rows, next, cell };
            let (mut at, end) = (0, piece.len as usize * width);
            // Several vectors side by side share the look-up of each row, as far as the registers allow.
            if S::u64s::LEN == LANES {
                at = vectors.fill::<8>(at, end);
            }
            at = vectors.fill::<4>(at, end);
            at = vectors.fill::<2>(at, end);
            at = vectors.fill::<1>(at, end);
            if A::TAKES_ONE_LANE && at < end {
                vectors.fill_part(at, end - at);
            }
        }
    }
}

/// One piece, and the rows that its addends read.
struct Vectors<'a, S, A> {
    simd: S,
    arithmetic: &'a mut A,
    rows: &'a [(&'a [u32], u32)],
    next: &'a mut [u32],
    cell: usize,
}

impl<S: Simd, A: Arithmetic<S>> Vectors<'_, S, A> {
    /// Fills `N` vectors at a time from word `at` on, as long as they end by `end`, and says where it stopped.
    #[inline(always)]
    fn fill<const N: usize>(&mut self, mut at: usize, end: usize) -> usize {
        while at + N * WORDS <= end {
            let simd = self.simd;
            let sums = self.sums::<N>(
                #[inline(always)]
                |row| {
                    let (vectors, mut terms) = (row[at..at + N * WORDS].as_chunks().0, [u64x8::splat(simd, 0); N]);
                    for index in 0..N {
                        terms[index] = load(simd, &vectors[index]);
                    }
                    terms
                },
            );
            let vectors = self.next[at..at + N * WORDS].as_chunks_mut().0;
            for index in 0..N {
                vectors[index] =
                    words(self.arithmetic.finish(sums[index], &vectors[index], self.cell + at / WORDS + index));
            }
            at += N * WORDS;
        }
        at
    }

    /// Fills fewer words than a vector has.
    #[inline(always)]
    fn fill_part(&mut self, at: usize, length: usize) {
        let simd = self.simd;
        let [sum] = self.sums::<1>(
            #[inline(always)]
            |row| [load_part(simd, &row[at..])],
        );
        finish_part(self.arithmetic, sum, &mut self.next[at..], length);
    }

    #[inline(always)]
    fn sums<const N: usize>(&self, terms: impl Fn(&[u32]) -> [u64x8<S>; N]) -> [u64x8<S>; N] {
        let Some((&(first, mut doublings), others)) = self.rows.split_first() else {
            return [u64x8::splat(self.simd, 0); N];
        };
        let (mut sums, mut others) = (terms(first), others.iter());
        loop {
            while doublings > 0 {
                for sum in &mut sums {
                    *sum = self.arithmetic.add(*sum, *sum);
                }
                doublings -= 1;
            }
            let Some(&(row, more)) = others.next() else { return sums };
            let terms = terms(row);
            for index in 0..N {
                sums[index] = self.arithmetic.add(sums[index], terms[index]);
            }
            doublings = more;
        }
    }
}

/// Reduces or carries the values that the cells have.
pub struct Settle;

impl Sums for Settle {
    const HAS_TERMS: bool = false;

    #[inline(always)]
    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, mut arithmetic: A, work: Work<'_, '_>) {
        let Work { pieces, width, next, .. } = work;
        for piece in pieces {
            let cell = piece.cell as usize - next.first_cell;
            let (vectors, rest) = next.words[cell * width..][..piece.len as usize * width].as_chunks_mut();
            for (cell, vector) in (cell..).zip(vectors) {
                *vector = words(arithmetic.finish(load(simd, vector), vector, cell));
            }
            if A::TAKES_ONE_LANE && !rest.is_empty() {
                finish_part(&mut arithmetic, load_part(simd, rest), rest, rest.len());
            }
        }
    }
}
