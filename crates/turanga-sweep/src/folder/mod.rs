//! The result folder, whose format `docs/sweeps.md` fixes.
//!
//! A file that holds numbers is written once, appears whole, and is named by its checksum. So a crash leaves nothing
//! to roll back, writers need no locks, and damage shows.

mod checkpoint;
mod presence;
mod record;
mod results;
mod saver;
mod seal;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use checkpoint::CheckpointDir;
use presence::Presence;
pub use record::SavedRow;
pub use results::Results;
pub use saver::Saver;
use seal::{Checksum, Line, cannot_read, cannot_write, names_in, segments_in, unless_absent, write_whole};
use turanga_core::{Facts, Result, StepsRule, bail, error};
use turanga_run::Plan;

use crate::{Shard, Spec};

/// The version is in the marker's name, where no flipped bit in a file can change it.
const MARKER_STEM: &str = "turanga-format-";
const FORMAT: u32 = 1;
const MARKER_TEXT: &str = "\
This folder holds counts of walks, saved by turanga in format 1. Keep this file: its name marks the folder.
The counts are in results/, as JSON lines. Each file there is named by its SHA-256.
";

const SPEC: &str = "spec.toml";
const SPEC_HEADER: &str = "# sha256 of the lines below: ";

/// Hears of things that the user should know, such as a damaged file.
pub type Notes = Arc<dyn Fn(&str) + Send + Sync>;

/// A folder of results, in a format that this release knows.
#[derive(Clone)]
pub struct Folder {
    path: PathBuf,
    notes: Notes,
    /// A folder that was opened for reading is never changed, even to mend it.
    writable: bool,
}

impl Folder {
    /// Opens a folder for reading. One that is absent or empty has no results.
    pub fn open(path: &Path, notes: Notes) -> Result<Self> {
        is_marked(path)?;
        Ok(Self { path: path.into(), notes, writable: false })
    }

    /// Opens a folder for writing, and makes it if need be.
    pub fn create(path: &Path, notes: Notes) -> Result<Self> {
        if !is_marked(path)? {
            write_whole(&path.join(format!("{MARKER_STEM}{FORMAT}")), MARKER_TEXT.as_bytes())?;
        }
        Ok(Self { path: path.into(), notes, writable: true })
    }

    /// The spec that was last run here.
    pub fn spec(&self) -> Result<Spec> {
        let Some(file) = self.spec_file()? else {
            bail!(InvalidInput, "{} holds no sweep; start one with `sweep run SPEC --dir DIR`", self.path.display());
        };
        Spec::restore(unseal_spec(&file).ok_or_else(|| {
            let path = self.path.join(SPEC);
            error!(Io, "{} is damaged or was edited; `sweep run` with your spec restores it", path.display())
        })?)
    }

    /// Makes `spec` the one that the folder reports on. Results are filed by problem, so those of others stay.
    pub(crate) fn adopt(&self, spec: &Spec) -> Result<()> {
        let path = self.path.join(SPEC);
        match self.spec_file()?.as_deref().map(unseal_spec) {
            Some(Some(toml)) if toml == spec.toml() => return Ok(()),
            Some(Some(_)) => self.note("the spec has changed; the results of the earlier one are kept and reused"),
            Some(None) => self.note(&format!("{} is damaged or was edited; writing it again", path.display())),
            None => {}
        }
        write_whole(&path, format!("{SPEC_HEADER}{}\n{}", Checksum::of(spec.toml()), spec.toml()).as_bytes())
    }

    /// Checks every result, and indexes the intact ones.
    pub fn results(&self, verified_only: bool) -> Result<Results> {
        Results::index(self, segments_in(&self.path.join("results"))?, verified_only)
    }

    /// The runs that are working here now.
    pub fn runs(&self) -> Result<Vec<String>> {
        Presence::list(&self.path.join("running"))
    }

    /// Lists this process among [`Folder::runs`] until the result is dropped.
    pub(crate) fn announce(&self, shard: Shard) -> Option<Presence> {
        Presence::announce(&self.path.join("running"), shard)
    }

