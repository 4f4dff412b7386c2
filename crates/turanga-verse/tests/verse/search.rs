//! The search against plain enumeration, and against boards that were read by a known tour.

use fastrand::Rng;
use turanga_core::Board;
use turanga_tour::{Place, Tour};
use turanga_verse::{Example, Matching, Script, Solutions, Verse};

const ONSETS: [&str; 16] = ["k", "g", "c", "j", "t", "dh", "n", "p", "bh", "m", "r", "ś", "ṣ", "tr", "sth", "kṣ"];
const VOWELS: [&str; 6] = ["a", "ā", "i", "ī", "u", "e"];

fn random_syllables(random: &mut Rng, count: usize, kinds: usize) -> Vec<String> {
    let mut syllable = || random.usize(..kinds);
    (0..count).map(|_| syllable()).map(|kind| format!("{}{}", ONSETS[kind / 6], VOWELS[kind % 6])).collect()
}

fn verse(syllables: &[String], board: &Board) -> Verse {
    Verse::read(syllables.join(" "), board, Some(Script::IAST)).unwrap()
}

fn paths(solutions: &Solutions) -> Vec<Vec<Place>> {
    let mut paths: Vec<Vec<Place>> = solutions.tours().map(|fit| fit.tour().path().collect()).collect();
    paths.sort();
    paths
}

/// Every tour that begins with `path`, in order, without any pruning.
fn enumerate(places: &[Place], path: &mut Vec<Place>, tours: &mut Vec<Vec<Place>>) {
    if path.len() == places.len() {
        tours.push(path.clone());
    }
    for &next in places {
        let is_move = path.last().is_none_or(|last| last.0.abs_diff(next.0) * last.1.abs_diff(next.1) == 2);
        if is_move && !path.contains(&next) {
            path.push(next);
            enumerate(places, path, tours);
            path.pop();
        }
    }
}

#[test]
fn the_nearest_tours_are_those_of_plain_enumeration() {
    let mut random = Rng::with_seed(1);
    let masks = ["..../..../..../..../....", "...../...../...../.....", "......./......./.......", "..../..../...."];
    let with_holes =
        [".../.#./...", "#.../..../..../....", "####/..../..../..../####", "#..../#..../#....", ".#/##/#."];
    for mask in masks.into_iter().chain(with_holes).chain(["..../..../..../....", "#./##", "."]) {
        let board = Board::mask(mask.replace('/', "\n")).unwrap();
        let cells =
            mask.split('/').enumerate().flat_map(|(row, line)| line.match_indices('.').map(move |(at, _)| (row, at)));
        let (places, mut tours): (Vec<Place>, _) = (cells.collect(), Vec::new());
        enumerate(&places, &mut Vec::new(), &mut tours);
        for kinds in [1, 2, 3, 5, 20].repeat(4) {
            let [first, second] = [(); 2].map(|()| random_syllables(&mut random, places.len(), kinds));
            let at = |place: &Place| &first[places.binary_search(place).unwrap()];
            let cost = |tour: &Vec<Place>| tour.iter().zip(&second).filter(|&(place, read)| at(place) != read).count();
            let least = tours.iter().map(cost).min();
            let nearest: Vec<_> = tours.iter().filter(|tour| Some(cost(tour)) == least).cloned().collect();

            let solutions = verse(&first, &board).solve(&verse(&second, &board), Matching::Exact).unwrap();
            assert_eq!(paths(&solutions), nearest, "{mask}");
            assert!(solutions.is_complete() && solutions.is_exact() == (least == Some(0)));
            assert!(solutions.tours().all(|fit| Some(fit.mismatches().len()) == least));
        }
    }
}

#[test]
fn one_repeated_syllable_fits_every_tour() {
    let verse: Verse = "nā".repeat(32).parse().unwrap();
    let solutions = verse.solve(&verse, Matching::Sound).unwrap();
    assert_eq!((solutions.tours().len(), solutions.is_complete()), (62176, true));

    let verse = Verse::read("nā".repeat(64), &"8".parse().unwrap(), None).unwrap();
    let solutions = verse.solve(&verse, Matching::Sound).unwrap();
    assert!(solutions.is_exact() && !solutions.is_complete());
}

#[test]
fn a_random_board_read_by_a_random_tour_is_solved_in_each_script() {
    let (mut random, board) = (Rng::with_seed(2), "4x8".parse().unwrap());
    let plain: Verse = "nā".repeat(32).parse().unwrap();
    let all = plain.solve(&plain, Matching::Sound).unwrap();
    let tours: Vec<Tour> = all.tours().step_by(97).map(|fit| fit.tour().clone()).collect();
    let scripts = "devanagari bengali gujarati odia tamil telugu kannada malayalam sinhala grantha sharada \
                   brahmi siddham newa iast iso15919 harvard-kyoto itrans slp1 velthuis wx loose";
    let scripts: Vec<Script> = scripts.split(' ').map(|name| name.parse().unwrap()).collect();
    for &script in scripts.iter().cycle().take(4 * scripts.len()) {
        let (first, tour) = (random_syllables(&mut random, 32, 96), random.choice(&tours).unwrap());
        let second: Vec<String> = tour.path().map(|(row, column)| first[8 * row + column].clone()).collect();
        assert_eq!(verse(&first, &board).along(tour).unwrap(), verse(&second, &board));

        let written = verse(&first, &board).in_script(script).unwrap().to_string();
        let solutions = written.parse::<Verse>().unwrap().solve(&verse(&second, &board), Matching::Sound).unwrap();
        assert!(solutions.is_exact() && solutions.tours().any(|fit| fit.tour() == tour), "{script}: {written}");
    }
}

#[test]
fn a_slip_is_found_on_the_whole_board() {
    let (mut random, board) = (Rng::with_seed(3), "8".parse().unwrap());
    let tour = Tour::named("rudrata").unwrap().doublings().unwrap()[0].tour().clone();
    for kinds in [4, 12, 90] {
        let first = random_syllables(&mut random, 64, kinds);
        let mut second: Vec<String> = tour.path().map(|(row, column)| first[8 * row + column].clone()).collect();
        for slips in [vec![], vec![40]] {
            slips.iter().for_each(|step| second[step - 1] = "ho".into());
            let solutions = verse(&first, &board).solve(&verse(&second, &board), Matching::Sound).unwrap();
            let fit = solutions.tours().find(|fit| *fit.tour() == tour).unwrap();
            assert_eq!(fit.mismatches().iter().map(|slip| slip.step()).collect::<Vec<_>>(), slips);
        }
    }
}

#[test]
fn the_classical_verses_have_their_known_tours() {
    for (name, count, tour, steps) in [
        ("desika", 2, "rudrata", vec![]),
        ("rudrata", 2, "rudrata", vec![]),
        ("ratnakara", 1, "ratnakara", vec![5, 20, 32]),
    ] {
        let example = Example::named(name).unwrap();
        let solutions = example.board().solve(&example.reading(), Matching::Sound).unwrap();
        let fit = solutions.traditional().unwrap();
        assert_eq!((solutions.tours().len(), fit.tour()), (count, &Tour::named(tour).unwrap()));
        assert_eq!(fit.mismatches().iter().map(|slip| slip.step()).collect::<Vec<_>>(), steps);
    }
}
