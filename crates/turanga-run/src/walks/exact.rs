//! The counts of walks on limbs, as exact integers.

use num_bigint::{BigInt, BigUint};
use turanga_core::checkpoint::Checkpoint;
use turanga_core::stencil::Exact;
use turanga_core::task::Tracker;
use turanga_core::{Engine, Monitor, Price, Result, Stencil, Steps, Target, error};

use super::saved::LIMBS;
use super::segments::{self, Runs};
use super::values::{Walks, cheapest};
use super::way::Way;

/// The work for progress is sampled in so many parts.
const SAMPLES: u64 = 8;

impl Walks {
    /// It is `None` if the engine cannot take them on limbs.
    pub fn price_on_limbs(&self, engine: &dyn Engine) -> Option<Price> {
        self.way_on_limbs(engine).map(|(_, price)| price)
    }

    /// The values, in the walks' own basis. The monitor hears of shares of the work.
    pub fn on_limbs(
        &self,
        engine: &dyn Engine,
        checkpoint: Option<&dyn Checkpoint>,
        monitor: Monitor<'_>,
    ) -> Result<Vec<BigInt>> {
        let (way, _) =
            self.way_on_limbs(engine).ok_or_else(|| error!(InvalidInput(Method), "this engine has no limbs"))?;
        let edge = |sample: u64| if sample == SAMPLES { self.last() } else { (sample * self.last() / SAMPLES) & !1 };
        let work = |stencil: &Stencil| {
            let cells = |sample| stencil.segment(edge(sample)..edge(sample + 1)).work().cells;
            (0..SAMPLES).map(|sample| cells(sample) * (self.cell_bits(stencil, edge(sample + 1)) + 200) as f64).sum()
        };
        let total = way.total(work).max(1.0);
        let runs = OnLimbs { walks: self, engine, monitor: &|work| monitor(work / total) };
        let mut values =
            segments::run(self, &Vec::from_iter([way].into_iter().chain(self.ways())), &runs, checkpoint)?.remove(0);
        values.truncate(self.last() as usize + 1);
        Ok(values)
    }

    /// From the exact values at every step to the counts at some steps. The tracker hears of so many `seconds`.
    pub fn counts(
        &self,
        mut values: Vec<BigInt>,
        steps: &Steps,
        tracker: &Tracker,
        seconds: f64,
    ) -> Result<Vec<BigUint>> {
        if let Some(newton) = self.newton() {
            values = newton.counts(values, tracker, seconds)?;
        }
        if self.0.problem.is_cumulative() {
            for step in 1..values.len() {
                values[step] = &values[step] + &values[step - 1];
            }
        }
        let last = values.len() - 1;
        let count = |step: u64| {
            // The last value stands for all later ones.
            let count =
                if step < last as u64 { std::mem::take(&mut values[step as usize]) } else { values[last].clone() };
            let negative =
                |_| error!(Mismatch, "the count at {step} steps came out negative; run it again, or by the stencil");
            count.try_into().map_err(negative)
        };
        steps.iter().map(count).collect()
    }

    fn way_on_limbs(&self, engine: &dyn Engine) -> Option<(&Way, Price)> {
        cheapest(self.ways().filter_map(|way| {
            let price =
                way.price_of_samples(|stencil| engine.price_on_limbs(stencil, &|step| self.cell_bits(stencil, step)))?;
            Some((way, Price { seconds: way.alike() * price.seconds, ..price }))
        }))
    }

    /// No cell that matters to a stencil's read-out has more bits at a step.
    fn cell_bits(&self, stencil: &Stencil, step: u64) -> u64 {
        let bound = self.0.bound;
        match self.newton() {
            Some(newton) => newton.bits(step) + newton.bits_of_faces(stencil),
            // Each walk to such a cell goes on to an end.
            None if matches!(self.model().target, Target::Squares(_)) => {
                bound.bits_anywhere(step).min(bound.bits(self.last()))
            }
            None => bound.bits_anywhere(step),
        }
    }
}

struct OnLimbs<'a> {
    walks: &'a Walks,
    engine: &'a dyn Engine,
    monitor: Monitor<'a>,
}

impl Runs for OnLimbs<'_> {
    type Ring = Exact;

    fn runs(&self) -> Vec<(String, Exact)> {
        vec![(LIMBS.into(), Exact)]
    }

    fn seconds(&self, segment: &Stencil) -> f64 {
        let price = self.engine.price_on_limbs(segment, &|step| self.walks.cell_bits(segment, step));
        price.unwrap_or_default().seconds
    }

    fn advance(&self, segment: &Stencil, _: &[usize], mut fields: Vec<Vec<BigInt>>) -> Result<Vec<Vec<BigInt>>> {
        let bits = |step| self.walks.cell_bits(segment, step);
        Ok(vec![self.engine.run_on_limbs(segment, &bits, fields.remove(0), self.monitor)?])
    }
}
