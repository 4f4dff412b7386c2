//! The engine: one round after another on the device, with a simpler kernel or a smaller round where one fails.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use turanga_core::grid::Lowered;
use turanga_core::{Batch, Engine, MODULUS_LIMIT, Monitor, Price, Provenance, Residues, Result, Stencil, bail};

use crate::adapter::Adapter;
use crate::counters::Counters;
use crate::device::SharedGpu;
use crate::lattice;
use crate::limits::Limits;
use crate::options::{Note, Options};
use crate::price::Route;
use crate::retry::{Progress, Round, Stop, attempt};
use crate::run::Run;
use crate::schedule::{self, GridBatch, JobClass, Preferences};
use crate::tuning;
use crate::variant::{Kernel, Variant};

/// Runs stencils on one adapter. Threads may share it: their rounds alternate, so the memory cap holds for them all.
pub struct GpuEngine {
    card: Arc<Card>,
    options: Options,
    limits: Limits,
    /// Only trying tells how much memory a device has free, so this falls as rounds find no room.
    round_bytes: AtomicU64,
}

/// A device, and what has been learned about it.
struct Card {
    gpu: SharedGpu,
    preferences: Mutex<Preferences>,
}

impl Card {
    fn new(adapter: &Adapter, options: &Options) -> Arc<Self> {
        let preferences = Mutex::new(Preferences::forcing(options.stress.variant));
        Arc::new(Self { gpu: SharedGpu::new(adapter.clone(), options.stress), preferences })
    }

    /// The process keeps it to the end, unless it is lost.
    fn of_process(adapter: &Adapter, options: &Options) -> Arc<Self> {
        static CARDS: Mutex<Vec<Arc<Card>>> = Mutex::new(Vec::new());
        let mut cards = CARDS.lock().unwrap_or_else(PoisonError::into_inner);
        cards.retain(|card| !card.gpu.is_lost());
        let known = cards.iter().find(|card| card.gpu.adapter.handle == adapter.handle).cloned();
        known.unwrap_or_else(|| {
            cards.push(Self::new(adapter, options));
            cards[cards.len() - 1].clone()
        })
    }
}

/// For each modulus of each batch, its output once it has one.
type Outputs = Vec<Vec<Option<Vec<u64>>>>;

impl GpuEngine {
    /// Opens nothing. The first run opens the device, and pipelines are compiled as stencils need them.
    pub fn new(adapter: &Adapter, options: Options) -> Self {
        let card =
            if options.shares_device { Card::of_process(adapter, &options) } else { Card::new(adapter, &options) };
        let limits = Limits::of(adapter, &options);
        Self { card, options, limits, round_bytes: limits.round_bytes.into() }
    }

    /// Opens the device now, to learn whether it can be used.
    pub fn open(&self) -> Result<()> {
        self.card.gpu.lease(&|_| Ok(())).map(drop)
    }

    /// Whether the process has opened a hardware device, so that an engine that shares it takes no start-up.
    pub fn is_any_open() -> bool {
        SharedGpu::is_any_open()
    }

    /// What the device has done since it was opened, or since the last call of this.
    pub fn take_counters(&self) -> Counters {
        self.card.gpu.take_counters()
    }

    /// The kernel that would run the first moduli of `batch`, or `None` if there is nothing to run.
    pub fn kernel(&self, batch: &Batch<'_>) -> Result<Option<Kernel>> {
        if let Some(lowered) = self.route(batch).lowered {
            return self.grid_kernel(&GridBatch::new(&lowered.grid, batch.moduli));
        }
        let (mut kernel, wanted) = (None, [Vec::from_iter(0..batch.moduli.len().min(1))]);
        lattice::for_each_round(&[(0, *batch)], &wanted, &self.limits(), self.preferences().unrolls(), |round| {
            kernel = Some(round.program.kernel());
            Result::Ok(())
        })?;
        Ok(kernel)
    }

    fn grid_kernel(&self, batch: &GridBatch<'_>) -> Result<Option<Kernel>> {
        Ok(schedule::first_round(batch, &self.limits(), &self.preferences())?.map(|round| round.program.kernel()))
    }

