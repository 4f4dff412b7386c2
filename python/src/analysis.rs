//! Growth, mean times and reach.

use pyo3::prelude::*;

use crate::error::{Failure, invalid};
use crate::job::Job;
use crate::problem::only_problem;
use crate::rows::{Fraction, Row};
use crate::stream::Stream;
use crate::table::Jobs;

/// The rate, its lower and upper bounds, and its proven digits.
#[pyfunction]
pub fn growth(job: &Bound<'_, Job>) -> PyResult<(f64, f64, f64, String)> {
    Job::run(job, |context| {
        let growth = context.counter()?.growth(&only_problem(context)?.0)?;
        Ok((growth.value(), growth.lower(), growth.upper(), growth.to_string()))
    })
}

#[pyfunction]
pub fn expect(job: &Bound<'_, Job>) -> PyResult<Fraction> {
    Job::run(job, |context| {
        let (problem, _) = only_problem(context)?;
        let goal = if problem.is_legal() { "stand on the end" } else { "leave the board" };
        let mean = context.counter()?.expect(&problem)?;
        let mean = mean.ok_or_else(|| Failure::No(format!("the walk may never {goal}, so it has no mean")))?;
        Ok((mean.numerator().clone().into(), mean.denominator().clone().into()))
    })
}

#[pyfunction]
pub fn reach(job: &Bound<'_, Job>) -> PyResult<Stream> {
    let source = Job::run(job, |context| {
        let counter = context.counter()?;
        Ok(Jobs::new(context)?.each(move |problem, steps| {
            let steps = steps.ok_or_else(|| invalid("steps", "reach takes numbers of steps, such as range(41)"))?;
            let row =
                |(steps, squares): (u64, u64)| Ok(Row { steps: Some(steps), count: squares.into(), ..Row::default() });
            Ok(Box::new(counter.reach(&problem, steps)?.map(row)))
        }))
    })?;
    Ok(Stream::new(job, source))
}
