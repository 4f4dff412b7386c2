//! The rook's closed form, for boards too large for the textbook count.

use num_bigint::{BigInt, BigUint};

/// The rook's walks from any square of a cube back to it. With d sides of n, its graph has the eigenvalue
/// d (n - 1) - k n in C(d, k) (n - 1)^k ways, and all squares are alike.
pub fn rook_returns(side: u32, dimensions: u32, steps: u32) -> BigUint {
    let (side, mut ways, mut trace) = (BigInt::from(side), BigInt::from(1), BigInt::ZERO);
    for k in 0..=dimensions {
        let eigenvalue: BigInt = (&side - 1) * dimensions - &side * k;
        trace += &ways * eigenvalue.pow(steps);
        ways = ways * (&side - 1) * (dimensions - k) / (k + 1);
    }
    (trace / side.pow(dimensions)).try_into().expect("a count is not negative")
}
