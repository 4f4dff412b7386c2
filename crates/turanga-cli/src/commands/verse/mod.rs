//! `turanga verse`.

mod figures;
mod given;
mod read;
mod report;
mod sheet;
mod solve;

use crate::failure::Outcome;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga verse example --to iast                 Desika's verses, their meaning and their tours
  turanga verse example --output desika.html      A page on which a pupil looks for the tour
  turanga verse solve board.txt reading.txt       The tours that link two verses of your own
  turanga verse read board.txt --tour rudrata     The verse that one tour spells
  turanga verse pattern --figure ardhabhrama      The syllables that a poet must repeat

A verse is written row by row on a board, one syllable to a square. A knight's tour visits every square once, \
and the syllables that it lands on spell a second verse.")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a classical pair of verses, with their meaning, their source and their tours
    Example(solve::ExampleArguments),
    /// Find every tour of the first verse's board that spells the second verse, or else the nearest tours
    Solve(solve::Arguments),
    /// Print or draw the verse that a given tour spells
    Read(read::Arguments),
    /// Name the classical figures of a verse: the orders of the squares in which it spells itself
    Figures(figures::Arguments),
    /// Show which squares must hold the same syllable for a verse to spell itself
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
