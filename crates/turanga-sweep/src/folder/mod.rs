//! What a sweep keeps in its folder: the spec, the results, and who is at work.

mod index;
mod record;
mod running;
mod saver;

use std::fs;
use std::path::{Path, PathBuf};

pub use index::Index;
use running::RunLock;
pub use saver::Saver;
use turanga_core::{Facts, Remedy, Result, StepsRule, error};
use turanga_store::Store;
use turanga_store::segment::{Checksum, cannot_read, cannot_write, names_in, segments_in, unless_absent, write_whole};

use crate::{Job, Shard, Spec};

const SPEC: &str = "spec.toml";
const SPEC_HEADER: &str = "# sha256 of the lines below: ";

pub struct Folder(pub Store);

impl Folder {
    /// The spec that was last run here.
    pub fn spec(&self) -> Result<Spec> {
        let file = self.spec_file()?.ok_or_else(|| error!(InvalidInput, "{} holds no sweep", self.path().display()));
        let damaged = || error!(Io, "{} is damaged or was edited", self.path().join(SPEC).display());
        let spec = file.and_then(|file| checked_spec(&file).map(String::from).ok_or_else(damaged));
        Spec::restore(&spec.map_err(|cause| cause.with_remedies([Remedy::RunSweep]))?)
    }

    /// Makes `spec` the one that the folder reports on. Results are filed by problem, so those of others stay.
    pub fn set_spec(&self, spec: &Spec) -> Result<()> {
        let path = self.path().join(SPEC);
        // A stored step set may be spelled otherwise.
        let is_same =
            |toml: &str| toml == spec.toml() || Spec::restore(toml).is_ok_and(|old| old.toml() == spec.toml());
        match self.spec_file()?.as_deref().map(checked_spec) {
            Some(Some(toml)) if is_same(toml) => return Ok(()),
            Some(Some(_)) => self.0.note("the spec has changed; the results of the earlier one are kept and reused"),
            Some(None) => self.0.note(&format!("{} is damaged or was edited; writing it again", path.display())),
            None => {}
        }
        write_whole(&path, format!("{SPEC_HEADER}{}\n{}", Checksum::of(spec.toml()), spec.toml()).as_bytes())
    }

    /// Checks every result, and indexes the intact ones.
    pub fn index(&self, verified_only: bool) -> Result<Index> {
        Index::new(&self.0, segments_in(&self.path().join("results"))?, verified_only)
    }

    /// The runs that are working here now.
    pub fn runs(&self) -> Result<Vec<String>> {
        RunLock::list(&self.path().join("running"))
    }

    /// Lists this process among [`Folder::runs`] until the result is dropped.
    pub fn announce(&self, shard: Shard) -> Option<RunLock> {
        RunLock::announce(&self.path().join("running"), shard)
    }

    pub fn saver(&self, spec: &Spec, verified: bool) -> Saver {
        Saver::start(self.path().join("results"), *spec.steps() == StepsRule::Shortest, verified)
    }

    /// Makes the folder for a cluster's logs.
    pub fn logs(&self) -> Result<PathBuf> {
        let logs = self.path().join("logs");
        fs::create_dir_all(&logs).map_err(cannot_write(&logs))?;
        Ok(logs)
    }

    /// Leaves word that a share of a split job is saved, and says whether all its shares now are.
    /// The word is only a hint of when to recombine: the residues themselves are checked when they are read.
    pub fn finish_share(&self, job: &Job, share: Shard) -> Result<bool> {
        let (folder, steps) = (self.0.residues(&Facts(&job.problem).identity()), job.last_step());
        let name = |number: u32| format!("share-{number}-of-{}-to-step-{steps}", share.count());
        write_whole(&folder.join(name(share.number())), &[])?;
        let names = names_in(&folder)?;
        Ok((1..=share.count()).all(|number| names.binary_search(&name(number)).is_ok()))
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn spec_file(&self) -> Result<Option<Vec<u8>>> {
        let path = self.path().join(SPEC);
        unless_absent(fs::read(&path)).map_err(cannot_read(&path))
    }
}

/// The spec in a folder's file, if that is as it was stored.
pub fn checked_spec(file: &[u8]) -> Option<&str> {
    let (checksum, toml) = str::from_utf8(file).ok()?.strip_prefix(SPEC_HEADER)?.split_once('\n')?;
    (Checksum::of(toml).to_string() == checksum).then_some(toml)
}
