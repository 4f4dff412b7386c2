//! The `turanga` command: arguments in, formatted results out, no mathematics.

mod arguments;
mod bfile;
mod commands;
mod console;
mod environment;
mod failure;
mod input;
mod output;
mod resources;
mod table_writer;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;

/// Counts the walks of a knight, or of any other piece, exactly
#[derive(Parser)]
#[command(name = "turanga", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  turanga count --board 5 --steps 100
  turanga table --board 1001 --steps 0..1000 --output counts.csv
  turanga recurrence --board 8 --start a1

Exit status: 0 done; 1 the answer is no; 2 bad input, or a job past a limit; 3 the run failed.";

fn main() -> ExitCode {
    environment::spare_address_space();
    let outcome = Cli::parse().command.run();
    console::hide_progress();
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
