use zeno::{Command, Fill, Join, Mask, PathBuilder, Transform};

use super::{DASHES, Stroke, Surface, font};
use crate::Error;
use crate::colour::{PAPER, Rgb};
use crate::geometry::{Curve, Point, Rect, point};
use crate::grid::Grid;
use crate::text::{Style, printable};

/// Device pixels to a pixel of the layout. Two keep small text sharp.
const DENSITY: f64 = 2.0;
/// A picture that would have more device pixels is drawn less densely.
const MAX_PIXELS: f64 = 40e6;
/// A longer line is stroked in pieces, since a stroke costs as much as the rectangle around it.
const MAX_STROKED_POINTS: usize = 32;

/// A PNG under construction.
pub struct Raster {
    title: String,
    rows: usize,
    columns: usize,
    /// Red, green and blue, as a PNG takes them.
    pixels: Vec<[u8; 3]>,
    density: f64,
    /// Where the origin of the marks lies in the layout.
    origin: Point,
}

impl Raster {
    pub fn finish(self) -> Result<Vec<u8>, Error> {
        encode_png((self.rows, self.columns), &self.pixels, Some(self.title))
    }

    /// The row and column of the device pixel that begins nearest to a point.
    fn pixel_at(&self, place: Point) -> (usize, usize) {
        let Point { x, y } = (self.origin + place) * self.density;
        (y.round() as usize, x.round() as usize)
    }

    /// Lays a colour over a share of a pixel, unless that is off the picture.
    fn blend(&mut self, row: isize, column: isize, colour: Rgb, share: f32) {
        if (0..self.rows as isize).contains(&row) && (0..self.columns as isize).contains(&column) {
            let pixel = &mut self.pixels[row as usize * self.columns + column as usize];
            *pixel = colour.over(*pixel, share);
        }
    }

    fn paint(&mut self, path: &[Command], style: zeno::Style, colour: Rgb) {
        let density = self.density as f32;
        let transform = Transform::translation(self.origin.x as f32, self.origin.y as f32).then_scale(density, density);
        let (mask, area) = Mask::new(path).style(style).transform(Some(transform)).render();
        for (index, &coverage) in mask.iter().enumerate().filter(|&(_, &coverage)| coverage > 0) {
            let row = area.top as isize + (index / area.width as usize) as isize;
            let column = area.left as isize + (index % area.width as usize) as isize;
            self.blend(row, column, colour, f32::from(coverage) / 255.0);
        }
    }

    fn stroke(&mut self, path: &[Command], Stroke { colour, width, dashed }: Stroke) {
        let dashes: &[f32] = if dashed { &DASHES } else { &[] };
        let stroke = zeno::Stroke { width: width as f32, join: Join::Round, dashes, ..Default::default() };
        self.paint(path, stroke.into(), colour);
    }

    /// `turn` takes how far a pixel lies down and along the line of text, and gives how far it lies down and right.
    fn write(&mut self, anchor: Point, text: &str, style: Style, turn: fn(isize, isize) -> (isize, isize)) {
        let (row, column) = self.pixel_at(anchor);
        for glyph in font::outlines(&printable(text), style, self.density) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, coverage| {
                let (down, right) = turn(corner.y as isize + y as isize, corner.x as isize + x as isize);
                self.blend(row as isize + down, column as isize + right, style.colour, coverage.min(1.0));
            });
        }
    }
}

impl Surface for Raster {
    fn new(title: &str, width: f64, height: f64) -> Self {
        let density = (MAX_PIXELS / (width * height)).sqrt().min(DENSITY);
        let [rows, columns] = [height, width].map(|length| (length * density).round() as usize);
        let pixels = vec![PAPER.channels(); rows * columns];
        Self { title: printable(title), rows, columns, pixels, density, origin: Point::default() }
    }

    /// It covers whole pixels, so that no seam shows between neighbours.
    fn rect(&mut self, area: Rect, colour: Rgb) {
        let (top, left) = self.pixel_at(point(area.left, area.top));
        let (bottom, right) = self.pixel_at(point(area.right(), area.bottom()));
        let columns = left.min(self.columns)..right.min(self.columns);
        for row in top..bottom.min(self.rows) {
            self.pixels[row * self.columns..][columns.clone()].fill(colour.channels());
        }
    }

    fn disc(&mut self, centre: Point, radius: f64, colour: Rgb) {
        self.paint(Vec::new().add_circle(vertex(centre), radius as f32), Fill::NonZero.into(), colour);
    }

    fn polygon(&mut self, corners: &[Point], colour: Rgb) {
        self.paint(path_through(corners).close(), Fill::NonZero.into(), colour);
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        // The pieces overlap by a segment, so that every corner is joined.
        for first in (0..points.len()).step_by(MAX_STROKED_POINTS - 2) {
            self.stroke(&path_through(&points[first..points.len().min(first + MAX_STROKED_POINTS)]), stroke);
        }
    }

    fn curve(&mut self, Curve { start, control, end }: Curve, stroke: Stroke) {
        self.stroke(&[Command::MoveTo(vertex(start)), Command::QuadTo(vertex(control), vertex(end))], stroke);
    }

    fn text(&mut self, anchor: Point, text: &str, style: Style) {
        self.write(anchor, text, style, |down, along| (down, along));
    }

    fn upright_text(&mut self, anchor: Point, text: &str, style: Style) {
        self.write(anchor, text, style, |down, along| (-along, down));
    }

    fn image(&mut self, area: Rect, pixels: &Grid<Rgb>) -> Result<(), Error> {
        let (rows, columns) = pixels.shape();
        let (width, height) = (area.width / columns as f64, area.height / rows as f64);
        for (row, column) in pixels.squares() {
            let top_left = point(area.left + column as f64 * width, area.top + row as f64 * height);
            self.rect(Rect::new(top_left, width, height), *pixels.at(row, column));
        }
        Ok(())
    }

    fn shifted(&mut self, offset: Point, draw: impl FnOnce(&mut Self)) {
        let origin = self.origin;
        self.origin = origin + offset;
        draw(self);
        self.origin = origin;
    }

    fn described(&mut self, _description: &str, draw: impl FnOnce(&mut Self)) {
        draw(self);
    }
}

fn vertex(Point { x, y }: Point) -> zeno::Point {
    zeno::Point::new(x as f32, y as f32)
}

fn path_through(points: &[Point]) -> Vec<Command> {
    let mut vertices = points.iter().copied().map(vertex);
    vertices.next().map(Command::MoveTo).into_iter().chain(vertices.map(Command::LineTo)).collect()
}

pub fn encode_png(
    (rows, columns): (usize, usize),
    pixels: &[[u8; 3]],
    title: Option<String>,
) -> Result<Vec<u8>, Error> {
    let encode = || -> Result<_, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, columns as u32, rows as u32);
        encoder.set_color(png::ColorType::Rgb);
        if let Some(title) = title {
            encoder.add_itxt_chunk("Title".to_owned(), title)?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    };
    encode().map_err(|error| Error::Png(error.to_string()))
}
