//! Taking the cheapest of the methods that can answer a question, or refusing it.

use std::sync::Arc;

use turanga_core::{ClassBudget, Classes, ErrorKind, Facts, Problem, Result, bail, error, free_growth};
use turanga_recurrence::terms_needed;

use super::limits::{beyond_all, check_memory, share_of_limits};
use super::{Cost, Known, OutputSize, Plan, Question, Route, Stage};
use crate::derive::expected_bits;
use crate::engines::EnginePool;
use crate::machine::Machine;
use crate::moduli::Moduli;
use crate::source::Source;
use crate::walks::Walks;
use crate::{Backend, Map, Method};

/// A method this quick is not worth a look at the rest.
const NEGLIGIBLE_SECONDS: f64 = 100e-6;
/// Verifying on two engines tests more than checking a recurrence does, and is worth this much longer a wait.
const VERIFY_PREFERENCE_SECONDS: f64 = 2.0;
/// Beside a job this long, the time that it takes to look for GPUs does not show.
const LOOK_FOR_GPUS_SECONDS: f64 = 10.0;
/// Classes that take less time than this are found while planning.
const SMALL_CLASSES_SECONDS: f64 = 2e-3;
/// A first stage may take this share of the time that it could save.
const STAGE_SHARE: f64 = 0.05;
/// The most that a first stage takes of a job that may yet be refused, so that a refusal still comes at once.
const DOUBTFUL_STAGE_SECONDS: f64 = 0.3;

/// Call it inside the machine's pool.
pub(crate) fn plan(machine: &Machine, problem: &Problem, question: &Question, known: Known) -> Result<Plan> {
    let settings = &*machine.settings;
    let size = match question {
        Question::Table(steps) => OutputSize::new(problem, steps),
        Question::Map(steps) => OutputSize::new(problem, &(*steps).into()),
        Question::Recurrence => OutputSize::new(problem, &0.into()),
    };
    let mut planner = Planner { machine, pools: machine.engines.priced_pools(false), problem, question, size, known };
    let mut best = planner.cheapest();
    if best.as_ref().is_ok_and(|plan| plan.cost.residues_on_cpu > LOOK_FOR_GPUS_SECONDS) {
        let pools = machine.engines.priced_pools(true);
        if pools[0].gpus.len() > planner.pools[0].gpus.len() {
            planner.pools = pools;
            best = planner.cheapest();
        }
    }
    match best {
        Ok(plan) if planner.fits(&plan) => Ok(plan),
        Ok(plan) if plan.first_stage.is_some() => Ok(Plan { is_doubtful: true, ..plan }),
        Ok(plan) => Err(plan.refusal(settings)),
        Err(cause) if cause.kind() == ErrorKind::TooLarge => Err(beyond_all(settings, problem, question, size, &cause)),
        Err(cause) => Err(cause),
    }
}

struct Planner<'a> {
    machine: &'a Machine,
    pools: Vec<EnginePool>,
    problem: &'a Problem,
    question: &'a Question,
    size: OutputSize,
    known: Known,
}

