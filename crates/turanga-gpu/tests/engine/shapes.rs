//! Boards whose sizes lie around the edges of packs, tiles and workgroup memory, and degenerate ones.

use turanga_core::{Engine, Initial};
use turanga_gpu::{Kernel, Options};
use turanga_oracle::{Case, Ground, Stop, assert_counts, leaper};

use crate::rig::{LAZY, NARROW, Path, WIDE, assert_case, counts_stencil, engine, map_stencil, primes, run};

#[test]
fn lines_may_end_anywhere_in_a_pack_or_a_tile() {
    // With 8 lanes a strip's tile is 48 columns wide, with 32 lanes 224, and with 64 lanes 480.
    let columns = [(Path::Step, 124..134), (Path::Strip, 44..54), (Path::Strip, 223..226)];
    for (path, widths) in columns.into_iter().chain([(Path::StripWithoutSubgroups, 479..482)]) {
        for width in widths {
            let case = Case { start: Some((1, width - 9)), ..Case::knight(5, width) };
            let steps = width as u64 / 2 + 4;
            let [counts, map] = [counts_stencil(&case, steps), map_stencil(&case, steps)];
            for stencil in [counts, map] {
                let expected = run(Path::Resident.shared(), &stencil, &[LAZY]);
                assert_eq!(run(path.shared(), &stencil, &[LAZY]), expected, "{path:?} on 5 x {width}");
            }
        }
    }
}

#[test]
fn a_run_may_end_at_any_level_of_a_strip() {
    for steps in 0..18 {
        assert_case(Path::Strip.shared(), &Case::knight(9, 9), steps, &[LAZY]);
    }
}

#[test]
fn boards_on_either_side_of_each_size_of_workgroup_memory_agree() {
    // From everywhere, a king on these boards has 63, 511 and 1023 packs, and then a few more.
    for (rows, columns) in [(14, 72), (14, 73), (14, 584), (14, 585), (62, 264), (62, 265)] {
        let case = Case { moves: [leaper(0, 1), leaper(1, 1)].concat(), start: None, ..Case::knight(rows, columns) };
        assert_counts(Path::Resident.shared(), &case, 3, &[LAZY]);
    }
}

#[test]
fn the_tuned_kernels_match_the_reference_on_a_board_of_many_tiles() {
    let [reference, tuned] =
        [Kernel::Reference, Kernel::Tuned].map(|kernel| engine(Options { kernel, ..Options::default() }));
    let (case, moduli) = (Case::knight(301, 301), primes(2));
    for stencil in [counts_stencil(&case, 160), map_stencil(&case, 91)] {
        assert_eq!(run(&tuned, &stencil, &moduli).unwrap(), run(&reference, &stencil, &moduli).unwrap());
    }
    let (reference, tuned) = (reference.take_counters(), tuned.take_counters());
    assert!(2 * tuned.dispatches < reference.dispatches, "{tuned:?} against {reference:?}");
    assert!(tuned.additions < 6 * tuned.cells, "the knight's sums are shared: {tuned:?}");
}

#[test]
fn a_slanted_band_takes_no_more_room_than_its_squares() {
    let case = Case {
        ground: Ground::Infinite,
        moves: vec![(1, 1), (-1, -1), (2, 2)],
        start: Some((0, 0)),
        stop: Stop::Anywhere,
    };
    let engine = engine(Options { memory: Some(100_000), ..Path::Step.options() });
    assert_case(&engine, &case, 150, &[LAZY]);
}

#[test]
fn boards_with_no_moves_or_no_squares_to_hold_give_their_zeros() {
    let stuck = Case::knight(1, 1);
    assert!(counts_stencil(&stuck, 3).moves().is_empty());
    let out_of_reach = Case { start: Some((0, 0)), stop: Stop::At((40, 40)), ..Case::knight(41, 41) };
    assert!(matches!(counts_stencil(&out_of_reach, 3).initial(), Initial::Square(_)));
    for path in [Path::Step, Path::Resident, Path::Strip] {
        assert_case(path.shared(), &stuck, 3, &[LAZY]);
        assert_counts(path.shared(), &out_of_reach, 3, &[LAZY, NARROW, WIDE]);
        assert_counts(path.shared(), &Case::knight(5, 5), 3, &[]);
        assert_eq!(path.shared().run(&[], &|_| Ok(())), Ok(Vec::new()));
    }
}
