//! The cost model: seconds and bytes for each stage of a run. Engines price their own part.
//!
//! The constants were fitted on an AMD EPYC (Zen 5). Only their ratios steer the choice of method;
//! `cargo xtask bench` checks that choice against the clock.

use turanga_core::{ClassBudget, Problem, Steps};
use turanga_recurrence::cost as recurrence;

use crate::bound::Bound;
use crate::engines::EnginePool;
use crate::machine::Machine;
use crate::moduli::Moduli;
use crate::settings::BOARD_SHARE;
use crate::source::Source;

const NANO: f64 = 1e-9;

/// How many values a job gives, and how large they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutputSize {
    pub values: f64,
    pub first_step: u64,
    pub last_step: u64,
    /// The steps from one row to the next, going by the first few.
    pub gap: f64,
    /// The bits of the largest exact count.
    pub exact_bits: f64,
    /// The bits of the user's modulus.
    pub modulus_bits: Option<u64>,
}

impl OutputSize {
    pub fn new(problem: &Problem, steps: &Steps) -> Self {
        let (first_step, last_step) = (steps.iter().next().unwrap_or(0), steps.last().unwrap_or(0));
        let (gaps, sampled) = (0..).zip(steps.iter().take(8)).last().unwrap_or_default();
        Self {
            values: steps.max_len().max(1) as f64,
            first_step,
            last_step,
            gap: (sampled - first_step) as f64 / f64::from(gaps).max(1.0),
            exact_bits: Bound::new(problem, last_step).bits(last_step) as f64,
            modulus_bits: problem.modulus().map(|modulus| modulus.bits()),
        }
    }

    /// The bits of an average value, when they grow evenly with the steps.
    fn mean_exact_bits(self) -> f64 {
        self.exact_bits * (0.55 + 0.45 * (self.first_step as f64 + 1.0) / (self.last_step as f64 + 1.0))
    }

    pub fn mean_bits(self) -> f64 {
        self.modulus_bits.map_or(self.mean_exact_bits(), |bits| bits as f64)
    }

    pub fn max_bits(self) -> f64 {
        self.modulus_bits.map_or(self.exact_bits, |bits| bits as f64)
    }

    pub fn printing_seconds(self, threads: usize) -> f64 {
        let words = self.mean_bits() / 64.0;
        self.values * (100.0 + 15.0 * words + 30.0 * words.powf(1.3)) * NANO / threads as f64
    }
}

/// The seconds of each stage, and the memory of the largest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// Getting residues, as if the CPU did it alone. This is what the scheduler reports as progress.
    pub residues_on_cpu: f64,
    /// Getting residues on the engines that will be used.
    pub residues: f64,
    pub limbs: f64,
    /// From moments to counts.
    pub recovery: f64,
    pub classes: f64,
    /// From residues to a recurrence.
    pub derive: f64,
    /// Making the values.
    pub values: f64,
    /// Stepping the probabilities of a walk that picks among its legal moves.
    pub legal_walk: f64,
    pub printing: f64,
    pub bytes: f64,
    /// The lowest limit on memory under which the job runs at all.
    pub least_bytes: f64,
}

impl Cost {
    pub fn seconds(self) -> f64 {
        self.residues
            + self.limbs
            + self.recovery
            + self.classes
            + self.derive
            + self.values
            + self.legal_walk
            + self.printing
    }

    /// What a tracker will have heard by the end.
    pub fn work(self) -> f64 {
        self.residues_on_cpu + self.limbs + self.recovery + self.derive + self.values + self.legal_walk
    }

    /// With a stage that holds so many bytes, apart from the others.
    pub fn holding(self, bytes: f64) -> Self {
        Self { bytes: self.bytes.max(bytes), least_bytes: self.least_bytes.max(bytes), ..self }
    }

    /// With so many bytes more, which it holds beside the rest.
    pub fn beside(self, bytes: f64) -> Self {
        Self { bytes: self.bytes + bytes, least_bytes: self.least_bytes + bytes, ..self }
    }

