//! Engines that lie or fail, runs that are cut short, and work that is shared.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use num_bigint::BigUint;
use turanga_core::{Batch, Engine, ErrorKind, Monitor, Price, Problem, Provenance, Residues, Result, Stencil, error};
use turanga_cpu::CpuEngine;
use turanga_gpu::{Fault, GpuEngine, Options, Stress};
use turanga_oracle::Case;
use turanga_run::{Backend, Checkpoint, Gpu, Level, Method, Runner, Saved, Settings};

/// The CPU engine under another name, with a hand in its results.
struct Meddler<F> {
    name: &'static str,
    meddle: F,
}

fn meddler(
    name: &'static str,
    meddle: impl Fn(&[u64], &mut Residues) -> Result<()> + Send + Sync + 'static,
) -> Arc<dyn Engine> {
    Arc::new(Meddler { name, meddle })
}

impl<F: Fn(&[u64], &mut Residues) -> Result<()> + Send + Sync> Engine for Meddler<F> {
    fn provenance(&self) -> Provenance {
        Provenance { engine: self.name, device: "meddler".into() }
    }

    fn prime_bits(&self) -> u32 {
        if self.name == "gpu" { 28 } else { 51 }
    }

    fn batch_size(&self, _: &Stencil) -> usize {
        1
    }

    fn price(&self, stencil: &Stencil, moduli: usize) -> Price {
        CpuEngine::default().price(stencil, moduli)
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        let mut results = CpuEngine::default().run(batches, monitor)?;
        batches.iter().zip(&mut results).try_for_each(|(batch, residues)| (self.meddle)(batch.moduli, residues))?;
        Ok(results)
    }
}

fn honest(name: &'static str) -> Arc<dyn Engine> {
    meddler(name, |_, _| Ok(()))
}

fn stencil() -> Settings {
    Settings { method: Method::Stencil, ..Settings::default() }
}

const STEPS: u64 = 120;

fn case() -> Case {
    Case::knight(21, 21)
}

/// `weight` is the time that the run is said to take, so that a small job is treated as a long one.
fn counts(runner: &Runner, problem: &Problem, weight: f64) -> Result<Vec<BigUint>> {
    let table = runner.tables([runner.plan(problem, &(0..=STEPS).into())?], weight).next().unwrap()?;
    table.map(|row| Ok(row?.into_count())).collect()
}

fn with_notes(settings: Settings) -> (Settings, Arc<Mutex<String>>) {
    let notes = Arc::new(Mutex::new(String::new()));
    let heard = notes.clone();
    let hook = move |level, note: &str| heard.lock().unwrap().push_str(if level == Level::Notice { note } else { "" });
    (Settings { notes: Some(Arc::new(hook)), ..settings }, notes)
}

#[test]
fn one_flipped_bit_in_any_modulus_is_caught() {
    // 361 bits take eight 51-bit primes, and the ninth is the spare.
    for modulus in 0..9 {
        let flip = meddler("cpu", move |_, residues| {
            residues[modulus][100] ^= 1 << 7;
            Ok(())
        });
        let runner = Runner::with_engines(stencil(), flip, Vec::new()).unwrap();
        let fault = counts(&runner, &case().problem(), 0.0).unwrap_err();
        assert_eq!(fault.kind(), ErrorKind::Mismatch, "modulus {modulus}");
        assert!(fault.to_string().contains("redundant modulus"));
    }
}

#[test]
fn a_fault_under_every_modulus_is_reported_by_verify() {
    let loses_one_more_walk = || {
        meddler("gpu", |moduli, residues| {
            residues.iter_mut().zip(moduli).for_each(|(sums, modulus)| sums[100] = (sums[100] + 1) % modulus);
            Ok(())
        })
    };
    let verified = Settings { verify: true, ..stencil() };
    let runner = Runner::with_engines(verified, honest("cpu"), vec![Gpu::new(loses_one_more_walk(), false)]).unwrap();
    for problem in [case().problem(), case().problem().to_builder().modulus(1009u32).build().unwrap()] {
        let fault = counts(&runner, &problem, 0.0).unwrap_err();
        assert_eq!(fault.kind(), ErrorKind::Mismatch);
        assert!(fault.to_string().contains("the engines disagree at 101 steps"), "{fault}");
    }
}

#[test]
fn a_recurrence_of_the_wrong_sequence_is_reported_by_verify() {
    let never_leaves = meddler("cpu", |_, residues| {
        residues.iter_mut().for_each(|sums| sums.fill(0));
        Ok(())
    });
    let settings = Settings { verify: true, method: Method::Recurrence, ..Settings::default() };
    let runner = Runner::with_engines(settings, never_leaves, Vec::new()).unwrap();
    assert!(counts(&runner, &case().problem(), 0.0).unwrap_err().to_string().contains("class matrix"));
}

#[test]
fn with_no_adapter_verify_takes_a_second_cpu_path() {
    let (settings, notes) = with_notes(Settings { verify: true, ..stencil() });
    let runner = Runner::with_engines(settings, honest("cpu"), Vec::new()).unwrap();
    assert_eq!(counts(&runner, &case().problem(), 0.0).unwrap(), case().counts(STEPS));
    assert!(notes.lock().unwrap().contains("second CPU path"));
}

/// A CPU that holds back its results until `others` have each made a call, so that they are sure to take part.
fn patient_cpu(calls: Arc<AtomicUsize>, others: usize) -> Arc<dyn Engine> {
    meddler("cpu", move |_, _| {
        while calls.load(Ordering::SeqCst) < others {
            std::thread::yield_now();
        }
        Ok(())
    })
}

