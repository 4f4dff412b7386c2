//! A problem's stencils as a source of residues, and of exact values.

mod exact;
mod part;
mod residues;
mod segments;
mod state;

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
pub(crate) use part::AnyStencil;
use part::{Part, Parts};
pub(crate) use state::State;
use turanga_core::lattice::LatticeStencils;
use turanga_core::{Engine, Facts, Price, Problem, Residues, Result, Stencils, error};

use crate::Plan;
use crate::bound::Bound;
use crate::moduli::Moduli;
use crate::newton::Newton;
use crate::progress::Tracker;
use crate::source::{Context, Source};

/// How many parts of a problem are looked at, to price them all.
const SAMPLED_PARTS: usize = 5;
/// Turning one sum into a count, for one modulus.
const SECONDS_PER_COUNT: f64 = 8e-9;

/// The counts from step 0 to the last, or those on some squares. In a Newton basis they are the
/// counts' moments, which are signed and never cumulative.
#[derive(Clone, Debug)]
pub(crate) struct Walks(Arc<Inner>);

#[derive(Clone, Debug)]
struct Inner {
    problem: Problem,
    bound: Bound,
    newton: Option<Newton>,
    last: u64,
    /// `None` for counts by square, whose one stencil is its sample.
    stencils: Option<Arc<Parts>>,
    /// Parts from all over the list: every one, if they are few.
    samples: Vec<Part>,
}

impl Walks {
    /// On the plane's own stencils.
    pub fn in_plane(problem: &Problem, last: u64) -> Result<Self> {
        Self::by_step(problem, last, Parts::Plane(Stencils::new(problem, last)?))
    }

    /// On lattice stencils, which take every problem. Given `may_stop`, the list ends once the counts no longer change.
    pub fn on_lattice(problem: &Problem, last: u64, may_stop: bool) -> Result<Self> {
        let model = Facts(problem).model();
        let last = if may_stop { model.steps_to_run(last) } else { last };
        Self::by_step(problem, last, Parts::Lattice(LatticeStencils::new(model, last)?))
    }

    fn by_step(problem: &Problem, last: u64, stencils: Parts) -> Result<Self> {
        let (parts, sampled) = (stencils.count(), stencils.count().min(SAMPLED_PARTS));
        let samples = (0..sampled).map(|index| stencils.part((2 * index + 1) * parts / (2 * sampled)));
        let samples = samples.collect::<Result<_>>()?;
        Ok(Self::new(problem, last, Some(stencils), samples))
    }

    /// The counts that a stencil reads out, square by square.
    pub fn by_square(problem: &Problem, stencil: AnyStencil) -> Self {
        Self::new(problem, stencil.steps(), None, vec![Part { weight: 1, stencil }])
    }

    fn new(problem: &Problem, last: u64, stencils: Option<Parts>, samples: Vec<Part>) -> Self {
        let (problem, bound, stencils) = (problem.clone(), Bound::new(problem), stencils.map(Arc::new));
        Self(Arc::new(Inner { problem, bound, newton: None, last, stencils, samples }))
    }

    /// The same walks by step, in a Newton basis or in the plain one.
    pub fn in_basis(&self, newton: Option<Newton>) -> Self {
        let samples = self.0.samples.iter().map(|part| in_basis(part.clone(), newton)).collect();
        Self(Arc::new(Inner { newton, samples, ..Inner::clone(&self.0) }))
    }

    pub fn newton(&self) -> Option<&Newton> {
        self.0.newton.as_ref()
    }

    /// The moduli that give the values. A sign takes one more bit.
    pub fn moduli(&self) -> Moduli {
        let bits = self.bits(self.0.last);
        if self.newton().is_some() { Moduli::Primes { bits: bits + 1 } } else { Moduli::new(&self.0.problem, bits) }
    }