    pub fn with_classes(self, budget: ClassBudget) -> Self {
        Self { classes: budget.seconds, ..self.holding(budget.bytes) }
    }

    /// One computation of a source for each pool, keeping `kept` values for each modulus.
    pub fn residues(machine: &Machine, pools: &[EnginePool], source: &impl Source, moduli: Moduli, kept: f64) -> Self {
        let (mut cost, mut held, mut least) = (Self::default(), 0.0, 0.0f64);
        for pool in pools {
            let (mut rate, mut most_moduli) = (0.0, 0);
            for engine in pool.engines() {
                let count = moduli.count(engine.prime_bits());
                let price = source.price(engine, moduli);
                (rate, most_moduli) = (rate + 1.0 / price.seconds, most_moduli.max(count));
                (cost.bytes, least) = (cost.bytes + price.bytes, least.max(price.least_bytes));
            }
            cost.residues += 1.0 / rate;
            held += most_moduli as f64 * (kept + 16.0) * size_of::<u64>() as f64;
        }
        let cpu = machine.engines.cpu();
        let count = moduli.count(cpu.prime_bits());
        let is_cpu_alone = matches!(pools, [EnginePool { gpus, .. }] if gpus.is_empty());
        let on_cpu = if is_cpu_alone { cost.residues } else { source.price(cpu, moduli).seconds };
        // An engine gives back every value, before those that nobody asked for are dropped.
        let untrimmed = (count.min(source.batch_size(cpu)) * size_of::<u64>()) as f64 * source.length();
        Self {
            residues_on_cpu: on_cpu * pools.len() as f64,
            bytes: cost.bytes.max(least) + held + untrimmed,
            least_bytes: (least / BOARD_SHARE).max(least + held + untrimmed),
            ..cost
        }
    }

    /// Adds a recombination for each value.
    pub fn with_recombining(self, machine: &Machine, moduli: Moduli, size: OutputSize) -> Self {
        let most = moduli.count(machine.engines.cpu().prime_bits()) as f64 - 1.0;
        let primes = most * size.mean_exact_bits() / size.exact_bits.max(1.0);
        let recombining = 60.0 + 25.0 * primes + 0.45 * primes * primes.min(12.0 * primes.sqrt().max(20.0));
        let preparing = 60.0 * most * primes.min(2000.0) * if size.values > 1.0 { 0.3 } else { 0.1 };
        let threads = (machine.threads() as f64).min(size.values).max(1.0);
        Self { values: (size.values * recombining / threads + preparing) * NANO, ..self }
    }

    /// Adds the search for a recurrence of at most this order, whose last term has so many bits.
    pub fn with_derivation(self, machine: &Machine, order: usize, bits: u64) -> Self {
        let threads = if order > 64 { machine.threads() as f64 } else { 1.0 };
        let derive = 30e-6 + recurrence::derive_ns(order, bits) * NANO / threads;
        Self { derive, ..self.beside(recurrence::derive_bytes(order, bits)) }
    }

    /// Adds the rows from a recurrence whose sections have this order.
    pub fn with_terms(self, order: usize, size: OutputSize) -> Self {
        let coefficient_bits = (2.5 * order as f64) as u64 + 2;
        let (leap, step) = match size.modulus_bits {
            Some(bits) => {
                (recurrence::modular_term_ns(order, bits, size.last_step), recurrence::modular_row_ns(order, bits))
            }
            None => (
                recurrence::exact_term_ns(order, coefficient_bits, size.mean_bits() as u64),
                recurrence::exact_row_ns(order, coefficient_bits, size.mean_bits() as u64),
            ),
        };
        let reach = |steps: f64| leap.min(steps * step);
        let nanoseconds = reach(size.first_step as f64) + (size.values - 1.0) * reach(size.gap);
        Self { values: nanoseconds * NANO, ..self.holding(recurrence::exact_term_bytes(order, size.max_bits() as u64)) }
    }
}
