//! The residues that a plan asks for, and the counts that follow from them.

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::Result;
use turanga_core::task::Tracker;

use crate::demand::Demand;
use crate::plan::{Plan, Route};
use crate::recombine::Recombiner;
use crate::source::Source;
use crate::walks::Walks;

/// What has to be gathered for a plan, if its method is the stencil.
pub(crate) fn demand(plan: &Plan) -> Option<Demand<Walks>> {
    if let Route::Stencil(walks) = &plan.route { Some(demand_for(plan, walks)) } else { None }
}

pub(crate) fn demand_for(plan: &Plan, walks: &Walks) -> Demand<Walks> {
    // Each count takes every moment before it.
    let keep = plan.steps().filter(|_| walks.newton().is_none()).cloned();
    Demand { keep, ..Demand::new(walks.clone(), walks.moduli(), plan.cost.residues_on_cpu) }
}

/// All the counts of a table, from the residues of [`demand_for`].
pub(crate) fn values_of(
    plan: &Plan,
    walks: &Walks,
    recombiner: &Recombiner,
    tracker: &Tracker,
) -> Result<Vec<BigUint>> {
    let place = |step| move || format!("at {step} steps");
    if walks.newton().is_none() {
        let steps = Vec::from_iter(plan.steps().iter().flat_map(|steps| steps.iter()));
        return steps
            .par_iter()
            .enumerate()
            .map(|(row, &step)| recombiner.value(row, walks.bits(step), place(step)))
            .collect();
    }
    let moment = |step: u64| recombiner.signed_value(step as usize, walks.bits(step), place(step));
    let moments = (0..=plan.size.last_step).into_par_iter().map(moment).collect::<Result<_>>()?;
    let counts = walks.counts(moments, plan.row_steps(), tracker, plan.cost.recovery)?;
    Ok(counts
        .into_iter()
        .map(|count| plan.problem.modulus().iter().fold(count, |count, modulus| count % *modulus))
        .collect())
}
