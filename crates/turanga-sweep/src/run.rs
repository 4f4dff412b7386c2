//! Working through a backlog.

use rayon::prelude::*;
use turanga_core::Result;
use turanga_run::{Plan, Settings};

use crate::folder::Saver;
use crate::shard::Duty;
use crate::{Backlog, Folder, Shard, Spec, Task};

/// How a shard's jobs fared.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    /// Finished by the run.
    pub computed: usize,
    /// In need of nothing from it.
    pub reused: usize,
    /// Split, and waiting for other shards.
    pub waiting: usize,
}

/// Runs the jobs of a shard that the folder lacks. What was finished is on the disk on return, even with an error.
pub fn run(spec: &Spec, shard: Shard, folder: &Folder, settings: Settings) -> Result<Tally> {
    let _presence = folder.announce(shard);
    let backlog = Backlog::new(spec, shard, Some(folder), settings)?;
    backlog.runner.install(|| {
        let agenda = Agenda::new(&backlog)?;
        folder.adopt(spec)?;
        let mut run = Run { backlog: &backlog, folder, saver: folder.saver(spec, backlog.verify) };
        let tally = run.work_through(&agenda);
        run.saver.finish().and(tally)
    })
}

/// The duties that are not done, by what they take.
#[derive(Default)]
struct Agenda {
    routeless: Vec<Duty>,
    whole: Vec<Duty>,
    /// The sum of the whole jobs' [`Plan::weight`]s.
    weight: f64,
    split: Vec<Duty>,
}

impl Agenda {
    /// Plans everything ahead, so that a job past a limit is refused now and not days later.
    /// The plans are not kept, since there may be millions.
    fn new(backlog: &Backlog<'_>) -> Result<Self> {
        const PLANNED_AT_ONCE: usize = 1024;
        let mut agenda = Self::default();
        // The last board is the likeliest to be refused.
        backlog.duties.last().map(|&duty| backlog.task(duty)).transpose()?;
        for duties in backlog.duties.chunks(PLANNED_AT_ONCE) {
            let tasks: Vec<_> = duties.par_iter().map(|&duty| backlog.task(duty)).collect::<Result<_>>()?;
            for (&duty, task) in duties.iter().zip(tasks) {
                match task {
                    None => {}
                    Some(Task { plan: None, .. }) => agenda.routeless.push(duty),
                    Some(Task { plan: Some(plan), share: Shard::WHOLE, .. }) => agenda.add_whole(duty, &plan),
                    Some(_) => agenda.split.push(duty),
                }
            }
        }
        Ok(agenda)
    }

    fn add_whole(&mut self, duty: Duty, plan: &Plan) {
        self.weight += plan.weight();
        self.whole.push(Duty { share: Shard::WHOLE, ..duty });
    }
}

struct Run<'a> {
    backlog: &'a Backlog<'a>,
    folder: &'a Folder,
    saver: Saver,
}

impl Run<'_> {
    fn work_through(&mut self, Agenda { routeless, whole, weight, split }: &Agenda) -> Result<Tally> {
        for duty in routeless {
            self.saver.save_no_route(&self.backlog.spec.job(duty.job)?.problem)?;
        }
        self.run_whole(whole, *weight)?;
        let mut waiting = 0;
        for &duty in split {
            waiting += usize::from(!self.run_share(duty)?);
        }
        let undone = routeless.len() + whole.len() + split.len();
        Ok(Tally { computed: undone - waiting, reused: self.backlog.duties.len() - undone, waiting })
    }

    fn run_whole(&mut self, duties: &[Duty], weight: f64) -> Result<()> {
        let (backlog, mut planning) = (self.backlog, Ok(()));
        let tasks = duties.iter().map_while(|&duty| backlog.task(duty).map_err(|cause| planning = Err(cause)).ok());
        for (table, duty) in backlog.runner.tables(tasks.filter_map(|task| task?.plan), weight).zip(duties) {
            self.saver.save(table?).or_else(|cause| Err(backlog.spec.job(duty.job)?.blame(cause)))?;
        }
        planning
    }

    /// Whoever saves the last share of a job recombines it. Says whether that happened here.
    fn run_share(&mut self, duty: Duty) -> Result<bool> {
        let Some(Task { job, share, plan: Some(plan) }) = self.backlog.task(duty)? else { return Ok(false) };
        self.backlog.runner.compute_share(&plan, (share.number() - 1).into(), share.count().into())?;
        let is_last = self.folder.finish_share(&plan, share)?;
        if is_last {
            self.saver.save(self.backlog.runner.table(plan)?).map_err(|cause| job.blame(cause))?;
        }
        Ok(is_last)
    }
}
