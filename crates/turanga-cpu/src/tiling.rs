//! The order of work: several steps on one tile while it is in the cache.
//!
//! A tile moves up and to the left by the longest move at each step. Every square that it then reads is its own or
//! an earlier tile's, at the step before, and has not been overwritten: that takes a later step on the same square,
//! which falls to this tile or a later one. A ghost obeys the same rule as long as its source is as near as it is.

use std::ops::Range;

use turanga_core::{Point, Stencil, Zone};

use crate::layout::{Layout, Span};

/// A tile's squares are summed in 64 bits, 48 bits a term.
pub(crate) const MAX_TILE_SQUARES: i64 = 1 << 16;

/// The size of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    /// Its height, in squares.
    pub rows: i64,
    /// Its width, in squares of both colours.
    pub columns: i64,
    /// The steps that it takes before the next tile has its turn.
    pub steps: u64,
}

impl Tiling {
    /// For cells of `width` words. Both planes of a tile take about 350 kB, which fits the second cache of most cores.
    /// Tiles that fit the first cache are slower: their rows are too short to repay the work of starting one.
    pub(crate) fn choose(stencil: &Stencil, width: usize) -> Self {
        let reach = stencil.reach();
        let columns = 64 * (crate::LANES / width) as i64 * stencil.colouring().column_stride();
        // A tile should move no more than a few times its own height, or a band of them spills the cache.
        Self { rows: 40, columns, steps: (96 / reach.row.max(reach.column).max(1)) as u64 }
    }

    /// The nearest tiling that is correct for `stencil`.
    pub(crate) fn made_safe(self, stencil: &Stencil) -> Self {
        let columns = self.columns.clamp(1, MAX_TILE_SQUARES);
        let steps = if stencil.fold().is_local() { self.steps.max(1) } else { 1 };
        Self { rows: self.rows.clamp(1, MAX_TILE_SQUARES / columns), columns, steps }
    }

    /// Visits every live square of each step from 1 on, in an order that the two planes allow.
    pub(crate) fn for_each<E>(
        self,
        stencil: &Stencil,
        layout: &Layout,
        mut visit: impl FnMut(Tile<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let reach = stencil.reach();
        let (mut layers, mut spans) = (Vec::new(), Vec::new());
        for first in (1..=stencil.steps()).step_by(self.steps as usize) {
            layers.clear();
            let steps = first..=stencil.steps().min(first + self.steps - 1);
            layers.extend(steps.filter_map(|step| Layer::new(stencil, step, (step - first) as i64, reach)));
            let rows = hull(layers.iter().map(|layer| shifted(&layer.rows, layer.skew.row)));
            let columns = hull(layers.iter().map(|layer| shifted(&layer.columns, layer.skew.column)));
            for top in rows.step_by(self.rows as usize) {
                // The tiles of a band share their rows' spans.
                spans.clear();
                for layer in &mut layers {
                    let (before, rows) = (spans.len(), overlap(&layer.rows, top - layer.skew.row, self.rows));
                    spans.extend(layout.spans(layer.step, rows, |row| layer.zone.columns(row)));
                    layer.spans = before..spans.len();
                    layer.covered = hull(
                        spans[before..].iter().map(|span| span.columns.clone()).filter(|columns| !columns.is_empty()),
                    );
                }
                for left in columns.clone().step_by(self.columns as usize) {
                    for layer in &layers {
                        let rows = overlap(&layer.rows, top - layer.skew.row, self.rows);
                        let columns = overlap(&layer.covered, left - layer.skew.column, self.columns);
                        if !columns.is_empty() {
                            visit(Tile { step: layer.step, spans: &spans[layer.spans.clone()], rows, columns })?;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// A box of squares at one step. Those of them in the spans are to be computed.
pub(crate) struct Tile<'a> {
    pub step: u64,
    pub spans: &'a [Span],
    pub rows: Range<i64>,
    pub columns: Range<i64>,
}

/// One of the steps that tiles take together.
struct Layer {
    step: u64,
    zone: Zone,
    rows: Range<i64>,
    columns: Range<i64>,
    /// How far the tiles have moved by this step.
    skew: Point,
    /// Its part of the current band's spans, and the columns that they cover.
    spans: Range<usize>,
    covered: Range<i64>,
}

impl Layer {
    #[inline]
    fn new(stencil: &Stencil, step: u64, depth: i64, reach: Point) -> Option<Self> {
        let zone = stencil.live(step, 2);
        let (rows, columns) = (zone.rows(), zone.all_columns());
        let skew = Point::new(depth * reach.row, depth * reach.column);
        (!rows.is_empty() && !columns.is_empty()).then_some(Self {
            step,
            zone,
            rows,
            columns,
            skew,
            spans: 0..0,
            covered: 0..0,
        })
    }
}

fn shifted(range: &Range<i64>, by: i64) -> Range<i64> {
    range.start + by..range.end + by
}

fn hull(ranges: impl Iterator<Item = Range<i64>>) -> Range<i64> {
    ranges.reduce(|hull, range| hull.start.min(range.start)..hull.end.max(range.end)).unwrap_or(0..0)
}

#[inline(always)]
pub(crate) fn overlap(range: &Range<i64>, start: i64, length: i64) -> Range<i64> {
    range.start.max(start)..range.end.min(start + length)
}
