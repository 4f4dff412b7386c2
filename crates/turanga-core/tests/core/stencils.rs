//! The stencil's contract, read literally by the simplest possible engine, gives the textbook counts.

use std::collections::HashMap;

use turanga_core::stencil::{Action, Block, Cells, Layer};
use turanga_core::{
    Batch, Board, Engine, Facts, Monitor, Parts, Piece, Price, Problem, Provenance, Residues, Result, Square, Stencil,
};
use turanga_oracle::{Case, Ground, LatticeCase, Stop, Trial, assert_any_length, assert_counts, assert_lattice};

struct Literal;

/// The values of some steps, by face and step, each with the cells that they are in.
type History = HashMap<(usize, i64), (Cells, Vec<u64>)>;

impl Literal {
    fn residues(stencil: &Stencil, modulus: u64, state: Option<&Vec<u64>>) -> Result<Vec<u64>> {
        let (mut history, mut output, mut given) = (History::new(), Vec::new(), state.into_iter().flatten());
        for held in stencil.held(stencil.first())? {
            let values = (0..held.cells.end()).map(|_| given.next().copied().unwrap_or(1 % modulus)).collect();
            history.insert((held.face, held.step), (held.cells, values));
        }
        for block in stencil.blocks() {
            history = Self::advance(stencil, &*block?, modulus, &history, &mut output);
        }
        for held in stencil.held(stencil.last())?.iter().filter(|_| stencil.gives_state()) {
            output.extend(Self::moved(&history, held.face, held.step, &held.cells, held.cells.end()));
        }
        Ok(output)
    }

    fn moved(history: &History, face: usize, step: i64, cells: &Cells, length: usize) -> Vec<u64> {
        let mut plane = vec![0; length];
        if let Some((before, values)) = history.get(&(face, step)) {
            for shared in before.shared_with(&cells.0) {
                plane[shared.to..][..shared.len].copy_from_slice(&values[shared.from..][..shared.len]);
            }
        }
        plane
    }

    fn advance(stencil: &Stencil, block: &Block, modulus: u64, history: &History, output: &mut Vec<u64>) -> History {
        let faces = 0..stencil.faces().len();
        let plane = |face: usize, step: i64| {
            let layer = block.layer(face, step);
            let mut plane = Self::moved(history, face, step, &layer.runs, layer.cells());
            Self::mark(layer, &mut plane, &mut Vec::new());
            plane
        };
        let planes_of =
            |face| Vec::from_iter((block.history().start..).take(block.planes(face)).map(|step| plane(face, step)));
        let mut planes = Vec::from_iter(faces.clone().map(planes_of));
        for step in block.steps.clone().map(|step| step as i64) {
            let (mut total, mut passed) = (0, Vec::new());
            for face in faces.clone() {
                let mut next = Self::computed(stencil, block, face, step, &planes[face], modulus);
                for &(_, cell, value) in passed.iter().filter(|passage: &&(usize, usize, u64)| passage.0 == face) {
                    next[cell] = (next[cell] + value) % modulus;
                }
                total += Self::mark(block.layer(face, step), &mut next, &mut passed);
                planes[face][block.plane(face, step)] = next;
            }
            output.extend(stencil.has_sums().then_some(total % modulus));
            let due = block.picks.iter().filter(|pick| pick.0 as i64 == step);
            output.extend(due.map(|pick| pick.1.map_or(0, |cell| planes[0][block.plane(0, step)][cell as usize])));
        }
        let kept =
            |face: usize, step| (block.layer(face, step).runs.clone(), planes[face][block.plane(face, step)].clone());
        faces.flat_map(|face| block.next_history().map(move |step| ((face, step), kept(face, step)))).collect()
    }

