//! The order of work: several steps on one tile while it is in the cache.
//!
//! A tile moves up and to the left by the longest move at each step. Every square that it then reads is its own or
//! an earlier tile's, at the step before, and has not been overwritten: that takes a later step on the same square,
//! which falls to this tile or a later one. A ghost obeys the same rule as long as its source is as near as it is.

use std::ops::Range;
use std::rc::Rc;

use turanga_core::{Point, Stencil, Zone};

use crate::layout::{Layout, Span, Tile};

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
    /// For cells of `width` words. Both planes of a tile take about 400 kB, which fits the second cache of most cores.
    /// Tiles that fit the first cache are slower: their rows are too short to repay the work of starting one.
    pub(crate) fn choose(stencil: &Stencil, width: usize) -> Self {
        let (reach, region, stride) = (stencil.reach(), stencil.region(), stencil.colouring().column_stride());
        let (rows, columns) = (48, 64 * (crate::LANES / width) as i64 * stride);
        let [all_rows, all_columns] = [region.rows(), region.all_columns()].map(|range| range.end - range.start);
        if region.area(8) <= 1.5 * (rows * columns) as f64 {
            return Self { rows: all_rows, columns: all_columns, steps: 1 };
        }
        // A tile should move no farther than its own height, or a band of them spills the cache.
        Self { rows, columns, steps: (48 / reach.row.max(reach.column).max(1)) as u64 }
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
        let (reach, mut layers) = (stencil.reach(), Vec::new());
        // Between the first steps and the last, the live squares are the whole region and need listing only once.
        let mut latest: [Option<Rc<Live>>; 2] = [None, None];
        for first in (1..=stencil.steps()).step_by(self.steps as usize) {
            layers.clear();
            for (depth, step) in (0..).zip(first..stencil.steps().min(first + self.steps - 1) + 1) {
                let (zone, latest) = (stencil.live(step, 2), &mut latest[step as usize % 2]);
                latest.take_if(|live| live.zone != zone);
                let live = latest.get_or_insert_with(|| Rc::new(Live::new(zone, layout, step))).clone();
                if !live.rows.is_empty() && !live.columns.is_empty() {
                    layers.push(Layer { step, live, skew: Point::new(depth * reach.row, depth * reach.column) });
                }
            }
            let rows = hull(layers.iter().map(|layer| shifted(&layer.live.rows, layer.skew.row)));
            let columns = hull(layers.iter().map(|layer| shifted(&layer.live.columns, layer.skew.column)));
            for top in rows.step_by(self.rows as usize) {
                for left in columns.clone().step_by(self.columns as usize) {
                    for Layer { step, live, skew } in &layers {
                        let rows = overlap(&live.rows, top - skew.row, self.rows);
                        let columns = overlap(&live.zone.columns_among(rows.clone()), left - skew.column, self.columns);
                        if !rows.is_empty() && !columns.is_empty() {
                            let spans = &live.spans
                                [(rows.start - live.rows.start) as usize..(rows.end - live.rows.start) as usize];
                            visit(Tile { step: *step, spans, rows, columns })?;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// One of the steps that tiles take together.
struct Layer {
    step: u64,
    live: Rc<Live>,
    /// How far the tiles have moved by this step.
    skew: Point,
}

/// The live squares of a step.
struct Live {
    zone: Zone,
    rows: Range<i64>,
    columns: Range<i64>,
    spans: Vec<Span>,
}

impl Live {
    fn new(zone: Zone, layout: &Layout, step: u64) -> Self {
        let spans = layout.spans(step, zone.rows(), |row| zone.columns(row));
        Self { rows: zone.rows(), columns: zone.all_columns(), spans, zone }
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
