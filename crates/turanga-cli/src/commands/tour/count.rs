//! `turanga tour count`.

use std::io::Write;
use std::path::PathBuf;

use turanga::{Board, Counter, to_decimal};

use super::which::WhichArguments;
use crate::arguments::ModulusArgument;
use crate::bfile::Index;
use crate::console;
use crate::failure::Outcome;
use crate::output::OutputArguments;
use crate::resources::ResourceArguments;
use crate::table_writer::{Column, Kind, TableFormat, TableWriter};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga tour count --board 4x8
  turanga tour count --board 6x12 --closed
  turanga tour count --board 4x3..100 --format bfile")]
pub struct Arguments {
    #[command(flatten)]
    which: WhichArguments,

    /// Count a tour and its reverse as two
    #[arg(long, help_heading = "Which tours")]
    directed: bool,

    #[command(flatten)]
    modulus: ModulusArgument,

    #[command(flatten)]
    run: CheckedArguments,

    #[command(flatten)]
    output: OutputArguments<TableFormat>,

    /// Number the rows of a b-file K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Output")]
    offset: Option<i64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "How to run")]
pub struct CheckedArguments {
    /// Count again, with the squares in another order and no mirror, and compare
    #[arg(long)]
    verify: bool,

    /// Save the work in this folder as it goes, and go on from what is there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    resources: ResourceArguments,
}

impl CheckedArguments {
    pub fn counter(&self) -> Counter {
        let counter = self.resources.counter().verify(self.verify);
        if let Some(folder) = &self.checkpoint { counter.checkpoint(folder) } else { counter }
    }
}

pub fn tours(arguments: &Arguments) -> Outcome {
    run(arguments, true)
}

pub fn paths(arguments: &Arguments) -> Outcome {
    run(arguments, false)
}

fn run(arguments: &Arguments, are_tours: bool) -> Outcome {
    let list = arguments.which.boards()?;
    let boards = Vec::from_iter(list.iter().map(|(_, board)| board));
    let format = arguments.output.format()?;
    let (index, mut out) =
        (Index::choose(format, arguments.offset, boards.iter().map(Board::size), false)?, arguments.output.open()?);
    let mut tours = arguments.which.kind.tours().directed(arguments.directed);
    if let Some(modulus) = &arguments.modulus.modulus {
        tours = tours.modulus(modulus.clone());
    }
    let count = if are_tours { Counter::count_tours } else { Counter::count_paths };
    let counts = count(&arguments.run.counter(), &tours, &boards)?;
    console::hide_progress();
    console::note(&arguments.convention().replace("tour", if are_tours { "tour" } else { "path" }));
    if format == TableFormat::Text && boards.len() == 1 && !arguments.which.is_range() {
        writeln!(out, "{}", to_decimal(&counts[0]))?;
        return out.finish();
    }

    let steps = |board: &Board| board.squares().unwrap_or(1) - u128::from(!arguments.which.kind.closed);
    let column = |name, kind, widest: Option<String>| Column {
        name,
        kind,
        width: widest.map_or(0, |cell| cell.chars().count()),
    };
    let columns = vec![
        column("board", Kind::Label, list.iter().map(|(label, _)| label).max_by_key(|label| label.chars().count())),
        column("steps", Kind::Number, boards.iter().map(steps).max().map(|most| most.to_string())),
        column("count", Kind::Count, counts.iter().max().map(to_decimal)),
    ];
    let mut writer = TableWriter::new(out, format, columns);
    for (row, (label, board)) in list.iter().enumerate() {
        let cells = [
            label.as_str(),
            &if are_tours { steps(&board).to_string() } else { String::new() },
            &to_decimal(&counts[row]),
        ];
        writer.row(index.of(board.size(), 0, row as u64), &cells)?;
    }
    writer.finish()
}

impl Arguments {
    fn convention(&self) -> &'static str {
        match (self.which.kind.closed, self.which.kind.start.or(self.which.kind.end), self.directed) {
            (false, ..) if self.which.kind.end.is_some() => {
                "directed tours that finish on the end, with those that could close"
            }
            (true, ..) if self.which.kind.start.and(self.which.kind.end).is_some() => {
                "directed cycles that close by the move from the end to the start"
            }
            (false, None, false) => "tours, with those that could close; a tour and its reverse count as one",
            (false, None, true) => "tours, with those that could close; a tour and its reverse count as two",
            (false, Some(_), _) => "directed tours that begin on the start, with those that could close",
            (true, None, false) => "cycles, each counted once, whatever its first square and direction",
            (true, ..) => "directed cycles: each counts once in each direction, whatever its first square",
        }
    }
}
