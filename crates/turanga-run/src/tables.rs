//! Many tables in a row, the small ones side by side.

use std::iter::Peekable;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use rayon::prelude::*;
use turanga_core::Result;
use turanga_core::task::Tracker;

use crate::machine::Machine;
use crate::run::{run, settle};
use crate::{Estimate, Method, Plan, Table, plan};

/// Jobs run side by side while together they stay within these limits, so that results still come in a steady stream.
const BUNDLE_SECONDS: f64 = 0.05;
const BUNDLE_JOBS: usize = 1024;
const BUNDLE_BYTES: f64 = 32e6;
/// A GPU takes this many times as much to be kept busy.
const GPU_BUNDLE_FACTOR: f64 = 20.0;

/// The tables of some plans, in order. It ends after an error.
pub struct Tables<I: Iterator> {
    machine: Arc<Machine>,
    tracker: Arc<Tracker>,
    total: Estimate,
    /// `None` after an error.
    plans: Option<Peekable<I>>,
    ready: std::vec::IntoIter<Table>,
    /// The next bundle, which keeps a GPU at work while the caller reads this one.
    ahead: Option<JoinHandle<Result<Vec<Table>>>>,
}

/// Jobs that run side by side.
struct Bundle {
    machine: Arc<Machine>,
    tracker: Arc<Tracker>,
    plans: Vec<Result<Plan>>,
    total_work: f64,
}

impl Bundle {
    fn run(self) -> Result<Vec<Table>> {
        let Self { machine, tracker, plans, total_work } = self;
        machine.install(|| {
            // Limbs may have been chosen before a GPU was found.
            let updated = |plan: Plan| match plan.method() == Method::Limbs && machine.engines.has_hardware_gpu() {
                true => plan::plan(&machine, &plan.problem, &plan.question, plan.known),
                false => Ok(plan),
            };
            let plans =
                plans.into_iter().map(|plan| settle(&machine, updated(plan?)?, &tracker)).collect::<Result<_>>()?;
            let outcomes = run(&machine, plans, &tracker, total_work)?.into_par_iter();
            outcomes.map(|outcome| Table::new(machine.clone(), tracker.clone(), outcome)).collect()
        })
    }
}

impl<I: Iterator<Item = Result<Plan>>> Tables<I> {
    pub(crate) fn new(machine: Arc<Machine>, plans: I, total: Estimate) -> Self {
        let tracker = Arc::new(Tracker::new(machine.settings.progress.clone(), total.work));
        Self { machine, tracker, total, plans: Some(plans.peekable()), ready: Default::default(), ahead: None }
    }

    fn next_bundle(&mut self) -> Option<Bundle> {
        let (machine, tracker, work) = (self.machine.clone(), self.tracker.clone(), self.total.work);
        let factor = if machine.engines.has_hardware_gpu() { GPU_BUNDLE_FACTOR } else { 1.0 };
        let most_bytes = (BUNDLE_BYTES * factor).min(machine.settings.memory_limit() / 8.0);
        let (mut seconds, mut bytes, mut jobs) = (0.0, 0.0, 0);
        let mut fits = |plan: &Result<Plan>| {
            jobs += 1;
            let Ok(plan) = plan else { return jobs == 1 };
            (seconds, bytes) = (
                seconds + plan.cost.work() + plan.cost.classes,
                bytes + Table::held_bytes(plan) + if plan.method() == Method::Limbs { plan.cost.bytes } else { 0.0 },
            );
            jobs == 1 || seconds <= BUNDLE_SECONDS * factor && bytes <= most_bytes && jobs <= BUNDLE_JOBS
        };
        let plans = self.plans.as_mut()?;
        let bundle = Vec::from_iter(std::iter::from_fn(|| plans.next_if(&mut fits)));
        (!bundle.is_empty()).then_some(Bundle { machine, tracker, plans: bundle, total_work: work })
    }

    fn advance(&mut self) -> Option<Result<()>> {
        let tables = match self.ahead.take() {
            Some(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            None => self.next_bundle()?.run(),
        };
        Some(tables.inspect_err(|_| self.plans = None).map(|tables| {
            self.ready = tables.into_iter();
            if self.machine.engines.has_hardware_gpu()
                && 2.0 * self.total.bytes() < self.machine.settings.memory_limit()
            {
                self.ahead = self.next_bundle().map(|bundle| thread::spawn(|| bundle.run()));
            }
        }))
    }
}

impl<I: Iterator<Item = Result<Plan>>> Iterator for Tables<I> {
    type Item = Result<Table>;

    fn next(&mut self) -> Option<Result<Table>> {
        if self.ready.len() == 0
            && let Err(cause) = self.advance()?
        {
            return Some(Err(cause));
        }
        let mut table = self.ready.next()?;
        table.is_last = self.ready.len() == 0 && self.ahead.is_none() && self.plans.as_mut()?.peek().is_none();
        Some(Ok(table))
    }
}

impl<I: Iterator> Drop for Tables<I> {
    fn drop(&mut self) {
        if let Some(thread) = self.ahead.take() {
            self.tracker.cancel();
            _ = thread.join();
        }
    }
}
