//! turanga's benchmarks. Each section prints a Markdown table, and fails if two programs disagree on a result.

mod analysis;
mod baseline;
mod boards;
mod counts;
mod engine;
mod estimates;
mod far;
mod harness;
mod host;
mod lattices;
mod python;
mod release;
mod roofline;
mod series;
mod sweeps;
mod tours;
mod verses;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::harness::Bench;

#[derive(Parser)]
#[command(name = "cargo xtask bench")]
struct Arguments {
    /// The sections to run [default: all but frontier and growth]
    sections: Vec<Section>,

    /// gmp_walks.c, or its folder; the other yardsticks are looked for beside it
    #[arg(long, value_name = "PATH")]
    yardstick: Option<PathBuf>,

    /// A binary of the last release [default: built from the history]
    #[arg(long, value_name = "PATH")]
    release: Option<PathBuf>,

    /// Runs of each quick command, of which the median is taken
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,

    #[arg(long, hide = true, required_unless_present_any = ["baseline", "time"])]
    turanga: Option<PathBuf>,

    /// Be the baseline for this side and these steps
    #[arg(long, hide = true, num_args = 2)]
    baseline: Vec<usize>,

    /// Be the timer for this program and its arguments
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    time: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Section {
    /// Knight tables against the yardstick, and modulo one number
    Counts,
    /// Large boards and threads
    Scaling,
    /// The machine's peak rates, and the share that the stencil reaches
    Roofline,
    /// Other pieces, holes and unbounded boards
    Boards,
    /// The octant against its yardstick, slides and sparse step sets
    Lattices,
    /// Far terms, recurrences and classes
    Far,
    /// Growth rates, mean times, reach and guessing, beside SciPy and FriCAS
    Analysis,
    /// Asymptotics against Denisov and Wachtel's formula, `sweep analyse`, and an algebraic guess beside PARI/GP
    Series,
    /// The planner's choice against the best method
    Planner,
    /// The planner's estimates against what is measured
    Estimates,
    /// Large boards and cones against the last release
    Projection,
    /// Jobs of every sort against the last release
    Release,
    /// Sweeps: throughput, saving, resuming and shards
    Sweeps,
    /// Finding and counting tours
    Tours,
    /// The chessboard's tours, the paths of 7 x 7 and the recurrences of strips; it takes minutes and 12 GB
    Frontier,
    /// Solving verses
    Verses,
    /// The Python package, which it builds and installs in a temporary folder
    Python,
    /// The GPU against the CPU
    Engines,
    /// The host's share of GPU jobs, with a device that does no work
    Host,
    /// Time against n and T, up to ten times the usual size; it takes minutes
    Growth,
}

fn main() -> Result<()> {
    let Arguments { mut sections, yardstick, release, repeats, turanga, baseline, time } = Arguments::parse();
    if let Some((program, arguments)) = time.split_first() {
        std::process::exit(harness::time(program, arguments)?);
    }
    if let [side, steps] = baseline[..] {
        baseline::counts(side, steps).enumerate().for_each(|(step, count)| println!("{step} {count}"));
        return Ok(());
    }
    if sections.is_empty() {
        let is_quick = |section: &&Section| !matches!(section, Section::Frontier | Section::Growth);
        sections.extend(Section::value_variants().iter().filter(is_quick));
    }
    let bench = Bench::new(turanga.unwrap_or_default(), yardstick, repeats)?;
    print!("{}", bench.once("devices")?.output()?);
    for section in sections {
        match section {
            Section::Counts => counts::against_the_yardstick(&bench)?,
            Section::Scaling => counts::scaling(&bench)?,
            Section::Roofline => roofline::run()?,
            Section::Boards => boards::run(&bench)?,
            Section::Lattices => lattices::measure(&bench)?,
            Section::Far => far::terms(&bench)?,
            Section::Analysis => analysis::run(&bench)?,
            Section::Series => series::run(&bench)?,
            Section::Planner => far::planner(&bench)?,
            Section::Estimates => estimates::run(&bench)?,
            Section::Projection => release::projection(&bench, release.clone())?,
            Section::Release => release::other_jobs(&bench, release.clone())?,
            Section::Sweeps => sweeps::run(&bench)?,
            Section::Tours => tours::run(&bench)?,
            Section::Frontier => tours::wide(&bench)?,
            Section::Verses => verses::run(&bench)?,
            Section::Python => python::run(&bench)?,
            Section::Engines => print!("\n## GPU against CPU\n\n{}", bench.once("bench")?.output()?),
            Section::Host => host::run(repeats)?,
            Section::Growth => counts::growth(&bench)?,
        }
    }
    Ok(())
}
