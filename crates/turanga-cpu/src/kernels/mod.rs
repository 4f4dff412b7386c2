//! The inner loops: some runs of cells, for one step.

mod any_moves;
mod few_moves;
mod leaper;

pub use any_moves::AnyMoves;
use fearless_simd::Simd;
pub use few_moves::FewMoves;
pub use leaper::Leaper;

use crate::arithmetic::Arithmetic;
use crate::layout::Runs;

pub trait Kernel: Sync {
    /// Computes runs of cells of `next`, the plane of `step`, from `now`. Returns how many cells that was.
    fn advance<S: Simd, A: Arithmetic<S>>(
        &self,
        simd: S,
        arithmetic: A,
        planes: (&[u64], &mut [u64]),
        step: u64,
        runs: Runs<'_>,
    ) -> usize;
}
