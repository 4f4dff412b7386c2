//! Where a grid's squares lie in a plane. `board.wgsl` is the device's side of this.

use std::ops::Range;

use bytemuck::Zeroable;
use turanga_core::Point;
use turanga_core::grid::{Grid, Initial};

use super::bounds::Bounds;
use crate::program::{Arithmetic, Taps};
use crate::wire::{self, PACK_WORDS};

/// A plane has a cell for each live square, and lays the lines of the region at equal distances, as close as their
/// ends allow. A slanted band then takes no more room than an upright one.
#[derive(Clone)]
pub struct Layout<'a> {
    pub grid: &'a Grid,
    pub arithmetic: Arithmetic,
    /// The base-2 logarithms of the height and the width of a cell.
    pub cell_log: Point,
    /// The lines and the packs of the box around the region.
    pub size: Point,
    /// The packs in a plane.
    pub packs: u64,
    /// The corner of cell (0, 0). It is live at even steps, so that the taps are alike on every board.
    origin: Point,
    pitch: i64,
    indent: i64,
    /// The region.
    pub bounds: Bounds,
    /// The region and its margin, whose lines and packs may be negative.
    pub padded: Bounds,
}

impl<'a> Layout<'a> {
    /// `None` if the region is empty.
    pub fn new(grid: &'a Grid, arithmetic: Arithmetic) -> Option<Self> {
        let colouring = grid.colouring();
        let skips_rows = (0..2).any(|row| colouring.first_column(0, row).is_none());
        let cell_log = Point::new(skips_rows.into(), colouring.column_stride() - 1);
        let bounds @ Bounds { low, high } = Bounds::of(grid.region())?;
        let mut corners = CELL_OFFSETS.iter().map(|&offset| Point::new(low[0], low[1]) - offset);
        let origin = corners.find(|&corner| colouring.is_live(0, corner))?;

        let (size, padded) = (Point::default(), bounds);
        let layout = Self { grid, arithmetic, cell_log, size, packs: 0, origin, pitch: 1, indent: 0, bounds, padded };
        Some(Self { size: layout.place(Point::new(high[0], high[1])) + Point::new(1, 1), ..layout.with_margin(0) })
    }

    /// With room for every point that bears on the region within `steps`.
    pub fn with_margin(&self, steps: i64) -> Self {
        let padded = self.bounds.widened(self.grid.moves(), steps);
        let (lines, span) = (self.lines(padded.rows()), |line| self.packs_on_line(line, |row| padded.columns(row)));
        let pitch = lines.clone().skip(1).map(|line| span(line - 1).end - span(line).start).fold(1, i64::max);
        let (indent, last_line) = (lines.start * pitch + span(lines.start).start, lines.end - 1);
        let packs = (last_line * pitch + span(last_line).end - indent) as u64;
        Self { padded, pitch, indent, packs, ..*self }
    }

    fn cell(&self, square: Point) -> Point {
        let Point { row, column } = square - self.origin;
        Point::new(row >> self.cell_log.row, column >> self.cell_log.column)
    }

    /// The line and the pack that hold `square`.
    pub fn place(&self, square: Point) -> Point {
        let cell = self.cell(square);
        Point::new(cell.row, cell.column.div_euclid(self.arithmetic.cells()))
    }

    /// The first word of `square` within its pack.
    pub fn word(&self, square: Point) -> usize {
        (self.cell(square).column * self.arithmetic.words()).rem_euclid(PACK_WORDS) as usize
    }

    pub fn address(&self, place: Point) -> i64 {
        place.row * self.pitch + place.column - self.indent
    }

    /// The first word of `square` within its plane.
    pub fn first_word(&self, square: Point) -> i64 {
        self.address(self.place(square)) * PACK_WORDS + self.word(square) as i64
    }

