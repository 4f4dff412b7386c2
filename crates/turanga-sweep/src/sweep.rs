//! Running the jobs that a folder still lacks.

use std::sync::Arc;

use turanga_core::Result;
use turanga_run::{Method, Plan, Runner, Settings};

use crate::folder::Saver;
use crate::shard::Duty;
use crate::{CheckpointDir, Folder, Job, Results, Shard, Spec};

/// One shard of a spec, with the folder for its results.
pub struct Sweep<'a> {
    spec: &'a Spec,
    shard: Shard,
    folder: Folder,
    results: Results,
    runner: Runner,
    verify: bool,
}

/// What a shard still has to do for one job.
pub struct Task {
    /// The job, with only the steps that are missing.
    pub job: Job,
    /// This shard's part of the job's bits.
    pub share: Shard,
    /// `None` if the job asks for a shortest route and there is none.
    pub plan: Option<Plan>,
}

/// How a shard's jobs fared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    /// Done before the run.
    pub reused: usize,
    /// Finished by the run.
    pub computed: usize,
    /// Split jobs that wait for other shards.
    pub waiting: usize,
}

impl<'a> Sweep<'a> {
    /// Reads what the folder holds. Long jobs will keep their moduli there too.
    pub fn new(spec: &'a Spec, shard: Shard, folder: Folder, settings: Settings) -> Result<Self> {
        let verify = settings.verify || spec.verifies();
        let checkpoint = Arc::new(CheckpointDir(folder.clone()));
        let runner =
            Runner::new(Settings { verify, machines: shard.count().into(), checkpoint: Some(checkpoint), ..settings })?;
        Ok(Self { spec, shard, results: folder.results(verify)?, folder, runner, verify })
    }

    /// What [`Sweep::run`] would do.
    pub fn tasks(&self) -> Result<impl Iterator<Item = Result<Task>>> {
        Ok(self.shard.duties(self.spec)?.into_iter().filter_map(|duty| self.task(duty).transpose()))
    }

    /// Runs every task. Whatever was finished is on the disk when this returns, even with an error.
    pub fn run(&self) -> Result<Outcome> {
        self.runner.install(|| {
            let agenda = self.agenda()?;
            self.folder.adopt(self.spec)?;
            let _presence = self.folder.announce(self.shard);
            let mut saver = self.folder.saver(self.spec, self.verify);
            let outcome = self.work_through(&agenda, &mut saver);
            saver.finish().and(outcome)
        })
    }

    fn task(&self, Duty { job, share }: Duty) -> Result<Option<Task>> {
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

    /// Plans everything once ahead, so that a job past a limit is refused now and not days later.
    /// The plans are not kept, since there may be millions.
    fn agenda(&self) -> Result<Agenda> {
        let mut agenda = Agenda::default();
        for duty in self.shard.duties(self.spec)? {
            match self.task(duty)? {
                None => agenda.reused += 1,
                Some(Task { plan: None, .. }) => agenda.routeless.push(duty),
                Some(Task { plan: Some(plan), share: Shard::WHOLE, .. }) => {
                    agenda.weight += plan.weight();
                    agenda.whole.push(duty);
                }
                Some(_) => agenda.split.push(duty),
            }
        }
        Ok(agenda)
    }

    fn work_through(&self, agenda: &Agenda, saver: &mut Saver) -> Result<Outcome> {
        for duty in &agenda.routeless {
            saver.save_no_route(&self.spec.job(duty.job)?.problem)?;
        }
        self.run_whole(&agenda.whole, agenda.weight, saver)?;
        let mut outcome =
            Outcome { reused: agenda.reused, computed: agenda.routeless.len() + agenda.whole.len(), waiting: 0 };
        for &duty in &agenda.split {
            if self.run_share(duty, saver)? {
                outcome.computed += 1;
            } else {
                outcome.waiting += 1;
            }
        }
        Ok(outcome)
    }

    fn run_whole(&self, duties: &[Duty], weight: f64, saver: &mut Saver) -> Result<()> {
        let mut planning = Ok(());
        let tasks = duties.iter().map_while(|&duty| self.task(duty).map_err(|cause| planning = Err(cause)).ok());
        let plans = tasks.filter_map(|task| task?.plan);
        for (table, duty) in self.runner.tables(plans, weight).zip(duties) {
            saver.save(table?).or_else(|cause| Err(self.spec.job(duty.job)?.blame(cause)))?;
        }
        planning
    }

    /// Whoever saves the last share of a job recombines it. Says whether that happened here.
    fn run_share(&self, duty: Duty, saver: &mut Saver) -> Result<bool> {
        let Some(Task { job, share, plan: Some(plan) }) = self.task(duty)? else { return Ok(false) };
        self.runner.compute_share(&plan, (share.number() - 1).into(), share.count().into())?;
        let is_last = self.folder.finish_share(&plan, share)?;
        if is_last {
            saver.save(self.runner.table(plan)?).map_err(|cause| job.blame(cause))?;
        }
        Ok(is_last)
    }
}

/// A shard's duties, by what they take.
#[derive(Default)]
struct Agenda {
    reused: usize,
    routeless: Vec<Duty>,
    whole: Vec<Duty>,
    /// The sum of the whole jobs' [`Plan::weight`]s.
    weight: f64,
    split: Vec<Duty>,
}
