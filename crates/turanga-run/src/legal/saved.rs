//! What a checkpoint keeps of a legal walk.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use num_bigint::{BigInt, BigUint};
use turanga_core::Result;
use turanga_core::checkpoint::{Checkpoint, Kind, SaveClock};

use crate::walks::Value;

/// An exact number, with its residue modulo the spare prime.
pub type Checked = (BigUint, u64);

/// The rows of one walk that are known, and when it was last saved.
#[derive(Clone)]
pub struct SavedWalk {
    checkpoint: Arc<dyn Checkpoint>,
    job: String,
    name: String,
    /// For the step of each such row, the sum on the ends.
    pub sums: BTreeMap<u64, Checked>,
    clock: SaveClock,
}

impl SavedWalk {
    pub fn load(checkpoint: Arc<dyn Checkpoint>, job: String, name: String) -> Result<Self> {
        let words = checkpoint.load_words(Kind::Finished, &job, &name)?.unwrap_or_default();
        let mut rest = &words[..];
        let sums = std::iter::from_fn(|| Some((u64::read(&mut rest)?, read(&mut rest)?))).collect();
        let clock = SaveClock::new(checkpoint.interval());
        Ok(Self { checkpoint, job, name, sums, clock })
    }

    /// The step at which the walk was saved, and the value of each node.
    pub fn state(&self) -> Result<Option<(u64, Vec<Checked>)>> {
        let words = self.checkpoint.load_words(Kind::State, &self.job, &self.name)?.unwrap_or_default();
        let mut rest = &words[..];
        Ok(u64::read(&mut rest).map(|steps| (steps, std::iter::from_fn(|| read(&mut rest)).collect())))
    }

    /// The sums go first, so that a state is never ahead of the rows that are known.
    pub fn save_if_due(&mut self, steps: u64, values: &[Checked]) -> Result<()> {
        if !self.clock.is_due() {
            return Ok(());
        }
        let began = Instant::now();
        self.save_sums()?;
        let mut words = vec![steps];
        values.iter().for_each(|value| write(value, &mut words));
        self.checkpoint.save_words(Kind::State, &self.job, &self.name, &words)?;
        self.clock.saved(began);
        Ok(())
    }

    /// After the last row.
    pub fn finish(&self) -> Result<()> {
        self.save_sums()?;
        self.checkpoint.remove_states(&self.job, None)
    }

    fn save_sums(&self) -> Result<()> {
        let mut words = Vec::new();
        for (&steps, sum) in &self.sums {
            words.push(steps);
            write(sum, &mut words);
        }
        self.checkpoint.save_words(Kind::Finished, &self.job, &self.name, &words)
    }
}

fn write((exact, residue): &Checked, words: &mut Vec<u64>) {
    BigInt::from(exact.clone()).write(words);
    words.push(*residue);
}

fn read(words: &mut &[u64]) -> Option<Checked> {
    Some((BigInt::read(words)?.into_parts().1, u64::read(words)?))
}
