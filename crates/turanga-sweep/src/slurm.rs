//! Handing a sweep to Slurm: a job array of shards, and a job that then gathers them.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use turanga_core::{Result, bail, error};

use crate::{Folder, Spec};

/// No line of [`Spec::toml`] is a bare word, so none can end the here-document.
const END_OF_SPEC: &str = "END_OF_SPEC";

/// What to ask of Slurm.
pub struct Submission<'a> {
    /// It travels inside the scripts, so that editing its file does not change jobs that are in the queue.
    pub spec: &'a Spec,
    /// The program, as the compute nodes find it.
    pub program: &'a Path,
    /// The result folder, as the compute nodes find it.
    pub folder: &'a Path,
    /// The size of the job array.
    pub shards: u32,
    /// Further arguments of `sweep run`.
    pub run_options: Vec<String>,
    /// Arguments of `sbatch`, such as `--time=2:00:00`, for both jobs.
    pub sbatch_options: Vec<String>,
}

impl Submission<'_> {
    /// The script of the job array.
    pub fn shards_script(&self) -> Result<String> {
        let array = format!("--array=1-{}", self.shards);
        self.script(&["--job-name=turanga", &array], &format!(" --shard \"$SLURM_ARRAY_TASK_ID/{}\"", self.shards))
    }

    /// The script of the job that follows the array. It recombines split jobs, and computes anything that is missing.
    pub fn gather_script(&self, array_id: &str) -> Result<String> {
        let dependency = format!("--dependency=afterok:{array_id}");
        self.script(&["--job-name=turanga-gather", &dependency, "--kill-on-invalid-dep=yes"], "")
    }

    /// Submits both jobs, and gives their ids.
    pub fn submit(&self, folder: &Folder) -> Result<[String; 2]> {
        let script = self.shards_script()?;
        folder.adopt(self.spec)?;
        let logs = folder.logs()?;
        let array = sbatch(&script, &logs)?;
        let gather = sbatch(&self.gather_script(&array)?, &logs).map_err(|cause| {
            error!(Io, "the shards are job {array}, but use `sweep run` to gather them when they end: {cause}")
        })?;
        Ok([array, gather])
    }

    fn script(&self, own_options: &[&str], shard: &str) -> Result<String> {
        let mut script = String::from("#!/bin/sh\n");
        for option in own_options.iter().copied().chain(self.sbatch_options.iter().map(String::as_str)) {
            script += &format!("#SBATCH {}\n", directive_word(option)?);
        }
        let (program, folder) = (shell_word(unicode(self.program)?), shell_word(unicode(self.folder)?));
        let options: String = self.run_options.iter().map(|option| format!(" {}", shell_word(option))).collect();
        script += &format!("exec {program} sweep run /dev/stdin --dir {folder}{shard}{options} <<'{END_OF_SPEC}'\n");
        Ok(format!("{script}{}{END_OF_SPEC}\n", self.spec.toml()))
    }
}

/// Slurm puts a job's log in the folder from which it was submitted.
fn sbatch(script: &str, logs: &Path) -> Result<String> {
    let run = || {
        let mut command = Command::new("sbatch");
        command.arg("--parsable").current_dir(logs).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut sbatch = command.spawn()?;
        // An sbatch that stops reading says why in its output.
        let _ = sbatch.stdin.take().map(|mut input| input.write_all(script.as_bytes()));
        sbatch.wait_with_output()
    };
    let output = run().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => {
            error!(Io, "there is no `sbatch` here; submit from a login node, or use `sweep run`")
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
