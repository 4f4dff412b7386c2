//! Advancing the planes of one modulus.
//!
//! On one thread, several steps pass over the planes together, each a little behind the one before, so that their cells
//! are still in the cache. Large slabs are taken a band at a time. On many threads, each step's slabs are shared out.

use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;
use turanga_core::lattice::LatticeStencil;
use turanga_core::{Monitor, Result};

use super::kernel::{Window, compute, read_out};
use super::plane::Plane;
use super::slides::slide;
use super::step::{Pending, Reach, Step, clamped, take, widened};
use crate::program::Numbers;
use crate::reduction::Reduction;
use crate::{Instructions, LANES};

/// The steps that pass together.
const PASS_STEPS: usize = 16;
/// The live cells of a band of one slab. Those that a pass is at stay in the cache.
const WINDOW_CELLS: usize = 3000;
/// Fewer cells do not repay a task, or a pass.
const LEAST_CELLS: usize = 1 << 14;
/// Threads that share a step bring its cells from memory each time, so a large one repays only this many.
const LEAST_THREADS: usize = 4;
const CACHED_CELLS: usize = 1 << 17;
const CELLS_BETWEEN_REPORTS: usize = 1 << 23;

/// The length of the slabs that a stencil's planes are cut into. Lines are summed over a whole plane.
pub fn slab_cells(stencil: &LatticeStencil) -> u32 {
    let slab = stencil.slab_cells().filter(|&cells| cells as usize > WINDOW_CELLS);
    if stencil.slides() > 0 { stencil.cells() } else { slab.unwrap_or(2 * WINDOW_CELLS as u32) }
}

pub struct Run<'a> {
    stencil: &'a LatticeStencil,
    instructions: Instructions,
    modulus: u64,
    reduction: Reduction,
    planes: Vec<Plane>,
    output: Vec<u64>,
}

impl<'a> Run<'a> {
    pub fn new(stencil: &'a LatticeStencil, instructions: Instructions) -> Result<Self> {
        let planes = (0..stencil.planes()).map(|_| Plane::new(stencil.cells() as usize)).collect::<Result<_>>()?;
        Ok(Self {
            stencil,
            instructions,
            modulus: 1,
            reduction: Reduction::new([1; LANES], 1, &[]),
            planes,
            output: Vec::new(),
        })
    }

    /// `state` has the held cells of the steps `before`.
    pub fn begin(&mut self, modulus: u64, before: &[Arc<Step>], mut state: &[u64]) {
        let reduction = Reduction::new([modulus; LANES], self.stencil.growth() as usize, &[]);
        (self.modulus, self.reduction) =
            (modulus, if self.planes.len() > 2 { reduction.at_every_step() } else { reduction });
        for step in before {
            for cells in step.layer.held.iter().map(widened) {
                let values = state.split_off(..cells.len()).expect("the state has a value for each held cell");
                self.plane(step)[cells].copy_from_slice(values);
            }
        }
    }

    /// Gives the output, and leaves the planes zero. `recent` has the last step in each of them.
    pub fn finish(&mut self, recent: &VecDeque<Arc<Step>>) -> Vec<u64> {
        let (mut output, modulus, stencil) = (std::mem::take(&mut self.output), self.modulus, self.stencil);
        for step in recent {
            let is_in_state =
                stencil.is_continued() && stencil.state_steps(stencil.layers().end).contains(&step.layer.step);
            for cells in step.layer.held.iter().map(widened) {
                let values = &mut self.plane(step)[cells];
                if is_in_state {
                    output.extend(values.iter().map(|value| value % modulus));
                }
                values.fill(0);
            }
        }
        output
    }

    pub fn advance(&mut self, mut steps: &[Arc<Step>], threads: usize, monitor: Monitor<'_>) -> Result<()> {
        let mut unreported = 0;
        let mut report = |cells: usize| {
            unreported += cells + 10;
            if unreported < CELLS_BETWEEN_REPORTS { Ok(()) } else { monitor(std::mem::take(&mut unreported) as f64) }
        };
        while let Some(first) = steps.first() {
            let is_shared =
                first.cells >= 2 * LEAST_CELLS && threads >= if first.cells < CACHED_CELLS { 2 } else { LEAST_THREADS };
            let sums = match is_shared {
                true => report(first.cells).map(|()| vec![self.share(first)])?,
                false => self.pass(steps, &mut report)?,
            };
            let (last, modulus) = (&steps[sums.len() - 1], self.modulus);
            let plane = &self.planes[last.layer.step as usize % self.planes.len()];
            self.output
                .extend(last.layer.picks.iter().flat_map(|run| &plane[widened(run)]).map(|value| value % modulus));
            if self.stencil.has_sums() {
                self.output.extend(sums.iter().map(|sum| (sum % u128::from(modulus)) as u64));
            }
            steps = &steps[sums.len()..];
        }
        monitor(unreported as f64)
    }

