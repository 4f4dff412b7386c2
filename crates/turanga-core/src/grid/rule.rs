//! The steps of a grid, as a kernel needs them.

use std::ops::Range;

use super::colouring::Colouring;
use super::cones::Cones;
use super::fold::Fold;
use super::moves::reach;
use super::window::Window;
use super::zone::{Zone, sampled_sum};
use crate::Point;

/// Rows and steps sampled for an estimate of work, which is then within a percent or two.
const SAMPLES: u64 = 16;

/// The rule `next[s] = sum of now[s - m] over the moves m`, on a folded window of the board.
///
/// With [`shifts`](Self::shifts), each even step also takes away a multiple of the values of two steps before.
///
/// It has no memory layout and is cheap to build, however large the region. An engine holds one value for each square
/// of the [`region`](Self::region), and reads any other point through [`source`](Self::source).
#[derive(Clone, Debug)]
pub struct Grid {
    pub(crate) window: Window,
    pub(crate) fold: Fold,
    /// All of the piece's moves, for the read-out. Those that fit the window come first.
    pub(crate) moves: Vec<Point>,
    pub(crate) fitting_moves: usize,
    pub(crate) colouring: Colouring,
    pub(crate) cones: Cones,
    pub(crate) region: Zone,
    pub(crate) has_holes: bool,
    pub(crate) initial: Initial,
    pub(crate) goal: Goal,
    pub(crate) steps: u64,
    pub(crate) shifts: Vec<u32>,
    /// Whether this is a segment that another follows.
    pub(crate) is_continued: bool,
}

/// The values at step 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Initial {
    /// 1 on this square and 0 on the rest. If no walk from it can be read out, it may lie outside the region.
    Square(Point),
    /// 1 on every square that is no hole.
    Everywhere,
    /// Given values on [`Grid::initial_squares`], and 0 on the rest.
    Given,
}

/// What an engine gives back for each modulus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// For each step from 0 to the last, the weighted sum over [`Grid::read_out`].
    Sums,
    /// The values at the last step, on [`Grid::field_squares`].
    Field,
    /// The one and then the other, from a segment that another follows.
    SumsAndField,
}

/// What the output is for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    /// The walks that end on one square of the folded window, or on none if it is out of reach.
    Square(Option<Point>),
    /// All walks, from this many starts. The output is the moves that leave the board.
    Total {
        starts: u128,
    },
    Field,
}

impl Grid {
    /// The number of steps to run.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The moves, sorted. On a wrapped board one may be there twice, and then counts twice. There may be none.
    pub fn moves(&self) -> &[Point] {
        &self.moves[..self.fitting_moves]
    }

    /// The longest move along each axis.
    pub fn reach(&self) -> Point {
        reach(self.moves())
    }

    /// The window's walls, joins and mirrors.
    pub fn fold(&self) -> &Fold {
        &self.fold
    }

    /// The colours. The fold keeps them, so a point is live exactly when its source is.
    pub fn colouring(&self) -> Colouring {
        self.colouring
    }

    /// The squares that an engine holds. Their coordinates are not negative.
    pub fn region(&self) -> &Zone {
        &self.region
    }

    /// The squares of the region to compute at `step`, of which those of the live colour count.
    ///
    /// Any other square is either zero or has no effect on the output. With one-way moves the walks leave squares
    /// behind, so an engine that overwrites the values of `lag` steps ago is given those squares too, to clear them.
    /// What it then computes from stale values, outside the zone for no lag, never reaches the output.
    #[inline]
    pub fn live(&self, step: u64, lag: u64) -> Zone {
        self.cones.live(step, lag)
    }

    /// The cycle of shifts a, or nothing. Step 2j + 2 is then the usual sum less `a[j % len]` times the square's value
    /// at step 2j, which runs the walks in a Newton basis.
    pub fn shifts(&self) -> &[u32] {
        &self.shifts
    }

    /// The shift of one step: 0 at an odd one.
    #[inline]
    pub fn shift(&self, step: u64) -> u32 {
        match step.checked_sub(2) {
            Some(before) if before % 2 == 0 && !self.shifts.is_empty() => {
                self.shifts[before as usize / 2 % self.shifts.len()]
            }
            _ => 0,
        }
    }

    /// The values at step 0.
    pub fn initial(&self) -> Initial {
        self.initial
    }

    /// Whether the window has holes.
    pub fn has_holes(&self) -> bool {
        self.has_holes
    }

    /// Whether a square of the region is a hole, whose value is always 0.
    pub fn is_hole(&self, square: Point) -> bool {
        self.has_holes && self.window.is_hole(square)
    }

    /// The square of the region whose value stands at `point`, which may be anywhere. `None` reads as 0.
    pub fn source(&self, point: Point) -> Option<Point> {
        self.fold.apply(point).filter(|&square| self.region.contains(square) && !self.is_hole(square))
    }

    /// What to give back.
    pub fn output(&self) -> Output {
        match self.goal {
            Goal::Field => Output::Field,
            _ if self.is_continued => Output::SumsAndField,
            _ => Output::Sums,
        }
    }

