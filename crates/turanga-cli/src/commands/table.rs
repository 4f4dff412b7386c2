//! `turanga count` and `turanga table`.

mod antidiagonals;
mod ends;

use std::io::Write;
use std::path::PathBuf;

use turanga::{
    Board, BoardList, Counter, DecimalRow, EndSet, Estimate, Method, Problem, ProblemBuilder, Steps, StepsRule,
};

use crate::arguments::{ChanceArguments, ModulusArgument, RunArguments, WalkArguments, method_parser};
use crate::bfile::{Index, outer_sides};
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::OutputArguments;
use crate::table_writer::{Column, Kind, TableFormat, TableWriter};

pub const COUNT_EXAMPLES: &str = "Examples:
  turanga count --board 5 --steps 100
  turanga count --board 5 --steps 10^18 --mod 10^9+7
  turanga count --board 8 --start a1 --end h8 --steps shortest
  turanga count --board 3 --start corner --steps 2 --probability
  turanga count --board 8 --start corner --end start --steps 20 --probability --legal";

pub const TABLE_EXAMPLES: &str = "Examples:
  turanga table --board 1001 --steps 0..1000 --output counts.csv
  turanga table --board 5..101:2 --steps 1,10,100 --verify
  turanga table --board 1..20 --steps n-1 --piece king --start all --format bfile
  turanga table --board infinite --end start --steps 0..200:2 --offset 0 --format bfile
  turanga table --board octant --moves \"-1,-1,1 -1,1,0 0,1,-1 1,0,1\" --steps 0..100
  turanga table --board infinite --each-end \"0<=y<=x<=7\" --steps shortest";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    walks: WalkArguments,

    /// 100, 1e6, 10^18, n-1 (n is the board's side), shortest, or any (all lengths together); for a table also 1,10,20 or 0..200:2
    #[arg(long, short, allow_hyphen_values = true)]
    steps: StepsRule,

    /// In a table, rows for each square that meets a condition, such as "y=0 and 0<=x<=20", in place of their sum
    #[arg(long, value_name = "CONDITION", conflicts_with = "end", allow_hyphen_values = true)]
    each_end: Option<EndSet>,

    #[command(flatten)]
    modulus: ModulusArgument,

    /// Count the walks of at most that many steps
    #[arg(long)]
    cumulative: bool,

    #[command(flatten)]
    chance: ChanceArguments,

    #[command(flatten)]
    run: RunArguments,

    /// auto picks the fastest
    #[arg(long, default_value = "auto", value_parser = method_parser())]
    method: Method,

    /// Save the work in this folder as it goes, and go on from what is there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArguments<TableFormat>,

    /// Number the rows of a b-file K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    offset: Option<i64>,

    /// In a table, read the array of boards by steps along its complete antidiagonals, with the board rising along each
    #[arg(long, conflicts_with = "each_end")]
    antidiagonals: bool,
}

/// One board's rows.
struct Job {
    label: String,
    board: Board,
    /// `None` where a shortest route was asked for and there is none.
    steps: Option<Steps>,
}

impl Job {
    /// An end that is never reached is not the start, so zero steps give the count of 0.
    fn steps_to_run(&self) -> Steps {
        self.steps.clone().unwrap_or(0.into())
    }
}

/// Jobs that have been checked. There may be a million, so each is made again whenever it is needed.
struct Jobs<'a> {
    arguments: &'a Arguments,
    boards: BoardList,
    /// For each board, if shortest routes are asked for.
    distances: Vec<Option<u64>>,
    count: usize,
    has_many_rows: bool,
    label_width: usize,
    last_step: u64,
}

impl<'a> Jobs<'a> {
    fn new(arguments: &'a Arguments, counter: &Counter, boards: BoardList) -> Outcome<Self> {
        let (mut count, mut has_many_rows, mut label_width, mut last_step) = (0, false, 0, 0);
        for (label, board) in boards.iter() {
            if let Some(steps) = arguments.steps.for_board(arguments.problem(board)?.board())? {
                has_many_rows |= steps.iter().nth(1).is_some();
                last_step = last_step.max(steps.last().unwrap_or(0));
            }
            (count, label_width) = (count + 1, label_width.max(label.chars().count()));
        }
        let mut distances = Vec::new();
        if arguments.steps == StepsRule::Shortest {
            distances = counter.distances(boards.iter().flat_map(|(_, board)| arguments.problem(board)))?;
        }
        for ((label, _), length) in boards.iter().zip(&distances) {
            last_step = last_step.max(length.unwrap_or(0));
            console::note(&match length {
                Some(length) => format!("on {label} the shortest routes have {length} steps"),
                None => format!("on {label} no route reaches the end"),
            });
        }
        Ok(Self { arguments, boards, distances, count, has_many_rows, label_width, last_step })
    }