#[test]
fn under_auto_a_failed_gpu_leaves_the_job_to_the_cpu() {
    let calls = Arc::new(AtomicUsize::new(0));
    let cpu = patient_cpu(calls.clone(), 1);
    let lost = meddler("gpu", move |_, _| {
        calls.fetch_add(1, Ordering::SeqCst);
        Err(error!(Device, "the device was lost"))
    });
    let (settings, notes) = with_notes(stencil());
    let runner = Runner::with_engines(settings, cpu, vec![Gpu::new(lost, false)]).unwrap();
    assert_eq!(counts(&runner, &case().problem(), 100.0).unwrap(), case().counts(STEPS));
    assert!(notes.lock().unwrap().contains("goes on on the CPU: the device was lost"));
}

#[test]
fn a_dropped_dispatch_fails_the_gpu_backend() {
    let adapter =
        turanga_gpu::adapters().into_iter().next().expect("these tests need an adapter: run `cargo xtask test`");
    let options =
        Options { stress: Stress { fault: Some(Fault::DropDispatch(0)), ..Stress::default() }, ..Options::default() };
    let gpu = Gpu::new(Arc::new(GpuEngine::new(&adapter, options).unwrap()), adapter.is_software());
    let runner =
        Runner::with_engines(Settings { backend: Backend::Gpu, ..stencil() }, honest("cpu"), vec![gpu]).unwrap();
    assert_eq!(counts(&runner, &case().problem(), 0.0).unwrap_err().kind(), ErrorKind::Device);
}

#[test]
fn auto_takes_no_software_adapter_and_no_gpu_for_a_short_job() {
    for (is_software, weight) in [(true, 100.0), (false, 0.01)] {
        let gpu = Gpu::new(meddler("gpu", |_, _| panic!("the GPU was used")), is_software);
        let runner = Runner::with_engines(stencil(), honest("cpu"), vec![gpu]).unwrap();
        assert_eq!(counts(&runner, &case().problem(), weight).unwrap(), case().counts(STEPS));
    }
}

#[test]
fn every_engine_gets_its_own_primes() {
    let (calls, used) = (Arc::new(AtomicUsize::new(0)), Arc::new(Mutex::new(HashSet::new())));
    let gpu = || {
        let (calls, used, first) = (calls.clone(), used.clone(), std::sync::Once::new());
        let engine = meddler("gpu", move |moduli, _| {
            assert!(moduli.iter().all(|&modulus| used.lock().unwrap().insert(modulus)));
            first.call_once(|| _ = calls.fetch_add(1, Ordering::SeqCst));
            while calls.load(Ordering::SeqCst) < 2 {
                std::thread::yield_now();
            }
            Ok(())
        });
        Gpu::new(engine, false)
    };
    let runner = Runner::with_engines(stencil(), patient_cpu(calls.clone(), 2), vec![gpu(), gpu()]).unwrap();
    assert_eq!(counts(&runner, &case().problem(), 100.0).unwrap(), case().counts(STEPS));
    assert_eq!(calls.load(Ordering::SeqCst), 2);
}

#[derive(Default)]
struct Shelf(Mutex<Vec<(String, Saved)>>);

impl Checkpoint for Shelf {
    fn load(&self, key: &str) -> Result<Vec<Saved>> {
        Ok(self.0.lock().unwrap().iter().filter(|(filed, _)| filed == key).map(|(_, saved)| saved.clone()).collect())
    }

    fn save(&self, key: &str, saved: &[Saved]) -> Result<()> {
        self.0.lock().unwrap().extend(saved.iter().map(|saved| (key.to_owned(), saved.clone())));
        Ok(())
    }
}

#[test]
fn shares_from_either_engine_leave_only_the_recombination() {
    let settings = Settings { checkpoint: Some(Arc::new(Shelf::default())), ..stencil() };
    for (index, name) in (0..).zip(["cpu", "gpu", "cpu"]) {
        let runner = Runner::with_engines(settings.clone(), honest(name), Vec::new()).unwrap();
        runner.compute_share(&runner.plan(&case().problem(), &(STEPS + 5).into()).unwrap(), index, 3).unwrap();
    }
    let idle = Runner::with_engines(settings, meddler("cpu", |_, _| Err(error!(Device, "asked"))), Vec::new()).unwrap();
    assert_eq!(counts(&idle, &case().problem(), 0.0).unwrap(), case().counts(STEPS));
    for other in [Case::knight(21, 23).problem(), case().problem().to_builder().cumulative(true).build().unwrap()] {
        assert_eq!(counts(&idle, &other, 0.0).unwrap_err().to_string(), "asked");
    }
}

#[test]
fn progress_rises_to_one_and_can_cancel_any_method() {
    for method in [Method::Stencil, Method::Recurrence] {
        let fractions = Arc::new(Mutex::new(Vec::new()));
        let run = |answer: ControlFlow<()>| {
            let fractions = fractions.clone();
            let hook = move |progress: turanga_run::Progress| {
                fractions.lock().unwrap().push(progress.fraction());
                answer
            };
            let runner = Runner::new(Settings { method, progress: Some(Arc::new(hook)), ..Settings::default() })?;
            runner.table(runner.plan(&case().problem(), &(0..=500).into())?)?.collect::<Result<Vec<_>>>()
        };
        assert_eq!(run(ControlFlow::Continue(())).unwrap().len(), 501);
        let heard = std::mem::take(&mut *fractions.lock().unwrap());
        assert!(heard.len() > 2 && heard.is_sorted() && heard.last() == Some(&1.0), "{heard:?}");
        assert_eq!(run(ControlFlow::Break(())).unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(fractions.lock().unwrap().len(), 1, "a cancelled run reports no more");
    }
}
