//! A shorter way to state a case in the plane.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::{BigInt, BigUint};
use turanga_core::Problem;

use crate::count::{Field, Finish, LatticeCase, Space, grid};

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

    fn space(&self) -> Space {
        match self {
            Self::Bounded { rows, columns, holes, wrap_rows, wrap_columns } => Space::Box {
                sides: vec![*rows, *columns],
                wrapped: usize::from(*wrap_rows) + usize::from(*wrap_columns),
                holes: holes.iter().map(|&(row, column)| vec![row, column]).collect(),
            },
            Self::Infinite => Space::Whole,
            Self::HalfPlane => Space::HalfPlane,
            Self::QuarterPlane => Space::Orthant,
        }
    }

    /// The square on which a move to this place lands.
    pub fn land(&self, (row, column): Place) -> Option<Place> {
        self.space().land(vec![row, column]).map(|site| (site[0], site[1]))
    }

    /// The squares of a bounded board, in reading order.
    pub fn squares(&self) -> Vec<Place> {
        let space = self.space();
        let Space::Box { sides, .. } = &space else { panic!("an unbounded board has no list of squares") };
        grid(sides).into_iter().filter_map(|site| space.land(site)).map(|site| (site[0], site[1])).collect()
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

    /// This plane case as a lattice case.
    pub fn general(&self) -> LatticeCase {
        let site = |(row, column): Place| vec![row, column];
        LatticeCase {
            space: self.ground.space(),
            region: None,
            moves: self.moves.iter().map(|&step| (site(step), 1)).collect(),
            piece: None,
            start: self.start.map(site),
            finish: match self.stop {
                Stop::Anywhere => Finish::Anywhere,
                Stop::AtStart => Finish::AtStart,
                Stop::At(end) => Finish::On(vec![site(end)]),
            },
        }
    }

    /// The problem in the product's terms.
    pub fn problem(&self) -> Problem {
        self.general().problem()
    }

    /// The number of walks for each length from 0 to `steps`.
    pub fn counts(&self, steps: u64) -> Vec<BigUint> {
        self.general().counts(steps)
    }

    /// The counts in the Newton basis of a cycle of shifts.
    pub fn moments(&self, steps: u64, shifts: &[u32]) -> Vec<BigInt> {
        self.general().moments(steps, shifts)
    }

    /// For each length from 0 on, the walks by the square they end on.
    pub fn fields(&self) -> impl Iterator<Item = BTreeMap<Place, BigUint>> + use<> {
        let by_place = |walks: Field| walks.into_iter().map(|(site, count)| ((site[0], site[1]), count)).collect();
        self.general().fields().map(move |(walks, _)| by_place(walks))
    }
}
