//! Random lattice problems, and comparing an engine with the textbook count of them.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use num_bigint::BigUint;
use turanga_core::lattice::{LatticeStencil, LatticeStencils};
use turanga_core::{
    Batch, Board, Condition, Coordinates, End, EndSet, Facts, LatticeEngine, Piece, Problem, Residues, Square, Start,
    Wrap,
};

use crate::lattice::{Finish, LatticeCase, Site, Space, Test, grid};

impl Test {
    /// With up to `2^depth` comparisons.
    pub fn random(random: &mut Rng, dimensions: usize, depth: u32) -> Self {
        let mut pair = || Box::new([(); 2].map(|()| Self::random(&mut random.fork(), dimensions, depth - 1)));
        let pair = (depth > 0).then(&mut pair);
        match (pair, random.u8(..3)) {
            (Some(pair), 0) => Self::And(pair),
            (Some(pair), 1) => Self::Or(pair),
            _ => {
                // Equal coefficients keep some symmetry.
                let alike = (random.u8(..4) == 0).then(|| random.i64(-1..=1));
                let coefficients =
                    (0..dimensions).map(|_| alike.unwrap_or([0, 0, 1, -1, 2, -3][random.usize(..6)])).collect();
                Self::Compare(coefficients, ["<", "<=", "=", "!=", ">=", ">"][random.usize(..6)], random.i64(-4..=6))
            }
        }
    }
}

impl LatticeCase {
    /// A small problem of any sort, and a number of steps that the textbook count can take.
    pub fn random(random: &mut Rng) -> (Self, u64) {
        let dimensions = random.usize(1..=4);
        let (longest, side) = ([40, 9, 5, 4][dimensions - 1], random.i64(1..=[40, 9, 5, 4][dimensions - 1]));
        let space = match random.u8(..5) {
            0 => Space::Whole,
            1 | 2 => Space::Orthant,
            _ => {
                let sides = Vec::from_iter(
                    (0..dimensions).map(|_| if random.u8(..3) > 0 { side } else { random.i64(1..=longest) }),
                );
                let has_holes = dimensions == 2 && random.u8(..3) == 0;
                let holes = grid(&sides).into_iter().skip(1).filter(|_| has_holes && random.u8(..5) == 0).collect();
                Space::Box { sides, wrapped: [0, 0, 0, 1, dimensions][random.usize(..5)], holes }
            }
        };
        let mut case = Self {
            space,
            region: None,
            moves: random_moves(random, dimensions),
            piece: None,
            start: None,
            finish: Finish::Anywhere,
        };
        match &case.space {
            Space::Box { sides, wrapped: 0, holes } if holes.is_empty() && sides[0] > 2 && random.u8(..3) == 0 => {
                let piece = ["rook", "queen", "rook+knight"][random.usize(..if dimensions == 1 { 1 } else { 3 })];
                (case.moves, case.piece) = (sliding_moves(piece, sides), Some(piece));
            }
            _ => case.region = (random.u8(..3) == 0).then(|| Test::random(random, dimensions, 2)),
        }
        let mut site = |case: &Self| {
            let place = |random: &mut Rng| match (&case.space, random.u8(..3)) {
                (Space::Box { sides, .. }, 0) => sides.iter().map(|side| side / 2).collect(),
                (Space::Box { sides, .. }, 1) => {
                    sides.iter().map(|&side| random.i64(..side).rem_euclid(side)).collect()
                }
                (_, 1) => (0..dimensions).map(|_| random.i64(0..4)).collect(),
                _ => vec![0; dimensions],
            };
            (0..20).find_map(|_| case.land(place(random)))
        };
        let Some([start, end, other]) = site(&case).zip(site(&case)).zip(site(&case)).map(|((a, b), c)| [a, b, c])
        else {
            return Self::random(random);
        };
        case.start = (!matches!(case.space, Space::Box { .. }) || random.u8(..4) > 0).then_some(start);
        case.finish = match random.u8(..8) {
            0 if case.start.is_some() || case.sites().len() < 30 => Finish::AtStart,
            1 if case.piece.is_none() => Finish::Outside,
            2 => Finish::On(vec![end]),
            3 => Finish::On(vec![end, other]),
            4 | 5 => Finish::Where(Test::random(random, dimensions, 1)),
            _ => Finish::Anywhere,
        };
        let most = if case.moves.len() > 12 { [20, 9, 4, 3] } else { [60, 16, 8, 6] };
        (case, random.u64(..=most[dimensions - 1]))
    }

