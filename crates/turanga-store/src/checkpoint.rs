//! The finished moduli of long jobs.

use serde::{Deserialize, Serialize};
use turanga_core::{Provenance, Result};
use turanga_run::{Checkpoint, Saved};

use crate::segment::{checksummed_line, parse, segments_in, write_segment};
use crate::{Store, VERSION};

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
}