    fn iter(&self) -> impl Iterator<Item = Job> + Clone + Send {
        self.boards.iter().enumerate().map(|(index, (label, board))| {
            let steps = match self.distances.get(index) {
                Some(distance) => distance.map(Steps::from),
                None => self.arguments.steps.for_board(&board).expect("the steps were checked"),
            };
            Job { label, board, steps }
        })
    }

    fn problems(&self) -> impl Iterator<Item = (Problem, Steps)> + Clone + Send {
        self.iter().map(|job| {
            (self.arguments.problem(job.board.clone()).expect("the problem was checked"), job.steps_to_run())
        })
    }

    fn columns(&self, estimate: Estimate) -> Vec<Column> {
        let digits = estimate.digits() as usize;
        let mut columns = vec![
            Column { name: "board", kind: Kind::Label, width: self.label_width },
            Column { name: "steps", kind: Kind::Number, width: self.last_step.to_string().len() },
            Column { name: "count", kind: Kind::Count, width: digits },
        ];
        if self.arguments.chance.probability {
            columns.push(Column {
                name: "probability",
                kind: Kind::Figure,
                width: digits.saturating_mul(2).saturating_add(1),
            });
            columns.push(Column { name: "decimal", kind: Kind::Figure, width: usize::MAX });
        }
        columns
    }
}

pub fn count(arguments: &Arguments) -> Outcome {
    let (counter, boards) = (arguments.counter(), arguments.walks.boards()?);
    if boards.iter().nth(1).is_some() {
        refuse!("this command takes one board; `turanga table` takes lists and ranges");
    }
    if arguments.each_end.is_some() {
        refuse!("`count` gives one number; `turanga table` takes --each-end, and --end sums over the ends");
    }
    if arguments.antidiagonals {
        refuse!("`count` gives one number; `turanga table` takes --antidiagonals");
    }
    if arguments.steps == StepsRule::Any {
        return ends::write(arguments, &counter, &boards, true);
    }
    let jobs = Jobs::new(arguments, &counter, boards)?;
    if jobs.has_many_rows {
        refuse!("`count` takes one number of steps; `turanga table` takes lists and ranges");
    }
    let format = arguments.output.format()?;
    if format != TableFormat::Text || arguments.offset.is_some() {
        return write_table(&jobs, &counter, format);
    }
    let mut out = arguments.output.open()?;
    for (problem, steps) in jobs.problems() {
        for rows in counter.table(&problem, steps)?.into_decimal() {
            for DecimalRow { count, probability, .. } in rows? {
                console::hide_progress();
                writeln!(out, "{}", probability.map_or(count, |forms| forms.join(" ")))?;
            }
        }
    }
    out.finish()
}

pub fn table(arguments: &Arguments) -> Outcome {
    let (counter, format) = (arguments.counter(), arguments.output.format()?);
    let boards = arguments.walks.boards()?;
    if arguments.antidiagonals {
        return antidiagonals::write(arguments, &counter, boards);
    }
    if arguments.each_end.is_some() || arguments.steps == StepsRule::Any {
        return ends::write(arguments, &counter, &boards, false);
    }
    write_table(&Jobs::new(arguments, &counter, boards)?, &counter, format)
}

impl Arguments {
    fn problem(&self, board: Board) -> turanga::Result<Problem> {
        let builder = self.each_end.iter().cloned().fold(self.walks.on(board), ProblemBuilder::ends);
        self.chance.apply(self.modulus.apply(builder)).cumulative(self.cumulative).build()
    }

    fn check_format(&self, format: TableFormat) -> Outcome {
        if self.chance.probability {
            format.check_probabilities()?;
        }
        Ok(())
    }

    fn counter(&self) -> Counter {
        self.checkpoint.iter().fold(self.run.counter().method(self.method), Counter::checkpoint)
    }
}

fn write_table(jobs: &Jobs, counter: &Counter, format: TableFormat) -> Outcome {
    let arguments = jobs.arguments;
    arguments.check_format(format)?;
    let by_steps = jobs.has_many_rows || jobs.count == 1 && !matches!(arguments.steps, StepsRule::OfSide(_));
    let index =
        Index::choose(format, arguments.offset, jobs.boards.iter().map(|(_, board)| outer_sides(&board)), by_steps)?;

    let tables = counter.tables(jobs.problems())?;
    let (estimate, out) = (tables.estimate(), arguments.output.open()?);
    out.check_room(estimate.total_digits())?;
    let (mut writer, mut written) = (TableWriter::new(out, format, jobs.columns(estimate)), 0);
    for (job, table) in jobs.iter().zip(tables) {
        for rows in table?.into_decimal() {
            for row in rows? {
                let steps = if job.steps.is_some() { row.steps.to_string() } else { String::new() };
                let cells = [&job.label, &steps, &row.count].into_iter().chain(row.probability.iter().flatten());
                writer.row(
                    index.of(outer_sides(&job.board), row.steps, written),
                    &Vec::from_iter(cells.map(String::as_str)),
                )?;
                written += 1;
            }
            writer.flush()?;
        }
    }
    writer.finish()
}
