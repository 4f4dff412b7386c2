//! The asymptotics of a sequence's terms.

use std::sync::Arc;

use pyo3::prelude::*;
use turanga::asymptotics::{self, Approximation, Fit};
use turanga::draw::ConvergencePicture;
use turanga::guess::Terms;

use crate::error::{Failure, under};
use crate::job::Job;
use crate::terms::Given;

#[pyclass(frozen, module = "turanga._native")]
pub struct Asymptotics {
    found: asymptotics::Asymptotics,
    terms: Arc<Terms>,
}

#[derive(IntoPyObject)]
struct Figure {
    value: f64,
    error: f64,
    exact: Option<String>,
    digits: String,
}

#[derive(IntoPyObject)]
pub struct Fields {
    rho: Figure,
    alpha: Figure,
    constants: Vec<Figure>,
    method: &'static str,
    text: String,
}

impl Fields {
    pub fn new(found: &asymptotics::Asymptotics) -> Self {
        let figure = |number: &Approximation| Figure {
            value: number.value,
            error: number.error,
            exact: number.exact.clone(),
            digits: number.to_string(),
        };
        Self {
            rho: figure(&found.rho),
            alpha: figure(&found.alpha),
            constants: found.constants.iter().map(figure).collect(),
            method: found.method.name(),
            text: found.to_string(),
        }
    }
}

#[pyfunction]
#[pyo3(name = "asymptotics")]
pub fn find_asymptotics(job: &Bound<'_, Job>, given: Given) -> PyResult<Asymptotics> {
    Job::run(job, move |context| {
        let terms = given.into_terms(&context.keywords)?;
        match context.counter()?.asymptotics(&terms).map_err(|cause| under("terms", cause))? {
            Fit::Found(found) => Ok(Asymptotics { found, terms: Arc::new(terms) }),
            Fit::NotFound(obstacle) => Err(Failure::No(obstacle.to_string())),
        }
    })
}

#[pymethods]
impl Asymptotics {
    fn fields(&self) -> Fields {
        Fields::new(&self.found)
    }

    fn draw(&self, job: &Bound<'_, Job>, title: Option<String>, is_png: bool) -> PyResult<Vec<u8>> {
        let terms = self.terms.clone();
        Job::run(job, move |context| {
            let stages = context.counter()?.convergence(&terms)?;
            let mut picture = ConvergencePicture::new(&stages);
            if let Some(title) = title {
                picture = picture.title(title);
            }
            Ok(if is_png { picture.png()? } else { picture.svg()?.into_bytes() })
        })
    }
}
