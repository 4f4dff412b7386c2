//! Counts, tables and their estimates.

use std::sync::Arc;

use pyo3::prelude::*;
use turanga::{Board, Counter, EndRow, Error, Estimate, Problem, Question, Result, Steps, StepsRule};

use crate::error::{invalid, unknown};
use crate::integer::Integer;
use crate::job::{Context, Job};
use crate::problem::{Walks, check_all, only_problem};
use crate::rows::{self, Fraction, Row, Rows, fraction};
use crate::stream::{Source, Stream};

/// A table's boards and steps, checked. There may be a million problems, so each is made again when it is needed.
pub struct Jobs {
    walks: Walks,
    boards: Vec<(String, Board)>,
    pub steps: StepsRule,
}

pub fn in_steps(cause: Error) -> Error {
    cause.context("steps")
}

impl Jobs {
    pub fn new(context: &Context) -> Result<Arc<Self>> {
        let (walks, boards) = (Walks::new(context)?, context.keywords.boards()?);
        let steps: StepsRule = context.keywords.required("steps")?;
        check_all(context, &walks, &boards)?;
        boards.iter().try_for_each(|(_, board)| steps.for_board(&board).map(drop)).map_err(in_steps)?;
        Ok(Arc::new(Self { walks, boards: boards.into_iter().collect(), steps }))
    }

    /// Each board's problem, with its steps if they are numbers.
    fn iter(self: Arc<Self>) -> impl ExactSizeIterator<Item = (Problem, Option<Steps>)> + Clone + Send {
        (0..self.boards.len()).map(move |index| {
            let (_, board) = &self.boards[index];
            let problem = self.walks.on(board).expect("the problem was checked");
            (problem, self.steps.for_board(board).expect("the steps were checked"))
        })
    }

    /// The rows that `answer` gives for each board in turn.
    pub fn each(
        self: Arc<Self>,
        mut answer: impl FnMut(Problem, Option<Steps>) -> Result<Rows> + Send + 'static,
    ) -> Source {
        let jobs = self.clone().iter().enumerate();
        rows::source(
            jobs.map(move |(index, (problem, steps))| Ok((self.boards[index].0.clone(), answer(problem, steps)?))),
        )
    }

    /// The length of each board's shortest routes, if those are asked for.
    fn distances(self: Arc<Self>, counter: &Counter) -> Result<Arc<[Option<u64>]>> {
        let is_asked = self.steps == StepsRule::Shortest;
        let problems = self.iter().take(if is_asked { usize::MAX } else { 0 }).map(|(problem, _)| problem);
        Ok(counter.distances(problems).map_err(in_steps)?.into())
    }

    /// An end that is never reached is not the start, so zero steps give its count of 0.
    fn to_run(self: Arc<Self>, distances: Arc<[Option<u64>]>) -> impl Iterator<Item = (Problem, Steps)> + Clone + Send {
        let jobs = self.iter().enumerate();
        jobs.map(move |(index, (problem, steps))| {
            (problem, steps.unwrap_or_else(|| distances[index].unwrap_or(0).into()))
        })
    }
}

/// Plans a table, and refuses one that is past a limit.
#[pyfunction]
pub fn table(job: &Bound<'_, Job>) -> PyResult<Stream> {
    let source = Job::run(job, |context| {
        let (counter, jobs) = (context.counter()?, Jobs::new(context)?);
        if context.keywords.is_on("each_end") {
            let rule = jobs.steps.clone();
            return Ok(jobs.each(move |problem, _| {
                let rows = counter.each_end(&problem, &rule).map_err(|cause| cause.context("each_end"))?;
                Ok(Box::new(rows.into_iter().map(|row| Ok(end_row(&row)))))
            }));
        }
        if jobs.steps == StepsRule::Any {
            return Ok(jobs.each(move |problem, _| {
                let count = counter.total(&problem).map_err(in_steps)?;
                Ok(Box::new([Ok(Row { count, ..Row::default() })].into_iter()))
            }));
        }
        let distances = jobs.clone().distances(&counter)?;
        // Planning reports no progress, and a million boards take seconds.
        let context = context.clone();
        let to_run = jobs.clone().to_run(distances.clone()).take_while(move |_| !context.is_cancelled());
        let mut tables = counter.tables(to_run)?.enumerate();
        Ok(jobs.each(move |_, _| {
            let (index, rows) = tables.next().expect("each job has a table");
            let has_steps = distances.get(index) != Some(&None);
            let with_steps = move |row: Row| Row { steps: row.steps.filter(|_| has_steps), ..row };
            Ok(Box::new(rows?.map(move |row| row.map(Row::from).map(with_steps))))
        }))
    })?;
    Ok(Stream::new(job, source))
}

fn end_row(row: &EndRow) -> Row {
    Row {
        end: Some(row.end()),
        steps: row.steps(),
        count: row.count().clone(),
        probability: row.probability().map(fraction),
    }
}

/// The count, and its probability if that is asked for.
#[pyfunction]
pub fn count(job: &Bound<'_, Job>) -> PyResult<(Integer, Option<Fraction>)> {
    Job::run(job, |context| {
        let (counter, (problem, _)) = (context.counter()?, only_problem(context)?);
        let steps = match context.keywords.required("steps")? {
            StepsRule::Any => return Ok((counter.total(&problem).map_err(in_steps)?.into(), None)),
            StepsRule::Shortest => counter.distance(&problem).map_err(in_steps)?.unwrap_or(0),
            rule => only_steps(&rule, &problem)?,
        };
        let row = Row::from(counter.table(&problem, steps)?.last().expect("one number of steps makes one row")?);
        Ok((row.count.into(), row.probability))
    })
}

pub fn only_steps(rule: &StepsRule, problem: &Problem) -> Result<u64> {
    let steps = rule.for_board(problem.board()).map_err(in_steps)?.filter(|steps| steps.iter().nth(1).is_none());
    let several = || invalid("steps", "this takes one number of steps; turanga.table takes lists and ranges");
    steps.and_then(|steps| steps.last()).ok_or_else(several)
}

/// The method, seconds, bytes and digits.
#[pyfunction]
pub fn estimate(job: &Bound<'_, Job>, question: String) -> PyResult<(String, f64, f64, f64)> {
    let estimate: Estimate = Job::run(job, move |context| {
        let counter = context.counter()?;
        Ok(match question.as_str() {
            "table" => {
                let jobs = Jobs::new(context)?;
                if jobs.steps == StepsRule::Any {
                    return Err(invalid("steps", "an estimate needs numbers of steps").into());
                }
                let each = jobs.clone().to_run(jobs.distances(&counter)?);
                let mut each = each.map(|(problem, steps)| counter.estimate(&problem, &Question::Table(steps)));
                let mut total = each.next().expect("a list has a board")?;
                each.try_for_each(|estimate| estimate.map(|estimate| total += estimate))?;
                total
            }
            "map" => {
                let (problem, _) = only_problem(context)?;
                counter
                    .estimate(&problem, &Question::Map(only_steps(&context.keywords.required("steps")?, &problem)?))?
            }
            "recurrence" => counter.estimate(&only_problem(context)?.0, &Question::Recurrence)?,
            other => return Err(unknown("question", other, ["table", "map", "recurrence"]).into()),
        })
    })?;
    Ok((estimate.method().to_string(), estimate.seconds(), estimate.bytes(), estimate.digits()))
}
