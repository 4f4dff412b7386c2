//! The machine's engines, and which of them run a job.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, OnceLock};

use turanga_core::{Engine, Error, Result, bail};
use turanga_cpu::CpuEngine;
use turanga_gpu::{Adapter, GpuEngine, Note};

use crate::adapters::chosen_adapters;
use crate::cross_check::CrossCheck;
use crate::{Backend, Level, Settings};

/// Under `auto`, no GPU is started for work that the CPU finishes in this many seconds.
const GPU_AFTER_SECONDS: f64 = 1.0;
/// The threshold once an earlier job of the process has opened one.
const OPEN_GPU_AFTER_SECONDS: f64 = 0.05;
/// No GPU is started under a limit on memory below this, since merely loading the drivers takes from 60 MB up.
const LEAST_MEMORY_FOR_DRIVERS: u64 = 500_000_000;

/// An engine, and what running it has shown.
pub struct Worker {
    pub(crate) engine: Arc<dyn Engine>,
    /// A software adapter, which `auto` leaves alone.
    pub(crate) is_software: bool,
    pub(crate) has_failed: AtomicBool,
    /// Its measured time over the time that it priced.
    pub(crate) pace: Mutex<f64>,
}

impl Worker {
    /// `is_software` is for a software adapter.
    pub fn new(engine: Arc<dyn Engine>, is_software: bool) -> Arc<Self> {
        Arc::new(Self { engine, is_software, has_failed: AtomicBool::new(false), pace: Mutex::new(1.0) })
    }
}

/// The engines that share one computation of a job.
#[derive(Clone, Default)]
pub(crate) struct EnginePool {
    /// It runs on the caller's threads.
    pub cpu: Option<Arc<Worker>>,
    /// Each runs on a thread of its own, and its failure is the job's.
    pub gpus: Vec<Arc<Worker>>,
    /// Whether hardware GPUs join in as they become ready. The job neither waits for them nor fails with them.
    pub takes_optional_gpus: bool,
}

impl EnginePool {
    pub fn engines(&self) -> impl Iterator<Item = &dyn Engine> {
        self.cpu.iter().chain(&self.gpus).map(|worker| &*worker.engine)
    }
}

pub(crate) struct Engines {
    pub settings: Arc<Settings>,
    cpu: Arc<Worker>,
    gpus: OnceLock<Result<Vec<Arc<Worker>>>>,
    noted: Once,
}

impl Engines {
    /// It looks for no adapter unless the settings name or require one.
    pub fn new(settings: Settings) -> Result<Self> {
        let cpu = Worker::new(Arc::new(cpu_engine(&settings)), false);
        let engines = Self { settings: Arc::new(settings), cpu, gpus: OnceLock::new(), noted: Once::new() };
        if engines.settings.device.is_some() || engines.settings.require_gpu {
            engines.gpus()?;
        }
        Ok(engines)
    }

    pub fn given(settings: Settings, cpu: Arc<dyn Engine>, gpus: Vec<Arc<Worker>>) -> Self {
        Self { settings: Arc::new(settings), cpu: Worker::new(cpu, false), gpus: Ok(gpus).into(), noted: Once::new() }
    }

    pub fn cpu(&self) -> &dyn Engine {
        &*self.cpu.engine
    }

    /// The pool that the backend calls for, for work of so many seconds on the CPU.
    pub fn pool(&self, cpu_seconds: f64) -> Result<EnginePool> {
        let is_long =
            cpu_seconds > GPU_AFTER_SECONDS || cpu_seconds > OPEN_GPU_AFTER_SECONDS && GpuEngine::is_any_open();
        let takes_gpus = self.settings.backend == Backend::Auto && is_long && self.may_look_for_gpus();
        let on_cpu = EnginePool { cpu: Some(self.cpu.clone()), ..EnginePool::default() };
        Ok(match self.settings.backend {
            Backend::Gpu => EnginePool { gpus: self.required_gpus()?, ..EnginePool::default() },
            _ if takes_gpus && self.settings.require_gpu => EnginePool { gpus: self.required_gpus()?, ..on_cpu },
            _ => EnginePool { takes_optional_gpus: takes_gpus, ..on_cpu },
        })
    }

    /// That pool, or under `verify` two that share no engine.
    pub fn pools(&self, cpu_seconds: f64) -> Result<Vec<EnginePool>> {
        if !self.settings.verify {
            return Ok(vec![self.pool(cpu_seconds)?]);
        }
        Ok(self.verifying_pools(self.required_gpus()?))
    }

