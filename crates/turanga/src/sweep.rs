//! Sweeps: thousands of problems from one file, saved in a folder as they finish. This module needs the feature
//! `sweep`.
//!
//! A [`Spec`] lists the jobs. A [`Shard`] is the part of them that one process runs.
//!
//! ```
//! use turanga::Counter;
//! use turanga::sweep::{Shard, Spec};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let spec: Spec = "boards = '5..9:2'\nsteps = '0..10'".parse()?;
//! let counter = Counter::new();
//! assert_eq!(counter.sweep(&spec, &folder, Shard::WHOLE)?.computed, 3);
//! assert_eq!(counter.sweep(&spec, &folder, Shard::WHOLE)?.reused, 3);
//!
//! let results = counter.sweep_results(&folder)?;
//! let five = spec.jobs().next().unwrap()?;
//! assert_eq!(results.rows(&five).last().unwrap()?.count, "2807808");
//! # Ok::<(), turanga::Error>(())
//! ```

use std::path::Path;

use turanga_core::error;
use turanga_store::Store;
pub use turanga_sweep::{Analysis, Pending, Results, Sequence, Shard, Slurm, Spec, Summary};
use turanga_sweep::{Queue, Submission};

use crate::{Counter, Result};

impl Counter {
    /// Runs those of a shard's jobs that the folder lacks, and saves their results there. Every finished job is on the
    /// disk when this returns, even with an error.
    pub fn sweep(&self, spec: &Spec, folder: impl AsRef<Path>, shard: Shard) -> Result<Summary> {
        turanga_sweep::run(spec, shard, folder.as_ref(), self.settings())
    }

    /// Opens a sweep's folder for reading. A damaged file is reported to [`Counter::on_note`], and its intact lines are
    /// used.
    pub fn sweep_results(&self, folder: impl AsRef<Path>) -> Result<Results> {
        turanga_sweep::open_results(Store::open(folder.as_ref(), self.settings().notes)?, self.settings())
    }

    /// Guesses equations and fits asymptotics for each of a sweep's [sequences](Spec::sequences), on all the threads.
    pub fn analyse_sweep(&self, results: &Results) -> Result<Vec<Analysis>> {
        self.analyse(|task| turanga_sweep::analyse(task, results))
    }
}

/// The jobs that [`Counter::sweep`] would run, with their estimates. With no folder, all the shard's jobs are listed.
pub fn pending<'a>(
    counter: &Counter,
    spec: &'a Spec,
    folder: Option<&Path>,
    shard: Shard,
) -> Result<impl Iterator<Item = Result<Pending>> + use<'a>> {
    let store = folder.map(|folder| Store::open(folder, counter.settings().notes)).transpose()?;
    Ok(Queue::new(spec, shard, store, counter.settings())?.into_pending())
}

/// Submits a sweep to Slurm, to run with a counter's settings. Returns two Slurm job ids: that of the array of shards,
/// and that of the job which then gathers their results.
pub fn submit(counter: &Counter, spec: &Spec, folder: &Path, slurm: &Slurm) -> Result<[String; 2]> {
    Submission { spec, folder: &absolute(folder)?, slurm, settings: &counter.settings() }.submit()
}

/// The two batch scripts that [`submit`] would hand to Slurm. Nothing is submitted.
pub fn scripts(counter: &Counter, spec: &Spec, folder: &Path, slurm: &Slurm) -> Result<[String; 2]> {
    Submission { spec, folder: &absolute(folder)?, slurm, settings: &counter.settings() }.scripts()
}

fn absolute(folder: &Path) -> Result<std::path::PathBuf> {
    std::path::absolute(folder).map_err(|cause| error!(Io, "cannot find the folder's path for the job script: {cause}"))
}
