//! The stencil's contract, read literally by the simplest possible engine, gives the textbook counts.

use std::collections::HashMap;

use turanga_core::{
    Batch, Board, Engine, Initial, Monitor, Output, Piece, Point, Price, Problem, Provenance, Residues, Result, Square,
    Stencil, Stencils,
};
use turanga_oracle::{Case, Ground, Stop, assert_counts, assert_map, assert_segments};

/// Overwrites the values of two steps ago, as the real engines do, so that stale values would show.
struct Literal;

impl Literal {
    fn residues(stencil: &Stencil, modulus: u64, state: Option<&Vec<u64>>) -> Vec<u64> {
        let mut planes = [HashMap::<Point, u64>::new(), HashMap::new()];
        for square in stencil.region().squares().filter(|&square| !stencil.is_hole(square)) {
            if [Initial::Everywhere, Initial::Square(square)].contains(&stencil.initial()) {
                planes[0].insert(square, 1);
            }
        }
        planes[0].extend(stencil.initial_squares().zip(state.into_iter().flatten().copied()));
        let (read_out, mut sums) = (stencil.read_out(), Vec::new());
        for step in 0..=stencil.steps() {
            let plane = step as usize % 2;
            for square in stencil.live(step, 2).squares().filter(|&square| step > 0 && !stencil.is_hole(square)) {
                assert!(stencil.region().contains(square));
                if stencil.colouring().is_live(step, square) {
                    let sources = stencil.moves().iter().filter_map(|&step| stencil.source(square - step));
                    let sum = sources.filter_map(|source| planes[1 - plane].get(&source)).sum::<u64>();
                    let taken =
                        planes[plane].get(&square).map_or(0, |old| u64::from(stencil.shift(step)) * (modulus - old));
                    planes[plane].insert(square, (sum + taken) % modulus);
                }
            }
            let terms =
                read_out.iter().filter_map(|(square, weight)| Some(planes[plane].get(square)? * u64::from(*weight)));
            sums.push(terms.sum::<u64>() % modulus);
        }
        let last = &planes[stencil.steps() as usize % 2];
        let field = stencil.field_squares().map(|square| last.get(&square).copied().unwrap_or(0));
        match stencil.output() {
            Output::Sums => sums,
            Output::Field => field.collect(),
            Output::SumsAndField => sums.into_iter().chain(field).collect(),
        }
    }
}

impl Engine for Literal {
    fn provenance(&self) -> Provenance {
        Provenance::new("cpu", "literal")
    }

    fn prime_bits(&self) -> u32 {
        30
    }

    fn batch_size(&self, _: &Stencil) -> usize {
        1
    }

    fn price(&self, _: &Stencil, _: usize) -> Price {
        Price::default()
    }

    fn run(&self, batches: &[Batch<'_>], _: Monitor<'_>) -> Result<Vec<Residues>> {
        let run = |batch: &Batch<'_>| {
            let residues = |(index, &modulus)| Self::residues(batch.stencil, modulus, batch.state.get(index));
            batch.moduli.iter().enumerate().map(residues).collect()
        };
        Ok(batches.iter().map(run).collect())
    }
}

#[test]
fn random_stencils_give_the_textbook_counts_and_maps() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let (case, steps) = (Case::random(&mut rng, 14), rng.u64(0..9));
        assert_counts(&Literal, &case, steps, &[1_000_000_007]);
        assert_map(&Literal, &case, steps, &[1_000_000_007]);
        assert_segments(&Literal, &case, steps, &[1_000_000_007], &mut rng);
    }
}

#[test]
fn boards_far_larger_than_the_reach_from_every_square() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..150 {
        let case = Case { start: None, stop: Stop::Anywhere, ..Case::random(&mut rng, 30) };
        if matches!(case.ground, Ground::Bounded { .. }) {
            assert_counts(&Literal, &case, rng.u64(0..4), &[1_000_000_007]);
        }
    }
}

fn stencil(board: &str, piece: Piece, start: Square, steps: u64) -> Stencil {
    let problem = Problem::builder(board.parse().unwrap()).piece(piece).start(start).build().unwrap();
    Stencils::new(&problem, steps).unwrap().part(0).unwrap().stencil
}

#[test]
fn symmetry_and_colour_are_detected() {
    let gessel = Piece::parse_moves("1,0 -1,0 1,1 -1,-1").unwrap();
    let problems = [
        ("101", Piece::KNIGHT, Square::Centre, 8, 0.5),
        ("101x51", Piece::KNIGHT, Square::Centre, 4, 0.5),
        ("101", Piece::KING, Square::Centre, 8, 1.0),
        ("101", Piece::CAMEL, Square::Centre, 8, 0.25),
        ("101", gessel, Square::Centre, 1, 0.5),
        ("quarter-plane", Piece::parse_moves("1,0 0,1 -1,-1").unwrap(), Square::TopLeft, 2, 1.0),
        // Run backward, from every square, the walk has all of the board's symmetry.
        ("100", Piece::KNIGHT, Square::At(3, 40), 8, 1.0),
    ];
    for (board, piece, start, symmetries, density) in problems {
        let stencil = stencil(board, piece, start, 1000);
        assert_eq!((stencil.fold().order(), stencil.colouring().density()), (symmetries, density), "{board}");
    }
}

#[test]
fn only_squares_within_reach_are_held() {
    let near_a_corner = stencil("10^18", Piece::KNIGHT, Square::At(1, 5), 10);
    assert!(near_a_corner.region().squares().count() <= 22 * 26);

    let returning = Problem::builder(Board::INFINITE).end(Square::Centre).build().unwrap();
    let region = Stencils::new(&returning, 100).unwrap().part(0).unwrap().stencil.region().clone();
    assert!(region.squares().count() <= 101 * 102 / 2, "an eighth of the squares within 50 moves");
}

#[test]
fn the_estimate_of_work_is_close() {
    let stencil = stencil("301", Piece::KNIGHT, Square::Centre, 400);
    assert!((stencil.updates() / stencil.exact_updates() as f64 - 1.0).abs() < 0.03);
}
