//! Summing the read-out, without overflow.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use crate::LANES;

/// One step's read-out, for each lane. It takes 2^32 cells of 2^80 each.
pub type Total = [i128; LANES];

/// A weighted sum of unreduced cells, as `high * 2^32 + low`. Weights are below 2^16, so each term is below 2^48,
/// and the 2^16 squares of the largest tile cannot overflow it.
pub struct Sum<S: Simd> {
    low: u64x8<S>,
    high: u64x8<S>,
    /// Added to every cell and taken off at the end: 2^63 if the cells are signed, which makes them unsigned.
    bias: u64,
    weights: u64,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    pub fn new(simd: S, is_signed: bool) -> Self {
        Self { low: u64x8::splat(simd, 0), high: u64x8::splat(simd, 0), bias: u64::from(is_signed) << 63, weights: 0 }
    }

    #[inline(always)]
    pub fn add<const WIDTH: usize>(&mut self, cell: &[u64; WIDTH], weight: u32) {
        const LOW: u64 = u32::MAX as u64;
        self.weights += u64::from(weight);
        if WIDTH == LANES {
            let cell = u64x8::from_slice(self.low.simd, cell) ^ self.bias;
            let weight = u64x8::splat(self.low.simd, weight.into()) & LOW;
            self.low += (cell & LOW) * weight;
            self.high += (cell >> 32) * weight;
        } else {
            self.low[0] += (cell[0] & LOW) * u64::from(weight);
            self.high[0] += ((cell[0] ^ self.bias) >> 32) * u64::from(weight);
        }
    }

    /// Adds the sum to the first `WIDTH` lanes of a total.
    #[inline(always)]
    pub fn add_to<const WIDTH: usize>(self, total: &mut Total) {
        if self.weights > 0 {
            let bias = i128::from(self.bias) * i128::from(self.weights);
            for (lane, total) in total[..WIDTH].iter_mut().enumerate() {
                *total += (i128::from(self.high[lane]) << 32) + i128::from(self.low[lane]) - bias;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::instructions::with_simd;
    use crate::tiling::MAX_TILE_SQUARES;

    #[test]
    fn the_largest_tile_of_the_largest_terms_does_not_overflow() {
        for instructions in crate::Instructions::available() {
            for (is_signed, cell) in [(false, u64::MAX.into()), (true, i64::MAX.into()), (true, i128::from(i64::MIN))] {
                let mut total = Total::default();
                with_simd!(instructions, simd => {
                    let mut sum = Sum::new(simd, is_signed);
                    (0..MAX_TILE_SQUARES).for_each(|_| sum.add(&[cell as u64; LANES], 64_000));
                    sum.add_to::<LANES>(&mut total);
                });
                assert_eq!(total, [cell * 64_000 * (1 << 16); LANES]);
            }
        }
    }
}
