//! Running lattice stencils. Each modulus has planes of its own, and the lanes run along the rows.

mod kernel;
mod plane;
mod run;
mod slides;
mod step;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use turanga_core::lattice::{LatticeStencil, Layer};
use turanga_core::{Batch, LatticeEngine, Monitor, Price, Residues, Result};

use self::run::{Run, slab_cells};
use self::step::Step;
use crate::CpuEngine;
use crate::bands::threads_for_each;

/// About what a row and a step take in a layer.
const ROW_BYTES: f64 = 40.0;
const STEP_BYTES: f64 = 500.0;
/// Layers are kept from one round of moduli to the next if they all fit in this much.
const KEPT_BYTES: f64 = 300e6;
/// Otherwise they are lowered in blocks of about this much, for as many moduli as fit in the last.
const BLOCK_BYTES: f64 = 60e6;
const ROUND_BYTES: f64 = 800e6;
/// The planes of this many bytes stay in the cache together.
const SMALL_BYTES: f64 = 1e6;

/// How the moduli of one stencil are taken.
struct Rounds {
    /// The moduli of one round.
    moduli: usize,
    /// The steps that are lowered at once. If that is all of them, they are lowered only once.
    steps: u64,
    price: Price,
}

impl CpuEngine {
    fn rounds(&self, stencil: &LatticeStencil, moduli: usize) -> Rounds {
        let ([rows, cells], steps, threads) = (stencil.work(), stencil.steps() + 1, rayon::current_num_threads());
        let layer_bytes = rows * ROW_BYTES + steps as f64 * (STEP_BYTES + 50.0 * stencil.terms() as f64);
        let plane_bytes = (stencil.planes() * size_of::<u64>()) as f64 * f64::from(stencil.cells());
        let is_kept = moduli > threads && layer_bytes < KEPT_BYTES.min(self.memory() / 4.0);
        // The last layers may be several times as large as the mean.
        let (block_bytes, round_bytes) = match is_kept {
            true => (layer_bytes, SMALL_BYTES),
            false => ((3.0 * BLOCK_BYTES).min(self.memory() / 4.0).min(layer_bytes), ROUND_BYTES),
        };
        let block_steps =
            if block_bytes < layer_bytes { (steps as f64 * block_bytes / layer_bytes / 3.0) as u64 } else { steps };
        let wanted = ((round_bytes / plane_bytes) as usize / threads).max(1) * threads;
        let at_once = wanted.min(((self.memory() - block_bytes) / plane_bytes) as usize).min(moduli).max(1);

        // In nanoseconds, fitted on an AMD EPYC (Zen 4).
        let terms = (stencil.terms() + 3 * stencil.slides()) as f64 * if stencil.growth() > 8000 { 6.0 } else { 1.0 };
        let each = (cells * (0.5 + 0.1 * terms) + rows * (14.0 + 2.0 * terms)) * self.0.instructions.slowness()
            + steps as f64 * 200.0;
        let lowerings = if block_steps == steps { 1 } else { moduli.div_ceil(at_once) };
        let lowering = lowerings as f64 * (rows * 250.0 + steps as f64 * 1500.0) + 0.1 * at_once as f64 * plane_bytes;
        let busy = if cells > 1e5 * steps as f64 && stencil.slides() == 0 { threads } else { threads.min(at_once) };
        let price = Price {
            seconds: 1e-9 * (each * moduli as f64 / busy as f64 + lowering / threads as f64),
            bytes: at_once as f64 * plane_bytes + block_bytes,
            least_bytes: plane_bytes + 9.0 * layer_bytes / steps as f64,
        };
        Rounds { moduli: at_once, steps: block_steps.max(1), price }
    }

