//! Running plans: their first stages, and then whatever gives their values.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::task::Tracker;
use turanga_core::{Provenance, Result, Stencil, find_classes};
use turanga_recurrence::Recurrence;

use crate::audit::{Audit, Matrix};
use crate::derive::{self, Derived};
use crate::gather::Gathering;
use crate::machine::Machine;
use crate::moduli::Moduli;
use crate::plan::{self, Known, Plan, Route, Stage};
use crate::recombine::Recombiner;
use crate::residues::{demand, values_of};
use crate::source::Source;
use crate::{Backend, Level, limbs};

/// A plan that has been run, up to the making of its values.
pub(crate) struct Outcome {
    pub plan: Plan,
    pub values: Values,
    pub provenance: BTreeSet<Provenance>,
}

impl Outcome {
    /// The stencil of a question about squares, and the count that it reads out on each. Call it inside the machine's pool.
    pub fn by_square(&self) -> Result<(&Stencil, Vec<BigUint>)> {
        let (Route::Stencil(walks), Values::Residues(recombiner)) = (&self.plan.route, &self.values) else {
            unreachable!("no other method is tried")
        };
        let (bits, squares) = (walks.bits(0), (0..walks.values()).into_par_iter());
        Ok((
            walks.stencil(),
            squares.map(|index| recombiner.value(index, bits, || "on a square".into())).collect::<Result<_>>()?,
        ))
    }
}

pub(crate) enum Values {
    Residues(Recombiner),
    /// Those of a table's rows.
    Counts(Vec<BigUint>),
    /// With its audit, under `verify`.
    Recurrence(Recurrence, Option<Box<Audit>>),
}

/// Runs a plan's first stages, and plans again after each. Call it inside the machine's pool.
pub(crate) fn settle(machine: &Machine, mut plan: Plan, tracker: &Arc<Tracker>) -> Result<Plan> {
    while let Some(stage) = plan.first_stage {
        let mut known = plan.known.clone();
        match stage {
            Stage::Classes => known.classes = Some(Arc::new(find_classes(&machine.task(tracker, 0.0), &plan.problem)?)),
            Stage::Recurrence => known.derived = Some(derived(machine, &plan, &Arc::default())?),
        }
        plan = plan::plan(machine, &plan.problem, &plan.question, known)?;
    }
    Ok(plan)
}

/// Runs settled plans side by side. `total_work` is that of the whole run, which decides whether GPUs are worth
/// starting. Call it inside the machine's pool.
pub(crate) fn run(
    machine: &Machine,
    plans: Vec<Plan>,
    tracker: &Arc<Tracker>,
    total_work: f64,
) -> Result<Vec<Outcome>> {
    let demands = Vec::from_iter(plans.iter().filter_map(demand));
    let mut computations = Vec::new();
    if !demands.is_empty() || machine.settings.backend == Backend::Gpu {
        let gathered = Gathering::start(machine, machine.engines.pools(total_work)?, &demands, tracker)?.finish()?;
        computations.extend(gathered.into_iter().map(Vec::into_iter));
    }
    let mut demands = demands.iter();
    let mut recombiner = |plan: &Plan| {
        let demand = matches!(plan.route, Route::Stencil(_)).then(|| demands.next())??;
        Some((demand.moduli, Vec::from_iter(computations.iter_mut().flat_map(Iterator::next))))
    };
    let gathered = Vec::from_iter(plans.iter().map(&mut recombiner));

    let outcome = |(plan, gathered): (Plan, Option<(Moduli, Vec<_>)>)| {
        let (values, provenance) = match (&plan.route, gathered) {
            (Route::Stencil(walks), Some((moduli, computations))) => {
                let recombiner = Recombiner::new(&plan.problem, moduli, computations.into_iter());
                let provenance = recombiner.provenance();
                match walks.newton() {
                    Some(_) => (Values::Counts(values_of(&plan, walks, &recombiner, tracker)?), provenance),
                    None => (Values::Residues(recombiner), provenance),
                }
            }
            (Route::Limbs(walks), _) => {
                let (counts, provenance) = limbs::counts(machine, &plan, walks, tracker, total_work)?;
                (Values::Counts(counts), provenance)
            }
            _ => by_recurrence(machine, &plan, tracker)?,
        };
        provenance.iter().for_each(|engine| machine.settings.note(Level::Detail, || format!("ran on {engine}")));
        Ok(Outcome { plan, values, provenance })
    };
    plans.into_par_iter().zip(gathered).map(outcome).collect()
}

fn by_recurrence(machine: &Machine, plan: &Plan, tracker: &Arc<Tracker>) -> Result<(Values, BTreeSet<Provenance>)> {
    let (problem, Known { classes, .. }) = (&plan.problem, &plan.known);
    let Derived { recurrence, provenance } = Arc::unwrap_or_clone(derived(machine, plan, tracker)?);
    let matrix = match plan.route {
        Route::ClosedForm { starts, moves } => Some(Matrix::Free { starts, moves }),
        _ => classes.as_deref().map(Matrix::Classes),
    };
    let audit = machine.settings.verify.then(|| {
        machine.settings.note(Level::Detail, || "verifying by the class matrix".into());
        let matrix = matrix.expect("a settled recurrence has its classes");
        Audit::new(&recurrence, &matrix, problem.is_cumulative(), problem.modulus(), tracker).map(Box::new)
    });
    Ok((Values::Recurrence(recurrence, audit.transpose()?), provenance))
}

/// The recurrence of a plan whose method is that or the closed form.
fn derived(machine: &Machine, plan: &Plan, tracker: &Arc<Tracker>) -> Result<Arc<Derived>> {
    let mut derived = match (&plan.known.derived, &plan.route) {
        (Some(derived), _) => return Ok(derived.clone()),
        (None, Route::Recurrence { terms, order }) => derive::from_source(machine, terms, *order, plan.cost, tracker)?,
        (None, &Route::ClosedForm { starts, moves }) => {
            Derived { recurrence: derive::geometric(starts, moves)?, provenance: BTreeSet::new() }
        }
        (None, _) => unreachable!("the stencil gives residues"),
    };
    if plan.problem.is_cumulative() {
        derived.recurrence = derived.recurrence.partial_sums();
    }
    Ok(Arc::new(derived))
}
