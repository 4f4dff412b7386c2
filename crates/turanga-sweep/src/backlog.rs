//! What a shard still has to do.

use std::sync::Arc;

use turanga_core::Result;
use turanga_run::{Checkpoint, Method, Plan, Runner, Settings};

use crate::shard::Duty;
use crate::{CheckpointDir, Folder, Job, Results, Shard, Spec};

/// The jobs of one shard, less the rows that are saved.
pub struct Backlog<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) duties: Vec<Duty>,
    pub(crate) runner: Runner,
    pub(crate) verify: bool,
    results: Results,
}

/// What is left of one job.
pub struct Task {
    /// The job, with only the steps that are missing.
    pub job: Job,
    /// This shard's part of the job's bits.
    pub share: Shard,
    /// `None` if the job asks for a shortest route and there is none.
    pub plan: Option<Plan>,
}

impl<'a> Backlog<'a> {
    /// Reads what the folder holds. With no folder, nothing is done yet.
    pub fn new(spec: &'a Spec, shard: Shard, folder: Option<&Folder>, settings: Settings) -> Result<Self> {
        let verify = settings.verify || spec.verifies();
        let checkpoint = folder.map(|folder| Arc::new(CheckpointDir(folder.clone())) as Arc<dyn Checkpoint>);
        let runner = Runner::new(Settings { verify, machines: shard.count().into(), checkpoint, ..settings })?;
        let results = folder.map(|folder| folder.results(verify)).transpose()?.unwrap_or_default();
        Ok(Self { spec, duties: shard.duties(spec)?, runner, verify, results })
    }

    /// Plans each job that is not done. One that is past a limit gives an error.
    pub fn tasks(&self) -> impl Iterator<Item = Result<Task>> {
        self.duties.iter().filter_map(|&duty| self.task(duty).transpose())
    }

    pub(crate) fn task(&self, Duty { job, share }: Duty) -> Result<Option<Task>> {
        let Some(job) = self.results.remainder(self.spec.job(job)?)? else { return Ok(None) };
        let plan = self.plan(&job).map_err(|cause| job.blame(cause))?;
        // Only a stencil has bits to share. If this machine has a quicker method, the first share is the whole job.
        if plan.as_ref().is_some_and(|plan| plan.method() == Method::Stencil) {
            Ok(Some(Task { job, share, plan }))
        } else {
            Ok((share.number() == 1).then_some(Task { job, share: Shard::WHOLE, plan }))
        }
    }

    fn plan(&self, job: &Job) -> Result<Option<Plan>> {
        let steps = match &job.steps {
            Some(steps) => Some(steps.clone()),
            None => self.runner.shortest(&job.problem)?.map(Into::into),
        };
        steps.map(|steps| self.runner.plan(&job.problem, &steps)).transpose()
    }
}

impl Task {
    /// The estimated time on this machine.
    pub fn seconds(&self) -> f64 {
        self.plan.as_ref().map_or(0.0, Plan::seconds) / f64::from(self.share.count())
    }

    /// About how much it adds to the folder.
    pub fn disk_bytes(&self) -> f64 {
        const RECORD_BYTES: f64 = 420.0;
        const ROW_BYTES: f64 = 18.0;
        let Some(plan) = &self.plan else { return RECORD_BYTES };
        let (rows, last) = (plan.steps().max_len() as f64, plan.steps().last().unwrap_or(0) as f64);
        let figures = if plan.problem().has_probability() { 3.0 } else { 1.0 };
        let saves_residues = plan.method() == Method::Stencil && (plan.seconds() > 1.0 || self.share != Shard::WHOLE);
        let residues = if saves_residues { 1.1 * last * plan.max_digits() } else { 0.0 };
        (RECORD_BYTES + rows * ROW_BYTES + figures * plan.output_bytes() + residues) / f64::from(self.share.count())
    }
}
