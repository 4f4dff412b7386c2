//! Sets of squares with one span in each row.

use std::ops::Range;

use super::octagon::Octagon;
use crate::Point;

/// Squares of both colours, holes included: an octagon, less a box where that shortens a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Zone {
    pub(crate) outline: Octagon,
    /// The rows and columns of squares that are too far from every wall to matter.
    pub(crate) interior: (Range<i64>, Range<i64>),
}

impl Zone {
    pub(crate) fn new(outline: Octagon) -> Self {
        Self { outline, interior: (0..0, 0..0) }
    }

    /// The rows that may have squares. The range may be empty or backward.
    #[inline]
    pub fn rows(&self) -> Range<i64> {
        self.outline.rows()
    }

    /// The squares of a row among [`Zone::rows`]. The range may be empty or backward.
    #[inline]
    pub fn columns(&self, row: i64) -> Range<i64> {
        let span = self.outline.columns(row);
        if self.interior.0.contains(&row) { self.without_interior(span) } else { span }
    }

    #[inline]
    fn without_interior(&self, span: Range<i64>) -> Range<i64> {
        let interior = &self.interior.1;
        if interior.contains(&span.start) {
            interior.end..span.end
        } else if interior.contains(&(span.end - 1)) {
            span.start..interior.start
        } else {
            span
        }
    }

    /// Whether `point` is one of the squares.
    pub fn contains(&self, point: Point) -> bool {
        self.rows().contains(&point.row) && self.columns(point.row).contains(&point.column)
    }

    /// The squares in reading order.
    pub fn squares(&self) -> impl Iterator<Item = Point> + use<> {
        let zone = self.clone();
        self.rows().flat_map(move |row| zone.columns(row).map(move |column| Point::new(row, column)))
    }

    /// The number of squares: exact up to `samples` rows, and an estimate from that many rows beyond.
    pub fn area(&self, samples: u64) -> f64 {
        sampled_sum(self.rows(), samples, |row| {
            let span = self.columns(row);
            (span.end - span.start).max(0) as f64
        })
    }
}

/// The sum of `term` over `range`, by the midpoint rule if that has more than `samples` members.
pub(crate) fn sampled_sum(range: Range<i64>, samples: u64, term: impl Fn(i64) -> f64) -> f64 {
    let length = (range.end - range.start).max(0) as u64;
    let taken = length.min(samples);
    let width = length as f64 / taken.max(1) as f64;
    (0..taken).map(|index| width * term(range.start + ((index as f64 + 0.5) * width) as i64)).sum()
}
