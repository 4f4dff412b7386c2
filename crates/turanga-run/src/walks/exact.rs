//! The counts of walks on limbs, as exact integers.

use num_bigint::BigInt;
use turanga_core::{LimbEngine, Monitor, Price, Result, Stencil};

use super::part::Part;
use super::segments::{self, Runs};
use super::{AnyStencil, Walks};
use crate::Checkpoint;
use crate::source::Source;

/// The work for progress is sampled in so many parts.
const SAMPLES: u64 = 8;

impl Walks {
    pub fn price_on_limbs(&self, engine: &dyn LimbEngine) -> Price {
        let each = self.parts() as f64 / self.0.samples.len() as f64;
        let price = self.total_price(|stencil| engine.price(plane(stencil), &|step| self.bits(step)));
        Price { seconds: each * price.seconds, ..price }
    }

    /// The values, in the walks' own basis. The monitor hears of shares of the work.
    pub fn on_limbs(
        &self,
        engine: &dyn LimbEngine,
        checkpoint: Option<&dyn Checkpoint>,
        monitor: Monitor<'_>,
    ) -> Result<Vec<BigInt>> {
        let (stencil, edge) = (plane(self.stencil()), |sample| 1 + sample * self.stencil().steps() / SAMPLES);
        let work = |sample| {
            stencil.updates_during(edge(sample)..edge(sample + 1)) * (self.bits(edge(sample + 1)) + 200) as f64
        };
        let total = (0..SAMPLES).map(work).sum::<f64>() * self.parts() as f64;
        let runs = OnLimbs { walks: self, engine, monitor: &|work| monitor(work / total.max(1.0)) };
        let mut values = segments::run(self, &runs, checkpoint)?.remove(0);
        values.truncate(self.values());
        Ok(values)
    }
}

fn plane(stencil: &AnyStencil) -> &Stencil {
    stencil.plane().expect("limbs are planned only for the plane's stencils")
}

struct OnLimbs<'a> {
    walks: &'a Walks,
    engine: &'a dyn LimbEngine,
    monitor: Monitor<'a>,
}

impl Runs for OnLimbs<'_> {
    type Value = BigInt;

    fn names(&self) -> Vec<String> {
        vec!["limbs".into()]
    }

    fn seconds(&self, segment: &AnyStencil, first: u64) -> f64 {
        self.engine.price(plane(segment), &|step| self.walks.bits(first + step)).seconds
    }

    fn advance(
        &self,
        segment: &AnyStencil,
        first: u64,
        _: &[usize],
        mut fields: Vec<Vec<BigInt>>,
    ) -> Result<Vec<Vec<BigInt>>> {
        Ok(vec![self.engine.run(
            plane(segment),
            &|step| self.walks.bits(first + step),
            fields.remove(0),
            self.monitor,
        )?])
    }

    fn add_part(&self, _: usize, totals: &mut Vec<BigInt>, Part { weight, stencil }: &Part, output: Vec<BigInt>) {
        let counts = plane(stencil).exact_counts(output);
        if totals.is_empty() && *weight == 1 {
            return *totals = counts;
        }
        totals.resize(counts.len(), BigInt::ZERO);
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count * *weight);
    }
}
