//! The threads, memory and engines at a run's disposal.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use turanga_core::{Engine, Result, bail, error};
use turanga_cpu::CpuEngine;
use turanga_gpu::{Adapter, GpuEngine};

use crate::cross_check::CrossCheck;
use crate::{Backend, Level, Settings, default_memory};

const MAX_THREADS: usize = 4096;

/// Under `auto`, work that the CPU finishes in this many seconds does not wait for a GPU to start.
const GPU_WORTH_SECONDS: f64 = 1.0;

/// The sort of GPU that a job will run on, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GpuUse {
    None,
    Software,
    Hardware,
}

/// A GPU engine that is ready to run.
pub struct Gpu {
    engine: Arc<dyn Engine>,
    is_software: bool,
    has_failed: AtomicBool,
}

impl Gpu {
    /// `is_software` keeps it from `auto`.
    pub fn new(engine: Arc<dyn Engine>, is_software: bool) -> Self {
        Self { engine, is_software, has_failed: AtomicBool::new(false) }
    }
}

/// An engine at work on a job.
#[derive(Clone, Copy)]
pub(crate) struct Worker<'a> {
    pub engine: &'a dyn Engine,
    /// Set for a GPU that the others can do without. A failure raises the flag, and it is not asked again.
    pub dispensable: Option<&'a AtomicBool>,
}

/// The engines that share one computation of a job.
pub(crate) struct Crew<'a> {
    pub workers: Vec<Worker<'a>>,
    /// Under `verify` a crew may use only the saved moduli that its own engine made.
    pub exclusive: bool,
}

pub(crate) struct Machine {
    pub settings: Settings,
    pool: Option<rayon::ThreadPool>,
    cpu: OnceLock<Arc<dyn Engine>>,
    cross_check: OnceLock<CrossCheck>,
    adapters: OnceLock<Vec<Adapter>>,
    gpus: OnceLock<Result<Vec<Gpu>>>,
}

impl Machine {
    pub fn new(settings: Settings) -> Result<Self> {
        let pool = match settings.threads {
            None => None,
            Some(threads @ 1..=MAX_THREADS) => Some(
                (rayon::ThreadPoolBuilder::new().num_threads(threads).build())
                    .map_err(|cause| error!(Device, "could not start {threads} threads ({cause}); ask for fewer"))?,
            ),
            Some(threads) => bail!(InvalidInput, "{threads} threads will not do; give from 1 to {MAX_THREADS}"),
        };
        let (cpu, cross_check, adapters, gpus) = Default::default();
        let machine = Self { settings, pool, cpu, cross_check, adapters, gpus };
        if machine.settings.device.is_some() {
            machine.check_device()?;
        }
        Ok(machine)
    }

    pub fn with_engines(self, cpu: Arc<dyn Engine>, gpus: Vec<Gpu>) -> Self {
        Self { cpu: cpu.into(), gpus: Ok(gpus).into(), ..self }
    }

    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub fn threads(&self) -> usize {
        self.settings.threads.unwrap_or_else(rayon::current_num_threads)
    }

    pub fn memory(&self) -> f64 {
        self.settings.memory.unwrap_or_else(default_memory) as f64
    }

    pub fn note(&self, level: Level, note: impl FnOnce() -> String) {
        if let Some(hook) = &self.settings.notes {
            hook(level, &note());
        }
    }

    /// Boards get most of the memory; the residues that are read out get the rest.
    pub fn board_memory(&self) -> f64 {
        0.75 * self.memory()
    }

    pub fn cpu_engine(&self) -> CpuEngine {
        let options = turanga_cpu::Options { memory: Some(self.board_memory() as u64), ..Default::default() };
        CpuEngine(options)
    }

    /// For work of so many seconds on the CPU. It opens no device, and for short work it does not even look for one.
    pub fn gpu_use(&self, cpu_seconds: f64) -> GpuUse {
        if !self.settings.verify && !self.wants_gpus(cpu_seconds) {
            return GpuUse::None;
        }
        let is_software = match self.gpus.get() {
            Some(gpus) => gpus.iter().flatten().next().map(|gpu| gpu.is_software),
            None => self.chosen_adapters().first().map(|adapter| adapter.is_software()),
        };
        match is_software {
            Some(false) => GpuUse::Hardware,
            Some(true) if self.settings.verify || self.settings.backend == Backend::Gpu => GpuUse::Software,
            _ => GpuUse::None,
        }
    }

    /// Costs a job for the CPU, and again if that is long enough to bring in a GPU.
    pub fn priced<T>(&self, price: impl Fn(GpuUse) -> Result<T>, seconds: impl Fn(&T) -> f64) -> Result<T> {
        let at_first = self.gpu_use(0.0);
        let job = price(at_first)?;
        let in_the_end = self.gpu_use(seconds(&job));
        if in_the_end == at_first { Ok(job) } else { price(in_the_end) }
    }

    fn wants_gpus(&self, cpu_seconds: f64) -> bool {
        match self.settings.backend {
            Backend::Auto => cpu_seconds > GPU_WORTH_SECONDS,
            Backend::Cpu => false,
            Backend::Gpu => true,
        }
    }

