//! Keeping finished moduli, so that a long job can be resumed or shared.

use turanga_core::{Provenance, Result};

/// One problem's counts modulo one number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    /// The modulus.
    pub modulus: u64,
    /// The residues of the counts, from step 0 on.
    pub counts: Vec<u64>,
    /// What computed them.
    pub provenance: Provenance,
}

/// A store of [`Saved`] moduli. A key is one line of text that names a problem.
pub trait Checkpoint: Send + Sync {
    /// All that is stored under `key`, in any order. A modulus may come more than once, and with too few steps.
    fn load(&self, key: &str) -> Result<Vec<Saved>>;

    /// Adds to what is stored under `key`.
    fn save(&self, key: &str, saved: &[Saved]) -> Result<()>;
}