    fn limits(&self) -> Limits {
        Limits { round_bytes: self.round_bytes.load(Ordering::Relaxed), ..self.limits }
    }

    fn preferences(&self) -> MutexGuard<'_, Preferences> {
        self.card.preferences.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn forced(&self) -> Option<Kernel> {
        self.options.stress.variant.map(|variant| variant.kernel)
    }

    fn route<'a>(&self, batch: &Batch<'a>) -> Route<'a> {
        let bits = batch.moduli.iter().map(|modulus| u64::BITS - modulus.leading_zeros()).max().unwrap_or(0);
        Route::new(batch.stencil, batch.moduli.len(), bits, &self.limits(), self.forced())
    }

    fn note(&self, note: Note) {
        if let Some(on_note) = &self.options.on_note {
            on_note(note);
        }
    }

    /// Runs rounds until every modulus has its output, but for those of a grid that gives only zeros.
    fn complete(
        &self,
        grids: &[GridBatch<'_>],
        lattices: &[(usize, Batch<'_>)],
        outputs: &mut Outputs,
        monitor: Monitor<'_>,
    ) -> Result<()> {
        let progress = Progress::default();
        let report = |updates| monitor(progress.advance(updates));
        loop {
            let missing = |outputs: &Vec<Option<_>>| (0..outputs.len()).filter(|&at| outputs[at].is_none()).collect();
            let wanted = Vec::from_iter(outputs.iter().map(missing));
            let (limits, preferences) = (self.limits(), self.preferences().clone());
            let mut run = |round: &dyn Round| {
                let results = attempt(&self.card.gpu, round, monitor, |gpu| round.run(gpu, &report));
                progress.end_round(results.is_ok());
                for ((batch, place), output) in round.positions().into_iter().zip(results?) {
                    outputs[batch][place] = Some(output);
                }
                Ok(())
            };
            let outcome = schedule::for_each_round(grids, &wanted, &limits, &preferences, monitor, |round| run(round))
                .and_then(|()| {
                    lattice::for_each_round(lattices, &wanted, &limits, preferences.unrolls(), |round| run(round))
                });
            match outcome {
                Ok(()) => return Ok(()),
                Err(Stop::NoRoom(bytes)) => _ = self.round_bytes.fetch_min(bytes / 2, Ordering::Relaxed),
                Err(Stop::Faulty(kernel, error)) => {
                    self.preferences().reject(kernel);
                    self.note(Note::Fallback(format!("{error}; a simpler kernel replaces the {kernel} kernel")));
                }
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
    }

    /// Times the variants, if the batch is part of a long job that has not had that yet.
    fn tune(&self, batch: &GridBatch<'_>, priced_seconds: f64, monitor: Monitor<'_>) -> Result<()> {
        let (class, adapter) = (JobClass::of(batch), &self.card.gpu.adapter);
        let is_long = !adapter.is_software() && self.preferences().is_long(&class, batch.grid, priced_seconds);
        if !(is_long || self.options.stress.always_tune) || self.preferences().is_tuned(&class) {
            return Ok(());
        }
        let Some(usual) = self.grid_kernel(batch)? else { return Ok(()) };
        let fastest = tuning::fastest(usual.into(), |variant| self.time(batch, variant, monitor))?;
        self.preferences().set_tuned(class, fastest);
        self.note(Note::Tuned(format!("the fastest kernel for this job on {} is: {fastest}", adapter.name())));
        Ok(())
    }

    /// The seconds for each modulus that a few steps take, or `None` if the variant does not run them.
    fn time(&self, batch: &GridBatch<'_>, variant: Variant, monitor: Monitor<'_>) -> Result<Option<f64>> {
        let preferences = self.preferences().with_forced(variant);
        let round = schedule::first_round(batch, &self.limits(), &preferences)?;
        let Some(round) = round.filter(|round| round.program.kernel() == variant.kernel) else { return Ok(None) };
        let no_progress = |_| monitor(0.0);
        match attempt(&self.card.gpu, &round, monitor, |gpu| {
            tuning::trial(Run::new(gpu, &round, &no_progress)?, batch.grid)
        }) {
            Ok(time) => Ok(Some(time.as_secs_f64() / round.tasks as f64)),
            Err(Stop::NoRoom(_)) => Ok(None),
            Err(Stop::Faulty(_, error)) => {
                self.note(Note::Fallback(format!("{error}; this variant is passed over: {variant}")));
                Ok(None)
            }
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

impl Engine for GpuEngine {
    fn provenance(&self) -> Provenance {
        Provenance::new("gpu", self.card.gpu.adapter.name())
    }

    fn prime_bits(&self) -> u32 {
        28
    }

    fn batch_size(&self, stencil: &Stencil) -> usize {
        Route::batch_size(stencil, &self.limits(), self.forced())
    }

    fn price(&self, stencil: &Stencil, moduli: usize, bits: u32) -> Price {
        Route::new(stencil, moduli, bits, &self.limits(), self.forced()).price
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        batches.iter().try_for_each(validate)?;
        let routes = Vec::from_iter(batches.iter().map(|batch| self.route(batch)));
        let mut states = Vec::new();
        for (batch, route) in batches.iter().zip(&routes) {
            states.push(
                route.lowered.as_ref().map(|lowered| lowered.states(batch.state)).transpose()?.unwrap_or_default(),
            );
        }
        let (mut grids, mut lattices) = (Vec::new(), Vec::new());
        for (index, batch) in batches.iter().enumerate().filter(|(_, batch)| !batch.moduli.is_empty()) {
            match &routes[index].lowered {
                Some(Lowered { grid, .. }) => {
                    let work_of_update = batch.stencil.work().cells / grid.updates().max(1.0);
                    grids.push(GridBatch { index, grid, moduli: batch.moduli, state: &states[index], work_of_update });
                }
                None => lattices.push((index, *batch)),
            }
        }

        let seconds = |batch: &GridBatch| routes[batch.index].price.seconds;
        let longest = grids.iter().max_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        if let Some(longest) = longest {
            self.tune(longest, seconds(longest), monitor)?;
        }
        let start = Instant::now();
        let mut outputs = Vec::from_iter(batches.iter().map(|batch| vec![None; batch.moduli.len()]));
        self.complete(&grids, &lattices, &mut outputs, monitor)?;
        if let Some(longest) = longest {
            self.preferences().add_time(JobClass::of(longest), start.elapsed());
        }
        batches
            .iter()
            .zip(&routes)
            .zip(outputs)
            .map(|((batch, route), outputs)| residues(batch, route, outputs))
            .collect()
    }
}

fn residues(batch: &Batch<'_>, route: &Route<'_>, outputs: Vec<Option<Vec<u64>>>) -> Result<Residues> {
    let Some(lowered) = &route.lowered else { return Ok(outputs.into_iter().flatten().collect()) };
    let outputs = outputs.into_iter().map(|output| output.unwrap_or_else(|| vec![0; lowered.grid.output_len()]));
    lowered.outputs(outputs.collect(), batch.moduli, batch.state)
}

fn validate(&Batch { stencil, moduli, state }: &Batch<'_>) -> Result<()> {
    if let Some(modulus) = moduli.iter().find(|modulus| !(1..MODULUS_LIMIT).contains(modulus)) {
        bail!(InvalidInput, "an engine takes moduli from 1 to 2^63 - 1, not {modulus}");
    }
    if stencil.first() > 0 {
        let len: usize = stencil.held(stencil.first())?.iter().map(|held| held.cells.end()).sum();
        let fits =
            |(values, modulus): (&Vec<u64>, _)| values.len() == len && values.iter().all(|value| value < modulus);
        if state.len() != moduli.len() || !state.iter().zip(moduli).all(fits) {
            bail!(InvalidInput, "the state is not {len} reduced values for each modulus");
        }
    }
    Ok(())
}
