//! `turanga count` and `turanga table`.

use std::io::Write;
use std::path::PathBuf;

use turanga::{Counter, DecimalRow, Estimate, Method, Problem, Steps, StepsRule};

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
    problem: Problem,
    /// `None` where a shortest route was asked for and there is none.
    steps: Option<Steps>,
}

impl Job {
    /// An end that is never reached is not the start, so zero steps give the count of 0.
    fn steps_to_run(&self) -> Steps {
        self.steps.clone().unwrap_or(0.into())
    }

    fn has_many_rows(&self) -> bool {
        self.steps.as_ref().is_some_and(|steps| steps.iter().nth(1).is_some())
    }
}

pub fn count(arguments: &Arguments) -> Outcome {
    let counter = arguments.counter();
    let job = arguments.job(&counter, arguments.walks.problem(|builder| arguments.finish(builder))?)?;
    if job.has_many_rows() {
        refuse!("`count` takes one number of steps; `turanga table` takes lists and ranges");
    }
    if arguments.output.format()? != TableFormat::Text || arguments.offset.is_some() {
        return write_table(arguments, &counter, &[job]);
    }
    let mut out = arguments.output.open()?;
    for rows in counter.table(&job.problem, job.steps_to_run())?.into_decimal() {
        for DecimalRow { count, probability, .. } in rows? {
            console::hide_progress();
            writeln!(out, "{}", probability.map_or(count, |forms| forms.join(" ")))?;
        }
    }
    out.finish()
}

pub fn table(arguments: &Arguments) -> Outcome {
    let counter = arguments.counter();
    let problems = arguments.walks.problems(|builder| arguments.finish(builder))?;
    let jobs: Vec<Job> =
        problems.into_iter().map(|problem| arguments.job(&counter, problem)).collect::<Outcome<_>>()?;
    write_table(arguments, &counter, &jobs)
}

impl Arguments {
    fn finish(&self, builder: turanga::ProblemBuilder) -> turanga::ProblemBuilder {
        self.modulus.apply(builder).cumulative(self.cumulative).probability(self.probability)
    }

    fn counter(&self) -> Counter {
        self.checkpoint.iter().fold(self.run.counter().method(self.method), Counter::checkpoint)
    }

    fn job(&self, counter: &Counter, (label, problem): (String, Problem)) -> Outcome<Job> {
        let mut steps = self.steps.for_board(problem.board())?;
        if steps.is_none() {
            let length = counter.distance(&problem)?;
            console::note(&match length {
                Some(length) => format!("on {label} the shortest routes have {length} steps"),
                None => format!("on {label} no route reaches the end"),
            });
            steps = length.map(Steps::from);
        }
        Ok(Job { label, problem, steps })
    }
}

fn columns(jobs: &[Job], estimate: Estimate, probability: bool) -> Vec<Column> {
    let widest = |width: &dyn Fn(&Job) -> usize| jobs.iter().map(width).max().unwrap_or(0);
    let (steps, digits) =
        (widest(&|job| job.steps_to_run().last().unwrap_or(0).to_string().len()), estimate.digits() as usize);
    let mut columns = vec![
        Column { name: "board", kind: Kind::Label, width: widest(&|job| job.label.chars().count()) },
        Column { name: "steps", kind: Kind::Number, width: steps },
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

fn write_table(arguments: &Arguments, counter: &Counter, jobs: &[Job]) -> Outcome {
    let format = arguments.output.format()?;
    if format == TableFormat::Bfile && arguments.probability {
        refuse!("a b-file holds whole numbers, not probabilities; use --format csv");
    }
    let sizes = Vec::from_iter(jobs.iter().map(|job| job.problem.board().size()));
    let by_steps =
        jobs.iter().any(Job::has_many_rows) || jobs.len() == 1 && !matches!(arguments.steps, StepsRule::OfSide(_));
    let index = Index::choose(format, arguments.offset, &sizes, by_steps)?;

    let tables = counter.tables(jobs.iter().map(|job| (job.problem.clone(), job.steps_to_run())))?;
    let columns = columns(jobs, tables.estimate(), arguments.probability);
    let (mut writer, mut written) = (TableWriter::new(arguments.output.open()?, format, columns), 0);
    for (job, table) in jobs.iter().zip(tables) {
        for rows in table?.into_decimal() {
            for row in rows? {
                let steps = if job.steps.is_some() { row.steps.to_string() } else { String::new() };
                let cells = [&job.label, &steps, &row.count].into_iter().chain(row.probability.iter().flatten());
                writer.row(
                    index.of(job.problem.board().size(), row.steps, written),
                    &Vec::from_iter(cells.map(String::as_str)),
                )?;
                written += 1;
            }
            writer.flush()?;
        }
    }
    writer.finish()
}
