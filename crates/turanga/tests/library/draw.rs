//! The module `draw`.
#![cfg(feature = "draw")]

use turanga::draw::{ClassesPicture, MapPicture, Rgb, TourPicture, class_colour};
use turanga::tour::{Numerals, Tour, Tours};
use turanga::{Board, Classes, Counter, ErrorKind, Piece, Problem};

const TITLE: &str = "<b> & ā";

fn knight_on(side: u64) -> Problem {
    Problem::builder(Board::square(side).unwrap()).build().unwrap()
}

#[track_caller]
fn assert_shows(markup: &str, texts: &[&str]) {
    for text in texts.iter().chain(&["&lt;b&gt; &amp; ā"]) {
        assert!(markup.contains(&format!(">{text}</")), "{text} is not in {markup}");
    }
}

#[test]
fn a_map_shows_its_counts() {
    let map = Counter::new().map(&Problem::builder(Board::INFINITE).build().unwrap(), 2).unwrap();
    let picture = MapPicture::new(&map).title(TITLE);
    assert_shows(&picture.svg().unwrap(), &["8", "-4", "Linear scale"]);
    assert_shows(&picture.clone().log(true).svg().unwrap(), &["Logarithmic scale"]);
    let png = picture.png().unwrap();
    assert!(png.starts_with(b"\x89PNG") && png.windows(TITLE.len()).any(|bytes| bytes == TITLE.as_bytes()));
}

#[test]
fn classes_keep_their_colours_in_both_formats() {
    let classes = Classes::new(&knight_on(5)).unwrap();
    let picture = ClassesPicture::new(&classes).title(TITLE);
    let (svg, dot, colour) = (picture.svg().unwrap(), picture.dot().to_string(), class_colour(4).to_string());
    assert_shows(&svg, &["0 → 1: 8", "class 4, size 4"]);
    assert!(dot.contains("0 -> 1 [label=8]") && dot.contains(&colour) && svg.contains(&colour));
    assert_eq!((classes.board_size(), Rgb(0, 0, 0).text_colour()), ((5, 5), Rgb(255, 255, 255)));

    let many = Classes::new(&knight_on(41)).unwrap();
    assert_eq!(ClassesPicture::new(&many).svg().unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(ClassesPicture::new(&many).dot().to_string().matches("->").count(), many.transitions().len());
}

#[test]
fn a_tour_is_drawn_within_limits() {
    let tour = Tour::named("rudrata").unwrap();
    let picture = TourPicture::new(&tour).title(TITLE).subtitle("Open").numerals(Numerals::Roman);
    assert_shows(&picture.svg().unwrap(), &["Open", "XXXII"]);
    assert_eq!(picture.animated_svg().unwrap().matches("<animate ").count(), 31);
    assert!(picture.png().unwrap().starts_with(b"\x89PNG"));
    assert_eq!(picture.numerals(Numerals::Devanagari).png().unwrap_err().kind(), ErrorKind::InvalidInput);

    let large = Tours::new().find(&Board::square(51).unwrap()).unwrap().unwrap();
    let picture = TourPicture::new(&large);
    assert_eq!((picture.svg().is_ok(), picture.animated_svg().unwrap_err().kind()), (true, ErrorKind::TooLarge));
    assert_eq!(picture.numerals(Numerals::Roman).svg().unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn a_faulty_tour_is_drawn_with_its_fault() {
    const RED: &str = "#c23d4f";
    // The squares that are filled or ringed with red, and the illegal moves.
    let marks = |svg: &str| {
        (svg.matches(&format!("fill=\"{RED}\"/>")).count(), svg.matches(&format!("stroke=\"{RED}\"")).count())
    };
    for (text, reason, label, expected) in [
        ("1 4 7 10\n12 9 2 6\n3 5 11 8", "Step 4 at 0,1 to step 5 at 2,1", "12", (2, 2)),
        ("0 3 6 9\n11 8 1 5\n2 4 10 7", "Step 3 at 0,1 to step 4 at 2,1", "0", (2, 2)),
        ("1 4 7\n6 # 2\n3 9 5", "There is a gap", "9", (2, 0)),
        ("1 4 7\n6 # 2\n3 7 5", "7 is repeated", "7", (2, 0)),
        ("a3 c2 a1 c2", "Step 4 repeats the square c2", "2,4", (1 + 6, 0)),
        ("a3 c2 a1", "The square b3 of the 3x3", "3", (6, 0)),
    ] {
        let answer = Tour::read(text, &Piece::KNIGHT).unwrap().unwrap_err();
        let svg = TourPicture::faulty(&answer).unwrap().title(TITLE).svg().unwrap();
        assert_shows(&svg, &[label]);
        assert_eq!((svg.contains(reason), marks(&svg)), (true, expected), "{text}");
    }

    let standing = Tour::from_path(3, 3, std::iter::repeat((0, 0))).unwrap().unwrap_err();
    assert!(!TourPicture::faulty(&standing).unwrap().animated_svg().unwrap().contains("NaN"));
    let unsolvable = Tours::new().find(&Board::square(4).unwrap()).unwrap().unwrap_err();
    assert_eq!(TourPicture::faulty(&unsolvable).unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[cfg(feature = "verse")]
#[test]
fn a_verse_is_drawn_with_its_mismatches() {
    use turanga::draw::VersePicture;
    use turanga::verse::{Example, Matching};

    let example = Example::named("ratnakara").unwrap();
    let (verse, reading) = (example.board(), example.reading());
    let solutions = verse.solve(&reading, Matching::Sound).unwrap();
    let fit = solutions.traditional().unwrap();
    let picture = VersePicture::new(&verse, fit.tour()).title(TITLE);
    assert_shows(&picture.svg().unwrap(), &["भा", "32"]);
    let picture = VersePicture::solved(&solutions, fit.tour()).title(TITLE);
    assert_shows(&picture.svg().unwrap(), &["Step 20: the board has त, and the verse has त्र"]);
    let page = picture.note("After Murthy").html().unwrap();
    assert_shows(&page, &["After Murthy", "त्र"]);
    assert_eq!(page.matches("<li class=\"wrong\"").count(), 3);

    let other = Tours::new().find(&Board::square(5).unwrap()).unwrap().unwrap();
    assert_eq!(VersePicture::new(&verse, &other).svg().unwrap_err().kind(), ErrorKind::InvalidInput);

    let unfinished = |rows| Tour::from_path(rows, 8, [(0, 0), (1, 2)]).unwrap().unwrap_err();
    let answer = unfinished(4);
    let picture = VersePicture::faulty(&verse, &answer).unwrap().title(TITLE);
    assert_shows(&picture.svg().unwrap(), &["The square 0,1 of the 4x8 board is never visited", "द्यु"]);
    assert!(picture.html().is_err() && VersePicture::faulty(&verse, &unfinished(5)).is_err());
}
