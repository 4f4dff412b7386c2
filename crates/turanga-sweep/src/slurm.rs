//! Handing a sweep to Slurm: a job array of shards, and a job that then gathers them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use turanga_core::{Result, bail, error};
use turanga_run::{Backend, Settings};
use turanga_store::Store;

use crate::folder::Folder;
use crate::{Shard, Spec};

/// No line of [`Spec::toml`] is a bare word, so none can end the here-document.
const END_OF_SPEC: &str = "END_OF_SPEC";
/// Slurm would give a job one core, which the CPU engine would share with the threads that feed the card.
const CORES_OF_GPU: u32 = 4;

/// What to ask of Slurm for each shard of a sweep.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slurm {
    /// The path of the `turanga` command on the compute nodes.
    pub program: PathBuf,
    /// The number of shards, which is the size of the job array.
    pub shards: u32,
    /// The Slurm partition, or `None` for the cluster's default.
    pub partition: Option<String>,
    /// The time limit of each job, such as `12:00:00`.
    pub time: Option<String>,
    /// The GPUs of each job, such as `1` or `a100:2`. A job then fails unless it can use one.
    pub gpus: Option<String>,
    /// Further arguments of `sbatch`, such as `--account=maths`.
    pub options: Vec<String>,
}

impl Slurm {
    /// Asks for `shards` shards that each run `program`, with the cluster's defaults for all else.
    pub fn new(program: impl Into<PathBuf>, shards: u32) -> Self {
        Self { program: program.into(), shards, partition: None, time: None, gpus: None, options: Vec::new() }
    }
}

/// A sweep on its way to Slurm.
pub struct Submission<'a> {
    /// It travels inside the scripts, so that editing its file does not change jobs that are in the queue.
    pub spec: &'a Spec,
    /// The result folder, as the compute nodes find it.
    pub folder: &'a Path,
    /// What to ask for.
    pub slurm: &'a Slurm,
    /// How the jobs are to run.
    pub settings: &'a Settings,
}

struct BatchJob {
    /// They are in the script too, for a reader, but there `SBATCH_PARTITION` and its kin would override them.
    options: Vec<String>,
    script: String,
}

impl Submission<'_> {
    /// The scripts of the job array and of the job that follows it.
    pub fn scripts(&self) -> Result<[String; 2]> {
        Store::open(self.folder, None)?;
        Ok([self.shards_job()?.script, self.gather_job("ID_OF_THE_ARRAY")?.script])
    }

    /// Submits both jobs, and gives their ids.
    pub fn submit(&self) -> Result<[String; 2]> {
        let shards = self.shards_job()?;
        let folder = Folder(Store::create(self.folder, self.settings.notes.clone())?);
        folder.set_spec(self.spec)?;
        let logs = folder.logs()?;
        let array = sbatch(&shards, &logs)?;
        let gather = sbatch(&self.gather_job(&array)?, &logs).map_err(|cause| {
            error!(Io, "the shards are job {array}, but run the sweep to gather them when they end: {cause}")
        })?;
        Ok([array, gather])
    }

    fn shards_job(&self) -> Result<BatchJob> {
        if self.requires_gpu() && self.settings.backend == Backend::Cpu && !self.settings.verify {
            bail!(InvalidInput, "the cpu backend would leave the GPUs idle; ask for none, or choose another backend");
        }
        let shards = self.slurm.shards;
        if !(1..=Shard::MAX_COUNT).contains(&shards) {
            bail!(InvalidInput, "{shards} shards will not do; give from 1 to {}", Shard::MAX_COUNT);
        }
        let array = format!("--array=1-{shards}");
        self.job(&["--job-name=turanga", &array], &format!(" --shard \"$SLURM_ARRAY_TASK_ID/{shards}\""))
    }

    /// This job recombines split jobs, and computes anything that is missing. It needs a GPU only to verify.
    fn gather_job(&self, array_id: &str) -> Result<BatchJob> {
        let dependency = format!("--dependency=afterok:{array_id}");
        let own_options = ["--job-name=turanga-gather", &dependency, "--kill-on-invalid-dep=yes"];
        if self.settings.verify {
            return self.job(&own_options, "");
        }
        let options = self.slurm.options.iter().filter(|option| !is_about_gpus(option)).cloned().collect();
        let slurm = Slurm { gpus: None, options, ..self.slurm.clone() };
        let mut settings = self.settings.clone();
        settings.require_gpu = false;
        settings.device = None;
        if settings.backend == Backend::Gpu {
            settings.backend = Backend::Auto;
        }
        Submission { slurm: &slurm, settings: &settings, ..*self }.job(&own_options, "")
    }

    /// A job that was given GPUs must not spend its hours on one core instead.
    fn requires_gpu(&self) -> bool {
        self.settings.require_gpu || self.has_gpus()
    }

    fn has_gpus(&self) -> bool {
        self.slurm.gpus.as_ref().is_some_and(|gpus| gpus.rsplit(':').next() != Some("0"))
    }

    fn sbatch_options(&self) -> Vec<String> {
        let Slurm { partition, time, gpus, options, .. } = self.slurm;
        // The process may pass its limit by a quarter and 20 MB. Slurm takes only one of its options for memory.
        let memory = self.settings.memory.filter(|_| !options.iter().any(|option| option.starts_with("--mem")));
        let memory = memory.map(|bytes| format!("{}M", (bytes >> 20) + (bytes >> 22) + 22));
        let has_cores = self.settings.threads.is_some()
            || options
                .iter()
                .any(|option| ["--cpus-per", "-c", "--exclusive"].iter().any(|name| option.starts_with(name)));
        let named = [
            option("partition", partition.as_ref()),
            option("time", time.as_ref()),
            // A shard is one process, so its GPUs must all be on one node.
            option("nodes", gpus.as_ref().map(|_| 1)),
            option("gpus", gpus.as_ref()),
            option("cpus-per-task", self.settings.threads),
            option("cpus-per-gpu", (self.has_gpus() && !has_cores).then_some(CORES_OF_GPU)),
            option("mem", memory),
        ];
        named.into_iter().flatten().chain(options.iter().cloned()).collect()
    }

    /// The flags of the command that each job runs.
    fn run_options(&self) -> impl Iterator<Item = String> {
        let settings = self.settings;
        let options = [
            option("backend", Some(settings.backend).filter(|&backend| backend != Backend::Auto)),
            settings.verify.then(|| "--verify".into()),
            self.requires_gpu().then(|| "--require-gpu".into()),
            option("threads", settings.threads),
            option("device", settings.device.as_ref()),
            option("memory", settings.memory),
        ];
        options.into_iter().flatten()
    }

    fn job(&self, own_options: &[&str], shard: &str) -> Result<BatchJob> {
        let options = Vec::from_iter(own_options.iter().map(|&option| option.into()).chain(self.sbatch_options()));
        let mut script = String::from("#!/bin/sh\n");
        for option in &options {
            script += &format!("#SBATCH {}\n", directive_word(option)?);
        }
        let (program, folder) = (shell_word(unicode(&self.slurm.program)?), shell_word(unicode(self.folder)?));
        let flags: String = self.run_options().map(|option| format!(" {}", shell_word(&option))).collect();
        script += &format!("exec {program} sweep run /dev/stdin --dir {folder}{shard}{flags} <<'{END_OF_SPEC}'\n");
        Ok(BatchJob { options, script: format!("{script}{}{END_OF_SPEC}\n", self.spec.toml()) })
    }
}