    /// Overwrites a plane as the real engines do, so that stale values would show.
    fn computed(
        stencil: &Stencil,
        block: &Block,
        face: usize,
        step: i64,
        planes: &[Vec<u64>],
        modulus: u64,
    ) -> Vec<u64> {
        let (layer, terms) = (block.layer(face, step), &stencil.faces()[face].terms);
        let earlier = |lag: usize| &planes[block.plane(face, step - lag as i64)];
        let mut next = planes[block.plane(face, step)].clone();
        for (index, run) in layer.runs.0.iter().enumerate() {
            for (column, cell) in (run.cell as usize..run.end() as usize).enumerate() {
                let sources = terms.iter().zip(&layer.sources[index * terms.len()..]);
                let sum: u64 = sources
                    .map(|(term, &source)| earlier(term.lag)[source as usize + column] * u64::from(term.weight))
                    .sum();
                next[cell] = (sum + u64::from(stencil.shift(step as u64)) * (modulus - next[cell])) % modulus;
            }
        }
        let Some(lines) = stencil.lines() else { return next };
        let along = lines.along.then(|| Vec::from_iter(0..layer.runs.0.len() as u32));
        for (first_lines, stride) in
            lines.across.iter().map(|lines| (lines, 1)).chain(along.iter().map(|rows| (rows, 0)))
        {
            let cells = || {
                layer.runs.0.iter().zip(first_lines).flat_map(|(run, &line)| {
                    (0..run.len).map(move |column| (run.cell + column, line + stride * column))
                })
            };
            let mut sums = HashMap::<u32, u64>::new();
            cells().for_each(|(cell, line)| *sums.entry(line).or_default() += earlier(1)[cell as usize]);
            cells().for_each(|(cell, line)| {
                next[cell as usize] = (next[cell as usize] + sums[&line] - earlier(1)[cell as usize]) % modulus
            });
        }
        next
    }

    /// Gives the read-out, and adds the face, the cell and the value of each passage to `passed`.
    fn mark(layer: &Layer, plane: &mut [u64], passed: &mut Vec<(usize, usize, u64)>) -> u64 {
        let mut total = 0;
        for mark in &layer.marks {
            let cell = mark.cell as usize;
            match mark.action {
                Action::Copy(image) => plane[image as usize] = plane[cell],
                Action::Exit(weight) => total += u64::from(weight) * std::mem::take(&mut plane[cell]),
                Action::Pass(passage) => {
                    let to = layer.passages[passage as usize];
                    passed.push((
                        to.face as usize,
                        to.cell as usize,
                        u64::from(to.weight) * std::mem::take(&mut plane[cell]),
                    ));
                }
            }
        }
        let summed = layer
            .sums
            .iter()
            .map(|sum| u64::from(sum.weight) * plane[sum.cell as usize..][..sum.len as usize].iter().sum::<u64>());
        total + summed.sum::<u64>()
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

    fn price(&self, _: &Stencil, _: usize, _: u32) -> Price {
        Price::default()
    }

    fn run(&self, batches: &[Batch<'_>], _: Monitor<'_>) -> Result<Vec<Residues>> {
        let run = |batch: &Batch<'_>| {
            let residues = |(index, &modulus)| Self::residues(batch.stencil, modulus, batch.state.get(index));
            batch.moduli.iter().enumerate().map(residues).collect()
        };
        batches.iter().map(run).collect()
    }
}

const MODULI: [u64; 1] = [1_000_000_007];

#[test]
fn random_stencils_in_the_plane_give_the_textbook_counts_and_maps() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        assert_lattice(&Literal, &Case::random(&mut rng, 14).general(), rng.u64(0..9), &MODULI);
    }
}

#[test]
fn random_stencils_in_any_dimension_give_the_textbook_counts_and_maps() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..600 {
        let (case, steps) = LatticeCase::random(&mut rng);
        assert_lattice(&Literal, &case, steps, &MODULI);
        assert_any_length(&Literal, &case, &MODULI);
    }
}

#[test]
fn random_projections_give_the_textbook_counts() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..400 {
        let (case, steps) = LatticeCase::random_for_projection(&mut rng);
        if let Some(trial) = Trial::new(&case, steps).projected() {
            trial.varied(&mut rng).assert_residues(&Literal, &MODULI);
        }
    }
}

