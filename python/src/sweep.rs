//! Running a sweep, and reading its folder.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use turanga::sweep::{Shard, Spec};
use turanga::{BigUint, DecimalRow, Error, ErrorKind, Result};

use crate::integer::Integer;
use crate::job::Job;
use crate::keywords::mask;
use crate::problem::note_centre;
use crate::stream::{Source, Stream};
use crate::table::Fraction;

/// Runs the spec in the file, or else in the keyword `spec`. Returns the jobs computed, reused and waiting.
#[pyfunction]
pub fn sweep_run(job: &Bound<'_, Job>, file: Option<PathBuf>, folder: PathBuf) -> PyResult<(usize, usize, usize)> {
    Job::run(job, move |context| {
        let spec = match file {
            Some(file) => Spec::read(file).map_err(|cause| cause.context("spec"))?,
            None => context.keywords.required("spec")?,
        };
        spec.notes().for_each(|note| context.note(note));
        _ = spec.jobs().flatten().any(|job| note_centre(context, &job.problem));
        let shard = context.keywords.parse("shard")?.unwrap_or(Shard::WHOLE);
        let summary = context.counter()?.sweep(&spec, folder, shard)?;
        Ok((summary.computed, summary.reused, summary.waiting))
    })
}

/// A mask in `.` and `#`, as a spec draws it.
#[pyfunction]
pub fn mask_rows(job: &Bound<'_, Job>, drawing: Vec<u8>, hole: Option<String>) -> PyResult<Vec<String>> {
    Job::run(job, move |_| {
        let board = mask(&drawing, hole.as_deref()).map_err(|cause| cause.context("boards"))?;
        let ((rows, columns), text) = (board.size().unwrap_or_default(), board.to_string());
        // With no holes it may print as a rectangle.
        let is_drawn = text.contains('.');
        Ok(if is_drawn {
            text.split('/').map(String::from).collect()
        } else {
            vec![".".repeat(columns as usize); rows as usize]
        })
    })
}

#[pyclass(frozen, module = "turanga._native")]
pub struct Results(Arc<turanga::sweep::Results>);

#[pyfunction]
pub fn sweep_open(job: &Bound<'_, Job>, folder: PathBuf) -> PyResult<Results> {
    Job::run(job, move |context| {
        Ok(Results(Arc::new(context.counter()?.sweep_results(folder).map_err(|cause| cause.context("dir"))?)))
    })
}

/// The saved rows of one job.
#[derive(IntoPyObject)]
struct Columns {
    board: String,
    labels: Labels,
    steps: Vec<Option<u64>>,
    counts: Vec<Integer>,
    probabilities: Vec<Fraction>,
    bytes: usize,
}

#[derive(IntoPyObject)]
struct Labels {
    wrap: String,
    piece: String,
    start: String,
    end: String,
    #[pyo3(item("mod"))]
    modulus: Option<Integer>,
    cumulative: bool,
}

/// A folder holds its numbers in decimal.
fn number(digits: &str) -> Result<Integer> {
    let number = digits.parse::<BigUint>().map(Integer::from);
    number.map_err(|_| Error::new(ErrorKind::Io, "a saved count is not a number; run the sweep in a new folder"))
}

fn columns(results: &turanga::sweep::Results, job: &turanga::sweep::Job) -> Result<Columns> {
    const ROW_BYTES: usize = 192;
    let problem = &job.problem;
    let labels = Labels {
        wrap: problem.wrap().to_string(),
        piece: problem.piece().to_string(),
        start: problem.start().to_string(),
        end: problem.end().to_string(),
        modulus: problem.modulus().cloned().map(Integer::from),
        cumulative: problem.is_cumulative(),
    };
    let (steps, counts, probabilities) = Default::default();
    let mut columns = Columns { board: job.board.clone(), labels, steps, counts, probabilities, bytes: 0 };
    if results.has_no_route(job) {
        columns.steps.push(None);
        columns.counts.push(0.into());
        columns.probabilities.extend(problem.has_probability().then(|| (0.into(), 1.into())));
        return Ok(columns);
    }
    for row in results.rows(job) {
        let DecimalRow { steps, count, probability, .. } = row?;
        columns.steps.push(Some(steps));
        columns.counts.push(number(&count)?);
        columns.bytes += ROW_BYTES + count.len() / 2;
        if let Some([fraction, _]) = probability {
            let (numerator, denominator) = fraction.split_once('/').unwrap_or((&fraction, "1"));
            columns.probabilities.push((number(numerator)?, number(denominator)?));
            columns.bytes += fraction.len() / 2;
        }
    }
    Ok(columns)
}

#[pymethods]
impl Results {
    /// The number of jobs, the number that lack rows, and the first few of those.
    fn missing(&self, job: &Bound<'_, Job>) -> PyResult<(usize, usize, Vec<String>)> {
        const LISTED: usize = 3;
        let results = self.0.clone();
        Job::run(job, move |_| {
            let mut missing = results.missing();
            let first = missing.by_ref().take(LISTED).map(|job| Ok(job?.to_string())).collect::<Result<Vec<_>>>()?;
            Ok((results.spec().job_count(), first.len() + missing.count(), first))
        })
    }

    fn rows(&self, job: &Bound<'_, Job>) -> Stream {
        const CHUNK_BYTES: usize = 1 << 20;
        let (results, mut jobs) = (self.0.clone(), self.0.spec().clone().into_jobs());
        let chunk = move || {
            let (mut chunk, mut bytes) = (Vec::new(), 0);
            for job in &mut jobs {
                let columns = columns(&results, &job?)?;
                bytes += 1000 + columns.bytes;
                chunk.push(columns);
                if bytes > CHUNK_BYTES {
                    return Ok((chunk, false));
                }
            }
            Ok((chunk, true))
        };
        Stream::new(job, Source::new(chunk))
    }
}