    /// The pools as the planner prices them. Optional GPUs count only `with_optional`, since finding them takes time.
    pub fn priced_pools(&self, with_optional: bool) -> Vec<EnginePool> {
        let (cpu, gpus) = (Some(self.cpu.clone()), || self.gpus().unwrap_or_default().to_vec());
        let (cpu, gpus) = match self.settings.backend {
            _ if self.settings.verify => return self.verifying_pools(gpus()),
            Backend::Gpu if !gpus().is_empty() => (None, gpus()),
            Backend::Auto if with_optional && self.may_look_for_gpus() => {
                (cpu, self.optional_gpus().unwrap_or_default())
            }
            _ => (cpu, Vec::new()),
        };
        vec![EnginePool { cpu, gpus, takes_optional_gpus: false }]
    }

    /// The hardware GPUs that have not failed.
    pub fn optional_gpus(&self) -> Result<Vec<Arc<Worker>>> {
        let is_usable = |gpu: &&Arc<Worker>| !gpu.is_software && !gpu.has_failed.load(Ordering::Relaxed);
        Ok(self.gpus()?.iter().filter(is_usable).cloned().collect())
    }

    /// Whether a hardware GPU is known to take part in long jobs. It does not look for one.
    pub fn has_hardware_gpu(&self) -> bool {
        let found = self.gpus.get().and_then(|gpus| gpus.as_ref().ok());
        found.is_some_and(|gpus| gpus.iter().any(|gpu| !gpu.is_software))
            && (self.settings.backend != Backend::Cpu || self.settings.verify)
    }

    fn may_look_for_gpus(&self) -> bool {
        self.gpus.get().is_some() || self.settings.memory.is_none_or(|bytes| bytes >= LEAST_MEMORY_FOR_DRIVERS)
    }

    fn verifying_pools(&self, gpus: Vec<Arc<Worker>>) -> Vec<EnginePool> {
        let cross_check =
            gpus.is_empty().then(|| Worker::new(Arc::new(CrossCheck::new(cpu_engine(&self.settings))), false));
        let first = EnginePool { cpu: Some(self.cpu.clone()), ..EnginePool::default() };
        vec![first, EnginePool { cpu: cross_check, gpus, takes_optional_gpus: false }]
    }

    fn required_gpus(&self) -> Result<Vec<Arc<Worker>>> {
        let gpus = self.gpus()?;
        if gpus.is_empty() && self.settings.backend == Backend::Gpu {
            bail!(Device, "no GPU adapter was found; install a Vulkan, Metal or DX12 driver, or use the cpu backend");
        }
        self.noted.call_once(|| match gpus.first() {
            None => self.notice("no GPU adapter was found, so a second CPU path does the verifying".into()),
            Some(gpu) if gpu.is_software => {
                let name = gpu.engine.provenance();
                self.notice(format!(
                    "{} is a software adapter: it runs the GPU code on the CPU, slowly",
                    name.device()
                ));
            }
            Some(_) => {}
        });
        Ok(gpus.to_vec())
    }

    fn notice(&self, note: String) {
        self.settings.note(Level::Notice, || note.clone());
    }

    fn gpus(&self) -> Result<&[Arc<Worker>]> {
        let worker = |adapter: &Adapter| {
            let settings = self.settings.clone();
            let on_note = move |note| match note {
                Note::Fallback(text) => settings.note(Level::Notice, || text.clone()),
                Note::Tuned(text) => settings.note(Level::Detail, || text.clone()),
            };
            let options = turanga_gpu::Options {
                memory: self.settings.memory,
                threads: self.settings.threads,
                shares_device: true,
                on_note: Some(Arc::new(on_note)),
                ..Default::default()
            };
            let engine = GpuEngine::new(adapter, options);
            if self.settings.require_gpu {
                engine.open()?;
            }
            Ok(Worker::new(Arc::new(engine), adapter.is_software()))
        };
        let find = || chosen_adapters(&self.settings)?.iter().map(worker).collect();
        self.gpus.get_or_init(find).as_deref().map_err(Error::clone)
    }
}

fn cpu_engine(settings: &Settings) -> CpuEngine {
    CpuEngine(turanga_cpu::Options { memory: Some(settings.board_memory() as u64), ..Default::default() })
}
