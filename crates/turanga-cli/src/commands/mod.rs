//! One module for each command.

mod asymptotics;
mod bench;
mod boards;
mod classes;
mod devices;
mod expect;
mod grid;
mod growth;
mod guess;
mod map;
mod named;
mod reach;
mod recurrence;
mod shell;
mod sweep;
mod table;
mod terms;
mod tour;
mod verse;

use std::path::PathBuf;

use crate::failure::Outcome;
use crate::table_writer::TableFormat;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Count the walks of one length on one board
    #[command(after_help = table::COUNT_EXAMPLES)]
    Count(table::Arguments<TableFormat>),
    /// Count walks for lists and ranges of boards and steps
    #[command(after_help = table::TABLE_EXAMPLES)]
    Table(table::Arguments<table::Format>),
    /// Sort the squares into classes with equivalent moves, and give their transition matrix
    Classes(classes::Arguments),
    /// Find and prove the shortest recurrence and the generating function
    Recurrence(recurrence::Arguments),
    /// Count the walks by the square they end on
    Map(map::Arguments),
    /// Count the squares at each distance from the start
    Reach(reach::Arguments),
    /// Find the rate at which the counts grow, to 12 proven digits
    Growth(growth::Arguments),
    /// Find the mean time for a random walk to leave the board, to reach a square or to return
    Expect(expect::Arguments),
    /// Guess a recurrence, a differential equation or an algebraic equation from a sequence's terms
    Guess(guess::Arguments),
    /// Find c, rho and alpha in a(n) ~ c rho^n n^alpha from a sequence's terms
    Asymptotics(asymptotics::Arguments),
    /// Run thousands of problems from one file, with resume and sharding
    Sweep(sweep::Arguments),
    /// Find, check, count and draw tours, which visit every square once
    Tour(tour::Arguments),
    /// Count the paths that visit no square twice, or the cycles
    #[command(after_help = tour::count::PATH_EXAMPLES)]
    Paths(tour::count::Arguments),
    /// Read, solve and draw the verses that hide a tour
    Verse(verse::Arguments),
    /// Time the GPU against the CPU on this machine
    Bench(bench::Arguments),
    /// List the GPUs and the CPU's features, and say what a job would use
    Devices(devices::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  turanga completions bash > ~/.local/share/bash-completion/completions/turanga")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages, one for each command
    #[command(after_help = "Example:\n  turanga man-pages ~/.local/share/man/man1")]
    ManPages {
        /// Where they go
        folder: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Count(arguments) => table::count(&arguments),
            Self::Table(arguments) => table::table(&arguments),
            Self::Classes(arguments) => classes::run(&arguments),
            Self::Recurrence(arguments) => recurrence::run(&arguments),
            Self::Map(arguments) => map::run(&arguments),
            Self::Reach(arguments) => reach::run(&arguments),
            Self::Growth(arguments) => growth::run(&arguments),
            Self::Expect(arguments) => expect::run(&arguments),
            Self::Guess(arguments) => guess::run(&arguments),
            Self::Asymptotics(arguments) => asymptotics::run(&arguments),
            Self::Sweep(arguments) => sweep::run(&arguments),
            Self::Tour(arguments) => tour::run(&arguments),
            Self::Paths(arguments) => tour::count::run(&arguments, tour::count::Counted::Paths),
            Self::Verse(arguments) => verse::run(&arguments),
            Self::Bench(arguments) => bench::run(&arguments),
            Self::Devices(arguments) => devices::run(&arguments),
            Self::Completions { shell } => shell::completions(shell),
            Self::ManPages { folder } => shell::man_pages(&folder),
        }
    }
}
