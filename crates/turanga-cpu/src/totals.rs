//! Summing the read-out, without overflow and with few divisions.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use turanga_core::{Residues, Stencil};

use crate::{LANES, Tiling};

/// A weighted sum of unreduced cells, as `high * 2^32 + low`. Weights are below 2^16, so each term is below 2^48,
/// and the 2^16 squares of the largest tile cannot overflow it.
#[derive(Clone, Copy)]
pub struct Sum<S: Simd> {
    low: u64x8<S>,
    high: u64x8<S>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { low: u64x8::splat(simd, 0), high: u64x8::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn add<const WIDTH: usize>(&mut self, cell: &[u64; WIDTH], weight: u32) {
        const LOW: u64 = u32::MAX as u64;
        if WIDTH == LANES {
            let (cell, weight) =
                (u64x8::from_slice(self.low.simd, cell), u64x8::splat(self.low.simd, weight.into()) & LOW);
            self.low += (cell & LOW) * weight;
            self.high += (cell >> 32) * weight;
        } else {
            self.low[0] += (cell[0] & LOW) * u64::from(weight);
            self.high[0] += (cell[0] >> 32) * u64::from(weight);
        }
    }
}

/// The read-out of each step. The steps that tiles are still at work on are held in 128 bits, which takes 2^32 cells
/// of 2^80 each, and are reduced once.
pub struct Totals<'a, const WIDTH: usize> {
    moduli: &'a [u64],
    /// A ring, by step.
    open: Vec<[u128; WIDTH]>,
    closed: Residues,
    steps: usize,
}

impl<'a, const WIDTH: usize> Totals<'a, WIDTH> {
    pub fn new(moduli: &'a [u64], stencil: &Stencil, tiling: Tiling) -> Self {
        let steps = stencil.steps() as usize + 1;
        let closed = moduli.iter().map(|_| Vec::with_capacity(steps + 1)).collect();
        Self { moduli, open: vec![[0; WIDTH]; (tiling.steps as usize).min(steps).next_power_of_two()], closed, steps }
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, step: u64, sum: Sum<S>) {
        let ring = self.open.len();
        self.close_before((step as usize + 1).saturating_sub(ring));
        for (lane, total) in self.open[step as usize & (ring - 1)].iter_mut().enumerate() {
            *total += (u128::from(sum.high[lane]) << 32) + u128::from(sum.low[lane]);
        }
    }

    fn close_before(&mut self, step: usize) {
        let ring = self.open.len();
        for step in self.closed[0].len()..step {
            let totals = std::mem::replace(&mut self.open[step & (ring - 1)], [0; WIDTH]);
            for ((closed, total), &modulus) in self.closed.iter_mut().zip(totals).zip(self.moduli) {
                closed.push((total % u128::from(modulus)) as u64);
            }
        }
    }

    pub fn finish(mut self) -> Residues {
        self.close_before(self.steps);
        self.closed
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
            let (low, high) = with_simd!(instructions, simd => {
                let mut sum = Sum::new(simd);
                (0..MAX_TILE_SQUARES).for_each(|_| sum.add(&[u64::MAX; LANES], 64_000));
                (sum.low[7], sum.high[7])
            });
            assert_eq!((u128::from(high) << 32) + u128::from(low), u128::from(u64::MAX) * 64_000 * (1 << 16));
        }
    }
}
