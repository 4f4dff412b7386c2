//! Timing the GPU against the CPU on this machine. This module needs the feature `bench`.

use std::sync::Arc;
use std::time::Instant;

use turanga_core::{Batch, Engine, Facts, Parts, Stencil, bail};
use turanga_cpu::CpuEngine;
use turanga_draw::{Axis, Chart, Marker, Sample, Scale, Series};
use turanga_gpu::GpuEngine;
use turanga_run::{Runner, Settings, Worker, chosen_adapters, primes_for};

use crate::{Adapter, Counter, Devices, Method, Problem, Question, Result};

/// Times the CPU engine and the GPU engine on one problem after another, after checking that their counts agree.
pub struct Benchmark {
    verifier: Runner,
    cpu: Arc<CpuEngine>,
    gpu: Option<Arc<GpuEngine>>,
    /// The time for each unit of [`work`] on the last board, without compiling.
    pace: Option<f64>,
    devices: Devices,
    start_up_seconds: f64,
    cases: Vec<Case>,
    lattice_cases: Vec<Case>,
}

/// The times of one problem on each engine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The board's label.
    pub board: String,
    /// The board's longer side, or 0 for a board that is unbounded or not plane.
    pub side: u64,
    /// The greatest number of steps that was counted.
    pub steps: u64,
    /// The CPU engine's time.
    pub cpu: Timing,
    /// The GPU engine's time, or `None` if there is no adapter.
    pub gpu: Option<Timing>,
}

/// The time that one engine takes to compute a problem's counts modulo primes, without planning, recombination or
/// output.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The median time of the runs.
    pub median_seconds: f64,
    /// The time of the quickest run.
    pub least_seconds: f64,
    /// The time of the slowest run.
    pub most_seconds: f64,
    /// The number of primes that the exact counts need on this engine.
    pub moduli: usize,
    /// The rate in the median run. An update advances one square by one step, modulo one prime. Only squares that can
    /// affect the counts are counted.
    pub updates_per_second: f64,
}

impl Benchmark {
    /// Makes a benchmark that uses a counter's threads, and the best adapter that the counter's settings allow.
    pub fn new(counter: &Counter) -> Result<Self> {
        let settings = Settings { verify: true, method: Method::Stencil, ..counter.settings() };
        let began = Instant::now();
        let adapter = chosen_adapters(&settings)?.into_iter().next();
        let start_up_seconds = began.elapsed().as_secs_f64();
        let gpu = adapter.as_ref().map(|adapter| GpuEngine::new(adapter, Default::default())).map(Arc::new);
        let workers = gpu.iter().zip(&adapter).map(|(gpu, adapter)| Worker::new(gpu.clone(), adapter.is_software()));
        let cpu = Arc::new(CpuEngine::default());
        let verifier = Runner::with_engines(settings, cpu.clone(), workers.collect())?;
        let devices = verifier.install(|| Devices::with(adapter.into_iter().map(|adapter| (adapter, true)), None));
        Ok(Self {
            verifier,
            cpu,
            gpu,
            pace: None,
            devices,
            start_up_seconds,
            cases: Vec::new(),
            lattice_cases: Vec::new(),
        })
    }

    /// The CPU and the adapter that are timed. The list of adapters has at most one entry.
    pub fn devices(&self) -> &Devices {
        &self.devices
    }

    /// The time taken to find the adapter, open it, and compile the kernels of the first case.
    pub fn start_up_seconds(&self) -> f64 {
        self.start_up_seconds
    }

    /// The cases run so far in three or more dimensions. The crossover and the chart leave them out.
    pub fn lattice_cases(&self) -> &[Case] {
        &self.lattice_cases
    }

    /// The cases run so far in one or two dimensions.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The first case from which the GPU stays faster than the CPU, with `handicap` seconds added to each GPU time.
    /// Returns `None` unless the GPU wins the last case.
    pub fn crossover(&self, handicap: f64) -> Option<&Case> {
        let gpu_wins =
            |case: &&Case| case.gpu.is_some_and(|gpu| gpu.median_seconds + handicap < case.cpu.median_seconds);
        self.cases.iter().rev().take_while(gpu_wins).last()
    }

    /// The seconds that [`Benchmark::run`] would take on a problem, extrapolated from the last case. Returns `None`
    /// before the first case.
    pub fn forecast(&self, problem: &Problem, steps: u64) -> Result<Option<f64>> {
        self.pace.map(|pace| Ok(pace * work(&stencils(problem, steps)?, steps))).transpose()
    }

