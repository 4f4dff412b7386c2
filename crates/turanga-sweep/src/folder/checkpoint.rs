//! The finished moduli of long jobs.

use std::path::Path;

use turanga_core::Result;
use turanga_run::{Checkpoint, Saved};

use super::record::{ResidueRecord, VERSION, parse};
use super::seal::{seal, segments_in, write_segment};
use super::{Folder, Notes};

/// Keeps a runner's residues in a result folder, which sweeps and single counts may share.
pub struct CheckpointDir(pub(crate) Folder);

impl CheckpointDir {
    /// Opens the folder, and makes it if need be. `notes` hears of damaged files.
    pub fn open(path: &Path, notes: Notes) -> Result<Self> {
        Folder::create(path, notes).map(Self)
    }
}

impl Checkpoint for CheckpointDir {
    fn load(&self, key: &str) -> Result<Vec<Saved>> {
        let mut saved = Vec::new();
        for path in segments_in(&self.0.residues(key))? {
            self.0.read_segment(&path, |line| {
                let ResidueRecord { problem, modulus, engine, device, residues, .. } = parse(line.data, &path)?;
                saved.extend((problem == key).then_some(Saved { modulus, counts: residues, engine, device }));
                Ok(())
            })?;
        }
        Ok(saved)
    }

    fn save(&self, key: &str, saved: &[Saved]) -> Result<()> {
        let line = |saved: &Saved| {
            seal(&ResidueRecord {
                problem: key.into(),
                modulus: saved.modulus,
                version: VERSION.into(),
                engine: saved.engine.clone(),
                device: saved.device.clone(),
                residues: saved.counts.clone(),
            })
        };
        write_segment(&self.0.residues(key), &saved.iter().map(line).collect::<Vec<_>>().concat())
    }
}
