//! Counts, tables and their estimates.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use turanga::{Board, Counter, Estimate, Problem, Question, Result, Row, Rows, Steps, StepsRule};

use crate::error::{invalid, unknown};
use crate::integer::Integer;
use crate::job::{Context, Job};
use crate::problem::{Walks, check_all, only_problem};
use crate::stream::{Source, Stream};

/// A chunk ends at so many bytes, or once its first row has waited so long.
const CHUNK_BYTES: u64 = 1 << 20;
const CHUNK_TIME: Duration = Duration::from_millis(50);
/// About what a row takes in Python, beside its digits.
const ROW_BYTES: u64 = 128;

/// A numerator and a denominator, in lowest terms.
pub type Fraction = (Integer, Integer);

/// Consecutive rows of one board.
#[derive(Default, IntoPyObject)]
struct Columns {
    board: String,
    /// `None` where a shortest route was asked for and there is none.
    steps: Vec<Option<u64>>,
    counts: Vec<Integer>,
    probabilities: Vec<Fraction>,
    bytes: u64,
}

impl Columns {
    fn push(&mut self, row: Row, has_steps: bool) {
        self.steps.push(has_steps.then_some(row.steps()));
        self.probabilities.extend(probability(&row));
        self.bytes += ROW_BYTES + row.count().bits() / 8;
        self.bytes += row.probability().map_or(0, |chance| chance.denominator().bits() / 4);
        self.counts.push(row.into_count().into());
    }
}

fn probability(row: &Row) -> Option<Fraction> {
    row.probability().map(|chance| (chance.numerator().clone().into(), chance.denominator().clone().into()))
}

/// A table's jobs, checked. There may be a million, so each is made again whenever it is needed.
struct Jobs {
    walks: Walks,
    boards: Vec<(String, Board)>,
    steps: StepsRule,
    /// For each board, if shortest routes are asked for.
    distances: Vec<Option<u64>>,
}

impl Jobs {
    fn new(context: &Context, counter: &Counter) -> Result<Arc<Self>> {
        let (walks, boards) = (Walks::new(context)?, context.keywords.boards()?);
        let steps: StepsRule = context.keywords.required("steps")?;
        check_all(context, &walks, &boards)?;
        let in_steps = |cause: turanga::Error| cause.context("steps");
        boards.iter().try_for_each(|(_, board)| steps.for_board(&board).map(drop)).map_err(in_steps)?;
        let mut distances = Vec::new();
        if steps == StepsRule::Shortest {
            distances = counter.distances(boards.iter().flat_map(|(_, board)| walks.on(&board))).map_err(in_steps)?;
        }
        Ok(Arc::new(Self { walks, boards: boards.into_iter().collect(), steps, distances }))
    }

    /// An end that is never reached is not the start, so zero steps give its count of 0.
    fn iter(self: Arc<Self>) -> impl Iterator<Item = (Problem, Steps)> + Clone + Send {
        (0..self.boards.len()).map(move |index| {
            let (_, board) = &self.boards[index];
            let steps = self.steps.for_board(board).expect("the steps were checked");
            let problem = self.walks.on(board).expect("the problem was checked");
            (problem, steps.unwrap_or_else(|| self.distances[index].unwrap_or(0).into()))
        })
    }
}

/// Reads the tables of some jobs in chunks.
struct Reader<I> {
    /// Each with its board's label, and whether its rows have steps.
    tables: I,
    current: Option<(Rows, String, bool)>,
}

impl<I: ExactSizeIterator<Item = Result<(Rows, String, bool)>>> Reader<I> {
    fn chunk(&mut self) -> Result<(Vec<Columns>, bool)> {
        let (began, mut chunk, mut bytes) = (Instant::now(), Vec::new(), 0);
        loop {
            let Some((mut rows, board, has_steps)) =
                self.current.take().map(Ok).or_else(|| self.tables.next()).transpose()?
            else {
                return Ok((chunk, true));
            };
            let (resumed, mut columns) = (Instant::now(), Columns { board: board.clone(), ..Columns::default() });
            while let Some(row) = rows.next() {
                columns.push(row?, has_steps);
                if bytes + columns.bytes > CHUNK_BYTES || resumed.elapsed() > CHUNK_TIME {
                    self.current = Some((rows, board, has_steps));
                    chunk.push(columns);
                    return Ok((chunk, false));
                }
            }
            bytes += columns.bytes;
            chunk.push(columns);
            if began.elapsed() > CHUNK_TIME && self.tables.len() > 0 {
                return Ok((chunk, false));
            }
        }
    }
}

/// Plans a table, and refuses one that is past a limit.
#[pyfunction]
pub fn table(job: &Bound<'_, Job>) -> PyResult<Stream> {
    let source = Job::run(job, |context| {
        let counter = context.counter()?;
        let jobs = Jobs::new(context, &counter)?;
        let mut tables = counter.tables(jobs.clone().iter())?;
        let tables = (0..jobs.boards.len()).map(move |index| {
            let rows = tables.next().expect("each job has a table")?;
            Ok((rows, jobs.boards[index].0.clone(), jobs.distances.get(index) != Some(&None)))
        });
        let mut reader = Reader { tables, current: None };
        Ok(Source::new(move || Ok(reader.chunk()?)))
    })?;
    Ok(Stream::new(job, source))
}

/// The count, and its probability if that is asked for.
#[pyfunction]
pub fn count(job: &Bound<'_, Job>) -> PyResult<(Integer, Option<Fraction>)> {
    Job::run(job, |context| {
        let (counter, (problem, _)) = (context.counter()?, only_problem(context)?);
        let steps = match only_steps(context, &problem)? {
            Some(steps) => steps,
            None => counter.distance(&problem).map_err(|cause| cause.context("steps"))?.unwrap_or(0),
        };
        let row = counter.table(&problem, steps)?.last().expect("one number of steps makes one row")?;
        let chance = probability(&row);
        Ok((row.into_count().into(), chance))
    })
}

/// One number of steps, or `None` for a shortest route.
pub fn only_steps(context: &Context, problem: &Problem) -> Result<Option<u64>> {
    let rule: StepsRule = context.keywords.required("steps")?;
    let Some(steps) = rule.for_board(problem.board()).map_err(|cause| cause.context("steps"))? else { return Ok(None) };
    let several = || invalid("steps", "this takes one number of steps; turanga.table takes lists and ranges");
    steps.last().filter(|_| steps.iter().nth(1).is_none()).map(Some).ok_or_else(several)
}

/// The method, seconds, bytes and digits.
#[pyfunction]
pub fn estimate(job: &Bound<'_, Job>, question: String) -> PyResult<(String, f64, f64, f64)> {
    let estimate: Estimate = Job::run(job, move |context| {
        let counter = context.counter()?;
        Ok(match question.as_str() {
            "table" => {
                let jobs = Jobs::new(context, &counter)?;
                let mut each = jobs.iter().map(|(problem, steps)| counter.estimate(&problem, &Question::Table(steps)));
                let mut total = each.next().expect("a list has a board")?;
                each.try_for_each(|estimate| estimate.map(|estimate| total += estimate))?;
                total
            }
            "map" => {
                let (problem, _) = only_problem(context)?;
                counter.estimate(&problem, &Question::Map(crate::map::steps(context, &problem)?))?
            }
            "recurrence" => counter.estimate(&only_problem(context)?.0, &Question::Recurrence)?,
            other => return Err(unknown("question", other, ["table", "map", "recurrence"]).into()),
        })
    })?;
    Ok((estimate.method().to_string(), estimate.seconds(), estimate.bytes(), estimate.digits()))
}
