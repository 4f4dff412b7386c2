//! Engines that stand in for real ones, and events by which a test orders them.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use turanga_core::{Batch, Bits, Engine, Monitor, Price, Problem, Provenance, Residues, Result, Stencil};
use turanga_cpu::CpuEngine;
use turanga_oracle::{Case, Finish, LatticeCase, Space};
use turanga_run::{Level, Method, Question, Runner, Settings};

pub const STEPS: u64 = 120;

type Meddle = dyn Fn(&[u64], &mut Residues) -> Result<()> + Send + Sync;
type MeddleWithLimbs = dyn Fn(&mut [BigInt]) + Send + Sync;

/// The CPU engine under another name and on a thread of its own, with a hand in its results.
pub struct StandIn {
    pub name: &'static str,
    /// What it says that any run takes, so that a small job can pass for a long one.
    pub seconds: f64,
    /// Called before each run, where a GPU would open its device.
    pub open: Box<dyn Fn() + Send + Sync>,
    pub meddle: Box<Meddle>,
    /// Meddles with a run on limbs. Without this hook the engine has no limbs.
    pub on_limbs: Option<Box<MeddleWithLimbs>>,
}

impl StandIn {
    pub fn new(
        name: &'static str,
        meddle: impl Fn(&[u64], &mut Residues) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name, seconds: 0.0, open: Box::new(|| {}), meddle: Box::new(meddle), on_limbs: None }
    }

    pub fn slow(self) -> Arc<dyn Engine> {
        Arc::new(Self { seconds: 5.0, ..self })
    }
}

impl Engine for StandIn {
    fn provenance(&self) -> Provenance {
        Provenance::new(self.name, "stand-in")
    }

    fn prime_bits(&self) -> u32 {
        if self.name == "gpu" { 28 } else { 51 }
    }

    fn batch_size(&self, _: &Stencil) -> usize {
        1
    }

    fn price(&self, _: &Stencil, _: usize, _: u32) -> Price {
        Price { seconds: self.seconds, ..Price::default() }
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        (self.open)();
        let own_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let mut results = own_thread.install(|| CpuEngine::default().run(batches, monitor))?;
        batches.iter().zip(&mut results).try_for_each(|(batch, residues)| (self.meddle)(batch.moduli, residues))?;
        Ok(results)
    }

    fn price_on_limbs(&self, stencil: &Stencil, _: Bits<'_>) -> Option<Price> {
        let seconds = self.seconds / if stencil.shifts().is_empty() { 2.0 } else { 3.0 };
        self.on_limbs.as_ref().map(|_| Price { seconds, ..Price::default() })
    }

    fn run_on_limbs(
        &self,
        stencil: &Stencil,
        bits: Bits<'_>,
        state: Vec<BigInt>,
        monitor: Monitor<'_>,
    ) -> Result<Vec<BigInt>> {
        let mut values = CpuEngine::default().run_on_limbs(stencil, bits, state, monitor)?;
        self.on_limbs.iter().for_each(|meddle| meddle(&mut values));
        monitor(0.0).map(|()| values)
    }
}

pub fn meddler(
    name: &'static str,
    meddle: impl Fn(&[u64], &mut Residues) -> Result<()> + Send + Sync + 'static,
) -> Arc<dyn Engine> {
    Arc::new(StandIn::new(name, meddle))
}

pub fn honest(name: &'static str) -> Arc<dyn Engine> {
    meddler(name, |_, _| Ok(()))
}

/// Counts how often something has happened.
#[derive(Clone, Default)]
pub struct Event(Arc<(Mutex<usize>, Condvar)>);

impl Event {
    pub fn happen(&self) {
        *self.0.0.lock().unwrap() += 1;
        self.0.1.notify_all();
    }

    /// The limit only turns a deadlock into a failure.
    #[track_caller]
    pub fn wait(&self, times: usize) {
        let waited =
            self.0.1.wait_timeout_while(self.0.0.lock().unwrap(), Duration::from_secs(30), |count| *count < times);
        let timed_out = waited.unwrap().1.timed_out();
        assert!(!timed_out, "what was waited for never happened");
    }
}

pub fn stencil() -> Settings {
    Settings { method: Method::Stencil, ..Settings::default() }
}

pub fn case() -> Case {
    Case::knight(21, 21)
}

/// The plane's case, and walks in a solid box and on a half-line whose counts are as large.
pub fn cases() -> [LatticeCase; 3] {
    let case = |space, moves: &[(&[i64], u64)]| LatticeCase {
        space,
        region: None,
        moves: moves.iter().map(|&(by, weight)| (by.into(), weight)).collect(),
        piece: None,
        start: Some(vec![0; moves[0].0.len()]),
        finish: Finish::Anywhere,
    };
    let solid = Space::Box { sides: vec![4, 5, 3], wrapped: 0, holes: [].into() };
    let in_space: [(&[i64], u64); 4] = [(&[1, 1, 1], 3), (&[-1, 0, 0], 2), (&[0, -1, 0], 2), (&[0, 0, -1], 1)];
    [self::case().general(), case(solid, &in_space), case(Space::Orthant, &[(&[1], 4), (&[-1], 4)])]
}

pub fn counts(runner: &Runner, problem: &Problem) -> Result<Vec<BigUint>> {
    runner
        .table(runner.plan(problem, &Question::Table((0..=STEPS).into()))?)?
        .map(|row| Ok(row?.into_count()))
        .collect()
}

pub fn with_notes(settings: Settings) -> (Settings, Arc<Mutex<String>>) {
    let notes = Arc::new(Mutex::new(String::new()));
    let heard = notes.clone();
    let hook = move |level, note: &dyn Fn() -> String| {
        if level == Level::Notice {
            heard.lock().unwrap().push_str(&note());
        }
    };
    (Settings { notes: Some(Arc::new(hook)), ..settings }, notes)
}
