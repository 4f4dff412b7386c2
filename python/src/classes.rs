//! The classes of a board, and their transitions.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyList;
use turanga::Tally;
use turanga::draw::ClassesPicture;
use turanga::text::latex_matrix;

use crate::job::Job;
use crate::request::only_job;

#[pyclass(frozen, module = "turanga._native")]
pub struct Classes {
    classes: Arc<turanga::Classes>,
    title: String,
}

#[derive(IntoPyObject)]
struct Fields {
    /// In reading order.
    colours: LongList<Option<usize>>,
    corners: [Vec<i64>; 2],
    sizes: Vec<u64>,
    starts: Vec<u64>,
    degrees: Vec<u32>,
    transitions: LongList<(usize, usize, u64)>,
    tally: &'static str,
    ends: Vec<u64>,
}

/// A list that takes long enough to make that Ctrl-C must be heard meanwhile.
struct LongList<T>(Vec<T>);

impl<T> FromIterator<T> for LongList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<'py, T: IntoPyObject<'py>> IntoPyObject<'py> for LongList<T> {
    type Target = PyList;
    type Output = Bound<'py, PyList>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let list = PyList::empty(py);
        self.0.into_iter().try_for_each(|item| py.check_signals().and_then(|()| list.append(item)))?;
        Ok(list)
    }
}

#[pyfunction]
pub fn classes(job: &Bound<'_, Job>) -> PyResult<Classes> {
    Job::run(job, |context| {
        let job = only_job(context)?;
        Ok(Classes { classes: Arc::new(context.counter()?.classes(&job.problem)?), title: job.title() })
    })
}

#[pymethods]
impl Classes {
    fn fields(&self, job: &Bound<'_, Job>) -> PyResult<Fields> {
        let classes = self.classes.clone();
        Job::run(job, move |_| {
            let (rows, columns) = classes.board_size();
            let row = |row| (0..columns as u64).map(move |column| (row, column));
            let tally = match classes.tally() {
                Tally::Outside => "outside",
                Tally::Trace => "trace",
                _ => "ends",
            };
            Ok(Fields {
                colours: (0..rows as u64).flat_map(row).map(|(row, column)| classes.class_at(row, column)).collect(),
                corners: classes.corners().map(|corner| corner.as_slice().to_vec()),
                sizes: classes.sizes().to_vec(),
                starts: classes.starts().to_vec(),
                degrees: classes.degrees().to_vec(),
                transitions: classes.transitions().iter().map(|edge| (edge.to, edge.from, edge.moves)).collect(),
                tally,
                ends: classes.ends().to_vec(),
            })
        })
    }

    fn draw(&self, job: &Bound<'_, Job>, title: Option<String>, is_dot: bool) -> PyResult<String> {
        let classes = self.classes.clone();
        let title = title.unwrap_or_else(|| self.title.clone());
        Job::run(job, move |_| {
            let picture = ClassesPicture::new(&classes).title(title);
            Ok(if is_dot { picture.dot().to_string() } else { picture.svg()? })
        })
    }

    fn png(&self, job: &Bound<'_, Job>, title: Option<String>) -> PyResult<Vec<u8>> {
        let classes = self.classes.clone();
        let title = title.unwrap_or_else(|| self.title.clone());
        Job::run(job, move |_| Ok(ClassesPicture::new(&classes).title(title).png()?))
    }

    fn latex(&self, job: &Bound<'_, Job>) -> PyResult<String> {
        let classes = self.classes.clone();
        Job::run(job, move |_| Ok(latex_matrix(&classes)?))
    }
}
