//! The method of limbs: exact counts on the CPU, checked by residues that are computed beside them.

use std::collections::BTreeSet;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use rayon::prelude::*;
use turanga_core::checkpoint::Checkpoint;
use turanga_core::task::Tracker;
use turanga_core::{Provenance, Result, bail, error};
use turanga_crt::primes_below;

use crate::Plan;
use crate::bound::Bound;
use crate::demand::Demand;
use crate::engines::EnginePool;
use crate::gather::Gathering;
use crate::machine::Machine;
use crate::moduli::Moduli;
use crate::recombine::Recombiner;
use crate::residues::{demand_for, values_of};
use crate::source::Source;
use crate::walks::Walks;

/// Counts that took less time than this are not worth saving.
const SAVE_AFTER_SECONDS: f64 = 1.0;

/// What a plan's limbs are checked by: one prime, or under `verify` a whole second computation. It shares neither
/// their basis nor their carries.
pub(crate) fn check_moduli(machine: &Machine, problem: &turanga_core::Problem, bits: u64) -> Moduli {
    match primes_below(machine.engines.cpu().prime_bits()).next() {
        Some(prime) if !machine.settings.verify => Moduli::Given(prime),
        _ => Moduli::new(problem, bits),
    }
}

/// The counts of a plan's rows. Call it inside the machine's pool.
pub(crate) fn counts(
    machine: &Machine,
    plan: &Plan,
    walks: &Walks,
    tracker: &Arc<Tracker>,
    total_work: f64,
) -> Result<(Vec<BigUint>, BTreeSet<Provenance>)> {
    let (problem, bits) = (&plan.problem, plan.size.exact_bits as u64);
    let moduli = check_moduli(machine, problem, bits);
    let demand =
        Demand { keep: plan.steps().cloned(), ..Demand::new(walks.in_basis(None), moduli, plan.cost.residues_on_cpu) };
    let pool = machine.engines.pools(0.0)?.pop().unwrap_or_default();
    let check = Gathering::start(machine, vec![pool], &[demand], tracker)?;

    // Whether a GPU is there, and faster, shows only once it is open. So it takes the same job by residues, in a race.
    let pool = EnginePool { cpu: None, ..machine.engines.pool(total_work)? };
    let rival = ((pool.takes_optional_gpus || !pool.gpus.is_empty()) && !machine.settings.verify).then(|| {
        let demand = Demand { seconds: plan.cost.limbs, ..demand_for(plan, walks) };
        Gathering::start(machine, vec![pool], &[demand], &Arc::new(Tracker::default()))
    });
    let rival = rival.transpose()?;
    let is_overtaken = || rival.as_ref().is_some_and(Gathering::is_complete);

    let stop_check = check.canceller();
    let on_limbs = || exact_values(machine, plan, walks, tracker, &is_overtaken).inspect_err(|_| stop_check());
    let (values, check) = rayon::join(on_limbs, || check.finish());
    let (values, check) = match (values, rival) {
        (Err(_), Some(rival)) if rival.is_complete() => {
            tracker.advance(0.0)?;
            let recombiner =
                Recombiner::new(problem, demand_for(plan, walks).moduli, rival.finish()?.into_iter().flatten());
            return Ok((values_of(plan, walks, &recombiner, tracker)?, recombiner.provenance()));
        }
        (values, rival) => (values?, rival.map_or(Ok(()), Gathering::abandon).and(check)?),
    };

    let finished = machine.settings.checkpoint.as_ref().filter(|_| plan.cost.limbs > SAVE_AFTER_SECONDS);
    let to_save = finished.map(|_| values.clone());
    let recombiner = Recombiner::new(problem, moduli, check.into_iter().flatten());
    let checked = walks.counts(values, plan.row_steps(), tracker, plan.cost.recovery);
    let checked = checked.and_then(|counts| compare(plan, counts, &recombiner, moduli));
    if let Some(checkpoint) = machine.settings.checkpoint.as_ref().filter(|_| is_saved(machine, plan)) {
        if let (Ok(_), Some(values)) = (&checked, to_save) {
            walks.save_finished(&**checkpoint, values)?;
        }
        if checked.as_ref().err().is_none_or(|cause| cause.kind() == turanga_core::ErrorKind::Mismatch) {
            walks.state_keys().iter().try_for_each(|key| checkpoint.remove_states(key, None))?;
        }
    }
    let provenance = recombiner.provenance().into_iter().chain([machine.engines.cpu().provenance()]);
    Ok((checked?, provenance.collect()))
}

/// A run of a moment neither saves its state nor looks for one.
pub(crate) fn is_saved(machine: &Machine, plan: &Plan) -> bool {
    let is_long =
        |checkpoint: &Arc<dyn Checkpoint>| plan.cost.limbs >= SAVE_AFTER_SECONDS.min(checkpoint.interval()) / 100.0;
    machine.settings.checkpoint.as_ref().is_some_and(is_long)
}

fn exact_values(
    machine: &Machine,
    plan: &Plan,
    walks: &Walks,
    tracker: &Tracker,
    is_overtaken: &(impl Fn() -> bool + Sync),
) -> Result<Vec<BigInt>> {
    let checkpoint = machine.settings.checkpoint.as_deref().filter(|_| is_saved(machine, plan));
    if let Some(values) = checkpoint.map(|checkpoint| walks.finished(checkpoint)).transpose()?.flatten() {
        return tracker.advance(plan.cost.limbs).map(|()| values);
    }
    let monitor = |share: f64| match is_overtaken() {
        true => Err(error!(Cancelled, "a GPU has finished the work")),
        false => tracker.advance(share * plan.cost.limbs),
    };
    walks.on_limbs(machine.engines.cpu(), checkpoint, &monitor)
}

/// The counts modulo the problem's modulus, if each agrees with the check.
fn compare(plan: &Plan, counts: Vec<BigUint>, check: &Recombiner, moduli: Moduli) -> Result<Vec<BigUint>> {
    let bound = Bound::new(&plan.problem, plan.size.last_step);
    let steps = Vec::from_iter(plan.row_steps().iter());
    let checked = |(row, (count, &step)): (usize, (BigUint, &u64))| {
        let reduced = plan.problem.modulus().map(|modulus| &count % modulus);
        let expected = check.value(row, bound.bits(step), || format!("at {step} steps"))?;
        let agrees = match moduli {
            Moduli::Given(modulus) => &count % modulus == expected,
            _ => *reduced.as_ref().unwrap_or(&count) == expected,
        };
        if !agrees {
            bail!(
                Mismatch,
                "the limbs and the residues beside them disagree at {step} steps; run it again, or by the stencil"
            );
        }
        Ok(reduced.unwrap_or(count))
    };
    counts.into_par_iter().zip(&steps).enumerate().with_min_len(64).map(checked).collect()
}
