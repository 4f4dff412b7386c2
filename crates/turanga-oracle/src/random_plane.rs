//! Seeded random problems in the plane, with enough symmetry among them to exercise every fold.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::plane::{Case, Ground, KNIGHT, Place, Stop, leaper};

impl Case {
    /// Any sort of problem, with sides up to `side`.
    pub fn random(rng: &mut Rng, side: i64) -> Self {
        let ground = random_ground(rng, side);
        let bounded = matches!(ground, Ground::Bounded { .. });
        let start = (!bounded || rng.u8(..6) > 0).then(|| random_square(rng, &ground));
        let stop = match rng.u8(..5) {
            0 if start.is_some() || ground.squares().len() < 80 => Stop::AtStart,
            1 => Stop::At(random_square(rng, &ground)),
            _ => Stop::Anywhere,
        };
        Self { ground, moves: random_moves(rng), start, stop }
    }

    /// A knight on a plain rectangle with sides up to `side`, from any one square to anywhere.
    pub fn random_knight(rng: &mut Rng, side: i64) -> Self {
        let (rows, columns) = random_size(rng, side);
        let case = Self::knight(rows, columns);
        Self { start: Some(random_square(rng, &case.ground)), ..case }
    }
}

fn random_size(rng: &mut Rng, side: i64) -> Place {
    let rows = rng.i64(1..=side);
    (rows, if rng.bool() { rows } else { rng.i64(1..=side) })
}

fn random_ground(rng: &mut Rng, side: i64) -> Ground {
    let (rows, columns) = random_size(rng, side);
    let mut holes = BTreeSet::new();
    if rng.u8(..3) == 0 {
        let seeds =
            (0..rng.i64(1..=rows * columns / 12 + 1)).map(|_| (rng.i64(0..rows), rng.i64(0..columns))).collect();
        holes = mirrored(rng, seeds, (rows - 1, columns - 1));
        holes.retain(|&(row, column)| (0..rows).contains(&row) && (0..columns).contains(&column));
        if holes.len() as i64 == rows * columns {
            holes.clear();
        }
    }
    match rng.u8(..16) {
        0 => Ground::Infinite,
        1 => Ground::HalfPlane,
        2 => Ground::QuarterPlane,
        wrap => Ground::Bounded { rows, columns, holes, wrap_rows: wrap < 6, wrap_columns: wrap < 8 },
    }
}

/// Adds the images under a random choice of the reflections of the box from (0, 0) to `far`.
fn mirrored(rng: &mut Rng, mut places: BTreeSet<Place>, far: Place) -> BTreeSet<Place> {
    let reflections: [fn(Place, Place) -> Place; 4] = [
        |(row, column), _| (column, row),
        |(row, column), far| (far.1 - column, far.0 - row),
        |(row, column), far| (far.0 - row, column),
        |(row, column), far| (row, far.1 - column),
    ];
    for reflect in reflections.into_iter().filter(|_| rng.bool()) {
        places.extend(places.clone().into_iter().map(|place| reflect(place, far)));
    }
    places
}

fn random_square(rng: &mut Rng, ground: &Ground) -> Place {
    loop {
        let place = match *ground {
            Ground::Bounded { rows, columns, .. } => {
                let (row, column) = (rng.i64(0..rows), rng.i64(0..columns));
                let middle = (rows / 2, columns / 2);
                let special = [middle, middle, (0, 0), (row, row), (row, columns - 1 - row), (middle.0, column)];
                special.get(rng.usize(..8)).copied().unwrap_or((row, column))
            }
            _ if rng.bool() => (0, 0),
            _ => (rng.i64(-5..=5), rng.i64(-5..=5)),
        };
        if ground.land(place) == Some(place) {
            return place;
        }
    }
}

fn random_moves(rng: &mut Rng) -> Vec<Place> {
    match rng.u8(..8) {
        0 | 1 => KNIGHT.into(),
        2 | 3 => leaper(rng.i64(0..=3), rng.i64(1..=4)),
        4 => leaper(0, 1).into_iter().chain(leaper(rng.i64(1..=2), rng.i64(1..=3))).collect(),
        _ => {
            let reach = rng.i64(1..=3);
            let seeds = (0..rng.u8(1..=4)).map(|_| (rng.i64(-reach..=reach), rng.i64(-reach..=reach))).collect();
            if rng.bool() { mirrored(rng, seeds, (0, 0)) } else { seeds }.into_iter().collect()
        }
    }
}
