//! The checkout's files, and copies of them.
//!
//! Cargo knows a workspace's crates by their paths within it, and compiles one again only if a file that the compiler
//! read is newer or is missing. So a copy with the same layout and no later times shares the checkout's release build,
//! and still fails to build if it lacks a file. The copy must not differ in content, or its build would replace that one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{read, root};

/// turanga's own two, and those of the font and the dictionary that it builds in.
pub const LICENCES: [&str; 4] = [
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "crates/turanga-draw/LICENSE-DEJAVU",
    "crates/turanga-verse/data/LICENSE-CMUDICT",
];

/// The files that git has under some paths, relative to the top of the workspace.
pub fn tracked_files(paths: &[&str]) -> Result<Vec<PathBuf>> {
    let listing = read(Command::new("git").args(["ls-files", "-z", "--"]).args(paths).current_dir(root()))?;
    Ok(listing.split_terminator('\0').map(PathBuf::from).collect())
}

/// Fills a folder with what a clone would have, once the changes to tracked files are committed.
pub fn copy_tracked(folder: &Path) -> Result<()> {
    tracked_files(&["."])?.iter().try_for_each(|file| copy(&root().join(file), &folder.join(file)))
}

/// Copies a file or a folder, with its times, and makes the folders above it.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        let mut names =
            fs::read_dir(from)?.flatten().map(|entry| entry.file_name()).filter(|name| name != "__pycache__");
        return names.try_for_each(|name| copy(&from.join(&name), &to.join(&name)));
    }
    fs::create_dir_all(to.parent().context("a file has a folder")?)?;
    fs::copy(from, to).with_context(|| format!("could not copy {}", from.display()))?;
    Ok(File::options().write(true).open(to)?.set_modified(fs::metadata(from)?.modified()?)?)
}
