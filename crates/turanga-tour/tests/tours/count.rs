use std::ops::ControlFlow;
use std::sync::{Arc, mpsc};

use fastrand::Rng;
use num_bigint::BigUint;
use turanga_core::task::{Level, Progress};
use turanga_core::{Board, ErrorKind, Piece, Result, Square, Task};
use turanga_tour::{Options, Query};

use crate::plain::Case;

const MEMORY: u64 = 1 << 30;

fn count_within(query: &Query, boards: &[&str], memory: u64) -> Result<Vec<BigUint>> {
    let boards: Vec<Board> = boards.iter().map(|board| board.parse().unwrap()).collect();
    query.count(&Task::new(memory as f64, None, None), &boards, &Options::default())
}

fn counts(query: &Query, boards: &[Board]) -> Vec<BigUint> {
    query.count(&Task::default(), boards, &Options::default()).unwrap()
}

fn closed() -> Query {
    Query { is_closed: true, ..Query::default() }
}

/// From The On-Line Encyclopedia of Integer Sequences (oeis.org, CC BY-SA 4.0).
#[test]
fn published_counts() {
    let directed = Query { is_directed: true, ..Query::default() };
    let from_corner = Query { start: Some(Square::TopLeft), ..Query::default() };
    for (source, query, board, count) in [
        ("A079137", Query::default(), "4x8", "31088"),
        ("A079137", Query::default(), "24x4", "12270473056485396"),
        ("A169696", Query::default(), "3x10", "3048"),
        ("A070030", closed(), "3x10", "16"),
        ("A165134", directed.clone(), "5", "1728"),
        ("A165134", from_corner, "5", "304"),
        ("A165134", directed, "6", "6637920"),
        ("A175881", closed(), "6", "9862"),
        ("A175881", closed(), "6x12", "964730606632516"),
        ("A175855", closed(), "5x30", "202407848349722353779265745190616"),
    ] {
        assert_eq!(count_within(&query, &[board], MEMORY).unwrap()[0].to_string(), count, "{source}: {board}");
    }
}

#[test]
fn small_rectangles_agree_with_trying_every_path() {
    for (rows, columns) in (1..=7).flat_map(|rows| (1..=(21 / rows).min(7)).map(move |columns| (rows, columns))) {
        for start in Case::knight(rows, columns).squares().into_iter().map(Some).chain([None]) {
            for (is_closed, is_directed) in [(false, false), (false, true), (true, false)] {
                let case = Case { start, is_closed, is_directed, ..Case::knight(rows, columns) };
                assert_eq!(counts(&case.query(), &[case.board()]), [case.count().into()], "{case:?}");
            }
        }
    }
}

#[test]
fn masks_and_other_pieces_agree_with_trying_every_path() {
    let (mut rng, mut with_tours) = (Rng::with_seed(3), 0);
    for _ in 0..1000 {
        let case = Case::random(&mut rng);
        let expected = case.count();
        assert_eq!(counts(&case.query(), &[case.board()]), [expected.into()], "{case:?}");
        with_tours += usize::from(expected > 0);
    }
    assert!(with_tours > 200, "{with_tours}");
}

#[test]
fn every_pair_of_ends_agrees_with_trying_every_path() {
    let wazir = |rows, columns| Case { leaps: vec![(0, 1)], ..Case::knight(rows, columns) };
    for case in [Case::knight(3, 4), Case::knight(5, 4), Case::knight(3, 7), wazir(3, 5), wazir(4, 4), wazir(1, 2)] {
        let (squares, board) = (case.squares(), case.board());
        for (&start, &end) in squares.iter().flat_map(|start| squares.iter().map(move |end| (start, end))) {
            for is_closed in [false, true] {
                let case =
                    Case { start: Some(start).filter(|_| start != end), end: Some(end), is_closed, ..case.clone() };
                let expected = case.count();
                assert_eq!(counts(&case.query(), std::slice::from_ref(&board)), [expected.into()], "{case:?}");
                let found = case.query().find(&Task::default(), &board, 0, turanga_tour::TIME_LIMIT).unwrap();
                assert_eq!(found.inspect(|tour| case.assert_is_tour(tour)).is_ok(), expected > 0, "{case:?}");
            }
        }
    }
}

#[test]
fn a_list_of_lengths_agrees_with_each_alone() {
    let mut rng = Rng::with_seed(4);
    let starts = [None, Some(Square::BottomRight), Some(Square::At(1, 2)), Some(Square::Centre)];
    for (round, start) in starts.into_iter().cycle().take(24).enumerate() {
        let (rows, piece) = [(3, Piece::KNIGHT), (4, Piece::KNIGHT), (3, Piece::KING)][round % 3].clone();
        let query = Query {
            piece,
            start,
            end: [None, Some(Square::TopLeft)][round / 4 % 2],
            is_closed: round >= 12,
            is_directed: false,
        };
        let lengths = (3..40).step_by(rng.usize(1..4)).filter(|_| round % 2 == 0 || rng.bool());
        let boards: Vec<_> = lengths.map(|length| Board::rectangle(rows, length).unwrap()).collect();
        let alone: Vec<_> = boards.chunks(1).flat_map(|board| counts(&query, board)).collect();
        assert_eq!(counts(&query, &boards), alone, "{query:?} on {rows} rows");
    }
}

