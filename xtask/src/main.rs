//! turanga's chores. Run them as `cargo xtask COMMAND`.

mod browser;
mod dist;
mod install;
mod isa;
mod kit;
mod main_job;
mod pari;
mod portable;
mod python;
mod shaders;
mod shell;
mod slurm;
mod sources;
mod system;
mod test;
mod venv;
mod wheel;

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::Result;
use clap::Parser;

use crate::shell::{cargo, release_binary};

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Obtain a GPU adapter if there is none, then run every test
    Test {
        /// Passed on to `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Time the release binary beside the yardsticks; `--help` lists the sections
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Build the release binary and run `turanga sweep`
    #[command(disable_help_flag = true)]
    Sweep {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Compile the GPU kernels for three AMD generations, with no card, and count their instructions
    Isa,
    /// Type-check for Windows, macOS and the oldest Rust; translate the shaders; test NEON under QEMU
    Portable,
    /// Pack the binary, the GPU tests and a script that runs them, for a machine with no Rust
    GpuKit,
    /// Have PARI/GP evaluate the recurrences that turanga prints
    Pari,
    /// Run a sharded sweep on a one-node Slurm, started here
    Slurm,
    /// Play a verse's page in a real browser
    Browser,
    /// Build the release's archive and wheel in target/dist, and run the main job from each, outside the checkout
    Dist,
    /// Install the binary from the files in git and from the packaged crates, outside the checkout
    Install,
    /// Build the Python package, install it outside the checkout, and test it
    Python,
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Test { arguments } => test::run(&arguments)?,
        Task::Bench { arguments } => {
            let turanga = release_binary()?;
            let run = ["run", "--release", "--quiet", "--package", "turanga-benches", "--", "--turanga"];
            return hand_over(cargo().args(run).arg(turanga).args(arguments));
        }
        Task::Sweep { arguments } => return hand_over(Command::new(release_binary()?).arg("sweep").args(arguments)),
        Task::Isa => isa::run()?,
        Task::Portable => portable::run()?,
        Task::GpuKit => kit::run()?,
        Task::Pari => pari::run()?,
        Task::Slurm => slurm::run()?,
        Task::Browser => browser::run()?,
        Task::Dist => dist::run()?,
        Task::Install => install::run()?,
        Task::Python => python::run()?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Runs a program in the user's own folder, and ends with its status.
fn hand_over(command: &mut Command) -> Result<ExitCode> {
    let status = command.current_dir(std::env::current_dir()?).status()?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
