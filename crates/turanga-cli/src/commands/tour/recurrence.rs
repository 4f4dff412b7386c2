//! `turanga tour recurrence`.

use super::checks::CheckedArguments;
use super::which::KindArguments;
use crate::commands::recurrence::{Format, write};
use crate::console;
use crate::failure::Outcome;
use crate::output::OutputArguments;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga tour recurrence --rows 3 --closed
  turanga tour recurrence --rows 4 --piece wazir --start corner --format oeis")]
pub struct Arguments {
    /// The number of rows: the boards are M x 1, M x 2, ...
    #[arg(long, value_name = "M", help_heading = "The problem")]
    rows: u64,

    #[command(flatten)]
    kind: KindArguments,

    /// Count the two directions separately
    #[arg(long, help_heading = "The problem")]
    directed: bool,

    #[command(flatten)]
    run: CheckedArguments,

    #[command(flatten)]
    output: OutputArguments<Format>,
}

pub fn run(Arguments { rows, kind, directed, run, output }: &Arguments) -> Outcome {
    let format = output.format()?;
    let out = output.open()?;
    let recurrence = run.counter().tour_recurrence(&kind.tours().directed(*directed), *rows)?;
    console::note(&kind.convention("tour", *directed));
    let tours = if kind.closed { "closed tours" } else { "tours" };
    write(out, format, &format!("The {}'s {tours} of {rows} x t", kind.piece), &recurrence)
}