#[test]
fn boards_far_larger_than_the_reach_from_every_square() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..150 {
        let case = Case { start: None, stop: Stop::Anywhere, ..Case::random(&mut rng, 30) };
        if matches!(case.ground, Ground::Bounded { .. }) {
            assert_counts(&Literal, &case, rng.u64(0..4), &MODULI);
        }
    }
}

fn problem(board: &str, piece: Piece, start: Square) -> Problem {
    Problem::builder(board.parse().unwrap()).piece(piece).start(start).build().unwrap()
}

fn stencil(problem: &Problem, steps: u64) -> Stencil {
    Parts::plain(Facts(problem).model(), steps).unwrap().part(0).unwrap().stencil
}

/// The cells of the state at a step.
fn cells(stencil: &Stencil, step: u64) -> usize {
    stencil.held(step).unwrap().iter().map(|held| held.cells.end()).sum()
}

#[test]
fn symmetry_and_colour_are_detected() {
    let gessel = Piece::parse_moves("1,0 -1,0 1,1 -1,-1").unwrap();
    let problems = [
        ("101", Piece::KNIGHT, Square::Centre, 8, 0.5),
        ("101x51", Piece::KNIGHT, Square::Centre, 4, 0.5),
        ("101", Piece::KING, Square::Centre, 8, 1.0),
        ("101", Piece::CAMEL, Square::Centre, 8, 0.25),
        ("101", gessel, Square::Centre, 2, 0.5),
        ("61x61x61", Piece::WAZIR, Square::Centre, 48, 0.5),
        // Run backward, from every square, the walk has all of the board's symmetry.
        ("100", Piece::KNIGHT, Square::At(3, 40), 8, 1.0),
    ];
    for (board, piece, start, symmetries, density) in problems {
        let problem = problem(board, piece, start);
        let stencil = stencil(&problem, 1000);
        let share = (cells(&stencil, 500) * symmetries) as f64 / problem.board().squares().unwrap() as f64;
        assert!(
            stencil.order() == symmetries && (density..1.35 * density).contains(&(share + 0.01)),
            "{board}: {share}"
        );
    }
}

#[test]
fn only_squares_within_reach_are_held() {
    let near_a_corner = stencil(&problem("10^18", Piece::KNIGHT, Square::At(1, 5)), 10);
    assert!((0..=10).all(|step| cells(&near_a_corner, step) <= 22 * 26));

    let returning = stencil(&Problem::builder(Board::INFINITE).end(Square::Centre).build().unwrap(), 100);
    assert!(
        (0..=100).all(|step| cells(&returning, step) <= 101 * 102 / 4),
        "half an eighth of the squares within 50 moves"
    );
}

#[test]
fn the_estimate_of_work_is_close() {
    let stencil = stencil(&problem("301", Piece::KNIGHT, Square::Centre), 400);
    let counted: usize = (1..=400).map(|step| cells(&stencil, step)).sum();
    assert!((stencil.work().cells / counted as f64 - 1.0).abs() < 0.08, "{} for {counted}", stencil.work().cells);
}

#[test]
fn a_projection_saves_most_of_the_updates() {
    let updates =
        |parts: Parts| (0..parts.count()).map(|index| parts.part(index).unwrap().stencil.work().cells).sum::<f64>();
    let a150811 = Piece::parse_moves("-1,-1,0 -1,1,1 0,1,-1 1,0,0 1,1,1").unwrap();
    let jobs =
        [("10001", Piece::KNIGHT, 3500, 10.0), ("3001", Piece::KNIGHT, 1000, 100.0), ("octant", a150811, 500, 5.0)];
    for (board, piece, steps, least) in jobs {
        let problem = problem(board, piece, Square::Centre);
        let model = Facts(&problem).model();
        let saved = updates(Parts::plain(model, steps).unwrap()) / updates(Parts::projected(model, steps).unwrap());
        assert!(saved > least, "{board}: {saved}");
    }
}
