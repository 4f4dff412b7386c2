//! Engines that lie or fail, and runs that are cut short or shared among machines.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use crate::stand_ins::{STEPS, StandIn, case, cases, counts, honest, meddler, stencil, with_notes};
use turanga_core::checkpoint::{Checkpoint, Kind, Saved};
use turanga_core::{ErrorKind, Problem, Result, error};
use turanga_gpu::{Fault, GpuEngine, Options, Stress};
use turanga_oracle::Case;
use turanga_run::{Backend, Method, Question, Runner, Settings, Worker};

#[test]
fn one_flipped_bit_in_any_modulus_is_caught() {
    // 361 bits take eight 51-bit primes, and the ninth is the spare.
    for (modulus, case) in (0..9).zip(cases().iter().cycle()) {
        let flip = meddler("cpu", move |_, residues| {
            residues[modulus][100] ^= 1 << 7;
            Ok(())
        });
        let runner = Runner::with_engines(stencil(), flip, Vec::new()).unwrap();
        let fault = counts(&runner, &case.problem()).unwrap_err();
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
    let runner =
        Runner::with_engines(verified, honest("cpu"), vec![Worker::new(loses_one_more_walk(), false)]).unwrap();
    let with_residue = |problem: Problem| [problem.to_builder().modulus(1009u32).build().unwrap(), problem];
    for problem in cases().iter().flat_map(|case| with_residue(case.problem())) {
        let fault = counts(&runner, &problem).unwrap_err();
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
    assert!(counts(&runner, &case().problem()).unwrap_err().to_string().contains("class matrix"));
}

#[test]
fn with_no_adapter_verify_takes_a_second_cpu_path() {
    let (settings, notes) = with_notes(Settings { verify: true, ..stencil() });
    let runner = Runner::with_engines(settings, honest("cpu"), Vec::new()).unwrap();
    for case in cases() {
        assert_eq!(counts(&runner, &case.problem()).unwrap(), case.counts(STEPS));
    }
    assert!(notes.lock().unwrap().contains("second CPU path"));
}

#[test]
fn a_dropped_dispatch_fails_the_gpu_backend() {
    let adapter =
        turanga_gpu::adapters().into_iter().next().expect("these tests need an adapter: run `cargo xtask test`");
    let options =
        Options { stress: Stress { fault: Some(Fault::DropDispatch(0)), ..Stress::default() }, ..Options::default() };
    let gpu = Worker::new(Arc::new(GpuEngine::new(&adapter, options)), adapter.is_software());
    let runner =
        Runner::with_engines(Settings { backend: Backend::Gpu, ..stencil() }, honest("cpu"), vec![gpu]).unwrap();
    assert_eq!(counts(&runner, &case().problem()).unwrap_err().kind(), ErrorKind::Device);
}

#[derive(Default)]
struct InMemory(Mutex<Vec<(String, Saved)>>);

impl Checkpoint for InMemory {
    fn load(&self, key: &str) -> Result<Vec<Saved>> {
        Ok(self.0.lock().unwrap().iter().filter(|(filed, _)| filed == key).map(|(_, saved)| saved.clone()).collect())
    }

    fn save(&self, key: &str, saved: &[Saved]) -> Result<()> {
        self.0.lock().unwrap().extend(saved.iter().map(|saved| (key.to_owned(), saved.clone())));
        Ok(())
    }

    fn load_words(&self, _: Kind, _: &str, _: &str) -> Result<Option<Vec<u64>>> {
        Ok(None)
    }

    fn has_words(&self, _: Kind, _: &str, _: &str) -> bool {
        false
    }

    fn save_words(&self, _: Kind, _: &str, _: &str, _: &[u64]) -> Result<()> {
        panic!("these runs are too short to save a state")
    }

    fn remove_states(&self, _: &str, _: Option<&str>) -> Result<()> {
        Ok(())
    }
}

#[test]
fn shares_from_either_engine_leave_only_the_recombination() {
    let settings = Settings { checkpoint: Some(Arc::new(InMemory::default())), ..stencil() };
    for (index, name) in (0..).zip(["cpu", "gpu", "cpu"]) {
        let runner = Runner::with_engines(settings.clone(), honest(name), Vec::new()).unwrap();
        for case in cases() {
            let plan = runner.plan(&case.problem(), &Question::Table((STEPS + 5).into())).unwrap();
            runner.compute_share(&plan, index, 3).unwrap();
        }
    }
    let idle = Runner::with_engines(settings, meddler("cpu", |_, _| Err(error!(Device, "asked"))), Vec::new()).unwrap();
    for case in cases() {
        assert_eq!(counts(&idle, &case.problem()).unwrap(), case.counts(STEPS));
    }
    for other in [Case::knight(21, 23).problem(), case().problem().to_builder().cumulative(true).build().unwrap()] {
        assert_eq!(counts(&idle, &other).unwrap_err().to_string(), "asked");
    }
}

#[test]
fn progress_rises_to_one_and_can_cancel_any_method() {
    for method in [Method::Stencil, Method::Limbs, Method::Recurrence] {
        let fractions = Arc::new(Mutex::new(Vec::new()));
        let run = |answer: ControlFlow<()>| {
            let fractions = fractions.clone();
            let hook = move |progress: turanga_run::Progress| {
                fractions.lock().unwrap().push(progress.fraction());
                answer
            };
            let runner = Runner::new(Settings { method, progress: Some(Arc::new(hook)), ..Settings::default() })?;
            runner
                .table(runner.plan(&case().problem(), &Question::Table((0..=500).into()))?)?
                .collect::<Result<Vec<_>>>()
        };
        assert_eq!(run(ControlFlow::Continue(())).unwrap().len(), 501);
        let heard = std::mem::take(&mut *fractions.lock().unwrap());
        assert!(heard.len() > 2 && heard.is_sorted() && heard.last() == Some(&1.0), "{heard:?}");
        assert_eq!(run(ControlFlow::Break(())).unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(fractions.lock().unwrap().len(), 1, "a cancelled run reports no more");
    }
}

#[test]
fn one_flipped_bit_in_a_limb_is_caught() {
    // A price this high takes the Newton basis.
    for (seconds, verify) in [(0.0, false), (0.5, false), (0.5, true)] {
        for (bit, case) in [0, 49, 200].into_iter().zip(cases()) {
            let flip = move |values: &mut [num_bigint::BigInt]| values[100] ^= num_bigint::BigInt::from(1) << bit;
            let cpu = StandIn { seconds, on_limbs: Some(Box::new(flip)), ..StandIn::new("cpu", |_, _| Ok(())) };
            let settings = Settings { method: Method::Limbs, verify, ..Settings::default() };
            let runner = Runner::with_engines(settings, Arc::new(cpu), vec![Worker::new(honest("gpu"), true)]).unwrap();
            assert_eq!(counts(&runner, &case.problem()).unwrap_err().kind(), ErrorKind::Mismatch, "bit {bit}");
        }
    }
}

#[test]
fn saved_moduli_are_used_where_limbs_would_otherwise_win() {
    let settings =
        Settings { checkpoint: Some(Arc::new(InMemory::default())), backend: Backend::Cpu, ..Settings::default() };
    let (runner, problem, question) =
        (Runner::new(settings).unwrap(), Case::knight(101, 101).problem(), Question::Table(900.into()));
    let by_limbs = runner.plan(&problem, &question).unwrap();
    assert_eq!(by_limbs.method(), Method::Limbs);
    let count = |plan| runner.table(plan).unwrap().next().unwrap().unwrap();
    let expected = count(by_limbs);

    runner.compute_share(&runner.shared_plan(&problem, &question).unwrap(), 0, 1).unwrap();
    let resumed = runner.plan(&problem, &question).unwrap();
    assert_eq!((resumed.method(), count(resumed)), (Method::Stencil, expected));
}