    /// The square that a cell holds at `step`.
    pub fn square(&self, step: u64, cell: Point) -> Point {
        let corner = self.origin + Point::new(cell.row << self.cell_log.row, cell.column << self.cell_log.column);
        let offsets = CELL_OFFSETS.iter().filter(|at| at.row <= self.cell_log.row && at.column <= self.cell_log.column);
        let mut squares = offsets.map(|&offset| corner + offset);
        squares.find(|&square| self.grid.colouring().is_live(step, square)).expect("a cell has one live square")
    }

    /// The lines that hold these rows.
    pub fn lines(&self, rows: Range<i64>) -> Range<i64> {
        let line = |row| self.cell(Point::new(row, 0)).row;
        line(rows.start)..line(rows.end - 1) + 1
    }

    /// The packs of a line that hold the `columns` of its rows, of either colour.
    pub fn packs_on_line(&self, line: i64, columns: impl Fn(i64) -> Range<i64>) -> Range<i64> {
        let first = self.origin.row + (line << self.cell_log.row);
        let pack = |column| self.place(Point::new(first, column)).column;
        let spans = (first..=first + self.cell_log.row).map(columns);
        hull(spans.filter(|span| !span.is_empty()).map(|span| pack(span.start)..pack(span.end - 1) + 1))
    }

    /// The lines on which a pack holds squares within `bounds`, of either colour.
    pub fn lines_of_pack(&self, bounds: &Bounds, pack: i64) -> Range<i64> {
        let column = |pack| self.origin.column + ((pack * self.arithmetic.cells()) << self.cell_log.column);
        let rows = bounds.rows_among(column(pack), column(pack + 1) - 1);
        if rows.is_empty() { 0..0 } else { self.lines(rows) }
    }

    /// The moves into `step`.
    pub fn taps(&self, step: u64) -> Taps {
        Taps([0, 1].map(|line| {
            let target = self.square(step, Point::new(line, 0));
            let sources = self.grid.moves().iter().map(|&step| self.cell(target - step));
            sources.map(|cell| Point::new(cell.row - line, cell.column * self.arithmetic.words())).collect()
        }))
    }

    /// The board as the device reads it, but for its place among others. A window's side is at most 2^30,
    /// so its coordinates, their sums and their differences fit 32 bits.
    pub fn board(&self) -> wire::Board {
        let (fold, pair) = (self.grid.fold(), |point: Point| [point.row as i32, point.column as i32]);
        let axes = [fold.rows, fold.columns];
        let phase = |step: u64, line: i64| {
            let offset =
                self.square(step, Point::new(line, 0)) - self.origin - Point::new(line << self.cell_log.row, 0);
            (2 * offset.row + offset.column) as u32
        };
        wire::Board {
            low: self.bounds.low.map(|bound| bound as i32),
            high: self.bounds.high.map(|bound| bound as i32),
            padded_low: self.padded.low.map(|bound| bound as i32),
            padded_high: self.padded.high.map(|bound| bound as i32),
            origin: pair(self.origin),
            length: axes.map(|axis| axis.length as i32),
            mirror: axes.map(|axis| axis.mirror.unwrap_or(-1) as i32),
            wraps: axes.map(|axis| axis.wraps.into()),
            start: match self.grid.initial() {
                Initial::Square(start) => pair(start),
                Initial::Everywhere => [wire::EVERYWHERE; 2],
                Initial::Given => [wire::GIVEN; 2],
            },
            diagonal: fold.diagonal.into(),
            phases: phase(0, 0) | phase(0, 1) << 2 | phase(1, 0) << 4 | phase(1, 1) << 6,
            pitch: self.pitch as u32,
            indent: self.indent as u32,
            packs: self.packs as u32,
            moves: self.grid.moves().len() as u32,
            shifts: self.grid.shifts().len() as u32,
            last_step: self.grid.steps() as u32,
            ..wire::Board::zeroed()
        }
    }
}

const CELL_OFFSETS: [Point; 4] = [Point::new(0, 0), Point::new(0, 1), Point::new(1, 0), Point::new(1, 1)];

/// The least range around all of `spans` that are not empty.
pub fn hull(spans: impl Iterator<Item = Range<i64>>) -> Range<i64> {
    spans.filter(|span| !span.is_empty()).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
}