impl Planner<'_> {
    /// The methods to try, in the order of what it takes to price them.
    fn candidates(&self) -> Result<Vec<Method>> {
        let (problem, settings) = (self.problem, &self.machine.settings);
        Ok(match (self.question, settings.method) {
            (Question::Table(_), Method::Auto) if settings.backend == Backend::Auto => {
                vec![Method::ClosedForm, Method::Stencil, Method::Recurrence]
            }
            (Question::Table(_), Method::Auto) => vec![Method::Stencil],
            (Question::Table(_), method) => vec![method],
            (Question::Map(_), Method::Auto | Method::Stencil) if !problem.has_probability() => vec![Method::Stencil],
            (Question::Map(_), _) => {
                bail!(InvalidInput, "a map holds counts made by the stencil; drop the method and the probability")
            }
            (Question::Recurrence, _) if problem.modulus().is_some() || problem.has_probability() => {
                bail!(InvalidInput, "a recurrence is that of the exact counts; drop the modulus and the probability")
            }
            (Question::Recurrence, _) => vec![Method::Recurrence],
        })
    }

    /// The quickest plan within the limits, or else the one that is least past them.
    fn cheapest(&mut self) -> Result<Plan> {
        let mut best: Result<Plan> = Err(error!(
            InvalidInput,
            "there is no closed form: a wall or hole is in reach, or the end is fixed; use another method"
        ));
        let mut is_first = true;
        for method in self.candidates()? {
            let to_beat = best.as_ref().ok().filter(|plan| self.fits(plan)).map(|plan| self.score(plan));
            let candidate = match method {
                _ if to_beat.is_some_and(|seconds| seconds < NEGLIGIBLE_SECONDS) => break,
                Method::ClosedForm => match self.closed_form() {
                    Some(plan) => return Ok(plan),
                    None => continue,
                },
                Method::Recurrence => self.recurrence(to_beat),
                Method::Stencil | Method::Auto => self.stencil(),
            };
            best = match (best, candidate) {
                (Ok(best), Ok(candidate)) => Ok(self.better(best, candidate)),
                (Err(_), candidate) if is_first || candidate.is_ok() => candidate,
                (best, _) => best,
            };
            is_first = false;
        }
        best
    }

    /// The loser's first stage still runs, since it may turn out the winner.
    fn better(&self, a: Plan, b: Plan) -> Plan {
        let rank = |plan: &Plan| match share_of_limits(&self.machine.settings, plan.cost) {
            ..=1.0 => (false, self.score(plan)),
            share => (true, share),
        };
        let (winner, loser) = if rank(&b) < rank(&a) { (b, a) } else { (a, b) };
        match (loser.first_stage, ClassBudget::new(self.problem)) {
            (Some(Stage::Classes), Ok(budget)) => {
                Plan { first_stage: loser.first_stage, cost: winner.cost.with_classes(budget), ..winner }
            }
            (Some(Stage::Recurrence), _) if !self.fits(&winner) => loser,
            _ => winner,
        }
    }

    fn fits(&self, plan: &Plan) -> bool {
        share_of_limits(&self.machine.settings, plan.cost) <= 1.0
    }

    /// The seconds in which methods differ.
    fn score(&self, plan: &Plan) -> f64 {
        let is_preferred = self.machine.settings.verify && plan.method() != Method::Recurrence;
        plan.cost.seconds() - plan.cost.printing - if is_preferred { VERIFY_PREFERENCE_SECONDS } else { 0.0 }
    }

    fn plan(&self, route: Route, size: OutputSize, cost: Cost) -> Plan {
        let mut printed = size;
        if self.problem.has_probability() {
            // The denominator is a power of the number of moves, however small the count is.
            printed.exact_bits += size.last_step as f64 * (Facts(self.problem).moves() as f64).log2();
        }
        let cost =
            Cost { printing: printed.printing_seconds(self.machine.threads()), ..cost.holding(printed.max_bits()) };
        let (problem, question, known) = (self.problem.clone(), self.question.clone(), self.known.clone());
        Plan { problem, question, route, cost, size, known, first_stage: None, is_doubtful: false }
    }

    fn closed_form(&self) -> Option<Plan> {
        let (starts, moves) = free_growth(self.problem, self.size.last_step)?;
        Some(self.plan(Route::ClosedForm { starts, moves }, self.size, Cost::default().with_terms(1, self.size)))
    }

    fn stencil(&self) -> Result<Plan> {
        let Self { machine, problem, mut size, .. } = *self;
        let (walks, result_bytes) = if let Question::Map(steps) = *self.question {
            let walks = Walks::by_square(problem, steps)?;
            size.values = walks.length();
            (Map::extent(problem, walks.stencil()).map(|_| walks)?, Map::bytes(size))
        } else {
            (Walks::by_step(problem, size.last_step)?, 0.0)
        };
        let moduli = Moduli::new(problem, walks.bits(size.last_step));
        let cost =
            Cost::residues(machine, &self.pools, &walks, moduli, size.values).with_recombining(machine, moduli, size);
        let cost = Cost { bytes: cost.bytes + result_bytes, least_bytes: cost.least_bytes + result_bytes, ..cost };
        Ok(self.plan(Route::Stencil(walks), size, cost))
    }

    /// Orbits bound the order at no cost. The classes, which may be far fewer, are worth finding if that is cheap
    /// beside the seconds `to_beat`.
    fn recurrence(&mut self, to_beat: Option<f64>) -> Result<Plan> {
        let budget = ClassBudget::new(self.problem)?;
        let finding = Cost::default().with_classes(budget);
        // Pricing the terms lists every start of walks that return, which takes memory of the board's size.
        if self.known.classes.is_none() {
            check_memory(&self.machine.settings, "finding the classes", budget.bytes)?;
        }
        let affordable = to_beat.map_or(DOUBTFUL_STAGE_SECONDS, |seconds| STAGE_SHARE * seconds);
        if self.known.classes.is_none() && finding.seconds() < affordable.min(SMALL_CLASSES_SECONDS) {
            self.known.classes = Some(Arc::new(Classes::new(self.problem)?));
        }
        if let Some(classes) = &self.known.classes {
            let mut plan = self.recurrence_of_order(classes.reachable())?;
            let deriving = plan.cost.residues + plan.cost.derive;
            let may_shrink = self.known.derived.is_none() && self.size.modulus_bits.is_none() && plan.steps().is_some();
            if may_shrink && !self.fits(&plan) && deriving < DOUBTFUL_STAGE_SECONDS {
                plan.first_stage = Some(Stage::Recurrence);
            }
            return Ok(plan);
        }
        let plan = self.recurrence_of_order(budget.orbits as usize)?;
        let plan = Plan { cost: plan.cost.with_classes(budget), ..plan };
        let is_cheap = finding.seconds() < affordable && share_of_limits(&self.machine.settings, finding) <= 1.0;
        let may_win = || {
            let hope = self.recurrence_of_order(budget.fewest as usize);
            to_beat.is_none_or(|seconds| hope.is_ok_and(|hope| self.score(&hope) < seconds))
        };
        let is_needed = self.fits(&plan) && to_beat.is_none_or(|seconds| self.score(&plan) < seconds);
        Ok(Plan { first_stage: (is_needed || is_cheap && may_win()).then_some(Stage::Classes), ..plan })
    }

    fn recurrence_of_order(&self, order: usize) -> Result<Plan> {
        let Self { machine, problem, mut size, .. } = *self;
        let terms = Walks::by_step(&Facts(problem).plain(), terms_needed(order) as u64 - 1)?;
        let (cost, section_order) = if let Some(derived) = &self.known.derived {
            let recurrence = &derived.recurrence;
            let polynomial_part = recurrence.valid_from() as f64 * (size.last_step as f64).log2().max(1.0);
            let exact_bits = size.last_step as f64 * recurrence.growth().max(1.0).log2() + polynomial_part;
            size.exact_bits = size.exact_bits.min(exact_bits);
            (Cost::default(), recurrence.order() / recurrence.period())
        } else {
            let (moduli, bits) =
                (Moduli::Primes { bits: expected_bits(&terms) }, terms.bits(terms.values() as u64 - 1));
            let pool = if machine.settings.backend == Backend::Gpu { self.pools.len() - 1 } else { 0 };
            let cost = Cost::residues(machine, &self.pools[pool..=pool], &terms, moduli, terms.length());
            // Where the walk alternates between colours, every other term obeys a recurrence of half the order.
            let alternates = terms.stencil().colouring().density() < 1.0 && !problem.is_cumulative();
            (cost.with_derivation(machine, order, bits), if alternates { order.div_ceil(2) } else { order + 1 })
        };
        let cost = if *self.question == Question::Recurrence { cost } else { cost.with_terms(section_order, size) };
        Ok(self.plan(Route::Recurrence { terms, order }, size, cost))
    }
}
