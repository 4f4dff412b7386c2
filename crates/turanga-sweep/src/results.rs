//! Reading a sweep's folder.

use std::fmt;

use turanga_chart::{Chart, Counts, Jobs, growth_chart};
use turanga_core::Result;
use turanga_run::{Row, Settings};
use turanga_store::Store;

use crate::folder::{Folder, Index};
use crate::{Job, Spec};

/// The results that a sweep's folder held when it was opened. The rows stay on the disk until they are asked for.
pub struct Results {
    folder: Folder,
    spec: Spec,
    index: Index,
    settings: Settings,
}

/// Checks every record of a folder, and indexes the intact ones.
pub fn open_results(store: Store, settings: Settings) -> Result<Results> {
    let folder = Folder(store);
    let spec = folder.spec()?;
    Ok(Results { index: folder.index(spec.verifies())?, folder, spec, settings })
}

impl Results {
    /// The spec that was last run in the folder.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The jobs that lack rows, each with only the steps that are missing.
    pub fn missing(&self) -> impl Iterator<Item = Result<Job>> {
        self.spec.jobs().filter_map(|job| job.and_then(|job| self.index.remainder(job)).transpose())
    }

    /// A description of each run that is at work in the folder now.
    pub fn runs(&self) -> Result<Vec<String>> {
        self.folder.runs()
    }

    /// The saved rows of a job, in order.
    pub fn rows<'a>(&'a self, job: &'a Job) -> impl Iterator<Item = Result<Row<Option<u64>>>> + 'a {
        self.index.rows(job)
    }

    /// Charts of the growth rate, and of its gap to the number of moves, against the size of the board.
    ///
    /// The rates are computed here, so no job need be finished. Returns `None` if no board has a rate, as when all are
    /// unbounded.
    pub fn growth_chart(&self) -> Result<Option<Chart>> {
        self.with_jobs(|jobs| growth_chart(jobs, &self.settings))
    }

    /// A chart of the counts, divided by moves^t, against the steps t. Returns `None` if no count is exact and
    /// positive.
    pub fn counts_chart(&self) -> Result<Option<Chart>> {
        let Some(mut counts) = self.with_jobs(Counts::new)? else { return Ok(None) };
        for job @ (board, variant) in counts.jobs() {
            for row in self.rows(&self.spec.job_at(board, variant)?) {
                counts.add_row(job, &row?);
            }
        }
        Ok(counts.finish())
    }

    fn with_jobs<T>(&self, chart: impl FnOnce(Jobs) -> T) -> T {
        let job = &|board, variant| self.spec.job_at(board, variant);
        chart(Jobs { request: &self.spec.request(0), variants: self.spec.variant_count(), job })
    }
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").field("folder", &self.folder.0.path()).finish_non_exhaustive()
    }
}
