//! What the grid kernels are asked to run.

use turanga_core::grid::Grid;

use crate::program::Arithmetic;

/// One grid, to be run modulo each of some numbers.
#[derive(Clone, Copy)]
pub struct GridBatch<'a> {
    /// The place of its stencil's batch in the run.
    pub index: usize,
    pub grid: &'a Grid,
    pub moduli: &'a [u64],
    /// For each modulus, the values on the grid's initial squares, if they are given.
    pub state: &'a [Vec<u64>],
    /// What the monitor hears of for each of the grid's updates.
    pub work_of_update: f64,
}

impl<'a> GridBatch<'a> {
    pub fn new(grid: &'a Grid, moduli: &'a [u64]) -> Self {
        Self { index: 0, grid, moduli, state: &[], work_of_update: 1.0 }
    }
}

pub fn live_packs(grid: &Grid) -> f64 {
    grid.region().area(16) * grid.colouring().density() / Arithmetic::Lazy.cells() as f64
}
