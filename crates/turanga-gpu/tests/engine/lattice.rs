//! The lattice kernels against the textbook count.

use std::sync::Mutex;

use fastrand::Rng;
use turanga_core::{Batch, Engine, ErrorKind, Facts, Parts, Stencil, error};
use turanga_gpu::{Fault, Kernel, Note, Options, Stress, profile};
use turanga_oracle::{Finish, LatticeCase, Space, Trial, assert_any_length, assert_lattice};

use crate::rig::*;

/// The ends of every arithmetic, mixed.
const MODULI: [u64; 7] = [LAZY, (1 << 63) - 1, NARROW, 1 << 31, 1, WIDE, (1 << 28) - (1 << 23)];

fn octant(moves: &[([i64; 3], u64)]) -> LatticeCase {
    let moves = moves.iter().map(|(by, weight)| (by.to_vec(), *weight)).collect();
    LatticeCase {
        space: Space::Orthant,
        region: None,
        moves,
        piece: None,
        start: Some(vec![0; 3]),
        finish: Finish::Anywhere,
    }
}

/// The unrolled kernel takes a weight of up to 2304.
fn weighted(heaviest: u64) -> LatticeCase {
    octant(&[([1, 0, 0], 2), ([-1, 1, 0], heaviest), ([0, -1, 1], 1), ([0, 0, -1], 7), ([0, 1, 1], 1)])
}

fn a150811() -> LatticeCase {
    octant(&[[-1, -1, 0], [-1, 1, 1], [0, 1, -1], [1, 0, 0], [1, 1, 1]].map(|by| (by, 1)))
}

fn stencil(case: &LatticeCase, steps: u64) -> Stencil {
    Parts::plain(Facts(&case.problem()).model(), steps).unwrap().part(0).unwrap().stencil
}

fn faulty(kernel: Kernel, fault: Fault) -> Options {
    Options { stress: Stress { fault: Some(fault), ..options(kernel).stress }, ..Options::default() }
}

#[test]
fn random_problems_agree_with_the_textbook() {
    let (mut random, engine, mut finite) = (Rng::with_seed(1515), stressed(Kernel::Lattice, |_| ()), 0);
    for index in 0..scaled(120) {
        let (case, steps) = LatticeCase::random(&mut random);
        let moduli = [[LAZY, (1 << 28) - (1 << 23)], [NARROW, 1], [(1 << 63) - 1, 1 << 31]][index % 3];
        assert_lattice(&engine, &case, steps, &moduli);
        finite += usize::from(assert_any_length(&engine, &case, &moduli));
    }
    assert!(finite > 3, "only {finite} cases had finitely many walks");
    // One for each operation in each arithmetic, and two for light weights.
    assert!(engine.take_counters().pipelines <= 3 * 8 + 2);
}

#[test]
fn the_unrolled_kernel_agrees_on_random_problems_and_projections() {
    let mut random = Rng::with_seed(23);
    for index in 0..scaled(40) {
        let draw = if index % 2 == 0 { LatticeCase::random } else { LatticeCase::random_for_projection };
        let (case, steps) = draw(&mut random);
        assert_lattice(shared(Kernel::UnrolledLattice), &case, steps, &primes(5));
    }
}

#[test]
fn the_unrolled_kernel_has_every_arithmetic_for_one_modulus_and_for_several() {
    let engine = shared(Kernel::UnrolledLattice);
    for case in [a150811(), weighted(2304)] {
        assert_eq!(engine.kernel(&Batch::new(&stencil(&case, 20), &MODULI)), Ok(Some(Kernel::UnrolledLattice)));
        for moduli in [&MODULI[..], &MODULI[..3]] {
            Trial::new(&case, 20).projected().unwrap().assert_residues(engine, moduli);
        }
    }
}

