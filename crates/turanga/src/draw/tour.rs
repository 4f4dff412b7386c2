use turanga_core::bail;
use turanga_draw::tour::{self as plain, MAX_LABELLED_SIDE};

use super::route::{self, Route};
use crate::Result;
use crate::tour::{NoTour, Numerals, Tour};

const MAX_STILL_SQUARES: usize = 250_000;
const MAX_ANIMATED_SQUARES: usize = 2500;
const MAX_PNG_SIDE: usize = 500;

/// A tour's path drawn over its board.
///
/// The first square is green and the last is orange. A dashed line joins the two if the tour is closed. The squares
/// show their visit numbers on a board of up to 40 squares a side.
#[derive(Clone, Debug)]
#[must_use]
pub struct TourPicture<'a> {
    route: Route<'a>,
    title: String,
    subtitle: String,
    numerals: Numerals,
}

impl<'a> TourPicture<'a> {
    /// Shows `tour`, with no title and in Arabic numerals.
    pub fn new(tour: &'a Tour) -> Self {
        Self::along(Route::Tour(tour))
    }

    /// Shows a faulty or unfinished tour, with its first fault as the subtitle.
    ///
    /// The squares of that fault are red, each illegal move is a red dashed arc, and each unvisited square has a red
    /// ring. `answer` must come from a check, such as [`Tour::read`]: a search that finds no tour has no path to draw.
    ///
    /// ```
    /// use turanga::draw::TourPicture;
    /// use turanga::tour::Tour;
    ///
    /// let answer = Tour::from_path(3, 4, [(0, 0), (1, 2), (1, 3)])?.unwrap_err();
    /// assert!(TourPicture::faulty(&answer)?.svg()?.contains("Step 2 at 1,2 to step 3 at 1,3"));
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn faulty(answer: &'a NoTour) -> Result<Self> {
        Ok(Self::along(Route::faulty(answer)?).subtitle(route::describe(answer)))
    }

    /// Sets the heading.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the smaller text under the heading.
    pub fn subtitle(self, subtitle: impl Into<String>) -> Self {
        Self { subtitle: subtitle.into(), ..self }
    }

    /// Sets the numerals of the visit numbers. A board too large to show numbers takes only the default.
    pub fn numerals(self, numerals: Numerals) -> Self {
        Self { numerals, ..self }
    }

    /// An SVG document, for up to 250,000 squares.
    pub fn svg(&self) -> Result<String> {
        self.draw(MAX_STILL_SQUARES, |picture| picture.svg())
    }

    /// A PNG file, for up to 500 squares a side. Devanagari numerals are refused, since its font lacks them.
    pub fn png(&self) -> Result<Vec<u8>> {
        let (rows, columns) = self.route.size();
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

    fn along(route: Route<'a>) -> Self {
        Self { route, title: String::new(), subtitle: String::new(), numerals: Numerals::Arabic }
    }

    fn draw<T>(&self, limit: usize, write: impl Fn(plain::TourPicture) -> T) -> Result<T> {
        let Self { route, title, subtitle, numerals } = self;
        let (rows, columns) = route.size();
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
        Ok(write(plain::TourPicture {
            title,
            subtitle,
            squares: &route.labels(|number| numerals.write(number), |_| String::new()),
            path: &route.path(),
            illegal_moves: &route.illegal_moves(),
            is_closed: route.is_closed(),
            caption: &[],
        }))
    }
}
