//! Guessing an equation from a sequence's first terms.

use std::sync::Arc;

use pyo3::prelude::*;
use turanga::guess::{self, Form, Guess, Kind};

use crate::error::{Failure, under, unknown};
use crate::integer::{Integer, integers};
use crate::job::Job;
use crate::terms::Given;

const FORMS: [(&str, Form); 6] = [
    ("oeis", Form::Oeis),
    ("pari", Form::Pari),
    ("maple", Form::Maple),
    ("sage", Form::Sage),
    ("mathematica", Form::Mathematica),
    ("latex", Form::Latex),
];

#[pyclass(frozen, module = "turanga._native")]
pub struct Conjecture(Arc<guess::Conjecture>);

#[derive(IntoPyObject)]
struct Fields {
    kind: &'static str,
    coefficients: Vec<Vec<Integer>>,
    checked: usize,
    offset: i32,
    /// Times the denominator.
    initial: Vec<Integer>,
    denominator: Integer,
    #[pyo3(item("mod"))]
    modulus: Option<u64>,
    valid_from: i64,
    generating_function: Option<(Vec<Integer>, Vec<Integer>)>,
}

#[pyfunction]
#[pyo3(name = "guess")]
pub fn guess_equation(job: &Bound<'_, Job>, given: Given, kind: String) -> PyResult<Conjecture> {
    Job::run(job, move |context| {
        let Some(kind) = Kind::ALL.into_iter().find(|known| known.name() == kind) else {
            return Err(unknown("kind", &kind, Kind::ALL.map(Kind::name)).into());
        };
        let terms = given.into_terms(&context.keywords)?;
        match context.counter()?.guess_equation(&terms, kind).map_err(|cause| under("terms", cause))? {
            Guess::Found(conjecture) => Ok(Conjecture(Arc::new(conjecture))),
            Guess::NotFound(ruled_out) => Err(Failure::No(ruled_out.to_string())),
        }
    })
}

#[pymethods]
impl Conjecture {
    fn fields(&self) -> Fields {
        let initial = self.0.initial();
        Fields {
            kind: self.0.kind().name(),
            coefficients: self.0.coefficients().iter().map(|polynomial| integers(polynomial)).collect(),
            checked: self.0.checked(),
            offset: initial.first(),
            initial: integers(initial.values()),
            denominator: initial.denominator().clone().into(),
            modulus: initial.modulus(),
            valid_from: self.0.valid_from(),
            generating_function: self
                .0
                .generating_function()
                .map(|[above, below]| (integers(&above), integers(&below))),
        }
    }

    fn format(&self, job: &Bound<'_, Job>, form: String) -> PyResult<String> {
        let conjecture = self.0.clone();
        Job::run(job, move |_| match FORMS.iter().find(|(name, _)| *name == form) {
            Some(&(_, form)) => Ok(conjecture.format(form)),
            None if form == "text" => Ok(conjecture.to_string()),
            None => Err(unknown("form", &form, ["text"].into_iter().chain(FORMS.map(|(name, _)| name))).into()),
        })
    }
}
