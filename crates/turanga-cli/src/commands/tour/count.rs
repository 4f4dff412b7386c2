//! `turanga tour count`.

use std::io::Write;

use turanga::{BigUint, Board, Problem, Start, to_decimal};
use turanga_core::text::parse_bytes;
use turanga_core::{Facts, error};

use super::which::WhichArguments;
use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::OutputArguments;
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

    /// CPU threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), help_heading = "How to run")]
    threads: Option<u16>,

    /// The most memory to use, such as 4GB [default: four fifths of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes, help_heading = "How to run")]
    memory: Option<u64>,

    #[command(flatten)]
    output: OutputArguments<TableFormat>,

    /// Number the rows of a b-file K, K+1, ...
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Output")]
    offset: Option<i64>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (labels, boards): (Vec<String>, Vec<Board>) = arguments.which.boards()?.into_iter().unzip();
    let format = arguments.output.format()?;
    let (indices, mut out) = (arguments.indices(format, &boards)?, arguments.output.open()?);
    let counts: Vec<String> = arguments.count(&boards)?.iter().map(to_decimal).collect();
    console::hide_progress();
    console::note(arguments.convention());
    if format == TableFormat::Text && boards.len() == 1 && !arguments.which.is_range() {
        writeln!(out, "{}", counts[0])?;
        return out.finish();
    }

    let steps = boards.iter().map(|board| arguments.steps(board)).collect::<Outcome<Vec<_>>>()?;
    let column = |name, kind, cells: &[String]| Column {
        name,
        kind,
        width: cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0),
    };
    let columns = vec![
        column("board", Kind::Label, &labels),
        column("steps", Kind::Number, &steps),
        column("count", Kind::Count, &counts),
    ];
    let mut writer = TableWriter::new(out, format, columns);
    for (row, index) in indices.into_iter().enumerate() {
        writer.row(index, &[&labels[row], &steps[row], &counts[row]])?;
    }
    writer.finish()
}

impl Arguments {
    fn count(&self, boards: &[Board]) -> Outcome<Vec<BigUint>> {
        let tours = self.which.tours().directed(self.directed);
        let tours = self.memory.into_iter().fold(tours, |tours, bytes| tours.memory(bytes));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build();
        let pool = pool.map_err(|cause| error!(Device, "could not start the threads ({cause}); ask for fewer"))?;
        Ok(pool.install(|| tours.counts(boards, console::progress_bar()))?)
    }

    fn convention(&self) -> &'static str {
        match (self.which.closed, self.which.start, self.directed) {
            (false, None, false) => "tours, with those that could close; a tour and its reverse count as one",
            (false, None, true) => "tours, with those that could close; a tour and its reverse count as two",
            (false, Some(_), _) => "directed tours that begin on the start, with those that could close",
            (true, None, false) => "cycles, each counted once, whatever its first square and direction",
            (true, ..) => "directed cycles: each counts once in each direction, whatever its first square",
        }
    }

    /// The moves in one tour.
    fn steps(&self, board: &Board) -> Outcome<String> {
        let squares = Facts(&Problem::builder(board.clone()).start(Start::All).build()?).starts();
        Ok((squares - u128::from(!self.which.closed)).to_string())
    }

    /// The first column of a b-file: the side that varies.
    fn indices(&self, format: TableFormat, boards: &[Board]) -> Outcome<Vec<i128>> {
        if format != TableFormat::Bfile && self.offset.is_some() {
            refuse!("--offset numbers the rows of a b-file; add --format bfile");
        }
        if format != TableFormat::Bfile || self.offset.is_some() {
            return Ok((self.offset.unwrap_or(0).into()..).take(boards.len()).collect());
        }
        let sizes: Vec<_> = boards.iter().map(|board| board.size().unwrap_or_default()).collect();
        let (rows, columns): (Vec<u64>, Vec<u64>) = sizes.into_iter().unzip();
        let (rises, is_fixed) = (|a: &u64, b: &u64| a < b, |a: &u64, b: &u64| a == b);
        let side = if columns.is_sorted_by(rises) && (rows.is_sorted_by(is_fixed) || rows == columns) {
            columns
        } else if rows.is_sorted_by(rises) && columns.is_sorted_by(is_fixed) {
            rows
        } else {
            refuse!("these boards do not differ in one number that a b-file could use as its index; give --offset")
        };
        Ok(side.into_iter().map(i128::from).collect())
    }
}
