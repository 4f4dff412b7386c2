use super::{Surface, font};
use crate::Error;
use crate::colour::{PAPER, Rgb};
use crate::geometry::{Point, Rect, point};
use crate::grid::Grid;
use crate::text::{Style, printable};

/// Device pixels to a pixel of the layout. Two keep small text sharp.
const DENSITY: f64 = 2.0;

/// A PNG under construction.
pub struct Raster {
    title: String,
    width: usize,
    height: usize,
    /// Red, green and blue, as a PNG takes them.
    pixels: Vec<[u8; 3]>,
}

impl Raster {
    pub fn finish(self) -> Result<Vec<u8>, Error> {
        encode_png((self.height, self.width), &self.pixels, Some(self.title))
    }
}

impl Surface for Raster {
    fn new(title: &str, width: f64, height: f64) -> Self {
        let (width, height) = (device(width), device(height));
        Self { title: printable(title), width, height, pixels: vec![PAPER.channels(); width * height] }
    }

    fn rect(&mut self, area: Rect, colour: Rgb) {
        let [left, right] = [area.left, area.right()].map(|x| device(x).min(self.width));
        let [top, bottom] = [area.top, area.bottom()].map(|y| device(y).min(self.height));
        for row in top..bottom {
            self.pixels[row * self.width..][left..right].fill(colour.channels());
        }
    }

    fn text(&mut self, anchor: Point, text: &str, style: Style) {
        for glyph in font::outlines(&printable(text), style, DENSITY) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|right, down, coverage| {
                let column = device(anchor.x).checked_add_signed(corner.x as isize + right as isize);
                let row = device(anchor.y).checked_add_signed(corner.y as isize + down as isize);
                let at = row.zip(column).filter(|&(row, column)| row < self.height && column < self.width);
                if let Some(pixel) = at.map(|(row, column)| &mut self.pixels[row * self.width + column]) {
                    *pixel = style.colour.over(*pixel, coverage.min(1.0));
                }
            });
        }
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
}

fn device(length: f64) -> usize {
    (length * DENSITY).round() as usize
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
