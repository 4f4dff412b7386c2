use turanga_core::bail;
use turanga_draw::Grid;
use turanga_draw::tour::{self as plain, Label, MAX_LABELLED_SIDE};

use crate::Result;
use crate::tour::{Numerals, Tour};

const MAX_STILL_SQUARES: usize = 250_000;
const MAX_ANIMATED_SQUARES: usize = 2500;
const MAX_PNG_SIDE: usize = 500;

/// A tour's path over its board. The first square is green, the last orange, and a dashed move closes a cycle.
///
/// Visit numbers are shown up to a side of 40.
#[derive(Clone, Debug)]
#[must_use]
pub struct TourPicture<'a> {
    tour: &'a Tour,
    title: String,
    subtitle: String,
    numerals: Numerals,
}

impl<'a> TourPicture<'a> {
    /// With no title, in Arabic numerals.
    pub fn new(tour: &'a Tour) -> Self {
        Self { tour, title: String::new(), subtitle: String::new(), numerals: Numerals::Arabic }
    }

    /// Sets the heading.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the smaller text under the heading.
    pub fn subtitle(self, subtitle: impl Into<String>) -> Self {
        Self { subtitle: subtitle.into(), ..self }
    }

    /// Sets the numerals. Any but the default are refused on a board that is too large to show them.
    pub fn numerals(self, numerals: Numerals) -> Self {
        Self { numerals, ..self }
    }

    /// An SVG document, for up to 250,000 squares.
    pub fn svg(&self) -> Result<String> {
        self.draw(MAX_STILL_SQUARES, |picture| picture.svg())
    }

    /// A PNG file, for up to 500 squares a side. Devanagari numerals are refused, since its font lacks them.
    pub fn png(&self) -> Result<Vec<u8>> {
        let (rows, columns) = self.tour.size();
        if self.numerals == Numerals::Devanagari {
            bail!(InvalidInput, "the font of a PNG has no Devanagari; draw an SVG, or choose other numerals");
        }
        if rows.max(columns) > MAX_PNG_SIDE {
            bail!(
                TooLarge,
                "{rows}x{columns} is over the limit of {MAX_PNG_SIDE} squares a side for a PNG; choose another format"
            );
        }
        self.draw(MAX_STILL_SQUARES, |picture| picture.png())?.map_err(super::too_large)
    }

    /// An SVG document in which a knight walks the path, for up to 2500 squares.
    pub fn animated_svg(&self) -> Result<String> {
        self.draw(MAX_ANIMATED_SQUARES, |picture| picture.animated_svg())
    }

    fn draw<T>(&self, limit: usize, write: impl Fn(plain::TourPicture) -> T) -> Result<T> {
        let Self { tour, title, subtitle, numerals } = self;
        let (rows, columns) = tour.size();
        if *numerals != Numerals::Arabic && rows.max(columns) > MAX_LABELLED_SIDE {
            bail!(
                InvalidInput,
                "a picture with a side over {MAX_LABELLED_SIDE} squares shows no numbers; choose no numerals"
            );
        }
        if rows * columns > limit {
            bail!(
                TooLarge,
                "{rows}x{columns} is over the limit of {limit} squares for this picture; write the tour as text"
            );
        }
        let label = |number| Label { number: numerals.write(number), ..Label::default() };
        let squares = &Grid::from_fn(rows, columns, |row, column| tour.number(row, column).map(label));
        let path = &Vec::from_iter(tour.path());
        Ok(write(plain::TourPicture { title, subtitle, squares, path, is_closed: tour.is_closed() }))
    }
}
