use super::{Surface, font};
use crate::Error;
use crate::colour::{PAPER, Rgb};
use crate::geometry::{Point, Rect, point};
use crate::grid::Grid;
use crate::text::{Align, Style, printable};

/// Device pixels to a pixel of the layout. With two, the font comes in enough sizes.
const DENSITY: f64 = 2.0;

/// A PNG under construction.
pub struct Raster {
    title: String,
    width: usize,
    height: usize,
    pixels: Vec<Rgb>,
}

impl Raster {
    pub fn finish(self) -> Result<Vec<u8>, Error> {
        encode_png(&Grid::new(self.height, self.width, self.pixels)?, Some(self.title))
    }
}

impl Surface for Raster {
    fn new(title: &str, width: f64, height: f64) -> Self {
        let (width, height) = (device(width), device(height));
        Self { title: printable(title), width, height, pixels: vec![PAPER; width * height] }
    }

    fn rect(&mut self, area: Rect, colour: Rgb) {
        let [left, right] = [area.left, area.right()].map(|x| device(x).min(self.width));
        let [top, bottom] = [area.top, area.bottom()].map(|y| device(y).min(self.height));
        for row in top..bottom {
            self.pixels[row * self.width..][left..right].fill(colour);
        }
    }

    fn text(&mut self, anchor: Point, text: &str, style: Style) {
        // Rounding down to whole device pixels keeps the glyphs sharp, and inside the width that was laid out.
        let dot = (style.size * 0.6 / font::ADVANCE as f64 * DENSITY).floor().max(1.0) / DENSITY;
        let width = (text.chars().count() * font::ADVANCE) as f64 * dot;
        let indent = match style.align {
            Align::Left => 0.0,
            Align::Centre => (width - dot) / 2.0,
            Align::Right => width - dot,
        };
        let top_left = anchor - point(indent, font::CAPITAL_HEIGHT as f64 * dot / 2.0);
        for (index, character) in printable(text).chars().enumerate() {
            for (row, column) in font::dots(character) {
                let offset = point((index * font::ADVANCE + column) as f64, row as f64) * dot;
                self.rect(Rect::new(top_left + offset, dot, dot), style.colour);
            }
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

pub fn encode_png(pixels: &Grid<Rgb>, title: Option<String>) -> Result<Vec<u8>, Error> {
    let (rows, columns) = pixels.shape();
    let channels: Vec<u8> = pixels.cells().iter().flat_map(|&Rgb(red, green, blue)| [red, green, blue]).collect();
    let encode = || -> Result<_, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, columns as u32, rows as u32);
        encoder.set_color(png::ColorType::Rgb);
        if let Some(title) = title {
            encoder.add_itxt_chunk("Title".to_owned(), title)?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&channels)?;
        writer.finish()?;
        Ok(bytes)
    };
    encode().map_err(|error| Error::Png(error.to_string()))
}
