use std::ops::ControlFlow;

use fastrand::Rng;
use num_bigint::{BigInt, BigUint};
use turanga_core::{Board, ErrorKind, Piece, Square, Task};
use turanga_recurrence::{Recurrence, Terms};
use turanga_tour::{Options, Query};

fn recurrence(query: &Query, rows: u64) -> Recurrence {
    query.recurrence(&Task::default(), rows, &Options { verify: true, ..Options::default() }).unwrap()
}

fn term(recurrence: &Recurrence, length: u64) -> BigUint {
    Terms::exact(recurrence).at(length, |_| ControlFlow::Continue(())).unwrap()
}

fn closed() -> Query {
    Query { is_closed: true, ..Query::default() }
}

/// The signature, in pairs of columns, is that of Knuth's generating function in OEIS A169769. The terms are from
/// A070030, A169696 and A079137 (oeis.org, CC BY-SA 4.0).
#[test]
fn published_recurrences() {
    let cycles = recurrence(&closed(), 3);
    assert_eq!((cycles.order(), term(&cycles, 10), term(&cycles, 12)), (42, 16u32.into(), 176u32.into()));
    let signature = [
        6, 64, -200, -1000, 3016, 3488, -24256, 23776, 104168, -203408, -184704, 443392, 14336, -151296, 145920,
        -263424, 317440, 36864, -966656, 573440, 131072,
    ];
    assert_eq!(cycles.signature(), signature.map(|coefficient| [0, coefficient].map(BigInt::from)).concat());
    let three = recurrence(&Query::default(), 3);
    assert_eq!((three.order(), term(&three, 10)), (172, 3048u32.into()));
    let four = recurrence(&Query::default(), 4);
    assert_eq!((four.order(), term(&four, 24)), (240, 12_270_473_056_485_396u64.into()));
    assert_eq!(recurrence(&closed(), 4).numerator(), []);
}

#[test]
fn random_strips_agree_with_the_count_of_each_length() {
    let mut rng = Rng::with_seed(7);
    let squares = [Square::TopLeft, Square::BottomRight, Square::TopRight, Square::At(0, 3), Square::Chess(2, 1)];
    let mut with_tours = 0;
    for _ in 0..40 {
        let (piece, most_rows) = rng.choice([(Piece::KNIGHT, 3), (Piece::KING, 3), (Piece::WAZIR, 4)]).unwrap();
        let rows = if rng.u8(..4) == 0 { rng.u64(1..most_rows) } else { most_rows };
        let start = rng.choice(squares).filter(|_| rng.bool());
        let end = rng.choice(squares).filter(|&end| rng.bool() && Some(end) != start && rows > 1);
        let query = Query { piece, start, end, is_closed: rng.u8(..3) == 0, is_directed: rng.bool() };
        let found = recurrence(&query, rows);
        for length in 1..40 {
            let count = query.count(&Task::default(), &[Board::rectangle(rows, length).unwrap()], &Options::default());
            let expected = count.map_or(BigUint::ZERO, |mut counts| counts.remove(0));
            assert_eq!(term(&found, length), expected, "{query:?} on {rows}x{length}");
        }
        with_tours += usize::from(found.order() > 0);
    }
    assert!(with_tours > 20, "{with_tours}");
}

#[test]
fn what_has_no_recurrence_or_is_too_large_is_refused() {
    for (query, rows, kind, cause) in [
        (Query { start: Some(Square::Centre), ..closed() }, 3, ErrorKind::InvalidInput, "the centre moves"),
        (Query { end: Some(Square::At(0, 950)), ..closed() }, 3, ErrorKind::TooLarge, "column 950"),
        (Query { end: Some(Square::At(0, 999)), ..closed() }, 3, ErrorKind::TooLarge, "column 999"),
        (Query { start: Some(Square::At(3, 0)), ..closed() }, 3, ErrorKind::InvalidInput, "3,0 is off the strip"),
        (Query { start: Some(Square::Chess(1, 4)), ..closed() }, 3, ErrorKind::InvalidInput, "a4 is off the strip"),
        (closed(), 0, ErrorKind::InvalidInput, "0 rows"),
        (Query { piece: Piece::ROOK, ..closed() }, 3, ErrorKind::TooLarge, "choose a leaper"),
        (closed(), 1 << 40, ErrorKind::TooLarge, "too wide"),
        (closed(), 7, ErrorKind::TooLarge, "of memory"),
    ] {
        let error = query.recurrence(&Task::new(1e9, None, None), rows, &Options::default()).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{query:?}: {error}");
    }
}
