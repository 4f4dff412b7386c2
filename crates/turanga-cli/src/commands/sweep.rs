//! `turanga sweep`.

mod analyse;
mod export;
mod folder;
mod latex;
mod plot;
mod run;
mod status;
mod submit;

use crate::failure::Outcome;

const EXAMPLE: &str = r#"A spec is a TOML file, and every combination of its values is a job:
  boards = ["5..101:2", "4x8..40"]
  pieces = ["knight", "camel"]
  starts = ["centre", "corner"]
  steps = "0..500"

Its other keys are hole, dimensions, where, wraps, moves, ends, each_end, mod, cumulative, probability, legal and verify.
moves = "@FILE" reads one step set a line, each with an optional name."#;

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Run every job of a spec that is not done yet
    #[command(after_help = EXAMPLE)]
    Run(run::Arguments),
    /// Say what is done, running and left
    Status(status::Arguments),
    /// Write the results as one table, or as a b-file for each sequence
    Export(export::Arguments),
    /// Make a table of the guessed equations and the asymptotics of each sequence
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    /// Draw growth against board size, and counts against steps
    Plot(plot::Arguments),
    /// Submit a sweep to Slurm, as an array of equal parts and a job that gathers their results
    Submit(submit::Arguments),
}

pub fn run(arguments: &Arguments) -> Outcome {
    match &arguments.action {
        Action::Run(arguments) => run::run(arguments),
        Action::Status(arguments) => status::run(arguments),
        Action::Export(arguments) => export::run(arguments),
        Action::Analyse(arguments) => analyse::run(arguments),
        Action::Plot(arguments) => plot::run(arguments),
        Action::Submit(arguments) => submit::run(arguments),
    }
}
