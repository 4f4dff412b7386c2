//! Sharing the moduli of a batch among threads, within the memory allowed.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use turanga_core::text::format_bytes;
use turanga_core::{Batch, Engine, Monitor, Price, Provenance, Residues, Result, Stencil, bail};

use crate::arithmetic::SPLIT_BIT;
use crate::boundary::Boundary;
use crate::cost::{group_seconds, set_up_seconds};
use crate::instructions::with_simd;
use crate::kernels::{AnyMoves, FewMoves, Kernel, Leaper};
use crate::layout::Layout;
use crate::run::{Planes, Program};
use crate::{Instructions, LANES, Tiling};

/// What the lanes of a vector hold.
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
}

/// Runs stencils on the threads of the current rayon pool.
#[derive(Clone, Copy, Debug, Default)]
pub struct CpuEngine(pub Options);

impl CpuEngine {
    fn memory(&self) -> f64 {
        self.0.memory.map_or(f64::INFINITY, |bytes| bytes as f64)
    }

    /// The lanes and the number of threads that finish soonest. No threads means that one board does not fit.
    fn share(&self, stencil: &Stencil, layout: &Layout, moduli: usize, threads: usize) -> (Lanes, usize) {
        let groups = |lanes: Lanes| moduli.div_ceil(lanes.width());
        let workers = |lanes: Lanes| {
            ((self.memory() / Planes::bytes(layout, lanes.width())) as usize).min(threads).min(groups(lanes))
        };
        let seconds = |lanes: Lanes| {
            let rounds = (groups(lanes) as f64 / workers(lanes) as f64).ceil();
            rounds * group_seconds(stencil, lanes) + set_up_seconds(layout, Planes::bytes(layout, lanes.width()))
        };
        let faster = || if seconds(Lanes::Moduli) < seconds(Lanes::Squares) { Lanes::Moduli } else { Lanes::Squares };
        let lanes = self.0.lanes.unwrap_or_else(faster);
        (lanes, workers(lanes))
    }

    fn run_batch(&self, batch: &Batch<'_>, monitor: Monitor<'_>) -> Result<Residues> {
        if batch.moduli.is_empty() {
            return Ok(Vec::new());
        }
        let (stencil, layout) = (batch.stencil, &Layout::new(batch.stencil));
        let (lanes, workers) = self.share(stencil, layout, batch.moduli.len(), rayon::current_num_threads());
        if workers == 0 || layout.cells() > u32::MAX.into() {
            let (need, limit) = (Planes::bytes(layout, 1), self.memory().min(16.0 * f64::from(u32::MAX)));
            bail!(
                TooLarge,
                "the board takes {} for each modulus, and the limit is {}",
                format_bytes(need),
                format_bytes(limit)
            );
        }
        let job = Job { options: &self.0, batch, layout, workers, monitor };
        if lanes == Lanes::Squares {
            return job.run::<1>(AnyMoves::<1>::new(stencil, layout));
        }
        macro_rules! first_that_fits {
            ($($kernel:ty),+) => {
                $(if let Some(kernel) = <$kernel>::new(stencil, layout) {
                    return job.run::<LANES>(kernel);
                })+
            };
        }
        // The knight on one colour and on both, then the camel, zebra, giraffe and antelope.
        first_that_fits!(Leaper<2, 1>, Leaper<4, 2>, Leaper<3, 1>, Leaper<3, 2>, Leaper<4, 1>, Leaper<4, 3>);
        first_that_fits!(FewMoves<3>, FewMoves<4>);
        job.run::<LANES>(AnyMoves::<LANES>::new(stencil, layout))
    }
}

struct Job<'a> {
    options: &'a Options,
    batch: &'a Batch<'a>,
    layout: &'a Layout,
    workers: usize,
    monitor: Monitor<'a>,
}

impl Job<'_> {
    fn run<const WIDTH: usize>(&self, kernel: impl Kernel) -> Result<Residues> {
        let Self { options, batch: &Batch { stencil, moduli, .. }, layout, monitor, .. } = *self;
        let tiling = options.tiling.unwrap_or_else(|| Tiling::choose(stencil, WIDTH)).made_safe(stencil);
        let program = Program::<_, WIDTH> { stencil, layout, boundary: Boundary::new(stencil, layout), kernel, tiling };
        let next_group = AtomicUsize::new(0);
        let work = |_| -> Result<Vec<(usize, Residues)>> {
            let (mut planes, mut done) = (None, Vec::new());
            loop {
                let index = next_group.fetch_add(1, Ordering::Relaxed);
                let Some(group) = moduli.chunks(WIDTH).nth(index) else { return Ok(done) };
                let planes = match &mut planes {
                    Some(planes) => planes,
                    empty => empty.insert(Planes::new(layout, WIDTH)?),
                };
                done.push((
                    index,
                    with_simd!(options.instructions, simd => program.run(simd, planes, group, monitor))?,
                ));
            }
        };
        let done: Vec<_> = (0..self.workers).into_par_iter().with_max_len(1).map(work).collect::<Result<_>>()?;
        let mut groups: Vec<_> = done.into_iter().flatten().collect();
        groups.sort_unstable_by_key(|&(index, _)| index);
        Ok(groups.into_iter().flat_map(|(_, residues)| residues).collect())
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
        let layout = Layout::new(stencil);
        let (lanes, workers) = self.share(stencil, &layout, moduli, rayon::current_num_threads());
        let (workers, bytes) = (workers.max(1), Planes::bytes(&layout, lanes.width()));
        let rounds = moduli.div_ceil(lanes.width()).div_ceil(workers) as f64;
        Price {
            seconds: rounds * group_seconds(stencil, lanes) + set_up_seconds(&layout, bytes),
            bytes: bytes * workers as f64,
            least_bytes: Planes::bytes(&layout, 1),
        }
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        let each = self.memory() / rayon::current_num_threads() as f64;
        let run = |batch| self.run_batch(batch, monitor);
        if batches.iter().all(|batch| Planes::bytes(&Layout::new(batch.stencil), LANES) <= each) {
            batches.par_iter().map(run).collect()
        } else {
            batches.iter().map(run).collect()
        }
    }
}