    /// The engines that the backend calls for.
    pub fn crew(&self, cpu_seconds: f64) -> Result<Crew<'_>> {
        let mut workers = vec![self.cpu()];
        if self.settings.backend == Backend::Gpu {
            workers = self.essential_gpus()?;
        } else if self.wants_gpus(cpu_seconds) && self.gpu_use(cpu_seconds) == GpuUse::Hardware {
            let working = self.gpus()?.iter().filter(|gpu| !gpu.has_failed.load(Ordering::Relaxed));
            workers.extend(working.map(|gpu| Worker { engine: &*gpu.engine, dispensable: Some(&gpu.has_failed) }));
        }
        Ok(Crew { workers, exclusive: false })
    }

    /// That crew, or under `verify` two that share no engine.
    pub fn crews(&self, cpu_seconds: f64) -> Result<Vec<Crew<'_>>> {
        if !self.settings.verify {
            return Ok(vec![self.crew(cpu_seconds)?]);
        }
        let mut second = self.essential_gpus()?;
        if second.is_empty() {
            let engine = self.cross_check.get_or_init(|| {
                self.note(Level::Notice, || "no GPU adapter was found, so a second CPU path does the verifying".into());
                CrossCheck::new(self.cpu_engine())
            });
            second.push(Worker { engine, dispensable: None });
        }
        Ok([vec![self.cpu()], second].map(|workers| Crew { workers, exclusive: true }).into())
    }

    fn cpu(&self) -> Worker<'_> {
        Worker { engine: &**self.cpu.get_or_init(|| Arc::new(self.cpu_engine())), dispensable: None }
    }

    fn essential_gpus(&self) -> Result<Vec<Worker<'_>>> {
        let gpus = self.gpus()?;
        if gpus.is_empty() && self.settings.backend == Backend::Gpu {
            bail!(Device, "no GPU adapter was found; install a Vulkan, Metal or DX12 driver, or use the cpu backend");
        }
        Ok(gpus.iter().map(|gpu| Worker { engine: &*gpu.engine, dispensable: None }).collect())
    }

    fn gpus(&self) -> Result<&[Gpu]> {
        let essential = self.settings.verify || self.settings.backend == Backend::Gpu;
        let open = || {
            let mut gpus = Vec::new();
            for adapter in self.chosen_adapters() {
                if adapter.is_software() {
                    let name = adapter.name();
                    self.note(Level::Notice, || {
                        format!("{name} is a software adapter: it runs the GPU code on the CPU, slowly")
                    });
                }
                match GpuEngine::new(
                    adapter,
                    turanga_gpu::Options { memory: self.settings.memory, ..Default::default() },
                ) {
                    Ok(engine) => gpus.push(Gpu::new(Arc::new(engine), adapter.is_software())),
                    Err(cause) if essential => return Err(cause),
                    Err(cause) => self.note(Level::Notice, || format!("going on without {}: {cause}", adapter.name())),
                }
            }
            Ok(gpus)
        };
        self.gpus.get_or_init(open).as_deref().map_err(Clone::clone)
    }

    fn adapters(&self) -> &[Adapter] {
        self.adapters.get_or_init(turanga_gpu::adapters)
    }

    /// The hardware among the adapters that the settings allow, or else one software adapter.
    pub fn chosen_adapters(&self) -> Vec<&Adapter> {
        let is_named = |(index, adapter): &(usize, &Adapter)| {
            self.settings.device.as_ref().is_none_or(|name| match name.parse::<usize>() {
                Ok(number) if number < self.adapters().len() => number == *index,
                _ => adapter.name().to_lowercase().contains(&name.to_lowercase()),
            })
        };
        let named = self.adapters().iter().enumerate().filter(is_named).map(|(_, adapter)| adapter);
        let (software, hardware): (Vec<_>, Vec<_>) = named.partition(|adapter| adapter.is_software());
        if hardware.is_empty() { software.into_iter().take(1).collect() } else { hardware }
    }

    fn check_device(&self) -> Result<()> {
        let Settings { backend, verify, device, .. } = &self.settings;
        let device = device.as_deref().unwrap_or_default();
        match self.chosen_adapters().first() {
            None => {
                let names: Vec<_> = self.adapters().iter().map(Adapter::name).collect();
                let known = if names.is_empty() { "none".into() } else { names.join("; ") };
                bail!(InvalidInput, "no adapter matches `{device}`; this machine has: {known}")
            }
            Some(_) if *backend == Backend::Cpu && !verify => {
                bail!(InvalidInput, "the cpu backend uses no adapter; drop the device, or use the gpu backend")
            }
            Some(adapter) if adapter.is_software() && *backend == Backend::Auto && !verify => {
                bail!(
                    InvalidInput,
                    "{} is a software adapter, which `auto` never takes; use the gpu backend",
                    adapter.name()
                )
            }
            Some(_) => Ok(()),
        }
    }
}
