//! `turanga tour`.

mod checks;
pub mod count;
mod find;
mod given;
mod recurrence;
mod which;
mod write;

use turanga::tour::NoTour;

use crate::failure::{Failure, Outcome};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  turanga tour find --board 8 --start a1 --closed
  turanga tour count --board 4x3..100 --format bfile
  turanga tour check tour.txt
  turanga tour double ratnakara --output cycle.svg")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Find a tour, or say why there is none
    Find(find::Arguments),
    /// Say whether a tour is open or closed, or name its first fault
    Check(given::Source),
    /// Count the tours of a board, or of a range of boards
    #[command(after_help = count::TOUR_EXAMPLES)]
    Count(count::Arguments),
    /// Find and prove the recurrence of the number of tours of M x n, for a fixed M
    Recurrence(recurrence::Arguments),
    /// Join a tour of half a board to a copy of itself, in every way that makes a tour of the whole
    Double(given::Arguments),
    /// Print or draw a tour that you have, or a historical one. A faulty tour is drawn with its fault in red
    Show(given::Arguments),
}

pub fn run(arguments: &Arguments) -> Outcome {
    match &arguments.command {
        Command::Find(arguments) => find::run(arguments),
        Command::Check(source) => given::check(source),
        Command::Count(arguments) => count::run(arguments, count::Counted::Tours),
        Command::Recurrence(arguments) => recurrence::run(arguments),
        Command::Double(arguments) => given::double(arguments),
        Command::Show(arguments) => given::show(arguments),
    }
}

fn no(reason: NoTour) -> Failure {
    Failure::No(reason.to_string())
}
