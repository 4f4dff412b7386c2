//! Keeping finished moduli and the states of runs, so that a long job can be resumed or shared.

use std::time::Instant;

use crate::{Provenance, Result};

/// A run works at least this many times as long as it saves.
const WORK_PER_SAVE: f64 = 20.0;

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

    /// The seconds between two saves of a state, unless they are slow. With 0, it is saved as often as it can be.
    fn interval(&self) -> f64 {
        8.0
    }
}

/// Says when a run should next save its state.
#[derive(Clone, Debug)]
pub struct SaveClock {
    interval: f64,
    saved_at: Instant,
    save_seconds: f64,
}

impl SaveClock {
    /// Starts now, with a checkpoint's [interval](Checkpoint::interval).
    pub fn new(interval: f64) -> Self {
        Self { interval, saved_at: Instant::now(), save_seconds: 0.0 }
    }

    /// The seconds from one save to the next.
    pub fn pause(&self) -> f64 {
        if self.interval == 0.0 { 0.0 } else { self.interval.max(WORK_PER_SAVE * self.save_seconds) }
    }

    /// The seconds until the next save. They are negative if it is late.
    pub fn seconds_left(&self) -> f64 {
        self.pause() - self.saved_at.elapsed().as_secs_f64()
    }

    /// Whether it is time to save.
    pub fn is_due(&self) -> bool {
        self.seconds_left() <= 0.0
    }

    /// Takes note of a save that has just ended.
    pub fn saved(&mut self, began: Instant) {
        self.save_seconds = began.elapsed().as_secs_f64();
        self.saved_at = Instant::now();
    }
}
