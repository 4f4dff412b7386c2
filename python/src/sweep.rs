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
use crate::rows::{Columns, Fraction, Row};
use crate::stream::{CHUNK_BYTES, Source, Stream};

/// A note on the centre is worth no longer a search.
const NOTED_JOBS: usize = 10_000;

/// Runs the spec in the file, or else in the keyword `spec`. Returns the jobs computed, reused and waiting.
#[pyfunction]
pub fn sweep_run(job: &Bound<'_, Job>, file: Option<PathBuf>, folder: PathBuf) -> PyResult<(usize, usize, usize)> {
    Job::run(job, move |context| {
        let spec = match file {
            Some(file) => Spec::read(file).map_err(|cause| cause.context("spec"))?,
            None => context.keywords.required("spec")?,
        };
        spec.notes().for_each(|note| context.note(note));
        _ = spec.jobs().take(NOTED_JOBS).flatten().any(|job| note_centre(context, &job.problem));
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

/// The choices that made a job.
#[derive(IntoPyObject)]
struct Labels {
    name: Option<String>,
    #[pyo3(item("where"))]
    condition: Option<String>,
    wrap: String,
    piece: String,
    start: String,
    end: String,
    #[pyo3(item("mod"))]
    modulus: Option<Integer>,
    cumulative: bool,
}

fn labels(job: &turanga::sweep::Job) -> Labels {
    let problem = &job.problem;
    Labels {
        name: job.name.clone(),
        condition: problem.condition().map(ToString::to_string),
        wrap: problem.wrap().to_string(),
        piece: job.piece(),
        start: problem.start().to_string(),
        end: problem.ends().to_string(),
        modulus: problem.modulus().cloned().map(Integer::from),
        cumulative: problem.is_cumulative() && !job.is_any_length(),
    }
}

/// A folder holds its numbers in decimal.
fn number(digits: &str) -> Result<BigUint> {
    digits
        .parse()
        .map_err(|_| Error::new(ErrorKind::Io, "a saved count is not a number; run the sweep in a new folder"))
}

fn columns(results: &turanga::sweep::Results, job: &turanga::sweep::Job) -> Result<Columns> {
    let mut columns = Columns::new(&job.board);
    if results.has_no_route(job) {
        columns
            .push(Row { probability: job.problem.has_probability().then(|| (0.into(), 1.into())), ..Row::default() });
        return Ok(columns);
    }
    let fraction = |[text, _]: [String; 2]| -> Result<Fraction> {
        let (numerator, denominator) = text.split_once('/').unwrap_or((&text, "1"));
        Ok((number(numerator)?.into(), number(denominator)?.into()))
    };
    for row in results.rows(job) {
        let DecimalRow { steps, count, probability, .. } = row?;
        let (steps, probability) = ((!job.is_any_length()).then_some(steps), probability.map(fraction).transpose()?);
        columns.push(Row { end: None, steps, count: number(&count)?, probability });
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
        const LABEL_BYTES: u64 = 1000;
        let (results, mut jobs) = (self.0.clone(), self.0.spec().clone().into_jobs());
        let chunk = move || {
            let (mut chunk, mut bytes) = (Vec::new(), 0);
            for job in &mut jobs {
                let job = job?;
                let columns = columns(&results, &job)?;
                bytes += LABEL_BYTES + columns.bytes;
                chunk.push((labels(&job), columns));
                if bytes > CHUNK_BYTES {
                    return Ok((chunk, false));
                }
            }
            Ok((chunk, true))
        };
        Stream::new(job, Source::new(chunk))
    }
}
