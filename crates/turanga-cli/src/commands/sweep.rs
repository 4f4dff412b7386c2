//! `turanga sweep`.

mod export;
mod plot;
mod run;
mod status;
mod submit;

use std::path::Path;
use std::sync::Arc;

use turanga_sweep::{Folder, Notes, Results, Spec};

use crate::console;
use crate::failure::Outcome;

const EXAMPLE: &str = r#"A spec is a TOML file, and every combination of its values is a job:
  boards = ["5..101:2", "4x8..40"]
  pieces = ["knight", "camel"]
  starts = ["centre", "corner"]
  steps = "0..500"

Its other keys are wraps, moves, ends, mod, cumulative, probability and verify."#;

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

fn notes() -> Notes {
    Arc::new(console::note)
}

/// A folder's spec and results, for the commands that only read.
struct Snapshot {
    folder: Folder,
    spec: Spec,
    results: Results,
}

/// The jobs that lack rows.
struct Missing {
    count: usize,
    /// A line for each of the first few.
    list: String,
}

impl Snapshot {
    fn take(path: &Path) -> Outcome<Self> {
        let folder = Folder::open(path, notes())?;
        let spec = folder.spec()?;
        Ok(Self { results: folder.results(spec.verifies())?, folder, spec })
    }

    fn missing(&self) -> Outcome<Missing> {
        const NAMED: usize = 10;
        let (mut count, mut list) = (0, String::new());
        for job in self.spec.jobs() {
            let Some(job) = self.results.remainder(job?)? else { continue };
            count += 1;
            if count <= NAMED {
                list += &format!("\n  {job}");
            }
        }
        if count > NAMED {
            list += &format!("\n  and {} more", count - NAMED);
        }
        Ok(Missing { count, list })
    }
}

fn create_folder(path: &Path) -> Outcome {
    std::fs::create_dir_all(path).map_err(|cause| {
        let path = path.display();
        turanga_core::error!(InvalidInput, "cannot make the folder `{path}`: {cause}; name another with --output")
            .into()
    })
}
