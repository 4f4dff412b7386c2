//! Powers of the shift, modulo the characteristic polynomial (Fiduccia's method).
//!
//! If `y^n` is congruent to the sum of `c[j] y^j`, then `b(n + i)` is the sum of `c[j] b(j + i)` for every sequence `b`
//! that obeys the recurrence. Here polynomials in `y` are stored highest power first, which makes the generating
//! function's denominator the characteristic polynomial.

use crate::ring::Ring;
use crate::{Progress, TermError};

/// No machine holds a polynomial of more bits than this.
const MOST_BITS: u128 = 1 << 43;

/// Computes powers, and keeps the last since the next is often the same or its square.
pub struct Powers<R: Ring> {
    characteristic: Vec<R::Element>,
    /// `1 / characteristic` as a series, to at least as many terms as the order.
    reciprocal: Vec<R::Element>,
    exponent: u64,
    power: Vec<R::Element>,
}

impl<R: Ring> Powers<R> {
    pub fn new(characteristic: Vec<R::Element>, reciprocal: Vec<R::Element>) -> Self {
        Self { power: characteristic[..1].to_vec(), exponent: 0, characteristic, reciprocal }
    }

    /// `y^exponent`, reduced to no more coefficients than the order, which is not zero.
    pub fn get(&mut self, ring: &R, exponent: u64, progress: Progress) -> Result<&[R::Element], TermError> {
        let leading = |dropped: u32| exponent.unbounded_shr(dropped);
        if !(0..=u64::BITS).any(|dropped| leading(dropped) == self.exponent) {
            (self.exponent, self.power) = (0, self.characteristic[..1].to_vec());
        }
        let squarings = self.exponent.leading_zeros() - exponent.leading_zeros();
        for remaining in (1..=squarings).rev() {
            // Exact coefficients double in length with each squaring, and so does its cost.
            let fraction = match ring.modulus_bits() {
                Some(_) => 1.0 - f64::from(remaining) / f64::from(squarings),
                None if self.would_outgrow_memory(remaining) => return Err(TermError::TooLarge),
                None => 0.5f64.powi(remaining as i32 + 1),
            };
            if progress(fraction).is_break() {
                return Err(TermError::Cancelled);
            }
            self.exponent = leading(remaining - 1);
            let len = 2 * self.power.len() - 1;
            let mut square = ring.product(&self.power, &self.power, 0..len);
            if self.exponent % 2 == 1 {
                square.push(R::Element::default());
            }
            self.power = self.reduce(ring, square);
        }
        Ok(&self.power)
    }

    /// The remainder of a polynomial of at most twice the order in length.
    fn reduce(&self, ring: &R, polynomial: Vec<R::Element>) -> Vec<R::Element> {
        let excess = polynomial.len().saturating_sub(self.order());
        let quotient = ring.product(&polynomial[..excess], &self.reciprocal, 0..excess);
        let multiple = ring.product(&self.characteristic, &quotient, excess..polynomial.len());
        polynomial[excess..].iter().zip(&multiple).map(|(a, b)| ring.sub(a, b)).collect()
    }

    fn would_outgrow_memory(&self, squarings: u32) -> bool {
        // With no root outside the unit circle, a coefficient stays below `(4 * 2^64)^order`. Beyond that it grows
        // exponentially.
        let (order, bits) = (self.order() as u128, u128::from(self.power.iter().map(R::bits).max().unwrap_or(0)));
        bits > 128 * order && bits * order > MOST_BITS >> squarings
    }

    fn order(&self) -> usize {
        self.characteristic.len() - 1
    }
}
