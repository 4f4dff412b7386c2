//! Guessing a recurrence from a sequence's first terms.

use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use turanga::guess::{self, Form, Guess, Terms};

use crate::error::{Failure, invalid, under, unknown};
use crate::integer::{Integer, integers};
use crate::job::Job;

const FORMS: [(&str, Form); 4] =
    [("oeis", Form::Oeis), ("pari", Form::Pari), ("maple", Form::Maple), ("sage", Form::Sage)];

#[pyclass(frozen, module = "turanga._native")]
pub struct Conjecture(Arc<guess::Conjecture>);

#[derive(FromPyObject)]
pub enum Given {
    File(pyo3::pybacked::PyBackedBytes),
    Numbers(Vec<Integer>),
}

#[derive(IntoPyObject)]
struct Fields<'py> {
    coefficients: Vec<Vec<Integer>>,
    checked: usize,
    offset: i32,
    initial: Vec<Bound<'py, PyAny>>,
    #[pyo3(item("mod"))]
    modulus: Option<u64>,
}

#[pyfunction]
#[pyo3(name = "guess")]
pub fn guess_recurrence(job: &Bound<'_, Job>, terms: Given) -> PyResult<Conjecture> {
    let (file, numbers) = match terms {
        Given::File(file) => (Some(file.to_vec()), Vec::new()),
        Given::Numbers(numbers) => (None, numbers),
    };
    Job::run(job, move |context| {
        let (keywords, in_terms) = (&context.keywords, |cause: turanga::Error| under("terms", cause));
        let offset = keywords.text("offset").map(|offset| offset.trim().parse::<i32>()).transpose();
        let offset = offset.map_err(|_| invalid("offset", "it is a whole number between -2**31 and 2**31"))?;
        let terms = match (file.map(Terms::read).transpose().map_err(in_terms)?, offset) {
            (Some(terms), None) => terms,
            (Some(terms), Some(offset)) => terms.with_first(offset),
            (None, _) => Terms::new(offset.unwrap_or(0), numbers.into_iter().map(|number| number.0)),
        };
        let terms = keywords.modulus()?.into_iter().try_fold(terms, Terms::modulo);
        match context.counter()?.guess(&terms.map_err(|cause| under("mod", cause))?).map_err(in_terms)? {
            Guess::Found(conjecture) => Ok(Conjecture(Arc::new(conjecture))),
            Guess::NotFound(ruled_out) => Err(Failure::No(ruled_out.to_string())),
        }
    })
}

#[pymethods]
impl Conjecture {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Fields<'py>> {
        let initial = self.0.initial();
        let term = |value: Integer| {
            if initial.denominator() == &1.into() {
                return value.into_bound_py_any(py);
            }
            py.import("fractions")?.call_method1("Fraction", (value, Integer(initial.denominator().clone())))
        };
        Ok(Fields {
            coefficients: self.0.coefficients().iter().map(|polynomial| integers(polynomial)).collect(),
            checked: self.0.checked(),
            offset: initial.first(),
            initial: integers(initial.values()).into_iter().map(term).collect::<PyResult<_>>()?,
            modulus: initial.modulus(),
        })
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
