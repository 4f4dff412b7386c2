use std::collections::HashSet;
use std::time::Duration;

use fastrand::Rng;
use turanga_core::{Board, ErrorKind, Piece, Task};
use turanga_tour::{Answer, Query, TIME_LIMIT};

use crate::plain::Case;

fn find(case: &Case, seed: u64) -> Answer {
    case.query().find(&Task::default(), &case.board(), seed, TIME_LIMIT).unwrap()
}

/// Schwenk's theorem, the colour count and the rule of four rows; on small boards, trying every path.
fn has_tour(case: &Case) -> bool {
    let ((rows, columns), (row, column)) = (case.size, case.start.unwrap_or_default());
    let is_inner = |side, at| side == 4 && (at == 1 || at == 2);
    match rows * columns {
        ..=24 => case.count() > 0,
        _ if rows.min(columns) < 3 => false,
        squares if case.is_closed => squares % 2 == 0 && rows != 4 && columns != 4 && squares >= 30,
        squares if squares % 2 == 1 => (row + column) % 2 == 0,
        _ => !is_inner(rows, row) && !is_inner(columns, column),
    }
}

fn assert_finds_what_exists(case: &Case, seed: u64) {
    let answer = find(case, seed);
    assert_eq!(answer.is_ok(), has_tour(case), "{case:?}: {answer:?}");
    answer.iter().for_each(|tour| case.assert_is_tour(tour));
}

fn from_every_start(case: &Case) {
    for start in case.squares().into_iter().map(Some).chain([None]) {
        assert_finds_what_exists(&Case { start, ..case.clone() }, 0);
    }
}

#[test]
fn every_rectangle_up_to_12_from_every_start() {
    for (rows, columns) in (1..=12).flat_map(|rows| (1..=12).map(move |columns| (rows, columns))) {
        from_every_start(&Case::knight(rows, columns));
        from_every_start(&Case { is_closed: true, ..Case::knight(rows, columns) });
    }
}

/// Longer sides are cut into the same cores and blocks, with the start on the same squares of the core. A search is
/// complete whatever its seed, so this covers every rectangle.
#[test]
fn every_core_and_block_has_its_path() {
    for length in 13..=33 {
        for breadth in [3, 4] {
            from_every_start(&Case::knight(breadth, length));
            from_every_start(&Case::knight(length, breadth));
        }
    }
    for (rows, columns) in (5..=23).flat_map(|rows| (5..=23).map(move |columns| (rows, columns))) {
        match rows * columns % 2 {
            0 => assert_finds_what_exists(&Case { is_closed: true, ..Case::knight(rows, columns) }, 0),
            _ => from_every_start(&Case::knight(rows, columns)),
        }
    }
}

#[test]
fn large_and_thin_boards() {
    let mut rng = Rng::with_seed(1);
    for round in 0..300 {
        let short = if round % 2 == 0 { rng.usize(3..=5) } else { rng.usize(6..=70) };
        let long = rng.usize(10..10_000 / short);
        let (rows, columns) = if rng.bool() { (short, long) } else { (long, short) };
        let start = Some((rng.usize(..rows), rng.usize(..columns)));
        assert_finds_what_exists(&Case { start, is_closed: round % 3 == 0, ..Case::knight(rows, columns) }, round);
    }
}

#[test]
fn masks_and_other_pieces_agree_with_trying_every_path() {
    let (mut rng, mut with_tours) = (Rng::with_seed(2), 0);
    for seed in 0..500 {
        let case = Case::random(&mut rng);
        let listed: Vec<_> =
            case.query().all(&Task::default(), &case.board(), TIME_LIMIT).unwrap().map(Result::unwrap).collect();
        let answer = find(&case, seed);
        assert_eq!((listed.len(), answer.is_ok()), (case.count(), !listed.is_empty()), "{case:?}");
        assert_eq!(listed.iter().collect::<HashSet<_>>().len(), listed.len(), "{case:?}");
        listed.iter().take(50).chain(&answer).for_each(|tour| case.assert_is_tour(tour));
        with_tours += usize::from(answer.is_ok());
    }
    assert!(with_tours > 100, "{with_tours}");
}

