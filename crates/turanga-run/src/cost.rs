//! The cost model: seconds and bytes for each way of counting.
//!
//! The constants were fitted on an AMD EPYC (Zen 5). Only their ratios steer the choice of method;
//! `cargo xtask bench` checks that choice against the clock.

use turanga_core::{Engine, Facts, MODULUS_LIMIT, Problem, Result, Stencil, Steps};
use turanga_crt::{bound_bits, primes_below, take_primes};
use turanga_recurrence::cost as recurrence;

use crate::Backend;
use crate::demand::{Need, Work};
use crate::machine::{GpuUse, Machine};

const NANO: f64 = 1e-9;

/// Moves summed in a second, with 28-bit moduli. The first is a cautious guess at a desktop card.
const HARDWARE_GPU_RATE: f64 = 400e9;
const SOFTWARE_GPU_RATE: f64 = 0.2e9;
const GPU_STEP_SECONDS: f64 = 10e-6;

/// How many parts of a problem are looked at, to estimate them all.
const SAMPLED_PARTS: usize = 5;

/// A proven bound on the bits of a problem's counts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    starts: u128,
    branching: u64,
    cumulative: bool,
}

impl Bound {
    pub fn new(problem: &Problem) -> Self {
        let facts = Facts(problem);
        Self { starts: facts.starts(), branching: facts.branching().max(1), cumulative: problem.is_cumulative() }
    }

    /// The count at `step` is below two to this power. It never falls as `step` grows.
    pub fn bits(self, step: u64) -> u64 {
        // A sum of step + 1 terms, none larger than the last.
        let for_the_sum = if self.cumulative { u64::from(u64::BITS - step.leading_zeros()) } else { 0 };
        bound_bits(self.starts, self.branching, step).saturating_add(for_the_sum)
    }

    /// The moduli that give the problem's counts up to `step`. A modulus too large for the engines is applied to
    /// the exact count.
    pub fn need(self, problem: &Problem, step: u64) -> Need {
        let word = problem.modulus().and_then(|modulus| u64::try_from(modulus).ok());
        word.filter(|&modulus| modulus < MODULUS_LIMIT).map_or(Need::Bits(self.bits(step)), Need::Modulus)
    }
}

/// The primes below `2^prime_bits` that one engine runs for the exact counts up to `steps`, the spare included.
pub fn primes_for(problem: &Problem, steps: u64, prime_bits: u32) -> Vec<u64> {
    let mut sequence = primes_below(prime_bits);
    let mut primes = take_primes(&mut sequence, Bound::new(problem).bits(steps));
    primes.extend(sequence.next());
    primes
}

/// The rows of a table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rows {
    pub count: f64,
    pub first: u64,
    pub last: u64,
    /// The steps from one row to the next, going by the first few.
    pub gap: f64,
    /// The bits of the largest exact count.
    pub exact_bits: f64,
    /// The bits of the user's modulus.
    pub modulus_bits: Option<u64>,
}

impl Rows {
    pub fn new(problem: &Problem, steps: &Steps) -> Self {
        let (first, last) = (steps.iter().next().unwrap_or(0), steps.last().unwrap_or(0));
        let (gaps, sampled) = (0..).zip(steps.iter().take(8)).last().unwrap_or_default();
        Self {
            count: steps.max_len().max(1) as f64,
            first,
            last,
            gap: (sampled - first) as f64 / f64::from(gaps).max(1.0),
            exact_bits: Bound::new(problem).bits(last) as f64,
            modulus_bits: problem.modulus().map(|modulus| modulus.bits()),
        }
    }

    /// The bits of an average row, when they grow evenly from step 0.
    fn mean_exact_bits(self) -> f64 {
        self.exact_bits * (0.55 + 0.45 / self.count.max(1.0))
    }

    pub fn mean_bits(self) -> f64 {
        self.modulus_bits.map_or(self.mean_exact_bits(), |bits| bits as f64)
    }

    pub fn printing_seconds(self, threads: usize) -> f64 {
        let words = self.mean_bits() / 64.0;
        self.count * (100.0 + 15.0 * words + 30.0 * words.powf(1.3)) * NANO / threads as f64
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// Getting residues, as if the CPU did it alone. This is what the scheduler reports as progress.
    pub stencil_on_cpu: f64,
    /// Getting residues on the engines that will be used.
    pub stencil: f64,
    /// Finding classes and a recurrence.
    pub derive: f64,
    /// Making the rows.
    pub rows: f64,
    /// The bytes that the job takes.
    pub memory: f64,
    /// The bytes without which it cannot run at all, as a share of the limit on them.
    pub memory_pressure: f64,
}

impl Cost {
    pub fn seconds(self) -> f64 {
        self.stencil + self.derive + self.rows
    }

