//! `turanga sweep submit`.

use std::io::Write;
use std::path::{PathBuf, absolute};

use turanga::Backend;
use turanga_core::error;
use turanga_run::Settings;
use turanga_sweep::{Folder, Shard, Spec, Submission};

use super::notes;
use crate::arguments::RunArguments;
use crate::console;
use crate::failure::Outcome;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Arguments {
    /// A TOML file that lists the problems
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
    let settings = arguments.run.settings();
    let spec = Spec::read(&arguments.spec)?;
    let paths = std::env::current_exe().and_then(|program| Ok((program, absolute(&arguments.dir)?)));
    let (program, folder) = paths.map_err(|cause| error!(Io, "cannot find the paths for the job script: {cause}"))?;
    let submission = Submission {
        spec: &spec,
        program: &program,
        folder: &folder,
        shards: arguments.shards,
        run_options: run_options(&settings),
        sbatch_options: arguments.sbatch_options(&settings),
    };
    let mut out = Output::open(None)?;
    if arguments.dry_run {
        Folder::open(&folder, notes())?;
        write!(out, "{}\n{}", submission.shards_script()?, submission.gather_script("ID_OF_THE_ARRAY")?)?;
    } else {
        let [array, gather] = submission.submit(&Folder::create(&folder, notes())?)?;
        console::note(&format!("job {array} runs {} shards, and job {gather} then gathers them", arguments.shards));
        writeln!(out, "{array}\n{gather}")?;
    }
    out.finish()
}

impl Arguments {
    fn sbatch_options(&self, settings: &Settings) -> Vec<String> {
        let named = [
            option("partition", self.partition.as_ref()),
            option("time", self.time.as_ref()),
            // A shard is one process, so its GPUs must all be on one node.
            option("nodes", self.gpus.as_ref().map(|_| 1)),
            option("gpus", self.gpus.as_ref()),
            option("cpus-per-task", settings.threads),
        ];
        named.into_iter().flatten().chain(self.sbatch_options.iter().cloned()).collect()
    }
}

fn run_options(settings: &Settings) -> Vec<String> {
    let options = [
        option("backend", Some(settings.backend).filter(|&backend| backend != Backend::Auto)),
        settings.verify.then(|| "--verify".into()),
        option("threads", settings.threads),
        option("device", settings.device.as_ref()),
        option("memory", settings.memory),
    ];
    options.into_iter().flatten().collect()
}

fn option(name: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
    value.map(|value| format!("--{name}={value}"))
}
