//! Turning work done into a fraction, and a hook's `Break` into an error.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Result, bail};

/// Hears of progress, and cancels the run with `Break`. Calls come from any thread, one at a time.
pub type ProgressHook = Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>;

/// How far a run has come, as passed to the hook of `Counter::on_progress`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    fraction: f64,
}

impl Progress {
    /// The share of the estimated time that is done, from 0 to 1. The share never falls during a run.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }
}

/// Adds up work in the cost model's seconds.
pub struct Tracker {
    hook: Option<ProgressHook>,
    total: f64,
    /// `None` once cancelled.
    done: Mutex<Option<f64>>,
}

/// One that nobody hears.
impl Default for Tracker {
    fn default() -> Self {
        Self::new(None, 0.0)
    }
}

impl Tracker {
    /// For a run of `total` seconds.
    pub fn new(hook: Option<ProgressHook>, total: f64) -> Self {
        Self { hook, total: total.max(f64::MIN_POSITIVE), done: Mutex::new(Some(0.0)) }
    }

    /// Reports more work. It fails once the caller has cancelled.
    pub fn advance(&self, seconds: f64) -> Result<()> {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        let report = |done: &f64| {
            self.hook
                .as_ref()
                .is_none_or(|hook| hook(Progress { fraction: (done / self.total).min(1.0) }).is_continue())
        };
        *done = done.map(|done| done + seconds).filter(report);
        if done.is_none() {
            bail!(Cancelled, "cancelled");
        }
        Ok(())
    }

    /// Fails every later call, as a hook's `Break` does.
    pub fn cancel(&self) {
        *self.done.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// A hook for a stage of `seconds` that reports its own fraction.
    pub fn stage(&self, seconds: f64) -> impl FnMut(f64) -> ControlFlow<()> {
        let mut reported = 0.0;
        move |fraction: f64| {
            let more = (fraction - reported).max(0.0);
            reported += more;
            self.advance(more * seconds).map_or(ControlFlow::Break(()), ControlFlow::Continue)
        }
    }

    /// Estimates are never exact, so the end is reported as such.
    pub fn finish(&self) {
        // The work is done, so a request to cancel it has nothing to stop.
        let _ = self.advance(self.total);
    }
}