#[test]
fn weights_on_either_side_of_each_way_to_multiply() {
    let moduli = Vec::from_iter((0..8).map(|index| (1 << 28) - (1 << 23) + 1001 * index));
    for weight in [9, 10, 2047, 2048, 2304, 2305] {
        let moves = [-2, -1, 1, 3].map(|by| (vec![by], weight)).into();
        let line = LatticeCase { moves, start: Some(vec![0]), ..a150811() };
        for kernel in [Kernel::Lattice, Kernel::UnrolledLattice] {
            Trial::new(&line, 80).assert_residues(shared(kernel), &moduli);
        }
    }
}

#[test]
fn random_projections_agree_with_limits_forced_small() {
    let stress = Stress { workgroups: Some(2), binding_bytes: Some(1 << 20), ..options(Kernel::Lattice).stress };
    let engine = engine(Options { memory: Some(4 << 20), stress, ..Options::default() });
    let mut random = Rng::with_seed(22);
    for _ in 0..scaled(30) {
        let (case, steps) = LatticeCase::random_for_projection(&mut random);
        if let Some(trial) = Trial::new(&case, steps).projected() {
            trial.varied(&mut random).assert_residues(&engine, &primes(13));
        }
    }
}

#[test]
fn cells_that_pass_a_binding_are_cut_into_pages() {
    let line =
        LatticeCase { moves: vec![(vec![1], 3), (vec![-1], 1), (vec![0], 1)], start: Some(vec![0]), ..a150811() };
    let paged = stressed(Kernel::UnrolledLattice, |stress| stress.binding_bytes = Some(2048));
    // Two planes of some 300 cells take two pages of narrow values, and three of wide ones.
    assert_lattice(&paged, &line, 300, &[NARROW, WIDE]);
    let map = Stencil::for_map(Facts(&line.problem()).model().clone(), 500).unwrap();
    assert_eq!(run(&paged, &map, &[WIDE]).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_memory_cap_holds_however_many_moduli_there_are() {
    const CAP: u64 = 600_000;
    let capped = engine(Options { memory: Some(CAP), ..Options::default() });
    assert!(capped.batch_size(&stencil(&weighted(9), 14)) < 60);
    Trial::new(&weighted(9), 14).assert_residues(&capped, &primes(60));
    assert!((1..=CAP).contains(&capped.take_counters().peak_memory));
}

/// Each cell's sum has more iterations than lavapipe lets a lane make, and its rows are longer than a span.
#[test]
fn many_heavy_moves_on_a_long_ring() {
    let moves = Vec::from_iter((-1000..=1000).map(|by| (vec![by], 65_535)));
    let space = Space::Box { sides: vec![2003], wrapped: 1, holes: [].into() };
    let ring = LatticeCase { space, moves, start: Some(vec![5]), ..a150811() };
    let stencil = Stencil::for_map(Facts(&ring.problem()).model().clone(), 2).unwrap();
    let output = run(shared(Kernel::Lattice), &stencil, &[WIDE]).unwrap().remove(0);
    let held = stencil.held(2).unwrap().remove(0);
    let at = |x| output[stencil.locate(&held, [x, 0, 0, 0]).unwrap()];
    assert_eq!((0..2003).map(at).sum::<u64>(), power(2001 * 65_535, 2, WIDE));
    assert_eq!(at(5), 2001 * 65_535 * 65_535);
}

#[test]
fn small_models_share_dispatches_and_pipelines() {
    let cases = Vec::from_iter((0..24).map(|index| {
        let turning = [index % 3 - 1, index / 3 % 3 - 1, 2 + index / 9];
        octant(&[[1, 0, 0], [-1, 1, 0], [0, -1, -1], turning].map(|by| (by, 1)))
    }));
    let stencils = Vec::from_iter(cases.iter().zip(0..).map(|(case, index)| stencil(case, 10 + index % 11)));
    let moduli = primes(9);
    let batches =
        Vec::from_iter(stencils.iter().zip(0..).map(|(stencil, index)| Batch::new(stencil, &moduli[index % 8..])));
    let alone = batches.iter().map(|batch| run(shared(Kernel::Lattice), batch.stencil, batch.moduli).unwrap());
    let engine = engine(Options::default());
    assert_eq!(engine.run(&batches, &|_| Ok(())).unwrap(), Vec::from_iter(alone));
    let counters = engine.take_counters();
    assert!(counters.dispatches < 120 && counters.pipelines <= 5, "{counters:?}");
}

#[test]
fn every_fault_is_an_error_when_no_simpler_kernel_is_left() {
    let faults = [
        (Fault::DropOneDispatch(0), "did not do all its work"),
        (Fault::DropOneDispatch(5), "did not do all its work"),
        (Fault::DropDispatch(40), "did not do all its work"),
        (Fault::DropSubmission(0), "did not do all its work"),
        (Fault::DropSubmission(1), "did not do all its work"),
        (Fault::LoseDevice(1), "was lost"),
        (Fault::PanicInPoll(1), "was lost"),
        (Fault::FailAllocation(3), "ran out of memory"),
    ];
    for (fault, cause) in faults {
        let error = run(&engine(faulty(Kernel::Lattice, fault)), &stencil(&a150811(), 20), &[LAZY; 2]).unwrap_err();
        assert!(error.kind() == ErrorKind::Device && error.to_string().contains(cause), "{fault:?}: {error}");
    }
}

#[test]
fn the_unrolled_kernel_gives_way_with_a_note() {
    let (engine, notes) = noting(faulty(Kernel::UnrolledLattice, Fault::DropOneDispatch(40)));
    Trial::new(&a150811(), 20).assert_residues(&engine, &primes(3));
    let [Note::Fallback(note)] = &Vec::from_iter(notes.try_iter())[..] else { panic!("not one fallback") };
    assert!(note.ends_with("the unrolled lattice kernel"), "{note}");
    assert_eq!(engine.kernel(&Batch::new(&stencil(&a150811(), 20), &[LAZY])), Ok(Some(Kernel::Lattice)));
}

#[test]
fn rounds_halve_until_they_find_room_and_stay_so() {
    let engine = engine(faulty(Kernel::Lattice, Fault::FailAllocationOver(2_000_000)));
    let before = engine.batch_size(&stencil(&a150811(), 30));
    Trial::new(&a150811(), 30).assert_residues(&engine, &primes(40));
    assert!(engine.batch_size(&stencil(&a150811(), 30)) < before);
}

#[test]
fn the_monitor_hears_of_all_the_work_and_can_stop_the_run() {
    let (engine, stencil, heard) = (shared(Kernel::Lattice), stencil(&a150811(), 36), Mutex::new(0.0));
    let listen = |updates| {
        *heard.lock().unwrap() += updates;
        Ok(())
    };
    engine.run(&[Batch::new(&stencil, &MODULI)], &listen).unwrap();
    let share = heard.into_inner().unwrap() / (stencil.work().cells * MODULI.len() as f64);
    assert!((share - 1.0).abs() < 1e-6, "{share}");
    let stopped = engine.run(&[Batch::new(&stencil, &MODULI)], &|_| Err(error!(Cancelled, "cancelled")));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_bad_modulus_or_state_is_refused() {
    let stencil = stencil(&a150811(), 12);
    for batch in [Batch::new(&stencil, &[1 << 63]), Batch::new(&stencil.segment(6..12), &[LAZY])] {
        assert_eq!(shared(Kernel::Lattice).run(&[batch], &|_| Ok(())).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn an_idle_device_is_given_the_dispatches_that_a_profile_counts() {
    let idle = stressed(Kernel::UnrolledLattice, |stress| stress.is_idle = true);
    let (stencil, moduli) = (stencil(&a150811(), 20), primes(4));
    run(&idle, &stencil, &moduli).unwrap();
    let profile = profile(&Batch::new(&stencil, &moduli), 32..=64, None).unwrap();
    assert_eq!(idle.take_counters().dispatches, profile.dispatches);
}
