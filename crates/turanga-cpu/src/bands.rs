//! Sharing one board among threads, with no square computed twice and no copies.
//!
//! The rows are cut into bands. First each band takes several steps on its own, giving up at each step the rows that
//! depend on its neighbours: a narrowing trapezoid. Then the widening trapezoids around the cuts fill the gaps. In
//! either phase the tasks touch rows that no other does, so each borrows its own slice of the planes.

use std::ops::Range;

use turanga_core::{Point, Stencil};

use crate::LANES;
use crate::layout::{Layout, SLACK, beyond_diagonal};
use crate::tiling::intersection;

/// Fewer vector updates than this do not repay handing a task to another thread.
const LEAST_TASK: f64 = 3000.0;
/// Beyond any row.
const FAR: i64 = 1 << 40;

/// The rows that one task computes.
pub struct Trapezoid {
    /// At its first step.
    first: Range<i64>,
    /// How far its top moves down at each step, and its bottom up.
    slope: i64,
}

impl Trapezoid {
    pub const WHOLE: Self = Self { first: -FAR..FAR, slope: 0 };

    #[inline]
    pub fn rows(&self, depth: i64) -> Range<i64> {
        self.first.start + depth * self.slope..self.first.end - depth * self.slope
    }
}

/// How a board is cut for some steps.
pub struct Bands {
    /// The steps that a task takes.
    pub depth: u64,
    /// The first row of each band but the first, ascending.
    cuts: Vec<i64>,
    margin: Margin,
}

/// The rows around a square that computing it touches.
#[derive(Clone, Copy)]
struct Margin {
    reach: i64,
    above: i64,
    below: i64,
}

impl Margin {
    fn new(stencil: &Stencil) -> Self {
        // A kernel looks a little beyond the cells that it needs, and a ghost across the diagonal lies above its source.
        let reach = stencil.reach().row;
        Self { reach, above: beyond_diagonal(stencil).unwrap_or(0).max(reach + 1), below: reach + 1 }
    }

    /// The height that keeps the tasks of the second phase apart.
    fn least_height(self, depth: u64) -> i64 {
        2 * (self.above + self.below + (depth as i64 - 1) * self.reach)
    }
}

/// How finely a board is best cut.
#[derive(Clone, Copy)]
pub struct Shape {
    pub bands: usize,
    pub depth: u64,
}

impl Shape {
    /// For so many threads at `step`, with cells of `width` words, and tiles that take `depth` steps.
    pub fn new(stencil: &Stencil, step: u64, (width, depth): (usize, u64), threads: usize) -> Self {
        let whole = Self { bands: 1, depth };
        if threads <= 1 {
            return whole;
        }
        let (zone, margin) = (stencil.live(step, 2), Margin::new(stencil));
        let (squares, columns) = (zone.area(8), zone.all_columns());
        let vectors = squares * stencil.colouring().density() * (width * stencil.moves().len().max(LANES)) as f64
            / (LANES * LANES) as f64;
        if columns.end - columns.start < SLACK {
            return whole;
        }
        // A band of the longest rows is this many times shorter than the board, for the same work.
        let rows = squares / (columns.end - columns.start) as f64;
        let with_bands = |bands: usize| {
            let fits = |depth: &u64| margin.least_height(*depth) as f64 * bands as f64 <= rows;
            let depth = (1..=depth).rev().find(fits)?;
            (depth as f64 * vectors >= LEAST_TASK * bands as f64).then_some(Self { bands, depth })
        };
        let fewer = std::iter::successors(Some(threads), |&bands| Some(bands - bands.div_ceil(8)));
        fewer.take_while(|&bands| bands > 1).find_map(with_bands).unwrap_or(whole)
    }
}

impl Bands {
    /// Cuts the live squares of `step` into bands of equal work.
    pub fn new(stencil: &Stencil, layout: &Layout, step: u64, Shape { bands, depth }: Shape) -> Self {
        let (margin, mut cuts) = (Margin::new(stencil), Vec::new());
        if bands > 1 {
            let zone = stencil.live(step, 2);
            // The rows that a mirror copies belong to the first phase of the outer bands.
            let inner = layout.rows.start + 2 * margin.reach..layout.rows.end - 2 * margin.reach;
            let (least, share) = (margin.least_height(depth), zone.area(64) / bands as f64);
            let (mut end, mut work) = (inner.end + least / 2 - 2, 0.0);
            for row in intersection(&zone.rows(), &(inner.start + least / 2 + 2..FAR)).rev() {
                work += zone.columns(row).count() as f64;
                if work >= share && end - row >= least && cuts.len() + 1 < bands {
                    (end, work) = (row, work - share);
                    cuts.push(row);
                }
            }
            cuts.reverse();
        }
        Self { depth, cuts, margin }
    }

    pub fn is_whole(&self) -> bool {
        self.cuts.is_empty()
    }

    /// The tasks of each phase, from the top, each with the first cell of its slice.
    pub fn phases(&self, layout: &Layout) -> [Vec<(usize, Trapezoid)>; 2] {
        let Margin { reach, above, below } = self.margin;
        let cell = |row: i64| if row == -FAR { 0 } else { layout.cell(Point::new(row, layout.columns.start)) };
        let edges = Vec::from_iter([-FAR].into_iter().chain(self.cuts.iter().copied()).chain([FAR]));
        let narrowing =
            |band: &[i64]| (cell(band[0]), Trapezoid { first: band[0] + above..band[1] - below, slope: reach });
        let half = self.margin.least_height(self.depth) / 2;
        let widening = |&cut: &i64| (cell(cut - half), Trapezoid { first: cut - below..cut + above, slope: -reach });
        [edges.windows(2).map(narrowing).collect(), self.cuts.iter().map(widening).collect()]
    }

    /// The squares computed in `steps`, and those on the longest chain of tasks that wait for each other.
    pub fn work(&self, stencil: &Stencil, layout: &Layout, steps: Range<u64>) -> [f64; 2] {
        let (mut total, mut longest) = (0.0, 0.0);
        for first in steps.clone().step_by(self.depth as usize) {
            let squares = |(_, trapezoid): &(usize, Trapezoid)| -> f64 {
                let at_step = |(depth, step)| {
                    let zone = stencil.live(step, 2);
                    intersection(&zone.rows(), &trapezoid.rows(depth))
                        .map(|row| zone.columns(row).count())
                        .sum::<usize>()
                };
                (0..).zip(first..steps.end.min(first + self.depth)).map(at_step).sum::<usize>() as f64
            };
            for phase in self.phases(layout) {
                let tasks = Vec::from_iter(phase.iter().map(squares));
                (total, longest) = (total + tasks.iter().sum::<f64>(), longest + tasks.into_iter().fold(0.0, f64::max));
            }
        }
        [total, longest]
    }
}

/// Among how many threads each of so many groups is shared, so that all the threads end together.
pub fn threads_for_each(groups: usize, threads: usize) -> usize {
    if groups.is_multiple_of(threads) || groups >= 8 * threads { 1 } else { threads.div_ceil(groups).max(2) }
}