    /// Adds a case labelled `board`: every count up to `steps`, timed `repeats` times on each engine.
    ///
    /// Fails if the engines disagree, or if no wall is within reach, since no engine would then run.
    pub fn run(&mut self, board: &str, problem: &Problem, steps: u64, repeats: u32) -> Result<()> {
        let plan = self.verifier.plan(problem, &Question::Table((0..=steps).into()))?;
        let stencils = stencils(problem, steps)?;
        if stencils.is_empty() {
            bail!(InvalidInput, "on {board} no wall is in reach of {steps} steps, so no engine runs; give more steps");
        }
        // The warm-up is a whole verified table, so no time is reported for engines that disagree.
        self.verifier.table(plan)?.try_for_each(|row| row.map(drop))?;
        if let Some(gpu) = self.gpu.as_ref().filter(|_| self.pace.is_none()) {
            self.start_up_seconds += gpu.take_counters().start_up.as_secs_f64();
        }
        let time = |engine: &dyn Engine| self.verifier.install(|| time(engine, problem, &stencils, steps, repeats));
        let cpu = time(&*self.cpu)?;
        let gpu = self.gpu.as_deref().map(|gpu| time(gpu)).transpose()?;
        let seconds = cpu.median_seconds + gpu.map_or(0.0, |gpu| gpu.median_seconds);
        self.pace = Some(seconds * (f64::from(repeats) + 1.0) / work(&stencils, steps));
        let side = problem.board().size().map_or(0, |(rows, columns)| rows.max(columns));
        let cases = if is_lattice(problem) { &mut self.lattice_cases } else { &mut self.cases };
        cases.push(Case { board: board.into(), side, steps, cpu, gpu });
        Ok(())
    }

    /// A chart of time against the side of the board, as an SVG document.
    pub fn svg(&self) -> String {
        self.chart().svg()
    }

    /// A chart of time against the side of the board, as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        Chart::stacked_png(&[self.chart()]).map_err(crate::draw::too_large)
    }

    fn chart(&self) -> Chart {
        let series = |name: &str, timing: fn(&Case) -> Option<Timing>| {
            let sample = |case: &Case| {
                let Timing { median_seconds, least_seconds, most_seconds, .. } = timing(case)?;
                Some(Sample { x: case.side as f64, y: median_seconds, spread: Some((least_seconds, most_seconds)) })
            };
            Series { name: name.into(), samples: self.cases.iter().filter_map(sample).collect() }
        };
        let adapter = self.devices.adapters.first();
        let second = if adapter.is_some_and(Adapter::is_software) { "software" } else { "GPU" };
        let both = [series("CPU", |case| Some(case.cpu)), series(second, |case| case.gpu)];
        let Devices { processor, threads, instructions, .. } = &self.devices;
        Chart {
            title: format!("Knight walks on {processor}, {threads} threads, {}", instructions[0]),
            subtitle: format!("Adapter: {}", adapter.map_or("none found".into(), Adapter::to_string)),
            x: Axis { label: "side of the board".into(), scale: Scale::Log },
            y: Axis { label: "seconds, without start-up".into(), scale: Scale::Log },
            series: both.into_iter().filter(|series| !series.samples.is_empty()).collect(),
            marker: self.crossover(0.0).map(|case| Marker { x: case.side as f64, label: "crossover".into() }),
        }
    }
}

impl std::fmt::Debug for Benchmark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Benchmark").field("cases", &self.cases).finish_non_exhaustive()
    }
}

fn is_lattice(problem: &Problem) -> bool {
    Facts(problem).model().dimensions > 2
}

/// A plane board is timed whole, so that its rate can be compared between sizes. A lattice is projected, as in a job.
fn stencils(problem: &Problem, steps: u64) -> Result<Vec<Stencil>> {
    let model = Facts(problem).model();
    let projected = is_lattice(problem).then(|| Parts::projected(model, steps)).flatten();
    let parts = projected.map_or_else(|| Parts::plain(model, steps), Ok)?;
    let mut stencils = (0..parts.count()).map(|index| Ok(parts.part(index)?.stencil)).collect::<Result<Vec<_>>>()?;
    stencils.retain(|stencil| !stencil.is_zero());
    Ok(stencils)
}

fn cells(stencils: &[Stencil]) -> f64 {
    stencils.iter().map(|stencil| stencil.work().cells).sum()
}

/// Time grows with the updates for each modulus, and the moduli grow with the steps.
fn work(stencils: &[Stencil], steps: u64) -> f64 {
    (cells(stencils) + 1e4) * (steps + 100) as f64
}

fn time(engine: &dyn Engine, problem: &Problem, stencils: &[Stencil], steps: u64, repeats: u32) -> Result<Timing> {
    let moduli = primes_for(problem, steps, engine.prime_bits());
    let batches = Vec::from_iter(stencils.iter().map(|stencil| Batch::new(stencil, &moduli)));
    let once = |_| {
        let began = Instant::now();
        engine.run(&batches, &|_| Ok(()))?;
        Ok(began.elapsed().as_secs_f64())
    };
    let mut seconds: Vec<f64> = (0..repeats.max(1)).map(once).collect::<Result<_>>()?;
    seconds.sort_by(f64::total_cmp);
    let median_seconds = seconds[seconds.len() / 2];
    Ok(Timing {
        median_seconds,
        least_seconds: seconds[0],
        most_seconds: seconds[seconds.len() - 1],
        moduli: moduli.len(),
        updates_per_second: cells(stencils) * moduli.len() as f64 / median_seconds,
    })
}
