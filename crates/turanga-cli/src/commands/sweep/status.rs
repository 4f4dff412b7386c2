//! `turanga sweep status`.

use std::io::Write;
use std::path::PathBuf;

use super::folder::{Missing, open};
use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Arguments {
    /// A sweep's folder
    dir: PathBuf,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let results = open(&arguments.dir)?;
    let (jobs, runs, Missing { count, list }) = (results.spec().job_count(), results.runs()?, Missing::of(&results)?);
    let mut out = Output::open(None)?;
    writeln!(out, "done: {} of {jobs} jobs", jobs - count)?;
    writeln!(out, "running: {}", runs.len())?;
    runs.iter().try_for_each(|run| writeln!(out, "  {run}"))?;
    writeln!(out, "left: {count}{list}")?;
    out.finish()
}
