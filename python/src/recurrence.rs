//! Proven recurrences.

use std::sync::Arc;

use pyo3::prelude::*;
use turanga::Form;

use crate::error::{invalid, unknown};
use crate::integer::{Integer, integers};
use crate::job::Job;
use crate::request::only_job;

const FORMS: [(&str, Form); 6] = [
    ("oeis", Form::Oeis),
    ("pari", Form::Pari),
    ("mathematica", Form::Mathematica),
    ("maple", Form::Maple),
    ("sympy", Form::Sympy),
    ("latex", Form::Latex),
];

#[pyclass(frozen, module = "turanga._native")]
pub struct Recurrence(pub Arc<turanga::Recurrence>);

#[derive(IntoPyObject)]
struct Fields {
    signature: Vec<Integer>,
    valid_from: usize,
    numerator: Vec<Integer>,
    denominator: Vec<Integer>,
    growth: f64,
}

#[pyfunction]
pub fn recurrence(job: &Bound<'_, Job>) -> PyResult<Recurrence> {
    Job::run(job, |context| {
        let offset = context.keywords.whole("offset")?.unwrap_or(0);
        let offset = u16::try_from(offset).map_err(|_| invalid("offset", "it is from 0 to 65535"))?;
        Ok(Recurrence(Arc::new(context.counter()?.recurrence(&only_job(context)?.problem)?.shifted(offset))))
    })
}

#[pymethods]
impl Recurrence {
    fn fields(&self, job: &Bound<'_, Job>) -> PyResult<Fields> {
        let recurrence = self.0.clone();
        Job::run(job, move |_| {
            Ok(Fields {
                signature: integers(recurrence.signature()),
                valid_from: recurrence.valid_from(),
                numerator: integers(recurrence.numerator()),
                denominator: integers(recurrence.denominator()),
                growth: recurrence.growth(),
            })
        })
    }

    fn format(&self, job: &Bound<'_, Job>, form: String) -> PyResult<String> {
        let recurrence = self.0.clone();
        Job::run(job, move |_| match FORMS.iter().find(|(name, _)| *name == form) {
            Some(&(_, form)) => Ok(recurrence.format(form).to_string()),
            None if form == "text" => Ok(recurrence.formula()),
            None => Err(unknown("form", &form, ["text"].into_iter().chain(FORMS.map(|(name, _)| name))).into()),
        })
    }
}
