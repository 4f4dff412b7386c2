//! Working through a queue.

use std::path::Path;

use turanga_core::text::format_bytes;
use turanga_core::{Result, bail, error};
use turanga_run::{Plan, PlannedAhead, Settings, check_total_time};
use turanga_store::Store;

use crate::folder::{Folder, Saver};
use crate::shard::WorkItem;
use crate::{Pending, Queue, Shard, Spec};

/// How many of a shard's jobs a run computed, reused or left waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The jobs that this run finished.
    pub computed: usize,
    /// The jobs that needed no work from this run.
    pub reused: usize,
    /// The jobs that are split among shards, and wait for the others.
    pub waiting: usize,
}

/// Runs the jobs of a shard that the folder lacks. What was finished is on the disk on return, even with an error.
pub fn run(spec: &Spec, shard: Shard, path: &Path, settings: Settings) -> Result<Summary> {
    let folder = Folder(Store::create(path, settings.notes.clone())?);
    let _lock = folder.announce(shard);
    let queue = Queue::new(spec, shard, Some(folder.0.clone()), settings.clone())?;
    queue.runner.install(|| {
        let undone = Undone::find(&queue, path)?;
        if !undone.split.is_empty() {
            settings.task().note_if_long(undone.seconds);
        }
        folder.set_spec(spec)?;
        let mut run = Run { queue: &queue, folder: &folder, saver: folder.saver(spec, queue.verify) };
        let summary = run.work_through(undone);
        run.saver.finish().and(summary)
    })
}

/// The work items that are not done, by what they take.
#[derive(Default)]
struct Undone {
    without_route: Vec<WorkItem>,
    whole: Vec<WorkItem>,
    /// Of the whole jobs.
    plans: PlannedAhead,
    split: Vec<WorkItem>,
    seconds: f64,
    disk_bytes: f64,
}

impl Undone {
    /// Refuses as soon as the total is past the limit of time, or the free space at `folder`.
    fn find(queue: &Queue<'_>, folder: &Path) -> Result<Self> {
        // A file system that does not say is given the benefit of the doubt.
        let mut undone = Self::default();
        let free = fs4::available_space(folder).map_or(f64::INFINITY, |free| free as f64);
        let add = |(item, pending): (WorkItem, Option<Pending>)| {
            pending.map_or(Ok(()), |pending| undone.add(item, pending, free))
        };
        queue.runner.plan_ahead(queue.items.iter().copied(), |item| Ok((item, queue.pending(item)?)), add)?;
        Ok(undone)
    }

    fn add(&mut self, item: WorkItem, pending: Pending, free_bytes: f64) -> Result<()> {
        self.seconds += pending.seconds();
        self.disk_bytes += pending.disk_bytes();
        match pending {
            Pending { plan: None, .. } => self.without_route.push(item),
            Pending { plan: Some(plan), share: Shard::WHOLE, .. } => {
                self.plans.add(item.job, plan);
                self.whole.push(WorkItem { share: Shard::WHOLE, ..item });
            }
            _ => self.split.push(item),
        }
        let jobs = self.without_route.len() + self.whole.len() + self.split.len();
        if self.disk_bytes > free_bytes {
            let bytes = format_bytes(self.disk_bytes);
            let free = format_bytes(free_bytes);
            bail!(
                TooLarge,
                "the first {jobs} of the jobs would take {bytes} of disk, and {free} is free; ask for fewer rows, or use another disk"
            );
        }
        check_total_time(jobs, self.seconds)
    }
}

struct Run<'a> {
    queue: &'a Queue<'a>,
    folder: &'a Folder,
    saver: Saver,
}

impl Run<'_> {
    fn work_through(&mut self, Undone { without_route, whole, plans, split, .. }: Undone) -> Result<Summary> {
        for item in &without_route {
            self.saver.save_no_route(&self.queue.spec.job(item.job)?.problem)?;
        }
        self.run_whole(&whole, plans)?;
        let mut waiting = 0;
        for &item in &split {
            waiting += usize::from(!self.run_share(item)?);
        }
        let undone = without_route.len() + whole.len() + split.len();
        Ok(Summary { computed: undone - waiting, reused: self.queue.items.len() - undone, waiting })
    }

    fn run_whole(&mut self, items: &[WorkItem], mut planned: PlannedAhead) -> Result<()> {
        let queue = self.queue;
        let total = planned.total();
        let again = |item: WorkItem| -> Result<Plan> {
            let plan = queue.pending(item)?.and_then(|pending| pending.plan);
            plan.ok_or_else(|| error!(Mismatch, "a job was planned in two ways; run the sweep again"))
        };
        let plans = items.iter().map(|&item| planned.take(item.job).map_or_else(|| again(item), Ok));
        for (table, item) in queue.runner.tables(plans, total).zip(items) {
            self.saver.save(table?).or_else(|cause| Err(cause.context(queue.spec.job(item.job)?)))?;
        }
        Ok(())
    }

    /// Whoever saves the last share of a job recombines it. Says whether that happened here.
    fn run_share(&mut self, item: WorkItem) -> Result<bool> {
        let Some(Pending { job, share, plan: Some(plan) }) = self.queue.pending(item)? else { return Ok(false) };
        self.queue.runner.compute_share(&plan, (share.number() - 1).into(), share.count().into())?;
        let is_last = self.folder.finish_share(&job, share)?;
        if is_last {
            self.saver.save(self.queue.runner.table(plan)?).map_err(|cause| cause.context(&job))?;
        }
        Ok(is_last)
    }
}
