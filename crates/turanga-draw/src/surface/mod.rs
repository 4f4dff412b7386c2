//! What pictures are drawn on.

mod font;
mod raster;
mod svg;

pub use raster::Raster;
pub use svg::{Svg, escape};

use crate::Error;
use crate::colour::Rgb;
use crate::geometry::{Curve, Point, Rect};
use crate::grid::Grid;
use crate::text::Style;

/// The blank border of every picture.
pub const MARGIN: f64 = 24.0;
/// The lengths of a dash and of the gap after it.
const DASHES: [f32; 2] = [5.0, 4.0];

#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: Rgb,
    pub width: f64,
    pub dashed: bool,
}

impl Stroke {
    pub const fn solid(colour: Rgb, width: f64) -> Self {
        Self { colour, width, dashed: false }
    }
}

/// The marks that SVG and PNG have in common, so that one layout serves both.
pub trait Surface {
    /// An opaque, blank surface. The title is for screen readers and file browsers, and is not drawn.
    fn new(title: &str, width: f64, height: f64) -> Self;

    fn rect(&mut self, area: Rect, colour: Rgb);

    fn disc(&mut self, centre: Point, radius: f64, colour: Rgb);

    fn polygon(&mut self, corners: &[Point], colour: Rgb);

    fn line(&mut self, points: &[Point], stroke: Stroke);

    fn curve(&mut self, curve: Curve, stroke: Stroke);

    fn text(&mut self, anchor: Point, text: &str, style: Style);

    /// Text that reads from the bottom upwards.
    fn upright_text(&mut self, anchor: Point, text: &str, style: Style);

    /// Stretches the pixels over the area, without smoothing.
    fn image(&mut self, area: Rect, pixels: &Grid<Rgb>) -> Result<(), Error>;

    /// Moves all that `draw` marks.
    fn shifted(&mut self, offset: Point, draw: impl FnOnce(&mut Self));

    /// Groups marks under a tooltip, where the format has them.
    fn described(&mut self, description: &str, draw: impl FnOnce(&mut Self));
}
