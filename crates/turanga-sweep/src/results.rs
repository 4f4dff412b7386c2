//! Reading a sweep's folder.

use std::fmt;

use turanga_core::{Result, StepsRule, bail};
use turanga_draw::Chart;
use turanga_run::{Row, Settings};
use turanga_store::Store;

use crate::folder::{Folder, Index};
use crate::{Job, Spec, plot};

/// What a sweep's folder held when it was opened. The rows stay on the disk until they are asked for.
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
    /// The spec that was last run there.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The jobs that lack rows, each with only the steps that are missing.
    pub fn missing(&self) -> impl Iterator<Item = Result<Job>> {
        self.spec.jobs().filter_map(|job| job.and_then(|job| self.index.remainder(job)).transpose())
    }

    /// The runs that are at work in the folder now, in words.
    pub fn runs(&self) -> Result<Vec<String>> {
        self.folder.runs()
    }

    /// The saved rows of a job, in order.
    pub fn rows<'a>(&'a self, job: &'a Job) -> impl Iterator<Item = Result<Row<Option<u64>>>> + 'a {
        self.index.rows(job)
    }

    /// Charts of the growth rate against the size of the board, and of its gap to the number of moves. The rates are
    /// computed for them, so no job need be done. `None` if no board has a rate, as no unbounded one does.
    pub fn growth_svg(&self) -> Result<Option<String>> {
        self.check_steps()?;
        let charts = plot::growth_charts(&self.spec, &self.settings)?;
        Ok((!charts.is_empty()).then(|| Chart::stacked_svg(&charts)))
    }

    /// A chart of the counts, divided by moves^t, against the steps t. `None` if none is exact and positive.
    pub fn counts_svg(&self) -> Result<Option<String>> {
        self.check_steps()?;
        let chart = plot::counts_chart(&self.spec, &self.index)?;
        Ok((!chart.series.is_empty()).then(|| chart.svg()))
    }

    fn check_steps(&self) -> Result<()> {
        if *self.spec.steps() == StepsRule::Any {
            bail!(InvalidInput, "a total over all lengths has no steps to chart; export it as a table");
        }
        Ok(())
    }
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").field("folder", &self.folder.0.path()).finish_non_exhaustive()
    }
}
