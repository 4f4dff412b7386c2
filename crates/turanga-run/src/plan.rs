//! Choosing a method, and refusing a job that no method can do.

use std::sync::Arc;

use turanga_core::text::{format_bytes, format_seconds, quantity};
use turanga_core::{ClassBudget, Classes, Facts, Problem, Result, Stencils, Steps, bail, error, free_growth};

use crate::cost::{Bound, Cost, Rows};
use crate::demand::Work;
use crate::derive::Derivation;
use crate::limits::{describe, excess, strain};
use crate::machine::{GpuUse, Machine};
use crate::progress::Tracker;
use crate::{Backend, Level, Method};

/// A stencil this quick is not worth a look at the alternatives.
const NEGLIGIBLE_SECONDS: f64 = 100e-6;
/// Verifying on two engines tests more than checking a recurrence does, and is worth this much longer a wait.
const VERIFY_PREFERENCE_SECONDS: f64 = 2.0;
/// The most that planning spends on finding classes or a growth rate, so that a refusal still comes at once.
const PLANNING_SECONDS: f64 = 0.3;
/// For each unit of [`ClassBudget::work`].
const CLASS_SECONDS: f64 = 60e-9;

/// A job that has been costed and found possible.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) problem: Problem,
    pub(crate) steps: Steps,
    pub(crate) route: Route,
    pub(crate) cost: Cost,
    pub(crate) rows: Rows,
    printing_seconds: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Route {
    ClosedForm {
        starts: u128,
        moves: u64,
    },
    Stencil(Arc<Stencils>),
    /// The classes, if planning has had to find them.
    Recurrence(Option<Arc<Classes>>),
}

impl Plan {
    /// What is to be counted.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The steps of the rows.
    pub fn steps(&self) -> &Steps {
        &self.steps
    }

    /// The method chosen.
    pub fn method(&self) -> Method {
        match self.route {
            Route::ClosedForm { .. } => Method::ClosedForm,
            Route::Stencil(_) => Method::Stencil,
            Route::Recurrence(_) => Method::Recurrence,
        }
    }

    /// The estimated time, printing included.
    pub fn seconds(&self) -> f64 {
        self.cost.seconds() + self.printing_seconds
    }

    /// The estimated peak of memory, in bytes.
    pub fn memory(&self) -> f64 {
        self.cost.memory
    }

    /// About how many digits all the counts have.
    pub fn output_bytes(&self) -> f64 {
        self.rows.count * (self.rows.mean_bits() * std::f64::consts::LOG10_2 + 1.0)
    }

    /// No count has more digits than about this.
    pub fn max_digits(&self) -> f64 {
        self.rows.modulus_bits.map_or(self.rows.exact_bits, |bits| bits as f64) * std::f64::consts::LOG10_2 + 1.0
    }

    /// Its share of a run's progress; see [`Runner::tables`](crate::Runner::tables).
    pub fn weight(&self) -> f64 {
        self.cost.tracked()
    }

    /// The bytes that its residues and first rows take while it waits to be read.
    pub(crate) fn held_bytes(&self) -> f64 {
        self.rows.count * (100.0 + self.rows.modulus_bits.map_or(self.rows.exact_bits, |bits| bits as f64) / 4.0)
    }

    pub(crate) fn new(machine: &Machine, problem: &Problem, steps: &Steps) -> Result<Self> {
        let rows = Rows::new(problem, steps);
        let planner = |gpu| Planner { machine, gpu, problem, steps, rows };
        let best = machine.priced(|gpu| planner(gpu).choose(), |plan| plan.cost.stencil_on_cpu);
        let plan = planner(GpuUse::None).approve(best)?;
        machine.note(Level::Detail, || {
            let (method, time, memory) = (plan.method(), format_seconds(plan.seconds()), format_bytes(plan.memory()));
            format!("{}: method {method}, estimated at {time} and {memory}", describe(problem, rows.last))
        });
        Ok(plan)
    }

    fn strain(&self, machine: &Machine) -> f64 {
        strain(machine, self.cost, self.printing_seconds)
    }
}

#[derive(Clone, Copy)]
struct Planner<'a> {
    machine: &'a Machine,
    gpu: GpuUse,
    problem: &'a Problem,
    steps: &'a Steps,
    rows: Rows,
}

