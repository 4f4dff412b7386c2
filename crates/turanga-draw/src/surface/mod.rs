//! What pictures are drawn on.

mod font;
mod raster;
mod svg;

pub use raster::Raster;
pub use svg::{Stroke, Svg, escape};

use crate::Error;
use crate::colour::Rgb;
use crate::geometry::{Point, Rect};
use crate::grid::Grid;
use crate::text::Style;

/// The blank border of every picture.
pub const MARGIN: f64 = 24.0;

/// The marks that SVG and PNG have in common, so that one layout serves both.
pub trait Surface {
    /// An opaque, blank surface. The title is for screen readers and file browsers, and is not drawn.
    fn new(title: &str, width: f64, height: f64) -> Self;

    fn rect(&mut self, area: Rect, colour: Rgb);

    fn text(&mut self, anchor: Point, text: &str, style: Style);

    /// Stretches the pixels over the area, without smoothing.
    fn image(&mut self, area: Rect, pixels: &Grid<Rgb>) -> Result<(), Error>;
}
