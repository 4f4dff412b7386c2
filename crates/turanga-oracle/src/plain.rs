//! The textbook dynamic program.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::{BigInt, BigUint};

/// A row and a column.
pub type Place = (i64, i64);

/// The knight's moves.
pub const KNIGHT: [Place; 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// The moves of the (a, b) leaper.
pub fn leaper(a: i64, b: i64) -> Vec<Place> {
    let moves = [(a, b), (b, a)].into_iter().flat_map(|(a, b)| [(a, b), (a, -b), (-a, b), (-a, -b)]);
    moves.collect::<BTreeSet<_>>().into_iter().collect()
}

/// A board.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Ground {
    Bounded { rows: i64, columns: i64, holes: BTreeSet<Place>, wrap_rows: bool, wrap_columns: bool },
    Infinite,
    HalfPlane,
    QuarterPlane,
}

impl Ground {
    /// A rectangle with four walls and no holes.
    pub fn rectangle(rows: i64, columns: i64) -> Self {
        Self::Bounded { rows, columns, holes: BTreeSet::new(), wrap_rows: false, wrap_columns: false }
    }

    /// The square on which a move to this place lands.
    pub fn land(&self, (row, column): Place) -> Option<Place> {
        match self {
            Self::Bounded { rows, columns, holes, wrap_rows, wrap_columns } => {
                let row = if *wrap_rows { row.rem_euclid(*rows) } else { row };
                let column = if *wrap_columns { column.rem_euclid(*columns) } else { column };
                let inside = (0..*rows).contains(&row) && (0..*columns).contains(&column);
                (inside && !holes.contains(&(row, column))).then_some((row, column))
            }
            Self::Infinite => Some((row, column)),
            Self::HalfPlane => (column >= 0).then_some((row, column)),
            Self::QuarterPlane => (row >= 0 && column >= 0).then_some((row, column)),
        }
    }

    /// The squares of a bounded board, in reading order.
    pub fn squares(&self) -> Vec<Place> {
        let Self::Bounded { rows, columns, .. } = *self else { panic!("an unbounded board has no list of squares") };
        (0..rows).flat_map(|row| (0..columns).filter_map(move |column| self.land((row, column)))).collect()
    }
}

/// Where walks end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Stop {
    Anywhere,
    AtStart,
    At(Place),
}

/// A problem.
#[derive(Clone, Debug)]
pub struct Case {
    /// The board.
    pub ground: Ground,
    /// The step set.
    pub moves: Vec<Place>,
    /// `None` is every square.
    pub start: Option<Place>,
    /// The end.
    pub stop: Stop,
}

impl Case {
    /// A knight from the centre of a rectangle to anywhere.
    pub fn knight(rows: i64, columns: i64) -> Self {
        let start = Some((rows / 2, columns / 2));
        Self { ground: Ground::rectangle(rows, columns), moves: KNIGHT.into(), start, stop: Stop::Anywhere }
    }

    /// The number of walks for each length from 0 to `steps`.
    pub fn counts(&self, steps: u64) -> Vec<BigUint> {
        if (self.start, self.stop) == (None, Stop::AtStart) {
            let each = self
                .ground
                .squares()
                .into_iter()
                .map(|start| Self { start: Some(start), ..self.clone() }.counts(steps));
            return each.reduce(|sum, more| sum.into_iter().zip(more).map(|(a, b)| a + b).collect()).unwrap();
        }
        let end =
            if let Stop::At(end) = self.stop { Some(end) } else { self.start.filter(|_| self.stop == Stop::AtStart) };
        let count = |walks: BTreeMap<Place, BigUint>| match end {
            Some(end) => walks.get(&end).cloned().unwrap_or_default(),
            None => walks.values().sum(),
        };
        self.fields().take(steps as usize + 1).map(count).collect()
    }

    /// The counts in the Newton basis of a cycle of shifts a. Let x^t stand for the count of t steps: then moment 2j
    /// is (x^2 - a[0]) ... (x^2 - a[j - 1]), and moment 2j + 1 is x times that.
    pub fn moments(&self, steps: u64, shifts: &[u32]) -> Vec<BigInt> {
        let mut terms = Vec::from_iter(self.counts(steps).into_iter().map(BigInt::from));
        for (done, &shift) in (2..terms.len()).step_by(2).zip(shifts.iter().cycle()) {
            for step in (done..terms.len()).rev() {
                terms[step] = &terms[step] - &terms[step - 2] * shift;
            }
        }
        terms
    }

    /// For each length from 0 on, the walks by the square they end on.
    pub fn fields(&self) -> impl Iterator<Item = BTreeMap<Place, BigUint>> {
        let starts = self.start.map_or_else(|| self.ground.squares(), |start| vec![start]);
        let first = starts.into_iter().map(|start| (start, BigUint::from(1u8))).collect();
        std::iter::successors(Some(first), |walks: &BTreeMap<Place, BigUint>| {
            let mut next = BTreeMap::<Place, BigUint>::new();
            for ((row, column), count) in walks {
                for square in
                    self.moves.iter().filter_map(|(down, right)| self.ground.land((row + down, column + right)))
                {
                    *next.entry(square).or_default() += count;
                }
            }
            Some(next)
        })
    }
}
