//! Seeded random problems, through each kernel and each arithmetic.

use fastrand::Rng;
use turanga_gpu::{GpuEngine, Kernel, Options, Stress, Variant};
use turanga_oracle::{Case, KNIGHT, Place, leaper};

use crate::rig::*;

fn assert_any_cases(engine: &GpuEngine, seed: u64, cases: usize, moduli: impl Fn(usize) -> Vec<u64>) {
    let mut rng = Rng::with_seed(seed);
    for index in 0..scaled(cases) {
        assert_case(engine, &Case::random(&mut rng, 14), rng.u64(0..14), &moduli(index));
    }
}

fn in_turn(index: usize) -> Vec<u64> {
    vec![[LAZY, NARROW, WIDE][index % 3]]
}

/// Any board, start and end for one piece. Tiles are short, so that each board has several.
fn assert_strips(kernel: Kernel, moves: &[Place], modulus: u64, side: i64, cases: usize) {
    let engine = stressed(kernel, |stress| stress.tile_lines = Some(5));
    let mut rng = Rng::with_seed(modulus);
    let drawn = std::iter::repeat_with(|| (Case::random(&mut rng, side), rng.u64(4..20)));
    for (case, steps) in drawn.filter(|(case, _)| is_roomy(case)).take(scaled(cases)) {
        assert_case(&engine, &Case { moves: moves.to_vec(), ..case }, steps, &[modulus]);
    }
}

#[test]
fn the_step_kernel_runs_any_problem() {
    assert_any_cases(shared(Kernel::Step), 1, 150, in_turn);
}

#[test]
fn the_resident_kernel_runs_any_problem() {
    assert_any_cases(shared(Kernel::Resident), 2, 100, in_turn);
}

#[test]
fn kernels_written_for_any_moves_are_right() {
    assert_any_cases(&stressed(Kernel::Step, |stress| stress.no_listed_moves = false), 3, 2, in_turn);
    assert_any_cases(&engine(Options::default()), 4, 2, in_turn);
    assert_any_cases(shared(Kernel::SubgroupStrip), 5, 5, in_turn);
    assert_any_cases(shared(Kernel::Strip), 6, 2, in_turn);
}

#[test]
fn the_knight_runs_any_board_in_strips() {
    assert_strips(Kernel::SubgroupStrip, &KNIGHT, LAZY, 70, 14);
}

#[test]
fn moduli_share_a_workgroup_whether_or_not_they_fill_it() {
    // Several subgroups in a workgroup are what a Mac has, and several strips in a subgroup what other cards have.
    for (kernel, lanes, is_deep) in
        [(Kernel::SubgroupStrip, 8, false), (Kernel::Strip, 16, false), (Kernel::Strip, 32, true)]
    {
        let variant = Some(Variant { lanes: Some(lanes), is_deep, ..kernel.into() });
        let engine =
            stressed(kernel, |stress| *stress = Stress { variant, workgroup_lanes: Some(4 * lanes), ..*stress });
        for count in [1, 4, 7] {
            assert_case(&engine, &Case { start: Some((9, 60)), ..Case::knight(21, 130) }, 37, &primes(count));
        }
    }
}

#[test]
fn a_quarter_of_the_squares_run_in_pairs_of_words() {
    assert_strips(Kernel::Strip, &leaper(1, 3), WIDE, 20, 4);
}

#[test]
fn one_way_moves_leave_nothing_stale_behind_a_strip() {
    assert_strips(Kernel::SubgroupStrip, &[(0, 1), (1, 0)], NARROW, 50, 12);
}
