//! The second engine of `verify` on a machine with no adapter.

use turanga_core::{Batch, Engine, Monitor, Price, Provenance, Residues, Result, Stencil};
use turanga_cpu::{CpuEngine, Instructions, Lanes};

/// The CPU engine made as unlike its usual self as it can be: other moduli, other instructions, lanes across squares,
/// no shared sums, and one step at a time.
pub(crate) struct CrossCheck(CpuEngine);

impl CrossCheck {
    pub fn new(CpuEngine(usual): CpuEngine) -> Self {
        let tiling = turanga_cpu::Tiling { rows: 16, columns: 4096, steps: 1 };
        let (instructions, lanes) = (Instructions::PORTABLE, Some(Lanes::Squares));
        Self(CpuEngine(turanga_cpu::Options { instructions, lanes, tiling: Some(tiling), ..usual }))
    }
}

impl Engine for CrossCheck {
    fn provenance(&self) -> Provenance {
        Provenance::new("cpu-check", self.0.provenance().device())
    }

    fn prime_bits(&self) -> u32 {
        31
    }

    fn batch_size(&self, stencil: &Stencil) -> usize {
        self.0.batch_size(stencil)
    }

    fn price(&self, stencil: &Stencil, moduli: usize, bits: u32) -> Price {
        self.0.price(stencil, moduli, bits)
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        self.0.run(batches, monitor)
    }
}
