//! Growth and mean times.

use pyo3::prelude::*;

use crate::error::Failure;
use crate::job::Job;
use crate::request::only_job;
use crate::rows::Fraction;

/// The rate, its lower and upper bounds, and its proven digits.
#[pyfunction]
pub fn growth(job: &Bound<'_, Job>) -> PyResult<(f64, f64, f64, String)> {
    Job::run(job, |context| {
        let growth = context.counter()?.growth(&only_job(context)?.problem)?;
        Ok((growth.value(), growth.lower(), growth.upper(), growth.to_string()))
    })
}

#[pyfunction]
pub fn expect(job: &Bound<'_, Job>) -> PyResult<Fraction> {
    Job::run(job, |context| {
        let problem = only_job(context)?.problem;
        let goal = if problem.is_legal() { "stand on the end" } else { "leave the board" };
        let mean = context.counter()?.expect(&problem)?;
        let mean = mean.ok_or_else(|| Failure::No(format!("the walk may never {goal}, so it has no mean")))?;
        Ok((mean.numerator().clone().into(), mean.denominator().clone().into()))
    })
}
