//! A sliding piece's step, by the sums of its lines.

use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use turanga_core::stencil::{Cells, Lines};

use crate::LANES;
use crate::instructions::{Instructions, with_simd};
use crate::numbers::Numbers;

/// Adds the slides to the computed cells of `next`. Its loops are simple enough for the compiler to vectorise.
pub fn slide(
    instructions: Instructions,
    numbers: &Numbers,
    lines: &Lines,
    rows: &Cells,
    now: &[u32],
    next: &mut [u32],
) {
    let board = Board { lines, rows };
    with_simd!(instructions, simd => simd.vectorize(
        #[inline(always)]
        || match *numbers {
            Numbers::Narrow(modulus) => {
                let add = |a: u32, b: u32| (a + b).min((a + b).wrapping_sub(modulus));
                board.slide::<_, 1>(now, next, add, |value| modulus - value);
            }
            Numbers::Wide(modulus) => {
                let add = |a: u64, b: u64| (a + b).min((a + b).wrapping_sub(modulus));
                board.slide::<_, 1>(cast_slice(now), cast_slice_mut(next), add, |value| modulus - value);
            }
            _ if numbers.lanes() == 1 => board.slide::<_, 1>(cast_slice(now), cast_slice_mut(next), u64::wrapping_add, u64::wrapping_neg),
            _ => board.slide::<_, LANES>(cast_slice(now), cast_slice_mut(next), u64::wrapping_add, u64::wrapping_neg),
        },
    ));
}

struct Board<'a> {
    lines: &'a Lines,
    rows: &'a Cells,
}

impl Board<'_> {
    /// A cell has `N` numbers.
    #[inline(always)]
    fn slide<T: Pod, const N: usize>(
        &self,
        now: &[T],
        next: &mut [T],
        add: impl Fn(T, T) -> T,
        negate: impl Fn(T) -> T,
    ) {
        let numbers =
            |row: usize| -> Range<usize> { self.rows.0[row].cell as usize * N..self.rows.0[row].end() as usize * N };
        let mut sums = vec![T::zeroed(); self.lines.count * N];
        for row in 0..self.rows.0.len() {
            for first_lines in &self.lines.across {
                for (sum, &value) in sums[first_lines[row] as usize * N..].iter_mut().zip(&now[numbers(row)]) {
                    *sum = add(*sum, value);
                }
            }
        }
        for row in 0..self.rows.0.len() {
            let (now, next) = (&now[numbers(row)], &mut next[numbers(row)]);
            for first_lines in &self.lines.across {
                for ((cell, &own), &sum) in next.iter_mut().zip(now).zip(&sums[first_lines[row] as usize * N..]) {
                    *cell = add(*cell, add(sum, negate(own)));
                }
            }
            if self.lines.along {
                let sum = sum_of_cells::<T, N>(now, &add);
                for (cell, own) in next.as_chunks_mut::<N>().0.iter_mut().zip(now.as_chunks::<N>().0) {
                    for lane in 0..N {
                        cell[lane] = add(cell[lane], add(sum[lane], negate(own[lane])));
                    }
                }
            }
        }
    }
}

/// Several partial sums side by side make a vector, whatever the addition is.
#[inline(always)]
fn sum_of_cells<T: Pod, const N: usize>(numbers: &[T], add: impl Fn(T, T) -> T) -> [T; N] {
    const PARTS: usize = 4 * LANES;
    let (mut parts, mut sum) = ([T::zeroed(); PARTS], [T::zeroed(); N]);
    let (whole, rest) = numbers.as_chunks::<PARTS>();
    for some in whole {
        for part in 0..PARTS {
            parts[part] = add(parts[part], some[part]);
        }
    }
    for (place, &part) in parts.iter().chain(rest).enumerate() {
        sum[place % N] = add(sum[place % N], part);
    }
    sum
}
