//! The entry point: from plans to tables.

use std::sync::Arc;

use rayon::prelude::*;
use turanga_core::{ClassBudget, Classes, Engine, Problem, Result, Steps, bail, shortest_length};
use turanga_recurrence::{Recurrence, Terms};

use crate::audit::{Audit, Matrix};
use crate::checkpoint::Makers;
use crate::cost::Bound;
use crate::demand::{Demand, Need, Work};
use crate::derive::{Derivation, geometric};
use crate::limits::{excess, strain};
use crate::machine::{GpuUse, Machine};
use crate::plan::{Route, can_find_classes};
use crate::progress::Tracker;
use crate::residues::Residues;
use crate::schedule::gather;
use crate::table::{Source, explain};
use crate::{Backend, Gpu, Level, Map, Plan, Settings, Table};

/// Jobs run side by side while together they stay within these limits, so that results still come in a steady stream.
const BUNDLE_SECONDS: f64 = 0.05;
const BUNDLE_JOBS: usize = 1024;
const BUNDLE_BYTES: f64 = 32e6;
/// A GPU takes this many times as much to be kept busy.
const GPU_BUNDLE_FACTOR: f64 = 20.0;

/// Plans jobs and runs them. Clones share threads and devices.
#[derive(Clone)]
pub struct Runner(Arc<Machine>);

impl Runner {
    /// It opens no device until a job needs one.
    pub fn new(settings: Settings) -> Result<Self> {
        Machine::new(settings).map(Arc::new).map(Self)
    }

    /// Runs on these engines in place of the machine's own.
    pub fn with_engines(settings: Settings, cpu: Arc<dyn Engine>, gpus: Vec<Gpu>) -> Result<Self> {
        Ok(Self(Arc::new(Machine::new(settings)?.with_engines(cpu, gpus))))
    }

    /// Runs `work` on this runner's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// The adapters that the `gpu` backend would use.
    pub fn adapters(&self) -> Vec<&turanga_gpu::Adapter> {
        self.0.chosen_adapters()
    }

    /// Picks a method, or refuses a job that is past the limits of memory or time.
    pub fn plan(&self, problem: &Problem, steps: &Steps) -> Result<Plan> {
        self.install(|| Plan::new(&self.0, problem, steps))
    }

    /// The length of a shortest route, or `None` if the end cannot be reached.
    pub fn shortest(&self, problem: &Problem) -> Result<Option<u64>> {
        shortest_length(problem)
    }

    /// Runs one plan.
    pub fn table(&self, plan: Plan) -> Result<Table> {
        let weight = plan.weight();
        let tracker = Arc::new(Tracker::new(self.0.settings.progress.clone(), weight));
        let mut table = self.install(|| self.run_bundle(vec![plan], &tracker, weight))?.remove(0);
        table.is_last = true;
        Ok(table)
    }

    /// Runs plans in order, small ones side by side, and ends after an error. `total_weight` is the sum of their
    /// [`Plan::weight`]s, or an estimate of it: it scales the progress, and decides whether GPUs are worth starting.
    pub fn tables<I: IntoIterator<Item = Plan>>(
        &self,
        plans: I,
        total_weight: f64,
    ) -> impl Iterator<Item = Result<Table>> + use<I> {
        let tracker = Arc::new(Tracker::new(self.0.settings.progress.clone(), total_weight));
        let (runner, mut plans, mut failed) = (self.clone(), plans.into_iter().peekable(), false);
        let bundles = std::iter::from_fn(move || {
            let first = plans.next().filter(|_| !failed)?;
            let factor = if runner.0.gpu_use(total_weight) == GpuUse::Hardware { GPU_BUNDLE_FACTOR } else { 1.0 };
            let (mut seconds, mut memory, mut bundle) = (first.weight(), first.held_bytes(), vec![first]);
            let mut fits = |plan: &Plan| {
                (seconds, memory) = (seconds + plan.weight(), memory + plan.held_bytes());
                seconds <= BUNDLE_SECONDS * factor && memory <= (BUNDLE_BYTES * factor).min(runner.0.memory() / 4.0)
            };
            bundle.extend(std::iter::from_fn(|| plans.next_if(&mut fits)).take(BUNDLE_JOBS - 1));
            Some(match runner.install(|| runner.run_bundle(bundle, &tracker, total_weight)) {
                Ok(tables) => tables.into_iter().map(Ok).collect(),
                Err(cause) => {
                    failed = true;
                    vec![Err(cause)]
                }
            })
        });
        bundles.flatten()
    }

    /// Computes share `index`, from 0, of `of` shares of a job's moduli, and saves it in the checkpoint. Once all the
    /// shares are there, the job has only to be recombined. The plan's method must be the stencil.
    pub fn compute_share(&self, plan: &Plan, index: u64, of: u64) -> Result<()> {
        let (Some(mut demand), true) = (demand(plan, 1), self.0.settings.checkpoint.is_some() && index < of) else {
            bail!(InvalidInput, "only a stencil with a checkpoint can be split into shares");
        };
        match demand.need {
            Need::Bits(bits) => demand.need = Need::Share { bits, index, of },
            // One modulus cannot be split, so it falls to the first share.
            _ if index > 0 => return Ok(()),
            _ => {}
        }
        let seconds = plan.cost.stencil_on_cpu / of as f64;
        let tracker = Tracker::new(self.0.settings.progress.clone(), seconds);
        let crews = self.0.crews(seconds)?;
        let share =
            || Demand { keep: demand.keep, ..Demand::new(demand.work, demand.need, seconds / crews.len() as f64) };
        self.install(|| crews.iter().try_for_each(|crew| gather(&self.0, crew, &mut [share()], &tracker)))
    }

