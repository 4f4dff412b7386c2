//! The values that are wanted of a problem, and the ways to get them.

use std::sync::{Arc, OnceLock};

use turanga_core::stencil::Probes;
use turanga_core::{Engine, Facts, Model, Parts, Price, Problem, Result, Stencil, Unlisted};

use super::way::Way;
use crate::bound::Bound;
use crate::moduli::Moduli;
use crate::newton::Newton;

/// A run of fewer updates does not repay working out its projection.
const LEAST_PROJECTED_UPDATES: f64 = 3e5;
/// A way that takes no more memory is never passed over for the sake of it.
const LITTLE_BYTES: f64 = 10e6;
/// Turning one sum into a count, for one modulus.
const SECONDS_PER_COUNT: f64 = 8e-9;

/// The counts from step 0 to the last, or those on some squares. In a Newton basis they are the
/// counts' moments, which are signed and never cumulative.
#[derive(Clone, Debug)]
pub(crate) struct Walks(pub(super) Arc<Inner>);

#[derive(Clone, Debug)]
pub(super) struct Inner {
    pub problem: Problem,
    pub bound: Bound,
    pub newton: Option<Newton>,
    pub wanted: Wanted,
    /// At least one of these two is there.
    pub plain: Option<Way>,
    pub projected: Option<Way>,
    /// Whether the engine that checks the CPU's residues is to take the plain way, whatever it costs.
    pub is_checked_plainly: bool,
    /// Those of states that list no squares. They are worked out only if there is a checkpoint to look in.
    pub unlisted: OnceLock<Vec<Unlisted>>,
}

#[derive(Clone, Debug)]
pub(super) enum Wanted {
    /// The counts up to this step. The ways may stop earlier, once the counts no longer change.
    Counts(u64),
    Map,
    Probes(Probes),
}

impl Walks {
    /// The counts from step 0 to `last`, or until they no longer change. A recurrence needs them all.
    pub fn by_step(problem: &Problem, last: u64, is_for_recurrence: bool) -> Result<Self> {
        let model = Facts(problem).model();
        let steps = if is_for_recurrence { last } else { model.steps_to_run(last) };
        let plain = Parts::plain(model, steps).and_then(|parts| Way::new("plain", parts));
        let is_short = plain.as_ref().is_ok_and(|plain| plain.updates() < LEAST_PROJECTED_UPDATES);
        let projected = if is_short { None } else { Parts::projected(model, steps) };
        let projected = projected.map(|parts| Way::new("projected", parts));
        let (plain, projected) = match (plain, projected) {
            (Err(_), Some(projected)) => (None, Some(projected?)),
            (plain, projected) => (Some(plain?), projected.and_then(Result::ok)),
        };
        let mut walks = Self::new(problem, Wanted::Counts(last), steps, plain, projected);
        if is_for_recurrence {
            // The size of its coefficients follows from that of the terms.
            Arc::make_mut(&mut walks.0).bound = walks.0.bound.untilted();
        }
        Ok(walks)
    }

    /// The count on every square after `steps`.
    pub fn for_map(problem: &Problem, steps: u64) -> Result<Self> {
        let model = Facts(problem).model();
        Self::by_square(problem, Wanted::Map, Stencil::for_map(model.clone(), model.steps_to_run(steps))?)
    }

    /// The count of each probe.
    pub fn for_probes(problem: &Problem, probes: &Probes) -> Result<Self> {
        let stencil = Stencil::for_probes(Facts(problem).model().clone(), probes.clone())?;
        Self::by_square(problem, Wanted::Probes(probes.clone()), stencil)
    }

    fn by_square(problem: &Problem, wanted: Wanted, stencil: Stencil) -> Result<Self> {
        Ok(Self::new(problem, wanted, stencil.last(), Some(Way::new("plain", Parts::single(stencil))?), None))
    }

    fn new(problem: &Problem, wanted: Wanted, steps: u64, plain: Option<Way>, projected: Option<Way>) -> Self {
        Self(Arc::new(Inner {
            problem: problem.clone(),
            bound: Bound::new(problem, steps),
            newton: None,
            wanted,
            plain,
            projected,
            is_checked_plainly: false,
            unlisted: OnceLock::new(),
        }))
    }

    /// These walks by step, in a Newton basis or in the plain one.
    #[must_use]
    pub fn in_basis(&self, newton: Option<Newton>) -> Self {
        let inner = Inner::clone(&self.0);
        let shifted = |way: Way| way.with_shifts(newton.as_ref().map_or(&[], |newton| &newton.shifts));
        let (plain, projected) = (inner.plain.map(shifted), inner.projected.map(shifted));
        Self(Arc::new(Inner { newton, plain, projected, unlisted: OnceLock::new(), ..inner }))
    }

