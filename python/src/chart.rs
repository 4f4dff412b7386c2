//! Charts of tables.

use pyo3::prelude::*;
use turanga::draw::TableChart;
use turanga::{Listing, Piece};

use crate::job::Job;
use crate::request::with_steps;

#[pyclass(frozen, module = "turanga._native")]
pub struct Chart(pub turanga::draw::Chart);

/// A row's board, end and steps, and the common logarithm of its number.
type Point = (String, Vec<i64>, Option<u64>, Option<f64>);

/// Of the rows that `source` made of the job's keywords: `table`, `reach`, or any other that has one for each board.
#[pyfunction]
pub fn chart(job: &Bound<'_, Job>, source: String, points: Vec<Point>) -> PyResult<Chart> {
    Job::run(job, move |context| {
        let mut chart = match source.as_str() {
            "table" => TableChart::new(&with_steps(context)?)?,
            "reach" => {
                let mut request = with_steps(context)?;
                request.listing = Listing::Reach;
                TableChart::new(&request)?
            }
            _ => TableChart::of_boards(&context.keywords.boards(&Piece::KNIGHT)?)?,
        };
        // The notes on the keywords were given with the table.
        context.drop_notes();
        for (board, end, steps, log10) in points {
            chart.add(&board, &end, steps, log10);
        }
        Ok(Chart(chart.finish()?))
    })
}

#[pymethods]
impl Chart {
    fn draw(&self, job: &Bound<'_, Job>, title: Option<String>, is_png: bool) -> PyResult<Vec<u8>> {
        let mut chart = self.0.clone();
        if let Some(title) = title {
            chart = chart.title(title);
        }
        Job::run(job, move |_| Ok(if is_png { chart.png()? } else { chart.svg().into_bytes() }))
    }
}
