//! `turanga verse`.

mod figures;
mod given;
mod read;
mod sheet;
mod solve;

use crate::failure::Outcome;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga verse example
  turanga verse example --output desika.html
  turanga verse solve board.txt reading.txt
  turanga verse read board.txt --tour rudrata --to iast
  turanga verse pattern --figure ardhabhrama")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a classical pair of verses, with its source and its tours
    Example(solve::ExampleArguments),
    /// Find every tour that reads the second verse off the first, or else the nearest ones
    Solve(solve::Arguments),
    /// Print the verse that a tour reads off a board
    Read(read::Arguments),
    /// Name the classical figures that a verse forms, or nearly forms
    Figures(figures::Arguments),
    /// Show which squares must hold the same syllable for a verse to read as itself
    Pattern(figures::PatternArguments),
}

pub fn run(arguments: &Arguments) -> Outcome {
    match &arguments.command {
        Command::Example(arguments) => solve::example(arguments),
        Command::Solve(arguments) => solve::run(arguments),
        Command::Read(arguments) => read::run(arguments),
        Command::Figures(arguments) => figures::run(arguments),
        Command::Pattern(arguments) => figures::pattern(arguments),
    }
}