impl Planner<'_> {
    fn choose(self) -> Result<Plan> {
        let settings = &self.machine.settings;
        match settings.method {
            Method::ClosedForm => self.closed_form().ok_or_else(|| {
                error!(
                    InvalidInput,
                    "there is no closed form: a wall or hole is in reach, or the end is fixed; use another method"
                )
            }),
            Method::Recurrence => self.recurrence(f64::INFINITY),
            Method::Auto if settings.backend == Backend::Auto => self.fastest(),
            Method::Auto | Method::Stencil => self.stencil(),
        }
    }

    fn approve(self, best: Result<Plan>) -> Result<Plan> {
        match best {
            Ok(plan) if plan.strain(self.machine) <= 1.0 => Ok(plan),
            Ok(plan) => self.refuse(&plan),
            Err(cause) if cause.kind() == turanga_core::ErrorKind::TooLarge => {
                bail!(
                    TooLarge,
                    "{}: {cause}{}; {}",
                    describe(self.problem, self.rows.last),
                    self.digits(self.rows),
                    self.remedy(false)
                )
            }
            Err(cause) => Err(cause),
        }
    }

    fn fastest(self) -> Result<Plan> {
        if let Some(plan) = self.closed_form() {
            return Ok(plan);
        }
        let preference = if self.machine.settings.verify { VERIFY_PREFERENCE_SECONDS } else { 0.0 };
        let stencil = self.stencil();
        let to_beat = match &stencil {
            Ok(plan) if plan.strain(self.machine) <= 1.0 => plan.cost.seconds() - preference,
            _ => f64::INFINITY,
        };
        if to_beat < NEGLIGIBLE_SECONDS {
            return stencil;
        }
        match (stencil, self.recurrence(to_beat)) {
            (Ok(stencil), Ok(recurrence)) => {
                let is_better = match recurrence.strain(self.machine) {
                    ..=1.0 => recurrence.cost.seconds() < to_beat,
                    strain => strain < stencil.strain(self.machine),
                };
                Ok(if is_better { recurrence } else { stencil })
            }
            (Err(_), Ok(plan)) | (Ok(plan), Err(_)) => Ok(plan),
            (Err(cause), Err(_)) => Err(cause),
        }
    }

    fn plan(self, route: Route, mut cost: Cost) -> Plan {
        let mut printed = self.rows;
        if self.problem.has_probability() {
            // The denominator is a power of the number of moves, however small the count is.
            printed.exact_bits += self.rows.last as f64 * (Facts(self.problem).moves() as f64).log2();
            cost.memory_pressure = cost.memory_pressure.max(printed.exact_bits / self.machine.memory());
        }
        let printing_seconds = printed.printing_seconds(self.machine.threads());
        Plan {
            problem: self.problem.clone(),
            steps: self.steps.clone(),
            route,
            cost,
            rows: self.rows,
            printing_seconds,
        }
    }

    fn closed_form(self) -> Option<Plan> {
        let (starts, moves) = free_growth(self.problem, self.rows.last)?;
        Some(self.plan(Route::ClosedForm { starts, moves }, Cost::default().with_terms(self.machine, 1, self.rows)))
    }

    fn stencil(self) -> Result<Plan> {
        let Self { machine, problem, rows, .. } = self;
        let stencils = Stencils::new(problem, rows.last)?;
        let work = Work::Counts { problem, stencils: &stencils, last: rows.last };
        let cost = Cost::by_stencil(machine, self.gpu, work, Bound::new(problem).need(problem, rows.last), rows)?;
        Ok(self.plan(Route::Stencil(Arc::new(stencils)), cost))
    }

    /// Orbits bound the order at no cost. The classes, which may be far fewer, are found if that is cheap beside
    /// the time `to_beat`.
    fn recurrence(self, to_beat: f64) -> Result<Plan> {
        let Self { machine, problem, rows, .. } = self;
        let budget = ClassBudget::new(problem)?;
        let finding = budget.work * CLASS_SECONDS;
        let classes = can_find_classes(budget, to_beat).then(|| Classes::new(problem)).transpose()?;
        let order = classes.as_ref().map_or(budget.orbits as usize, Classes::reachable);
        let derivation = Derivation::new(machine, self.gpu, problem, order)?;
        let deriving =
            Cost { derive: derivation.cost.derive + if classes.is_some() { 0.0 } else { finding }, ..derivation.cost };
        let classes = classes.map(Arc::new);
        let plan = self
            .plan(Route::Recurrence(classes.clone()), deriving.with_terms(machine, derivation.section_order(), rows));
        if plan.strain(machine) <= 1.0 || rows.modulus_bits.is_some() || deriving.seconds() > PLANNING_SECONDS {
            return Ok(plan);
        }
        // The bound on the counts' size may be far too high, as on a board where they do not grow at all.
        let recurrence = derivation.run(machine, &Tracker::new(None, 0.0))?.0;
        let polynomial_part = (recurrence.valid_from() as f64) * (rows.last as f64).log2().max(1.0);
        let exact_bits = rows.last as f64 * recurrence.growth().max(1.0).log2() + polynomial_part;
        let rows = Rows { exact_bits: exact_bits.min(rows.exact_bits), ..rows };
        let cost = deriving.with_terms(machine, recurrence.order() / recurrence.period(), rows);
        Ok(Self { rows, ..self }.plan(Route::Recurrence(classes), cost))
    }

    fn refuse<T>(self, plan: &Plan) -> Result<T> {
        let job = format!("{} by the {} method", describe(self.problem, self.rows.last), plan.method());
        let excess = excess(self.machine, plan.cost, plan.printing_seconds);
        bail!(TooLarge, "{job} {excess}{}; {}", self.digits(plan.rows), self.remedy(plan.method() == Method::Stencil))
    }

    fn digits(self, rows: Rows) -> String {
        let digits = quantity(rows.exact_bits * std::f64::consts::LOG10_2 + 1.0);
        let about = if rows.exact_bits < self.rows.exact_bits { "about" } else { "up to" };
        if rows.modulus_bits.is_some() { String::new() } else { format!(", and the count has {about} {digits} digits") }
    }

    fn remedy(self, can_shard: bool) -> String {
        let settings = &self.machine.settings;
        let mut ways = vec!["ask for fewer steps or a smaller board"];
        if self.rows.modulus_bits.is_none() && !self.problem.has_probability() {
            ways.push("count modulo a number with --mod");
        }
        if settings.method != Method::Auto || settings.backend != Backend::Auto {
            ways.push("leave the method and the backend on auto");
        }
        if settings.memory.is_some() {
            ways.push("raise --memory");
        }
        if can_shard && self.rows.modulus_bits.is_none() {
            ways.push("spread it over machines with `sweep run --shard`");
        }
        ways.join(", or ")
    }
}

pub(crate) fn can_find_classes(budget: ClassBudget, to_beat: f64) -> bool {
    // With nothing to beat the job may yet be refused, and that must not wait.
    budget.work * CLASS_SECONDS < if to_beat.is_finite() { to_beat / 20.0 } else { PLANNING_SECONDS }
}
