use super::Cell;
use super::ramp::{Ramp, Tick};
use crate::Error;
use crate::colour::{FAINT_INK, HOLE, Rgb, ZERO, viridis};
use crate::geometry::{Point, Rect, point};
use crate::grid::Grid;
use crate::surface::Surface;
use crate::text::Style;

const BAR_WIDTH: f64 = 16.0;
const BAR_SHADES: usize = 256;
const LABEL_INDENT: f64 = BAR_WIDTH + 9.0;
const SWATCH_PITCH: f64 = 24.0;
const MIN_HEIGHT: f64 = 280.0;
const MAX_HEIGHT: f64 = 480.0;

/// A bar of the colours with its ticks, above swatches for the squares that are not on the bar.
pub struct Legend {
    ticks: Vec<Tick>,
    swatches: Vec<(Rgb, String)>,
    bar_height: f64,
}

impl Legend {
    pub fn new(ramp: &Ramp, cells: &[Cell], board_height: f64) -> Self {
        let mut ticks = ramp.ticks();
        let mut swatches = Vec::new();
        if ticks.len() == 1 {
            swatches.extend(ticks.pop().map(|only| (viridis(only.fraction), only.label)));
        }
        for (cell, colour, name) in
            [(Cell::Zero, ZERO, "zero"), (Cell::Unreached, ZERO, "no route"), (Cell::Hole, HOLE, "hole")]
        {
            if cells.contains(&cell) {
                swatches.push((colour, name.to_owned()));
            }
        }
        let room = board_height.clamp(MIN_HEIGHT, MAX_HEIGHT) - Self::swatches_height(swatches.len());
        Self { bar_height: if ticks.is_empty() { 0.0 } else { room }, ticks, swatches }
    }

    pub fn width(&self) -> f64 {
        let names = self.swatches.iter().map(|(_, name)| name);
        LABEL_INDENT + Style::NOTE.widest(self.ticks.iter().map(|tick| &tick.label).chain(names))
    }

    pub fn height(&self) -> f64 {
        self.bar_height + Self::swatches_height(self.swatches.len())
    }

    pub fn draw(&self, surface: &mut impl Surface, top_left: Point) -> Result<(), Error> {
        let bar = Rect::new(top_left, BAR_WIDTH, self.bar_height);
        if !self.ticks.is_empty() {
            let shade = |row, _| viridis(1.0 - row as f64 / (BAR_SHADES - 1) as f64);
            surface.image(bar, &Grid::from_fn(BAR_SHADES, 1, shade))?;
        }
        for Tick { fraction, label } in &self.ticks {
            let y = (bar.bottom() - 1.0 - fraction * (bar.height - 1.0)).round();
            surface.rect(Rect::new(point(bar.right(), y), 4.0, 1.0), FAINT_INK);
            surface.text(point(bar.left + LABEL_INDENT, y), label, Style::NOTE);
        }
        for (index, (colour, name)) in self.swatches.iter().enumerate() {
            let top = bar.bottom() + Self::swatches_height(index + 1) - BAR_WIDTH;
            let swatch = Rect::new(point(bar.left, top), BAR_WIDTH, BAR_WIDTH);
            surface.rect(swatch, *colour);
            surface.text(point(bar.left + LABEL_INDENT, swatch.centre().y), name, Style::NOTE);
        }
        Ok(())
    }

    fn swatches_height(swatches: usize) -> f64 {
        swatches as f64 * SWATCH_PITCH
    }
}
