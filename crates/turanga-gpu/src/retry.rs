//! What to do when a round fails, whichever kernels it has.

use std::sync::{Mutex, PoisonError};

use turanga_core::{Error, Monitor, Result};

use crate::device::{Cause, Gpu, SharedGpu};
use crate::variant::Kernel;
use crate::{lattice, run, schedule};

/// Some moduli of some batches, which are on the device together.
pub trait Round {
    fn kernel(&self) -> Kernel;

    /// Of its planes and tables.
    fn bytes(&self) -> u64;

    /// For each modulus, its batch and its place there.
    fn positions(&self) -> Vec<(usize, usize)>;

    /// Gives the output of each modulus.
    fn run(&self, gpu: &mut Gpu, monitor: Monitor<'_>) -> Result<Vec<Vec<u64>>>;
}

impl Round for schedule::Round<'_> {
    fn kernel(&self) -> Kernel {
        self.program.kernel()
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn positions(&self) -> Vec<(usize, usize)> {
        self.positions().collect()
    }

    fn run(&self, gpu: &mut Gpu, monitor: Monitor<'_>) -> Result<Vec<Vec<u64>>> {
        run::Run::new(gpu, self, monitor)?.finish()
    }
}

impl Round for lattice::Round<'_> {
    fn kernel(&self) -> Kernel {
        self.program.kernel()
    }

    fn bytes(&self) -> u64 {
        self.bytes()
    }

    fn positions(&self) -> Vec<(usize, usize)> {
        self.positions().collect()
    }

    fn run(&self, gpu: &mut Gpu, monitor: Monitor<'_>) -> Result<Vec<Vec<u64>>> {
        lattice::Run::new(gpu, self, monitor)?.finish()
    }
}

/// Why a run stopped early.
pub enum Stop {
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

/// Takes the device for `task`, which runs a round, and says what might get past a failure.
pub fn attempt<T>(
    gpu: &SharedGpu,
    round: &dyn Round,
    monitor: Monitor<'_>,
    task: impl FnOnce(&mut Gpu) -> Result<T>,
) -> Result<T, Stop> {
    let mut gpu = gpu.lease(monitor)?;
    task(&mut gpu).map_err(|error| match gpu.errors.take_cause() {
        Some(Cause::Memory) if round.positions().len() > 1 => Stop::NoRoom(round.bytes()),
        Some(Cause::Kernel) if round.kernel().has_simpler() => Stop::Faulty(round.kernel(), error),
        _ => Stop::Failed(error),
    })
}

/// Keeps the monitor from hearing twice of a round that is run again.
#[derive(Default)]
pub struct Progress(Mutex<Updates>);

#[derive(Default)]
struct Updates {
    in_round: f64,
    to_repeat: f64,
}

impl Progress {
    /// Gives the part of `updates` that is new.
    pub fn advance(&self, updates: f64) -> f64 {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let repeated = updates.min(state.to_repeat);
        *state = Updates { in_round: state.in_round + updates, to_repeat: state.to_repeat - repeated };
        updates - repeated
    }

    pub fn end_round(&self, is_done: bool) {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *state = Updates { in_round: 0.0, to_repeat: state.to_repeat + if is_done { 0.0 } else { state.in_round } };
    }
}
