//! Fitting a run to the threads and the memory allowed.

use num_bigint::BigInt;
use rayon::prelude::*;
use turanga_core::text::format_bytes;
use turanga_core::{
    Batch, Bits, Engine, LatticeEngine, LimbEngine, Monitor, Price, Provenance, Residues, Result, Stencil, bail,
};

use crate::arithmetic::SPLIT_BIT;
use crate::bands::threads_for_each;
use crate::cost::Costs;
use crate::layout::Layout;
use crate::limbs::{self, Growth};
use crate::planes::Plane;
use crate::program::Program;
use crate::{Instructions, LANES, Tiling, residues};

/// A run on limbs is priced in this many parts.
const PRICED_PARTS: u64 = 8;

/// What the lanes of a vector of residues hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// One square, modulo eight numbers. The faster way, if there are that many.
    Moduli,
    /// Eight neighbouring squares, modulo one number. It takes an eighth of the memory.
    Squares,
}

impl Lanes {
    fn width(self) -> usize {
        if self == Self::Moduli { LANES } else { 1 }
    }
}

/// How to run. The default is the fastest way, in any amount of memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The vector instructions.
    pub instructions: Instructions,
    /// The most bytes for boards, over all threads.
    pub memory: Option<u64>,
    /// Overrides the choice by the number of moduli and the memory.
    pub lanes: Option<Lanes>,
    /// Overrides the choice by the stencil.
    pub tiling: Option<Tiling>,
    /// Overrides the choice of how many bands a board is cut into.
    pub bands: Option<usize>,
}

/// Runs stencils on the threads of the current rayon pool.
#[derive(Clone, Copy, Debug, Default)]
pub struct CpuEngine(pub Options);

/// One way to run some moduli.
struct Arrangement {
    width: usize,
    /// The groups at a time. None means that one board does not fit.
    in_memory: usize,
    price: Price,
}

impl CpuEngine {
    /// The work of a run over the work on its longest chain of tasks that wait for each other, with so many threads.
    /// It counts the very tasks that would run: for so many moduli, or on limbs if their `bits` are given.
    pub fn parallelism(&self, stencil: &Stencil, moduli: usize, bits: Option<Bits<'_>>, threads: usize) -> Result<f64> {
        let program = Program::new(stencil, if bits.is_none() && moduli < LANES { 1 } else { LANES }, &self.0);
        let work = |steps: &std::ops::Range<u64>, groups: usize| {
            program.bands(steps, threads_for_each(groups, threads)).work(stencil, &program.layout, steps.clone())
        };
        let (mut total, mut longest) = (0.0, 0.0);
        if let Some(bits) = bits {
            let growth = Growth::new(stencil, program.tiling, bits)?;
            let blocks = Vec::from_iter(residues::blocks(stencil, growth.block_steps));
            for round in 0..blocks.len() + growth.groups(stencil.steps()) {
                let block_of =
                    |group: usize| blocks.get(round - group).filter(|steps| group < growth.groups(steps.start));
                let active = Vec::from_iter((0..=round).filter_map(block_of));
                let works = Vec::from_iter(active.iter().map(|steps| work(steps, active.len())));
                total += works.iter().map(|work| work[0]).sum::<f64>();
                longest += works.iter().map(|work| work[1]).fold(0.0, f64::max);
            }
        } else {
            let groups = moduli.div_ceil(program.width);
            for [all, chain] in residues::blocks(stencil, residues::block_steps(&program))
                .map(|steps| work(&steps, groups.min(threads)))
            {
                (total, longest) = (total + all * groups as f64, longest + chain * groups.div_ceil(threads) as f64);
            }
        }
        Ok(total / longest)
    }

    pub(crate) fn memory(&self) -> f64 {
        self.0.memory.map_or(f64::INFINITY, |bytes| bytes as f64)
    }

    /// The lanes and the number of groups in memory that finish soonest.
    fn arrange(&self, stencil: &Stencil, moduli: usize) -> Arrangement {
        let (layout, steps, updates) = (Layout::new(stencil), stencil.steps(), stencil.updates());
        let with = |lanes: Lanes| {
            let (width, groups) = (lanes.width(), moduli.div_ceil(lanes.width()).max(1));
            let costs = Costs::new(stencil, &layout, width, self.0.instructions);
            let in_memory = ((self.memory() / costs.bytes) as usize).min(rayon::current_num_threads()).min(groups);
            let at_once = in_memory.max(1);
            let round = |groups: usize| match groups {
                0 => 0.0,
                _ => groups as f64 / costs.busy_threads(groups, steps / 2),
            };
            let rounds = (groups / at_once) as f64 * round(at_once) + round(groups % at_once);
            let seconds = rounds * costs.group_seconds(steps as f64, updates) + costs.set_up_seconds(1.0);
            let (boundary, least) = (costs.boundary_bytes(), 2.0 * Plane::bytes(&layout, 1));
            let price =
                Price { seconds, bytes: costs.bytes * at_once as f64 + boundary, least_bytes: least + boundary };
            Arrangement { width, in_memory, price }
        };
        let choices = match self.0.lanes {
            None if moduli > 1 => &[Lanes::Squares, Lanes::Moduli][..],
            lanes => &[lanes.unwrap_or(Lanes::Squares)],
        };
        let is_better = |a: &Arrangement, b: &Arrangement| b.in_memory > 0 && b.price.seconds < a.price.seconds;
        choices[1..]
            .iter()
            .map(|&lanes| with(lanes))
            .fold(with(choices[0]), |a, b| if is_better(&a, &b) { b } else { a })
    }

