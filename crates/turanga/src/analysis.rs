//! The questions that come after the terms.

use turanga_run::Task;

use crate::{Counter, Result};

impl Counter {
    /// Runs work that needs no engine, on this counter's threads and within its limits.
    pub(crate) fn analyse<T: Send>(&self, work: impl FnOnce(&Task) -> Result<T> + Send) -> Result<T> {
        let task = Task::new(self.settings());
        self.runner()?.install(|| work(&task)).inspect(|_| task.finish())
    }
}
