//! Boards whose sizes lie around the edges of packs, tiles and workgroup memory, and degenerate ones.

use turanga_core::Engine;
use turanga_gpu::{Kernel, Options, Variant};
use turanga_oracle::{Case, Ground, Stop, assert_counts, leaper};

use crate::rig::*;

#[test]
fn lines_may_end_anywhere_in_a_pack_or_a_tile() {
    // A strip's tile is 48 columns wide with 8 lanes, and 112 with 16.
    let columns = [(Kernel::Step, 124..134), (Kernel::SubgroupStrip, 44..54), (Kernel::Strip, 110..115)];
    for (kernel, widths) in columns {
        let lanes = Some(if kernel == Kernel::Strip { 16 } else { 8 });
        let engine = stressed(kernel, |stress| stress.variant = Some(Variant { lanes, ..kernel.into() }));
        for width in widths {
            let case = Case { start: Some((1, width - 9)), ..Case::knight(5, width) };
            let steps = width as u64 / 2 + 4;
            let [counts, map] = [counts_stencil(&case, steps), map_stencil(&case, steps)];
            for stencil in [counts, map] {
                let expected = run(shared(Kernel::Resident), &stencil, &[LAZY]);
                assert_eq!(run(&engine, &stencil, &[LAZY]), expected, "{kernel:?} on 5 x {width}");
            }
        }
    }
}

#[test]
fn a_run_may_end_at_any_level_of_a_strip() {
    for steps in 0..18 {
        assert_case(shared(Kernel::SubgroupStrip), &Case::knight(9, 9), steps, &[LAZY]);
    }
}

#[test]
fn boards_on_either_side_of_each_size_of_workgroup_memory_agree() {
    // From everywhere, a king on these boards has 63, 511 and 1023 packs, and then a few more.
    for (rows, columns) in [(14, 72), (14, 73), (14, 584), (14, 585), (62, 264), (62, 265)] {
        let case = Case { moves: [leaper(0, 1), leaper(1, 1)].concat(), start: None, ..Case::knight(rows, columns) };
        assert_counts(shared(Kernel::Resident), &case, 3, &[LAZY]);
    }
}

#[test]
fn the_tuned_kernels_match_the_reference_on_a_board_of_many_tiles() {
    let (reference, tuned) =
        (stressed(Kernel::Step, |stress| stress.no_listed_moves = false), engine(Options::default()));
    let (case, moduli) = (Case::knight(301, 301), primes(2));
    for stencil in [counts_stencil(&case, 160), map_stencil(&case, 91)] {
        assert_eq!(run(&tuned, &stencil, &moduli).unwrap(), run(&reference, &stencil, &moduli).unwrap());
    }
    let (reference, tuned) = (reference.take_counters(), tuned.take_counters());
    assert!(3 * tuned.dispatches < 2 * reference.dispatches, "{tuned:?} against {reference:?}");
}

#[test]
fn a_slanted_band_takes_no_more_room_than_its_squares() {
    let case = Case {
        ground: Ground::Infinite,
        moves: vec![(1, 1), (-1, -1), (2, 2)],
        start: Some((0, 0)),
        stop: Stop::Anywhere,
    };
    let engine = engine(Options { memory: Some(100_000), ..options(Kernel::Step) });
    assert_case(&engine, &case, 150, &[LAZY]);
}

#[test]
fn boards_with_no_moves_or_no_squares_to_hold_give_their_zeros() {
    let stuck = Case::knight(1, 1);
    assert!(grid(&map_stencil(&stuck, 3)).moves().is_empty());
    let out_of_reach = Case { start: Some((0, 0)), stop: Stop::At((40, 40)), ..Case::knight(41, 41) };
    for kernel in [Kernel::Step, Kernel::Resident, Kernel::SubgroupStrip, Kernel::Lattice] {
        assert_case(shared(kernel), &stuck, 3, &[LAZY]);
        assert_counts(shared(kernel), &out_of_reach, 3, &[LAZY, NARROW, WIDE]);
        assert_counts(shared(kernel), &Case::knight(5, 5), 3, &[]);
        assert_eq!(shared(kernel).run(&[], &|_| Ok(())), Ok(Vec::new()));
    }
}
