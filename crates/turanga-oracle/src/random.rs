//! Seeded random problems of any sort.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::count::{Finish, LatticeCase, Site, Space, Test, grid};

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
    /// Walks in a box or an orthant that a projection serves, and enough steps for them to pass several walls.
    pub fn random_for_projection(random: &mut Rng) -> (Self, u64) {
        let dimensions = [2, 2, 3, 3, 4][random.usize(..5)];
        let (longest, side) = ([12, 6, 4][dimensions - 2], random.i64(3..=[12, 6, 4][dimensions - 2]));
        let sides = Vec::from_iter((0..dimensions).map(|_| if random.bool() { side } else { random.i64(3..=longest) }));
        let is_box = random.bool();
        let start = |random: &mut Rng, side: i64, kind| [0, side / 2, random.i64(0..side)][kind];
        let kind = random.usize(..3);
        let start = sides.iter().map(|&side| start(random, side, kind)).collect();
        let on_first_axis =
            |relation, right| Test::Compare((0..dimensions).map(|axis| (axis == 0).into()).collect(), relation, right);
        let finish = match random.u8(..8) {
            0 => Finish::Outside,
            1 => Finish::Where(on_first_axis("=", 0)),
            2 => Finish::Where(on_first_axis(">=", 2)),
            _ => Finish::Anywhere,
        };
        let is_short = |(by, _): &(Site, u64)| by.iter().all(|length| length.abs() <= 2);
        let moves = std::iter::repeat_with(|| random_moves(random, dimensions));
        let moves = moves.take(100).find(|moves| moves.len() < 13 && moves.iter().all(is_short)).unwrap();
        let wrapped = usize::from(random.u8(..8) == 0);
        let space = if is_box { Space::Box { sides, wrapped, holes: BTreeSet::new() } } else { Space::Orthant };
        let start = (!is_box || random.u8(..5) > 0).then_some(start);
        (Self { space, region: None, moves, piece: None, start, finish }, random.u64(1..=[22, 10, 7][dimensions - 2]))
    }

    /// A cycle of shifts, the extremes among them, or none where a Newton basis does not serve.
    pub fn random_shifts(&self, random: &mut Rng) -> Vec<u32> {
        let opposite = |(by, weight): &(Site, u64)| (by.iter().map(|length| -length).collect(), *weight);
        let weight: u64 = self.moves.iter().map(|(_, weight)| weight).sum();
        let serves = self.moves.iter().all(|step| self.moves.contains(&opposite(step)))
            && weight <= 48
            && self.piece.is_none()
            && !matches!(self.finish, Finish::Outside);
        let (length, most) = (if serves { random.usize(..9) } else { 0 }, weight.min(48).pow(2) as u32);
        (0..length).map(|_| [0, most, random.u32(..=most), random.u32(..=most)][random.usize(..4)]).collect()
    }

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
