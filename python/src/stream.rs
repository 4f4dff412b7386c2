//! Results that are computed a chunk at a time, as Python asks for them.

use std::sync::Mutex;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::error::{Failure, Outcome};
use crate::job::Job;
use crate::worker::{self, lock};

pub const CHUNK_BYTES: u64 = 1 << 20;

/// Makes a chunk's Python objects.
type Chunk = Box<dyn FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send>;

/// Gives the next chunk, and whether it is the last.
pub struct Source(Box<dyn FnMut() -> Outcome<(Chunk, bool)> + Send>);

impl Source {
    pub fn new<T: for<'py> IntoPyObject<'py> + Send + 'static>(
        mut next: impl FnMut() -> Outcome<(T, bool)> + Send + 'static,
    ) -> Self {
        Self(Box::new(move || {
            let (chunk, is_last) = next()?;
            Ok((Box::new(move |py: Python<'_>| chunk.into_py_any(py)), is_last))
        }))
    }
}

#[pyclass(frozen, module = "turanga._native")]
pub struct Stream {
    job: Py<Job>,
    process: u32,
    /// `None` while a chunk is made, and after the last or an error.
    source: Mutex<Option<Source>>,
}

impl Stream {
    pub fn new(job: &Bound<'_, Job>, source: Source) -> Self {
        Self { job: job.clone().unbind(), process: std::process::id(), source: Mutex::new(Some(source)) }
    }
}

#[pymethods]
impl Stream {
    /// The next chunk, and whether it is the last.
    fn next(&self, py: Python<'_>) -> PyResult<(Py<PyAny>, bool)> {
        if self.process != std::process::id() {
            return Err(Failure::Forked("this iteration was begun before that").into());
        }
        let mut source = lock(&self.source).take().ok_or_else(|| Failure::Bug("a stream has ended".into()))?;
        let (chunk, source) = Job::run(self.job.bind(py), move |_| {
            let (chunk, is_last) = source.0()?;
            Ok((chunk, (!is_last).then_some(source)))
        })?;
        let is_last = source.is_none();
        *lock(&self.source) = source;
        Ok((chunk(py)?, is_last))
    }
}

/// A source may wait for threads as it is dropped, and in a fork those are gone.
impl Drop for Stream {
    fn drop(&mut self) {
        let Some(source) = lock(&self.source).take() else { return };
        if self.process != std::process::id() {
            return std::mem::forget(source);
        }
        self.job.get().cancel();
        let discard = || {
            drop(source);
            Ok(())
        };
        let dropped = Python::try_attach(|py| worker::spawn(py, discard));
        // Waiting leaves no work running for a fork to trip over. A GPU that is slow to stop is not waited for.
        if let Some(Ok(dropped)) = dropped {
            _ = dropped.recv_timeout(std::time::Duration::from_millis(200));
        }
    }
}
