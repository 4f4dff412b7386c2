//! Putting every engine to work at once: the CPU on the caller's threads, and each GPU on a thread of its own.
//!
//! No GPU waits for the CPU. Nor does the CPU wait for an optional GPU, which is found and opened on its own thread.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use turanga_core::checkpoint::Saved;
use turanga_core::task::Tracker;
use turanga_core::{Error, Result, error};

use crate::Level;
use crate::demand::Demand;
use crate::engines::{EnginePool, Engines, Worker};
use crate::machine::Machine;
use crate::schedule::{Schedule, lock};
use crate::source::Source;

/// The computations of some demands, one for each pool. Dropping it stops them.
pub(crate) struct Gathering<S: Source> {
    schedules: Vec<Arc<Schedule<S>>>,
    /// The CPU engine of each, if it has one.
    cpus: Vec<Option<Arc<Worker>>>,
    /// The threads of the GPUs that the job cannot do without.
    threads: Vec<JoinHandle<()>>,
    stop: Arc<Mutex<Option<Error>>>,
}

impl<S: Source> Gathering<S> {
    /// Reads the checkpoint, and starts the GPUs.
    pub fn start(
        machine: &Machine,
        pools: Vec<EnginePool>,
        demands: &[Demand<S>],
        tracker: &Arc<Tracker>,
    ) -> Result<Self> {
        let mut gathering = Self { schedules: Vec::new(), cpus: Vec::new(), threads: Vec::new(), stop: Arc::default() };
        let computations = pools.len();
        for pool in pools {
            let halved =
                |demand: &Demand<S>| Demand { seconds: demand.seconds / computations as f64, ..demand.clone() };
            let is_shared = pool.takes_optional_gpus || pool.engines().count() > 1;
            let (settings, demands) = (machine.settings.clone(), demands.iter().map(halved).collect());
            let schedule =
                Arc::new(Schedule::new(settings, tracker.clone(), demands, is_shared, gathering.stop.clone()));
            // Two computations that are to check each other must not share a saved modulus.
            let own = Vec::from_iter(pool.engines().map(|engine| engine.provenance()));
            schedule
                .resume(|saved| !machine.settings.verify || own.iter().any(|own| own.engine() == saved.engine()))?;

            for gpu in pool.gpus {
                let schedule = schedule.clone();
                gathering.threads.push(thread::spawn(move || schedule.run(&gpu, false, false)));
            }
            if pool.takes_optional_gpus && !schedule.is_complete() {
                let (engines, schedule) = (machine.engines.clone(), schedule.clone());
                machine.join_later(thread::spawn(move || run_optional_gpus(&engines, &schedule)));
            }
            gathering.schedules.push(schedule);
            gathering.cpus.push(pool.cpu);
        }
        Ok(gathering)
    }

    /// Adds the CPU's work, and gives the residues by computation and then by demand. Call it inside the machine's pool.
    pub fn finish(mut self) -> Result<Vec<Vec<Vec<Saved>>>> {
        for (schedule, cpu) in self.schedules.iter().zip(&self.cpus) {
            cpu.iter().for_each(|cpu| schedule.run(cpu, false, true));
        }
        for thread in self.threads.drain(..) {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        lock(&self.stop).clone().map_or(Ok(()), Err)?;
        let residues = self.schedules.iter().map(|schedule| schedule.take()).collect();
        self.abandon().map(|()| residues)
    }

    /// Whether the GPUs have already met every demand.
    pub fn is_complete(&self) -> bool {
        self.schedules.iter().all(|schedule| schedule.is_complete())
    }

    /// A way to stop it from another thread.
    pub fn canceller(&self) -> impl Fn() + Send + Sync + use<S> {
        let stop = self.stop.clone();
        move || _ = lock(&stop).get_or_insert_with(|| error!(Cancelled, "the job is over"))
    }

    /// Stops it for good, since the job is done.
    pub fn abandon(self) -> Result<()> {
        self.canceller()();
        self.schedules.iter().try_for_each(|schedule| schedule.remove_states())
    }
}

impl<S: Source> Drop for Gathering<S> {
    fn drop(&mut self) {
        self.canceller()();
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

fn run_optional_gpus<S: Source>(engines: &Engines, schedule: &Schedule<S>) {
    match engines.optional_gpus() {
        Ok(gpus) => {
            thread::scope(|scope| gpus.iter().for_each(|gpu| _ = scope.spawn(|| schedule.run(gpu, true, false))))
        }
        Err(cause) => engines.settings.note(Level::Notice, || format!("going on without a GPU: {cause}")),
    }
}
