//! The module `tour`. Counts are from the OEIS (oeis.org, CC BY-SA 4.0).

use std::ops::ControlFlow::{Break, Continue};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use turanga::tour::{Doubling, Historical, NoTour, Numerals, Tour, Tours};
use turanga::{Board, ErrorKind, Piece, Square};

const RING: &str = "1 4 7\n6 # 2\n3 8 5\n";

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

#[test]
fn settings_choose_what_is_counted_and_listed() {
    for (source, tours, size, count) in [
        ("A169696", Tours::new(), "3x4", 8u32),
        ("A165134", Tours::new().directed(true), "5", 1728),
        ("A165134", Tours::new().start(Square::TopLeft), "5", 304),
        ("A165134", Tours::new().end(Square::BottomRight), "5", 304),
        ("A070030", Tours::new().closed(true), "3x10", 16),
        ("A003763", Tours::new().piece(Piece::WAZIR).closed(true), "4", 6),
    ] {
        assert_eq!(tours.count(&board(size)), Ok(count.into()), "{source}");
        assert_eq!(tours.all(&board(size)).unwrap().map(Result::unwrap).count(), count as usize, "{source}");
    }
    let counts = Tours::new().counts(&[board("4x5"), board("4x6")], |_| Continue(()));
    assert_eq!(counts, Ok([82u32, 744].map(Into::into).to_vec()));
}

#[test]
fn a_tour_is_found_or_there_is_a_reason() {
    let find =
        |seed| Tours::new().start(Square::Chess(3, 3)).closed(true).seed(seed).find(&board("8x9")).unwrap().unwrap();
    let tour = find(0);
    assert_eq!(
        (tour.size(), tour.path().next(), tour.number(5, 2), tour.is_closed()),
        ((8, 9), Some((5, 2)), Some(1), true)
    );
    assert!(tour == find(0) && tour != find(1));
    assert!(Tours::new().closed(true).find(&board("4x9")).unwrap().unwrap_err().to_string().contains("Schwenk"));
}

#[test]
fn limits_are_errors_of_their_own_kind() {
    let hurried = Tours::new().piece(Piece::ZEBRA).time_limit(Duration::ZERO);
    assert_eq!(hurried.find(&board("20")).unwrap_err().kind(), ErrorKind::GaveUp);
    assert_eq!(Tours::new().memory(1000).count(&board("5x9")).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn every_long_call_can_be_cancelled() {
    let errors = [
        Tours::new().find_with_progress(&board("400"), |_| Break(())).err(),
        Tours::new().piece(Piece::ZEBRA).find_with_progress(&board("20"), |_| Break(())).err(),
        Tours::new().all_with_progress(&board("5"), |_| Break(())).unwrap().find_map(Result::err),
        Tours::new().counts(&[board("5")], |_| Break(())).err(),
        // While the path is checked, a stop must not look like a fault in it.
        Tours::new()
            .find_with_progress(&board("400"), |share| if share < 0.7 { Continue(()) } else { Break(()) })
            .err(),
    ];
    assert_eq!(errors.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::Cancelled); 5]);
}

#[test]
fn a_tour_is_read_checked_and_written() {
    let ring = Tour::read(RING, &Piece::KNIGHT).unwrap().unwrap();
    assert_eq!((ring.to_string().as_str(), ring.number(1, 1), ring.number(3, 0)), (RING, None, None));
    assert_eq!((ring.board(), ring.board().squares()), (Board::mask("...\n.#.\n...").unwrap(), Some(8)));
    assert_eq!(ring.grid("devanagari".parse().unwrap()).to_string(), "१ ४ ७\n६ # २\n३ ८ ५\n");
    assert_eq!(Tour::read_all([RING, RING].join("\n"), &Piece::KNIGHT), Ok(vec![Ok(ring.clone()); 2]));
    assert_eq!(Board::mask_with_hole("000\n010\n000", "1"), Ok(ring.board()));
    assert_eq!(Numerals::Roman.write(14), "XIV");

    assert!(ring.with_piece(&"knight+king".parse().unwrap()).unwrap().is_ok());
    assert!(ring.with_piece(&Piece::KING).unwrap().unwrap_err().to_string().contains("not a move of the king"));
    assert!(Tour::from_path(3, 3, ring.path()).unwrap().unwrap_err().to_string().contains("1,1"));
}

#[test]
fn the_historical_tours_double() {
    let names: Vec<_> = Historical::all().map(|known| (known.name(), known.title())).collect();
    assert_eq!(names, [("rudrata", "Rudrata's tour"), ("ratnakara", "Ratnakara's tour")]);
    let known = Historical::named("Ratnakara").unwrap();
    assert!(known.source().contains("Haravijaya") && known.tour().to_string().starts_with("26 11 24  5 20  9 30  7\n"));
    assert_eq!((Tour::named("ratnakara"), Tour::named("euler")), (Some(known.tour()), None));

    let whole = &known.tour().doublings().unwrap()[0];
    assert_eq!((whole.to_string().as_str(), whole.tour().board()), ("a copy below, turned half round", board("8")));
}

#[test]
fn values_cross_threads_and_panics() {
    fn shared<T: Send + Sync + UnwindSafe + RefUnwindSafe>(value: T) -> T {
        value
    }
    let values =
        shared((Tours::new().all(&board("3x4")).unwrap(), Tours::new(), None::<(Doubling, NoTour, Historical)>));
    assert_eq!(
        std::thread::spawn(|| {
            let values = values;
            values.0.count()
        })
        .join()
        .unwrap(),
        8
    );
}
