//! Advancing the board of one group through a block, on one thread or on several.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use turanga_core::stencil::{Block, Layer};
use turanga_core::{Monitor, Result, Stencil};

use crate::WORDS;
use crate::bands::{Bands, Trapezoid};
use crate::kernels::{self, Kernel, Work};
use crate::marks::{Found, Marked, update_unread};
use crate::numbers::Numbers;
use crate::options::Options;
use crate::planes::{Plane, Slice, Spares};
use crate::tiling::{Tiling, cut};

/// Words times terms between two calls of the monitor: about ten milliseconds.
const WORK_BETWEEN_REPORTS: usize = 1 << 29;
/// Fewer words times steps do not repay handing a task to another thread.
pub const LEAST_TASK: usize = 1 << 17;

/// What all the groups of one stencil share.
pub struct Program<'a> {
    pub stencil: &'a Stencil,
    pub options: &'a Options,
    /// Those of each face, for cells of one lane and of eight.
    kernels: Vec<[Box<dyn Kernel>; 2]>,
    /// For each face.
    pub spares: Vec<Spares>,
    is_local: bool,
}

/// One group in one block.
pub struct Turn<'a> {
    pub program: &'a Program<'a>,
    pub block: &'a Block,
    pub numbers: Numbers,
    pub threads: usize,
    /// Hears of cells.
    pub monitor: Monitor<'a>,
    pub unreported: AtomicUsize,
}

/// One task's share of a group's memory.
struct Share<'a> {
    planes: Vec<Slice<'a>>,
    /// For each step of the pass.
    carries: Vec<Slice<'a, u16>>,
}

impl<'a> Program<'a> {
    pub fn new(stencil: &'a Stencil, options: &'a Options) -> Self {
        let kernels = stencil.faces().iter().map(|face| [1, WORDS].map(|width| kernels::choose(face, width)));
        let spares =
            (0..kernels.len()).map(|face| Spares::new(if face == 0 { stencil.room().cells as usize } else { 0 }));
        Self { stencil, options, kernels: kernels.collect(), spares: spares.collect(), is_local: stencil.is_local() }
    }

    pub fn kernel(&self, face: usize, numbers: &Numbers) -> &dyn Kernel {
        &*self.kernels[face][usize::from(numbers.lanes() > 1)]
    }
}

