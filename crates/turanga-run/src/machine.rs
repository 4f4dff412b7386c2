//! The threads, memory and engines at a run's disposal.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use turanga_core::task::Tracker;
use turanga_core::{Result, Task, bail, error};

use crate::Settings;
use crate::engines::Engines;
use crate::schedule::lock;

const MAX_THREADS: usize = 4096;

/// The threads that dropped machines have left running, once the process has agreed to see to them.
static LATE_THREADS: Mutex<Option<Vec<LateThread>>> = Mutex::new(None);

struct LateThread {
    /// A fork has the handle without the thread, and must not touch it.
    process: u32,
    handle: JoinHandle<()>,
}

/// From now on, the end of a job does not wait for a GPU that is still opening. The process must then call
/// [`wait_for_late_gpus`] before it ends, or end without running its exit handlers.
pub fn allow_late_gpus() {
    lock(&LATE_THREADS).get_or_insert_default();
}

/// Waits until no thread of a finished job is in a GPU's driver.
pub fn wait_for_late_gpus() {
    let threads = lock(&LATE_THREADS).take();
    for LateThread { process, handle } in threads.into_iter().flatten() {
        if process == std::process::id() {
            _ = handle.join();
        } else {
            std::mem::forget(handle);
        }
    }
}

pub(crate) struct Machine {
    pub settings: Arc<Settings>,
    pub engines: Arc<Engines>,
    pool: Option<rayon::ThreadPool>,
    /// Threads that no result waits for.
    background: Mutex<Vec<JoinHandle<()>>>,
}

impl Machine {
    pub fn new(engines: Engines) -> Result<Self> {
        let settings = engines.settings.clone();
        let pool = match settings.threads {
            None => None,
            Some(threads @ 1..=MAX_THREADS) => Some(
                (rayon::ThreadPoolBuilder::new().num_threads(threads).build())
                    .map_err(|cause| error!(Device, "could not start {threads} threads ({cause}); ask for fewer"))?,
            ),
            Some(threads) => {
                bail!(InvalidInput(Threads), "{threads} threads will not do; give from 1 to {MAX_THREADS}")
            }
        };
        Ok(Self { settings, engines: Arc::new(engines), pool, background: Mutex::default() })
    }

    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// For a stage that runs no engine. It stands for `seconds` of the run's progress.
    pub fn task(&self, tracker: &Arc<Tracker>, seconds: f64) -> Task {
        Task::stage(self.settings.memory_limit(), tracker.clone(), seconds)
    }

    pub fn threads(&self) -> usize {
        self.settings.threads.unwrap_or_else(rayon::current_num_threads)
    }

    /// Lets a thread run on until the machine is dropped. Some drivers crash if the process ends while one is in them.
    pub fn join_later(&self, thread: JoinHandle<()>) {
        let mut threads = lock(&self.background);
        threads.retain(|thread| !thread.is_finished());
        threads.push(thread);
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        let threads = self.background.get_mut().unwrap_or_else(PoisonError::into_inner);
        if !threads.is_empty()
            && let Some(late) = &mut *lock(&LATE_THREADS)
        {
            let process = std::process::id();
            late.retain(|thread| thread.process != process || !thread.handle.is_finished());
            late.extend(threads.drain(..).map(|handle| LateThread { process, handle }));
        }
        threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
