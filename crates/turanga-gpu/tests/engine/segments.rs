//! Runs that begin from given values, and runs in a Newton basis.

use fastrand::Rng;
use turanga_core::{Batch, Engine, ErrorKind};
use turanga_gpu::{Fault, Kernel};
use turanga_oracle::{Case, KNIGHT, Place, Stop, Trial, leaper};

use crate::rig::*;

fn assert_any_segments(
    engine: &dyn Engine,
    seed: u64,
    cases: usize,
    side: i64,
    moves: Option<&[Place]>,
    moduli: &[u64],
) {
    let mut rng = Rng::with_seed(seed);
    let drawn = std::iter::repeat_with(|| Case::random(&mut rng, side));
    // Some cases would be a run for each square.
    let is_one_run = |case: &Case| case.start.is_some() || case.stop != Stop::AtStart;
    let cases = drawn.filter(|case| is_one_run(case) && (moves.is_none() || is_roomy(case))).take(scaled(cases));
    for case in Vec::from_iter(cases) {
        let case = Case { moves: moves.map_or(case.moves.clone(), Into::into), ..case };
        Trial::new(&case.general(), rng.u64(8..26)).varied(&mut rng).assert_residues(engine, moduli);
    }
}

#[test]
fn the_step_and_resident_kernels_run_any_segments() {
    assert_any_segments(shared(Kernel::Step), 1, 25, 12, None, &[LAZY, NARROW, WIDE]);
    assert_any_segments(shared(Kernel::Resident), 2, 25, 12, None, &[LAZY]);
}

#[test]
fn segments_cross_pages() {
    let engine = stressed(Kernel::Step, |stress| stress.binding_bytes = Some(512));
    assert_any_segments(&engine, 3, 6, 24, Some(&KNIGHT), &[WIDE]);
}

#[test]
fn strips_run_segments() {
    let with_wazir = [leaper(1, 2), leaper(0, 1)].concat();
    let one_way = [(0, 1), (1, 0)];
    let runs: [(_, &[_], _); 4] = [
        (Kernel::SubgroupStrip, &KNIGHT, LAZY),
        (Kernel::Strip, &with_wazir, LAZY),
        (Kernel::SubgroupStrip, &leaper(1, 1), WIDE),
        (Kernel::SubgroupStrip, &one_way, NARROW),
    ];
    for (seed, (kernel, moves, modulus)) in (4..).zip(runs) {
        assert_any_segments(
            &stressed(kernel, |stress| stress.tile_lines = Some(7)),
            seed,
            5,
            30,
            Some(moves),
            &[modulus],
        );
    }
}

#[test]
fn shifts_hold_at_the_bounds_of_the_lazy_arithmetic() {
    // On a torus every square holds one value, which two steps of m moves multiply by m^2 - a.
    let least = (1 << 28) - (1 << 23);
    let moduli = Vec::from_iter((0..12).flat_map(|index| [least + 1001 * index, (1 << 28) - 4095 * index]));
    let square = (-3..=3).flat_map(|row| (-3..=3).map(move |column| (row, column)));
    // 2304 is the largest shift that the lazy arithmetic takes.
    let runs = [
        (Kernel::SubgroupStrip, Vec::from(KNIGHT), [63, 1, 62]),
        (Kernel::UnrolledLattice, Vec::from(KNIGHT), [63, 1, 62]),
        (Kernel::Lattice, square.clone().collect(), [2400, 2305, 7]),
        (Kernel::Resident, square.clone().filter(|&step| step != (0, 0)).collect(), [2303, 2302, 0]),
        (Kernel::Resident, square.collect(), [2400, 2305, 7]),
    ];
    for (kernel, moves, shifts) in runs {
        let squared = (moves.len() as u64).pow(2);
        let stencil = map_stencil(&everywhere_on_torus(7, 7, moves), 300).with_shifts(&shifts);
        let engine = stressed(kernel, |stress| stress.workgroup_lanes = Some(32));
        for (field, &modulus) in run(&engine, &stencil, &moduli).unwrap().iter().zip(&moduli) {
            let cycle = shifts.iter().map(|&shift| squared - u64::from(shift)).product();
            assert_eq!(
                *field,
                vec![power(cycle, 50, modulus); state_len(&stencil, 300)],
                "{shifts:?} modulo {modulus}"
            );
        }
    }
}

#[test]
fn a_state_that_does_not_fit_or_does_not_arrive_is_an_error() {
    let stencil = counts_stencil(&Case::knight(9, 9), 20).segment(4..10);
    let squares = state_len(&stencil, 4);
    let failure = |fault, state: &[Vec<u64>]| {
        let engine = stressed(Kernel::Step, |stress| stress.fault = fault);
        engine.run(&[Batch { stencil: &stencil, moduli: &[LAZY], state }], &|_| Ok(())).unwrap_err().kind()
    };
    for state in [vec![], vec![vec![1; squares + 1]], vec![vec![LAZY; squares]]] {
        assert_eq!(failure(None, &state), ErrorKind::InvalidInput);
    }
    assert_eq!(failure(Some(Fault::DropSubmission(0)), &[vec![1; squares]]), ErrorKind::Device);
}
