//! Feeding the engines' residues to the search for a recurrence.

use std::collections::HashSet;
use std::convert::Infallible;
use std::ops::ControlFlow;

use turanga_core::{Error, Facts, Problem, Result, Stencils, error};
use turanga_crt::{bound_bits, modular, primes_below, take_primes};
use turanga_recurrence::{DeriveError, Recurrence, cost, derive, terms_needed};

use crate::checkpoint::{self, Makers};
use crate::cost::{Bound, Cost};
use crate::demand::{Demand, Need, Work};
use crate::machine::{GpuUse, Machine};
use crate::progress::Tracker;
use crate::schedule::gather;

/// The derivation of a problem's recurrence, whose order is known to be at most `order`.
pub(crate) struct Derivation {
    /// Exact and not cumulative: both are applied to the recurrence afterwards.
    problem: Problem,
    cumulative: bool,
    order: usize,
    stencils: Stencils,
    alternates: bool,
    pub cost: Cost,
}

impl Derivation {
    pub fn priced(machine: &Machine, problem: &Problem, order: usize) -> Result<Self> {
        machine.priced(|gpu| Self::new(machine, gpu, problem, order), |derivation| derivation.cost.stencil_on_cpu)
    }

    pub fn new(machine: &Machine, gpu: GpuUse, problem: &Problem, order: usize) -> Result<Self> {
        let (cumulative, problem) = (problem.is_cumulative(), Facts(problem).plain());
        let last = terms_needed(order) as u64 - 1;
        let (stencils, bits) = (Stencils::new(&problem, last)?, Bound::new(&problem).bits(last));
        let work = Work::Counts { problem: &problem, stencils: &stencils, last };
        let residues = Cost::residues(machine, gpu, work, Need::Bits(cost::derive_source_bits(bits)), last as f64)?;
        let parallel = if order > 64 { machine.threads() as f64 } else { 1.0 };
        let cost = Cost { derive: 30e-6 + cost::derive_ns(order, bits) * 1e-9 / parallel, ..residues };
        let alternates = stencils.part(0)?.stencil.colouring().density() < 1.0;
        Ok(Self { problem, cumulative, order, stencils, alternates, cost })
    }

    /// A guess at the order of the recurrence that every other term obeys, where the walk alternates between colours.
    pub fn section_order(&self) -> usize {
        if self.alternates && !self.cumulative { self.order.div_ceil(2) } else { self.order + 1 }
    }

    pub fn run(&self, machine: &Machine, tracker: &Tracker) -> Result<(Recurrence, Makers)> {
        let bound = Bound::new(&self.problem);
        let expected_bits = cost::derive_source_bits(bound.bits(terms_needed(self.order) as u64)) as f64;
        // The class matrix is the second route for a recurrence, so one crew is enough here.
        let crew = machine.crew(self.cost.stencil_on_cpu)?;
        let (mut taken, mut makers) = (HashSet::new(), Makers::new());
        let source = |bits: u64, terms: usize| {
            let work = Work::Counts { problem: &self.problem, stencils: &self.stencils, last: terms as u64 - 1 };
            let seconds = self.cost.stencil_on_cpu * bits as f64 / expected_bits;
            let mut demands =
                [Demand { taken: std::mem::take(&mut taken), ..Demand::new(work, Need::Bits(bits), seconds) }];
            gather(machine, &crew, &mut demands, tracker)?;
            let [demand] = demands;
            taken = demand.taken;
            makers.extend(checkpoint::makers(&demand.have));
            Ok::<_, Error>(demand.have.into_iter().map(|saved| (saved.modulus, saved.counts)).collect())
        };
        let recurrence = derive(self.order, |step| bound.bits(step), source, tracker.stage(self.cost.derive));
        let recurrence = recurrence.map_err(|cause| explain(cause, |cause| cause))?;
        Ok((if self.cumulative { recurrence.partial_sums() } else { recurrence }, makers))
    }
}

/// The recurrence of `starts * moves^t`, which then streams and leaps like any other.
pub(crate) fn geometric(starts: u128, moves: u64, cumulative: bool) -> Result<Recurrence> {
    let mut sequence = primes_below(51);
    let source = |bits, terms| {
        let residues = |prime: u64| {
            let first = (starts % u128::from(prime)) as u64;
            (
                prime,
                std::iter::successors(Some(first), |&count| Some(modular::mul(count, moves, prime)))
                    .take(terms)
                    .collect(),
            )
        };
        Ok::<_, Infallible>(take_primes(&mut sequence, bits).into_iter().map(residues).collect())
    };
    let recurrence = derive(1, |step| bound_bits(starts, moves.max(1), step), source, |_| ControlFlow::Continue(()));
    let recurrence = recurrence.map_err(|cause| explain(cause, |never| match never {}))?;
    Ok(if cumulative { recurrence.partial_sums() } else { recurrence })
}

fn explain<E: std::fmt::Display>(cause: DeriveError<E>, from_source: impl FnOnce(E) -> Error) -> Error {
    match cause {
        DeriveError::Source(cause) => from_source(cause),
        DeriveError::Cancelled => error!(Cancelled, "cancelled"),
        cause => error!(Mismatch, "{cause}; an engine or the memory is faulty, so try again on the other backend"),
    }
}
