//! The engine: scheduling, then one round after another on the device.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use turanga_core::{Batch, Engine, Error, MODULUS_LIMIT, Monitor, Price, Provenance, Residues, Result, Stencil, bail};

use crate::device::Gpu;
use crate::limits::Limits;
use crate::run::{POLL_INTERVAL, Run};
use crate::schedule::{self, Round, Schedule, Throttle};
use crate::{Adapter, Counters, Kernel, Options};

/// Runs stencils on one adapter. Threads may share it: their rounds alternate, so the memory cap holds for them all.
pub struct GpuEngine {
    name: String,
    is_software: bool,
    limits: Limits,
    /// Empty while a thread has the device.
    idle: Mutex<Option<Gpu>>,
    returned: Condvar,
    counters: Mutex<Counters>,
}

/// Why a run stopped early.
enum Stop {
    /// A round of so many bytes found no room, but a smaller one might.
    NoRoom(u64),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl GpuEngine {
    /// Opens the device. Pipelines are compiled when a stencil first needs them.
    pub fn new(adapter: &Adapter, options: Options) -> Result<Self> {
        let (mut gpu, limits) = Gpu::open(adapter, &options)?;
        let counters = Mutex::new(std::mem::take(&mut gpu.counters));
        Ok(Self {
            name: adapter.name().into(),
            is_software: adapter.is_software(),
            limits,
            idle: Mutex::new(Some(gpu)),
            returned: Condvar::new(),
            counters,
        })
    }

    /// What the engine has done since it was made, or since the last call of this.
    pub fn take_counters(&self) -> Counters {
        std::mem::take(&mut lock(&self.counters))
    }

    fn lease(&self, monitor: Monitor<'_>) -> Result<Lease<'_>> {
        loop {
            let waited = self.returned.wait_timeout_while(lock(&self.idle), POLL_INTERVAL, |gpu| gpu.is_none());
            let gpu = waited.unwrap_or_else(PoisonError::into_inner).0.take();
            if gpu.is_some() {
                return Ok(Lease { engine: self, gpu });
            }
            monitor(0.0)?;
        }
    }

    fn run_round(&self, round: &Round, monitor: Monitor<'_>) -> Result<Vec<Vec<u64>>, Stop> {
        let mut lease = self.lease(monitor)?;
        match Run::new(lease.gpu.as_mut().expect("a lease holds the device"), round) {
            Ok(run) => Ok(run.finish(monitor)?),
            Err(_) if round.tasks > 1 => Err(Stop::NoRoom(round.bytes)),
            Err(error) => Err(error.into()),
        }
    }
}

impl Engine for GpuEngine {
    fn provenance(&self) -> Provenance {
        Provenance::new("gpu", self.name.as_str())
    }

    fn prime_bits(&self) -> u32 {
        28
    }

    fn batch_size(&self, stencil: &Stencil) -> usize {
        schedule::batch_size(stencil, &self.limits)
    }

    fn price(&self, stencil: &Stencil, moduli: usize) -> Price {
        // Moves summed in a second. The figure for hardware is a cautious guess at a desktop card.
        let rate = if self.is_software { 0.2e9 } else { 400e9 };
        let moves = stencil.updates() * (stencil.moves().len() * moduli) as f64;
        Price { seconds: moves / rate + 10e-6 * stencil.steps() as f64, ..Price::default() }
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        check_moduli(batches)?;
        let mut outputs = Vec::from_iter(batches.iter().map(|batch| vec![None; batch.moduli.len()]));
        let mut limits = self.limits;
        loop {
            let missing = |outputs: &Vec<Option<_>>| (0..outputs.len()).filter(|&at| outputs[at].is_none()).collect();
            let wanted = Vec::from_iter(outputs.iter().map(missing));
            let outcome = schedule::for_each_round(batches, &wanted, &limits, monitor, |round| {
                let tasks =
                    round.members.iter().flat_map(|member| member.tasks.iter().map(|task| (member.batch, task.0)));
                for ((batch, position), output) in tasks.zip(self.run_round(round, monitor)?) {
                    outputs[batch][position] = Some(output);
                }
                Ok(())
            });
            match outcome {
                Ok(()) => break,
                // Only trying tells how much memory a device has free.
                Err(Stop::NoRoom(bytes)) => limits.round_bytes = bytes / 2,
                Err(Stop::Failed(error)) => return Err(error),
            }
        }
        let residues = |(batch, outputs): (&Batch<'_>, Vec<Option<_>>)| {
            let nothing_to_run = || vec![0; batch.stencil.output_len()];
            outputs.into_iter().map(|output| output.unwrap_or_else(nothing_to_run)).collect()
        };
        Ok(batches.iter().zip(outputs).map(residues).collect())
    }
}

/// The counters of the dispatches that would run `batches` on an H100. It needs no device, and computes nothing.
/// Having no clock, it makes each submission as large as its buffers allow.
pub fn dry_run(batches: &[Batch<'_>], kernel: Kernel) -> Result<Counters> {
    check_moduli(batches)?;
    let wanted = Vec::from_iter(batches.iter().map(|batch| Vec::from_iter(0..batch.moduli.len())));
    let mut counters = Counters::default();
    schedule::for_each_round::<Error>(batches, &wanted, &Limits::of_h100(kernel), &|_| Ok(()), |round| {
        let mut schedule = Schedule::new(round);
        while let Some(submission) = schedule.next_submission(Throttle::UNLIMITED) {
            counters += Counters { peak_memory: round.bytes, ..submission.counters };
        }
        Ok(())
    })?;
    Ok(counters)
}

fn check_moduli(batches: &[Batch<'_>]) -> Result<()> {
    match batches.iter().flat_map(|batch| batch.moduli).find(|modulus| !(1..MODULUS_LIMIT).contains(modulus)) {
        Some(modulus) => bail!(InvalidInput, "an engine takes moduli from 1 to 2^63 - 1, not {modulus}"),
        None => Ok(()),
    }
}

/// One thread's use of the device, which it gives back however the round ends.
struct Lease<'a> {
    engine: &'a GpuEngine,
    gpu: Option<Gpu>,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(gpu) = &mut self.gpu {
            gpu.drain();
            *lock(&self.engine.counters) += std::mem::take(&mut gpu.counters);
        }
        *lock(&self.engine.idle) = self.gpu.take();
        self.engine.returned.notify_one();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
