//! What a shard still has to do.

use std::sync::Arc;

use turanga_core::{Result, Steps};
use turanga_run::{Estimate, Method, Plan, Question, Runner, Settings};
use turanga_store::Store;

use crate::folder::{Folder, Index};
use crate::shard::WorkItem;
use crate::{Job, Shard, Spec};

/// The jobs of one shard, less the rows that are saved.
pub struct Queue<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) items: Vec<WorkItem>,
    pub(crate) runner: Runner,
    pub(crate) verify: bool,
    index: Index,
}

/// The work that a shard still has to do on one job of a sweep.
#[derive(Clone, Debug)]
pub struct Pending {
    pub(crate) job: Job,
    pub(crate) share: Shard,
    /// `None` if the job asks for a shortest route and there is none.
    pub(crate) plan: Option<Plan>,
}

impl<'a> Queue<'a> {
    /// Reads what the folder holds. With no folder, nothing is done yet.
    pub fn new(spec: &'a Spec, shard: Shard, store: Option<Store>, settings: Settings) -> Result<Self> {
        let verify = settings.verify || spec.verifies();
        let checkpoint = store.clone().map(|store| Arc::new(store) as _);
        let runner = Runner::new(Settings { verify, machines: shard.count().into(), checkpoint, ..settings })?;
        let index = store.map(|store| Folder(store).index(verify)).transpose()?.unwrap_or_default();
        Ok(Self { spec, items: shard.items(spec)?, runner, verify, index })
    }

    /// Plans each job that is not done. One that is past a limit gives an error.
    pub fn into_pending(self) -> impl Iterator<Item = Result<Pending>> {
        (0..self.items.len()).filter_map(move |place| self.pending(self.items[place]).transpose())
    }

    pub(crate) fn pending(&self, WorkItem { job, share }: WorkItem) -> Result<Option<Pending>> {
        let Some(job) = self.index.remainder(self.spec.job(job)?)? else { return Ok(None) };
        let plan = self.plan(&job, share).map_err(|cause| cause.context(&job))?;
        // Only a stencil has bits to share. If this machine has a quicker method, the first share is the whole job.
        if plan.as_ref().is_some_and(|plan| plan.method() == Method::Stencil) {
            Ok(Some(Pending { job, share, plan }))
        } else {
            Ok((share.number() == 1).then_some(Pending { job, share: Shard::WHOLE, plan }))
        }
    }

    fn plan(&self, job: &Job, share: Shard) -> Result<Option<Plan>> {
        let steps = match &job.steps {
            Some(steps) => Some(steps.clone()),
            None => self.runner.distance(&job.problem)?.map(Steps::from),
        };
        let plan = if share == Shard::WHOLE { Runner::checked_plan } else { Runner::shared_plan };
        steps.map(|steps| plan(&self.runner, &job.problem, &Question::Table(steps))).transpose()
    }
}

impl Pending {
    /// The job, with only the steps that are missing.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// This shard's part of the job's moduli: [`Shard::WHOLE`] unless the job is split.
    pub fn share(&self) -> Shard {
        self.share
    }

    /// The estimate for the whole job, or `None` if the job asks for a shortest route and there is none.
    pub fn estimate(&self) -> Option<Estimate> {
        self.plan.as_ref().map(Plan::estimate)
    }

    /// The estimated time of this shard's part.
    pub fn seconds(&self) -> f64 {
        self.estimate().map_or(0.0, |estimate| estimate.seconds()) / f64::from(self.share.count())
    }

    /// About how many bytes this shard's part adds to the folder.
    pub fn disk_bytes(&self) -> f64 {
        const RECORD_BYTES: f64 = 420.0;
        const ROW_BYTES: f64 = 18.0;
        let Some(estimate) = self.estimate() else { return RECORD_BYTES };
        let rows = self.job.steps.as_ref().map_or(1, Steps::max_len) as f64;
        let figures = if self.job.problem.has_probability() { 3.0 } else { 1.0 };
        let saves_residues = matches!(estimate.method(), Method::Stencil | Method::Limbs)
            && (estimate.seconds() > 1.0 || self.share != Shard::WHOLE);
        let residues = if saves_residues { 1.1 * self.job.last_step() as f64 * estimate.digits() } else { 0.0 };
        (RECORD_BYTES + rows * ROW_BYTES + figures * estimate.total_digits() + residues) / f64::from(self.share.count())
    }
}