    pub(crate) fn saver(&self, spec: &Spec, verified: bool) -> Saver {
        Saver::start(self.path.join("results"), *spec.steps() == StepsRule::Shortest, verified)
    }

    /// Makes the folder for a cluster's logs.
    pub(crate) fn logs(&self) -> Result<PathBuf> {
        let logs = self.path.join("logs");
        fs::create_dir_all(&logs).map_err(cannot_write(&logs))?;
        Ok(logs)
    }

    /// Leaves word that a share of a split job is saved, and says whether all its shares now are.
    /// The word is only a hint of when to recombine: the residues themselves are checked when they are read.
    pub(crate) fn finish_share(&self, plan: &Plan, share: Shard) -> Result<bool> {
        let (folder, steps) = (self.residues(&Facts(plan.problem()).identity()), plan.steps().last().unwrap_or(0));
        let name = |number: u32| format!("share-{number}-of-{}-to-step-{steps}", share.count());
        write_whole(&folder.join(name(share.number())), &[])?;
        let names = names_in(&folder)?;
        Ok((1..=share.count()).all(|number| names.binary_search(&name(number)).is_ok()))
    }

    pub(crate) fn note(&self, note: &str) {
        (self.notes)(note);
    }

    fn residues(&self, problem: &str) -> PathBuf {
        self.path.join("residues").join(Checksum::of(problem).to_string())
    }

    fn spec_file(&self) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(SPEC);
        unless_absent(fs::read(&path)).map_err(cannot_read(&path))
    }

    /// Visits the intact lines of a segment. If it is damaged, a writer keeps those and sets the file aside.
    fn read_segment(&self, path: &Path, visit: impl FnMut(Line<'_>) -> Result<()>) -> Result<()> {
        if seal::read_segment(path, visit)? {
            return Ok(());
        }
        if !self.writable {
            self.note(&format!("{} is damaged; only its intact lines are used", path.display()));
            return Ok(());
        }
        self.note(&format!("{} is damaged; it moves to damaged/, and what it lost is computed again", path.display()));
        let mut intact = Vec::new();
        seal::read_segment(path, |line| {
            intact.extend(line.sealed);
            Ok(())
        })?;
        // The move comes first because the intact lines may be the whole original, and so take its name.
        let aside = self.path.join("damaged");
        let moved = fs::create_dir_all(&aside)
            .and_then(|()| fs::rename(path, aside.join(path.file_name().unwrap_or_default())));
        unless_absent(moved).map_err(cannot_write(&aside))?;
        match path.parent() {
            Some(folder) if !intact.is_empty() => seal::write_segment(folder, &intact),
            _ => Ok(()),
        }
    }
}

/// Whether `path` is a result folder, or else is absent or empty. Anything else is an error.
fn is_marked(path: &Path) -> Result<bool> {
    let shown = path.display();
    if path.exists() && !path.is_dir() {
        bail!(InvalidInput, "{shown} is a file; name a folder for the results");
    }
    let formats =
        |names: &[String]| names.iter().filter_map(|name| name.strip_prefix(MARKER_STEM)?.parse::<u32>().ok()).max();
    let is_foreign = |name: &&String| *name != "lost+found" && !name.trim_start_matches('.').starts_with(MARKER_STEM);
    let names = names_in(path)?;
    // A listing can miss a marker that another run makes meanwhile, yet catch what that run writes next.
    match (formats(&names).max(formats(&names_in(path)?)), names.iter().find(is_foreign)) {
        (Some(FORMAT), _) => Ok(true),
        (Some(format), _) => {
            bail!(InvalidInput, "{shown} is in format {format}, and this release reads {FORMAT}; use a newer turanga")
        }
        (None, Some(name)) => {
            bail!(InvalidInput, "{shown} is not a sweep's folder, and holds `{name}`; name a new or empty folder")
        }
        (None, None) => Ok(false),
    }
}

fn unseal_spec(file: &[u8]) -> Option<&str> {
    let (checksum, toml) = str::from_utf8(file).ok()?.strip_prefix(SPEC_HEADER)?.split_once('\n')?;
    (Checksum::of(toml).to_string() == checksum).then_some(toml)
}
