//! Requests of every listing, against the textbook count and closed forms.

use turanga::{
    BigUint, Condition, Counter, ErrorKind, Listing, Piece, ProblemBuilder, Remedy, Request, Result, Row, Square,
    Subject,
};
use turanga_oracle::Case;

fn request(boards: &str, walks: ProblemBuilder, steps: &str, listing: Listing) -> Request {
    let mut request = Request::new(boards.parse().unwrap(), walks);
    request.steps = steps.parse().unwrap();
    request.listing = listing;
    request
}

fn rows(counter: &Counter, request: &Request) -> Result<Vec<(String, Row<Option<u64>>)>> {
    let mut rows = Vec::new();
    for chunk in counter.respond(request)?.in_decimal() {
        let chunk = chunk?;
        rows.extend(chunk.rows.into_iter().map(|row| (chunk.label.clone(), row)));
    }
    Ok(rows)
}

fn lines(request: &Request) -> Vec<String> {
    let line = |(label, row): (String, Row<_>)| format!("{label} {:?} {}", row.steps(), row.count);
    rows(&Counter::new(), request).unwrap().into_iter().map(line).collect()
}

fn across() -> ProblemBuilder {
    ProblemBuilder::default().start(Square::BottomLeft).end(Square::TopRight)
}

#[test]
fn tables_and_antidiagonals_have_the_same_counts() {
    let line = |(side, steps): (i64, usize)| {
        format!("{side}x{side} Some({steps}) {}", Case::knight(side, side).counts(32)[steps])
    };
    let table = [5, 7, 9].into_iter().flat_map(|side| (30..=32).map(move |steps| (side, steps)));
    let antidiagonals = [(5, 30), (5, 31), (7, 30), (5, 32), (7, 31), (9, 30)];
    let of = |listing| lines(&request("5..9:2", ProblemBuilder::default(), "30..32", listing));
    assert_eq!(of(Listing::Table), Vec::from_iter(table.map(line)));
    assert_eq!(of(Listing::Antidiagonals), antidiagonals.map(line));
}

#[test]
fn rows_without_a_length_have_no_steps() {
    let shortest = request("2,8", across(), "shortest", Listing::Table);
    assert_eq!(Counter::new().respond(&shortest).unwrap().distances(), [None, Some(6)]);
    assert_eq!(lines(&shortest), ["2x2 None 0", "8x8 Some(6) 108"]);
    // Central binomial coefficients.
    let paths = across().piece(Piece::parse_moves("-1,0 0,1").unwrap());
    assert_eq!(lines(&request("3..4", paths, "any", Listing::Table)), ["3x3 None 6", "4x4 None 20"]);
}

#[test]
fn a_refusal_comes_before_any_row_and_names_its_subject() {
    let counter = Counter::new().on_progress(|_| panic!("a job was run"));
    let refusal = |boards, walks, steps, listing| counter.respond(&request(boards, walks, steps, listing)).unwrap_err();
    assert!(refusal("5,9000", across(), "shortest", Listing::Table).message().contains("9000x9000"));
    let off_the_board = ProblemBuilder::default().start(Square::At(3, 6));
    assert_eq!(refusal("4x9,5", off_the_board, "3", Listing::Table).subject(), Some(Subject::Start));
    assert_eq!(refusal("4x9", across(), "n-1", Listing::Table).subject(), Some(Subject::Steps));
    for (boards, steps, subject) in [("5,7", "3", Subject::Board), ("5", "3..4", Subject::Steps)] {
        let refusal = refusal(boards, across(), steps, Listing::One);
        assert_eq!((refusal.subject(), refusal.remedies().last()), (Some(subject), Some(&Remedy::Table)));
    }
}

/// A wazir's walks to (x, y) are a product of two binomial coefficients.
#[test]
fn ends_are_counted_in_batches_where_memory_is_short() -> Result<()> {
    let choose = |n: u64, k: u64| (0..k).fold(1, |product, i| product * (n - i) / (i + 1));
    let on_a_line = |steps: u64, place: i64| match steps.checked_sub(place.unsigned_abs()) {
        Some(spare) if spare % 2 == 0 => choose(steps, spare / 2),
        _ => 0,
    };
    let near = "-20<=x<=20 and -20<=y<=20".parse::<Condition>()?;
    let walks = ProblemBuilder::default().piece(Piece::WAZIR).ends(near).cumulative(true);
    let each_end = request("infinite", walks, "9,24", Listing::EachEnd);

    let (sender, runs) = std::sync::mpsc::channel();
    let counter = Counter::new().memory(4_000_000).on_detail(move |note| sender.send(note.to_owned()).unwrap());
    let rows = rows(&counter, &each_end)?;
    assert!(runs.try_iter().filter(|note| note.contains("estimated at")).count() > 3);
    assert_eq!(rows.len(), 2 * 41 * 41);
    assert!(rows.is_sorted_by_key(|(_, row)| (row.end(), row.steps())));
    for (_, row) in rows {
        let [x, y] = row.end()[..] else { panic!("{row:?}") };
        let total: u64 =
            (0..=row.steps().unwrap()).map(|steps| on_a_line(steps, x + y) * on_a_line(steps, x - y)).sum();
        assert_eq!(*row.count(), BigUint::from(total), "{row:?}");
    }

    let refusal = Counter::new().memory(100_000).respond(&each_end).unwrap_err();
    assert_eq!((refusal.kind(), refusal.remedies()), (ErrorKind::TooLarge, &[Remedy::Memory][..]));
    Ok(())
}
