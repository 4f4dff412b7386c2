//! What a run costs. The constants, in nanoseconds, were fitted on an AMD EPYC (Zen 3).

use turanga_core::Stencil;
use turanga_core::stencil::Size;

use crate::bands::{groups_at_work, threads_for_each};
use crate::instructions::Instructions;
use crate::program::LEAST_TASK;
use crate::tiling::Tiling;
use crate::{WORDS, kernels};

/// About what a thread has of L3.
const CACHE_BYTES: f64 = 8e6;

/// The prices of one stencil, for cells of one width.
pub(crate) struct Costs<'a> {
    stencil: &'a Stencil,
    width: usize,
    /// Of one plane of every face.
    plane_bytes: f64,
    /// Those of a sum: its terms, and the passes over the plane that slides take.
    addends: f64,
    per_cell: f64,
}

impl<'a> Costs<'a> {
    pub fn new(stencil: &'a Stencil, width: usize, instructions: Instructions) -> Self {
        let board = &stencil.faces()[0];
        let addends = board.terms.iter().map(|term| term.weight.count_ones() + term.weight.ilog2() / 2).sum::<u32>();
        let addends = f64::from(addends) + 4.0 * stencil.slides() as f64;
        let plane_bytes = stencil.room().cells * (width * size_of::<u32>()) as f64;
        // A cell costs at least what it takes to bring it from the cache and back. A leaper's kernel adds nothing.
        let in_cache = match width {
            WORDS if kernels::leaper(board).is_some() => 2.85,
            WORDS => 1.3 + 0.38 * addends,
            _ if stencil.growth() > 8000 && width > 1 => 0.25 * addends,
            _ => width as f64 * (0.05 + 0.03 * addends),
        };
        // Where a tile takes few steps, a large board comes from main memory again and again.
        let is_tiled = stencil.is_local() && stencil.slides() == 0;
        let depth = if is_tiled { Tiling::steps(board).min(stencil.block_steps()) } else { 1 };
        let from_memory = if plane_bytes > CACHE_BYTES / 2.0 {
            1.4 * width as f64 * stencil.planes().min(3) as f64 / depth as f64
        } else {
            0.0
        };
        let shifting = if stencil.shifts().is_empty() { 1.0 } else { 1.15 };
        let per_cell = in_cache * shifting * instructions.slowness() + from_memory;
        Self { stencil, width, plane_bytes, addends, per_cell }
    }

    /// One thread's time for one group to take so many steps, with this much work.
    pub fn group_seconds(&self, steps: u64, work: Size) -> f64 {
        let per_run = 15.0 + (1.5 + 0.1 * self.width as f64) * self.addends;
        let per_step = 250.0 * self.stencil.faces().len().pow(2) as f64;
        // A block computes more than its steps need, and moves the values to its own cells.
        let blocks = 1.05 + 3.0 / self.stencil.block_steps() as f64;
        1e-9 * ((work.cells * self.per_cell + work.runs * per_run) * blocks + steps as f64 * per_step + 1000.0)
    }

    /// How many threads so many groups keep busy.
    pub fn busy_threads(&self, groups: usize) -> f64 {
        let (stencil, threads) = (self.stencil, rayon::current_num_threads());
        let words = stencil.room().cells * (self.width as u64 * stencil.block_steps().min(stencil.steps())) as f64;
        let has_bands = stencil.faces()[0].rank() > 1 && stencil.slides() == 0;
        let bands =
            if has_bands { threads_for_each(groups, threads).min(words as usize / LEAST_TASK).max(1) } else { 1 };
        let tasks = (groups * bands) as f64;
        if words * groups as f64 > 2.0 * LEAST_TASK as f64 { tasks / (tasks / threads as f64).ceil() } else { 1.0 }
    }

    /// Lowering every block once, and the first touch of so many bytes.
    pub fn set_up_seconds(&self, bytes: f64) -> f64 {
        let stencil = self.stencil;
        let layers = stencil.layers() as f64 / stencil.block_steps().min(stencil.steps()).max(1) as f64;
        let per_run = 150.0 + 15.0 * stencil.faces()[0].terms.len() as f64;
        let lowering =
            layers * (stencil.work().runs * per_run + 2500.0 * (stencil.steps() * stencil.faces().len() as u64) as f64);
        1e-9 * (3000.0 + lowering + 0.3 * bytes)
    }

    /// The planes of so many groups, of which so many are at work at once.
    pub fn bytes(&self, groups: usize, at_work: usize) -> f64 {
        let kept = self.stencil.faces()[0].longest_lag();
        let at_work = groups_at_work(at_work, self.plane_bytes);
        // About one value for each row is passed on at a step, and is held until the block's end.
        let passages = if self.stencil.faces().len() > 1 { 1.5 * self.stencil.room().runs } else { 0.0 };
        let passed = passages * (self.stencil.block_steps() as usize * (self.width + 1) * size_of::<u32>()) as f64;
        self.plane_bytes * (groups * kept + at_work * self.stencil.planes().saturating_sub(kept).max(1)) as f64
            + passed * at_work as f64
    }

    /// The layers of one block, and the lists that lowering the next takes.
    pub fn block_bytes(&self) -> f64 {
        let (stencil, room) = (self.stencil, self.stencil.room());
        let per_run = 150.0 + 4.0 * stencil.faces()[0].terms.len() as f64;
        (room.runs * per_run + 12.0 * stencil.marks()) * stencil.layers() as f64
    }
}
