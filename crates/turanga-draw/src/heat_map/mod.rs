//! The count on every square, as colour.

mod legend;
mod ramp;

use legend::Legend;
use ramp::Ramp;

use crate::colour::{HOLE, ZERO, viridis};
use crate::geometry::{Point, point};
use crate::heading::Heading;
use crate::mosaic::{Mosaic, block_side};
use crate::surface::{MARGIN, Raster, Surface, Svg};
use crate::text::{Align, Style};
use crate::{Error, Grid, Scale};

const BOARD_LENGTH: f64 = 600.0;
const MIN_WIDTH: f64 = 460.0;
const LEGEND_GAP: f64 = 28.0;
const COORDINATE_GAP: f64 = 8.0;
/// Past this side, squares are so small that alternating zeros only wash the colours out.
const MAX_CHEQUERED_SIDE: usize = 64;

/// What one square holds. The order is holes, then zero, then counts by size.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Cell {
    /// Not part of the board.
    Hole,
    /// A square on which no walk ends.
    Zero,
    /// A positive count.
    Count {
        /// Its common logarithm, since the count itself may overflow any float.
        log10: f64,
    },
}

/// A heat map on the viridis scale, with a legend.
///
/// A grid of more than 1024 squares a side, or a chequered one of more than 64, is drawn in square blocks that each
/// show their largest count. The picture then says so.
#[derive(Clone, Copy, Debug)]
pub struct HeatMap<'a> {
    /// The heading. A PNG draws only its ASCII, and keeps the whole in its metadata.
    pub title: &'a str,
    /// The squares.
    pub cells: &'a Grid<Cell>,
    /// Text for each square that holds a count. It is written if it fits on all of them.
    pub labels: Option<&'a Grid<String>>,
    /// The row and column of the top left square.
    pub origin: (i64, i64),
    /// Linear colours run from zero to the largest count, and logarithmic ones from the smallest.
    pub scale: Scale,
}

impl HeatMap<'_> {
    /// The map as an SVG document.
    pub fn svg(&self) -> Result<String, Error> {
        self.draw().map(Svg::finish)
    }

    /// The map as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        self.draw().and_then(Raster::finish)
    }

    fn draw<S: Surface>(&self) -> Result<S, Error> {
        if self.labels.is_some_and(|labels| labels.shape() != self.cells.shape()) {
            return Err(Error::LabelShape);
        }
        let ramp = Ramp::spanning(self.cells.cells(), self.scale)?;
        let block = self.block_side();
        let shown = self.cells.block_maxima(block);
        let mosaic = self.mosaic(&shown, &ramp);
        let legend = Legend::new(&ramp, shown.cells(), mosaic.height());

        let (rows, columns) = self.cells.shape();
        let (rows, columns) = (end_coordinates(self.origin.0, rows), end_coordinates(self.origin.1, columns));
        let left = MARGIN + Style::NOTE.widest(&rows) + COORDINATE_GAP;
        let legend_left = left + mosaic.width() + LEGEND_GAP;
        let width = (legend_left + legend.width() + MARGIN).max(MIN_WIDTH);
        let heading = Heading::new(self.title, &self.subtitle(block), width);
        let top = heading.bottom() + Style::NOTE.size + COORDINATE_GAP;

        let mut surface = S::new(self.title, width, top + mosaic.height().max(legend.height()) + MARGIN);
        heading.draw(&mut surface);
        mosaic.draw(&mut surface, point(left, top))?;
        draw_coordinates(&mut surface, &mosaic, point(left, top), &rows, &columns);
        legend.draw(&mut surface, point(legend_left, top))?;
        Ok(surface)
    }

    fn block_side(&self) -> usize {
        let (rows, columns) = self.cells.shape();
        let hides_zeros = rows.max(columns) > MAX_CHEQUERED_SIDE && self.is_chequered();
        block_side((rows, columns)).max(if hides_zeros { 2 } else { 1 })
    }

    /// Whether there are counts, all on squares of one colour, as a knight's are.
    fn is_chequered(&self) -> bool {
        let counted = self.cells.squares().filter(|&(row, column)| self.has_count(row, column));
        let mut colours = counted.map(|(row, column)| (row + column) % 2);
        colours.next().is_some_and(|first| colours.all(|colour| colour == first))
    }

    fn has_count(&self, row: usize, column: usize) -> bool {
        matches!(self.cells.at(row, column), Cell::Count { .. })
    }

    fn mosaic(&self, shown: &Grid<Cell>, ramp: &Ramp) -> Mosaic {
        let colours = shown.map(|&cell| match cell {
            Cell::Hole => HOLE,
            Cell::Zero => ZERO,
            Cell::Count { log10 } => viridis(ramp.fraction(log10)),
        });
        let mosaic = Mosaic::new(colours, BOARD_LENGTH);
        match self.labels {
            Some(labels) if shown.shape() == labels.shape() => mosaic.labelled(|row, column| {
                if self.has_count(row, column) { labels.at(row, column).clone() } else { String::new() }
            }),
            _ => mosaic,
        }
    }

    fn subtitle(&self, block: usize) -> String {
        let scale = match self.scale {
            Scale::Linear => "Linear scale",
            Scale::Log => "Logarithmic scale",
        };
        match block {
            1 => scale.to_owned(),
            _ => format!("{scale}; each block of {block} × {block} squares shows its largest count"),
        }
    }
}

/// The first coordinate along a side, and the last if there is another.
fn end_coordinates(first: i64, squares: usize) -> Vec<String> {
    let mut ends = vec![first.to_string(), (i128::from(first) + squares as i128 - 1).to_string()];
    ends.dedup();
    ends
}

fn draw_coordinates(surface: &mut impl Surface, mosaic: &Mosaic, top_left: Point, rows: &[String], columns: &[String]) {
    let first = mosaic.tile(top_left, 0, 0);
    // Each label is centred on its square, unless that would push it past the board's edge.
    let ends = |start: f64, length: f64, inset: f64| [start + inset, start + length - inset];
    for (label, y) in rows.iter().zip(ends(first.top, mosaic.height(), first.height.max(Style::NOTE.size) / 2.0)) {
        surface.text(point(first.left - COORDINATE_GAP, y), label, Style::NOTE.aligned(Align::Right));
    }
    let label_width = Style::NOTE.widest(columns);
    let inset = (first.width.max(label_width) / 2.0).min((mosaic.width() - label_width) / 2.0);
    for (label, x) in columns.iter().zip(ends(first.left, mosaic.width(), inset)) {
        surface.text(point(x, first.top - COORDINATE_GAP - 4.0), label, Style::NOTE.aligned(Align::Centre));
    }
}