    /// The same problem in the product's terms.
    pub fn problem(&self) -> Problem {
        let dimensions = self.moves[0].0.len();
        let (board, wrap) = match &self.space {
            Space::Whole => (Board::lattice(dimensions), Wrap::None),
            Space::Orthant => (Board::orthant(dimensions), Wrap::None),
            Space::Box { sides, wrapped, holes } => {
                let row = |row| {
                    String::from_iter(
                        (0..sides[1]).map(|column| if holes.contains(&vec![row, column]) { '#' } else { '.' }),
                    )
                };
                let board = match holes.is_empty() {
                    true => Board::with_sides(&Vec::from_iter(sides.iter().map(|&side| side as u64))),
                    false => Board::mask(Vec::from_iter((0..sides[0]).map(row)).join("\n")),
                };
                (board, [Wrap::None, Wrap::Cylinder, Wrap::Torus][(*wrapped).min(2)])
            }
        };
        let square = |site: &Site| Square::from(Coordinates::new(site).unwrap());
        let steps = || {
            Piece::from_weighted_moves(self.moves.iter().map(|(by, weight)| (Coordinates::new(by).unwrap(), *weight)))
        };
        let ends: EndSet = match &self.finish {
            Finish::Anywhere => End::Any.into(),
            Finish::AtStart => End::Start.into(),
            Finish::Outside => End::Outside.into(),
            Finish::On(ends) if ends.len() == 1 => End::Square(square(&ends[0])).into(),
            Finish::On(ends) => ends.iter().map(square).collect(),
            Finish::Where(test) => test.text().parse().unwrap(),
        };
        let builder =
            Problem::builder(board.unwrap()).wrap(wrap).piece(self.piece.map_or_else(steps, str::parse).unwrap());
        let builder = self
            .region
            .iter()
            .fold(builder, |builder, test| builder.condition(test.text().parse::<Condition>().unwrap()));
        builder.start(self.start.as_ref().map_or(Start::All, |start| square(start).into())).ends(ends).build().unwrap()
    }
}

/// A few moves, with their images under some mirrors and exchanges of axes.
fn random_moves(random: &mut Rng, dimensions: usize) -> Vec<(Site, u64)> {
    let (reach, scale) =
        ([1, 1, 2, 3][random.usize(..if dimensions > 2 { 3 } else { 4 })], [1, 1, 1, 1, 2, 7][random.usize(..6)]);
    let heaviest = [1, 1, 1, 5, 65_535][random.usize(..5)];
    // Each is an axis to mirror, two to exchange, or a turn of all of them.
    let maps = Vec::from_iter(
        (0..random.usize(..4)).map(|_| (random.u8(..3), random.usize(..dimensions), random.usize(..dimensions))),
    );
    let (mut moves, mut pending) = (BTreeMap::new(), Vec::new());
    for _ in 0..random.usize(1..=if maps.is_empty() { 6 } else { 2 }) {
        let weight = if random.bool() { heaviest } else { random.u64(1..=heaviest) };
        pending.push(Site::from_iter((0..dimensions).map(|_| scale * random.i64(-reach..=reach))));
        while let Some(by) = pending.pop().filter(|_| moves.len() < 48) {
            for &(kind, a, b) in maps.iter().filter(|_| !moves.contains_key(&by)) {
                let mut image = by.clone();
                match kind {
                    0 => image[a] = -image[a],
                    1 => image.swap(a, b),
                    _ => image.rotate_left(1),
                }
                pending.push(image);
            }
            moves.entry(by).or_insert(weight);
        }
    }
    moves.into_iter().collect()
}

fn sliding_moves(piece: &str, sides: &[i64]) -> Vec<(Site, u64)> {
    let longest = sides.iter().fold(3, |longest, &side| side.max(longest));
    let is_move =
        |by: &Site| match Vec::from_iter(by.iter().filter(|&&length| length != 0).map(|length| length.abs()))[..] {
            [1, 2] | [2, 1] => piece == "rook+knight",
            _ if by.iter().zip(sides).any(|(length, &side)| length.abs() >= side) => false,
            [_] => true,
            [a, b] => a == b && piece == "queen",
            _ => false,
        };
    let offsets = grid(&vec![2 * longest + 1; sides.len()])
        .into_iter()
        .map(|site| site.iter().map(|place| place - longest).collect());
    BTreeSet::from_iter(offsets.filter(is_move)).into_iter().map(|by| (by, 1)).collect()
}

