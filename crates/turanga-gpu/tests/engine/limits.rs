//! Limits forced so small that small boards pass them.

use fastrand::Rng;
use turanga_core::{Batch, Engine, ErrorKind};
use turanga_gpu::{GpuEngine, Kernel, Options, Stress};
use turanga_oracle::{Case, Ground, KNIGHT, Stop, assert_counts};

use crate::rig::*;

/// The counts and the map. Single squares are left out, since no grid reads those and their lists need a whole binding.
fn assert_grids(engine: &GpuEngine, case: &Case, steps: u64, moduli: &[u64]) {
    assert_counts(engine, case, steps, moduli);
    let map = map_stencil(case, steps);
    assert_eq!(run(engine, &map, moduli).unwrap(), run(shared(Kernel::Lattice), &map, moduli).unwrap(), "{case:?}");
}

#[test]
fn a_board_larger_than_a_binding_is_cut_into_pages() {
    let engine = stressed(Kernel::Step, |stress| stress.binding_bytes = Some(512));
    let mut rng = Rng::with_seed(1);
    for _ in 0..scaled(30) {
        let case = Case::random(&mut rng, 26);
        // That would be a run for each square.
        let stop = if case.start.is_none() && case.stop == Stop::AtStart { Stop::Anywhere } else { case.stop };
        assert_grids(&engine, &Case { stop, ..case }, rng.u64(3..9), &[WIDE]);
    }

    let one_line = Case { moves: vec![(0, 1), (0, -3)], start: None, ..Case::knight(1, 400) };
    let transposed_across_a_join = everywhere_on_torus(24, 24, vec![(0, 1), (1, 0), (2, 2)]);
    for case in [one_line, Case { start: Some((3, 3)), ..transposed_across_a_join }] {
        assert_grids(&engine, &case, 20, &[WIDE]);
    }
}

#[test]
fn the_tuned_engine_falls_back_to_pages() {
    let engine = stressed(Kernel::Resident, |stress| stress.binding_bytes = Some(1024));
    let holes = [(7, 30), (20, 21), (33, 2)].into();
    let ground = Ground::Bounded { rows: 40, columns: 41, holes, wrap_rows: false, wrap_columns: false };
    assert_grids(
        &engine,
        &Case { ground, moves: KNIGHT.into(), start: Some((20, 20)), stop: Stop::Anywhere },
        16,
        &[LAZY],
    );
}

#[test]
fn dispatches_and_long_outputs_are_split() {
    for kernel in [Kernel::Step, Kernel::Resident, Kernel::SubgroupStrip] {
        let engine = stressed(kernel, |stress| {
            *stress = Stress { workgroups: Some(2), tile_lines: Some(2), binding_bytes: Some(8192), ..*stress };
        });
        // A binding holds the sums of 511 steps of one modulus, and a round has at most eight moduli.
        assert_counts(&engine, &Case::knight(7, 7), 520, &primes(1));
        for count in [2, 3, 8, 9, 17] {
            assert_grids(&engine, &Case::knight(11, 11), 13, &primes(count));
        }
    }
}

#[test]
fn the_default_limits_are_enough() {
    // The first fills the workgroup memory that every adapter has, and the second does not fit it.
    for (side, kernel) in [(121, Kernel::Resident), (131, Kernel::Strip)] {
        let (engine, case) = (stressed(kernel, |stress| stress.default_limits = true), Case::knight(side, side));
        assert_eq!(engine.kernel(&Batch::new(&counts_stencil(&case, 36), &[LAZY])), Ok(Some(kernel)));
        assert_counts(&engine, &case, 36, &[LAZY]);
    }
}

#[test]
fn memory_stays_under_its_cap_however_many_moduli_there_are() {
    const CAP: u64 = 200_000;
    let capped = engine(Options { memory: Some(CAP), ..options(Kernel::SubgroupStrip) });
    let case = Case::knight(61, 61);
    for stencil in [counts_stencil(&case, 40), map_stencil(&case, 40)] {
        let moduli = primes(60);
        assert!(capped.batch_size(&stencil) < moduli.len());
        assert_eq!(
            run(&capped, &stencil, &moduli).unwrap(),
            run(shared(Kernel::SubgroupStrip), &stencil, &moduli).unwrap()
        );
        assert!((1..=CAP).contains(&capped.take_counters().peak_memory));
    }
}

#[test]
fn a_modulus_that_cannot_fit_is_too_large() {
    let capped = engine(Options { memory: Some(200_000), ..Options::default() });
    let error = run(&capped, &counts_stencil(&Case::knight(1001, 1001), 1000), &[LAZY]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");

    let boundless = Case { ground: Ground::Infinite, moves: KNIGHT.into(), start: Some((0, 0)), stop: Stop::AtStart };
    let error = run(shared(Kernel::SubgroupStrip), &counts_stencil(&boundless, 100_000_000), &[LAZY]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
}
