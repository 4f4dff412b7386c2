//! Pricing each method for one question.

use std::sync::Arc;

use turanga_core::{ClassBudget, Classes, Facts, Parts, Price, Problem, Result, Target, bail};
use turanga_recurrence::terms_needed;

use super::limits::check_memory;
use super::planner::Planner;
use super::{Cost, OutputSize, Plan, Question, Route, Stage};
use crate::derive::expected_bits;
use crate::legal::{LegalWalk, Reading};
use crate::limbs::{check_moduli, is_saved};
use crate::moduli::Moduli;
use crate::newton::Newton;
use crate::residues::demand;
use crate::source::Source;
use crate::walks::{LIMBS, Walks};
use crate::{Backend, Map};

/// Classes that take less time than this are found while planning.
const SMALL_CLASSES_SECONDS: f64 = 2e-3;
/// A first stage may take this share of the time that it could save.
const STAGE_SHARE: f64 = 0.05;
/// The most that a first stage takes of a job that may yet be refused, so that a refusal still comes at once.
const DOUBTFUL_STAGE_SECONDS: f64 = 0.3;

/// On a quicker job a Newton basis cannot repay even the proof of its bound, and nothing was saved of it.
const LONG_ENOUGH_SECONDS: f64 = 2e-3;
/// Shards take a Newton basis if each of its T^2 steps of recovery stands against this many updates. They cannot go by
/// prices, which differ between machines.
const SHARED_NEWTON_UPDATES: f64 = 50.0;

/// Under `verify`, the second computation does without the projection if it then takes no longer than this, or no more
/// than so many times as long.
const PLAIN_CHECK_SECONDS: f64 = 60.0;
const PLAIN_CHECK_TIMES: f64 = 20.0;

