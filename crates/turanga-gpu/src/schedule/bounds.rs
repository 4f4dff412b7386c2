//! Octagons, in the form that the shaders test.

use std::array::from_fn;
use std::ops::Range;

use turanga_core::Point;
use turanga_core::grid::Zone;

/// The least and the greatest row, column, row + column and row - column.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: [i64; 4],
    pub high: [i64; 4],
}

fn coordinates(Point { row, column }: Point) -> [i64; 4] {
    [row, column, row + column, row - column]
}

impl Bounds {
    /// `None` if there are no points.
    fn around(points: impl Iterator<Item = Point>) -> Option<Self> {
        points.map(coordinates).map(|at| Self { low: at, high: at }).reduce(|a, b| Self {
            low: from_fn(|side| a.low[side].min(b.low[side])),
            high: from_fn(|side| a.high[side].max(b.high[side])),
        })
    }

    /// A region is an octagon, so these bounds describe it exactly. `None` if it is empty.
    pub fn of(region: &Zone) -> Option<Self> {
        let spans = region.rows().map(|row| (row, region.columns(row))).filter(|(_, span)| !span.is_empty());
        Self::around(spans.flat_map(|(row, span)| [Point::new(row, span.start), Point::new(row, span.end - 1)]))
    }

    /// With every point from which up to `steps` of `moves` lead in.
    pub fn widened(self, moves: &[Point], steps: i64) -> Self {
        let reach = Self::around(moves.iter().copied().chain([Point::default()])).expect("it has the origin");
        Self {
            low: from_fn(|side| self.low[side] - steps * reach.high[side]),
            high: from_fn(|side| self.high[side] - steps * reach.low[side]),
        }
    }

    pub fn rows(&self) -> Range<i64> {
        self.low[0]..self.high[0] + 1
    }

    /// The rows that have a point in these columns. The range may be empty or backward.
    pub fn rows_among(&self, left: i64, right: i64) -> Range<i64> {
        let Self { low, high } = self;
        let rows = low[0].max(low[2] - right).max(low[3] + left)..high[0].min(high[2] - left).min(high[3] + right) + 1;
        if left <= high[1] && low[1] <= right { rows } else { 0..0 }
    }

    /// The range may be empty or backward.
    pub fn columns(&self, row: i64) -> Range<i64> {
        let Self { low, high } = self;
        let span = low[1].max(low[2] - row).max(row - high[3])..high[1].min(high[2] - row).min(row - low[3]) + 1;
        if self.rows().contains(&row) { span } else { 0..0 }
    }
}