    /// Takes the first few of `steps` together, and gives their sums. Only the last has picks.
    fn pass(&mut self, steps: &[Arc<Step>], report: &mut impl FnMut(usize) -> Result<()>) -> Result<Vec<u128>> {
        let before_picks = steps.iter().take(PASS_STEPS - 1).take_while(|step| step.layer.picks.is_empty()).count();
        let is_deep = steps[0].cells > LEAST_CELLS && self.stencil.slides() == 0;
        let steps = &steps[..if is_deep { steps.len().min(before_picks + 1) } else { 1 }];
        let (length, cells) = (slab_cells(self.stencil) as usize, self.stencil.cells() as usize);
        // A step reads only what the one before has finished, and overwrites only what that one no longer reads.
        let reach = |of: fn(&Step) -> Reach| steps.iter().fold(Reach::default(), |reach, step| reach.max(of(step)));
        let (terms, copies) = (reach(|step| step.term_reach), reach(|step| step.copy_reach));
        let lag = Reach { slabs: terms.slabs + copies.slabs, cells: terms.cells + copies.cells };
        let bands =
            (steps[0].cells / (WINDOW_CELLS * steps[0].slabs.len().max(1))).min(length / (4 * lag.cells.max(1)));
        let width = if is_deep && bands > 1 { length / bands } else { length + steps.len() * lag.cells };
        let fronts = steps.iter().map(|step| step.slabs.start).min().unwrap_or(0)
            ..steps.iter().map(|step| step.slabs.end).max().unwrap_or(0) + steps.len() * lag.slabs;

        let mut passing = Vec::from_iter(steps.iter().map(|step| (step, Vec::from_iter(step.pending()), 0)));
        for (band, front) in (0..length + steps.len() * lag.cells)
            .step_by(width)
            .flat_map(|band| fronts.clone().map(move |front| (band, front)))
        {
            let mut computed = 0;
            for (behind, (step, pending, sum)) in passing.iter_mut().enumerate() {
                let window = |more: Reach| {
                    let slab =
                        front.checked_sub(behind * lag.slabs + more.slabs).filter(|slab| step.slabs.contains(slab))?;
                    let edge = |place: usize| {
                        cells.min(slab * length + place.saturating_sub(behind * lag.cells + more.cells).min(length))
                    };
                    Some((slab - step.slabs.start, edge(band)..edge(band + width)))
                };
                let mut plane = std::mem::take(self.plane(step));
                if let Some((slab, cells)) = window(Reach::default()) {
                    let (more, part) =
                        self.fill(step, &mut pending[slab], Window { values: &mut plane[cells.clone()], cells });
                    (computed, *sum) = (computed + more, *sum + part);
                }
                if let Some((slab, cells)) = window(copies) {
                    pending[slab].copy(cells.end, &mut plane);
                }
                *self.plane(step) = plane;
            }
            report(computed)?;
        }
        Ok(passing.into_iter().map(|(_, _, sum)| sum).collect())
    }

    /// Takes one step on all the threads, and gives its sum.
    fn share(&mut self, step: &Step) -> u128 {
        let (mut plane, length) = (std::mem::take(self.plane(step)), slab_cells(self.stencil) as usize);
        let slabs = plane.par_chunks_mut(length).enumerate().skip(step.slabs.start).zip(Vec::from_iter(step.pending()));
        let fill = |((slab, values), mut pending): ((usize, &mut [u64]), _)| {
            self.fill(step, &mut pending, Window { cells: slab * length..slab * length + values.len(), values }).1
        };
        let sum = slabs.map(fill).sum();
        step.pending().take(1).for_each(|mut pending| pending.copy(usize::MAX, &mut plane));
        *self.plane(step) = plane;
        sum
    }

    /// Everything but the copies. It gives the number of cells computed, and the window's part of the sum.
    fn fill(&self, step: &Step, pending: &mut Pending<'_>, mut window: Window<'_>) -> (usize, u128) {
        let (layer, instructions, end) = (&step.layer, self.instructions, window.cells.end);
        if window.cells.is_empty() {
            return (0, 0);
        }
        for run in take(&mut pending.cleared, |run| run, end) {
            window.values[clamped(run, &window.cells)].fill(0);
        }
        let runs = take(&mut pending.computed, |run| run, end);
        let earlier = |lag: usize| &self.planes[(layer.step as usize - lag) % self.planes.len()][..];
        let (rule, mut cells) = (|| self.reduction.rule(layer.step, 0, &mut []), 0);
        if layer.step == 0 {
            for run in runs {
                window.values[clamped(run, &window.cells)].fill(1 % self.modulus);
            }
        } else if let Some(lines) = self.stencil.lines() {
            if !layer.terms.is_empty() {
                compute(instructions, rule(), (step, runs), earlier, &mut window);
            }
            slide(instructions, rule(), (lines, layer), earlier(1), window.values);
            cells = step.cells;
        } else {
            cells = compute(instructions, rule(), (step, runs), earlier, &mut window);
        }
        let sums = take(&mut pending.sums, |(run, _)| run, end);
        (cells, read_out(instructions, sums, self.stencil.clears_sums(), &mut window))
    }

    fn plane(&mut self, step: &Step) -> &mut Plane {
        let index = step.layer.step as usize % self.planes.len();
        &mut self.planes[index]
    }
}
