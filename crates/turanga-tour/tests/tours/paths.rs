use fastrand::Rng;
use num_bigint::BigUint;
use turanga_core::{Board, Piece, Square, Task};
use turanga_tour::{Counted, Options, Place, Query};

use crate::plain::Case;

fn paths(query: &Query, boards: &[Board]) -> Vec<BigUint> {
    query.count(&Task::default(), boards, &Options { counted: Counted::Paths, ..Options::default() }).unwrap()
}

/// The directed paths of the case that begin with `path`.
fn continuations(case: &Case, squares: &[Place], path: &mut Vec<Place>) -> usize {
    let last = path[path.len() - 1];
    let is_done = if case.is_closed { path.len() > 2 && case.is_move(last, path[0]) } else { path.len() > 1 };
    // A cycle with no given square is counted from its least.
    let is_free_cycle = case.is_closed && case.start.or(case.end).is_none();
    let mut count = usize::from(is_done && case.end.is_none_or(|end| end == last));
    for &next in squares {
        if case.is_move(last, next) && !path.contains(&next) && (!is_free_cycle || next > path[0]) {
            path.push(next);
            count += continuations(case, squares, path);
            path.pop();
        }
    }
    count
}

#[test]
fn both_widths_of_state_agree_with_trying_every_path() {
    let mut rng = Rng::with_seed(5);
    for round in 0..150 {
        let case = Case::random(&mut rng);
        let squares = case.squares();
        let starts = squares.iter().filter(|&&square| case.start.is_none_or(|start| start == square));
        let directed: usize = starts.map(|&start| continuations(&case, &squares, &mut vec![start])).sum();
        let paths = if case.is_directed || case.start.or(case.end).is_some() { directed } else { directed / 2 };
        for (counted, expected) in [(Counted::Paths, paths), (Counted::Tours, case.count())] {
            let options = Options { counted, verify: true, forces_wide_states: round % 2 == 0, ..Options::default() };
            let counts = case.query().count(&Task::default(), &[case.board()], &options).unwrap();
            assert_eq!(counts, [expected.into()], "{counted:?} {case:?}");
        }
    }
}

/// From The On-Line Encyclopedia of Integer Sequences (oeis.org, CC BY-SA 4.0).
#[test]
fn published_counts() {
    let across = Query { start: Some(Square::TopLeft), end: Some(Square::BottomRight), ..Query::default() };
    let cycles = Query { is_closed: true, ..Query::default() };
    for (source, query, side, count) in [
        ("A212715", across.clone(), 6, "752404294"),
        ("A289204", Query::default(), 5, "19005336"),
        ("A234622", Query { piece: Piece::KING, ..cycles }, 7, "9389890985897322572"),
        ("A007764", Query { piece: Piece::WAZIR, ..across }, 10, "41044208702632496804"),
    ] {
        assert_eq!(paths(&query, &[Board::square(side).unwrap()])[0].to_string(), count, "{source}");
    }
}

/// A wazir's cycle on two rows is a rectangle, so it is fixed by its two short sides.
#[test]
fn a_list_of_lengths_shares_one_run() {
    let boards = Vec::from_iter((2..200).map(|length| Board::rectangle(2, length).unwrap()));
    let expected = Vec::from_iter((2..200u32).map(|length| BigUint::from(length * (length - 1) / 2)));
    assert_eq!(paths(&Query { piece: Piece::WAZIR, is_closed: true, ..Query::default() }, &boards), expected);

    let boards = Vec::from_iter((3..30).map(|length| Board::rectangle(3, length).unwrap()));
    for (start, is_closed) in [(None, false), (Some(Square::At(1, 2)), false), (Some(Square::TopRight), true)] {
        let query = Query { start, is_closed, ..Query::default() };
        let alone = Vec::from_iter(boards.chunks(1).flat_map(|board| paths(&query, board)));
        assert_eq!(paths(&query, &boards), alone, "{query:?}");
    }
}
