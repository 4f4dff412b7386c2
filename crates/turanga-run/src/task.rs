//! The limits and the hooks, for work that runs no engine.

use std::sync::{Arc, Mutex, PoisonError};

use turanga_core::text::format_seconds;
use turanga_core::{ClassBudget, Classes, Problem, Remedy, Result, error};

use crate::plan::{check_memory, check_total_time, note_long_run};
use crate::progress::Tracker;
use crate::{Level, Settings};

/// One piece of such work.
pub struct Task {
    settings: Settings,
    tracker: Arc<Tracker>,
    reported: Mutex<f64>,
}

impl Task {
    /// Its threads are those of the pool in which it is run.
    pub fn new(settings: Settings) -> Self {
        Self { tracker: Arc::new(Tracker::new(settings.progress.clone(), 1.0)), settings, reported: Mutex::new(0.0) }
    }

    /// A stage of a run that has its own tracker.
    pub(crate) fn within(settings: Settings, tracker: Arc<Tracker>) -> Self {
        Self { settings, tracker, reported: Mutex::new(1.0) }
    }

    /// The most bytes to use.
    pub fn memory(&self) -> f64 {
        self.settings.memory_limit()
    }

    /// Refuses `work` if it is past the limit of memory.
    pub fn check_memory(&self, work: &str, bytes: f64) -> Result<()> {
        check_memory(&self.settings, work, bytes)
    }

    /// Refuses `work` if it is past a limit, and announces it if it is long.
    pub fn check(&self, work: &str, seconds: f64, bytes: f64) -> Result<()> {
        self.check_memory(work, bytes)?;
        if check_total_time(1, seconds).is_err() {
            let cause = error!(TooLarge, "{work} would take {}, which is past the limit", format_seconds(seconds));
            return Err(cause.with_remedies([Remedy::Smaller]));
        }
        self.settings.note(Level::Detail, || format!("{work}: estimated at {}", format_seconds(seconds)));
        note_long_run(&self.settings, seconds);
        Ok(())
    }

    /// The problem's classes, unless finding them is past the limit of memory.
    pub fn classes(&self, problem: &Problem) -> Result<Classes> {
        self.check_memory("finding the classes", ClassBudget::new(problem)?.bytes)?;
        self.poll()?;
        Classes::new(problem)
    }

    /// Tells the user something that was not asked for.
    pub fn note(&self, note: &str) {
        self.settings.note(Level::Notice, || note.into());
    }

    /// Reports the share that is done, unless more has been reported. It fails once the caller has cancelled.
    pub fn progress(&self, fraction: f64) -> Result<()> {
        let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
        let more = (fraction - *reported).max(0.0);
        *reported += more;
        self.tracker.advance(more)
    }

    /// Gives the caller a chance to cancel.
    pub fn poll(&self) -> Result<()> {
        self.progress(0.0)
    }

    /// Reports the end.
    pub fn finish(&self) {
        self.tracker.finish();
    }
}
