//! `turanga tour count` and `turanga paths`.

use std::io::Write;

use turanga::{Board, to_decimal};

use super::checks::CheckedArguments;
use super::which::WhichArguments;
use crate::arguments::ModulusArgument;
use crate::bfile::Index;
use crate::console;
use crate::failure::Outcome;
use crate::output::OutputArguments;
use crate::table_writer::{Column, FITTED, Kind, TableFormat, TableWriter};

pub const TOUR_EXAMPLES: &str = "Examples:
  turanga tour count --board 4x8
  turanga tour count --board 6x12 --closed
  turanga tour count --board 4x3..100 --format bfile";

pub const PATH_EXAMPLES: &str = "Examples:
  turanga paths --board 5
  turanga paths --board 2..6 --piece king --closed
  turanga paths --board 2..10 --piece wazir --start corner --end bottom-right --format bfile";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    which: WhichArguments,

    /// Count the two directions separately
    #[arg(long, help_heading = "The problem")]
    directed: bool,

    #[command(flatten)]
    modulus: ModulusArgument,

    #[command(flatten)]
    run: CheckedArguments,

    #[command(flatten)]
    output: OutputArguments<TableFormat>,

    /// Number the rows of a b-file (the OEIS's list of terms) K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Output")]
    offset: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counted {
    Tours,
    Paths,
}

pub fn run(arguments: &Arguments, counted: Counted) -> Outcome {
    let kind = &arguments.which.kind;
    let list = arguments.which.boards()?;
    let boards = Vec::from_iter(list.iter().map(|(_, board)| board));
    let format = arguments.output.format()?;
    let index = Index::choose(format, arguments.offset, boards.iter().map(Board::size), false)?;
    let mut out = arguments.output.open()?;
    let mut tours = kind.tours().directed(arguments.directed);
    if let Some(modulus) = &arguments.modulus.modulus {
        tours = tours.modulus(modulus.clone());
    }
    let counter = arguments.run.counter();
    let (noun, counts) = match counted {
        Counted::Tours => ("tour", counter.count_tours(&tours, &boards)?),
        Counted::Paths => ("path", counter.count_paths(&tours, &boards)?),
    };
    console::hide_progress();
    console::note(&kind.convention(noun, arguments.directed));
    if format == TableFormat::Text && boards.len() == 1 && !arguments.which.is_range() {
        writeln!(out, "{}", to_decimal(&counts[0]))?;
        return out.finish();
    }

    // Paths come in every length, so their cell is empty, as it is for walks of any length.
    let steps = |board: &Board| match counted {
        Counted::Tours => (board.squares().unwrap_or(1) - u128::from(!kind.closed)).to_string(),
        Counted::Paths => String::new(),
    };
    let columns = [("board", Kind::Label), ("steps", Kind::Number), ("count", Kind::Count)];
    let columns = columns.map(|(name, kind)| Column { name, kind, width: FITTED });
    let mut writer = TableWriter::new(out, format, columns.into());
    for (row, ((label, board), count)) in (0..).zip(list.iter().zip(&counts)) {
        writer.row(index.of(board.size(), 0, row), &[&label, &steps(&board), &to_decimal(count)])?;
    }
    writer.finish()
}