    /// From the exact values at every step to the counts of a plan's rows.
    pub fn counts(&self, mut values: Vec<BigInt>, plan: &Plan, tracker: &Tracker) -> Result<Vec<BigUint>> {
        if let Some(newton) = self.newton() {
            values = newton.counts(values, tracker, plan.cost.recovery)?;
        }
        if self.0.problem.is_cumulative() {
            for step in 1..values.len() {
                values[step] = &values[step] + &values[step - 1];
            }
        }
        let count = |step: u64| {
            let count = std::mem::take(&mut values[step as usize]).try_into();
            count.map_err(|_| {
                error!(Mismatch, "the count at {step} steps came out negative; run it again, or by the stencil")
            })
        };
        plan.steps().iter().flat_map(|steps| steps.iter()).map(count).collect()
    }

    /// The sum of the prices of the samples that have to be run.
    fn total_price(&self, price: impl Fn(&AnyStencil) -> Price) -> Price {
        let stencils = self.0.samples.iter().map(|part| &part.stencil).filter(|stencil| stencil.zeros().is_none());
        stencils.map(price).fold(Price::default(), |total, price| Price {
            seconds: total.seconds + price.seconds,
            bytes: total.bytes.max(price.bytes),
            least_bytes: total.least_bytes.max(price.least_bytes),
        })
    }

    /// A typical stencil: for a map, the only one.
    pub fn stencil(&self) -> &AnyStencil {
        &self.0.samples[self.0.samples.len() / 2].stencil
    }

    /// A measure of the whole run that is the same on every machine.
    pub fn effort(&self) -> f64 {
        self.stencil().effort() * self.parts() as f64 * self.moduli().count(u64::BITS) as f64
    }

    fn parts(&self) -> usize {
        self.0.stencils.as_ref().map_or(1, |stencils| stencils.count())
    }

    fn part(&self, index: usize) -> Result<Part> {
        match &self.0.stencils {
            Some(stencils) if stencils.count() > self.0.samples.len() => {
                Ok(in_basis(stencils.part(index)?, self.0.newton))
            }
            _ => Ok(self.0.samples[index].clone()),
        }
    }
}

fn in_basis(part: Part, newton: Option<Newton>) -> Part {
    let AnyStencil::Plane(stencil) = part.stencil else { return part };
    Part {
        stencil: AnyStencil::Plane(stencil.with_shifts(newton.as_ref().map_or(&[], |newton| &newton.shifts))),
        ..part
    }
}

impl Source for Walks {
    fn identity(&self) -> String {
        let problem = Facts(&self.0.problem).identity();
        match (&self.0.stencils, self.newton()) {
            (None, _) => format!("{problem} map={}", self.stencil().identity()),
            (_, Some(newton)) => format!("{problem} shifts={}", newton.shifts.map(|shift| shift.to_string()).join(",")),
            _ => problem,
        }
    }

    fn state_key(&self) -> String {
        format!("{} last={} parts={} {}", self.identity(), self.0.last, self.parts(), self.stencil().identity())
    }

    fn values(&self) -> usize {
        if self.0.stencils.is_some() { self.0.last as usize + 1 } else { self.stencil().read_out_len() }
    }

    fn length(&self) -> f64 {
        if self.0.stencils.is_some() { self.0.last as f64 + 1.0 } else { self.stencil().squares_read() }
    }

    fn bits(&self, index: u64) -> u64 {
        let step = match self.0.stencils.as_deref() {
            Some(Parts::Plane(_)) => index,
            Some(Parts::Lattice(_)) => index.min(self.0.last),
            None => self.0.last,
        };
        self.newton().map_or_else(|| self.0.bound.bits(step), |newton| newton.bits(step))
    }

    fn price(&self, engine: &dyn Engine, moduli: usize) -> Price {
        // Many parts fill an engine as many moduli do.
        let alike = self.parts().div_ceil(self.0.samples.len());
        let counting = SECONDS_PER_COUNT * self.parts() as f64 * moduli as f64 * self.0.last as f64;
        let price = self.total_price(|stencil| stencil.price(engine, moduli.saturating_mul(alike)));
        Price { seconds: price.seconds + counting, ..price }
    }

    fn batch_size(&self, engine: &dyn Engine) -> usize {
        self.stencil().batch_size(engine)
    }

    fn updates(&self) -> f64 {
        self.stencil().updates() * self.parts() as f64
    }

    fn residues(jobs: &[(&Self, &[u64])], context: Context<'_>) -> Result<Vec<Residues>> {
        residues::residues(jobs, context)
    }
}