/// Panics unless the engine gives the textbook residues: of the counts and of the map, whole and in segments.
pub fn assert_lattice(engine: &dyn LatticeEngine, case: &LatticeCase, steps: u64, moduli: &[u64]) {
    let model = Facts(&case.problem()).model();
    let reduced = |counts: &[BigUint], modulus: u64| {
        Vec::from_iter(counts.iter().map(|count| u64::try_from(count % modulus).unwrap()))
    };
    let (counts, field) = (case.counts(steps), case.fields().nth(steps as usize).unwrap().0);
    for length in [steps.max(1), steps / 3 + 1] {
        let (stencils, mut totals) = (
            LatticeStencils::new(model.clone(), steps).unwrap(),
            vec![vec![BigUint::ZERO; counts.len()]; moduli.len()],
        );
        for (weight, stencil) in (0..stencils.count()).map(|part| stencils.part(part).unwrap()) {
            for ((totals, output), &modulus) in
                totals.iter_mut().zip(in_segments(engine, &stencil, length, moduli)).zip(moduli)
            {
                totals
                    .iter_mut()
                    .zip(stencil.counts(output, modulus))
                    .for_each(|(total, count)| *total += weight as u128 * u128::from(count));
            }
        }
        for (totals, &modulus) in totals.iter().zip(moduli) {
            assert_eq!(
                reduced(totals, modulus),
                reduced(&counts, modulus),
                "{case:?} modulo {modulus} in segments of {length}"
            );
        }

        let stencil = LatticeStencil::for_map(&model, steps).unwrap();
        let cells = Vec::from_iter(stencil.layer(steps).picks.into_iter().flatten());
        let place = |site: &Site| {
            cells.binary_search(&stencil.locate(std::array::from_fn(|axis| *site.get(axis).unwrap_or(&0))).unwrap())
        };
        for (output, &modulus) in in_segments(engine, &stencil, length, moduli).iter().zip(moduli) {
            let found = Vec::from_iter(field.keys().map(|site| output[place(site).unwrap()]));
            assert_eq!(
                found,
                reduced(&Vec::from_iter(field.values().cloned()), modulus),
                "the map of {case:?} modulo {modulus}"
            );
        }
    }
}

/// The read-out of a stencil that is run so many steps at a time.
pub fn in_segments(engine: &dyn LatticeEngine, stencil: &LatticeStencil, length: u64, moduli: &[u64]) -> Residues {
    let (mut read_out, mut state) = (vec![Vec::new(); moduli.len()], Vec::new());
    for first in (0..stencil.steps().max(1)).step_by(length as usize) {
        let segment = &stencil.segment(first..stencil.steps().min(first + length));
        state = engine.run(&[Batch { stencil: segment, moduli, state: &state }], &|_| Ok(())).unwrap().remove(0);
        read_out
            .iter_mut()
            .zip(&mut state)
            .for_each(|(read_out, output)| read_out.extend(output.drain(..segment.read_out_len())));
    }
    assert!(state.iter().all(Vec::is_empty));
    read_out
}

/// Panics unless the engine gives the textbook total of the walks of any length. It says whether they are finitely many.
pub fn assert_any_length(engine: &dyn LatticeEngine, case: &LatticeCase, moduli: &[u64]) -> bool {
    let Some((problem, steps)) = Facts(&case.problem()).any_length().ok().filter(|(_, steps)| *steps < 14) else {
        return false;
    };
    let stencils = LatticeStencils::new(Facts(&problem).model(), steps).unwrap();
    let mut totals = vec![BigUint::ZERO; moduli.len()];
    for (weight, stencil) in (0..stencils.count()).map(|part| stencils.part(part).unwrap()) {
        for ((total, output), &modulus) in totals.iter_mut().zip(in_segments(engine, &stencil, 4, moduli)).zip(moduli) {
            *total += stencil.counts(output, modulus).into_iter().map(u128::from).sum::<u128>() * weight as u128;
        }
    }
    // No walk has more moves than levels.
    let expected: BigUint = case.counts(steps + 2).iter().sum();
    totals.iter().zip(moduli).for_each(|(total, modulus)| assert_eq!(total % modulus, &expected % modulus, "{case:?}"));
    true
}
