//! The classes of a board, and their transitions.

use std::sync::Arc;

use pyo3::prelude::*;
use turanga::Tally;
use turanga::draw::ClassesPicture;

use crate::job::Job;
use crate::problem::only_problem;

#[pyclass(frozen, module = "turanga._native")]
pub struct Classes {
    classes: Arc<turanga::Classes>,
    title: String,
}

#[derive(IntoPyObject)]
struct Fields {
    colours: Vec<Vec<Option<usize>>>,
    sizes: Vec<u64>,
    starts: Vec<u64>,
    degrees: Vec<u32>,
    transitions: Vec<(usize, usize, u64)>,
    tally: &'static str,
    end: Option<usize>,
}

#[pyfunction]
pub fn classes(job: &Bound<'_, Job>) -> PyResult<Classes> {
    Job::run(job, |context| {
        let (problem, title) = only_problem(context)?;
        Ok(Classes { classes: Arc::new(context.counter()?.classes(&problem)?), title })
    })
}

#[pymethods]
impl Classes {
    fn fields(&self, job: &Bound<'_, Job>) -> PyResult<Fields> {
        let classes = self.classes.clone();
        Job::run(job, move |_| {
            let (rows, columns) = classes.board_size();
            let row = |row| (0..columns as u64).map(|column| classes.class_at(row, column)).collect();
            let (tally, end) = match classes.tally() {
                Tally::Entry(class) => ("entry", Some(class)),
                Tally::Trace => ("trace", None),
                _ => ("sum", None),
            };
            Ok(Fields {
                colours: (0..rows as u64).map(row).collect(),
                sizes: classes.sizes().to_vec(),
                starts: classes.starts().to_vec(),
                degrees: classes.degrees().to_vec(),
                transitions: classes.transitions().iter().map(|edge| (edge.to, edge.from, edge.moves)).collect(),
                tally,
                end,
            })
        })
    }

    fn draw(&self, job: &Bound<'_, Job>, title: Option<String>, is_dot: bool) -> PyResult<String> {
        let (classes, title) = (self.classes.clone(), title.unwrap_or_else(|| self.title.clone()));
        Job::run(job, move |_| {
            let picture = ClassesPicture::new(&classes).title(title);
            Ok(if is_dot { picture.dot().to_string() } else { picture.svg()? })
        })
    }
}
