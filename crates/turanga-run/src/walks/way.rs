//! One way to reduce some walks to stencils.

use turanga_core::{Part, Parts, Price, Result, Stencil};

/// How many parts of a long list are looked at, to price them all.
const SAMPLED_PARTS: usize = 5;

#[derive(Clone, Debug)]
pub(crate) struct Way {
    /// What its states are filed under, beside its parts.
    pub name: &'static str,
    pub parts: Parts,
    /// Parts from all over the list: every one, if they are built.
    samples: Vec<Part>,
    shifts: Vec<u32>,
}

impl Way {
    pub fn new(name: &'static str, parts: Parts) -> Result<Self> {
        let count = parts.count();
        let sampled = if parts.are_built() { count } else { count.min(SAMPLED_PARTS) };
        let samples = (0..sampled).map(|index| parts.part((2 * index + 1) * count / (2 * sampled)));
        let samples: Vec<Part> = samples.collect::<Result<_>>()?;
        samples.iter().try_for_each(|part| part.stencil.check_size())?;
        Ok(Self { name, parts, samples, shifts: Vec::new() })
    }

    #[must_use]
    pub fn with_shifts(self, shifts: &[u32]) -> Self {
        let shifted = |Part { weight, stencil }| Part { weight, stencil: stencil.with_shifts(shifts) };
        Self { samples: self.samples.into_iter().map(shifted).collect(), shifts: shifts.into(), ..self }
    }

    pub fn part(&self, index: usize) -> Result<Part> {
        if self.samples.len() == self.parts.count() {
            return Ok(self.samples[index].clone());
        }
        self.parts.part(index).map(|part| Part { stencil: part.stencil.with_shifts(&self.shifts), ..part })
    }

    /// The stencil with the most work, of the samples.
    pub fn stencil(&self) -> &Stencil {
        let most = self.samples.iter().max_by(|a, b| a.stencil.work().cells.total_cmp(&b.stencil.work().cells));
        &most.expect("there is at least one part").stencil
    }

    /// The parts that each sample stands for.
    pub fn alike(&self) -> f64 {
        self.parts.count() as f64 / self.samples.len() as f64
    }

    /// The sum of a measure over all the stencils that have to be run.
    pub fn total(&self, measure: impl Fn(&Stencil) -> f64) -> f64 {
        self.to_run().map(measure).sum::<f64>() * self.alike()
    }

    /// The cells that it computes for one modulus.
    pub fn updates(&self) -> f64 {
        self.total(|stencil| stencil.work().cells)
    }

    /// The price of the samples that have to be run, one after another.
    pub fn price_of_samples(&self, price: impl Fn(&Stencil) -> Option<Price>) -> Option<Price> {
        self.to_run().try_fold(Price::default(), |total, stencil| {
            let price = price(stencil)?;
            Some(Price {
                seconds: total.seconds + price.seconds,
                bytes: total.bytes.max(price.bytes),
                least_bytes: total.least_bytes.max(price.least_bytes),
            })
        })
    }

    fn to_run(&self) -> impl Iterator<Item = &Stencil> {
        self.samples.iter().map(|part| &part.stencil).filter(|stencil| !stencil.is_zero())
    }
}