impl Turn<'_> {
    /// Whether the board is reduced or carried at a step. It is at the last, so that every block begins alike.
    pub fn is_settled_at(&self, step: u64) -> bool {
        (step + 1 - self.block.steps.start).is_multiple_of(self.numbers.period()) || step + 1 == self.block.steps.end
    }

    /// Counts some cells as done, and tells the monitor now and then.
    pub fn report(&self, cells: usize) -> Result<()> {
        let unreported = self.unreported.fetch_add(cells, Ordering::Relaxed) + cells;
        let work = unreported * self.numbers.width() * self.program.stencil.faces()[0].terms.len().max(8);
        if work < WORK_BETWEEN_REPORTS { Ok(()) } else { self.report_all() }
    }

    pub fn report_all(&self) -> Result<()> {
        (self.monitor)(self.unreported.swap(0, Ordering::Relaxed) as f64)
    }

    /// Takes some of the block's steps on the board, and gives what the tasks find at each. `carries` has the words of each.
    pub fn advance(
        &self,
        steps: Range<u64>,
        planes: &mut [Plane],
        carries: &mut [Vec<u16>],
    ) -> Result<Vec<Vec<Found>>> {
        let (block, face) = (self.block, &self.program.stencil.faces()[0]);
        let mut found = vec![Vec::new(); (steps.end - steps.start) as usize];
        let Some(keys) = block.keys(0) else { return Ok(found) };
        let layer = block.layer(0, steps.start.midpoint(steps.end - 1) as i64);
        let sides = std::array::from_fn(|entry| keys[1][entry] - keys[0][entry] + 1);
        let chosen =
            || Tiling::choose(face, sides, layer.cells(), self.numbers.width(), self.program.options.instructions);
        let tiling = self.program.options.tiling.unwrap_or_else(chosen);
        let bands = self.bands(layer, planes, tiling.steps.min(steps.end - steps.start));
        let phases = bands.phases();

        // The passes are of equal depth.
        let depth = found.len().div_ceil(found.len().div_ceil(bands.depth as usize));
        for ((first, found), carries) in
            steps.step_by(depth).zip(found.chunks_mut(depth)).zip(carries.chunks_mut(depth))
        {
            let run = |(share, trapezoid): (Share<'_>, &Trapezoid)| self.run(share, trapezoid, tiling, keys, first);
            for tasks in &phases {
                let shares = self.shares(tasks, first, planes, carries);
                let parts: Vec<Vec<Found>> = match tasks.len() {
                    1 => shares.into_iter().zip(tasks).map(run).collect::<Result<_>>()?,
                    _ => shares.into_par_iter().zip(tasks).with_max_len(1).map(run).collect::<Result<_>>()?,
                };
                parts.into_iter().for_each(|part| found.iter_mut().zip(part).for_each(|(all, more)| all.push(more)));
            }
            if !self.program.is_local {
                let plane = &mut planes[block.plane(0, first as i64)];
                update_unread(block.layer(0, first as i64), plane.words(), self.numbers.width());
            }
        }
        Ok(found)
    }

    /// The entry of the keys along which bands are cut.
    fn outermost(&self) -> usize {
        4 - self.program.stencil.faces()[0].rank().max(2)
    }

    fn bands(&self, layer: &Layer, planes: &[Plane], depth: u64) -> Bands {
        // A copy across a join may lie in another task's rows. Such a board takes one step at a time.
        let (entry, depth) = (self.outermost(), if self.program.is_local { depth.max(1) } else { 1 });
        let reach = self.program.stencil.faces()[0].reach()[entry];
        let copied = planes.iter().filter(|_| self.program.is_local).map(|plane| plane.layer.copy_reach[entry]);
        let repaid = layer.cells() * self.numbers.width() * depth as usize / LEAST_TASK;
        let bands = self.program.options.bands.unwrap_or(self.threads.min(repaid));
        Bands::new(layer, entry, reach, copied.fold(reach, i64::max), bands, depth)
    }

    /// Cuts the planes, and the carries of the steps from `first` on, at the top of each task.
    fn shares<'a>(
        &self,
        tasks: &[Trapezoid],
        first: u64,
        planes: &'a mut [Plane],
        carries: &'a mut [Vec<u16>],
    ) -> Vec<Share<'a>> {
        let planes = planes.iter_mut().map(Plane::slice).collect();
        let mut rest =
            Share { planes, carries: carries.iter_mut().map(|words| Slice { first_cell: 0, words }).collect() };
        let mut cut_off = |task: &Trapezoid| {
            let mut top = [i64::MIN; 4];
            top[..self.outermost()].fill(0);
            top[self.outermost()] = task.top;
            let cell = |step: i64| {
                let stored = &self.block.layer(0, step).stored;
                stored.0.get(stored.search(top, 0)).map_or(stored.end(), |run| run.cell as usize)
            };
            let planes = (self.block.history().start..).zip(&mut rest.planes);
            let carries = (first as i64..).zip(&mut rest.carries);
            Share {
                planes: planes.map(|(step, plane)| plane.split_off(cell(step), self.numbers.width())).collect(),
                carries: carries.map(|(step, words)| words.split_off(cell(step), 1)).collect(),
            }
        };
        let mut shares = Vec::from_iter(tasks[1..].iter().rev().map(&mut cut_off));
        shares.push(rest);
        shares.reverse();
        shares
    }

    /// One task: a trapezoid of the keys, from step `first`.
    fn run(
        &self,
        mut share: Share<'_>,
        trapezoid: &Trapezoid,
        tiling: Tiling,
        mut keys: [[i64; 4]; 2],
        first: u64,
    ) -> Result<Vec<Found>> {
        let Self { program, block, numbers, .. } = self;
        let (instructions, entry, depth) = (program.options.instructions, self.outermost(), share.carries.len());
        let [top, bottom] = [trapezoid.rows(0), trapezoid.rows(depth - 1)];
        keys[0][entry] = keys[0][entry].max(top.start.min(bottom.start));
        keys[1][entry] = keys[1][entry].min(top.end.max(bottom.end) - 1);

        let (mut found, mut pieces, mut hint) = (vec![Found::default(); depth], Vec::new(), 0);
        let first_narrowed = block.history().start + block.planes(0) as i64;
        tiling.for_each(keys, program.stencil.faces()[0].reach(), depth, |index, mut tile| {
            let (step, rows) = (first + index as u64, trapezoid.rows(index));
            (tile[0][entry], tile[1][entry]) = (tile[0][entry].max(rows.start), tile[1][entry].min(rows.end - 1));
            let tile = Some(tile).filter(|[low, high]| low[entry] <= high[entry]);
            // A plane has any values in it until its first step.
            let tile = if step as i64 >= first_narrowed {
                tile.and_then(|tile| block.narrowed(0, step as i64, tile))
            } else {
                tile
            };
            let (layer, plane) = (block.layer(0, step as i64), block.plane(0, step as i64));
            let cells = tile.map_or(0, |tile| cut(&layer.runs, tile, &mut hint, &mut pieces));
            if cells == 0 {
                return Ok(());
            }
            let mut next = std::mem::take(&mut share.planes[plane]);
            let carries = self.is_settled_at(step).then_some(&mut *share.carries[index].words);
            let (sources, width) = (&layer.sources, numbers.width());
            let work = Work { pieces: &pieces, sources, width, next: next.reborrow(), planes: &share.planes, plane };
            program.kernel(0, numbers).run(instructions, numbers.rule(program.stencil.shift(step), carries), work);
            let marked = Marked { layer, pieces: &pieces, plane: next.reborrow(), has_copies: program.is_local };
            marked.update(instructions, numbers, &mut found[index]);
            share.planes[plane] = next;
            self.report(cells)
        })?;
        Ok(found)
    }
}
