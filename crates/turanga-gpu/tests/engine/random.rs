//! Seeded random problems, through each kernel and each arithmetic.

use fastrand::Rng;
use turanga_gpu::{GpuEngine, Kernel, Options};
use turanga_oracle::{Case, Ground, KNIGHT, Place, leaper};

use crate::rig::{LAZY, NARROW, Path, WIDE, assert_case, engine, scaled};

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
fn assert_strips(path: Path, moves: &[Place], modulus: u64, side: i64, cases: usize) {
    let engine = path.stressed(|stress| stress.tile_lines = Some(5));
    let mut rng = Rng::with_seed(modulus);
    // On a narrow board or a short walk some moves do not fit, which would call for another pipeline.
    let is_roomy = |case: &Case| match case.ground {
        Ground::Bounded { rows, columns, .. } => rows.min(columns) > 4,
        _ => true,
    };
    let drawn = std::iter::repeat_with(|| (Case::random(&mut rng, side), rng.u64(4..20)));
    for (case, steps) in drawn.filter(|(case, _)| is_roomy(case)).take(scaled(cases)) {
        assert_case(&engine, &Case { moves: moves.to_vec(), ..case }, steps, &[modulus]);
    }
}

#[test]
fn the_step_kernel_runs_any_problem() {
    assert_any_cases(Path::Step.shared(), 1, 150, in_turn);
}

#[test]
fn the_resident_kernel_runs_any_problem() {
    assert_any_cases(Path::Resident.shared(), 2, 100, in_turn);
}

#[test]
fn kernels_written_for_any_moves_are_right() {
    assert_any_cases(&engine(Options { kernel: Kernel::Reference, ..Options::default() }), 3, 2, in_turn);
    assert_any_cases(&engine(Options::default()), 4, 2, in_turn);
    assert_any_cases(Path::Strip.shared(), 5, 5, in_turn);
    assert_any_cases(Path::StripWithoutSubgroups.shared(), 6, 2, in_turn);
}

#[test]
fn the_knight_runs_any_board_in_strips() {
    assert_strips(Path::Strip, &KNIGHT, LAZY, 70, 14);
}

#[test]
fn a_quarter_of_the_squares_run_in_pairs_of_words() {
    assert_strips(Path::StripWithoutSubgroups, &leaper(1, 3), WIDE, 20, 4);
}

#[test]
fn one_way_moves_leave_nothing_stale_behind_a_strip() {
    assert_strips(Path::Strip, &[(0, 1), (1, 0)], NARROW, 50, 12);
}