/// Whether an argument of `sbatch` asks for GPUs, or for something for each of them, and holds its own value.
fn is_about_gpus(option: &str) -> bool {
    let Some((name, value)) = option.split_once('=') else { return false };
    name.starts_with("--gpu")
        || name.ends_with("-per-gpu")
        || name == "--gres" && value.split(',').all(|item| item.starts_with("gpu"))
}

fn option(name: &str, value: Option<impl std::fmt::Display>) -> Option<String> {
    value.map(|value| format!("--{name}={value}"))
}

/// Slurm puts a job's log in the folder from which it was submitted.
fn sbatch(BatchJob { options, script }: &BatchJob, logs: &Path) -> Result<String> {
    let run = || {
        let mut command = Command::new("sbatch");
        command.args(options).arg("--parsable").current_dir(logs);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut sbatch = command.spawn()?;
        // An sbatch that stops reading says why in its output.
        let _ = sbatch.stdin.take().map(|mut input| input.write_all(script.as_bytes()));
        sbatch.wait_with_output()
    };
    let output = run().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => {
            error!(Io, "there is no `sbatch` here; submit from a login node, or run the sweep here")
        }
        _ => error!(Io, "cannot run `sbatch`: {cause}"),
    })?;
    // The last line is `ID` or `ID;CLUSTER`. Sites print notices before it.
    let printed = String::from_utf8_lossy(&output.stdout);
    let id = printed.trim().lines().last().and_then(|line| line.split(';').next()?.parse::<u64>().ok());
    match id {
        Some(id) if output.status.success() => Ok(id.to_string()),
        _ => bail!(Io, "Slurm did not take the job: {printed}{}", String::from_utf8_lossy(&output.stderr).trim()),
    }
}

fn unicode(path: &Path) -> Result<&str> {
    path.to_str()
        .ok_or_else(|| error!(InvalidInput, "{} is not Unicode, as a script must be; rename it", path.display()))
}

fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:=,+@%".contains(c))
}

fn shell_word(word: &str) -> String {
    if is_plain(word) { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// To the shell a directive is a comment, which ends with its line. `sbatch` knows quotes and backslashes.
fn directive_word(word: &str) -> Result<String> {
    if word.contains(char::is_control) {
        bail!(InvalidInput, "the Slurm option {word:?} holds a line break or another control character; remove it");
    }
    Ok(if is_plain(word) { word.into() } else { format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"")) })
}
