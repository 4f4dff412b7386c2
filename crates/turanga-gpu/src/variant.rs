//! The ways to run a stencil. They all give the same residues.

use std::fmt;

/// The kernels: those for grids and then those for any stencil, simplest first. `docs/gpu.md` describes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kernel {
    /// One step for each pass over memory. It runs any grid.
    Step,
    /// Many steps of a small board, in workgroup memory.
    Resident,
    /// Several steps in registers. Lanes trade their edges through workgroup memory.
    Strip,
    /// Several steps in registers. Lanes trade their edges by subgroup shuffles.
    SubgroupStrip,
    /// One step of any stencil for each pass, with a loop over its terms.
    Lattice,
    /// The lattice kernel with the terms written out.
    UnrolledLattice,
}

/// A kernel, and for the strip kernels their shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    /// The kernel.
    pub kernel: Kernel,
    /// The lanes across a strip: 8, 16, 32 or 64. By default, as many as waste the least.
    pub lanes: Option<u32>,
    /// Spends half as many registers again, on more steps in a pass.
    pub is_deep: bool,
    /// Doubles the height of a tile so many times, or halves it.
    pub height_log: i32,
}

impl Kernel {
    /// In order.
    pub const ALL: [Self; 6] =
        [Self::Step, Self::Resident, Self::Strip, Self::SubgroupStrip, Self::Lattice, Self::UnrolledLattice];

    pub(crate) fn is_lattice(self) -> bool {
        self >= Self::Lattice
    }

    pub(crate) fn has_simpler(self) -> bool {
        !matches!(self, Self::Step | Self::Lattice)
    }
}

impl From<Kernel> for Variant {
    fn from(kernel: Kernel) -> Self {
        Self { kernel, lanes: None, is_deep: false, height_log: 0 }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Step => "step",
            Self::Resident => "resident",
            Self::Strip => "strip",
            Self::SubgroupStrip => "subgroup strip",
            Self::Lattice => "lattice",
            Self::UnrolledLattice => "unrolled lattice",
        })
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lanes = self.lanes.map(|lanes| format!(", {lanes} lanes")).unwrap_or_default();
        let depth = if self.is_deep { ", deep" } else { "" };
        let height = [", short tiles", "", ", tall tiles"][(self.height_log.signum() + 1) as usize];
        f.pad(&format!("{}{lanes}{depth}{height}", self.kernel))
    }
}
