//! `turanga tour recurrence`.

use super::count::CheckedArguments;
use super::which::KindArguments;
use crate::commands::recurrence::{Format, write};
use crate::failure::Outcome;
use crate::output::OutputArguments;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  turanga tour recurrence --rows 3 --closed")]
pub struct Arguments {
    /// The boards are M x 1, M x 2, ...
    #[arg(long, value_name = "M")]
    rows: u64,

    #[command(flatten)]
    kind: KindArguments,

    /// Count a tour and its reverse as two
    #[arg(long, help_heading = "Which tours")]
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
    write(out, format, &format!("The {}'s tours of {rows} x t", kind.piece), &recurrence)
}
