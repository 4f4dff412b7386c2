//! Values at the edge of each bound that keeps a sum within its words.

use turanga_core::ErrorKind;
use turanga_gpu::{GpuEngine, Kernel, Options};
use turanga_oracle::{Case, Place, assert_counts, leaper};

use crate::rig::*;

/// Every square holds the same value, so whenever one term of a sum is large they all are.
fn assert_powers(engine: &GpuEngine, moves: &[Place], steps: u64, moduli: &[u64]) {
    let stencil = map_stencil(&everywhere_on_torus(5, 5, moves.to_vec()), steps);
    for (field, &modulus) in run(engine, &stencil, moduli).unwrap().iter().zip(moduli) {
        let expected = power(moves.len() as u64, steps, modulus);
        assert_eq!(*field, vec![expected; stencil.output_len()], "{} moves modulo {modulus}", moves.len());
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
    }
}

#[test]
fn values_one_short_of_the_modulus_add_up() {
    // After 11 steps of 7 moves, and 27 steps of 5, every value is -1. The moduli are over 4/5 of their limits.
    for kernel in [Kernel::Step, Kernel::Resident] {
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
    // Moves that always leave the board give nearly every square a weight of 8 for each.
    let with_far_moves = |total: usize| {
        let far = (0..).flat_map(|index| leaper(30 + index % 40, 100 + index / 40));
        let moves = leaper(0, 1).into_iter().chain(leaper(1, 1)).chain(far).take(total).collect();
        Case { moves, start: None, ..Case::knight(17, 17) }
    };
    let heaviest = |case: &Case| counts_stencil(case, 24).read_out().iter().map(|&(_, weight)| weight).max().unwrap();

    let case = with_far_moves(8000);
    assert!(heaviest(&case) > 63_900);
    assert_counts(shared(Kernel::Resident), &case, 24, &[NARROW, WIDE]);

    // The most that a strip takes: one line of four such weights fills a lane's partial sum.
    let case = with_far_moves(2048);
    assert!((16_300..=16_384).contains(&heaviest(&case)));
    assert_counts(shared(Kernel::SubgroupStrip), &case, 24, &[NARROW]);
}

#[test]
fn a_run_of_more_steps_than_a_driver_will_loop_is_cut_up() {
    // On 3 x 3 a knight goes round a ring, with two moves from each square.
    let stencil = counts_stencil(&Case { start: Some((0, 0)), ..Case::knight(3, 3) }, 70_000);
    let sums = run(&engine(Options::default()), &stencil, &[LAZY]).unwrap().remove(0);
    let doubling = std::iter::successors(Some(1), |count| Some(2 * count % LAZY));
    assert!(stencil.counts(sums, LAZY).into_iter().eq(doubling.take(70_001)));
}
