//! The rook's closed form, for boards too large for the textbook count.

use num_bigint::{BigInt, BigUint};
use num_integer::binomial;

/// The rook's walks from any square of a cube back to it. With d sides of n, its graph has the eigenvalue
/// d (n - 1) - k n in C(d, k) (n - 1)^k ways, and all squares are alike.
pub fn rook_returns(side: u32, dimensions: u32, steps: u32) -> BigUint {
    let side = BigInt::from(side);
    let eigenvalue = |k: u32| (&side - 1u8) * dimensions - &side * k;
    let ways = |k: u32| (&side - 1u8).pow(k) * binomial(dimensions, k);
    let trace: BigInt = (0..=dimensions).map(|k| ways(k) * eigenvalue(k).pow(steps)).sum();
    (trace / side.pow(dimensions)).try_into().expect("a count is not negative")
}
