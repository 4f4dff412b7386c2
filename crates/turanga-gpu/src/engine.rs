//! The engine: one round after another on the device, with a simpler kernel or a smaller round where one fails.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use turanga_core::{
    Batch, Engine, Error, Initial, LatticeEngine, MODULUS_LIMIT, Monitor, Price, Provenance, Residues, Result, Stencil,
    bail,
};

use crate::device::{Cause, SharedGpu};
use crate::limits::Limits;
use crate::run::Run;
use crate::schedule::{self, Round};
use crate::tuning::{self, JobClass, Preferences};
use crate::{Adapter, Counters, Kernel, Note, Options, Variant, price};

/// Runs stencils on one adapter. Threads may share it: their rounds alternate, so the memory cap holds for them all.
pub struct GpuEngine {
    pub(crate) gpu: SharedGpu,
    options: Options,
    pub(crate) limits: Limits,
    preferences: Mutex<Preferences>,
}

/// Why a run stopped early.
enum Stop {
    /// A round of so many bytes found no room, but a smaller one might.
    NoRoom(u64),
    /// A kernel failed, but a simpler one might not.
    Faulty(Kernel, Error),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl GpuEngine {
    /// Opens nothing. The first run opens the device, and pipelines are compiled as stencils need them.
    pub fn new(adapter: &Adapter, options: Options) -> Self {
        Self {
            gpu: SharedGpu::new(adapter.clone(), options.stress),
            limits: Limits::of(adapter, &options),
            preferences: Mutex::new(Preferences::forcing(options.stress.variant)),
            options,
        }
    }

    /// Opens the device now, to learn whether it can be used.
    pub fn open(&self) -> Result<()> {
        self.gpu.lease(&|_| Ok(())).map(drop)
    }

    /// What the engine has done since it was made, or since the last call of this.
    pub fn take_counters(&self) -> Counters {
        self.gpu.take_counters()
    }

    /// The kernel that would run the first moduli of `batch`, or `None` if there is nothing to run.
    pub fn kernel(&self, batch: &Batch<'_>) -> Result<Option<Kernel>> {
        Ok(schedule::first_round(batch, &self.limits, &self.preferences())?.map(|round| round.program.kernel()))
    }

    fn preferences(&self) -> MutexGuard<'_, Preferences> {
        self.preferences.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, note: Note) {
        if let Some(on_note) = &self.options.on_note {
            on_note(note);
        }
    }

    /// Puts a round on the device for `task`, and says what might get past a failure.
    fn with_round<T>(
        &self,
        round: &Round,
        monitor: Monitor<'_>,
        task: impl FnOnce(Run) -> Result<T>,
    ) -> Result<T, Stop> {
        let (mut gpu, kernel) = (self.gpu.lease(monitor)?, round.program.kernel());
        Run::new(&mut gpu, round).and_then(task).map_err(|error| match gpu.errors.take_cause() {
            Some(Cause::Memory) if round.tasks > 1 => Stop::NoRoom(round.bytes),
            Some(Cause::Kernel) if kernel != Kernel::Step => Stop::Faulty(kernel, error),
            _ => Stop::Failed(error),
        })
    }

