//! `turanga count` and `turanga table`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use turanga::{Method, Problem, Row, Steps, to_decimal};
use turanga_core::StepsRule;
use turanga_run::{Plan, Runner, Settings};
use turanga_sweep::CheckpointDir;

use crate::arguments::{ModulusArgument, RunArguments, WalkArguments, method_parser};
use crate::bfile::Index;
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::OutputArguments;
use crate::table_writer::{Column, Kind, TableFormat, TableWriter};

pub const COUNT_EXAMPLES: &str = "Examples:
  turanga count --board 5 --steps 100
  turanga count --board 5 --steps 10^18 --mod 10^9+7
  turanga count --board 8 --start a1 --end h8 --steps shortest
  turanga count --board 3 --start corner --steps 2 --probability";

pub const TABLE_EXAMPLES: &str = "Examples:
  turanga table --board 1001 --steps 0..1000 --output counts.csv
  turanga table --board 5..101:2 --steps 1,10,100 --verify
  turanga table --board 1..20 --steps n-1 --piece king --start all --format bfile
  turanga table --board infinite --end start --steps 0..200:2 --offset 0 --format bfile";

/// Fewer bits than this are printed faster than they are handed to other threads.
const PARALLEL_BITS: u64 = 1 << 16;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    walks: WalkArguments,

    /// 100, 1e6, 10^18, n-1 (n is the board's side), or shortest; for a table also 1,10,20 or 0..200:2
    #[arg(long, short, allow_hyphen_values = true)]
    steps: StepsRule,

    #[command(flatten)]
    modulus: ModulusArgument,

    /// Count the walks of at most that many steps
    #[arg(long)]
    cumulative: bool,

    /// Give the chance that a random walk stays on the board and ends where asked
    #[arg(long)]
    probability: bool,

    #[command(flatten)]
    run: RunArguments,

    /// auto picks the fastest
    #[arg(long, default_value = "auto", value_parser = method_parser())]
    method: Method,

    /// Save finished moduli in this folder, and go on from those that are there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArguments<TableFormat>,

    /// Number the rows of a b-file K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    offset: Option<i64>,
}

/// One board's rows.
struct Job {
    label: String,
    plan: Plan,
    /// False where a shortest route was asked for and there is none.
    has_steps: bool,
}

pub fn count(arguments: &Arguments) -> Outcome {
    let runner = arguments.runner()?;
    let jobs = arguments.jobs(&runner, vec![arguments.walks.problem(|builder| arguments.finish(builder))?])?;
    if jobs[0].plan.steps().iter().nth(1).is_some() {
        refuse!("`count` takes one number of steps; `turanga table` takes lists and ranges");
    }
    if arguments.output.format()? != TableFormat::Text || arguments.offset.is_some() {
        return write_table(arguments, &runner, jobs);
    }
    let mut out = arguments.output.open()?;
    for row in runner.table(jobs[0].plan.clone())? {
        let row = row?;
        let line = runner.install(|| match row.probability() {
            Some(probability) => format!("{probability} {}", probability.decimal()),
            None => to_decimal(row.count()),
        });
        console::hide_progress();
        writeln!(out, "{line}")?;
    }
    out.finish()
}

pub fn table(arguments: &Arguments) -> Outcome {
    let runner = arguments.runner()?;
    let jobs = arguments.jobs(&runner, arguments.walks.problems(|builder| arguments.finish(builder))?)?;
    write_table(arguments, &runner, jobs)
}

impl Arguments {
    fn finish(&self, builder: turanga::ProblemBuilder) -> turanga::ProblemBuilder {
        self.modulus.apply(builder).cumulative(self.cumulative).probability(self.probability)
    }

    fn runner(&self) -> Outcome<Runner> {
        let settings = Settings { method: self.method, ..self.run.settings() };
        let folder =
            self.checkpoint.as_ref().map(|path| CheckpointDir::open(path, Arc::new(console::note))).transpose()?;
        Ok(Runner::new(Settings { checkpoint: folder.map(|folder| Arc::new(folder) as _), ..settings })?)
    }

