//! Who is working in a folder. This only informs: no result depends on it, so a file system may lack locks.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use turanga_core::Result;
use turanga_store::segment::names_in;

use crate::Shard;

/// A file that names this process, and stays locked for as long as the process lives.
pub struct RunLock {
    path: PathBuf,
    _lock: File,
}

impl RunLock {
    /// Also clears away the files of runs that were killed.
    pub fn announce(folder: &Path, shard: Shard) -> Option<Self> {
        for dead in names_in(folder).ok()?.iter().map(|name| folder.join(name)).filter(|path| !is_locked(path)) {
            let _ = fs::remove_file(dead);
        }
        let host = sysinfo::System::host_name().unwrap_or_default();
        let path = folder.join(format!(
            "shard {} of {} on {host}, process {}",
            shard.number(),
            shard.count(),
            std::process::id()
        ));
        fs::create_dir_all(folder).ok()?;
        let file = File::create(&path).ok()?;
        file.lock().ok()?;
        Some(Self { path, _lock: file })
    }

    /// The names of the runs that are alive.
    pub fn list(folder: &Path) -> Result<Vec<String>> {
        Ok(names_in(folder)?.into_iter().filter(|name| is_locked(&folder.join(name))).collect())
    }
}

impl Drop for RunLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
