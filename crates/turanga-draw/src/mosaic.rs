//! A grid as coloured tiles, at a size that suits it.

use crate::Error;
use crate::colour::Rgb;
use crate::geometry::{Point, Rect, point};
use crate::grid::Grid;
use crate::surface::Surface;
use crate::text::Style;

/// Squares are never labelled on a grid with a longer side than this.
const MAX_LABELLED_SIDE: usize = 40;

const MAX_TILES_A_SIDE: usize = 1024;
/// More tiles than this are one embedded image, since an element for each would make a huge file.
const MAX_SEPARATE_TILES: usize = 2500;
const MIN_SEPARATE_TILE: f64 = 8.0;
const MAX_TILE: f64 = 64.0;
/// A thin grid is stretched to this, or it would be a hairline.
const MIN_THICKNESS: f64 = 32.0;
const MAX_LABELLED_LENGTH: f64 = 1200.0;
const LABEL_SIZES: [f64; 4] = [18.0, 15.0, 13.0, 11.0];
const LABEL_PADDING: f64 = 8.0;

/// The side of the blocks of squares that must share a tile for a grid to fit in a picture.
pub fn block_side((rows, columns): (usize, usize)) -> usize {
    rows.max(columns).div_ceil(MAX_TILES_A_SIDE)
}

pub struct Mosaic {
    colours: Grid<Rgb>,
    labels: Option<(Grid<String>, f64)>,
    tile_width: f64,
    tile_height: f64,
}

impl Mosaic {
    /// Aims for a longer side of `length` pixels, in tiles of whole pixels.
    pub fn new(colours: Grid<Rgb>, length: f64) -> Self {
        let (rows, columns) = colours.shape();
        let tile = (length / rows.max(columns) as f64).round().clamp(1.0, MAX_TILE);
        let stretched = |tiles: usize| tile.max((MIN_THICKNESS / tiles as f64).ceil());
        Self { colours, labels: None, tile_width: stretched(columns), tile_height: stretched(rows) }
    }

    /// Writes a label on each tile, enlarging the tiles if need be. If that is not enough, no tile is labelled.
    pub fn labelled(self, label: impl Fn(usize, usize) -> String) -> Self {
        let (rows, columns) = self.colours.shape();
        if rows.max(columns) > MAX_LABELLED_SIDE {
            return self;
        }
        let labels = Grid::from_fn(rows, columns, label);
        let tile_for = |size: f64| Style { size, ..Style::BODY }.widest(labels.cells()).max(size) + LABEL_PADDING;
        let [.., smallest] = LABEL_SIZES;
        let size = LABEL_SIZES.into_iter().find(|&size| tile_for(size) <= self.tile_width).unwrap_or(smallest);
        let tile = tile_for(size);
        if tile > 2.0 * MAX_TILE || tile * rows.max(columns) as f64 > MAX_LABELLED_LENGTH {
            return self;
        }
        let (tile_width, tile_height) = (self.tile_width.max(tile), self.tile_height.max(tile));
        Self { labels: Some((labels, size)), tile_width, tile_height, ..self }
    }

    pub fn width(&self) -> f64 {
        self.tile_width * self.colours.shape().1 as f64
    }

    pub fn height(&self) -> f64 {
        self.tile_height * self.colours.shape().0 as f64
    }

    /// Where a tile lies when the mosaic begins at `top_left`.
    pub fn tile(&self, top_left: Point, row: usize, column: usize) -> Rect {
        let offset = point(column as f64 * self.tile_width, row as f64 * self.tile_height);
        Rect::new(top_left + offset, self.tile_width, self.tile_height)
    }

    pub fn draw(&self, surface: &mut impl Surface, top_left: Point) -> Result<(), Error> {
        let is_fine = self.tile_width.min(self.tile_height) < MIN_SEPARATE_TILE;
        if is_fine || self.colours.cells().len() > MAX_SEPARATE_TILES {
            return surface.image(Rect::new(top_left, self.width(), self.height()), &self.colours);
        }
        for (row, column) in self.colours.squares() {
            let (tile, colour) = (self.tile(top_left, row, column), *self.colours.at(row, column));
            surface.rect(Rect { width: tile.width - 1.0, height: tile.height - 1.0, ..tile }, colour);
            if let Some((labels, size)) = &self.labels {
                surface.text(tile.centre(), labels.at(row, column), Style::on(colour, *size));
            }
        }
        Ok(())
    }
}
