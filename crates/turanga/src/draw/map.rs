use turanga_draw::{Cell, HeatMap, Scale};

use super::too_large;
use crate::{BigUint, Map, Result, to_decimal};

/// A heat map of the counts, with a legend.
///
/// A large map is drawn in square blocks that each show their largest count, so the picture takes little memory.
#[derive(Clone, Debug)]
#[must_use]
pub struct MapPicture<'a> {
    map: &'a Map,
    title: String,
    scale: Scale,
}

impl<'a> MapPicture<'a> {
    /// With no title, on a linear scale.
    pub fn new(map: &'a Map) -> Self {
        Self { map, title: String::new(), scale: Scale::Linear }
    }

    /// Sets the heading.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Colours by the logarithm of the count, which shows the far tails.
    pub fn log(self, is_logarithmic: bool) -> Self {
        Self { scale: if is_logarithmic { Scale::Log } else { Scale::Linear }, ..self }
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
        let (rows, columns) = (self.map.rows(), self.map.columns());
        let origin = (rows.start, columns.start);
        let count = |row: usize, column: usize| self.map.get(origin.0 + row as i64, origin.1 + column as i64);
        let picture = HeatMap {
            title: &self.title,
            size: (rows.count(), columns.count()),
            cell: &|row, column| count(row, column).map_or(Cell::Hole, cell),
            label: &|row, column| count(row, column).map(to_decimal).unwrap_or_default(),
            origin,
            scale: self.scale,
        };
        write(picture).map_err(too_large)
    }
}

fn cell(count: &BigUint) -> Cell {
    let dropped = count.bits().saturating_sub(64);
    match (count >> dropped).iter_u64_digits().next() {
        Some(leading) => Cell::Count { log10: (leading as f64).log10() + dropped as f64 * std::f64::consts::LOG10_2 },
        None => Cell::Zero,
    }
}