    fn program<'a>(&self, stencil: &'a Stencil, width: usize, fits: bool) -> Result<Program<'a>> {
        let layout = Layout::new(stencil);
        if !fits || layout.cells() > u32::MAX.into() {
            let (need, limit) = (2.0 * Plane::bytes(&layout, 1), self.memory().min(16.0 * f64::from(u32::MAX)));
            bail!(
                TooLarge,
                "the board takes {} for each modulus, and the limit is {}",
                format_bytes(need),
                format_bytes(limit)
            );
        }
        Ok(Program::new(stencil, width, &self.0))
    }

    fn run_batch(&self, batch: &Batch<'_>, monitor: Monitor<'_>) -> Result<Residues> {
        if batch.moduli.is_empty() {
            return Ok(Vec::new());
        }
        let Arrangement { width, in_memory, .. } = self.arrange(batch.stencil, batch.moduli.len());
        residues::run(&self.program(batch.stencil, width, in_memory > 0)?, batch, in_memory, monitor)
    }
}

impl Engine for CpuEngine {
    fn provenance(&self) -> Provenance {
        Provenance::new("cpu", self.0.instructions.to_string())
    }

    fn prime_bits(&self) -> u32 {
        SPLIT_BIT
    }

    fn batch_size(&self, _: &Stencil) -> usize {
        LANES * rayon::current_num_threads()
    }

    fn price(&self, stencil: &Stencil, moduli: usize) -> Price {
        self.arrange(stencil, moduli).price
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        // A thread that waits for its bands may take up another batch meanwhile, so a few more than the threads run.
        let each = self.memory() / (4 * rayon::current_num_threads()) as f64;
        let run = |batch| self.run_batch(batch, monitor);
        if batches.iter().all(|batch| 2.0 * Plane::bytes(&Layout::new(batch.stencil), LANES) <= each) {
            batches.par_iter().map(run).collect()
        } else {
            batches.iter().map(run).collect()
        }
    }

    fn limbs(&self) -> Option<&dyn LimbEngine> {
        Some(self)
    }

    fn lattices(&self) -> Option<&dyn LatticeEngine> {
        Some(self)
    }
}

impl LimbEngine for CpuEngine {
    fn price(&self, stencil: &Stencil, bits: Bits<'_>) -> Price {
        let (layout, steps) = (Layout::new(stencil), stencil.steps());
        let costs = Costs::new(stencil, &layout, LANES, self.0.instructions);
        let Ok(growth) = Growth::new(stencil, costs.tiling, bits) else {
            return Price { seconds: f64::INFINITY, ..Price::default() };
        };
        let part_seconds = |part: u64| {
            let (first, end) = (1 + part * steps / PRICED_PARTS, 1 + (part + 1) * steps / PRICED_PARTS);
            let (middle, length) = (first.midpoint(end - 1), (end - first) as f64);
            let (groups, updates) = (growth.groups(middle), stencil.updates_during(middle..middle + 1) * length);
            // Carrying takes a quarter more, and each round ends with a wait for the slowest thread.
            let waiting = 10e-6 * length / growth.block_steps as f64;
            1.25 * groups as f64 * costs.group_seconds(length, updates) / costs.busy_threads(groups, middle) + waiting
        };
        let groups = growth.groups(steps) as f64;
        let carries = (layout.cells() as usize * growth.carries_per_cell() * size_of::<u16>()) as f64;
        let bytes = (groups + groups.min(2.0 * rayon::current_num_threads() as f64)) * costs.bytes / 2.0
            + groups * (carries + (steps as usize * size_of::<[u64; LANES]>()) as f64)
            + costs.boundary_bytes();
        let seconds = (0..PRICED_PARTS).map(part_seconds).sum::<f64>() + costs.set_up_seconds(groups / 2.0);
        Price { seconds, bytes, least_bytes: bytes }
    }

    fn run(&self, stencil: &Stencil, bits: Bits<'_>, state: Vec<BigInt>, monitor: Monitor<'_>) -> Result<Vec<BigInt>> {
        limbs::run(&self.program(stencil, LANES, true)?, bits, state, monitor)
    }
}
