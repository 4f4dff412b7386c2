//! What is left to do on a few cells after a kernel has treated them all alike: copies, exits and the read-out.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::stencil::{Action, Layer};

use crate::arithmetic::load;
use crate::instructions::{Instructions, with_simd};
use crate::kernels::Piece;
use crate::numbers::Numbers;
use crate::planes::Slice;
use crate::{LANES, WORDS};

/// The most cells that are summed before the total is looked at.
const CELLS_AT_ONCE: usize = 1 << 20;

/// What one task's marks and sums have found at one step.
#[derive(Clone, Default)]
pub struct Found {
    /// The read-out, for each lane. It takes 2^31 cells of 2^73 each.
    pub total: [i128; LANES],
    pub passed: Passed,
}

/// Some values that are handed to passages.
#[derive(Clone, Default)]
pub struct Passed {
    pub passages: Vec<u32>,
    /// A cell for each.
    pub words: Vec<u32>,
}

/// Some computed cells of a plane.
pub struct Marked<'a> {
    pub layer: &'a Layer,
    pub pieces: &'a [Piece],
    pub plane: Slice<'a>,
    /// Whether the copies are made too.
    pub has_copies: bool,
}

impl Marked<'_> {
    /// Acts on their marks, and adds up their sums.
    pub fn update(self, instructions: Instructions, numbers: &Numbers, found: &mut Found) {
        let is_signed = matches!(numbers, Numbers::Limbs { .. });
        macro_rules! with_width {
            ($simd:ident, $width:expr) => {
                $simd.vectorize(
                    #[inline(always)]
                    || self.update_cells::<_, $width>(Sum::new($simd, is_signed), found),
                )
            };
        }
        with_simd!(instructions, simd => match numbers.width() {
            1 => with_width!(simd, 1),
            2 => with_width!(simd, 2),
            _ => with_width!(simd, WORDS),
        });
    }

    #[inline(always)]
    fn update_cells<S: Simd, const WIDTH: usize>(self, mut sum: Sum<S>, found: &mut Found) {
        let Self { layer, pieces, plane: Slice { first_cell, words }, has_copies } = self;
        let cells = words.as_chunks_mut::<WIDTH>().0;
        for piece in pieces {
            let ([first_mark, first_sum], [end_mark, end_sum]) =
                (layer.starts[piece.run as usize], layer.starts[piece.run as usize + 1]);
            let (mut marks, end) = (&layer.marks[first_mark as usize..end_mark as usize], piece.cell + piece.len);
            if piece.skip > 0 {
                marks = &marks[marks.partition_point(|mark| mark.cell < piece.cell)..];
            }
            for mark in marks.iter().take_while(|mark| mark.cell < end) {
                let cell = mark.cell as usize - first_cell;
                match mark.action {
                    Action::Copy(image) if has_copies => cells[image as usize - first_cell] = cells[cell],
                    Action::Copy(_) => {}
                    Action::Exit(weight) => {
                        sum.add(&[std::mem::replace(&mut cells[cell], [0; WIDTH])], weight, &mut found.total)
                    }
                    Action::Pass(passage) => {
                        found.passed.passages.push(passage);
                        found.passed.words.extend_from_slice(&std::mem::replace(&mut cells[cell], [0; WIDTH]));
                    }
                }
            }
            for summed in &layer.sums[first_sum as usize..end_sum as usize] {
                let [first, last] = [summed.cell, summed.cell + summed.len]
                    .map(|cell| cell.clamp(piece.cell, end) as usize - first_cell);
                for some in cells[first..last].chunks(CELLS_AT_ONCE) {
                    sum.add(some, summed.weight, &mut found.total);
                }
            }
        }
        sum.flush::<WIDTH>(&mut found.total);
    }
}

/// Makes all the copies of a plane, and clears the cells that walks leave by.
pub fn update_unread(layer: &Layer, words: &mut [u32], width: usize) {
    for mark in &layer.marks {
        let cell = mark.cell as usize * width;
        match mark.action {
            Action::Copy(image) => words.copy_within(cell..cell + width, image as usize * width),
            Action::Exit(_) | Action::Pass(_) => words[cell..cell + width].fill(0),
        }
    }
}

/// A weighted sum of unreduced cells, as `high * 2^32 + low`. Neither can overflow while the weights are below 2^32.
struct Sum<S: Simd> {
    low: u64x8<S>,
    high: u64x8<S>,
    /// The low and the high sum, for cells of one lane.
    single: [u64; 2],
    /// Added to every lane and taken off at the end: 2^63 if they are signed, which makes them unsigned.
    bias: u64,
    weights: u64,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn new(simd: S, is_signed: bool) -> Self {
        let zeros = u64x8::splat(simd, 0);
        Self { low: zeros, high: zeros, single: [0; 2], bias: u64::from(is_signed) << 63, weights: 0 }
    }

    /// The cells times the weight are below 2^31.
    #[inline(always)]
    fn add<const WIDTH: usize>(&mut self, cells: &[[u32; WIDTH]], weight: u32, total: &mut [i128; LANES]) {
        const LOW: u64 = u32::MAX as u64;
        if self.weights >= 1 << 31 {
            self.flush::<WIDTH>(total);
        }
        self.weights += u64::from(weight) * cells.len() as u64;
        if WIDTH == WORDS {
            let weight = u64x8::splat(self.low.simd, weight.into()) & LOW;
            for cell in cells.as_flattened().as_chunks().0 {
                let cell = load(self.low.simd, cell) ^ self.bias;
                self.low += (cell & LOW) * weight;
                self.high += (cell >> 32) * weight;
            }
        } else {
            for word in 0..WIDTH {
                self.single[word] += u64::from(weight) * cells.iter().map(|cell| u64::from(cell[word])).sum::<u64>();
            }
        }
    }

    /// Moves the sum to a total.
    #[inline(always)]
    fn flush<const WIDTH: usize>(&mut self, total: &mut [i128; LANES]) {
        if self.weights == 0 {
            return;
        }
        let bias = i128::from(self.bias) * i128::from(self.weights);
        for (lane, total) in total[..WIDTH.div_ceil(2)].iter_mut().enumerate() {
            let [low, high] = if WIDTH == WORDS { [self.low[lane], self.high[lane]] } else { self.single };
            *total += (i128::from(high) << 32) + i128::from(low) - bias;
        }
        *self = Self::new(self.low.simd, self.bias > 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_terms_do_not_overflow() {
        for instructions in Instructions::available() {
            for (is_signed, lane) in [(false, u64::MAX.into()), (true, i64::MAX.into()), (true, i128::from(i64::MIN))] {
                let (mut total, cells) = ([0; LANES], [bytemuck::cast::<_, [u32; WORDS]>([lane as u64; LANES]); 4]);
                with_simd!(instructions, simd => {
                    let mut sum = Sum::new(simd, is_signed);
                    (0..10).for_each(|_| sum.add(&cells, (1 << 29) - 1, &mut total));
                    sum.flush::<WORDS>(&mut total);
                });
                assert_eq!(total, [lane * 40 * ((1 << 29) - 1); LANES]);
            }
        }
    }
}
