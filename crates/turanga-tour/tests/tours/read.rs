use turanga_core::{ErrorKind, Piece};
use turanga_tour::{Numerals, Tour};

const GRID: &str = " 1  4  7 10\n12  9  2  5\n 3  6 11  8\n";

fn read(text: &str) -> Result<String, String> {
    Tour::read(text, &Piece::KNIGHT).unwrap().map(|tour| tour.to_string()).map_err(|fault| fault.to_string())
}

#[test]
fn spelling_does_not_matter() {
    for text in [
        "\u{feff}1,4,7,10\r\n12,9,2,5\r\n3,6,11,8\r\n,,,\r\n",
        "A tour of 3 x 4, found in 1900\n\n\"1\";\"4\";\"7\";\"10\"\n12\t9\t2\t5\n3-6-11-8\nTotal: 12",
        "3 x 4\n|a|b|c|d|\n|--|--|--|--|\n|1|4|7|10|\n|12|9|2|5|\n|3|6|11|8|\n# #",
        "{\"table\": [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]], \"closed\": false}",
        "[\n [\n  1, 4,\n  7, 10\n ],\n [12, 9,\n 2, 5],\n [3, 6, 11, 8]\n]",
        "1.0,4.0,7.0,10.0\n12.00 9.00 2.00 5.00\n3.6.11.8",
        "(0 3 6 9) (11 8 1 4) (2 5 10 7)",
        "I IV VII X\nxii ix ii v\nIII VI XI VIII",
        "१ ४ ७ १० ।\n१२ ९ २ ५ ।\n३ ६ ११ ८ ॥",
        "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2",
        "Moves\n1. Na3 2. Nc2 3. Na1 4. Nb3 5. Nd2 6. Nb1\n7. Nc3 8. Nd1 9. Nb2 10. Nd3 11. Nc1 12. Na2",
        "0,0 1,2 2,0 0,1 1,3 2,1\n0,2 2,3 1,1 0,3 2,2 1,0",
        "(1, 1), (2, 3), (3, 1), (1, 2), (2, 4), (3, 2), (1, 3), (3, 4), (2, 2), (1, 4), (3, 3), (2, 1)",
    ] {
        assert_eq!(read(text).as_deref(), Ok(GRID), "{text}");
    }
}

#[test]
fn every_numeral_reads_back() {
    let tour = Tour::named("ratnakara").unwrap();
    for (numerals, first_row) in [(Numerals::Roman, "  XXVI     XI   XXIV"), (Numerals::Devanagari, "२६ ११ २४  ५")]
    {
        let grid = tour.grid(numerals).to_string();
        assert!(grid.starts_with(first_row), "{grid}");
        assert_eq!(read(&grid), Ok(tour.to_string()));
    }
}

#[test]
fn the_first_fault_is_named() {
    for (text, fault) in [
        ("1 4 7 10\n12 9 2 6\n3 5 11 8", "step 4 at 0,1 to step 5 at 2,1 is not a move of the knight"),
        ("0 3 6 9\n11 8 1 5\n2 4 10 7", "step 3 at 0,1 to step 4 at 2,1 is not a move of the knight"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 5", "5 is repeated, at 1,3 and at 2,3"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 99999999999999999999", "there is a gap: no square has the number 8"),
        ("a3 c2 a1 c2", "step 4 repeats the square 1,2 of step 2"),
        ("a3 c2 a1", "the square 0,1 of the 3x3 board is never visited"),
        ("a3 c2 c1", "step 2 at 1,2 to step 3 at 2,2 is not a move of the knight"),
    ] {
        assert_eq!(read(text), Err(fault.into()));
    }
    assert!(Tour::from_path(1, 1, [(0, 1)]).unwrap().unwrap_err().to_string().contains("off the 1x1 board"));
}

#[test]
fn what_cannot_be_read_is_an_error_and_not_a_no() {
    for (text, kind, cause) in [
        ("", ErrorKind::InvalidInput, "no tour here"),
        ("# #\n# #", ErrorKind::InvalidInput, "no tour here"),
        ("1 4 7 10\n12 9 2\n3 6 11 8", ErrorKind::InvalidInput, "line 2 has 3 numbers"),
        ("1 4 7 1O\n12 9 2 5\n3 6 11 8", ErrorKind::InvalidInput, "line 1: `1O`"),
        ("1 4 7 10\n12 9 2 5 as in the old book\n3 6 11 8", ErrorKind::InvalidInput, "line 2: `as`"),
        ("0,0 0,0 4000000000,4000000000", ErrorKind::TooLarge, "the limit is"),
    ] {
        let error = Tour::read(text, &Piece::KNIGHT).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn holes_and_other_pieces_are_checked() {
    let is_closed = |text, piece| Tour::read(text, &piece).unwrap().unwrap().is_closed();
    assert!(is_closed("1 4 7\n6 # 2\n3 8 5", Piece::KNIGHT));
    assert!(is_closed("1 2\n4 3", Piece::WAZIR));
    assert!(!is_closed("1 2", Piece::WAZIR));
    assert!(!is_closed("1", Piece::KNIGHT));
}
