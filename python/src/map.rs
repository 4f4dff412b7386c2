//! The walks by the square on which they end.

use std::sync::Arc;

use pyo3::prelude::*;
use turanga::draw::MapPicture;
use turanga::{Problem, Result};

use crate::error::invalid;
use crate::integer::natural;
use crate::job::{Context, Job};
use crate::problem::only_problem;
use crate::table::only_steps;

#[pyclass(frozen, module = "turanga._native")]
pub struct Map {
    map: Arc<turanga::Map>,
    #[pyo3(get)]
    steps: u64,
    #[pyo3(get)]
    title: String,
}

pub fn steps(context: &Context, problem: &Problem) -> Result<u64> {
    only_steps(context, problem)?.ok_or_else(|| invalid("steps", "a map takes one number of steps"))
}

#[pyfunction]
pub fn map(job: &Bound<'_, Job>) -> PyResult<Map> {
    Job::run(job, |context| {
        let (problem, title) = only_problem(context)?;
        let steps = steps(context, &problem)?;
        let modulo = problem.modulus().map(|modulus| format!(", modulo {modulus}")).unwrap_or_default();
        let title = format!("{title}: {steps} steps{modulo}");
        Ok(Map { map: Arc::new(context.counter()?.map(&problem, steps)?), steps, title })
    })
}

#[pymethods]
impl Map {
    /// The first coordinate and the length of each axis.
    fn axes(&self) -> Vec<(i64, i64)> {
        [self.map.rows(), self.map.columns()].map(|axis| (axis.start, axis.end - axis.start)).into()
    }

    /// The counts along the last axis, with `None` for a hole.
    fn line<'py>(&self, py: Python<'py>, before: Vec<i64>) -> PyResult<Vec<Option<Bound<'py, PyAny>>>> {
        let count = |column| self.map.get(before[0], column).map(|count| natural(py, count)).transpose();
        self.map.columns().map(count).collect()
    }

    fn draw(&self, job: &Bound<'_, Job>, title: Option<String>, log: bool, is_png: bool) -> PyResult<Vec<u8>> {
        let (map, title) = (self.map.clone(), title.unwrap_or_else(|| self.title.clone()));
        Job::run(job, move |_| {
            let picture = MapPicture::new(&map).title(title).log(log);
            Ok(if is_png { picture.png()? } else { picture.svg()?.into_bytes() })
        })
    }
}
