use turanga_core::{ErrorKind, Piece, Task};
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
        "    a  b  c  d\n3 | 1  4  7 10 | 3\n2 |12  9  2  5 | 2\n1 | 3  6 11  8 | 1",
        ",0,1,2,3\n0,1,4,7,10\n1,12,9,2,5\n2,3,6,11,8",
        "A 1 4 7 10\nB 12 9 2 5\nC 3 6 11 8\n-----\n1 2 3 4",
        "     [,1] [,2] [,3] [,4]\n[1,] 1 4 7 10\n[2,] 12 9 2 5\n[3,] 3 6 11 8",
        "Row 1: 1 4 7 10\nRow 2: 12 9 2 5\nRow 3: 3 6 11 8",
        "3 4\n+--+--+--+--+\n| 1| 4| 7|10|\n+--+--+--+--+\n|12| 9| 2| 5|\n+--+--+--+--+\n| 3| 6|11| 8|\n2024-01-05",
        "Tour from a3 to a2\n1 - 4 - 7 - 10\n\n12 - 9 - 2 - 5\n\n3 - 6 - 11 - 8",
        "\\begin{tabular}{|c|c|c|c|}\n1 & 4 & 7 & 10 \\\\ \\hline\n12 & 9 & 2 & 5 \\\\\n3 & 6 & 11 & 8\n\\end{tabular}",
        "board = array([[ 1.,  4.,  7., 10.],\n  [12.,  9.,  2.,  5.],\n  [ 3.,  6., 11.,  8.]])",
        "a3-c2, c2-a1, a1-b3, b3-d2, d2-b1, b1-c3\nc3-d1, d1-b2, b2-d3, d3-c1, c1-a2",
        "a3c2 c2a1 a1b3 b3d2 d2b1 b1c3 c3d1 d1b2 b2d3 d3c1 c1a2",
        "A tour from a3:\nThe knight goes a3, c2, a1, b3, d2, b1,\nthen c3, d1, b2, d3 and c1,\nending on a2.",
        "0 6 8 1\n7 9 2 11\n5 3 10 4",
        "1/1 2/3 3/1 1/2 2/4 3/2\n1/3 3/4 2/2 1/4 3/3 2/1",
        "path = [(0, 0), (1, 2), (2, 0), (0, 1), (1, 3), (2, 1),\n  (0, 2), (2, 3), (1, 1), (0, 3), (2, 2), (1, 0)]",
        "int p[12][2] = {{0,0},{1,2},{2,0},{0,1},{1,3},{2,1},{0,2},{2,3},{1,1},{0,3},{2,2},{1,0}};",
        "step,row,column\n1,0,0\n2,1,2\n3,2,0\n4,0,1\n5,1,3\n6,2,1\n7,0,2\n8,2,3\n9,1,1\n10,0,3\n11,2,2\n12,1,0",
        "3 4\n\n0 0\n1 2\n2 0\n0 1\n1 3\n2 1\n0 2\n2 3\n1 1\n0 3\n2 2\n1 0",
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
        ("a3 c2 a1 c2", "step 4 repeats the square c2 of step 2"),
        ("route = a3 c2 a1 b3 d2 c3", "step 5 at d2 to step 6 at c3 is not a move of the knight"),
        ("a3 c2 a1", "the square b3 of the 3x3 board is never visited"),
        ("a3 c2 c1", "step 2 at c2 to step 3 at c1 is not a move of the knight"),
        ("a5 c4 c3", "step 2 at c4 to step 3 at c3 is not a move of the knight"),
        ("(1,1) (2,3) (3,1) (1,2) (2,2)", "step 4 at 1,2 to step 5 at 2,2 is not a move of the knight"),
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
        ("1 4 7 10\n12 9 2 5\n3 6 11", ErrorKind::InvalidInput, "line 3 has 3 numbers"),
        ("1 4 7 1O\n12 9 2 5\n3 6 11 8", ErrorKind::InvalidInput, "line 1: `1O`"),
        ("1 4 7 10\n12 9 2 5 as in the old book\n3 6 11 8", ErrorKind::InvalidInput, "line 2: `as`"),
        ("1 4 7 10\n12 9 2 5\n3 6 11 8\n13 16", ErrorKind::InvalidInput, "line 4 has 2 numbers"),
        ("5 40 77\n12 9 200\n3 61 18", ErrorKind::InvalidInput, "far from 1 to 9"),
        ("0 1\n1 8\n2 24\n3 128\n4 480", ErrorKind::InvalidInput, "0,1 1,8 2,24"),
        ("1 4 7 10 12 9 2 5 3 6 11 8", ErrorKind::InvalidInput, "line 1: 1 4 7 10 12"),
        ("The knight starts on a1 and ends on h8.", ErrorKind::InvalidInput, "a1 h8"),
        ("From a3: a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2", ErrorKind::InvalidInput, "a3 a3 c2"),
        ("Tour from b3\na3 c2 a1 b3 d2", ErrorKind::InvalidInput, "b3 a3 c2"),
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

