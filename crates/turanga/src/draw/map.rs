use std::ops::Range;

use turanga_draw::{Cell, HeatMap, Scale};

use super::too_large;
use crate::{BigUint, Error, ErrorKind, Map, Result, to_decimal};

/// A heat map of the counts, with a legend.
///
/// A large map is drawn in square blocks that each show their largest count, so the picture takes little memory.
#[derive(Clone, Debug)]
#[must_use]
pub struct MapPicture<'a> {
    map: &'a Map,
    title: String,
    scale: Scale,
    is_cartesian: bool,
}

impl<'a> MapPicture<'a> {
    /// With no title, on a linear scale.
    pub fn new(map: &'a Map) -> Self {
        Self { map, title: String::new(), scale: Scale::Linear, is_cartesian: false }
    }

    /// Sets the heading.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Colours by the logarithm of the count, which shows the far tails.
    pub fn log(self, is_logarithmic: bool) -> Self {
        Self { scale: if is_logarithmic { Scale::Log } else { Scale::Linear }, ..self }
    }

    /// Draws x to the right and y up, cropped to the squares on which some walk ends.
    pub fn cartesian(self, is_cartesian: bool) -> Self {
        Self { is_cartesian, ..self }
    }

    /// An SVG document.
    pub fn svg(&self) -> Result<String> {
        self.draw(|picture| picture.svg())
    }

    /// A PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.draw(|picture| picture.png())
    }

    fn draw<T>(&self, write: impl Fn(HeatMap) -> Result<T, turanga_draw::Error>) -> Result<T> {
        if self.map.ranges().len() > 2 {
            return Err(Error::new(ErrorKind::InvalidInput, "a map of more than two dimensions has no picture"));
        }
        let (rows, columns) = if self.is_cartesian { self.cropped() } else { (self.map.rows(), self.map.columns()) };
        let origin = (if self.is_cartesian { rows.end - 1 } else { rows.start }, columns.start);
        let count = |row: usize, column: usize| match self.is_cartesian {
            true => self.map.get(origin.1 + column as i64, origin.0 - row as i64),
            false => self.map.get(origin.0 + row as i64, origin.1 + column as i64),
        };
        let picture = HeatMap {
            title: &self.title,
            size: (rows.count(), columns.count()),
            cell: &|row, column| count(row, column).map_or(Cell::Hole, cell),
            label: &|row, column| count(row, column).map(to_decimal).unwrap_or_default(),
            origin,
            is_cartesian: self.is_cartesian,
            scale: self.scale,
        };
        write(picture).map_err(too_large)
    }

    /// The y and the x of the walks' ends, or of the whole map if there are none.
    fn cropped(&self) -> (Range<i64>, Range<i64>) {
        let around = |range: Range<i64>, other: Range<i64>| range.start.min(other.start)..range.end.max(other.end);
        let ends = self
            .map
            .iter()
            .map(|(square, _)| [1, 0].map(|axis| square.as_slice().get(axis).map_or(0..1, |&at| at..at + 1)).into());
        let hull = ends.reduce(|(ys, xs), (y, x)| (around(ys, y), around(xs, x)));
        hull.unwrap_or((self.map.columns(), self.map.rows()))
    }
}

fn cell(count: &BigUint) -> Cell {
    let dropped = count.bits().saturating_sub(64);
    match (count >> dropped).iter_u64_digits().next() {
        Some(leading) => Cell::Count { log10: (leading as f64).log10() + dropped as f64 * std::f64::consts::LOG10_2 },
        None => Cell::Zero,
    }
}