    /// Has `engine` check these walks with no projection, if `is_affordable` accepts the price of that. The second
    /// argument of `is_affordable` is the price of the projection.
    #[must_use]
    pub fn checked_plainly(self, engine: &dyn Engine, is_affordable: impl Fn(Price, Price) -> bool) -> Self {
        let (Some(plain), Some(projected)) = (&self.0.plain, &self.0.projected) else { return self };
        let price = |way| self.price_of(way, engine, self.moduli(), self.moduli().count(engine.prime_bits()));
        let is_checked_plainly = is_affordable(price(plain), price(projected));
        Self(Arc::new(Inner { is_checked_plainly, ..Inner::clone(&self.0) }))
    }

    pub fn has_projection(&self) -> bool {
        self.0.projected.is_some()
    }

    /// Whether an engine takes the projection, for the moduli that give the values.
    pub fn is_projected_by(&self, engine: &dyn Engine) -> bool {
        let (way, _) = self.way_for(engine, self.moduli(), self.moduli().count(engine.prime_bits()));
        self.0.projected.as_ref().is_some_and(|projected| std::ptr::eq(projected, way))
    }

    pub fn newton(&self) -> Option<&Newton> {
        self.0.newton.as_ref()
    }

    /// The moduli that give the values. A sign takes one more bit.
    pub fn moduli(&self) -> Moduli {
        let bits = self.value_bits(self.last());
        if self.newton().is_some() { Moduli::Primes { bits: bits + 1 } } else { Moduli::new(&self.0.problem, bits) }
    }

    /// A typical stencil: for a map, the only one.
    pub fn stencil(&self) -> &Stencil {
        self.usual_way().stencil()
    }

    /// The cells that one modulus takes. Unlike a price, it is the same on every machine.
    pub fn updates(&self) -> f64 {
        self.usual_way().updates()
    }

    /// The last step that is run.
    pub fn last(&self) -> u64 {
        self.ways().next().map_or(0, |way| way.parts.steps())
    }

    pub(super) fn model(&self) -> &Model {
        Facts(&self.0.problem).model()
    }

    /// The value at `index` is below two to this power in size.
    pub(super) fn value_bits(&self, index: u64) -> u64 {
        let step = if matches!(self.0.wanted, Wanted::Counts(_)) { index.min(self.last()) } else { self.last() };
        self.newton().map_or_else(|| self.0.bound.bits(step), |newton| newton.bits(step))
    }

    pub(super) fn ways(&self) -> impl Iterator<Item = &Way> {
        self.0.projected.iter().chain(&self.0.plain)
    }

    /// The way that an engine takes for so many moduli of a kind, and its price.
    pub(super) fn way_for(&self, engine: &dyn Engine, moduli: Moduli, count: usize) -> (&Way, Price) {
        let is_check = self.0.is_checked_plainly && engine.provenance().engine() != "cpu";
        let ways = self.ways().skip(usize::from(is_check));
        cheapest(ways.map(|way| (way, self.price_of(way, engine, moduli, count)))).expect("there is a way")
    }

    fn usual_way(&self) -> &Way {
        self.ways().min_by(|a, b| a.updates().total_cmp(&b.updates())).expect("there is a way")
    }

    fn price_of(&self, way: &Way, engine: &dyn Engine, moduli: Moduli, count: usize) -> Price {
        // Many parts fill an engine as many moduli do.
        let (all, bits) = (count.saturating_mul(way.alike().ceil() as usize), moduli.bits_of_each(engine.prime_bits()));
        let price = way.price_of_samples(|stencil| Some(engine.price(stencil, all, bits))).unwrap_or_default();
        let counting = SECONDS_PER_COUNT * way.parts.count() as f64 * count as f64 * self.last() as f64;
        Price { seconds: price.seconds + counting, ..price }
    }
}

/// The quickest of some ways, unless it takes much more memory than one before it.
pub(super) fn cheapest<'a>(priced: impl Iterator<Item = (&'a Way, Price)>) -> Option<(&'a Way, Price)> {
    priced.reduce(|best, other| {
        let has_room = other.1.least_bytes <= LITTLE_BYTES.max(2.0 * best.1.least_bytes);
        if has_room && other.1.seconds < best.1.seconds { other } else { best }
    })
}
