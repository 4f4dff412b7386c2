//! Keeping finished moduli and the states of runs, so that a long job can be resumed or shared.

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

/// What a list of words is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The state of a run that is under way.
    State,
    /// The exact values of a run that is over.
    Finished,
}

/// A store of [`Saved`] moduli and of states. A key is one line of text that names a problem.
pub trait Checkpoint: Send + Sync {
    /// All that is stored under `key`, in any order. A modulus may come more than once, and with too few steps.
    fn load(&self, key: &str) -> Result<Vec<Saved>>;

    /// Adds to what is stored under `key`.
    fn save(&self, key: &str, saved: &[Saved]) -> Result<()>;

    /// What was last stored for a job under a name, unless it is absent or damaged.
    fn load_words(&self, kind: Kind, job: &str, name: &str) -> Result<Option<Vec<u64>>>;

    /// Whether anything is stored for a job under a name. It is quick, however much that is.
    fn has_words(&self, kind: Kind, job: &str, name: &str) -> bool;

    /// Replaces what is stored there, whole or not at all.
    fn save_words(&self, kind: Kind, job: &str, name: &str, words: &[u64]) -> Result<()>;

    /// Removes one of a job's states, or all of them.
    fn remove_states(&self, job: &str, name: Option<&str>) -> Result<()>;

    /// The seconds between two saves of a state, unless they are slow. With 0, every other step is saved.
    fn interval(&self) -> f64 {
        8.0
    }
}
