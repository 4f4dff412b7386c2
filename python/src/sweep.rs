//! Running a sweep, and reading its folder.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use turanga::Result;
use turanga::sweep::{Analysis, Shard, Spec};

use crate::asymptotics::Fields;
use crate::chart::Chart;
use crate::error::{invalid, under};
use crate::integer::Integer;
use crate::job::Job;
use crate::keywords::mask;
use crate::rows::Columns;
use crate::stream::{CHUNK_BYTES, Source, Stream};

/// Runs the spec in the file, or else in the keyword `spec`. Returns the jobs computed, reused and waiting.
#[pyfunction]
pub fn sweep_run(job: &Bound<'_, Job>, file: Option<PathBuf>, folder: PathBuf) -> PyResult<(usize, usize, usize)> {
    Job::run(job, move |context| {
        let spec = match file {
            Some(file) => Spec::read(file).map_err(|cause| under("spec", cause))?,
            None => context.keywords.required("spec")?,
        };
        spec.notes().for_each(|note| context.note(note));
        let shard = context.keywords.parse("shard")?.unwrap_or(Shard::WHOLE);
        let summary = context.counter()?.sweep(&spec, folder, shard)?;
        Ok((summary.computed, summary.reused, summary.waiting))
    })
}

/// A mask in `.` and `#`, as a spec draws it.
#[pyfunction]
pub fn mask_rows(job: &Bound<'_, Job>, drawing: Vec<u8>, hole: Option<String>) -> PyResult<Vec<String>> {
    Job::run(job, move |_| {
        let board = mask(&drawing, hole.as_deref()).map_err(|cause| under("boards", cause))?;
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
        Ok(Results(Arc::new(context.counter()?.sweep_results(folder).map_err(|cause| under("dir", cause))?)))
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

fn labels(job: &turanga::Job) -> Labels {
    let problem = &job.problem;
    Labels {
        name: job.name.clone(),
        condition: problem.condition().map(ToString::to_string),
        wrap: problem.wrap().to_string(),
        piece: job.piece(),
        start: problem.start().to_string(),
        end: problem.end().to_string(),
        modulus: problem.modulus().cloned().map(Integer::from),
        cumulative: problem.is_cumulative() && !job.is_any_length(),
    }
}

#[derive(IntoPyObject)]
struct Analysed {
    name: String,
    terms: usize,
    equations: [Option<[usize; 2]>; 3],
    asymptotics: Option<Fields>,
    note: String,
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

    fn analyse(&self, job: &Bound<'_, Job>) -> PyResult<Vec<Analysed>> {
        let results = self.0.clone();
        let row = |Analysis { name, terms, equations, asymptotics, note, .. }| Analysed {
            name,
            terms,
            equations,
            asymptotics: asymptotics.as_ref().map(Fields::new),
            note,
        };
        Job::run(job, move |context| Ok(context.counter()?.analyse_sweep(&results)?.into_iter().map(row).collect()))
    }

    fn chart(&self, job: &Bound<'_, Job>) -> PyResult<Chart> {
        let results = self.0.clone();
        let empty = || invalid("dir", "there is nothing to chart: no saved count is exact and above zero");
        Job::run(job, move |_| Ok(Chart(results.counts_chart()?.ok_or_else(empty)?)))
    }

    fn rows(&self, job: &Bound<'_, Job>) -> Stream {
        const LABEL_BYTES: u64 = 1000;
        let results = self.0.clone();
        let mut jobs = self.0.spec().clone().into_jobs();
        let chunk = move || {
            let mut chunk = Vec::new();
            let mut bytes = 0;
            for job in &mut jobs {
                let job = job?;
                let mut columns = Columns::new(&job.board);
                for row in results.rows(&job) {
                    columns.push(row?);
                }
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
