//! Classes and shortest routes, against their definitions.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use turanga_core::{Board, Classes, ErrorKind, Facts, Piece, Problem, Square, Tally, Task};
use turanga_oracle::{Case, Ground, Place, Stop};

fn bounded_cases(seed: u64) -> impl Iterator<Item = Case> {
    let mut rng = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(move || Case::random(&mut rng, 12))
        .filter(|case| matches!(case.ground, Ground::Bounded { .. }))
}

#[test]
fn five_by_five_has_the_published_matrix() {
    let classes = Classes::new(&Case::knight(5, 5).problem()).unwrap();
    let mut matrix = [[0; 5]; 5];
    for transition in classes.transitions() {
        matrix[transition.to][transition.from] = transition.moves;
    }
    assert_eq!(matrix, [[0, 1, 0, 0, 0], [8, 0, 2, 0, 0], [0, 2, 0, 4, 0], [0, 0, 2, 0, 2], [0, 0, 0, 2, 0]]);
    assert_eq!((classes.sizes(), classes.starts()), (&[1, 8, 8, 4, 4][..], &[1, 0, 0, 0, 0][..]));
}

/// Recolours every square by its own colour and its neighbours', until no new colour appears.
fn colours_by_definition(case: &Case) -> BTreeMap<Place, usize> {
    let squares = case.ground.squares();
    let is_end = |square| case.stop == Stop::At(square) || case.stop == Stop::AtStart && case.start == Some(square);
    let each_alone = case.stop == Stop::AtStart && case.start.is_none();
    let first = squares.iter().enumerate().map(|(index, &at)| (at, if each_alone { index } else { is_end(at).into() }));
    let mut colours: BTreeMap<Place, usize> = first.collect();
    loop {
        let mut names = BTreeMap::new();
        let recolour = |&(row, column): &Place| {
            let landings = case.moves.iter().filter_map(|(down, right)| case.ground.land((row + down, column + right)));
            let mut neighbours: Vec<usize> = landings.map(|square| colours[&square]).collect();
            neighbours.sort_unstable();
            let fresh = names.len();
            ((row, column), *names.entry((colours[&(row, column)], neighbours)).or_insert(fresh))
        };
        let finer = squares.iter().map(recolour).collect();
        if names.len() == colours.values().collect::<BTreeSet<_>>().len() {
            return finer;
        }
        colours = finer;
    }
}

#[test]
fn classes_are_the_coarsest_and_their_matrix_counts_the_walks() {
    for case in bounded_cases(3).take(300) {
        let classes = Classes::new(&case.problem()).unwrap();
        let colours = colours_by_definition(&case);
        let pairs =
            colours.iter().map(|(&(row, column), colour)| (classes.class_at(row as u64, column as u64), colour));
        assert_eq!(pairs.collect::<BTreeSet<_>>().len(), classes.sizes().len(), "{case:?}");
        assert_eq!(colours.values().collect::<BTreeSet<_>>().len(), classes.sizes().len(), "{case:?}");

        let mut walks: Vec<BigUint> = classes.starts().iter().map(|&starts| starts.into()).collect();
        for expected in case.counts(8) {
            match classes.tally() {
                Tally::Sum => assert_eq!(walks.iter().sum::<BigUint>(), expected, "{case:?}"),
                Tally::Entry(end) => assert_eq!(walks[end], expected, "{case:?}"),
                _ => assert_eq!(classes.sizes().len(), colours.len()),
            }
            assert!(walks[classes.reachable()..].iter().all(|walks| *walks == BigUint::ZERO));
            let mut next = vec![BigUint::ZERO; walks.len()];
            for transition in classes.transitions() {
                next[transition.to] += &walks[transition.from] * transition.moves;
            }
            walks = next;
        }
    }
}

#[test]
fn shortest_lengths_are_those_of_the_first_walks_to_arrive() {
    for case in bounded_cases(4).take(1500) {
        let (Some(_), Stop::At(end)) = (case.start, case.stop) else { continue };
        let arrival = case.fields().take(case.ground.squares().len()).position(|walks| walks.contains_key(&end));
        assert_eq!(
            Facts(&case.problem()).model().distance(&Task::default()),
            Ok(arrival.map(|steps| steps as u64)),
            "{case:?}"
        );
    }
}

#[test]
fn shortest_lengths_on_boards_too_large_to_search() {
    let length = |board: &str, piece: Piece, (row, column)| {
        let problem = Problem::builder(board.parse().unwrap()).piece(piece).start(Square::TopLeft);
        Facts(&problem.end(Square::At(row, column)).build().unwrap()).model().distance(&Task::default())
    };
    assert_eq!(length("infinite", Piece::KNIGHT, (1, 1)), Ok(Some(2)));
    assert_eq!(length("quarter-plane", Piece::KNIGHT, (1, 1)), Ok(Some(4)));
    assert_eq!(length("10^18", Piece::KNIGHT, (300, 300)), Ok(Some(200)));
    assert_eq!(length("half-plane", Piece::CAMEL, (0, 1)), Ok(None));
    assert_eq!(length("infinite", Piece::parse_moves("0,1 1,0").unwrap(), (-1, 5)), Ok(None));
    assert_eq!(length("infinite", Piece::KING, (1 << 40, 1 << 40)).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_detour_beyond_the_first_box_is_found() {
    let drawing = format!("{}...\n", ".#.\n".repeat(60));
    let maze = Problem::builder(Board::mask(drawing).unwrap()).piece(Piece::WAZIR).start(Square::TopLeft);
    assert_eq!(Facts(&maze.end(Square::TopRight).build().unwrap()).model().distance(&Task::default()), Ok(Some(122)));
}
