//! Many boards in one run, and many threads on one engine.

use std::sync::Mutex;

use turanga_core::{Batch, Engine, error};
use turanga_gpu::{Counters, Kernel, Options, Stress, profile};
use turanga_oracle::{Case, assert_counts};

use crate::rig::*;

#[test]
fn boards_with_different_steps_and_moduli_share_dispatches_and_pipelines() {
    let moduli = primes(7);
    let stencils = Vec::from_iter((0..40).map(|index| {
        let (case, steps) = (Case::knight(7 + 2 * (index % 8), 7 + 2 * (index % 5)), 20 + index as u64);
        if index % 20 == 0 { map_stencil(&case, steps) } else { counts_stencil(&case, steps) }
    }));
    let batches =
        Vec::from_iter(stencils.iter().enumerate().map(|(index, stencil)| Batch::new(stencil, &moduli[index % 7..])));
    let one_by_one =
        Vec::from_iter(batches.iter().map(|batch| run(shared(Kernel::Step), batch.stencil, batch.moduli).unwrap()));

    for (kernel, most_dispatches) in [(Kernel::Step, 200), (Kernel::Resident, 39), (Kernel::SubgroupStrip, 130)] {
        let engine = stressed(kernel, |_| ());
        assert_eq!(engine.run(&batches, &|_| Ok(())).unwrap(), one_by_one, "{kernel:?}");
        let counters = engine.take_counters();
        assert!(counters.dispatches <= most_dispatches && counters.pipelines <= 4, "{kernel:?}: {counters:?}");
    }
}

#[test]
fn engines_that_share_a_device_open_it_and_compile_once() {
    let start_up = || {
        let engine = engine(Options { shares_device: true, ..Options::default() });
        assert_counts(&engine, &Case::knight(9, 9), 20, &[LAZY]);
        let counters = engine.take_counters();
        (counters.start_up.is_zero(), counters.pipelines == 0)
    };
    assert_eq!([start_up(), start_up()], [(false, false), (true, true)]);
}

#[test]
fn no_device_is_opened_for_a_job_that_is_over() {
    let (engine, stencil) = (stressed(Kernel::Lattice, |_| ()), counts_stencil(&Case::knight(9, 9), 9));
    assert!(engine.run(&[Batch::new(&stencil, &[LAZY])], &|_| Err(error!(Cancelled, "over"))).is_err());
    assert_eq!(engine.take_counters(), Counters::default());
}

#[test]
fn the_kernel_goes_by_the_price() {
    let engine = stressed(Kernel::Step, |stress| *stress = Stress { is_idle: true, ..Stress::default() });
    let kernel = |case: &Case| engine.kernel(&Batch::new(&counts_stencil(case, 1000), &primes(100))).unwrap();
    assert_eq!(kernel(&Case::knight(1001, 1001)), Some(Kernel::Strip));
    // These moves reach one square in 50, and a grid holds at least one in four.
    let sparse = Case { moves: vec![(3, 4), (-3, -4), (4, -3), (-4, 3)], ..Case::knight(1001, 1001) };
    assert_eq!(kernel(&sparse), Some(Kernel::UnrolledLattice));
}

#[test]
fn threads_share_an_engine() {
    std::thread::scope(|scope| {
        for side in [9, 11, 13, 15] {
            scope.spawn(move || assert_counts(shared(Kernel::Resident), &Case::knight(side, side), 100, &primes(3)));
        }
    });
}

#[test]
fn the_monitor_hears_of_all_the_work() {
    let (stencil, moduli) = (counts_stencil(&Case::knight(41, 41), 600), primes(3));
    let (batches, engine) = ([Batch::new(&stencil, &moduli)], engine(Options::default()));
    let heard = Mutex::new(Vec::new());
    let monitor = |updates| {
        heard.lock().unwrap().push(updates);
        Ok(())
    };
    engine.run(&batches, &monitor).unwrap();

    let heard = heard.into_inner().unwrap();
    assert!(heard.iter().filter(|&&updates| updates > 0.0).count() > 1);
    let total = heard.iter().sum::<f64>();
    assert!((total / (3.0 * stencil.work().cells) - 1.0).abs() < 0.05, "{total}");
}

#[test]
fn a_profile_counts_the_dispatches_of_a_real_run() {
    // The step kernel's tiles are the same on every device.
    let stencil = counts_stencil(&Case::knight(41, 41), 30);
    let engine = stressed(Kernel::Step, |_| ());
    run(&engine, &stencil, &[LAZY]).unwrap();
    let profile = profile(&Batch::new(&stencil, &[LAZY]), 32..=32, Some(Kernel::Step.into())).unwrap();
    // Step 0 and 29 more, since the rim looks one step ahead.
    assert_eq!([engine.take_counters().dispatches, profile.dispatches], [30; 2]);
    assert!((1..3).contains(&(profile.cells / profile.updates)), "{} cells", profile.cells);
}

#[test]
fn nothing_but_a_run_opens_the_device() {
    let (engine, stencil) = (engine(Options::default()), counts_stencil(&Case::knight(9, 9), 9));
    assert!(
        engine.price(&stencil, 100, 28).seconds > engine.price(&stencil, 1, 28).seconds
            && engine.batch_size(&stencil) > 0
    );
    assert_eq!((engine.provenance().device(), engine.prime_bits()), (adapter().name(), 28));
    assert_eq!(engine.take_counters(), Counters::default());
    run(&engine, &stencil, &[LAZY]).unwrap();
    assert!(!engine.take_counters().start_up.is_zero());
}
