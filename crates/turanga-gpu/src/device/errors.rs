//! Every way in which wgpu reports a failure, as one error value.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use turanga_core::{Result, error};

use crate::driver::quietly;

/// Shared with the device's callbacks.
#[derive(Clone)]
pub struct Errors {
    name: Arc<str>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Why the device was lost. It stays lost.
    loss: Option<String>,
    /// The first error since the last check. Later ones tend to be its echoes.
    error: Option<(Cause, String)>,
    /// Of the last failure that was given out.
    cause: Option<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Loss,
    Memory,
    /// Work was refused, or not all done.
    Kernel,
}

impl Errors {
    pub fn watch(device: &wgpu::Device, name: &str) -> Self {
        let errors = Self { name: name.into(), state: Arc::default() };
        let (on_error, on_loss) = (errors.clone(), errors.clone());
        device.on_uncaptured_error(Arc::new(move |error| on_error.report(error)));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.lose(if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message });
        });
        errors
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn report(&self, error: wgpu::Error) {
        self.state().error.get_or_insert(match error {
            wgpu::Error::OutOfMemory { .. } => (Cause::Memory, "ran out of memory".into()),
            _ => (Cause::Kernel, format!("refused its work: {}", on_one_line(&error.to_string()))),
        });
    }

    fn lose(&self, reason: String) {
        self.state().loss.get_or_insert(on_one_line(&reason));
    }

    /// Makes calls to wgpu, and gives their value only if nothing went wrong.
    pub fn guard<T>(&self, calls: impl FnOnce() -> T) -> Result<T> {
        self.check()?;
        let outcome = quietly(calls).map_err(|message| self.lose(message));
        self.check()?;
        Ok(outcome.expect("a panic counts as a loss"))
    }

    fn check(&self) -> Result<()> {
        let mut state = self.state();
        let (cause, what) = match (state.error.take(), &state.loss) {
            (_, Some(reason)) => (Cause::Loss, format!("was lost ({reason})")),
            (Some(error), None) => error,
            (None, None) => return Ok(()),
        };
        drop(state);
        Err(self.failure(cause, &what))
    }

    /// The error that says what the device did.
    pub fn failure(&self, cause: Cause, what: &str) -> turanga_core::Error {
        self.state().cause = Some(cause);
        error!(Device, "the GPU {} {what}", self.name)
    }

    /// Notes that a smaller round might get past an error of the engine's own.
    pub fn blame_memory(&self) {
        self.state().cause = Some(Cause::Memory);
    }

    pub fn is_lost(&self) -> bool {
        self.state().loss.is_some()
    }

    /// `None` if the device has not failed since the last call.
    pub fn take_cause(&self) -> Option<Cause> {
        self.state().cause.take()
    }
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
