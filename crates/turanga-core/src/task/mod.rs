//! The limits that any question keeps to, and the hooks by which it reports and is cancelled.

mod tracker;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

pub use self::tracker::{Progress, ProgressHook, Tracker};
use crate::text::{format_bytes, format_seconds};
use crate::{Remedy, Result, error};

/// The longest job that is started on one machine: thirty days.
pub const MAX_SECONDS: f64 = 30.0 * 86_400.0;
/// A longer run is announced.
const LONG_SECONDS: f64 = 60.0;

/// How much a note matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Something that the user did not ask for, such as going on without a GPU.
    Notice,
    /// What was chosen and why, for those who ask.
    Detail,
}

/// Hears notes, from any thread. It has a note written only if it wants to read it.
pub type NoteHook = Arc<dyn Fn(Level, &dyn Fn() -> String) + Send + Sync>;

/// The work on one question. It runs on the threads of the current rayon pool.
///
/// A question takes `&Task`, gives its estimate to [`Task::check`] before it allocates, and calls [`Task::progress`]
/// as it goes. The default task has no limit on memory, and no hooks.
#[derive(Clone)]
pub struct Task {
    limit: f64,
    /// The bytes that outer stages hold.
    held: f64,
    notes: Option<NoteHook>,
    tracker: Arc<Tracker>,
    /// The stretch of the tracker's work that this task covers.
    span: Range<f64>,
    /// How far this task and its parts have moved the tracker.
    reported: Arc<Mutex<f64>>,
}

impl Default for Task {
    fn default() -> Self {
        Self::new(f64::INFINITY, None, None)
    }
}

impl Task {
    /// A task that may use `memory` bytes.
    pub fn new(memory: f64, progress: Option<ProgressHook>, notes: Option<NoteHook>) -> Self {
        Self { notes, ..Self::stage(memory, Arc::new(Tracker::new(progress, 1.0)), 1.0) }
    }

    /// A stage of a run that was estimated as a whole, and so makes no notes. It stands for `seconds` of the tracker's work.
    pub fn stage(memory: f64, tracker: Arc<Tracker>, seconds: f64) -> Self {
        Self { limit: memory, held: 0.0, notes: None, tracker, span: 0.0..seconds, reported: Arc::default() }
    }

    /// The task for a stretch of this one's work, such as `0.5..1.0` for the second half.
    #[must_use]
    pub fn part(&self, shares: Range<f64>) -> Self {
        Self { span: self.position(shares.start)..self.position(shares.end), ..self.clone() }
    }

    /// The task for work that is done while the caller holds so many bytes.
    #[must_use]
    pub fn beside(&self, bytes: f64) -> Self {
        Self { held: self.held + bytes, ..self.clone() }
    }

    /// The most bytes to use.
    pub fn memory(&self) -> f64 {
        self.limit - self.held
    }

    /// Refuses `work` if it is past the limit of memory.
    pub fn check_memory(&self, work: impl fmt::Display, bytes: f64) -> Result<()> {
        check_memory(work, self.held + bytes, self.limit)
    }

    /// Takes the estimate of `work`: refuses it if it is past a limit, and announces it if it is long.
    pub fn check(&self, work: impl fmt::Display, seconds: f64, bytes: f64) -> Result<()> {
        self.check_memory(&work, bytes)?;
        if seconds > MAX_SECONDS {
            let cause = error!(TooLarge, "{work} would take {}, which is past the limit", format_seconds(seconds));
            return Err(cause.with_remedies([Remedy::Smaller]));
        }
        if let Some(hook) = &self.notes {
            let bytes = self.held + bytes;
            hook(Level::Detail, &|| {
                format!("{work}: estimated at {} and {}", format_seconds(seconds), format_bytes(bytes))
            });
        }
        self.note_if_long(seconds);
        Ok(())
    }

    /// Says how long a run will take, if that is long.
    pub fn note_if_long(&self, seconds: f64) {
        if seconds > LONG_SECONDS {
            self.note(&format!("the run is estimated to take {}", format_seconds(seconds)));
        }
    }

    /// Tells the user something that was not asked for.
    pub fn note(&self, note: &str) {
        if let Some(hook) = &self.notes {
            hook(Level::Notice, &|| note.into());
        }
    }

    /// Reports the share that is done, unless more has been reported. It fails once the caller has cancelled.
    pub fn progress(&self, share: f64) -> Result<()> {
        let mut reported = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
        let more = (self.position(share) - *reported).max(0.0);
        *reported += more;
        self.tracker.advance(more)
    }

    /// Gives the caller a chance to cancel.
    pub fn poll(&self) -> Result<()> {
        self.progress(0.0)
    }

    /// Reports the end of the whole task.
    pub fn finish(&self) {
        self.tracker.finish();
    }

    fn position(&self, share: f64) -> f64 {
        self.span.start + share.min(1.0) * (self.span.end - self.span.start)
    }
}

/// Refuses `work` if it needs more bytes than the limit.
pub fn check_memory(work: impl fmt::Display, bytes: f64, limit: f64) -> Result<()> {
    if bytes > limit {
        let [bytes, limit] = [bytes, limit].map(format_bytes);
        let cause = error!(TooLarge, "{work} needs {bytes} of memory (the limit is {limit})");
        return Err(cause.with_remedies([Remedy::Memory]));
    }
    Ok(())
}
