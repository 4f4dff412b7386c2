//! Walks in any dimension, and their projections, against the textbook count.

use fastrand::Rng;
use turanga_core::stencil::Modulo;
use turanga_core::{Batch, End, Engine, Facts, Parts, Piece, Problem};
use turanga_cpu::CpuEngine;
use turanga_oracle::{Finish, LatticeCase, Space, Trial, assert_any_length, assert_lattice, rook_returns};

use crate::oracle::{assert_limbs, engines, moduli};

/// One for lazy reduction, one for eager, a small one, and the least.
const MODULI: [u64; 4] = [(1 << 51) - 129, (1 << 63) - 25, 1_000_000_007, 1];

#[test]
fn random_problems_agree_with_the_textbook() {
    let mut random = Rng::with_seed(15);
    let (cases, mut finite) = (600, 0);
    for round in 0..cases {
        let ((case, steps), engines) = (LatticeCase::random(&mut random), engines(&mut random));
        let engine = &engines[round % engines.len()];
        assert_lattice(engine, &case, steps, &if round % 4 == 0 { moduli(&mut random) } else { MODULI.into() });
        assert_limbs(engine, &case, steps, random.u64(..900), &mut random);
        finite += usize::from(assert_any_length(engine, &case, &MODULI));
    }
    assert!(finite > cases / 20, "only {finite} cases had finitely many walks");
}

#[test]
fn random_projections_agree_with_the_textbook() {
    let (mut random, mut projected) = (Rng::with_seed(22), 0);
    for round in 0..400 {
        let ((case, steps), engines) = (LatticeCase::random_for_projection(&mut random), engines(&mut random));
        let (engine, Some(trial)) = (&engines[round % engines.len()], Trial::new(&case, steps).projected()) else {
            continue;
        };
        trial.assert_residues(engine, &moduli(&mut random));
        trial.varied(&mut random).assert_residues(engine, &moduli(&mut random));
        assert_limbs(engine, &case, steps, random.u64(..900), &mut random);
        projected += 1;
    }
    assert!(projected > 250, "only {projected} cases had a projection");
}

/// These run long enough for several blocks, and for limbs to carry from group to group on every face.
#[test]
fn long_projections_pass_walls_at_once_and_in_turn() {
    let mut random = Rng::with_seed(23);
    let case = |space: &Space, start: &[i64], moves: &[[i64; 2]]| LatticeCase {
        space: space.clone(),
        region: None,
        moves: moves.iter().map(|by| (by.into(), 1 + by[0].unsigned_abs() * 8)).collect(),
        piece: None,
        start: Some(start.into()),
        finish: Finish::Anywhere,
    };
    let board = Space::Box { sides: vec![23, 31], wrapped: 0, holes: [].into() };
    let in_turn = [[-1, 0], [0, -1], [1, 1]];
    let at_once = [[-1, -1], [1, 0], [0, 1]];
    let both_ways = [[-1, 0], [1, 0], [0, -1], [0, 1]];
    for moves in [&in_turn[..], &at_once, &both_ways] {
        for (space, start, steps) in [(&Space::Orthant, [0, 0], 70), (&board, [11, 15], 190), (&board, [0, 9], 190)] {
            for engine in engines(&mut random) {
                let case = case(space, &start, moves);
                Trial::new(&case, steps)
                    .projected()
                    .unwrap()
                    .varied(&mut random)
                    .assert_residues(&engine, &moduli(&mut random));
                assert_limbs(&engine, &case, steps, 300, &mut random);
            }
        }
    }
}

/// The counts modulo the first modulus.
fn counts(parts: &Parts) -> Vec<u64> {
    let (ring, mut totals) = (Modulo(MODULI[0]), Vec::new());
    for part in (0..parts.count()).map(|index| parts.part(index).unwrap()) {
        let mut values = part.stencil.first_values(ring);
        let output = CpuEngine::default().run(&[Batch::new(&part.stencil, &MODULI[..1])], &|_| Ok(())).unwrap();
        part.stencil.extend_values(ring, &mut values, output.concat().concat());
        part.add_to(ring, &mut totals, values);
    }
    totals
}

/// These are large enough for steps to pass together and for threads to share one. With moves that are a product, the
/// walks in the octant are three walks on a half-line.
#[test]
fn large_octants_are_powers_of_the_half_line() {
    const STEPS: usize = 70;
    let modulus = u128::from(MODULI[0]);
    let on_half_line = |moves: &[i64]| {
        let next = |walks: &Vec<u128>| {
            let from =
                |place: i64| moves.iter().filter_map(|by| walks.get(usize::try_from(place - by).ok()?)).sum::<u128>();
            Some(Vec::from_iter((0..walks.len() as i64 + 2).map(|place| from(place) % modulus)))
        };
        Vec::from_iter(
            std::iter::successors(Some(vec![1]), next)
                .take(STEPS + 1)
                .map(|walks| walks.iter().sum::<u128>() % modulus),
        )
    };
    for factors in [[&[-1, 0, 1][..]; 3], [&[-1, 0, 1], &[-1, 0, 1], &[-1, 2]], [&[-1, 2], &[-1, 1], &[-1, 0, 1]]] {
        let [xs, ys, zs] = factors;
        let moves = String::from_iter(
            xs.iter().flat_map(|x| ys.iter().flat_map(move |y| zs.iter().map(move |z| format!("{x},{y},{z} ")))),
        );
        let problem =
            Problem::builder("octant".parse().unwrap()).piece(Piece::parse_moves(&moves).unwrap()).build().unwrap();
        let model = Facts(&problem).model();
        let ways = [Parts::plain(model, STEPS as u64).unwrap(), Parts::projected(model, STEPS as u64).unwrap()];
        let lines = factors.map(on_half_line);
        let expected = Vec::from_iter(
            (0..=STEPS).map(|step| lines.iter().fold(1, |product, line| product * line[step] % modulus) as u64),
        );
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            ways.iter()
                .for_each(|parts| assert_eq!(pool.install(|| counts(parts)), expected, "{moves} on {threads} threads"));
        }
    }
}

/// These planes are large enough for bands, which the sums of lines must not be cut into.
#[test]
fn a_rook_returns_on_large_boards() {
    const STEPS: u32 = 5;
    for (board, side, dimensions) in [("100x100", 100, 2), ("40x40x40", 40, 3)] {
        let returning = |step| u64::try_from(rook_returns(side, dimensions, step)).unwrap();
        let problem = Problem::builder(board.parse().unwrap()).piece(Piece::ROOK).end(End::Start).build().unwrap();
        let parts = Parts::plain(Facts(&problem).model(), STEPS.into()).unwrap();
        assert_eq!(counts(&parts), Vec::from_iter((0..=STEPS).map(returning)), "{board}");
    }
}
