//! Advancing the planes of one modulus.
//!
//! On one thread, several steps pass over the planes together, each a little behind the one before, so that their cells
//! are still in the cache. On several threads, each step is cut into windows.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use turanga_core::lattice::LatticeStencil;
use turanga_core::{Monitor, Result};

use super::kernel::{Window, compute, read_out};
use super::slides::slide;
use super::step::{Step, clamped, within};
use crate::planes::zeros;
use crate::program::Numbers;
use crate::reduction::Reduction;
use crate::{Instructions, LANES};

/// The steps that pass together span at most this many cells, of which only some are live.
const PASS_CELLS: usize = 1 << 19;
const MAX_PASS_STEPS: usize = 32;
/// Fewer cells do not repay a window of their own, or a task.
const LEAST_WINDOW: usize = 1 << 14;
const CELLS_BETWEEN_REPORTS: usize = 1 << 23;

pub struct Run<'a> {
    stencil: &'a LatticeStencil,
    instructions: Instructions,
    modulus: u64,
    reduction: Reduction,
    planes: Vec<Vec<u64>>,
    output: Vec<u64>,
}

impl<'a> Run<'a> {
    pub fn new(stencil: &'a LatticeStencil, instructions: Instructions) -> Result<Self> {
        let planes = (0..stencil.planes()).map(|_| zeros(stencil.cells() as usize)).collect::<Result<_>>()?;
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
            unreported += cells + 1000;
            if unreported < CELLS_BETWEEN_REPORTS { Ok(()) } else { monitor(std::mem::take(&mut unreported) as f64) }
        };
        while let Some(first) = steps.first() {
            let tasks = threads.min(first.cells / LEAST_WINDOW);
            let sums = match self.stencil.slides() == 0 && tasks > 1 {
                true => report(first.cells).map(|()| vec![self.share(first, tasks)])?,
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
        let (steps, cells) = (&steps[..steps.len().min(MAX_PASS_STEPS)], self.stencil.cells() as usize);
        // A step reads only what the one before has finished, and overwrites only what that one no longer reads.
        let lag = steps.iter().map(|step| step.term_reach).max().unwrap_or(0)
            + steps.iter().map(|step| step.copy_reach).max().unwrap_or(0);
        let before_picks = steps.iter().take_while(|step| step.layer.picks.is_empty()).count();
        let (depth, width) = match self.stencil.slides() {
            0 if steps[0].cells > LEAST_WINDOW => {
                ((PASS_CELLS / lag.max(1)).clamp(1, before_picks + 1), (lag / 2).max(LEAST_WINDOW))
            }
            _ => (1, cells),
        };
        let mut sums = vec![0; depth.min(steps.len())];
        for front in (0..cells + sums.len() * lag).step_by(width) {
            for (behind, (step, sum)) in steps.iter().zip(&mut sums).enumerate() {
                let window = |more: usize| {
                    [front, front + width].map(|edge| edge.saturating_sub(behind * lag + more).min(cells))
                };
                let ([start, end], mut plane) = (window(0), std::mem::take(self.plane(step)));
                let (computed, part) = self.fill(step, Window { cells: start..end, values: &mut plane[start..end] });
                copy(step, window(step.copy_reach), &mut plane);
                (*sum, *self.plane(step)) = (*sum + part, plane);
                report(computed)?;
            }
        }
        Ok(sums)
    }

    /// Takes one step as so many tasks, and gives its sum.
    fn share(&mut self, step: &Step, tasks: usize) -> u128 {
        let (mut plane, runs, mut windows) = (std::mem::take(self.plane(step)), &step.layer.computed, Vec::new());
        let (mut rest, cells) = (&mut plane[..], self.stencil.cells() as usize);
        // Rows differ in length, so there are more windows than threads.
        for window in (0..4 * tasks).rev() {
            let (start, end) =
                (if window == 0 { 0 } else { runs[window * runs.len() / (4 * tasks)].start as usize }, rest.len());
            windows.push(Window { cells: start..end, values: rest.split_off_mut(start..).unwrap_or_default() });
        }
        let sum = windows.into_par_iter().with_max_len(1).map(|window| self.fill(step, window).1).sum();
        copy(step, [0, cells], &mut plane);
        *self.plane(step) = plane;
        sum
    }

    /// Everything but the copies. It gives the number of cells computed, and the window's part of the sum.
    fn fill(&self, step: &Step, mut window: Window<'_>) -> (usize, u128) {
        let (layer, instructions) = (&step.layer, self.instructions);
        if window.cells.is_empty() {
            return (0, 0);
        }
        for run in within(&layer.cleared, |run| run, &window.cells) {
            window.values[clamped(run, &window.cells)].fill(0);
        }
        let earlier = |lag: usize| &self.planes[(layer.step as usize - lag) % self.planes.len()][..];
        let (rule, mut cells) = (|| self.reduction.rule(layer.step, 0, &mut []), 0);
        if layer.step == 0 {
            for run in within(&layer.computed, |run| run, &window.cells) {
                window.values[clamped(run, &window.cells)].fill(1 % self.modulus);
            }
        } else if let Some(lines) = self.stencil.lines() {
            if !layer.terms.is_empty() {
                compute(instructions, rule(), step, earlier, &mut window);
            }
            slide(instructions, rule(), (lines, layer), earlier(1), window.values);
            cells = step.cells;
        } else {
            cells = compute(instructions, rule(), step, earlier, &mut window);
        }
        (cells, read_out(instructions, step, self.stencil.clears_sums(), &mut window))
    }

    fn plane(&mut self, step: &Step) -> &mut Vec<u64> {
        let index = step.layer.step as usize % self.planes.len();
        &mut self.planes[index]
    }
}

/// Makes the copies into the cells from `start` up to `end`.
fn copy(step: &Step, [start, end]: [usize; 2], plane: &mut [u64]) {
    let copies = &step.layer.copies[step.layer.copies.partition_point(|copy| (copy[0] as usize) < start)..];
    for &[target, source] in copies.iter().take_while(|copy| (copy[0] as usize) < end) {
        plane[target as usize] = plane[source as usize];
    }
}

fn widened(run: &Range<u32>) -> Range<usize> {
    run.start as usize..run.end as usize
}