    /// What a tracker will have heard by the end.
    pub fn tracked(self) -> f64 {
        self.stencil_on_cpu + self.derive + self.rows
    }

    /// Running `work` for `need`, keeping `kept` values for each modulus.
    pub fn residues(machine: &Machine, gpu: GpuUse, work: Work<'_>, need: Need, kept: f64) -> Result<Self> {
        let moduli = |bits: f64| if matches!(need, Need::Modulus(_)) { 1.0 } else { (need.target() / bits).ceil() };
        let (cpu, threads) = (machine.cpu_engine(), machine.threads());
        let (parts, sampled) = (work.parts(), work.parts().min(SAMPLED_PARTS));
        let (mut on_cpu, mut moves, mut steps, mut boards, mut least) = (0.0, 0.0, 0.0f64, 0.0f64, 0.0f64);
        for index in 0..sampled {
            let stencil: Stencil = work.part((2 * index + 1) * parts / (2 * sampled))?.stencil;
            steps = steps.max(stencil.steps() as f64);
            if !stencil.is_zero() {
                let estimate = cpu.price(&stencil, moduli(51.0) as usize);
                on_cpu += estimate.seconds;
                moves += stencil.updates() * stencil.moves().len() as f64;
                (boards, least) = (boards.max(estimate.bytes), least.max(estimate.least_bytes));
            }
        }
        let scale = parts as f64 / sampled as f64;
        let tallying = parts as f64 * moduli(51.0) * steps * 8.0 * NANO;
        let on_cpu = on_cpu * scale + tallying;

        let rate = if gpu == GpuUse::Hardware { HARDWARE_GPU_RATE } else { SOFTWARE_GPU_RATE };
        let on_gpu = (gpu != GpuUse::None).then(|| moves * scale * moduli(28.0) / rate + steps * GPU_STEP_SECONDS);
        let stencil = match on_gpu {
            _ if machine.settings.verify => on_cpu + on_gpu.unwrap_or(10.0 * on_cpu),
            Some(on_gpu) if machine.settings.backend == Backend::Gpu => on_gpu,
            Some(on_gpu) => 1.0 / (1.0 / on_cpu + 1.0 / on_gpu),
            None => on_cpu,
        };
        let held = moduli(if on_gpu.is_some() { 28.0 } else { 51.0 })
            + if machine.settings.verify { moduli(51.0) } else { 0.0 };
        let residues = 8.0 * (held * (kept + 16.0) + moduli(51.0).min(8.0 * threads as f64) * steps);
        let memory_pressure = (least / machine.board_memory()).max((least + residues) / machine.memory());
        let stencil_on_cpu = on_cpu * if machine.settings.verify { 2.0 } else { 1.0 };
        Ok(Self { stencil_on_cpu, stencil, memory: boards.max(least) + residues, memory_pressure, ..Self::default() })
    }

    /// The stencil, then a recombination for each row.
    pub fn by_stencil(machine: &Machine, gpu: GpuUse, work: Work<'_>, need: Need, rows: Rows) -> Result<Self> {
        let words = if matches!(need, Need::Modulus(_)) { 0.0 } else { rows.mean_exact_bits() / 51.0 };
        let recombining = 60.0 + 25.0 * words + 0.45 * words * words.min(12.0 * words.sqrt().max(20.0));
        let preparing = 60.0 * (rows.exact_bits / 51.0) * words.min(2000.0) * if rows.count > 1.0 { 0.3 } else { 0.1 };
        let parallel = (machine.threads() as f64).min(rows.count).max(1.0);
        let seconds = (rows.count * recombining / parallel + preparing) * NANO;
        Ok(Self { rows: seconds, ..Self::residues(machine, gpu, work, need, rows.count)? })
    }

    /// Adds the rows from a recurrence whose sections have this order.
    pub fn with_terms(self, machine: &Machine, order: usize, rows: Rows) -> Self {
        let coefficient_bits = (2.5 * order as f64) as u64 + 2;
        let (leap, step, bytes) = match rows.modulus_bits {
            Some(bits) => (
                recurrence::modular_term_ns(order, bits, rows.last),
                recurrence::modular_row_ns(order, bits),
                recurrence::exact_term_bytes(order, bits),
            ),
            None => (
                recurrence::exact_term_ns(order, coefficient_bits, rows.mean_bits() as u64),
                recurrence::exact_row_ns(order, coefficient_bits, rows.mean_bits() as u64),
                recurrence::exact_term_bytes(order, rows.exact_bits as u64),
            ),
        };
        let reach = |steps: f64| leap.min(steps * step);
        let nanoseconds = reach(rows.first as f64) + (rows.count - 1.0) * reach(rows.gap);
        let memory_pressure = self.memory_pressure.max(bytes / machine.memory());
        Self { rows: nanoseconds * NANO, memory: self.memory.max(bytes), memory_pressure, ..self }
    }
}