    /// The output of each modulus of each batch, or `None` where it is all zeros.
    fn outputs(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Vec<Option<Vec<u64>>>>> {
        let mut outputs = Vec::from_iter(batches.iter().map(|batch| vec![None; batch.moduli.len()]));
        let (mut limits, progress) = (self.limits, Progress::default());
        loop {
            let missing = |outputs: &Vec<Option<_>>| (0..outputs.len()).filter(|&at| outputs[at].is_none()).collect();
            let (wanted, preferences) = (Vec::from_iter(outputs.iter().map(missing)), self.preferences().clone());
            let outcome = schedule::for_each_round(batches, &wanted, &limits, &preferences, monitor, |round| {
                let finish = |run: Run| run.finish(&|updates| monitor(progress.advance(updates)));
                let results = self.with_round(round, monitor, finish);
                progress.end_round(results.is_ok());
                for ((batch, position), output) in round.positions().zip(results?) {
                    outputs[batch][position] = Some(output);
                }
                Ok(())
            });
            match outcome {
                Ok(()) => return Ok(outputs),
                // Only trying tells how much memory a device has free.
                Err(Stop::NoRoom(bytes)) => limits.round_bytes = bytes / 2,
                Err(Stop::Faulty(kernel, error)) => {
                    self.preferences().reject(kernel);
                    self.note(Note::Fallback(format!("{error}; a simpler kernel replaces the {kernel} kernel")));
                }
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
    }

    fn tune(&self, batch: &Batch<'_>, class: JobClass, monitor: Monitor<'_>) -> Result<()> {
        let Some(usual) = self.kernel(batch)? else { return Ok(()) };
        let fastest = tuning::fastest(usual.into(), |variant| self.time(batch, variant, monitor))?;
        self.preferences().set_tuned(class, fastest);
        self.note(Note::Tuned(format!("the fastest kernel for this job on {} is: {fastest}", self.gpu.adapter.name())));
        Ok(())
    }

    /// The seconds for each modulus that a few steps take, or `None` if the variant does not run them.
    fn time(&self, batch: &Batch<'_>, variant: Variant, monitor: Monitor<'_>) -> Result<Option<f64>> {
        let preferences = self.preferences().with_forced(variant);
        let round = schedule::first_round(batch, &self.limits, &preferences)?;
        let Some(round) = round.filter(|round| round.program.kernel() == variant.kernel) else { return Ok(None) };
        match self.with_round(&round, monitor, |run| tuning::trial(run, batch.stencil, monitor)) {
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
        Provenance::new("gpu", self.gpu.adapter.name())
    }

    fn prime_bits(&self) -> u32 {
        28
    }

    fn batch_size(&self, stencil: &Stencil) -> usize {
        schedule::batch_size(stencil, &self.limits)
    }

    fn price(&self, stencil: &Stencil, moduli: usize) -> Price {
        price::price(self.gpu.adapter.kind(), &self.limits, stencil, moduli)
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        batches.iter().try_for_each(validate)?;
        let priced =
            batches.iter().map(|batch| (batch, Engine::price(self, batch.stencil, batch.moduli.len()).seconds));
        let longest = priced.filter(|(batch, _)| !batch.moduli.is_empty()).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((longest, seconds)) = longest else { return Ok(vec![Vec::new(); batches.len()]) };

        let class = JobClass::of(longest);
        let is_long = !self.gpu.adapter.is_software() && self.preferences().is_long(&class, longest.stencil, seconds);
        if (is_long || self.options.stress.always_tune) && !self.preferences().is_tuned(&class) {
            self.tune(longest, class.clone(), monitor)?;
        }
        let start = Instant::now();
        let outputs = self.outputs(batches, monitor)?;
        self.preferences().add_time(class, start.elapsed());

        let residues = |(batch, outputs): (&Batch<'_>, Vec<Option<_>>)| {
            let nothing_to_run = || vec![0; batch.stencil.output_len()];
            outputs.into_iter().map(|output| output.unwrap_or_else(nothing_to_run)).collect()
        };
        Ok(batches.iter().zip(outputs).map(residues).collect())
    }

    fn lattices(&self) -> Option<&dyn LatticeEngine> {
        Some(self)
    }
}

pub(crate) fn check_moduli(moduli: &[u64]) -> Result<()> {
    match moduli.iter().find(|modulus| !(1..MODULUS_LIMIT).contains(modulus)) {
        Some(modulus) => bail!(InvalidInput, "an engine takes moduli from 1 to 2^63 - 1, not {modulus}"),
        None => Ok(()),
    }
}

fn validate(&Batch { stencil, moduli, state }: &Batch<'_>) -> Result<()> {
    check_moduli(moduli)?;
    if stencil.initial() == Initial::Given {
        let squares = stencil.initial_squares().count();
        let fits =
            |(values, modulus): (&Vec<u64>, _)| values.len() == squares && values.iter().all(|value| value < modulus);
        if state.len() != moduli.len() || !state.iter().zip(moduli).all(fits) {
            bail!(InvalidInput, "the state is not {squares} reduced values for each modulus");
        }
    }
    Ok(())
}

/// Keeps the monitor from hearing twice of a round that is run again.
#[derive(Default)]
struct Progress(Mutex<Updates>);

#[derive(Default)]
struct Updates {
    in_round: f64,
    to_repeat: f64,
}

impl Progress {
    /// Gives the part of `updates` that is new.
    fn advance(&self, updates: f64) -> f64 {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let repeated = updates.min(state.to_repeat);
        *state = Updates { in_round: state.in_round + updates, to_repeat: state.to_repeat - repeated };
        updates - repeated
    }

    fn end_round(&self, is_done: bool) {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *state = Updates { in_round: 0.0, to_repeat: state.to_repeat + if is_done { 0.0 } else { state.in_round } };
    }
}
