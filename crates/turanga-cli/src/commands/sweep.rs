//! `turanga sweep`.

mod export;
mod plot;
mod run;
mod status;
mod submit;

use std::path::Path;

use turanga::sweep::{Results, Spec};
use turanga::{Error, ErrorKind};

use crate::arguments::counter;
use crate::console;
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
    /// Run every combination that is not done yet
    #[command(after_help = EXAMPLE)]
    Run(run::Arguments),
    /// Say what is done, running and left
    Status(status::Arguments),
    /// Write the results as one table, or as a b-file for each sequence
    Export(export::Arguments),
    /// Draw growth against board size, and counts against steps
    Plot(plot::Arguments),
    /// Hand the work to Slurm, as an array of shards and a job that gathers them
    Submit(submit::Arguments),
}

pub fn run(arguments: &Arguments) -> Outcome {
    match &arguments.action {
        Action::Run(arguments) => run::run(arguments),
        Action::Status(arguments) => status::run(arguments),
        Action::Export(arguments) => export::run(arguments),
        Action::Plot(arguments) => plot::run(arguments),
        Action::Submit(arguments) => submit::run(arguments),
    }
}

fn read_spec(path: &Path) -> Outcome<Spec> {
    let spec = Spec::read(path)?;
    spec.notes().for_each(console::note);
    Ok(spec)
}

fn open(folder: &Path) -> Outcome<Results> {
    Ok(counter(None, None).sweep_results(folder)?)
}

/// The jobs that lack rows.
struct Missing {
    count: usize,
    /// A line for each of the first few.
    list: String,
}

impl Missing {
    fn of(results: &Results) -> Outcome<Self> {
        const NAMED: usize = 10;
        let (mut count, mut list) = (0, String::new());
        for job in results.missing() {
            let job = job?;
            count += 1;
            if count <= NAMED {
                list += &format!("\n  {job}");
            }
        }
        if count > NAMED {
            list += &format!("\n  and {} more", count - NAMED);
        }
        Ok(Self { count, list })
    }
}

fn create_folder(path: &Path) -> Outcome {
    std::fs::create_dir_all(path).map_err(|cause| {
        let message = format!("cannot make the folder `{}`: {cause}; name another with --output", path.display());
        Error::new(ErrorKind::InvalidInput, message).into()
    })
}