impl Planner<'_> {
    fn plan(&self, route: Route, size: OutputSize, cost: Cost) -> Plan {
        let mut printed = size;
        if self.problem.has_probability() {
            // The denominator is a power of the number of moves, however small the count is.
            printed.exact_bits += size.last_step as f64 * (Facts(self.problem).model().total_weight() as f64).log2();
        }
        let printing = match (&route, self.question) {
            // Each square of an orbit is printed, and by one thread.
            (Route::Stencil(walks), Question::Map(_)) => printed.printing_seconds(1) * walks.stencil().order() as f64,
            _ => printed.printing_seconds(self.machine.threads()),
        };
        let mut cost = Cost { printing, ..cost.holding(printed.max_bits()) };
        if LegalWalk::serves(self.problem) {
            let is_table = matches!(self.question, Question::Table(_));
            let reading = if is_table { Reading::OnEnds { rows: size.values } } else { Reading::BySquare };
            let price = LegalWalk::price(&self.machine.settings, self.problem, size.last_step, reading);
            cost = Cost { legal_walk: price.seconds, ..cost.beside(price.bytes) };
        }
        let (problem, question, known) = (self.problem.clone(), self.question.clone(), self.known.clone());
        Plan { problem, question, route, cost, size, known, first_stage: None, is_doubtful: false }
    }

    pub fn closed_form(&self) -> Option<Plan> {
        let (starts, moves) = Facts(self.problem).model().free_growth(self.size.last_step)?;
        Some(self.plan(Route::ClosedForm { starts, moves }, self.size, Cost::default().with_terms(1, self.size)))
    }

    pub fn stencil(&self, walks: &Walks) -> Result<Plan> {
        let (plain, saved) = self.less_what_is_saved(self.by_residues(walks.clone()))?;
        // Under `verify`, the two computations are not to share the recovery of the counts.
        let may_shift = matches!(walks.moduli(), Moduli::Primes { .. }) && !self.machine.settings.verify;
        let Some(newton) = self.newton(&plain).filter(|_| may_shift) else { return Ok(plain) };
        let (shifted, saved_shifted) = self.less_what_is_saved(self.by_residues(walks.in_basis(Some(newton))))?;
        Ok(match self.known.is_shared {
            true if saved_shifted > saved => shifted,
            true if saved == 0.0 && walks.updates() > SHARED_NEWTON_UPDATES * walks.length().powi(2) => shifted,
            true => plain,
            false => self.better(plain, shifted),
        })
    }

    pub fn limbs(&self, walks: &Walks) -> Result<Plan> {
        let Self { machine, problem, size, .. } = *self;
        if machine.settings.backend == Backend::Gpu {
            bail!(InvalidInput(Method), "limbs run on the CPU alone; drop the method, or the backend");
        }
        let moduli = check_moduli(machine, problem, size.exact_bits as u64);
        let pools = machine.engines.priced_pools(false);
        let check = Cost::residues(machine, &pools[pools.len() - 1..], walks, moduli, size.values)
            .with_recombining(machine, moduli, size);
        let in_basis = |walks: Walks| {
            let price = walks.price_on_limbs(machine.engines.cpu())?;
            // A state is held a second time while it is saved.
            let copies = if machine.settings.checkpoint.is_some() { 2.0 } else { 1.0 };
            let cost = Cost { limbs: price.seconds, ..check }.beside(copies * price.bytes);
            Some(self.plan(Route::Limbs(walks.clone()), size, self.with_exact_values(&walks, cost)))
        };
        let Some(plain) = in_basis(walks.clone()) else {
            bail!(InvalidInput(Method), "the moves have too much weight for limbs; drop the method")
        };
        let shifted = self.newton(&plain).and_then(|newton| in_basis(walks.in_basis(Some(newton))));
        Ok(match shifted {
            Some(shifted) if self.is_begun(&shifted) => shifted,
            Some(shifted) if !self.is_begun(&plain) => self.better(plain, shifted),
            _ => plain,
        })
    }

    /// Whether the checkpoint has a state of a plan's limbs.
    pub fn is_begun(&self, plan: &Plan) -> bool {
        let (Route::Limbs(walks), Some(checkpoint)) = (&plan.route, &self.machine.settings.checkpoint) else {
            return false;
        };
        is_saved(self.machine, plan) && walks.has_state(&**checkpoint, LIMBS)
    }

    /// The walks that the stencil and the limbs both run.
    pub fn walks(&self) -> Result<Walks> {
        let walks = match self.question {
            &Question::Map(steps) => {
                let walks = Walks::for_map(self.problem, steps)?;
                return Map::check(self.problem, walks.stencil()).map(|()| walks);
            }
            Question::Probes(probes) => return Walks::for_probes(self.problem, probes),
            _ => self.by_step(self.problem, self.size.last_step, false)?,
        };
        let Some(checker) = self.pools.get(1).and_then(|pool| pool.engines().next()) else { return Ok(walks) };
        let is_affordable = |plain: Price, projected: Price| {
            let has_time = plain.seconds < PLAIN_CHECK_SECONDS.max(PLAIN_CHECK_TIMES * projected.seconds);
            has_time && plain.least_bytes < self.machine.settings.board_memory() / 2.0
        };
        Ok(walks.checked_plainly(checker, is_affordable))
    }

    fn by_step(&self, problem: &Problem, last: u64, is_for_recurrence: bool) -> Result<Walks> {
        check_memory(&self.machine.settings, "listing the starts", Parts::bytes(Facts(problem).model(), last))?;
        Walks::by_step(problem, last, is_for_recurrence)
    }

    fn newton(&self, plain: &Plan) -> Option<Newton> {
        let is_long = plain.cost.residues_on_cpu + plain.cost.limbs > LONG_ENOUGH_SECONDS && plain.steps().is_some();
        is_long.then(|| Newton::new(self.problem))?
    }

    fn by_residues(&self, walks: Walks) -> Plan {
        let (machine, moduli, mut size) = (self.machine, walks.moduli(), self.size);
        if walks.newton().is_none() {
            size.exact_bits = walks.bits(size.last_step) as f64;
        }
        let cost = |size: OutputSize| {
            Cost::residues(machine, &self.pools, &walks, moduli, size.values).with_recombining(machine, moduli, size)
        };
        let cost = if matches!(self.question, Question::Map(_) | Question::Probes(_)) {
            size.values = walks.length();
            cost(size).beside(Map::bytes(size))
        } else if walks.newton().is_some() {
            self.with_exact_values(&walks, cost(OutputSize { values: walks.length(), first_step: 0, ..size }))
        } else {
            cost(size)
        };
        self.plan(Route::Stencil(walks), size, cost)
    }

    /// Adds the exact value of every step, held in two forms at once, and the recovery of the counts from them.
    fn with_exact_values(&self, walks: &Walks, cost: Cost) -> Cost {
        let recovery = walks.newton().map_or(0.0, |newton| newton.seconds(self.size.last_step, self.machine.threads()));
        let bytes = walks.length() * (128.0 + self.size.exact_bits / 16.0 * if recovery > 0.0 { 3.0 } else { 2.0 });
        Cost { recovery, values: cost.values + 0.1e-9 * bytes * 4.0, ..cost.beside(bytes) }
    }

    /// The plan without the time of the moduli that the checkpoint holds, and their share.
    fn less_what_is_saved(&self, mut plan: Plan) -> Result<(Plan, f64)> {
        let checkpoint =
            self.machine.settings.checkpoint.as_deref().filter(|_| plan.cost.residues_on_cpu > LONG_ENOUGH_SECONDS);
        let Some((checkpoint, demand)) = checkpoint.zip(demand(&plan)) else { return Ok((plan, 0.0)) };
        let saved = demand.resume(checkpoint, |_| true)?.fraction().min(1.0);
        plan.cost.residues *= 1.0 - saved;
        Ok((plan, saved))
    }

    /// Orbits bound the order at no cost. The classes, which may be far fewer, are worth finding if that is cheap
    /// beside the seconds `to_beat`.
    pub fn recurrence(&mut self, to_beat: Option<f64>) -> Result<Plan> {
        let budget = ClassBudget::new(self.problem)?;
        let finding = Cost::default().with_classes(budget);
        let is_no_shorter = terms_needed(budget.fewest as usize) as u64 >= self.size.last_step;
        if self.known.classes.is_none() && to_beat.is_some_and(|seconds| is_no_shorter || finding.seconds() > seconds) {
            bail!(TooLarge, "the recurrence cannot be the quickest");
        }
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
        let is_cheap = finding.seconds() < affordable;
        let may_win = || {
            let hope = self.recurrence_of_order(budget.fewest as usize);
            to_beat.is_none_or(|seconds| hope.is_ok_and(|hope| self.score(&hope) < seconds))
        };
        let is_needed = self.fits(&plan) && to_beat.is_none_or(|seconds| self.score(&plan) < seconds);
        Ok(Plan { first_stage: (is_needed || is_cheap && may_win()).then_some(Stage::Classes), ..plan })
    }

    fn recurrence_of_order(&self, order: usize) -> Result<Plan> {
        let Self { machine, problem, mut size, .. } = *self;
        // Walks that end outside are those of one step fewer, times the moves that leave.
        let order = order + usize::from(Facts(problem).model().target == Target::Outside);
        let terms = self.by_step(&Facts(problem).plain(), terms_needed(order) as u64 - 1, true)?;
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
            let alternates = terms.stencil().layers() > 1 && !problem.is_cumulative();
            (cost.with_derivation(machine, order, bits), if alternates { order.div_ceil(2) } else { order + 1 })
        };
        let cost = if *self.question == Question::Recurrence { cost } else { cost.with_terms(section_order, size) };
        Ok(self.plan(Route::Recurrence { terms, order }, size, cost))
    }
}