    fn run_lattice(
        &self,
        &Batch { stencil, moduli, state }: &Batch<'_, LatticeStencil>,
        monitor: Monitor<'_>,
    ) -> Result<Residues> {
        let (rounds, layers) = (self.rounds(stencil, moduli.len()), stencil.layers());
        let before = Vec::from_iter(
            stencil.state_steps(layers.start).map(|step| Arc::new(Step::new(stencil.layer(step), slab_cells(stencil)))),
        );
        let mut runs: Vec<Run> = (0..rounds.moduli.min(moduli.len()))
            .map(|_| Run::new(stencil, self.0.instructions))
            .collect::<Result<_>>()?;
        let (mut outputs, mut block) = (Vec::with_capacity(moduli.len()), (0..0, Vec::new()));
        for (round, moduli) in moduli.chunks(rounds.moduli).enumerate() {
            let (runs, mut recent) = (&mut runs[..moduli.len()], VecDeque::from(before.clone()));
            for (index, (run, &modulus)) in runs.iter_mut().zip(moduli).enumerate() {
                run.begin(modulus, &before, state.get(round * rounds.moduli + index).map_or(&[], Vec::as_slice));
            }
            for first in layers.clone().step_by(rounds.steps as usize) {
                let steps = first..layers.end.min(first + rounds.steps);
                if block.0 != steps {
                    block.1.clear();
                    block = (steps.clone(), lower(stencil, steps, &recent, monitor)?);
                }
                let threads = threads_for_each(runs.len(), rayon::current_num_threads());
                runs.par_iter_mut().try_for_each(|run| run.advance(&block.1, threads, monitor))?;
                recent.extend(block.1[block.1.len().saturating_sub(stencil.planes())..].iter().cloned());
                recent.drain(..recent.len().saturating_sub(stencil.planes()));
            }
            outputs.par_extend(runs.par_iter_mut().map(|run| run.finish(&recent)));
        }
        Ok(outputs)
    }
}

/// Some steps, which come after the `recent` ones.
fn lower(
    stencil: &LatticeStencil,
    steps: Range<u64>,
    recent: &VecDeque<Arc<Step>>,
    monitor: Monitor<'_>,
) -> Result<Vec<Arc<Step>>> {
    let mut block: Vec<Layer> =
        steps.into_par_iter().map(|step| monitor(0.0).map(|()| stencil.layer(step))).collect::<Result<_>>()?;
    let earlier = |index: usize| match index.checked_sub(stencil.planes()) {
        Some(index) => Some(&block[index]),
        None => (recent.len() + index).checked_sub(stencil.planes()).map(|index| &recent[index].layer),
    };
    let cleared = |index| earlier(index).map(|earlier| block[index].cleared_after(earlier)).unwrap_or_default();
    let cleared: Vec<_> = (0..block.len()).into_par_iter().map(cleared).collect();
    // Only the last layers' cells are looked for again.
    block.iter_mut().rev().skip(stencil.planes()).for_each(|layer| layer.held = Vec::new());
    let step = |(layer, cleared)| Arc::new(Step::new(Layer { cleared, ..layer }, slab_cells(stencil)));
    Ok(block.into_par_iter().zip(cleared).map(step).collect())
}

impl LatticeEngine for CpuEngine {
    fn batch_size(&self, _: &LatticeStencil) -> usize {
        32usize.next_multiple_of(rayon::current_num_threads())
    }

    fn price(&self, stencil: &LatticeStencil, moduli: usize) -> Price {
        self.rounds(stencil, moduli).price
    }

    fn run(&self, batches: &[Batch<'_, LatticeStencil>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        // A thread that waits may take up another batch meanwhile, so a few more than the threads run.
        let each = self.memory().min(ROUND_BYTES) / (4 * rayon::current_num_threads()) as f64;
        let run = |batch| self.run_lattice(batch, monitor);
        if batches.len() > 1
            && batches.iter().all(|batch| self.rounds(batch.stencil, batch.moduli.len()).price.bytes <= each)
        {
            batches.par_iter().map(run).collect()
        } else {
            batches.iter().map(run).collect()
        }
    }
}
