//! Where each square lives in memory.
//!
//! There are two planes, for even and odd steps, and each holds only the squares of its step's colour. A plane is a
//! rectangle of cells with a margin as wide as the longest move, so that a move is a constant offset and no kernel
//! tests for an edge. Margin cells stay zero beyond a wall, and are ghosts of other cells beyond a mirror or a join.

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
    /// The place in its row of the plane's first cell.
    first_slot: i64,
    /// Cells from one row to the next.
    pitch: usize,
}

impl Layout {
    pub fn new(stencil: &Stencil) -> Self {
        let (region, reach, colouring) = (stencil.region(), stencil.reach(), stencil.colouring());
        let padded = |range: Range<i64>, by: i64| range.start - by..range.end.max(range.start) + by;
        let shift = colouring.column_stride().ilog2();
        let columns = padded(region.all_columns(), reach.column);
        let first_slot = columns.start >> shift;
        // An odd pitch spreads the rows of a tile over the sets of the cache.
        let pitch = ((columns.end >> shift) - first_slot + 1) as usize | 1;
        Self { colouring, shift, rows: padded(region.rows(), reach.row), first_slot, pitch }
    }

    /// The cells of one plane. The last vector of a row may read a little past its end.
    pub fn cells(&self) -> u64 {
        (self.rows.end - self.rows.start) as u64 * self.pitch as u64 + LANES as u64
    }

    #[inline(always)]
    pub fn cell(&self, point: Point) -> usize {
        (point.row - self.rows.start) as usize * self.pitch + ((point.column >> self.shift) - self.first_slot) as usize
    }

    /// The cells of the squares among `columns` that have the colour of `step`, and the parity of their columns.
    #[inline(always)]
    pub fn run_of(&self, step: u64, row: i64, columns: Range<i64>) -> Option<(Range<usize>, usize)> {
        let parity = self.colouring.first_column(step, row)?;
        let cell = |column: i64| self.cell(Point::new(row, column + self.shift as i64 - parity));
        let cells = (columns.start < columns.end).then(|| cell(columns.start)..cell(columns.end))?;
        (!cells.is_empty()).then_some((cells, parity as usize))
    }

    /// From the cell of a square whose column has this parity, to the cell that `step` comes from.
    pub fn offset(&self, parity: usize, step: Point) -> isize {
        -step.row as isize * self.pitch as isize + ((parity as i64 - step.column) >> self.shift) as isize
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