    /// Plans every board, so that a refusal comes before any output.
    fn jobs(&self, runner: &Runner, problems: Vec<(String, Problem)>) -> Outcome<Vec<Job>> {
        let job = |(label, problem): (String, Problem)| {
            let steps = match self.steps.for_board(problem.board())? {
                Some(steps) => Some(steps),
                None => {
                    let length = runner.shortest(&problem)?;
                    console::note(&match length {
                        Some(length) => format!("on {label} the shortest routes have {length} steps"),
                        None => format!("on {label} no route reaches the end"),
                    });
                    length.map(Steps::from)
                }
            };
            // An end that is never reached is not the start, so zero steps give the count of 0.
            Ok(Job { label, has_steps: steps.is_some(), plan: runner.plan(&problem, &steps.unwrap_or(0.into()))? })
        };
        if problems.len() < 100 || self.steps == StepsRule::Shortest {
            return problems.into_iter().map(job).collect();
        }
        // The last board is the likeliest to be refused.
        problems.last().cloned().map(job).transpose()?;
        runner.install(|| problems.into_par_iter().map(job).collect())
    }
}

fn columns(jobs: &[Job], probability: bool) -> Vec<Column> {
    let widest = |width: &dyn Fn(&Job) -> usize| jobs.iter().map(width).max().unwrap_or(0);
    let digits = widest(&|job| job.plan.max_digits() as usize);
    let mut columns = vec![
        Column { name: "board", kind: Kind::Label, width: widest(&|job| job.label.chars().count()) },
        Column {
            name: "steps",
            kind: Kind::Number,
            width: widest(&|job| job.plan.steps().last().unwrap_or(0).to_string().len()),
        },
        Column { name: "count", kind: Kind::Count, width: digits },
    ];
    if probability {
        columns.push(Column {
            name: "probability",
            kind: Kind::Figure,
            width: digits.saturating_mul(2).saturating_add(1),
        });
        columns.push(Column { name: "decimal", kind: Kind::Figure, width: usize::MAX });
    }
    columns
}

fn write_table(arguments: &Arguments, runner: &Runner, jobs: Vec<Job>) -> Outcome {
    let format = arguments.output.format()?;
    if format == TableFormat::Bfile && arguments.probability {
        refuse!("a b-file holds whole numbers, not probabilities; use --format csv");
    }
    let sizes = Vec::from_iter(jobs.iter().map(|job| job.plan.problem().board().size()));
    let by_steps = jobs.iter().any(|job| job.plan.steps().iter().nth(1).is_some())
        || jobs.len() == 1 && !matches!(arguments.steps, StepsRule::OfSide(_));
    let index = Index::choose(format, arguments.offset, &sizes, by_steps)?;
    let mut writer = TableWriter::new(arguments.output.open()?, format, columns(&jobs, arguments.probability));
    let weight = jobs.iter().map(|job| job.plan.weight()).sum();
    let mut written = 0;
    for (job, table) in jobs.iter().zip(runner.tables(jobs.iter().map(|job| job.plan.clone()), weight)) {
        let (mut table, size) = (table?, job.plan.problem().board().size());
        loop {
            let rows = table.next_chunk().into_iter().collect::<Result<Vec<Row>, _>>()?;
            if rows.is_empty() {
                break;
            }
            for (row, figures) in rows.iter().zip(figures(runner, &rows)) {
                let steps = if job.has_steps { row.steps().to_string() } else { String::new() };
                let cells = [&job.label, &steps].into_iter().chain(&figures).map(String::as_str);
                writer.row(index.of(size, row.steps(), written), &cells.collect::<Vec<_>>())?;
                written += 1;
            }
            writer.flush()?;
        }
    }
    writer.finish()
}

/// Each row's count in decimal, and its probability in both forms if it has one.
fn figures(runner: &Runner, rows: &[Row]) -> Vec<Vec<String>> {
    let print = |row: &Row| {
        let probability = row.probability().map(|probability| [probability.to_string(), probability.decimal()]);
        std::iter::once(to_decimal(row.count())).chain(probability.into_iter().flatten()).collect()
    };
    if rows.iter().map(|row| row.count().bits()).sum::<u64>() < PARALLEL_BITS {
        return rows.iter().map(print).collect();
    }
    runner.install(|| rows.par_iter().map(print).collect())
}
