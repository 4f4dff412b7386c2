//! Many boards in one run, and many threads on one engine.

use std::sync::Mutex;

use turanga_core::{Batch, Engine};
use turanga_gpu::{Kernel, Options, dry_run};
use turanga_oracle::{Case, assert_counts};

use crate::rig::{LAZY, Path, counts_stencil, engine, map_stencil, primes, run};

#[test]
fn boards_with_different_steps_and_moduli_share_dispatches_and_pipelines() {
    let moduli = primes(7);
    let stencils = Vec::from_iter((0..40).map(|index| {
        let (case, steps) = (Case::knight(7 + 2 * (index % 8), 7 + 2 * (index % 5)), 20 + index as u64);
        if index % 20 == 0 { map_stencil(&case, steps) } else { counts_stencil(&case, steps) }
    }));
    let batches = Vec::from_iter(
        stencils.iter().enumerate().map(|(index, stencil)| Batch { stencil, moduli: &moduli[index % 7..] }),
    );
    let one_by_one =
        Vec::from_iter(batches.iter().map(|batch| run(Path::Step.shared(), batch.stencil, batch.moduli).unwrap()));

    for (path, most_dispatches) in [(Path::Step, 200), (Path::Resident, 39), (Path::Strip, 100)] {
        let engine = path.stressed(|_| ());
        assert_eq!(engine.run(&batches, &|_| Ok(())).unwrap(), one_by_one, "{path:?}");
        let counters = engine.take_counters();
        assert!(counters.dispatches <= most_dispatches && counters.pipelines <= 3, "{path:?}: {counters:?}");
    }
}

#[test]
fn threads_share_an_engine() {
    std::thread::scope(|scope| {
        for side in [9, 11, 13, 15] {
            scope.spawn(move || assert_counts(Path::Resident.shared(), &Case::knight(side, side), 100, &primes(3)));
        }
    });
}

#[test]
fn the_monitor_hears_of_all_the_work() {
    let (stencil, moduli) = (counts_stencil(&Case::knight(41, 41), 600), primes(3));
    let (batches, engine) = ([Batch { stencil: &stencil, moduli: &moduli }], engine(Options::default()));
    let heard = Mutex::new(Vec::new());
    let monitor = |updates| {
        heard.lock().unwrap().push(updates);
        Ok(())
    };
    engine.run(&batches, &monitor).unwrap();

    let heard = heard.into_inner().unwrap();
    assert!(heard.iter().filter(|&&updates| updates > 0.0).count() > 1);
    let predicted = dry_run(&batches, Kernel::Tuned).unwrap();
    for total in [heard.iter().sum(), engine.take_counters().updates, predicted.updates] {
        assert!((total / (3.0 * stencil.exact_updates() as f64) - 1.0).abs() < 0.05, "{total}");
    }
}

#[test]
fn a_dry_run_counts_what_a_real_one_does() {
    // The reference kernel's tiles are the same on every device.
    let stencil = counts_stencil(&Case::knight(41, 41), 30);
    let engine = Path::Step.stressed(|_| ());
    run(&engine, &stencil, &[LAZY]).unwrap();
    let predicted = dry_run(&[Batch { stencil: &stencil, moduli: &[LAZY] }], Kernel::Reference).unwrap();
    let [real, predicted] = [engine.take_counters(), predicted].map(|counters| {
        [counters.cells, counters.bytes_moved, counters.additions, counters.barriers, counters.dispatches]
    });
    assert_eq!(real, predicted);
    assert_eq!(real[4], 30, "step 0 and 29 steps, since the rim looks one step ahead");
}
