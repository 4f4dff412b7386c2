//! `turanga sweep submit`.

use std::io::Write;
use std::path::PathBuf;

use turanga::sweep::{Shard, Slurm, scripts, submit};
use turanga::{Error, ErrorKind};

use super::folder::read_spec;
use crate::arguments::RunArguments;
use crate::console;
use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Arguments {
    /// The spec: a TOML file that lists the boards, pieces, starts and steps
    spec: PathBuf,

    /// The folder for the results, on a file system that the compute nodes share
    #[arg(long)]
    dir: PathBuf,

    /// How many jobs share the work
    #[arg(long, value_name = "N", default_value_t = 8)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MAX_COUNT)))]
    shards: u32,

    /// Slurm's partition
    #[arg(long, value_name = "NAME")]
    partition: Option<String>,

    /// The time limit of each job, as Slurm writes it: 12:00:00, or 2-0 for two days
    #[arg(long, value_name = "LIMIT")]
    time: Option<String>,

    /// The GPUs of each job: 1, or a100:2
    #[arg(long, value_name = "[TYPE:]N")]
    gpus: Option<String>,

    /// Only print the scripts
    #[arg(long)]
    dry_run: bool,

    /// Further options of sbatch, such as --account=maths
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    sbatch_options: Vec<String>,

    #[command(flatten)]
    run: RunArguments,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let counter = arguments.run.counter();
    let spec = read_spec(&arguments.spec)?;
    let program = crate::environment::program()
        .ok_or_else(|| Error::new(ErrorKind::Io, "cannot find this program's path for the job script"))?;
    let mut slurm = Slurm::new(program, arguments.shards);
    (slurm.partition, slurm.time) = (arguments.partition.clone(), arguments.time.clone());
    (slurm.gpus, slurm.options) = (arguments.gpus.clone(), arguments.sbatch_options.clone());
    let mut out = Output::open(None)?;
    if arguments.dry_run {
        let [array, gather] = scripts(&counter, &spec, &arguments.dir, &slurm)?;
        write!(out, "{array}\n{gather}")?;
    } else {
        let [array, gather] = submit(&counter, &spec, &arguments.dir, &slurm)?;
        console::note(&format!("job {array} runs {} shards, and job {gather} then gathers them", arguments.shards));
        writeln!(out, "{array}\n{gather}")?;
    }
    out.finish()
}
