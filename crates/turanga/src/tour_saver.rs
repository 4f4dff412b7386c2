//! A checkpoint's folder, as the counts of tours use it.

use turanga_run::{Checkpoint, Kind};
use turanga_store::Store;
use turanga_tour::Saver;

use crate::Result;

const RESULT: &str = "result";

pub struct TourSaver(pub Store);

impl Saver for TourSaver {
    fn load_state(&self, job: &str, name: &str) -> Result<Option<Vec<u64>>> {
        self.0.load_words(Kind::State, job, name)
    }

    fn save_state(&self, job: &str, name: &str, words: &[u64]) -> Result<()> {
        self.0.save_words(Kind::State, job, name, words)
    }

    fn load_result(&self, job: &str) -> Result<Option<Vec<u64>>> {
        self.0.load_words(Kind::Finished, job, RESULT)
    }

    fn save_result(&self, job: &str, words: &[u64]) -> Result<()> {
        self.0.save_words(Kind::Finished, job, RESULT, words)?;
        self.0.remove_states(job, None)
    }

    fn interval(&self) -> f64 {
        self.0.interval()
    }
}
