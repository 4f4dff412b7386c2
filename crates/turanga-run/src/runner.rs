//! The entry point: from questions to plans, and from plans to answers.

use std::sync::Arc;

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::task::Tracker;
use turanga_core::{Engine, Facts, Problem, Result, bail};
use turanga_recurrence::Recurrence;

use crate::engines::{Engines, Worker};
use crate::gather::Gathering;
use crate::legal::{LegalWalk, Reading};
use crate::machine::Machine;
use crate::moduli::Moduli;
use crate::plan::{self, Known, Route};
use crate::residues::demand;
use crate::row::write_digits;
use crate::run::{Outcome, Values, run, settle};
use crate::walks::Walks;
use crate::{Estimate, Level, Map, Plan, Question, Row, Settings, Table, Tables};

/// Plans jobs and runs them. Clones share threads and devices.
#[derive(Clone)]
pub struct Runner(Arc<Machine>);

impl Runner {
    /// It opens no device until a job needs one.
    pub fn new(settings: Settings) -> Result<Self> {
        Machine::new(Engines::new(settings)?).map(Arc::new).map(Self)
    }

    /// Runs on these engines in place of the machine's own.
    pub fn with_engines(settings: Settings, cpu: Arc<dyn Engine>, gpus: Vec<Arc<Worker>>) -> Result<Self> {
        Machine::new(Engines::given(settings, cpu, gpus)).map(Arc::new).map(Self)
    }

    /// Runs `work` on this runner's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// Picks a method, or refuses a job that is past the limits of memory or time. It runs no engine.
    pub fn plan(&self, problem: &Problem, question: &Question) -> Result<Plan> {
        self.install(|| plan::plan(&self.0, problem, question, Known::default()))
    }

    /// A plan that is sure to be within the limits. Where only its first stage can tell, that is run, which is brief.
    pub fn checked_plan(&self, problem: &Problem, question: &Question) -> Result<Plan> {
        let plan = self.plan(problem, question)?;
        if plan.is_doubtful { self.install(|| settle(&self.0, plan, &Arc::default())) } else { Ok(plan) }
    }

    /// A checked plan for a job whose moduli are to be split into shares, if the stencil is its method.
    pub fn shared_plan(&self, problem: &Problem, question: &Question) -> Result<Plan> {
        let known = Known { is_shared: true, ..Known::default() };
        self.install(|| settle(&self.0, plan::plan(&self.0, problem, question, known)?, &Arc::default()))
    }

    /// Plans jobs ahead, so that one past a limit is refused now and not days later. `visit` sees each result in
    /// order, and keeps what it likes: there may be millions.
    pub fn plan_ahead<J: Send, T: Send>(
        &self,
        jobs: impl Iterator<Item = J> + Clone,
        plan: impl Fn(J) -> Result<T> + Send + Sync,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        const AT_ONCE: usize = 1024;
        // The last board is the likeliest to be refused.
        jobs.clone().skip(AT_ONCE).last().map(&plan).transpose()?;
        let mut jobs = jobs.peekable();
        while jobs.peek().is_some() {
            let some = Vec::from_iter(jobs.by_ref().take(AT_ONCE));
            let planned: Vec<_> = self.install(|| some.into_par_iter().with_min_len(8).map(&plan).collect());
            planned.into_iter().try_for_each(|planned| planned.and_then(&mut visit))?;
        }
        Ok(())
    }

    /// Runs plans of tables in order. `total` is the sum of their estimates.
    pub fn tables<I: Iterator<Item = Result<Plan>>>(
        &self,
        plans: I,
        total: Estimate,
    ) -> Tables<impl Iterator<Item = Result<Plan>> + use<I>> {
        let runner = self.clone();
        self.0.settings.task().note_if_long(total.seconds());
        Tables::new(self.0.clone(), plans.inspect(move |plan| plan.iter().for_each(|plan| runner.note(plan))), total)
    }

    /// Runs the plan of one table.
    pub fn table(&self, plan: Plan) -> Result<Table> {
        let mut table = self.answer(plan, |outcome, tracker| Table::new(self.0.clone(), tracker.clone(), outcome))?;
        table.is_last = true;
        Ok(table)
    }

    /// The length of the problem's shortest routes, or `None` if it has none.
    pub fn distance(&self, problem: &Problem) -> Result<Option<u64>> {
        Facts(problem).model().distance(&self.0.settings.task())
    }

