//! Timing both engines on one stencil, once they are seen to agree.

use std::sync::Arc;
use std::time::Instant;

use turanga::{Method, Problem, Result};
use turanga_core::{Batch, Engine, Stencil, Stencils, bail};
use turanga_cpu::CpuEngine;
use turanga_gpu::{Adapter, GpuEngine};
use turanga_run::{Gpu, Runner, Settings, primes_for};

pub struct Results {
    pub processor: String,
    pub threads: usize,
    pub instructions: String,
    pub adapter: Option<Adapter>,
    /// Finding the adapter, opening it, and compiling the kernels of the first board.
    pub gpu_start_up: f64,
    pub rungs: Vec<Rung>,
}

pub struct Rung {
    pub board: String,
    pub side: u64,
    pub steps: u64,
    pub cpu: Timing,
    pub gpu: Option<Timing>,
}

/// The engine alone: from a stencil to residues in memory.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Timing {
    pub median_seconds: f64,
    pub least_seconds: f64,
    pub most_seconds: f64,
    pub moduli: usize,
    /// An update is one live square advanced by one step, modulo one prime.
    pub updates_per_second: f64,
}

impl Results {
    /// The first board from which the GPU stays ahead, when it begins `handicap` seconds behind.
    pub fn crossover(&self, handicap: f64) -> Option<&Rung> {
        let gpu_wins =
            |rung: &&Rung| rung.gpu.is_some_and(|gpu| gpu.median_seconds + handicap < rung.cpu.median_seconds);
        self.rungs.iter().rev().take_while(gpu_wins).last()
    }
}

pub struct Contest {
    verifier: Runner,
    cpu: Arc<CpuEngine>,
    gpu: Option<Arc<GpuEngine>>,
    /// The time for each unit of [`work`] on the last board, without compiling.
    pace: Option<f64>,
    pub results: Results,
}

impl Contest {
    pub fn new(settings: Settings) -> Result<Self> {
        let settings = Settings { verify: true, method: Method::Stencil, ..settings };
        let began = Instant::now();
        let adapter = Runner::new(settings.clone())?.adapters().first().copied().cloned();
        let finding = began.elapsed().as_secs_f64();
        let gpu =
            adapter.as_ref().map(|adapter| GpuEngine::new(adapter, Default::default())).transpose()?.map(Arc::new);
        let ready = gpu.iter().zip(&adapter).map(|(gpu, adapter)| Gpu::new(gpu.clone(), adapter.is_software()));
        let cpu = Arc::new(CpuEngine::default());
        let verifier = Runner::with_engines(settings, cpu.clone(), ready.collect())?;
        let results = Results {
            processor: turanga_run::processor_name(),
            threads: verifier.install(rayon::current_num_threads),
            instructions: cpu.provenance().device,
            adapter,
            gpu_start_up: finding,
            rungs: Vec::new(),
        };
        Ok(Self { verifier, cpu, gpu, pace: None, results })
    }

    /// How long a board would take, going by the one before.
    pub fn forecast(&self, problem: &Problem, steps: u64) -> Result<Option<f64>> {
        self.pace.map(|pace| Ok(pace * work(&stencil(problem, steps)?))).transpose()
    }

    pub fn climb(&mut self, board: String, problem: &Problem, steps: u64, repeats: u32) -> Result<()> {
        let (plan, stencil) = (self.verifier.plan(problem, &(0..=steps).into())?, stencil(problem, steps)?);
        if stencil.is_zero() {
            bail!(InvalidInput, "on {board} no wall is in reach of {steps} steps, so no engine runs; give more steps");
        }
        // The warm-up is a whole verified table, so no time is reported for engines that disagree.
        self.verifier.table(plan)?.try_for_each(|row| row.map(drop))?;
        if let Some(gpu) = self.gpu.as_ref().filter(|_| self.results.rungs.is_empty()) {
            self.results.gpu_start_up += gpu.take_counters().start_up.as_secs_f64();
        }
        let time = |engine: &dyn Engine| self.verifier.install(|| time(engine, problem, &stencil, steps, repeats));
        let (cpu, gpu) = (time(&*self.cpu)?, self.gpu.as_deref().map(|gpu| time(gpu)).transpose()?);
        let seconds = cpu.median_seconds + gpu.map_or(0.0, |gpu| gpu.median_seconds);
        self.pace = Some(seconds * f64::from(repeats + 1) / work(&stencil));
        let side = problem.board().size().map_or(0, |(rows, columns)| rows.max(columns));
        self.results.rungs.push(Rung { board, side, steps, cpu, gpu });
        Ok(())
    }
}

fn stencil(problem: &Problem, steps: u64) -> Result<Stencil> {
    Ok(Stencils::new(problem, steps)?.part(0)?.stencil)
}

/// Time grows with the updates for each modulus, and the moduli grow with the steps.
fn work(stencil: &Stencil) -> f64 {
    (stencil.updates() + 1e4) * (stencil.steps() + 100) as f64
}

fn time(engine: &dyn Engine, problem: &Problem, stencil: &Stencil, steps: u64, repeats: u32) -> Result<Timing> {
    let moduli = primes_for(problem, steps, engine.prime_bits());
    let once = |_| {
        let began = Instant::now();
        engine.run(&[Batch { stencil, moduli: &moduli }], &|_| Ok(()))?;
        Ok(began.elapsed().as_secs_f64())
    };
    let mut seconds: Vec<f64> = (0..repeats).map(once).collect::<Result<_>>()?;
    seconds.sort_by(f64::total_cmp);
    let median_seconds = seconds[seconds.len() / 2];
    Ok(Timing {
        median_seconds,
        least_seconds: seconds[0],
        most_seconds: seconds[seconds.len() - 1],
        moduli: moduli.len(),
        updates_per_second: stencil.exact_updates() as f64 * moduli.len() as f64 / median_seconds,
    })
}
