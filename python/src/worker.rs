//! The threads on which all work runs, so that the interpreter's own stays free to hear Ctrl-C.
//!
//! Each call has a pool to itself, so none waits for another. Rayon's global pool is never used: a fork would inherit
//! it without its threads.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use turanga::{Error, ErrorKind};

use crate::error::{Failure, Outcome};

const MAX_IDLE_POOLS: usize = 4;

/// The process whose threads the other two describe.
static PROCESS: AtomicU32 = AtomicU32::new(0);
static RUNNING: AtomicUsize = AtomicUsize::new(0);
static IDLE: Mutex<Vec<Arc<ThreadPool>>> = Mutex::new(Vec::new());

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Begins `work`. The interpreter's lock keeps a fork from coming between these steps.
pub fn spawn<T: Send + 'static>(
    _: Python<'_>,
    work: impl FnOnce() -> Outcome<T> + Send + 'static,
) -> Outcome<Receiver<Outcome<T>>> {
    static QUIET: Once = Once::new();
    // The hook is this module's alone. A panic's message goes into the exception.
    QUIET.call_once(|| panic::set_hook(Box::new(|_| ())));
    adopt_process()?;
    let idle = lock(&IDLE).pop();
    let pool = idle.map_or_else(|| new_pool().map(Arc::new), Ok)?;
    let (sender, receiver) = mpsc::sync_channel(1);
    RUNNING.fetch_add(1, SeqCst);
    pool.clone().spawn(move || {
        let outcome = panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
            let text = payload.downcast_ref::<&str>().map(|&text| text.to_owned());
            Err(Failure::Bug(text.or_else(|| payload.downcast_ref::<String>().cloned()).unwrap_or_default()))
        });
        put_back(pool);
        // Before the caller goes on, and perhaps forks.
        RUNNING.fetch_sub(1, SeqCst);
        // After Ctrl-C nobody listens.
        _ = sender.send(outcome);
    });
    Ok(receiver)
}

/// With a thread for each core.
fn new_pool() -> turanga::Result<ThreadPool> {
    let built = ThreadPoolBuilder::new().build();
    built.map_err(|cause| Error::new(ErrorKind::Device, format!("could not start the threads: {cause}")))
}

fn put_back(pool: Arc<ThreadPool>) {
    let mut idle = lock(&IDLE);
    if idle.len() < MAX_IDLE_POOLS {
        idle.push(pool);
    }
}

/// In a fork, the parent's threads are gone, and any lock that one of them held stays held.
fn adopt_process() -> Outcome<()> {
    let process = std::process::id();
    if PROCESS.load(SeqCst) != process {
        if RUNNING.load(SeqCst) > 0 {
            return Err(Failure::Forked("turanga was at work in another thread at that moment"));
        }
        std::mem::forget(std::mem::take(&mut *lock(&IDLE)));
        PROCESS.store(process, SeqCst);
    }
    Ok(())
}

/// Gives cancelled work a moment to stop, and waits for a GPU that is still opening: some drivers crash if the
/// process ends while a thread is in them.
#[pyfunction]
pub fn wait_for_workers(py: Python<'_>) {
    const PATIENCE: Duration = Duration::from_millis(500);
    let began = Instant::now();
    py.detach(|| {
        while PROCESS.load(SeqCst) == std::process::id() && RUNNING.load(SeqCst) > 0 && began.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(2));
        }
        turanga::wait_for_late_gpus();
    });
}
