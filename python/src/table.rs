//! Counts and their digits, tables, reach and estimates.

use pyo3::prelude::*;
use turanga::{Estimate, Listing, Question};

use crate::error::{invalid, unknown};
use crate::integer::Integer;
use crate::job::Job;
use crate::request::{only_job, with_steps};
use crate::rows::{self, Fraction, fraction};
use crate::stream::Stream;

/// Plans a table, and refuses one that is past a limit.
#[pyfunction]
pub fn table(job: &Bound<'_, Job>) -> PyResult<Stream> {
    let source = Job::run(job, |context| Ok(rows::source(&context.counter()?, &with_steps(context)?)?))?;
    Ok(Stream::new(job, source))
}

#[pyfunction]
pub fn reach(job: &Bound<'_, Job>) -> PyResult<Stream> {
    let source = Job::run(job, |context| {
        let mut request = with_steps(context)?;
        request.listing = Listing::Reach;
        Ok(rows::source(&context.counter()?, &request)?)
    })?;
    Ok(Stream::new(job, source))
}

/// The count, and its probability if that is asked for.
#[pyfunction]
pub fn count(job: &Bound<'_, Job>) -> PyResult<(Integer, Option<Fraction>)> {
    Job::run(job, |context| {
        let mut request = with_steps(context)?;
        request.listing = Listing::One;
        let row = context.counter()?.respond(&request)?.last().expect("there is one row")?.rows.remove(0);
        let probability = row.probability().map(fraction);
        Ok((row.into_count().into(), probability))
    })
}

/// The method, seconds, bytes and digits.
#[pyfunction]
pub fn estimate(job: &Bound<'_, Job>, question: String) -> PyResult<(String, f64, f64, f64)> {
    let estimate: Estimate = Job::run(job, move |context| {
        let counter = context.counter()?;
        Ok(match question.as_str() {
            "table" => counter.respond(&with_steps(context)?)?.estimate(),
            "map" => {
                let job = with_steps(context)?.only()?;
                let steps = job.length()?.ok_or_else(|| invalid("steps", "an estimate needs a number of steps"))?;
                counter.estimate(&job.problem, &Question::Map(steps))?
            }
            "recurrence" => counter.estimate(&only_job(context)?.problem, &Question::Recurrence)?,
            other => return Err(unknown("question", other, ["table", "map", "recurrence"]).into()),
        })
    })?;
    Ok((estimate.method().to_string(), estimate.seconds(), estimate.bytes(), estimate.digits()))
}

/// The digits of a number, without its sign.
#[pyfunction]
pub fn to_decimal(job: &Bound<'_, Job>, number: Integer) -> PyResult<String> {
    Job::run(job, move |_| Ok(turanga::to_decimal(number.0.magnitude())))
}
