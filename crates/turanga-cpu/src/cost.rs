//! What a run costs. The constants, in nanoseconds, were fitted on an AMD EPYC (Zen 4).

use turanga_core::Stencil;

use crate::bands::{Shape, threads_for_each};
use crate::layout::Layout;
use crate::planes::Plane;
use crate::{Instructions, LANES, Tiling, kernels};

/// About what a thread has of the last cache.
const CACHE_BYTES: f64 = 8e6;

/// The prices of one stencil, for cells of one width.
pub(crate) struct Costs<'a> {
    stencil: &'a Stencil,
    width: usize,
    /// Of one group's planes.
    pub bytes: f64,
    rows: f64,
    per_square: f64,
    pub tiling: Tiling,
}

impl<'a> Costs<'a> {
    pub fn new(stencil: &'a Stencil, layout: &Layout, width: usize, instructions: Instructions) -> Self {
        let tiling = Tiling::choose(stencil, width, instructions).made_safe(stencil);
        let (moves, bytes) = (stencil.moves().len() as f64, 2.0 * Plane::bytes(layout, width));
        // A square costs at least what it takes to bring it from the cache and back. A leaper's kernel adds nothing.
        let is_leaper = kernels::is_leaper(stencil, layout);
        let in_cache = match width {
            LANES if is_leaper => 2.4,
            LANES => 2.4f64.max(0.45 * moves),
            _ => 0.1 + 0.06 * moves,
        };
        // Long moves leave a tile few steps, so a large board comes from main memory again and again.
        let from_memory = if bytes > CACHE_BYTES { 1.2 * width as f64 / tiling.steps as f64 } else { 0.0 };
        let shifting = if stencil.shifts().is_empty() { 1.0 } else { 1.15 };
        let rows = stencil.region().rows();
        let rows = (rows.end - rows.start).max(0) as f64;
        Self {
            stencil,
            width,
            bytes,
            rows,
            per_square: in_cache * shifting * instructions.slowness() + from_memory,
            tiling,
        }
    }

    /// One thread's time for one group to take so many steps, with so many updates in all.
    pub fn group_seconds(&self, steps: f64, updates: f64) -> f64 {
        let (per_row, per_step) = if self.width == LANES { (6.0, 200.0) } else { (16.0, 130.0) };
        // Those prices include the knight's boundary updates. Longer moves have more of them in each row.
        let reach = self.stencil.reach();
        let per_row = per_row + 2.0 * self.width as f64 * (reach.row + reach.column - 4).max(0) as f64;
        1e-9 * (updates * self.per_square + steps * (self.rows * per_row + per_step) + 500.0)
    }

    /// How many threads so many groups keep busy at `step`.
    pub fn busy_threads(&self, groups: usize, step: u64) -> f64 {
        let threads = rayon::current_num_threads();
        let bands = match threads_for_each(groups, threads) {
            1 => 1,
            each => Shape::new(self.stencil, step, (self.width, self.tiling.steps), each).bands,
        };
        let tasks = (groups * bands) as f64;
        tasks / (tasks / threads as f64).ceil()
    }

    /// Listing the boundary updates, and the first touch of so many groups' planes in a row.
    pub fn set_up_seconds(&self, groups: f64) -> f64 {
        let reach = self.stencil.reach();
        let margin = self.rows * (reach.row + reach.column + 1) as f64;
        1e-9 * (2000.0 + margin * (40.0 + 5.0 * self.stencil.moves().len() as f64) + 0.4 * self.bytes * groups)
    }

    /// The memory of the boundary updates, at the most.
    pub fn boundary_bytes(&self) -> f64 {
        let (stencil, reach) = (self.stencil, self.stencil.reach());
        let (squares, columns) = (stencil.region().area(8), stencil.region().all_columns());
        let margin = 2.0 * (self.rows * reach.column as f64 + (columns.end - columns.start) as f64 * reach.row as f64);
        64.0 * (margin + if stencil.has_holes() { squares } else { 0.0 }).min(4.0 * squares + margin / 2.0)
    }
}