    /// The number of values to give back for each modulus.
    pub fn output_len(&self) -> usize {
        match self.output() {
            Output::Sums => self.steps as usize + 1,
            Output::Field => self.field_squares().count(),
            Output::SumsAndField => self.steps as usize + 1 + self.field_squares().count(),
        }
    }

    /// The squares of [`Output::Sums`] with their weights, in reading order. They are of both colours and in the
    /// region, and none is a hole. Weights are from 1 to 64,000: an orbit of eight times the most moves.
    pub fn read_out(&self) -> Vec<(Point, u32)> {
        match self.goal {
            Goal::Square(end) => Vec::from_iter(end.and_then(|end| self.source(end)).map(|end| (end, 1))),
            Goal::Total { .. } => self.rim(),
            Goal::Field => Vec::new(),
        }
    }

    /// The squares of [`Output::Field`], in reading order. A hole may be among them.
    pub fn field_squares(&self) -> impl Iterator<Item = Point> {
        self.squares_at(self.steps)
    }

    /// An estimate of the live squares computed, for one modulus, in the whole run.
    pub fn updates(&self) -> f64 {
        self.updates_during(1..self.steps + 1)
    }

    /// An estimate of the live squares computed, for one modulus, at these steps.
    pub fn updates_during(&self, steps: Range<u64>) -> f64 {
        let area =
            sampled_sum(steps.start as i64..steps.end as i64, SAMPLES, |step| self.live(step as u64, 0).area(SAMPLES));
        area * self.colouring.density()
    }

    /// The live squares computed for one modulus, counted one row at a time.
    pub fn exact_updates(&self) -> u64 {
        let stride = self.colouring.column_stride();
        let in_row = |step, zone: &Zone, row| {
            let (span, first) = (zone.columns(row), self.colouring.first_column(step, row)?);
            let before = |column: i64| (column - first + stride - 1).div_euclid(stride);
            u64::try_from(before(span.end) - before(span.start)).ok()
        };
        let at_step = |step| {
            let zone = self.live(step, 0);
            zone.rows().filter_map(|row| in_row(step, &zone, row)).sum::<u64>()
        };
        (1..=self.steps).map(at_step).sum()
    }

    /// The steps from `steps.start`, which is even and becomes step 0, to `steps.end`. Unless it is the first segment,
    /// it begins with the field that the one before gave back.
    #[must_use]
    pub fn segment(&self, steps: Range<u64>) -> Self {
        assert!(steps.start.is_multiple_of(2) && steps.start <= steps.end && steps.end <= self.steps);
        let mut shifts = self.shifts.clone();
        shifts.rotate_left((steps.start / 2) as usize % self.shifts.len().max(1));
        Self {
            cones: self.cones.starting_at(steps.start),
            initial: if steps.start == 0 { self.initial } else { Initial::Given },
            steps: steps.end - steps.start,
            shifts,
            is_continued: steps.end < self.steps,
            ..self.clone()
        }
    }

    /// The squares of [`Initial::Given`], in reading order. A hole may be among them, with the value 0.
    pub fn initial_squares(&self) -> impl Iterator<Item = Point> {
        self.squares_at(0)
    }

    /// Whether the output is known to be all zeros, so that no kernel need run.
    pub fn is_zero(&self) -> bool {
        match self.goal {
            Goal::Square(end) => end.and_then(|end| self.source(end)).is_none(),
            Goal::Total { .. } => !self.has_holes && !self.window.has_walls(),
            Goal::Field => false,
        }
    }

    pub(crate) fn squares_at(&self, step: u64) -> impl Iterator<Item = Point> {
        self.live(step, 0).squares().filter(move |&square| self.colouring.is_live(step, square))
    }

    /// The squares that have moves off the board, each weighted by those moves over its whole orbit.
    fn rim(&self) -> Vec<(Point, u32)> {
        let reach = reach(&self.moves);
        let inner = |length: i64, reach: i64| if self.has_holes { 0..0 } else { reach..length - reach };
        let (inner_rows, inner_columns) =
            (inner(self.fold.rows.length, reach.row), inner(self.fold.columns.length, reach.column));
        let leaves = |point| self.fold.apply(point).is_none_or(|square| self.is_hole(square));
        let mut rim = Vec::new();
        for row in self.region.rows() {
            let span = self.region.columns(row);
            let skipped =
                if inner_rows.contains(&row) && !inner_columns.is_empty() { inner_columns.clone() } else { 0..0 };
            let columns = (span.start..span.end.min(skipped.start)).chain(span.start.max(skipped.end)..span.end);
            for square in columns.map(|column| Point::new(row, column)).filter(|&square| !self.is_hole(square)) {
                let leaving = self.moves.iter().filter(|&&step| leaves(square + step)).count() as u32;
                if leaving > 0 {
                    rim.push((square, leaving * self.fold.orbit_size(square)));
                }
            }
        }
        rim
    }
}
