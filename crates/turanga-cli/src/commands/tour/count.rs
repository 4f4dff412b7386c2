//! `turanga tour count`.

use std::io::Write;

use turanga::{Board, to_decimal};

use super::which::WhichArguments;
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
    resources: ResourceArguments,

    #[command(flatten)]
    output: OutputArguments<TableFormat>,

    /// Number the rows of a b-file K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Output")]
    offset: Option<i64>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let list = arguments.which.boards()?;
    let boards = Vec::from_iter(list.iter().map(|(_, board)| board));
    let format = arguments.output.format()?;
    let (index, mut out) =
        (Index::choose(format, arguments.offset, boards.iter().map(Board::size), false)?, arguments.output.open()?);
    let tours = arguments.which.tours().directed(arguments.directed);
    let counts = arguments.resources.counter().count_tours(&tours, &boards)?;
    console::hide_progress();
    console::note(arguments.convention());
    if format == TableFormat::Text && boards.len() == 1 && !arguments.which.is_range() {
        writeln!(out, "{}", to_decimal(&counts[0]))?;
        return out.finish();
    }

    let steps = |board: &Board| board.squares().unwrap_or(1) - u128::from(!arguments.which.closed);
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
        let cells = [label.as_str(), &steps(&board).to_string(), &to_decimal(&counts[row])];
        writer.row(index.of(board.size(), 0, row as u64), &cells)?;
    }
    writer.finish()
}

impl Arguments {
    fn convention(&self) -> &'static str {
        match (self.which.closed, self.which.start.or(self.which.end), self.directed) {
            (false, ..) if self.which.end.is_some() => {
                "directed tours that finish on the end, with those that could close"
            }
            (true, ..) if self.which.start.and(self.which.end).is_some() => {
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
