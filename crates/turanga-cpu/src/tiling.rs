//! The order of work: several steps on one tile while it is in the cache.
//!
//! A tile moves up and to the left by the longest move at each step. Every square that it then reads is its own or
//! an earlier tile's, at the step before, and has not been overwritten: that takes a later step on the same square,
//! which falls to this tile or a later one. A ghost obeys the same rule as long as its source is as near as it is.

use std::ops::Range;
use std::sync::Arc;

use turanga_core::{Point, Stencil, Zone};

use crate::Instructions;
use crate::bands::Trapezoid;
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
    /// For cells of `width` words. Both planes of a tile take under half the second cache. Tiles that fit the first
    /// are slower: their rows are too short to repay the work of starting one.
    pub(crate) fn choose(stencil: &Stencil, width: usize, instructions: Instructions) -> Self {
        let (reach, region, stride) = (stencil.reach(), stencil.region(), stencil.colouring().column_stride());
        let (rows, columns) =
            (instructions.second_cache_bytes() / (21 << 10), 64 * (crate::LANES / width) as i64 * stride);
        // The rows that a tile moves through should stay in the third cache until the next row of tiles needs them.
        let steps = (96 / reach.row.max(reach.column).max(2)).max(1);
        let [all_rows, all_columns] = [region.rows(), region.all_columns()].map(|range| range.end - range.start);
        if region.area(8) <= 1.5 * (rows * columns) as f64 {
            return Self {
                rows: all_rows + steps * reach.row,
                columns: all_columns + steps * reach.column,
                steps: steps as u64,
            };
        }
        Self { rows, columns, steps: steps as u64 }
    }

    /// The nearest tiling that is correct for `stencil`.
    pub(crate) fn made_safe(self, stencil: &Stencil) -> Self {
        let columns = self.columns.clamp(1, MAX_TILE_SQUARES);
        let steps = if stencil.fold().is_local() { self.steps.max(1) } else { 1 };
        Self { rows: self.rows.clamp(1, MAX_TILE_SQUARES / columns), columns, steps }
    }

    /// Visits every live square of `steps` within a trapezoid, in an order that the two planes allow.
    pub(crate) fn for_each<E>(
        self,
        (stencil, layout): (&Stencil, &Layout),
        steps: Range<u64>,
        trapezoid: &Trapezoid,
        listed: &mut Listed,
        mut visit: impl FnMut(Tile<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (reach, depths) = (stencil.reach(), steps.end - steps.start);
        let (all_rows, mut layers) =
            (hull([0, depths as i64 - 1].map(|depth| trapezoid.rows(depth))), Vec::with_capacity(depths as usize));
        for (depth, step) in (0..).zip(steps) {
            let (zone, latest) = (stencil.live(step, 2), &mut listed.0[step as usize % 2]);
            let rows = intersection(&zone.rows(), &all_rows);
            latest.take_if(|live| live.zone != zone || live.rows != rows);
            let live = latest.get_or_insert_with(|| Arc::new(Live::new(zone, rows, layout, step))).clone();
            let rows = intersection(&live.rows, &trapezoid.rows(depth));
            if !rows.is_empty() && !live.columns.is_empty() {
                layers.push(Layer { step, live, rows, skew: Point::new(depth * reach.row, depth * reach.column) });
            }
        }
        let rows = hull(layers.iter().map(|layer| moved(&layer.rows, layer.skew.row)));
        let columns = hull(layers.iter().map(|layer| moved(&layer.live.columns, layer.skew.column)));
        for top in rows.step_by(self.rows as usize) {
            for left in columns.clone().step_by(self.columns as usize) {
                for Layer { step, live, rows, skew } in &layers {
                    let rows = overlap(rows, top - skew.row, self.rows);
                    let columns = overlap(&live.zone.columns_among(rows.clone()), left - skew.column, self.columns);
                    if !rows.is_empty() && !columns.is_empty() {
                        let spans =
                            &live.spans[(rows.start - live.rows.start) as usize..(rows.end - live.rows.start) as usize];
                        visit(Tile { step: *step, spans, rows, columns })?;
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
    live: Arc<Live>,
    rows: Range<i64>,
    /// How far the tiles have moved by this step.
    skew: Point,
}

/// The live squares last listed for each plane. Between the first steps and the last they are the whole region, and
/// need listing only once.
#[derive(Default)]
pub(crate) struct Listed([Option<Arc<Live>>; 2]);

/// The live squares of a step, in some rows.
struct Live {
    zone: Zone,
    rows: Range<i64>,
    columns: Range<i64>,
    spans: Vec<Span>,
}

impl Live {
    fn new(zone: Zone, rows: Range<i64>, layout: &Layout, step: u64) -> Self {
        let spans = layout.spans(step, rows.clone(), |row| zone.columns(row));
        Self { columns: zone.columns_among(rows.clone()), rows, spans, zone }
    }
}

fn moved(range: &Range<i64>, by: i64) -> Range<i64> {
    range.start + by..range.end + by
}

fn hull(ranges: impl IntoIterator<Item = Range<i64>>) -> Range<i64> {
    ranges.into_iter().reduce(|hull, range| hull.start.min(range.start)..hull.end.max(range.end)).unwrap_or(0..0)
}

#[inline(always)]
pub(crate) fn overlap(range: &Range<i64>, start: i64, length: i64) -> Range<i64> {
    intersection(range, &(start..start + length))
}

#[inline(always)]
pub(crate) fn intersection(a: &Range<i64>, b: &Range<i64>) -> Range<i64> {
    a.start.max(b.start)..a.end.min(b.end)
}
