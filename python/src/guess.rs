//! Guessing a recurrence from a sequence's first terms.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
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
    File(PyBackedBytes),
    Integers(Vec<Integer>),
    Fractions(Vec<(Integer, Integer)>),
}

#[derive(IntoPyObject)]
struct Fields {
    coefficients: Vec<Vec<Integer>>,
    checked: usize,
    offset: i32,
    /// Times the denominator.
    initial: Vec<Integer>,
    denominator: Integer,
    #[pyo3(item("mod"))]
    modulus: Option<u64>,
}

#[pyfunction]
#[pyo3(name = "guess")]
pub fn guess_recurrence(job: &Bound<'_, Job>, given: Given) -> PyResult<Conjecture> {
    Job::run(job, move |context| {
        let keywords = &context.keywords;
        let in_terms = |cause| under("terms", cause);
        let terms = match given {
            Given::File(file) => Terms::read(&*file),
            Given::Integers(values) => Ok(Terms::new(0, values.into_iter().map(|value| value.0))),
            Given::Fractions(pairs) => Terms::fractions(0, pairs.into_iter().map(|(above, below)| (above.0, below.0))),
        };
        let mut terms = terms.map_err(in_terms)?;
        if let Some(offset) = keywords.text("offset") {
            let wrong = |_| invalid("offset", "it is a whole number between -2**31 and 2**31");
            terms = terms.with_first(offset.trim().parse().map_err(wrong)?);
        }
        if let Some(prime) = keywords.modulus()? {
            terms = terms.modulo(prime).map_err(|cause| under("mod", cause))?;
        }
        match context.counter()?.guess(&terms).map_err(in_terms)? {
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
            coefficients: self.0.coefficients().iter().map(|polynomial| integers(polynomial)).collect(),
            checked: self.0.checked(),
            offset: initial.first(),
            initial: integers(initial.values()),
            denominator: initial.denominator().clone().into(),
            modulus: initial.modulus(),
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