    /// The shortest recurrence of the problem's counts, proven.
    pub fn recurrence(&self, problem: &Problem) -> Result<Recurrence> {
        if problem.modulus().is_some() || problem.has_probability() {
            bail!(InvalidInput, "a recurrence is that of the exact counts; drop the modulus and the probability");
        }
        self.install(|| {
            let derivation = |order| {
                let derivation = Derivation::priced(&self.0, problem, order)?;
                if strain(&self.0, derivation.cost, 0.0) > 1.0 {
                    let excess = excess(&self.0, derivation.cost, 0.0);
                    bail!(TooLarge, "a recurrence of order up to {order} {excess}; try a smaller board");
                }
                Ok(derivation)
            };
            // A refusal should not wait for the classes of a huge board.
            let budget = ClassBudget::new(problem)?;
            if !can_find_classes(budget, f64::INFINITY) {
                derivation(budget.orbits as usize)?;
            }
            let classes = Classes::new(problem)?;
            let derivation = derivation(classes.reachable())?;
            let tracker = Tracker::new(self.0.settings.progress.clone(), derivation.cost.tracked());
            let (recurrence, _) = derivation.run(&self.0, &tracker)?;
            if self.0.settings.verify {
                Audit::new(&recurrence, &Matrix::Classes(&classes), problem.is_cumulative(), None, &tracker)?;
            }
            tracker.finish();
            Ok(recurrence)
        })
    }

    /// The count on every square after `steps`.
    pub fn map(&self, problem: &Problem, steps: u64) -> Result<Map> {
        self.install(|| Map::new(&self.0, problem, steps))
    }

    fn run_bundle(&self, plans: Vec<Plan>, tracker: &Arc<Tracker>, total_weight: f64) -> Result<Vec<Table>> {
        let mut runs: Vec<Vec<Residues>> = plans.iter().map(|_| Vec::new()).collect();
        let by_stencil: Vec<usize> =
            (0..plans.len()).filter(|&job| matches!(plans[job].route, Route::Stencil(_))).collect();
        if !by_stencil.is_empty() || self.0.settings.backend == Backend::Gpu {
            let crews = self.0.crews(total_weight)?;
            for crew in &crews {
                let mut demands: Vec<_> = plans.iter().filter_map(|plan| demand(plan, crews.len())).collect();
                gather(&self.0, crew, &mut demands, tracker)?;
                for (&job, demand) in by_stencil.iter().zip(demands) {
                    runs[job].push(Residues::new(demand.have, demand.need));
                }
            }
        }
        let table = |(plan, runs): (Plan, Vec<Residues>)| {
            let (source, makers) = self.source(&plan, runs, tracker)?;
            let mut table = Table::new(self.0.clone(), tracker.clone(), plan, source, makers);
            for (engine, device) in table.engines() {
                self.0.note(Level::Detail, || format!("ran on the {engine} engine ({device})"));
            }
            table.refill();
            Ok(table)
        };
        plans.into_par_iter().zip(runs).map(table).collect()
    }

    fn source(&self, plan: &Plan, runs: Vec<Residues>, tracker: &Tracker) -> Result<(Source, Makers)> {
        let problem = &plan.problem;
        let found;
        let (matrix, (recurrence, makers)) = match &plan.route {
            Route::Stencil(_) => {
                let makers = runs.iter().flat_map(Residues::makers).collect();
                return Ok((Source::Residues(runs), makers));
            }
            &Route::ClosedForm { starts, moves } => {
                (Matrix::Free { starts, moves }, (geometric(starts, moves, problem.is_cumulative())?, Makers::new()))
            }
            Route::Recurrence(classes) => {
                found = classes.clone().map_or_else(|| Classes::new(problem).map(Arc::new), Ok)?;
                (
                    Matrix::Classes(&found),
                    Derivation::priced(&self.0, problem, found.reachable())?.run(&self.0, tracker)?,
                )
            }
        };
        let terms = problem
            .modulus()
            .map_or_else(|| Ok(Terms::exact(&recurrence)), |modulus| Terms::modulo(&recurrence, modulus));
        let audit =
            || Audit::new(&recurrence, &matrix, problem.is_cumulative(), problem.modulus(), tracker).map(Box::new);
        Ok((Source::Terms(Box::new(terms.map_err(explain)?), self.0.settings.verify.then(audit).transpose()?), makers))
    }
}

/// What one of so many crews has to gather for a plan, if its method is the stencil.
fn demand(plan: &Plan, crews: usize) -> Option<Demand<'_>> {
    let (Route::Stencil(stencils), problem, last) = (&plan.route, &plan.problem, plan.rows.last) else { return None };
    let (work, need) = (Work::Counts { problem, stencils, last }, Bound::new(problem).need(problem, last));
    Some(Demand { keep: Some(&plan.steps), ..Demand::new(work, need, plan.cost.stencil_on_cpu / crews as f64) })
}
