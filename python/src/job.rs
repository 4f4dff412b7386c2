//! One call from Python: its keywords, and the waiting for its work.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::prelude::*;
use turanga::{Counter, ErrorKind, Result};

use crate::error::{Failure, Outcome};
use crate::keywords::Keywords;
use crate::worker::{self, lock};

/// How often the waiting thread looks for signals, and passes on progress and notes.
const TICK: Duration = Duration::from_millis(50);

#[pyclass(frozen, module = "turanga._native")]
pub struct Job {
    context: Arc<Context>,
    /// Takes the share that is done, and the notes since it was last called.
    watcher: Py<PyAny>,
}

/// What the work shares with the thread that waits for it. It holds nothing of Python's.
pub struct Context {
    pub keywords: Keywords,
    is_cancelled: AtomicBool,
    /// The bits of an `f64`.
    fraction: AtomicU64,
    notes: Mutex<Vec<String>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(keywords: Keywords, watcher: Py<PyAny>) -> Self {
        let (is_cancelled, fraction, notes) = Default::default();
        Self { context: Arc::new(Context { keywords, is_cancelled, fraction, notes }), watcher }
    }
}

impl Job {
    /// Runs `work` without the interpreter's lock. On Ctrl-C it returns at once, and the work stops at its next report.
    pub fn run<T: Send + 'static>(
        job: &Bound<'_, Self>,
        work: impl FnOnce(&Arc<Context>) -> Outcome<T> + Send + 'static,
    ) -> PyResult<T> {
        let py = job.py();
        let job = job.get();
        let context = job.context.clone();
        let mut receiver = worker::spawn(py, move || work(&context))?;
        loop {
            let received;
            (received, receiver) = py.detach(move || (receiver.recv_timeout(TICK), receiver));
            // Bad input gets its error alone, and no note on how the rest was read.
            if matches!(&received, Ok(Err(Failure::Error(cause))) if cause.kind() == ErrorKind::InvalidInput) {
                job.context.drop_notes();
            }
            py.check_signals().and_then(|()| job.report(py)).inspect_err(|_| job.cancel())?;
            match received {
                Ok(Err(Failure::Error(cause))) => {
                    return Err(Failure::Error(job.context.keywords.attribute(cause)).into());
                }
                Ok(outcome) => return Ok(outcome?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Failure::Bug("a thread was lost".into()).into()),
            }
        }
    }

    pub fn cancel(&self) {
        self.context.is_cancelled.store(true, Relaxed);
    }

    fn report(&self, py: Python<'_>) -> PyResult<()> {
        let notes = std::mem::take(&mut *lock(&self.context.notes));
        self.watcher.call1(py, (f64::from_bits(self.context.fraction.load(Relaxed)), notes)).map(drop)
    }
}

impl Context {
    pub fn note(&self, note: &str) {
        lock(&self.notes).push(note.to_owned());
    }

    pub fn drop_notes(&self) {
        lock(&self.notes).clear();
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// A hook for the share that is done.
    pub fn progress(self: &Arc<Self>) -> impl Fn(f64) -> ControlFlow<()> + Send + use<> {
        let context = self.clone();
        move |fraction| {
            context.fraction.store(fraction.to_bits(), Relaxed);
            if context.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    }

    pub fn counter(self: &Arc<Self>) -> Result<Counter> {
        let keywords = &self.keywords;
        let progress = self.progress();
        let notes = || {
            let context = self.clone();
            move |note: &str| context.note(note)
        };
        let mut counter = Counter::new()
            .on_note(notes())
            .on_progress(move |done| progress(done.fraction()))
            .backend(keywords.parse("backend")?.unwrap_or_default())
            .method(keywords.parse("method")?.unwrap_or_default())
            .verify(keywords.is_on("verify"))
            .require_gpu(keywords.is_on("require_gpu"));
        if let Some(threads) = keywords.threads()? {
            counter = counter.threads(threads);
        }
        if let Some(device) = keywords.text("device") {
            counter = counter.device(device);
        }
        if let Some(bytes) = keywords.memory()? {
            counter = counter.memory(bytes);
        }
        if let Some(folder) = &keywords.checkpoint {
            counter = counter.checkpoint(folder);
        }
        Ok(if keywords.is_on("verbose") { counter.on_detail(notes()) } else { counter })
    }
}
