//! Notes on input, offsets, and the limits of searches.

use turanga::{Board, Counter, ErrorKind, Form, Piece, Problem, Remedy};

#[test]
fn classes_keep_to_the_limit_of_memory() {
    let problem = Problem::builder(Board::square(5).unwrap()).build().unwrap();
    assert_eq!(Counter::new().classes(&problem).unwrap().sizes(), [1, 8, 8, 4, 4]);
    let error = Counter::new().memory(100).classes(&problem).unwrap_err();
    assert_eq!((error.kind(), error.remedies()), (ErrorKind::TooLarge, &[Remedy::Memory][..]));
}

#[test]
fn only_arithmetic_in_a_move_gets_a_note() {
    let note = |text| Piece::parse_moves(text).unwrap().note_on(text);
    assert!(note("2^3,1").unwrap().ends_with("{8,1}") && note("1e1,0").unwrap().ends_with("{10,0}"));
    assert_eq!(note("+1,-2 (3, 4)"), None);
}

#[test]
fn a_shifted_recurrence_reads_only_its_own_terms() {
    let from_centre = Problem::builder(Board::square(5).unwrap()).build().unwrap();
    let shifted = Counter::new().recurrence(&from_centre).unwrap().shifted(3);
    assert_eq!(shifted.formula(), "a(t) = 24 a(t-2) - 112 a(t-4) for t >= 8");
    assert!(shifted.format(Form::Text).to_string().contains("function  (x^3 + 8 x^4"));
    assert_eq!(shifted.partial_sums().valid_from(), 8);
}