#[test]
fn the_starts_add_up_to_the_directed_tours() {
    let board = [Board::rectangle(5, 7).unwrap()];
    let from = |square: i64| Query { start: Some(Square::At(square / 7, square % 7)), ..Query::default() };
    let sum: BigUint = (0..35).flat_map(|square| counts(&from(square), &board)).sum();
    assert_eq!([sum], *counts(&Query { is_directed: true, ..Query::default() }, &board));
}

/// On two rows, a king's cycle uses both edges of each gap, straight or crossed. On three, a wazir's turns one of two
/// ways between each pair of columns.
#[test]
fn long_counts_keep_every_limb() {
    let count = |piece, board| count_within(&Query { piece, ..closed() }, &[board], MEMORY).unwrap();
    assert_eq!(count(Piece::KING, "2x1000"), [BigUint::from(1u8) << 999]);
    assert_eq!(count(Piece::WAZIR, "3x1000"), [BigUint::from(1u8) << 499]);
}

#[test]
fn residues_are_those_of_the_exact_counts() {
    let boards = Vec::from_iter((4..120).map(|length| Board::rectangle(4, length).unwrap()));
    let query = Query { is_directed: true, ..Query::default() };
    let exact = counts(&query, &boards);
    for modulus in [1u8.into(), 97u8.into(), u32::MAX.into(), u64::MAX.into(), BigUint::from(3u8).pow(70)] {
        let expected = Vec::from_iter(exact.iter().map(|count| count % &modulus));
        let options = Options { modulus: Some(&modulus), ..Options::default() };
        // The second has no room for matrices.
        for memory in [1e9, 1e6] {
            assert_eq!(query.count(&Task::new(memory, None, None), &boards, &options).unwrap(), expected, "{modulus}");
        }
    }
}

#[test]
fn threads_and_kept_matrices_change_nothing() {
    let with = |threads, memory| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| count_within(&closed(), &["5x100"], memory).unwrap())
    };
    let tight = with(1, 3_000_000);
    assert!(tight[0].bits() > 256);
    assert_eq!(with(3, MEMORY), tight);
}

/// The count is OEIS A193054. All the arrivals of its busiest step would take 100 MB.
#[test]
fn a_wide_count_holds_little_more_than_its_states() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    assert_eq!(pool.install(|| count_within(&closed(), &["7x8"], 60_000_000)), Ok(vec![34_524_432_316u64.into()]));
}

/// On one row a rook has the complete graph, with (n - 1)! / 2 cycles through its n squares.
#[test]
fn a_square_may_have_many_moves() {
    let count = |board| count_within(&Query { piece: Piece::ROOK, ..closed() }, &[board], MEMORY);
    assert_eq!(count("1x12"), Ok(vec![19_958_400u32.into()]));
    assert_eq!(count("1x13"), Ok(vec![239_500_800u32.into()]));
    assert!(count("1x26").unwrap_err().to_string().contains("over 23 moves"));
}

#[test]
fn limits_are_kept() {
    for (board, memory, cause) in [
        ("8", 500_000_000, "the tours of 8x8 needs"),
        ("12", 1 << 40, "the tours of 12x12 needs"),
        ("300", MEMORY, "too wide"),
        ("3x1e9", MEMORY, "the limit is 100000 squares"),
        ("7x8", 20_000_000, "the tours of 7x8 needs"),
        ("5x20", 100_000, "of 20 of the count needs"),
    ] {
        let error = count_within(&closed(), &["3x10", board], memory).unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains(cause), "{board}: {error}");
    }
}

/// The count takes about 55 MB.
#[test]
fn a_count_that_may_not_fit_is_announced_and_stops_at_the_limit() {
    let (sender, receiver) = mpsc::channel();
    let listen = move |level, note: &dyn Fn() -> String| sender.send((level, note())).unwrap();
    let task = Task::new(46e6, None, Some(Arc::new(listen)));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let count = pool.install(|| closed().count(&task, &["7x8".parse().unwrap()], &Options::default()));
    assert!(count.unwrap_err().to_string().contains("of 8 of the count needs more memory"));
    assert!(receiver.try_iter().any(|(level, note)| level == Level::Notice && note.contains("7x8 may need")));
}

#[test]
fn progress_rises_to_the_end_and_can_cancel() {
    let boards = [Board::rectangle(3, 50).unwrap(), Board::square(6).unwrap()];
    let (sender, receiver) = mpsc::channel();
    let watch = move |progress: Progress| {
        sender.send(progress.fraction()).unwrap();
        ControlFlow::Continue(())
    };
    closed().count(&Task::new(1e9, Some(Arc::new(watch)), None), &boards, &Options::default()).unwrap();
    let shares = Vec::from_iter(receiver);
    assert!(shares.is_sorted() && shares[0] < 0.1 && shares[shares.len() - 1] > 0.999, "{shares:?}");
    let impatient = Task::new(1e9, Some(Arc::new(|_| ControlFlow::Break(()))), None);
    assert_eq!(closed().count(&impatient, &boards, &Options::default()).unwrap_err().kind(), ErrorKind::Cancelled);
}
