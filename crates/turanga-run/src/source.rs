//! What the scheduler can gather residues of.

use turanga_core::checkpoint::{Checkpoint, Saved};
use turanga_core::{Engine, Monitor, Price, Residues, Result};

use crate::moduli::Moduli;

/// An engine at work on some moduli.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub engine: &'a dyn Engine,
    pub monitor: Monitor<'a>,
    /// Whether rayon may be called. On a GPU's thread it may not: the CPU engine can hold every worker for seconds.
    pub has_threads: bool,
    /// Where a long run saves its state as it goes.
    pub checkpoint: Option<&'a dyn Checkpoint>,
    /// Whether that state is for this engine alone, as where two are to check each other.
    pub is_exclusive: bool,
}

impl Context<'_> {
    /// What the state of a modulus is saved as.
    pub fn state_name(&self, modulus: u64) -> String {
        if self.is_exclusive { format!("{}-{modulus}", self.engine.provenance().engine()) } else { modulus.to_string() }
    }
}

/// A list of integers that an engine can compute modulo any word-sized number. Clones are cheap.
pub(crate) trait Source: Clone + Send + Sync + 'static {
    /// One line under which its residues are saved. It is equal only for lists that begin alike.
    fn identity(&self) -> String;

    /// The finished moduli that a checkpoint has under other lines, which end in `suffix`.
    fn saved_otherwise(&self, checkpoint: &dyn Checkpoint, suffix: &str) -> Result<Vec<Saved>>;

    /// The lines under which the states of its runs may be saved.
    fn state_keys(&self) -> Vec<String>;

    /// The length of the list.
    fn values(&self) -> usize;

    /// About the length of the list, and quick however long it is.
    fn length(&self) -> f64 {
        self.values() as f64
    }

    /// The value at `index` is below two to this power in size, which never falls as `index` grows.
    fn bits(&self, index: u64) -> u64;

    /// What some moduli take on an engine.
    fn price(&self, engine: &dyn Engine, moduli: Moduli) -> Price;

    /// How many moduli keep an engine busy.
    fn batch_size(&self, engine: &dyn Engine) -> usize;

    /// The work for one of them, in the unit that a [`Monitor`] hears.
    fn updates(&self, engine: &dyn Engine, moduli: Moduli) -> f64;

    /// Each list modulo each of its moduli. Several come at once, so that small ones can share the engine.
    fn residues(jobs: &[(&Self, &[u64])], context: Context<'_>) -> Result<Vec<Residues>>;
}
