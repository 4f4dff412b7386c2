//! The moduli that are on the device together, and the room that they take.

use turanga_core::lattice::LatticeStencil;
use turanga_core::text::format_bytes;
use turanga_core::{Batch, Result, bail};

use super::program::{PAGES, Program};
use crate::limits::{Limits, MIN_TRANSFER_BYTES};
use crate::program::Arithmetic;

/// A modulus takes at most a quarter of this from a submission's lists and results, for itself and for one sum.
const TRANSFER_BYTES_PER_TASK: u64 = 128;
const MAX_TASKS: u64 = 256;
/// The shader's sums rely on it.
const MAX_SPAN: u64 = 128;
/// With the longest span on one lane, this keeps within `MAX_ITERATIONS`.
const MAX_INSTRUCTIONS: u64 = 512;

/// What a device can hold of one stencil in one arithmetic.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub arithmetic: Arithmetic,
    pub limits: Limits,
    /// The planes, and then the sums of any lines.
    pub task_cells: u64,
}

impl Capacity {
    pub fn new(stencil: &LatticeStencil, arithmetic: Arithmetic, limits: &Limits) -> Self {
        let lines = stencil.lines().map_or(0, |lines| lines.count + super::lines::rows(lines));
        Self {
            arithmetic,
            limits: *limits,
            task_cells: stencil.planes() as u64 * u64::from(stencil.cells()) + lines as u64,
        }
    }

    pub fn task_bytes(&self) -> u64 {
        4 * self.arithmetic.words() as u64 * self.task_cells
    }

    pub fn page_words(&self) -> u64 {
        self.limits.binding_bytes / 4
    }

    /// How many moduli to run at once.
    pub fn tasks(&self) -> Result<usize> {
        // The shader addresses words with 32 bits.
        let addressed = 4 * (PAGES as u64 * self.page_words()).min(u32::MAX.into());
        let (bytes, most) = (self.task_bytes(), addressed.min(self.limits.state_bytes));
        if bytes > most {
            let (bytes, most) = (format_bytes(bytes as f64), format_bytes(most as f64));
            bail!(TooLarge, "one modulus takes {bytes} on the GPU, which can hold {most}; use the cpu backend");
        }
        let fitting = self.limits.round_bytes.min(most) / bytes;
        let listed = (self.limits.transfer_bytes / TRANSFER_BYTES_PER_TASK).min(self.limits.workgroups as u64);
        Ok(fitting.min(listed).clamp(1, MAX_TASKS) as usize)
    }
}

pub struct Round<'a> {
    pub stencil: &'a LatticeStencil,
    pub moduli: Vec<u64>,
    /// For each modulus. They are empty at step 0.
    pub states: Vec<&'a [u64]>,
    pub capacity: Capacity,
    /// The length of a submission's lists, and of its results.
    pub transfer_words: usize,
}

impl<'a> Round<'a> {
    /// For the moduli at these places of a batch.
    pub fn new(batch: &Batch<'a, LatticeStencil>, places: &[usize], capacity: Capacity) -> Self {
        let (stencil, tasks) = (batch.stencil, places.len() as f64);
        // A small job is spared large buffers.
        let wanted =
            64.0 * stencil.work()[0] + tasks * (128.0 * (stencil.steps() + 2) as f64 + f64::from(stencil.cells()));
        Self {
            stencil,
            moduli: places.iter().map(|&place| batch.moduli[place]).collect(),
            states: places.iter().map(|&place| batch.state.get(place).map_or(&[][..], Vec::as_slice)).collect(),
            capacity,
            transfer_words: ((wanted as u64).max(128 * MIN_TRANSFER_BYTES).min(capacity.limits.transfer_bytes) / 8 * 2)
                as usize,
        }
    }

    pub fn program(&self) -> Program {
        Program { arithmetic: self.capacity.arithmetic, is_paged: self.words() > self.capacity.page_words() }
    }

    /// The words of each page.
    pub fn pages(&self) -> [u64; PAGES] {
        let page_words = self.capacity.page_words();
        std::array::from_fn(|page| self.words().saturating_sub(page as u64 * page_words).min(page_words))
    }

    /// The words that one cell has over all the moduli.
    pub fn cell_words(&self) -> usize {
        self.moduli.len() * self.capacity.arithmetic.words() as usize
    }

    /// The values of a span take at most half of a transfer.
    pub fn longest_span(&self) -> u32 {
        ((self.transfer_words / 2 / self.cell_words()) as u64).min(MAX_SPAN) as u32
    }

    /// So do the instructions of a sum.
    pub fn most_instructions(&self) -> usize {
        (self.transfer_words / 2).min(MAX_INSTRUCTIONS as usize)
    }

    /// The first cell of a step's plane.
    pub fn plane(&self, step: u64) -> u32 {
        (step % self.stencil.planes() as u64) as u32 * self.stencil.cells()
    }

    /// The first cell after the planes.
    pub fn lines(&self) -> u32 {
        self.stencil.planes() as u32 * self.stencil.cells()
    }

    fn words(&self) -> u64 {
        self.cell_words() as u64 * self.capacity.task_cells
    }
}
