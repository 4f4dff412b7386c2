use turanga_core::Piece;
use turanga_tour::Tour;

fn lower_half(name: &str, description: &str, is_closed: bool) -> String {
    let half = Tour::named(name).unwrap();
    let [only] = &half.doublings().unwrap()[..] else { panic!("{name} doubles in one way") };
    assert_eq!((only.to_string().as_str(), only.tour().is_closed()), (description, is_closed));
    only.tour().to_string().strip_prefix(&half.to_string()).unwrap().to_owned()
}

/// After G. S. S. Murthy, Resonance 25(8), 2020.
#[test]
fn the_historical_tours_double_as_published() {
    assert!(lower_half("rudrata", "a copy below, shifted", false).starts_with("33 62 41 52 35 56 43 58\n"));
    assert!(lower_half("Ratnakara", "a copy below, turned half round", true).starts_with("50 47 64 33 60 45 54 35\n"));
}

#[test]
fn rudratas_tour_with_steps_30_and_32_exchanged_does_not_double() {
    let grid = Tour::named("rudrata").unwrap().to_string().replace("30", "_").replace("32", "30").replace('_', "32");
    assert_eq!(Tour::read(grid, &Piece::KNIGHT).unwrap().unwrap().doublings().unwrap(), []);
}

#[test]
fn a_tall_half_doubles_sideways() {
    let turned = Tour::from_path(8, 4, Tour::named("rudrata").unwrap().path().map(|(row, column)| (column, row)));
    let doublings = turned.unwrap().unwrap().doublings().unwrap();
    assert_eq!(
        (doublings[0].to_string().as_str(), doublings[0].tour().size()),
        ("a copy to the right, shifted", (8, 8))
    );
}