    /// The shortest recurrence of the problem's counts, proven.
    pub fn recurrence(&self, problem: &Problem) -> Result<Recurrence> {
        self.answer(self.plan(problem, &Question::Recurrence)?, |outcome, tracker| {
            let Values::Recurrence(recurrence, _) = outcome.values else { unreachable!("no other method is tried") };
            tracker.finish();
            Ok(recurrence)
        })
    }

    /// The count on every square after `steps`.
    pub fn map(&self, problem: &Problem, steps: u64) -> Result<Map> {
        self.answer(self.plan(problem, &Question::Map(steps))?, |outcome, tracker| {
            let (seconds, mut map) = (outcome.plan.cost.legal_walk, Map::new(outcome)?);
            if LegalWalk::serves(problem) {
                let task = self.0.task(tracker, seconds);
                let walk = LegalWalk::new(&task, &self.0.settings, problem, steps, Reading::BySquare)?;
                map.legal.insert(walk).advance_squares(&task, steps)?;
            }
            tracker.finish();
            Ok(map)
        })
    }

    /// Computes share `index`, from 0, of `of` shares of a job's moduli, and saves it in the checkpoint. Once all the
    /// shares are there, the job has only to be recombined. The plan's method must be the stencil.
    pub fn compute_share(&self, plan: &Plan, index: u64, of: u64) -> Result<()> {
        let (Some(mut demand), true) = (demand(plan), self.0.settings.checkpoint.is_some() && index < of) else {
            bail!(InvalidInput, "only a stencil with a checkpoint can be split into shares");
        };
        match demand.moduli {
            Moduli::Primes { bits } => demand.moduli = Moduli::Share { bits, index, of },
            // One modulus cannot be split, so it falls to the first share.
            _ if index > 0 => return Ok(()),
            _ => {}
        }
        demand.seconds /= of as f64;
        self.note(plan);
        let tracker = self.tracker(demand.seconds);
        let pools = self.0.engines.pools(demand.seconds)?;
        self.install(|| Gathering::start(&self.0, pools, &[demand], &tracker)?.finish().map(drop))
    }

    /// Works out the digits of some rows on all the threads.
    pub fn write_digits(&self, rows: &[Row<Option<u64>>]) {
        write_digits(&self.0, rows);
    }

    /// The counts that the plan of a question about squares asks for.
    pub(crate) fn probe(&self, plan: Plan) -> Result<Vec<BigUint>> {
        self.answer(plan, |outcome, tracker| Ok(outcome.by_square().inspect(|_| tracker.finish())?.1))
    }

    /// What it was made with.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    fn answer<T: Send>(&self, plan: Plan, make: impl FnOnce(Outcome, &Arc<Tracker>) -> Result<T> + Send) -> Result<T> {
        self.install(|| {
            let plan = settle(&self.0, plan, &self.tracker(0.0))?;
            self.note(&plan);
            self.0.settings.task().note_if_long(plan.estimate().seconds());
            let work = plan.cost.work();
            let tracker = self.tracker(work);
            make(run(&self.0, vec![plan], &tracker, work)?.remove(0), &tracker)
        })
    }

    fn tracker(&self, seconds: f64) -> Arc<Tracker> {
        Arc::new(Tracker::new(self.0.settings.progress.clone(), seconds))
    }

    fn note(&self, plan: &Plan) {
        let note = || format!("{}: method {}, estimated at {}", plan.describe(), plan.method(), plan.estimate());
        self.0.settings.note(Level::Detail, note);
        if let Route::Stencil(walks) | Route::Limbs(walks) = &plan.route
            && walks.has_projection()
        {
            self.0.settings.note(Level::Detail, || self.projection_note(walks));
        }
    }

    fn projection_note(&self, walks: &Walks) -> String {
        let pools = self.0.engines.priced_pools(false);
        let mut engines = pools.iter().flat_map(|pool| pool.engines());
        match (engines.all(|engine| walks.is_projected_by(engine)), self.0.settings.verify) {
            (true, true) => {
                "both computations use the projection, since one without it would take too much time or memory"
            }
            (true, false) => "it uses the projection",
            (false, true) => "one computation does without the projection",
            (false, false) => "it does without the projection, which would be no quicker",
        }
        .into()
    }
}
