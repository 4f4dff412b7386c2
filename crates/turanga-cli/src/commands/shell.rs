//! `turanga completions` and `turanga man-pages`, which come from the same definitions as `--help`.

use std::io::Write;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use turanga::{Error, ErrorKind};

use crate::Cli;
use crate::failure::Outcome;
use crate::output::Output;

pub fn completions(shell: Shell) -> Outcome {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "turanga", &mut script);
    let mut out = Output::open(None)?;
    out.write_all(&script)?;
    out.finish()
}

pub fn man_pages(folder: &Path) -> Outcome {
    std::fs::create_dir_all(folder).map_err(|cause| {
        let message = format!("cannot make the folder `{}`: {cause}; name another", folder.display());
        Error::new(ErrorKind::InvalidInput, message)
    })?;
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    write_pages(&command, folder)
}

/// The page of a command, and of each below it.
fn write_pages(command: &clap::Command, folder: &Path) -> Outcome {
    let page = clap_mangen::Man::new(command.clone()).source(concat!("turanga ", env!("CARGO_PKG_VERSION")));
    let mut out = Output::open(Some(&folder.join(page.get_filename())))?;
    page.render(&mut out)?;
    out.finish()?;
    command.get_subcommands().try_for_each(|below| write_pages(below, folder))
}
