//! A faulty or unfinished tour, and its picture.

use std::sync::Arc;

use pyo3::prelude::*;
use turanga::Result;
use turanga::draw::TourPicture;
use turanga::tour::NoTour;

use crate::job::Job;
use crate::keywords::Keywords;

#[pyclass(frozen, module = "turanga._native")]
pub struct Fault(pub Arc<NoTour>);

/// `None` for a valid tour.
#[pyfunction]
pub fn tour_fault(job: &Bound<'_, Job>, text: Vec<u8>, hole: Option<String>) -> PyResult<Option<Fault>> {
    Job::run(job, move |context| {
        let answer = crate::tour::read(&context.keywords, &text, hole.as_deref())?;
        Ok(answer.err().map(|fault| Fault(Arc::new(fault))))
    })
}

#[pymethods]
impl Fault {
    #[getter]
    fn reason(&self) -> String {
        self.0.to_string()
    }

    fn svg(&self, job: &Bound<'_, Job>, title: String, is_animated: bool) -> PyResult<String> {
        let fault = self.0.clone();
        Job::run(job, move |context| {
            let picture = picture(&fault, title, &context.keywords)?;
            Ok(if is_animated { picture.animated_svg()? } else { picture.svg()? })
        })
    }

    fn png(&self, job: &Bound<'_, Job>, title: String) -> PyResult<Vec<u8>> {
        let fault = self.0.clone();
        Job::run(job, move |context| Ok(picture(&fault, title, &context.keywords)?.png()?))
    }
}

fn picture<'a>(fault: &'a NoTour, title: String, keywords: &Keywords) -> Result<TourPicture<'a>> {
    Ok(TourPicture::faulty(fault)?.title(title).numerals(keywords.required("numerals")?))
}
