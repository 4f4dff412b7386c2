//! The `turanga` command: arguments in, formatted results out, no mathematics.
//!
//! It is a library only so that the Python package can hold the command too. That is not public API.

mod arguments;
mod bfile;
mod commands;
mod console;
mod environment;
mod failure;
mod input;
mod output;
mod picture;
mod resources;
mod rows;
mod table_writer;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::Parser;

use crate::commands::Command;
#[doc(hidden)]
pub use crate::environment::exit;

/// Counts the walks of a knight, or of any other piece, exactly
#[derive(Parser)]
#[command(name = "turanga", bin_name = "turanga", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str =
    "A walk is a sequence of moves that stays on the board, and may visit a square again. By default \
the piece is a knight, which starts in the centre and may end anywhere.

Examples:
  turanga count --board 5 --steps 100
  turanga table --board 1001 --steps 0..1000 --output counts.csv
  turanga recurrence --board 8 --start a1

`turanga COMMAND --help` lists the flags of a command.
Exit status: 0 done; 1 the answer is no; 2 bad input, or a job past a limit; 3 the run failed.";

/// Runs the process's one command, and returns its exit status. `program` is the file that starts it again.
#[doc(hidden)]
pub fn run(program: Option<PathBuf>, arguments: Vec<OsString>) -> u8 {
    environment::record(program, &arguments);
    environment::spare_address_space();
    let outcome = Cli::parse_from(["turanga".into()].into_iter().chain(arguments)).command.run();
    console::hide_progress();
    // Under Python, nothing else would.
    _ = std::io::stdout().flush();
    outcome.map_or_else(failure::Failure::report, |()| 0)
}
