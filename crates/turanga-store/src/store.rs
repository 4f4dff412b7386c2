//! Opening a folder, and mending it.

use std::fs;
use std::path::{Path, PathBuf};

use turanga_core::task::{Level, NoteHook};
use turanga_core::{Result, bail};

use crate::segment::{self, Checksum, Line, cannot_write, names_in, unless_absent, write_whole};

/// The version is in the marker's name, where no flipped bit in a file can change it.
const MARKER_STEM: &str = "turanga-format-";
const FORMAT: u32 = 1;
const MARKER_TEXT: &str = "\
This folder holds counts of walks, saved by turanga in format 1. Keep this file: its name marks the folder.
The counts are in results/, as JSON lines. Each file there is named by its SHA-256.
";

/// A folder in a format that this release knows.
#[derive(Clone)]
pub struct Store {
    path: PathBuf,
    notes: Option<NoteHook>,
    /// A folder that was opened for reading is never changed, even to mend it.
    writable: bool,
}

impl Store {
    /// Opens a folder for reading. One that is absent or empty holds nothing. `notes` hears of damaged files.
    pub fn open(path: &Path, notes: Option<NoteHook>) -> Result<Self> {
        is_marked(path)?;
        Ok(Self { path: path.into(), notes, writable: false })
    }

    /// Opens a folder for writing, and makes it if need be.
    pub fn create(path: &Path, notes: Option<NoteHook>) -> Result<Self> {
        if !is_marked(path)? {
            write_whole(&path.join(format!("{MARKER_STEM}{FORMAT}")), MARKER_TEXT.as_bytes())?;
        }
        Ok(Self { path: path.into(), notes, writable: true })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The subfolder for the residues of one problem.
    pub fn residues(&self, problem: &str) -> PathBuf {
        self.path.join("residues").join(Checksum::of(problem).to_string())
    }

    /// Tells the user something.
    pub fn note(&self, note: &str) {
        self.notes.iter().for_each(|hook| hook(Level::Notice, &|| note.into()));
    }

    /// Visits the intact lines of a segment. If it is damaged, a writer keeps those and sets the file aside.
    pub fn read_segment(&self, path: &Path, visit: impl FnMut(Line<'_>) -> Result<()>) -> Result<()> {
        if segment::read_segment(path, visit)? {
            return Ok(());
        }
        if !self.writable {
            self.note(&format!("{} is damaged; only its intact lines are used", path.display()));
            return Ok(());
        }
        self.note(&format!("{} is damaged; it moves to damaged/, and what it lost is computed again", path.display()));
        let mut intact = Vec::new();
        segment::read_segment(path, |line| {
            intact.extend(line.whole);
            Ok(())
        })?;
        // The move comes first because the intact lines may be the whole original, and so take its name.
        let aside = self.path.join("damaged");
        let moved = fs::create_dir_all(&aside)
            .and_then(|()| fs::rename(path, aside.join(path.file_name().unwrap_or_default())));
        unless_absent(moved).map_err(cannot_write(&aside))?;
        match path.parent() {
            Some(folder) if !intact.is_empty() => segment::write_segment(folder, &intact),
            _ => Ok(()),
        }
    }
}

/// Whether `path` is a result folder, or else is absent or empty. Anything else is an error.
fn is_marked(path: &Path) -> Result<bool> {
    let shown = path.display();
    if path.exists() && !path.is_dir() {
        bail!(InvalidInput(Folder), "{shown} is a file; name a folder for the results");
    }
    let formats =
        |names: &[String]| names.iter().filter_map(|name| name.strip_prefix(MARKER_STEM)?.parse::<u32>().ok()).max();
    let is_foreign = |name: &&String| *name != "lost+found" && !name.trim_start_matches('.').starts_with(MARKER_STEM);
    let names = names_in(path)?;
    // A listing can miss a marker that another run makes meanwhile, yet catch what that run writes next.
    match (formats(&names).max(formats(&names_in(path)?)), names.iter().find(is_foreign)) {
        (Some(FORMAT), _) => Ok(true),
        (Some(format), _) => {
            bail!(
                InvalidInput(Folder),
                "{shown} is in format {format}, and this release reads {FORMAT}; use a newer turanga"
            )
        }
        (None, Some(name)) => {
            bail!(
                InvalidInput(Folder),
                "{shown} is not a sweep's folder, and holds `{name}`; name a new or empty folder"
            )
        }
        (None, None) => Ok(false),
    }
}