#[test]
fn larger_boards_are_searched() {
    let zebra = Case { leaps: vec![(2, 3)], is_closed: true, ..Case::knight(10, 10) };
    let pierced = Case { holes: vec![(20, 20), (7, 30)], is_closed: true, ..Case::knight(40, 40) };
    let across = Case { start: Some((0, 0)), end: Some((0, 19)), ..Case::knight(20, 20) };
    let inward = Case { end: Some((33, 21)), ..Case::knight(51, 61) };
    for case in [zebra, pierced, across, inward] {
        case.assert_is_tour(&find(&case, 0).unwrap());
    }
}

#[test]
fn long_leapers_are_toured_by_forcing_edges() {
    for (leap, rows, columns) in [((1, 4), 9, 10), ((1, 4), 10, 11), ((4, 5), 18, 18)] {
        for is_closed in [true, false] {
            let case = Case { leaps: vec![leap], is_closed, ..Case::knight(rows, columns) };
            case.assert_is_tour(&find(&case, 0).unwrap());
        }
    }
}

#[test]
fn a_seed_picks_the_tour() {
    let tour = |seed| find(&Case::knight(8, 8), seed).unwrap();
    assert_eq!(tour(3), tour(3));
    assert_eq!((0..20).map(tour).collect::<HashSet<_>>().len(), 20);
}

#[test]
fn none_comes_with_its_reason() {
    let closed = |case| Case { is_closed: true, ..case };
    let from = |start, case| Case { start: Some(start), ..case };
    let wazir = |holes: &[_], case| Case { leaps: vec![(0, 1)], holes: holes.to_vec(), ..case };
    for (case, reason) in [
        (Case::knight(2, 9), "cannot reach every square"),
        (Case::knight(4, 4), "exhaustive search"),
        (closed(Case::knight(1, 1)), "at least three squares"),
        (closed(Case::knight(3, 8)), "Schwenk's theorem"),
        (closed(Case::knight(7, 9)), "one more square of its corners' colour, so no tour closes"),
        (closed(Case::knight(9, 4)), "on four columns"),
        (from((1, 5), Case::knight(4, 9)), "one of the inner rows"),
        (from((0, 1), Case::knight(5, 5)), "0,1 has the other"),
        (Case { leaps: vec![(1, 3)], ..Case::knight(8, 8) }, "no moves lead from 0,0 to 0,1"),
        (wazir(&[(0, 0), (7, 7)], Case::knight(8, 8)), "between 32 squares and the other 30"),
        (wazir(&[(1, 0), (1, 2)], Case::knight(2, 3)), "would end at 0,0 and at 0,2 and at 1,1"),
    ] {
        let given = find(&case, 0).unwrap_err().to_string();
        assert!(given.contains(reason), "{given}");
    }
}

#[test]
fn giving_up_is_an_error_and_the_knight_never_does() {
    let kind = |query: Query, side| {
        query.find(&Task::default(), &Board::square(side).unwrap(), 0, Duration::ZERO).map_err(|e| e.kind())
    };
    assert_eq!(kind(Query { piece: Piece::ZEBRA, ..Query::default() }, 100).err(), Some(ErrorKind::GaveUp));
    assert!(kind(Query::default(), 100).unwrap().is_ok());
    assert!(kind(Query::default(), 4).unwrap().is_err());
}

#[test]
fn what_cannot_be_asked_is_refused() {
    let one_way = Query { piece: Piece::parse_moves("0,1 1,0").unwrap(), ..Query::default() };
    for (query, board, cause) in [
        (Query::default(), "infinite", "no tours"),
        (Query::default(), "10001", "the limit is 100000000"),
        (Query { piece: Piece::KING, ..Query::default() }, "5000", "too large to search"),
        (one_way, "3", "not symmetric"),
    ] {
        let error = query.find(&Task::default(), &board.parse().unwrap(), 0, TIME_LIMIT).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
