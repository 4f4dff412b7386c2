//! Sharing one board among threads, with no cell computed twice and no copies.
//!
//! The board is cut into bands along its outermost axis. First each band takes several steps on its own, giving up at
//! each step the rows that depend on its neighbours: a narrowing trapezoid. Then the widening trapezoids around the
//! cuts fill the gaps. In either phase the tasks touch rows that no other does, so each borrows its own slice of the
//! planes.

use std::ops::Range;

use turanga_core::stencil::Layer;

/// Beyond any key.
const FAR: i64 = 1 << 40;
const LARGE_PLANE_BYTES: f64 = 40e6;

/// The rows that one task computes.
pub struct Trapezoid {
    /// The first row that it touches.
    pub top: i64,
    /// At its first step.
    first: Range<i64>,
    /// How far its top moves down at each step, and its bottom up.
    slope: i64,
}

impl Trapezoid {
    pub const WHOLE: Self = Self { top: -FAR, first: -FAR..FAR, slope: 0 };

    #[inline]
    pub fn rows(&self, depth: usize) -> Range<i64> {
        self.first.start + depth as i64 * self.slope..self.first.end - depth as i64 * self.slope
    }
}

/// How a board is cut for some steps.
pub struct Bands {
    /// The most steps that a task takes.
    pub depth: u64,
    /// The first row of each band but the first, ascending.
    cuts: Vec<i64>,
    /// How far a move goes, in rows.
    reach: i64,
    /// The rows on either side of a cell that computing it touches.
    margin: i64,
}

impl Bands {
    /// Cuts a layer along one entry of its keys into at most so many bands of equal work.
    pub fn new(layer: &Layer, entry: usize, reach: i64, margin: i64, bands: usize, depth: u64) -> Self {
        let (runs, whole) = (&layer.runs.0, Self { depth, cuts: Vec::new(), reach, margin });
        let with_bands = |bands: usize| {
            let (first, last) = (runs.first()?, runs.last()?);
            let share = (last.end() - first.cell) as usize / bands;
            let row_at = |cell: usize| runs[runs.partition_point(|run| run.end() as usize <= cell)].key[entry];
            let cuts = Vec::from_iter((1..bands).map(|band| row_at(first.cell as usize + band * share)));
            let edges = [&[first.key[entry]], &cuts[..], &[last.key[entry] + 1]].concat();
            let height = edges.windows(2).map(|band| band[1] - band[0]).min()?;
            // The tasks of the second phase must keep apart, and with few cuts they should be the smaller part.
            let room = if bands > 4 { height } else { height / 2 };
            let deepest = (room / 2 - 2 * margin).div_euclid(reach.max(1)) + 1;
            (deepest > 0).then(|| Self { depth: depth.min(deepest as u64), cuts, ..whole })
        };
        let fewer = std::iter::successors(Some(bands), |&bands| Some(bands - bands.div_ceil(8)));
        fewer.take_while(|&bands| bands > 1).find_map(with_bands).unwrap_or(whole)
    }

    /// The tasks of each phase, from the top.
    pub fn phases(&self) -> Vec<Vec<Trapezoid>> {
        let Self { reach, margin, .. } = *self;
        if self.cuts.is_empty() {
            return vec![vec![Trapezoid::WHOLE]];
        }
        let edges = [&[-FAR], &self.cuts[..], &[FAR]].concat();
        let narrowing =
            |band: &[i64]| Trapezoid { top: band[0], first: band[0] + margin..band[1] - margin, slope: reach };
        let half = 2 * margin + (self.depth as i64 - 1) * reach;
        let widening = |&cut: &i64| Trapezoid { top: cut - half, first: cut - margin..cut + margin, slope: -reach };
        vec![edges.windows(2).map(narrowing).collect(), self.cuts.iter().map(widening).collect()]
    }
}

/// How many of so many groups may be at work at once. Each then has a second plane, so large ones share the threads.
pub fn groups_at_work(groups: usize, plane_bytes: f64) -> usize {
    if plane_bytes > LARGE_PLANE_BYTES { groups.min(rayon::current_num_threads().div_ceil(4)) } else { groups }
}

/// Among how many threads each of so many groups is shared, so that all the threads end together.
pub fn threads_for_each(groups: usize, threads: usize) -> usize {
    if groups.is_multiple_of(threads) || groups >= 8 * threads { 1 } else { threads.div_ceil(groups).max(2) }
}
