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

/// What one square holds. The order is holes, then squares with nothing, then values by size. A map has one kind of value.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Cell {
    /// Not part of the board.
    Hole,
    /// A square that has no distance.
    Unreached,
    /// A square on which no walk ends.
    Zero,
    /// A positive count.
    Count {
        /// Its common logarithm, since the count itself may overflow any float.
        log10: f64,
    },
    /// A positive probability.
    Share {
        /// Its common logarithm.
        log10: f64,
    },
    /// A number of moves. It needs the linear scale.
    Distance(u64),
}

impl Cell {
    fn log10(self) -> Option<f64> {
        match self {
            Self::Count { log10 } | Self::Share { log10 } => Some(log10),
            Self::Distance(moves) => Some((moves as f64).log10()),
            Self::Hole | Self::Unreached | Self::Zero => None,
        }
    }
}

/// A heat map on the viridis scale, with a legend.
///
/// A grid of more than 1024 squares a side, or a chequered one of more than 64, is drawn in square blocks that each
/// show their largest count. The picture then says so.
#[derive(Clone, Copy)]
pub struct HeatMap<'a> {
    /// The heading.
    pub title: &'a str,
    /// The rows and columns, at least one of each.
    pub size: (usize, usize),
    /// What the square in a row and a column holds. The answers are not all kept, so the map may be huge.
    pub cell: &'a dyn Fn(usize, usize) -> Cell,
    /// The text for a square that holds a count. It is written if it fits on all of them.
    pub label: &'a dyn Fn(usize, usize) -> String,
    /// The row and column of the top left square.
    pub origin: (i64, i64),
    /// Whether the rows are y, which falls from the top, and the columns x.
    pub is_cartesian: bool,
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
        let (shown, block, ramp) = self.blocks()?;
        let mosaic = self.mosaic(&shown, block, &ramp);
        let legend = Legend::new(&ramp, shown.cells(), mosaic.height());
        // It is as large as the surface, and need not be held beside it.
        drop(shown);

        let (rows, columns) = self.size;
        let (rows, columns) = (
            end_coordinates(self.origin.0, rows, if self.is_cartesian { -1 } else { 1 }),
            end_coordinates(self.origin.1, columns, 1),
        );
        let left = MARGIN + Style::NOTE.widest(&rows) + COORDINATE_GAP;
        let legend_left = left + mosaic.width() + LEGEND_GAP;
        let width = (legend_left + legend.width() + MARGIN).max(MIN_WIDTH);
        let heading = Heading::new(self.title, &self.subtitle(block, ramp.noun), width);
        let top = heading.bottom() + Style::NOTE.size + COORDINATE_GAP;

        let mut surface = S::new(self.title, width, top + mosaic.height().max(legend.height()) + MARGIN);
        heading.draw(&mut surface);
        mosaic.draw(&mut surface, point(left, top))?;
        draw_coordinates(&mut surface, &mosaic, point(left, top), &rows, &columns);
        legend.draw(&mut surface, point(legend_left, top))?;
        Ok(surface)
    }

    /// The blocks to show, their side, and the range of all the counts, from one pass over the squares.
    fn blocks(&self) -> Result<(Grid<Cell>, usize, Ramp), Error> {
        let (block, mut ramp, mut is_valid) = (block_side(self.size), Ramp::new(self.scale), true);
        let mut has_parity = [false; 2];
        let shown = Grid::block_maxima(self.size, block, |row, column| {
            let cell = (self.cell)(row, column);
            if let Some(log10) = cell.log10() {
                is_valid &= match cell {
                    Cell::Count { .. } => (0.0..f64::INFINITY).contains(&log10),
                    Cell::Share { .. } => log10.is_finite(),
                    _ => self.scale == Scale::Linear,
                };
                has_parity[(row + column) % 2] = true;
                ramp.include(cell, log10);
            }
            cell
        });
        if !is_valid {
            return Err(Error::NotACount);
        }
        let is_chequered = has_parity[0] != has_parity[1];
        if block == 1 && is_chequered && self.size.0.max(self.size.1) > MAX_CHEQUERED_SIDE {
            return Ok((Grid::block_maxima(self.size, 2, |row, column| *shown.at(row, column)), 2, ramp));
        }
        Ok((shown, block, ramp))
    }

    fn mosaic(&self, shown: &Grid<Cell>, block: usize, ramp: &Ramp) -> Mosaic {
        let colours = shown.map(|&cell| match cell {
            Cell::Hole => HOLE,
            _ => cell.log10().map_or(ZERO, |log10| viridis(ramp.fraction(log10))),
        });
        let mosaic = Mosaic::new(colours, BOARD_LENGTH);
        let label = |row, column| shown.at(row, column).log10().map(|_| (self.label)(row, column)).unwrap_or_default();
        if block == 1 { mosaic.labelled(label) } else { mosaic }
    }

    fn subtitle(&self, block: usize, noun: &str) -> String {
        let scale = match self.scale {
            Scale::Linear => "Linear scale",
            Scale::Log => "Logarithmic scale",
        };
        let axes = if self.is_cartesian { "; x runs to the right and y up" } else { "" };
        match block {
            1 => format!("{scale}{axes}"),
            _ => format!("{scale}{axes}; each block of {block} × {block} squares shows its largest {noun}"),
        }
    }
}

/// The first coordinate along a side, and the last if there is another.
fn end_coordinates(first: i64, squares: usize, sign: i128) -> Vec<String> {
    let mut ends = vec![first.to_string(), (i128::from(first) + sign * (squares as i128 - 1)).to_string()];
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
