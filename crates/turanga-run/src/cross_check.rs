//! The second engine of `verify` on a machine with no adapter.

use turanga_core::{Batch, Engine, LatticeEngine, Monitor, Price, Provenance, Residues, Result, Stencil};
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
        32
    }

    fn batch_size(&self, stencil: &Stencil) -> usize {
        Engine::batch_size(&self.0, stencil)
    }

    fn price(&self, stencil: &Stencil, moduli: usize) -> Price {
        Engine::price(&self.0, stencil, moduli)
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        Engine::run(&self.0, batches, monitor)
    }

    fn lattices(&self) -> Option<&dyn LatticeEngine> {
        self.0.lattices()
    }
}
