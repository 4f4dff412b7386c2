//! Where each square lives in memory.
//!
//! There are two planes, for even and odd steps, and each holds only the squares of its step's colour. A plane is a
//! rectangle with a margin as wide as the longest move, so that a move is a constant offset and no kernel tests for an
//! edge. Margin cells stay zero beyond a wall, and are ghosts of other cells beyond a mirror or a join.
//!
//! Squares are numbered in reading order. Where only every other one is live, the width is chosen so that the live
//! ones are exactly the even numbers, or the odd ones, and a square's cell is half its number.

use std::ops::Range;

use turanga_core::{Colouring, Point, Stencil};

use crate::LANES;

#[derive(Clone, Debug)]
pub struct Layout {
    colouring: Colouring,
    /// 1 if a row holds every other column, and 0 if it holds them all.
    shift: u32,
    /// The rows of a plane, margin included.
    pub rows: Range<i64>,
    /// Its columns.
    pub columns: Range<i64>,
    /// For each plane, the parity of its squares' numbers.
    parity: [i64; 2],
}

impl Layout {
    pub fn new(stencil: &Stencil) -> Self {
        let (region, reach, colouring) = (stencil.region(), stencil.reach(), stencil.colouring());
        let padded = |range: Range<i64>, by: i64| range.start - by..range.end.max(range.start) + by;
        let (rows, mut columns) = (padded(region.rows(), reach.row), padded(region.all_columns(), reach.column));
        let shift = colouring.column_stride().ilog2();
        let is_chequered = matches!([0, 1].map(|row| colouring.first_column(0, row)), [Some(a), Some(b)] if a != b);
        // A row of an odd number of cells, or near it, spreads a tile over the sets of the cache.
        let width = ((columns.end - columns.start + 1) >> shift | 1) << shift;
        columns.end = columns.start + width + i64::from(is_chequered);
        let mut layout = Self { colouring, shift, rows, columns, parity: [0; 2] };
        layout.parity = [0, 1].map(|step| {
            let live = (0..2).find_map(|row| Some(Point::new(row, colouring.first_column(step, row)?)));
            layout.number(live.unwrap_or_default()) & i64::from(shift)
        });
        layout
    }

    /// The cells of one plane. The last vector of a row may read a little past its end.
    pub fn cells(&self) -> u64 {
        (self.number(Point::new(self.rows.end, self.columns.start)) >> self.shift) as u64 + 2 * LANES as u64
    }

    #[inline(always)]
    fn number(&self, point: Point) -> i64 {
        (point.row - self.rows.start) * (self.columns.end - self.columns.start) + (point.column - self.columns.start)
    }

    pub fn cell(&self, point: Point) -> usize {
        (self.number(point) >> self.shift) as usize
    }

    /// The spans of `columns` in those of `rows` that have squares of the colour of `step`.
    #[inline(always)]
    pub fn spans(
        &self,
        step: u64,
        rows: Range<i64>,
        columns: impl Fn(i64) -> Range<i64>,
    ) -> impl Iterator<Item = Span> {
        let [first, second] = [0, 1].map(|down| self.colouring.first_column(step, rows.start + down).is_some());
        let rounding = i64::from(self.shift) - self.parity[step as usize % 2];
        let live = (rows.start + i64::from(!first)..rows.end).step_by(if first && second { 1 } else { 2 });
        live.map(move |row| Span { origin: self.number(Point::new(row, 0)) + rounding, columns: columns(row) })
    }

    /// The cells of `spans` that lie among `columns`.
    #[inline(always)]
    pub fn runs<'a>(&self, spans: &'a [Span], columns: Range<i64>) -> Runs<'a> {
        Runs { spans: spans.iter(), columns, shift: self.shift }
    }

    /// From a cell at `step` to the cell, one step earlier, that `movement` comes from.
    pub fn offset(&self, step: u64, movement: Point) -> isize {
        let squares = self.number(Point::default()) - self.number(movement);
        ((self.parity[step as usize % 2] + squares) >> self.shift) as isize
    }
}

/// Some squares of one row.
pub struct Span {
    /// The number of the row's column 0, offset so that halving rounds up to the next live square.
    origin: i64,
    pub columns: Range<i64>,
}

/// Non-empty ranges of cells, at most one for each row. A kernel asks for one every few dozen cells, so it is lean.
pub struct Runs<'a> {
    spans: std::slice::Iter<'a, Span>,
    columns: Range<i64>,
    shift: u32,
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let Span { origin, columns } = self.spans.next()?;
            let start = (origin + columns.start.max(self.columns.start)) >> self.shift;
            let end = (origin + columns.end.min(self.columns.end)) >> self.shift;
            if start < end {
                return Some(start as usize..end as usize);
            }
        }
    }
}

/// The columns of `row` that a move from the region can read.
pub fn columns_read(stencil: &Stencil, reach: Point, row: i64) -> Range<i64> {
    let (region, rows) = (stencil.region(), stencil.region().rows());
    let near = (rows.start.max(row - reach.row)..rows.end.min(row + reach.row + 1)).map(|row| region.columns(row));
    near.filter(|span| !span.is_empty())
        .reduce(|hull, span| hull.start.min(span.start)..hull.end.max(span.end))
        .map_or(0..0, |hull| hull.start - reach.column..hull.end + reach.column)
}
