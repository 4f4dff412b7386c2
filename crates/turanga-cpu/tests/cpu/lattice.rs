//! Lattice stencils against the textbook count.

use fastrand::Rng;
use turanga_core::lattice::LatticeStencils;
use turanga_core::{End, Facts, Piece, Problem};
use turanga_cpu::{CpuEngine, Instructions, Options};
use turanga_oracle::{LatticeCase, assert_any_length, assert_lattice, in_segments, rook_returns};

/// One for lazy reduction, one for eager, a small one, and the least.
const MODULI: [u64; 4] = [(1 << 51) - 129, (1 << 63) - 25, 1_000_000_007, 1];

fn engines() -> Vec<CpuEngine> {
    // Too little memory makes it lower a step at a time, for one modulus after another.
    let with =
        |instructions| [None, Some(1)].map(|memory| CpuEngine(Options { instructions, memory, ..Options::default() }));
    Instructions::available().into_iter().flat_map(with).collect()
}

#[test]
fn random_problems_agree_with_the_textbook() {
    let (mut random, engines) = (Rng::with_seed(15), engines());
    let (cases, mut finite) = (300, 0);
    for engine in engines.iter().cycle().take(cases) {
        let (case, steps) = LatticeCase::random(&mut random);
        assert_lattice(engine, &case, steps, &MODULI);
        finite += usize::from(assert_any_length(engine, &case, &MODULI));
    }
    assert!(finite > cases / 20, "only {finite} cases had finitely many walks");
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
        let stencil = LatticeStencils::new(Facts(&problem).model(), STEPS as u64).unwrap().part(0).unwrap().1;
        let lines = factors.map(on_half_line);
        let expected = Vec::from_iter(
            (0..=STEPS).map(|step| lines.iter().fold(1, |product, line| product * line[step] % modulus) as u64),
        );
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let output = pool.install(|| in_segments(&CpuEngine::default(), &stencil, 50, &MODULI[..1])).remove(0);
            assert_eq!(stencil.counts(output, MODULI[0]), expected, "{moves} on {threads} threads");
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
        let stencil = LatticeStencils::new(Facts(&problem).model(), STEPS.into()).unwrap().part(0).unwrap().1;
        let output = in_segments(&CpuEngine::default(), &stencil, 3, &MODULI[..1]).remove(0);
        assert_eq!(stencil.counts(output, MODULI[0]), Vec::from_iter((0..=STEPS).map(returning)), "{board}");
    }
}
