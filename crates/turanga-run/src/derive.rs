//! Feeding a source's residues to the search for a recurrence.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;

use turanga_core::task::Tracker;
use turanga_core::{Error, Provenance, Result, error};
use turanga_crt::{bound_bits, modular, primes_below, take_primes};
use turanga_recurrence::{DeriveError, Recurrence, cost, derive};

use crate::demand::Demand;
use crate::gather::Gathering;
use crate::machine::Machine;
use crate::moduli::Moduli;
use crate::plan::Cost;
use crate::recombine::provenance;
use crate::source::Source;

/// A proven recurrence, and the engines that gave its terms.
#[derive(Clone, Debug)]
pub(crate) struct Derived {
    pub recurrence: Recurrence,
    pub provenance: BTreeSet<Provenance>,
}

/// The primes that deriving a recurrence from `source` is expected to take.
pub(crate) fn expected_bits(source: &impl Source) -> u64 {
    cost::derive_source_bits(source.bits(source.values() as u64 - 1))
}

/// The recurrence of a source whose order is at most `order`, and which has the terms needed for that.
pub(crate) fn from_source(
    machine: &Machine,
    source: &impl Source,
    order: usize,
    cost: Cost,
    tracker: &Arc<Tracker>,
) -> Result<Derived> {
    let (mut excluded, mut engines) = (Vec::new(), BTreeSet::new());
    let residues = |bits: u64, _| {
        let seconds = cost.residues_on_cpu * bits as f64 / expected_bits(source) as f64;
        let demand =
            Demand { excluded: excluded.clone(), ..Demand::new(source.clone(), Moduli::Primes { bits }, seconds) };
        // The class matrix is the second route for a recurrence, so one computation is enough here.
        let pool = machine.engines.pool(cost.residues_on_cpu)?;
        let residues = Gathering::start(machine, vec![pool], &[demand], tracker)?.finish()?.remove(0).remove(0);
        excluded.extend(residues.iter().map(|saved| saved.modulus));
        engines.extend(provenance(&residues));
        Ok::<_, Error>(residues.into_iter().map(|saved| (saved.modulus, saved.counts)).collect())
    };
    let recurrence = derive(order, |step| source.bits(step), residues, tracker.stage(cost.derive));
    Ok(Derived { recurrence: recurrence.map_err(|cause| explain(cause, |cause| cause))?, provenance: engines })
}

/// The recurrence of `starts * moves^t`, which then streams and leaps like any other.
pub(crate) fn geometric(starts: u128, moves: u64) -> Result<Recurrence> {
    let mut primes = primes_below(u64::BITS - 4);
    let source = |bits, terms| {
        let residues = |prime: u64| {
            let first = (starts % u128::from(prime)) as u64;
            let counts = std::iter::successors(Some(first), |&count| Some(modular::mul(count, moves, prime)));
            (prime, counts.take(terms).collect())
        };
        Ok::<_, Infallible>(take_primes(&mut primes, bits).into_iter().map(residues).collect())
    };
    let recurrence = derive(1, |step| bound_bits(starts, moves.max(1), step), source, |_| ControlFlow::Continue(()));
    recurrence.map_err(|cause| explain(cause, |never| match never {}))
}

fn explain<E: std::fmt::Display>(cause: DeriveError<E>, from_source: impl FnOnce(E) -> Error) -> Error {
    match cause {
        DeriveError::Source(cause) => from_source(cause),
        DeriveError::Cancelled => error!(Cancelled, "cancelled"),
        cause => error!(Mismatch, "{cause}; an engine or the memory is faulty, so try again on the other backend"),
    }
}
