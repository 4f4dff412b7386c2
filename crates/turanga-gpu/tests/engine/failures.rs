//! Whatever goes wrong with a device, the caller gets an error and no numbers.

use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use turanga_core::{Batch, Engine, ErrorKind, Stencil, error};
use turanga_gpu::{Fault, GpuEngine, Kernel, Note, Options, Stress};
use turanga_oracle::{Case, assert_counts};

use crate::rig::*;

fn faulty(kernel: Kernel, fault: Fault) -> Options {
    let options = options(kernel);
    Options { stress: Stress { fault: Some(fault), ..options.stress }, ..options }
}

fn with_fault(kernel: Kernel, fault: Fault) -> GpuEngine {
    noting(faulty(kernel, fault)).0
}

/// It takes at least three submissions.
fn long_run() -> Stencil {
    counts_stencil(&Case::knight(9, 9), 300)
}

fn assert_fails(engine: &GpuEngine, stencil: &Stencil, cause: &str) {
    let error = run(engine, stencil, &[LAZY]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Device, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

fn assert_works(engine: &GpuEngine) {
    assert_counts(engine, &Case::knight(9, 9), 20, &[LAZY]);
}

#[test]
fn a_dropped_dispatch_is_an_error_when_no_simpler_kernel_is_left() {
    for dispatch in [0, 299] {
        let engine = with_fault(Kernel::Step, Fault::DropOneDispatch(dispatch));
        assert_fails(&engine, &long_run(), "did not do all its work");
        assert_works(&engine);
    }
}

#[test]
fn a_kernel_that_fails_gives_way_with_a_note_and_its_work_is_heard_of_once() {
    let stencil = long_run();
    let expected = run(shared(Kernel::Step), &stencil, &[LAZY]).unwrap();
    // After step 0, a strip's dispatches alternate with those that fill its margin.
    for (kernel, dispatch) in [(Kernel::Resident, 2), (Kernel::SubgroupStrip, 7), (Kernel::SubgroupStrip, 140)] {
        let ((engine, notes), heard) = (noting(faulty(kernel, Fault::DropOneDispatch(dispatch))), Mutex::new(0.0));
        let (batch, monitor) = (Batch::new(&stencil, &[LAZY]), |updates| {
            *heard.lock().unwrap() += updates;
            Ok(())
        });
        assert_eq!(engine.run(&[batch], &monitor).unwrap()[0], expected);
        assert_ne!(engine.kernel(&batch), Ok(Some(kernel)));
        let [Note::Fallback(note)] = &Vec::from_iter(notes.try_iter())[..] else { panic!("not one fallback") };
        assert!(note.contains("did not do all its work") && note.ends_with(&format!("the {kernel} kernel")), "{note}");
        assert!((heard.into_inner().unwrap() / stencil.work().cells - 1.0).abs() < 0.1);
    }
}

#[test]
fn a_dropped_submission_is_caught_even_if_it_only_copies() {
    assert_fails(&with_fault(Kernel::Step, Fault::DropSubmission(2)), &long_run(), "did not do all its work");
    // The first submission computes this field, and the second fetches it.
    let field = map_stencil(&Case::knight(9, 9), 5);
    assert_fails(&with_fault(Kernel::Step, Fault::DropSubmission(1)), &field, "did not do all its work");
}

#[test]
fn a_lost_device_stays_lost() {
    for fault in [Fault::LoseDevice(0), Fault::LoseDevice(2), Fault::PanicInPoll(0), Fault::PanicInPoll(2)] {
        let engine = with_fault(Kernel::Resident, fault);
        assert_fails(&engine, &long_run(), "was lost");
        assert_fails(&engine, &long_run(), "was lost");
    }
}

#[test]
fn a_lost_device_prints_no_panic() {
    let mut this_suite = Command::new(std::env::current_exe().unwrap());
    let output = this_suite.args(["--exact", "failures::a_lost_device_stays_lost", "--nocapture"]).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(stdout.contains("1 passed") && !stderr.contains("panicked"), "{stdout}{stderr}");
}

#[test]
fn a_failed_allocation_is_an_error() {
    // The accumulators, a plane, a table, and the upload and the results of the second submission.
    for allocation in [0, 2, 5, 11, 12] {
        assert_fails(
            &with_fault(Kernel::Resident, Fault::FailAllocation(allocation)),
            &long_run(),
            "ran out of memory",
        );
    }
    let error = run(&with_fault(Kernel::Resident, Fault::FailAllocation(0)), &long_run(), &primes(50)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Device);
}

#[test]
fn rounds_shrink_until_they_fit_the_memory_that_is_free() {
    let (stencil, moduli) = (map_stencil(&Case::knight(101, 101), 30), primes(100));
    let engine = with_fault(Kernel::SubgroupStrip, Fault::FailAllocationOver(200_000));
    assert_eq!(
        run(&engine, &stencil, &moduli).unwrap(),
        run(shared(Kernel::SubgroupStrip), &stencil, &moduli).unwrap()
    );
}

#[test]
fn the_monitor_cancels_a_run_and_the_engine_goes_on() {
    let engine = stressed(Kernel::Resident, |_| ());
    let (stencil, reports) = (counts_stencil(&Case::knight(21, 21), 1_000_000), AtomicU32::new(0));
    let monitor = |updates: f64| match reports.fetch_add((updates > 0.0).into(), Ordering::Relaxed) {
        ..2 => Ok(()),
        _ => Err(error!(Cancelled, "stopped")),
    };
    assert_eq!(engine.run(&[Batch::new(&stencil, &[LAZY])], &monitor), Err(error!(Cancelled, "stopped")));
    assert!(engine.take_counters().dispatches < 20);
    assert_works(&engine);
}
