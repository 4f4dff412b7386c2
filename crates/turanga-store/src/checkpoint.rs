//! The finished moduli of long jobs, and the states of those that are under way.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use turanga_core::checkpoint::{Checkpoint, Kind, Saved};
use turanga_core::{Provenance, Result};

use crate::segment::{
    Checksum, cannot_read, cannot_write, checksummed_line, parse, segments_in, unless_absent, write_segment,
    write_whole_with,
};
use crate::{Store, VERSION, words};

/// The counts of a long job modulo one number, from step 0 on.
#[derive(Serialize, Deserialize)]
struct ResidueRecord {
    problem: String,
    modulus: u64,
    version: String,
    engine: String,
    device: String,
    residues: Vec<u64>,
}

impl Checkpoint for Store {
    fn load(&self, key: &str) -> Result<Vec<Saved>> {
        let mut saved = Vec::new();
        for path in segments_in(&self.residues(key))? {
            self.read_segment(&path, |line| {
                let ResidueRecord { problem, modulus, engine, device, residues, .. } = parse(line.data, &path)?;
                let provenance = Provenance::new(&engine, device);
                saved.extend((problem == key).then_some(Saved { modulus, counts: residues, provenance }));
                Ok(())
            })?;
        }
        Ok(saved)
    }

    fn save(&self, key: &str, saved: &[Saved]) -> Result<()> {
        let line = |saved: &Saved| {
            checksummed_line(&ResidueRecord {
                problem: key.into(),
                modulus: saved.modulus,
                version: VERSION.into(),
                engine: saved.provenance.engine().into(),
                device: saved.provenance.device().into(),
                residues: saved.counts.clone(),
            })
        };
        write_segment(&self.residues(key), &saved.iter().map(line).collect::<Vec<_>>().concat())
    }

    fn load_words(&self, kind: Kind, job: &str, name: &str) -> Result<Option<Vec<u64>>> {
        let path = self.words(kind, job).join(name);
        let words = unless_absent(words::read(&path, &format!("{job} {name}"))).map_err(cannot_read(&path))?;
        if words == Some(None) {
            self.note(&format!("{} is damaged, so its work is done again", path.display()));
        }
        Ok(words.flatten())
    }

    fn has_words(&self, kind: Kind, job: &str, name: &str) -> bool {
        self.words(kind, job).join(name).exists()
    }

    fn save_words(&self, kind: Kind, job: &str, name: &str, words: &[u64]) -> Result<()> {
        write_whole_with(&self.words(kind, job).join(name), |file| words::write(file, &format!("{job} {name}"), words))
    }

    fn remove_states(&self, job: &str, name: Option<&str>) -> Result<()> {
        let folder = self.words(Kind::State, job);
        let removed = name.map_or_else(|| fs::remove_dir_all(&folder), |name| fs::remove_file(folder.join(name)));
        unless_absent(removed).map(drop).map_err(cannot_write(&folder))
    }
}

impl Store {
    fn words(&self, kind: Kind, job: &str) -> PathBuf {
        self.path().join(if kind == Kind::State { "states" } else { "exact" }).join(Checksum::of(job).to_string())
    }
}
