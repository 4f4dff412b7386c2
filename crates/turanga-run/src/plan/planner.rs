//! Taking the cheapest of the methods that can answer a question, or refusing it.

use turanga_core::{ClassBudget, ErrorKind, Facts, Problem, Result, Target, bail, error};

use super::limits::{beyond_all, share_of_limits};
use super::{Known, OutputSize, Plan, Question, Stage};
use crate::engines::EnginePool;
use crate::machine::Machine;
use crate::moduli::Moduli;
use crate::{Backend, Method};

/// A method this quick is not worth a look at the rest.
const NEGLIGIBLE_SECONDS: f64 = 100e-6;
/// Verifying on two engines tests more than checking a recurrence does, and is worth this much longer a wait.
const VERIFY_PREFERENCE_SECONDS: f64 = 2.0;
/// Beside a job this long, the time that it takes to look for GPUs does not show.
const LOOK_FOR_GPUS_SECONDS: f64 = 10.0;
/// Call it inside the machine's pool.
pub(crate) fn plan(machine: &Machine, problem: &Problem, question: &Question, known: Known) -> Result<Plan> {
    let settings = &*machine.settings;
    let size = match question {
        Question::Table(steps) => OutputSize::new(problem, steps),
        Question::Map(steps) => OutputSize::new(problem, &(*steps).into()),
        Question::Probes(probes) => OutputSize::new(problem, &probes.last().map_or(0, |probe| probe.0).into()),
        Question::Recurrence => OutputSize::new(problem, &0.into()),
    };
    let mut planner = Planner { machine, pools: machine.engines.priced_pools(false), problem, question, size, known };
    let mut best = planner.cheapest();
    if best.as_ref().is_ok_and(|plan| plan.cost.residues_on_cpu + plan.cost.limbs > LOOK_FOR_GPUS_SECONDS)
        || machine.engines.has_hardware_gpu()
    {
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

pub(super) struct Planner<'a> {
    pub machine: &'a Machine,
    pub pools: Vec<EnginePool>,
    pub problem: &'a Problem,
    pub question: &'a Question,
    pub size: OutputSize,
    pub known: Known,
}

impl Planner<'_> {
    /// The methods to try, in the order of what it takes to price them.
    fn candidates(&self) -> Result<Vec<Method>> {
        let (problem, settings) = (self.problem, &self.machine.settings);
        let model = Facts(problem).model();
        Ok(match (self.question, settings.method) {
            (Question::Table(_), Method::ClosedForm | Method::Recurrence) if model.is_any_length() => {
                bail!(
                    InvalidInput(Method),
                    "walks of any length are counted by the stencil or on limbs; drop the method"
                )
            }
            (Question::Table(_), Method::ClosedForm) if settings.backend == Backend::Gpu => {
                bail!(InvalidInput(Method), "a closed form runs on no engine; drop the method, or the backend")
            }
            (Question::Probes(_), Method::Auto | Method::Stencil) => vec![Method::Stencil],
            (Question::Probes(_), _) => {
                bail!(InvalidInput(Method), "the count on each end comes from the stencil; drop the method")
            }
            (Question::Map(_), _) if model.target != Target::Anywhere || problem.is_cumulative() => {
                bail!(
                    InvalidInput(End),
                    "a map shows where the walks of one length end; drop the end square and `cumulative`"
                )
            }
            (Question::Table(_), Method::Auto) => {
                let is_free = settings.backend == Backend::Auto && !model.is_any_length();
                let is_exact = matches!(Moduli::new(problem, 0), Moduli::Primes { .. });
                let on_limbs = is_exact && settings.backend != Backend::Gpu && !self.known.is_shared;
                let methods = [
                    (Method::ClosedForm, is_free),
                    (Method::Stencil, true),
                    (Method::Limbs, on_limbs),
                    (Method::Recurrence, is_free),
                ];
                methods.into_iter().filter_map(|(method, may)| may.then_some(method)).collect()
            }
            (Question::Table(_), method) => vec![method],
            (Question::Map(_), Method::Auto | Method::Stencil) => vec![Method::Stencil],
            (Question::Map(_), _) => {
                bail!(InvalidInput(Method), "a map holds counts made by the stencil; drop the method")
            }
            (Question::Recurrence, _) if problem.modulus().is_some() || problem.has_probability() => {
                bail!(
                    InvalidInput(Modulus),
                    "a recurrence is that of the exact counts; drop the modulus and the probability"
                )
            }
            (Question::Recurrence, _) => vec![Method::Recurrence],
        })
    }

    /// The quickest plan within the limits, or else the one that is least past them.
    fn cheapest(&mut self) -> Result<Plan> {
        let mut best: Result<Plan> = Err(error!(
            InvalidInput(Method),
            "there is no closed form: a wall or hole is in reach, or the end is fixed; use another method"
        ));
        let (mut is_first, mut walks) = (true, None);
        for method in self.candidates()? {
            let to_beat = best.as_ref().ok().filter(|plan| self.fits(plan)).map(|plan| self.score(plan));
            let candidate = match method {
                _ if to_beat.is_some_and(|seconds| seconds < NEGLIGIBLE_SECONDS) => break,
                Method::ClosedForm => match self.closed_form() {
                    Some(plan) => return Ok(plan),
                    None => continue,
                },
                Method::Recurrence => self.recurrence(to_beat),
                Method::Limbs => walks.get_or_insert_with(|| self.walks()).clone().and_then(|walks| self.limbs(&walks)),
                Method::Stencil | Method::Auto => {
                    walks.get_or_insert_with(|| self.walks()).clone().and_then(|walks| self.stencil(&walks))
                }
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
    pub fn better(&self, a: Plan, b: Plan) -> Plan {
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

    pub fn fits(&self, plan: &Plan) -> bool {
        share_of_limits(&self.machine.settings, plan.cost) <= 1.0
    }

    /// The seconds in which methods differ.
    pub fn score(&self, plan: &Plan) -> f64 {
        let is_preferred = self.machine.settings.verify && plan.method() != Method::Recurrence;
        plan.cost.seconds() - plan.cost.printing - if is_preferred { VERIFY_PREFERENCE_SECONDS } else { 0.0 }
    }
}
