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

/// Squares of room at both ends of a plane, since a kernel may look a vector beyond the cells that it needs.
pub const SLACK: i64 = 4 * LANES as i64;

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

    /// The cells of one plane.
    pub fn cells(&self) -> u64 {
        ((self.number(Point::new(self.rows.end, self.columns.start)) + SLACK) >> self.shift) as u64
    }

    #[inline(always)]
    fn number(&self, point: Point) -> i64 {
        SLACK
            + (point.row - self.rows.start) * (self.columns.end - self.columns.start)
            + (point.column - self.columns.start)
    }

    pub fn cell(&self, point: Point) -> usize {
        (self.number(point) >> self.shift) as usize
    }

    /// The span of `columns` in each of `rows`, which is empty if the row has no squares of the colour of `step`.
    #[inline(always)]
    pub fn spans(&self, step: u64, rows: Range<i64>, columns: impl Fn(i64) -> Range<i64>) -> Vec<Span> {
        let is_live = [0, 1].map(|row| self.colouring.first_column(step, row).is_some());
        let spans = rows.map(|row| if is_live[row as usize & 1] { columns(row) } else { 0..0 });
        spans.map(|span| if span.is_empty() { 0..0 } else { span.start as i32..span.end as i32 }).collect()
    }

    /// The cells of a tile's spans, counted from `first_cell`.
    #[inline(always)]
    pub fn runs<'a>(&self, tile: &Tile<'a>, first_cell: usize) -> Runs<'a> {
        let rounding =
            i64::from(self.shift) - self.parity[tile.step as usize % 2] - ((first_cell as i64) << self.shift);
        Runs {
            spans: tile.spans.iter(),
            columns: tile.columns.start as i32..tile.columns.end as i32,
            origin: self.number(Point::new(tile.rows.start - 1, 0)) + rounding,
            width: self.columns.end - self.columns.start,
            shift: self.shift,
        }
    }

    /// From a cell at `step` to the cell, one step earlier, that `movement` comes from.
    pub fn offset(&self, step: u64, movement: Point) -> isize {
        let squares = self.number(Point::default()) - self.number(movement);
        ((self.parity[step as usize % 2] + squares) >> self.shift) as isize
    }
}

/// Some columns of one row. A side of a stencil is at most 2^30, and small spans leave more of the cache to the cells.
pub type Span = Range<i32>;

/// A box of squares at one step. Those of them in the spans, of which each row has one, are to be computed.
pub struct Tile<'a> {
    pub step: u64,
    pub spans: &'a [Span],
    pub rows: Range<i64>,
    pub columns: Range<i64>,
}

/// Non-empty ranges of cells, at most one for each row. A kernel asks for one every few dozen cells, so it is lean.
pub struct Runs<'a> {
    spans: std::slice::Iter<'a, Span>,
    columns: Span,
    /// The number of the last row's column 0, offset so that halving rounds up to the next live square.
    origin: i64,
    width: i64,
    shift: u32,
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let span = self.spans.next()?;
            self.origin += self.width;
            let start = (self.origin + i64::from(span.start.max(self.columns.start))) >> self.shift;
            let end = (self.origin + i64::from(span.end.min(self.columns.end))) >> self.shift;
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

/// How far a move from the region can read beyond the diagonal, in columns, if the board is folded along it.
pub fn beyond_diagonal(stencil: &Stencil) -> Option<i64> {
    stencil.moves().iter().map(|step| step.row - step.column).max().filter(|_| stencil.fold().diagonal)
}
