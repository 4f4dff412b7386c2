//! The walks, or the shortest routes, by the square on which they end.

use std::ops::Range;
use std::sync::Arc;

use pyo3::prelude::*;
use turanga::Routes;
use turanga::draw::MapPicture;

use crate::error::{invalid, unknown};
use crate::integer::Integer;
use crate::job::Job;
use crate::request::with_steps;
use crate::rows::{Fraction, fraction};
use crate::stream::{CHUNK_BYTES, Source, Stream};

enum Values {
    Walks(Box<turanga::Map>),
    Routes(Routes),
}

#[pyclass(frozen, module = "turanga._native")]
pub struct Map {
    values: Arc<Values>,
    /// `None` for shortest routes.
    #[pyo3(get)]
    steps: Option<u64>,
    #[pyo3(get)]
    title: String,
}

#[derive(IntoPyObject)]
enum Cell {
    Whole(Integer),
    Fraction(Fraction),
}

#[pyfunction]
pub fn map(job: &Bound<'_, Job>) -> PyResult<Map> {
    Job::run(job, |context| {
        let counter = context.counter()?;
        let job = with_steps(context)?.only()?;
        let steps = job.length()?;
        let values = match steps {
            Some(steps) => Values::Walks(Box::new(counter.map(&job.problem, steps)?)),
            None => Values::Routes(counter.routes(&job.problem)?),
        };
        Ok(Map { values: Arc::new(values), steps, title: job.map_title() })
    })
}

impl Values {
    fn ranges(&self) -> &[Range<i64>] {
        match self {
            Self::Walks(map) => map.ranges(),
            Self::Routes(routes) => routes.ranges(),
        }
    }

    /// Of the square at this place in reading order.
    fn cell(&self, layer: &str, mut place: i64) -> Option<Cell> {
        let (ranges, mut square) = (self.ranges(), [0; 4]);
        for (coordinate, Range { start, end }) in square.iter_mut().zip(ranges).rev() {
            (*coordinate, place) = (start + place % (end - start), place / (end - start));
        }
        let square = &square[..ranges.len()];
        match (self, layer) {
            (Self::Walks(map), "probabilities") => {
                map.probability(square).map(|chance| Cell::Fraction(fraction(&chance)))
            }
            (Self::Walks(map), _) => map.at(square).map(|count| Cell::Whole(count.clone().into())),
            (Self::Routes(routes), "distances") => routes.distance(square).map(|steps| Cell::Whole(steps.into())),
            (Self::Routes(routes), _) => routes.count(square).map(|count| Cell::Whole(count.clone().into())),
        }
    }
}

#[pymethods]
impl Map {
    /// The first coordinate and the length of each axis.
    fn axes(&self) -> Vec<(i64, i64)> {
        self.values.ranges().iter().map(|axis| (axis.start, axis.end - axis.start)).collect()
    }

    /// The counts, probabilities or distances in reading order, with `None` for a square that has none.
    fn cells(&self, job: &Bound<'_, Job>, layer: String) -> Stream {
        const CELL_BYTES: u64 = 32;
        let values = self.values.clone();
        let mut places = 0..self.axes().iter().map(|(_, length)| length).product();
        let chunk = move || {
            let mut cells = Vec::new();
            let mut bytes = 0;
            while bytes < CHUNK_BYTES
                && let Some(place) = places.next()
            {
                let cell = values.cell(&layer, place);
                bytes +=
                    CELL_BYTES + cell.as_ref().map_or(0, |(Cell::Whole(n) | Cell::Fraction((_, n)))| n.0.bits() / 8);
                cells.push(cell);
            }
            Ok((cells, places.is_empty()))
        };
        Stream::new(job, Source::new(chunk))
    }

    fn draw(&self, job: &Bound<'_, Job>, title: Option<String>, is_png: bool) -> PyResult<Vec<u8>> {
        let values = self.values.clone();
        let usual_title = self.title.clone();
        Job::run(job, move |context| {
            let keywords = &context.keywords;
            let (picture, shown) = match (&*values, keywords.text("show")) {
                (Values::Walks(map), None) => (MapPicture::new(map), ""),
                (Values::Walks(_), Some(_)) => return Err(invalid("show", "it is for steps='shortest'").into()),
                (Values::Routes(routes), None | Some("distances")) => (MapPicture::of_distances(routes), ", by length"),
                (Values::Routes(routes), Some("counts")) => (MapPicture::of_routes(routes), ", by number"),
                (Values::Routes(_), Some(other)) => return Err(unknown("show", other, ["distances", "counts"]).into()),
            };
            let picture = picture.title(title.unwrap_or(usual_title + shown));
            let picture = picture.log(keywords.is_on("log")).cartesian(keywords.is_on("cartesian"));
            Ok(if is_png { picture.png()? } else { picture.svg()?.into_bytes() })
        })
    }
}
