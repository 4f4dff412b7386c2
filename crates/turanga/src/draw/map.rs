use std::ops::Range;

use turanga_draw::{Cell, HeatMap, Scale};
use turanga_run::log10;

use super::too_large;
use crate::{Distribution, Error, ErrorKind, Map, Result, Routes, to_decimal};

/// A heat map of a value on each square, with a legend. By default it has no title, and a linear scale.
///
/// A large map is drawn in square blocks that each show their largest value, so the picture takes little memory.
#[derive(Clone, Debug)]
#[must_use]
pub struct MapPicture<'a> {
    values: Values<'a>,
    title: String,
    scale: Scale,
    is_cartesian: bool,
}

#[derive(Clone, Copy, Debug)]
enum Values<'a> {
    Map(&'a Map),
    Distances(&'a Routes),
    Routes(&'a Routes),
    Distribution(&'a Distribution),
}

impl<'a> MapPicture<'a> {
    /// Makes a heat map of a map's counts, or of its probabilities if it has them.
    pub fn new(map: &'a Map) -> Self {
        Self::of(Values::Map(map))
    }

    /// Makes a heat map of each square's distance from the start. The scale is always linear.
    pub fn of_distances(routes: &'a Routes) -> Self {
        Self::of(Values::Distances(routes))
    }

    /// Makes a heat map of the number of shortest routes to each square.
    pub fn of_routes(routes: &'a Routes) -> Self {
        Self::of(Values::Routes(routes))
    }

    /// Makes a heat map of the share of long walks that ends on each square.
    pub fn of_distribution(distribution: &'a Distribution) -> Self {
        Self::of(Values::Distribution(distribution))
    }

    fn of(values: Values<'a>) -> Self {
        Self { values, title: String::new(), scale: Scale::Linear, is_cartesian: false }
    }

    /// Sets the heading.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Colours by the logarithm of the value, which shows the far tails.
    pub fn log(self, is_logarithmic: bool) -> Self {
        Self { scale: if is_logarithmic { Scale::Log } else { Scale::Linear }, ..self }
    }

    /// Draws x to the right and y up, cropped to the squares on which some walk ends.
    pub fn cartesian(self, is_cartesian: bool) -> Self {
        Self { is_cartesian, ..self }
    }

    /// The heat map as an SVG document. Fails if the map has more than two dimensions, or is too large to draw.
    pub fn svg(&self) -> Result<String> {
        self.draw(|picture| picture.svg())
    }

    /// The heat map as a PNG file. Fails if the map has more than two dimensions, or is too large to draw.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.draw(|picture| picture.png())
    }

    fn draw<T>(&self, write: impl Fn(HeatMap) -> Result<T, turanga_draw::Error>) -> Result<T> {
        let (xs, ys) = match self.values.ranges() {
            [xs] => (xs.clone(), 0..1),
            [xs, ys] => (xs.clone(), ys.clone()),
            _ => return Err(Error::new(ErrorKind::InvalidInput, "a map of more than two dimensions has no picture")),
        };
        let (rows, columns) = if self.is_cartesian { self.cropped(xs, ys) } else { (xs, ys) };
        let origin = (if self.is_cartesian { rows.end - 1 } else { rows.start }, columns.start);
        let square = |row: usize, column: usize| match self.is_cartesian {
            true => [origin.1 + column as i64, origin.0 - row as i64],
            false => [origin.0 + row as i64, origin.1 + column as i64],
        };
        let picture = HeatMap {
            title: &self.title,
            size: (rows.count(), columns.count()),
            cell: &|row, column| self.values.cell(&square(row, column)).unwrap_or(Cell::Hole),
            label: &|row, column| self.values.label(&square(row, column)).unwrap_or_default(),
            origin,
            is_cartesian: self.is_cartesian,
            scale: if matches!(self.values, Values::Distances(_)) { Scale::Linear } else { self.scale },
        };
        write(picture).map_err(too_large)
    }

    /// The y and the x of the walks' ends, or of the whole map if there are none.
    fn cropped(&self, xs: Range<i64>, ys: Range<i64>) -> (Range<i64>, Range<i64>) {
        let around = |range: Range<i64>, other: Range<i64>| range.start.min(other.start)..range.end.max(other.end);
        let squares = xs.clone().flat_map(|x| ys.clone().map(move |y| [x, y]));
        let ends = squares.filter(|square| self.values.cell(square) > Some(Cell::Zero));
        let hull = ends.map(|[x, y]| (y..y + 1, x..x + 1)).reduce(|(ys, xs), (y, x)| (around(ys, y), around(xs, x)));
        hull.unwrap_or((ys, xs))
    }
}

impl<'a> Values<'a> {
    fn ranges(self) -> &'a [Range<i64>] {
        match self {
            Self::Map(map) => map.ranges(),
            Self::Distances(routes) | Self::Routes(routes) => routes.ranges(),
            Self::Distribution(distribution) => distribution.ranges(),
        }
    }

    /// `None` for a hole.
    fn cell(self, square: &[i64]) -> Option<Cell> {
        let count = |count| log10(count).map_or(Cell::Zero, |log10| Cell::Count { log10 });
        let share = |log10: Option<f64>| log10.map_or(Cell::Zero, |log10| Cell::Share { log10 });
        Some(match self {
            Self::Map(map) => match map.probability(square) {
                Some(chance) => share(chance.log10()),
                None => count(map.at(square)?),
            },
            Self::Distances(routes) => {
                routes.count(square).and(Some(routes.distance(square).map_or(Cell::Unreached, Cell::Distance)))?
            }
            Self::Routes(routes) => count(routes.count(square)?),
            Self::Distribution(distribution) => {
                share(Some(distribution.at(square)?.log10()).filter(|log10| log10.is_finite()))
            }
        })
    }

    fn label(self, square: &[i64]) -> Option<String> {
        match (self, self.cell(square)?) {
            (_, Cell::Share { log10: log10 @ -4.0.. }) => {
                Some(format!("{:.*}", (2.0 - log10.floor()) as usize, 10f64.powf(log10)))
            }
            (_, Cell::Share { log10 }) => Some(format!("{:.1}e{}", 10f64.powf(log10 - log10.floor()), log10.floor())),
            (_, Cell::Distance(moves)) => Some(moves.to_string()),
            (Self::Map(map), _) => map.at(square).map(to_decimal),
            (Self::Routes(routes), _) => routes.count(square).map(to_decimal),
            _ => None,
        }
    }
}