#[test]
fn holes_rows_and_cycles_have_many_spellings() {
    for mark in ["#", "-", "--", ".", "0", "-1", "X", "*", "None", ""] {
        assert_eq!(read(&format!("1,4,7\n6,{mark},2\n3,8,5")).as_deref(), Ok("1 4 7\n6 # 2\n3 8 5\n"), "{mark}");
    }
    let query = turanga_tour::Query::default();
    let tour = query.find(&Task::default(), &"5".parse().unwrap(), 0, turanga_tour::TIME_LIMIT).unwrap().unwrap();
    assert_eq!(read(&tour.to_string().replace('\n', " ")), Ok(tour.to_string()));
    assert_eq!(read("0 3 6\n5 -1 1\n2 7 4").as_deref(), Ok("1 4 7\n6 # 2\n3 8 5\n"));
    assert_eq!(read("1 4 7 10\n8 11 2 5\n3 6 9").as_deref(), Ok(" 1  4  7 10\n 8 11  2  5\n 3  6  9  #\n"));
    assert_eq!(read("1 -\n- -\n- 2").as_deref(), Ok("1 #\n# #\n# 2\n"));
    for text in ["a2 -> b2 -> b1 -> a1 -> a2", "a2-b2 b2-b1 b1-a1 a1-a2"] {
        assert_eq!(Tour::read(text, &Piece::WAZIR).unwrap().unwrap().to_string(), "1 2\n4 3\n", "{text}");
    }
}

#[test]
fn only_the_user_can_say_that_most_cells_are_holes() {
    let with_hole = |text: &str, hole| {
        let answer = Tour::read_all_with_hole(text, &Piece::KNIGHT, hole).unwrap().remove(0);
        answer.map(|tour| tour.to_string()).map_err(|fault| fault.to_string())
    };
    for mark in ["0", "-1"] {
        let text = "1 ? ?\n? ? 2\n3 ? ?".replace('?', mark);
        assert!(Tour::read(&text, &Piece::KNIGHT).unwrap_err().to_string().contains(&format!("cells are {mark},")));
        assert_eq!(with_hole(&text, mark).as_deref(), Ok("1 # #\n# # 2\n3 # #\n"));
        assert_eq!(with_hole(&text, "#"), Err("the square 0,1 of the 3x3 board is never visited".into()));
    }
    for mark in ["?", "o", "99", "."] {
        assert_eq!(with_hole(&format!("1 4 7\n6 {mark} 2\n3 8 5"), mark).as_deref(), Ok("1 4 7\n6 # 2\n3 8 5\n"));
    }
    assert!(Tour::read_all_with_hole("a1 c2", &Piece::KNIGHT, "0").is_err());
}

#[test]
fn a_text_may_hold_several_tours() {
    let (broken, list) = ("1 4 7 10\n12 9 2 6\n3 5 11 8\n", "a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2");
    let half = Tour::named("rudrata").unwrap();
    let whole = half.doublings().unwrap()[0].tour().to_string();
    for (text, expected) in [
        (format!("{GRID}\n{broken}\n{half}\n{GRID}"), &[true, false, true, true][..]),
        (format!("Tour 1 of 2\n{GRID}Tour 2 of 2\n{GRID}"), &[true, true]),
        (format!("1\n{GRID}\n2\n{GRID}"), &[true, true]),
        ("[[[1,4,7],[6,null,2],[3,8,5]],[[1,6,3],[4,null,8],[7,2,5]]]".into(), &[true, true]),
        (format!("{list}\n{}\n{list}", list.replace("c2 a1", "a1 c2")), &[true, false, true]),
        (format!("{0}\n\n{0}", list.replace(' ', "\n")), &[true, true]),
        // Its first half is a tour too.
        (whole.replace('\n', "\n\n"), &[true]),
    ] {
        let answers = Tour::read_all(&text, &Piece::KNIGHT).unwrap();
        assert_eq!(Vec::from_iter(answers.iter().map(Result::is_ok)), expected, "{text}");
    }
    assert!(Tour::read(format!("{GRID}\n{GRID}"), &Piece::KNIGHT).unwrap_err().to_string().contains("2 tours"));
}

#[test]
fn every_tour_reads_back_and_no_exchange_of_two_numbers_is_misread() {
    let (mut rng, mut tours) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..1000 {
        let case = crate::plain::Case::random(&mut rng);
        let query = case.query();
        let found = query.find(&Task::default(), &case.board(), 0, turanga_tour::TIME_LIMIT);
        let Ok(tour) = found.unwrap() else { continue };
        assert_eq!(Tour::read(tour.to_string(), &query.piece), Ok(Ok(tour.clone())), "{tour}");

        let (size, mut path) = (tour.size(), Vec::from_iter(tour.path()));
        let exchanged = [rng.usize(..path.len()), rng.usize(..path.len())];
        path.swap(exchanged[0], exchanged[1]);
        let cell = |place| path.iter().position(|&at| at == place).map_or("# ".into(), |step| format!("{} ", step + 1));
        let text: String = (0..size.0)
            .flat_map(|row| (0..size.1).map(move |column| cell((row, column))).chain(["\n".into()]))
            .collect();
        let is_tour = path.windows(2).all(|pair| case.is_move(pair[0], pair[1]));
        match Tour::read(&text, &query.piece) {
            Ok(answer) => assert_eq!(answer.is_ok(), is_tour, "{text}"),
            Err(_) => assert!(!is_tour && size.0.min(size.1) == 1, "{text}"),
        }
        tours += 1;
    }
    assert!(tours > 200, "{tours}");
}
