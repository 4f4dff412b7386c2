//! Lattice stencils against the textbook count.

use std::sync::Mutex;

use fastrand::Rng;
use turanga_core::lattice::{LatticeStencil, LatticeStencils};
use turanga_core::{Batch, ErrorKind, Facts, LatticeEngine, Result, error};
use turanga_gpu::{Fault, GpuEngine, Kernel, Options};
use turanga_oracle::{Finish, LatticeCase, Space, assert_any_length, assert_lattice};

use crate::rig::{LAZY, NARROW, WIDE, engine, power, primes, scaled, stressed};

/// The ends of both arithmetics, mixed.
const MODULI: [u64; 6] = [LAZY, (1 << 63) - 1, NARROW, 1 << 31, 1, WIDE];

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

fn weighted() -> LatticeCase {
    octant(&[([1, 0, 0], 2), ([-1, 1, 0], 65_535), ([0, -1, 1], 1), ([0, 0, -1], 7), ([0, 1, 1], 1)])
}

fn stencil(case: &LatticeCase, steps: u64) -> LatticeStencil {
    LatticeStencils::new(Facts(&case.problem()).model(), steps).unwrap().part(0).unwrap().1
}

fn counts(engine: &GpuEngine, case: &LatticeCase, steps: u64, moduli: &[u64]) -> Result<Vec<Vec<u64>>> {
    let stencil = stencil(case, steps);
    let outputs = engine.run(&[Batch::new(&stencil, moduli)], &|_| Ok(()))?.remove(0);
    Ok(outputs.into_iter().zip(moduli).map(|(output, &modulus)| stencil.counts(output, modulus)).collect())
}

fn textbook(case: &LatticeCase, steps: u64, moduli: &[u64]) -> Vec<Vec<u64>> {
    let counts = case.counts(steps);
    moduli.iter().map(|&modulus| counts.iter().map(|count| (count % modulus).try_into().unwrap()).collect()).collect()
}

#[test]
fn random_problems_agree_with_the_textbook() {
    let (mut random, engine, mut finite) = (Rng::with_seed(1515), engine(Options::default()), 0);
    for _ in 0..scaled(80) {
        let (case, steps) = LatticeCase::random(&mut random);
        assert_lattice(&engine, &case, steps, &MODULI);
        finite += usize::from(assert_any_length(&engine, &case, &MODULI));
    }
    assert!(finite > 3, "only {finite} cases had finitely many walks");
    assert_eq!(engine.take_counters().pipelines, 2);
}

#[test]
fn small_limits_split_the_work_and_change_nothing() {
    let line = LatticeCase { moves: vec![(vec![1], 3), (vec![-1], 1)], start: Some(vec![0]), ..weighted() };
    assert_lattice(&stressed(Kernel::Step, |stress| stress.binding_bytes = Some(512)), &line, 50, &MODULI);
    assert_lattice(&stressed(Kernel::Step, |stress| stress.workgroups = Some(2)), &weighted(), 12, &MODULI);

    // Both planes of one wide modulus just fit all the pages.
    let page_bytes = (16 * u64::from(stencil(&weighted(), 12).cells()) / 6 + 4).next_multiple_of(4);
    let paged = stressed(Kernel::Step, |stress| stress.binding_bytes = Some(page_bytes));
    assert_eq!(counts(&paged, &weighted(), 12, &MODULI), Ok(textbook(&weighted(), 12, &MODULI)));
    assert_eq!(counts(&paged, &weighted(), 20, &MODULI).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_memory_cap_holds_however_many_moduli_there_are() {
    let (capped, moduli) = (engine(Options { memory: Some(200_000), ..Options::default() }), primes(40));
    assert_eq!(counts(&capped, &weighted(), 14, &moduli), Ok(textbook(&weighted(), 14, &moduli)));
    assert!(capped.take_counters().peak_memory <= 200_000);
}

/// Each cell's sum has more instructions than lavapipe lets a lane loop, and its rows are longer than a span.
#[test]
fn many_heavy_moves_on_a_long_ring() {
    let moves = Vec::from_iter((-1000..=1000).map(|by| (vec![by], 65_535)));
    let space = Space::Box { sides: vec![2003], wrapped: 1, holes: [].into() };
    let ring = LatticeCase { space, moves, start: Some(vec![5]), ..weighted() };
    let stencil = LatticeStencil::for_map(&Facts(&ring.problem()).model(), 2).unwrap();
    let output =
        engine(Options::default()).run(&[Batch::new(&stencil, &[WIDE])], &|_| Ok(())).unwrap().remove(0).remove(0);
    let cells = Vec::from_iter(stencil.layer(2).picks.into_iter().flatten());
    let at = |x| output[cells.binary_search(&stencil.locate([x, 0, 0, 0]).unwrap()).unwrap()];
    assert_eq!((0..2003).map(at).sum::<u64>(), power(2001 * 65_535, 2, WIDE));
    assert_eq!(at(5), 2001 * 65_535 * 65_535);
}

#[test]
fn dropped_work_and_a_lost_device_are_errors() {
    for fault in [Fault::DropOneDispatch(5), Fault::DropSubmission(0), Fault::LoseDevice(0), Fault::FailAllocation(3)] {
        let faulty = stressed(Kernel::Step, |stress| stress.fault = Some(fault));
        assert_eq!(counts(&faulty, &weighted(), 9, &[LAZY; 2]).unwrap_err().kind(), ErrorKind::Device, "{fault:?}");
    }
}

#[test]
fn a_round_that_finds_no_room_is_halved() {
    let (moduli, task_bytes) = (primes(100), 8 * u64::from(stencil(&weighted(), 24).cells()));
    let tight = stressed(Kernel::Step, |stress| stress.fault = Some(Fault::FailAllocationOver(40 * task_bytes)));
    assert_eq!(counts(&tight, &weighted(), 24, &moduli), Ok(textbook(&weighted(), 24, &moduli)));
}

#[test]
fn the_monitor_hears_of_every_cell_and_can_stop_the_run() {
    let (engine, stencil, heard) = (engine(Options::default()), stencil(&weighted(), 12), Mutex::new(0.0));
    let listen = |updates| {
        *heard.lock().unwrap() += updates;
        Ok(())
    };
    engine.run(&[Batch::new(&stencil, &MODULI)], &listen).unwrap();
    let cells: usize = stencil.layers().flat_map(|step| stencil.layer(step).computed).map(|run| run.len()).sum();
    assert_eq!(heard.into_inner().unwrap(), (cells * MODULI.len()) as f64);
    let stopped = engine.run(&[Batch::new(&stencil, &MODULI)], &|_| Err(error!(Cancelled, "cancelled")));
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_bad_modulus_or_state_is_refused() {
    let (engine, stencil) = (engine(Options::default()), stencil(&weighted(), 12));
    for batch in [Batch::new(&stencil, &[1 << 63]), Batch::new(&stencil.segment(6..12), &[LAZY])] {
        assert_eq!(engine.run(&[batch], &|_| Ok(())).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}
