//! Values at the edge of each bound that keeps a sum within its words.

use turanga_core::ErrorKind;
use turanga_core::stencil::Modulo;
use turanga_gpu::{GpuEngine, Kernel, Options};
use turanga_oracle::{Case, Place, assert_counts};

use crate::rig::*;

/// Every square holds the same value, so whenever one term of a sum is large they all are.
fn assert_powers(engine: &GpuEngine, moves: &[Place], steps: u64, moduli: &[u64]) {
    let stencil = map_stencil(&everywhere_on_torus(5, 5, moves.to_vec()), steps);
    for (field, &modulus) in run(engine, &stencil, moduli).unwrap().iter().zip(moduli) {
        let expected = power(moves.len() as u64, steps, modulus);
        assert_eq!(*field, vec![expected; state_len(&stencil, steps)], "{} moves modulo {modulus}", moves.len());
    }
}

fn first_moves(count: usize, reach: i64) -> Vec<Place> {
    (-reach..=reach).flat_map(|row| (-reach..=reach).map(move |column| (row, column))).take(count).collect()
}

#[test]
fn lazy_sums_hold_with_the_largest_excess() {
    // These moduli leave values of up to 47/512 of 2^32 after a reduction. Over so many steps some come close.
    let moduli = Vec::from_iter((0..24).map(|index| (1 << 28) - (1 << 23) + 1001 * index));
    let listed = engine(Options::default());
    for count in [10, 11, 20] {
        assert_powers(&listed, &first_moves(count, 2), 400, &moduli);
        assert_powers(shared(Kernel::SubgroupStrip), &first_moves(count, 2), 400, &moduli);
        assert_powers(shared(Kernel::UnrolledLattice), &first_moves(count, 2), 400, &moduli);
    }
}

#[test]
fn values_one_short_of_the_modulus_add_up() {
    // After 11 steps of 7 moves, and 27 steps of 5, every value is -1. The moduli are over 4/5 of their limits.
    for kernel in [Kernel::Step, Kernel::Resident, Kernel::Lattice] {
        assert_powers(shared(kernel), &first_moves(7, 1), 12, &[7u64.pow(11) + 1]);
        assert_powers(shared(kernel), &first_moves(5, 1), 28, &[5u64.pow(27) + 1]);
    }
}

#[test]
fn moduli_at_the_ends_of_each_arithmetic_share_a_batch() {
    let edges = [2, (1 << 28) - (1 << 23), (1 << 28) + 1, 1 << 31, 1 << 32, (1 << 63) - 1];
    let moduli = edges.map(|edge| [edge - 1, edge]).concat();
    for kernel in [Kernel::Step, Kernel::Resident, Kernel::SubgroupStrip] {
        assert_counts(shared(kernel), &Case::knight(9, 9), 60, &moduli);
    }
    let stencil = counts_stencil(&Case::knight(5, 5), 3);
    for modulus in [0, 1 << 63] {
        assert_eq!(run(shared(Kernel::Step), &stencil, &[modulus]).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn the_most_moves_add_up_and_stay_within_the_loop_limit() {
    for kernel in [Kernel::Step, Kernel::Resident] {
        assert_powers(shared(kernel), &first_moves(8000, 45), 10, &[LAZY, NARROW, WIDE]);
    }
}

#[test]
fn the_heaviest_weights_are_summed() {
    // From beside a corner three quarters of these moves leave the board, and the square stands for eight.
    let stencil = counts_stencil(&Case { moves: first_moves(89 * 89, 44), start: None, ..Case::knight(46, 46) }, 4);
    assert!(grid(&stencil).read_out().iter().any(|&(_, weight)| weight > 46_000));
    // A walk has 45 or 46 ways along each axis, so it is a pair of walks on a line.
    let line = Case { moves: (-44..=44).map(|by| (0, by)).collect(), start: None, ..Case::knight(1, 46) };
    let on_line = Vec::from_iter(line.general().counts(4).into_iter().map(|count| u64::try_from(count).unwrap()));
    for modulus in [NARROW, WIDE] {
        let sums = run(shared(Kernel::Resident), &stencil, &[modulus]).unwrap().remove(0);
        let mut counts = stencil.first_values(Modulo(modulus));
        stencil.extend_values(Modulo(modulus), &mut counts, sums);
        assert_eq!(counts, Vec::from_iter(on_line.iter().map(|&count| power(count, 2, modulus))));
    }
}

#[test]
fn a_run_of_more_steps_than_a_driver_will_loop_is_cut_up() {
    // On 3 x 3 a knight goes round a ring, with two moves from each square.
    let stencil = counts_stencil(&Case { start: Some((0, 0)), ..Case::knight(3, 3) }, 70_000);
    let sums = run(&engine(Options::default()), &stencil, &[LAZY]).unwrap().remove(0);
    let doubling = std::iter::successors(Some(1), |count| Some(2 * count % LAZY));
    let mut counts = stencil.first_values(Modulo(LAZY));
    stencil.extend_values(Modulo(LAZY), &mut counts, sums);
    assert!(counts.into_iter().eq(doubling.take(70_001)));
}
