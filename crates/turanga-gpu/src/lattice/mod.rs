//! Running lattice stencils. `steps` turns each layer into commands on spans of cells, `submission` packs those, and
//! `run` takes them through the device. One small shader does them all.

mod command;
mod lines;
mod program;
mod round;
mod run;
mod steps;
mod submission;

use turanga_core::lattice::LatticeStencil;
use turanga_core::{Batch, LatticeEngine, Monitor, Price, Residues, Result};

pub use self::program::{Dispatch, PAGES, Program, lattice_shaders};
use self::round::{Capacity, Round};
use self::run::Run;
use crate::device::Cause;
use crate::engine::check_moduli;
use crate::program::Arithmetic;
use crate::{GpuEngine, price};

/// Enough moduli to repay the lowering of the layers.
const BATCH_SIZE: usize = 32;

/// The kernel is bound by memory, so lazy reduction would gain nothing.
fn arithmetic(modulus: u64) -> Arithmetic {
    if modulus < 1 << 31 { Arithmetic::Narrow } else { Arithmetic::Wide }
}

impl GpuEngine {
    fn run_lattice(&self, batch: &Batch<'_, LatticeStencil>, monitor: Monitor<'_>) -> Result<Residues> {
        check_moduli(batch.moduli)?;
        let mut outputs = vec![Vec::new(); batch.moduli.len()];
        for kind in [Arithmetic::Narrow, Arithmetic::Wide] {
            let places = Vec::from_iter((0..outputs.len()).filter(|&place| arithmetic(batch.moduli[place]) == kind));
            if places.is_empty() {
                continue;
            }
            let capacity = Capacity::new(batch.stencil, kind, &self.limits);
            let (mut rest, mut at_once) = (&places[..], capacity.tasks()?);
            while !rest.is_empty() {
                let (these, others) = rest.split_at(rest.len().div_ceil(rest.len().div_ceil(at_once)));
                let (round, mut gpu) = (Round::new(batch, these, capacity), self.gpu.lease(monitor)?);
                match Run::new(&mut gpu, &round, monitor).and_then(Run::finish) {
                    Ok(results) => {
                        these.iter().zip(results).for_each(|(&place, output)| outputs[place] = output);
                        rest = others;
                    }
                    // Only trying tells how much memory a device has free.
                    Err(_) if these.len() > 1 && gpu.errors.take_cause() == Some(Cause::Memory) => {
                        at_once = these.len() / 2;
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(outputs)
    }
}

impl LatticeEngine for GpuEngine {
    fn batch_size(&self, stencil: &LatticeStencil) -> usize {
        Capacity::new(stencil, Arithmetic::Narrow, &self.limits).tasks().map_or(1, |tasks| tasks.min(BATCH_SIZE))
    }

    fn price(&self, stencil: &LatticeStencil, moduli: usize) -> Price {
        let capacity = Capacity::new(stencil, Arithmetic::Narrow, &self.limits);
        let at_once = capacity.tasks().unwrap_or(1).min(moduli.max(1));
        price::lattice_price(self.gpu.adapter.kind(), stencil, moduli, (at_once, capacity.task_bytes() as f64))
    }

    fn run(&self, batches: &[Batch<'_, LatticeStencil>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        batches.iter().map(|batch| self.run_lattice(batch, monitor)).collect()
    }
}
