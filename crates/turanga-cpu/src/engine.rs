//! Fitting a run to the threads and the memory allowed.

use num_bigint::BigInt;
use rayon::prelude::*;
use turanga_core::text::format_bytes;
use turanga_core::{Batch, Bits, Engine, Monitor, Price, Provenance, Residues, Result, Stencil, bail};

use crate::arithmetic::SPLIT_BIT;
use crate::cost::Costs;
use crate::growth::Growth;
use crate::limbs::Limbs;
use crate::numbers::Lazy;
use crate::options::{Lanes, Options};
use crate::program::Program;
use crate::{LANES, WORDS, residues};

/// A run on limbs is priced in this many parts.
const PRICED_PARTS: u64 = 8;
/// Groups that take no more together share the lowering of each block, however few the threads are.
const SMALL_BYTES: f64 = 4e6;

/// Runs stencils on the threads of the current rayon pool.
#[derive(Clone, Copy, Debug, Default)]
pub struct CpuEngine(pub Options);

/// One way to run some moduli.
struct Arrangement {
    lanes: Lanes,
    /// The groups at a time, or 0 if one does not fit.
    at_once: usize,
    price: Price,
}

impl CpuEngine {
    fn memory(&self) -> f64 {
        self.0.memory.map_or(f64::INFINITY, |bytes| bytes as f64)
    }

    /// The lanes and the number of groups in memory that finish soonest.
    fn arrange(&self, stencil: &Stencil, moduli: usize, is_narrow: bool) -> Arrangement {
        let single = self.arrange_in(stencil, Lanes::Squares, if is_narrow { 1 } else { 2 }, moduli);
        let is_lazy = Lazy::new(&[1], LANES, Growth::of(stencil)).is_some();
        if self.0.lanes == Some(Lanes::Squares) || !is_lazy || moduli < 2 && self.0.lanes.is_none() {
            return single;
        }
        let eights = self.arrange_in(stencil, Lanes::Moduli, WORDS, moduli.div_ceil(LANES));
        let is_better = eights.at_once > 0 && eights.price.seconds < single.price.seconds;
        if is_better || self.0.lanes.is_some() { eights } else { single }
    }

    fn arrange_in(&self, stencil: &Stencil, lanes: Lanes, width: usize, groups: usize) -> Arrangement {
        let (costs, threads) = (Costs::new(stencil, width, self.0.instructions), rayon::current_num_threads());
        let bytes = |groups: usize| costs.bytes(groups, groups.min(threads)) + 3.0 * costs.block_bytes();
        let wanted = ((SMALL_BYTES / costs.bytes(1, 0)) as usize / threads).max(1) * threads;
        let fitting = (1..=wanted.min(groups.max(1))).rev().find(|&groups| bytes(groups) <= self.memory());
        let at_once = fitting.unwrap_or(1);
        let round = |groups: usize| if groups > 0 { groups as f64 / costs.busy_threads(groups) } else { 0.0 };
        let rounds = (groups / at_once) as f64 * round(at_once) + round(groups % at_once);
        let stepping = rounds * costs.group_seconds(stencil.steps(), stencil.work());
        let seconds = stepping + groups.div_ceil(at_once) as f64 * costs.set_up_seconds(bytes(at_once));
        Arrangement {
            lanes,
            at_once: fitting.unwrap_or(0),
            price: Price { seconds, bytes: bytes(at_once), least_bytes: bytes(1) },
        }
    }

    fn arrange_batch(&self, batch: &Batch<'_>) -> Arrangement {
        self.arrange(batch.stencil, batch.moduli.len(), batch.moduli.iter().all(|&modulus| modulus < 1 << 31))
    }

    fn run_batch(&self, batch: &Batch<'_>, arrangement: &Arrangement, monitor: Monitor<'_>) -> Result<Residues> {
        if arrangement.at_once == 0 {
            let (need, limit) = (format_bytes(arrangement.price.least_bytes), format_bytes(self.memory()));
            bail!(TooLarge, "the board takes {need} for each modulus, and the limit is {limit}");
        }
        residues::run(&Program::new(batch.stencil, &self.0), batch, arrangement.lanes, arrangement.at_once, monitor)
    }
}

impl Engine for CpuEngine {
    fn provenance(&self) -> Provenance {
        Provenance::new("cpu", self.0.instructions.to_string())
    }

    fn prime_bits(&self) -> u32 {
        SPLIT_BIT
    }

    fn batch_size(&self, _: &Stencil) -> usize {
        LANES * rayon::current_num_threads()
    }

    fn price(&self, stencil: &Stencil, moduli: usize, bits: u32) -> Price {
        let least_bytes = self.arrange_in(stencil, Lanes::Squares, if bits <= 31 { 1 } else { 2 }, 1).price.least_bytes;
        Price { least_bytes, ..self.arrange(stencil, moduli, bits <= 31).price }
    }

    fn run(&self, batches: &[Batch<'_>], monitor: Monitor<'_>) -> Result<Vec<Residues>> {
        // A thread that waits for its bands may take up another batch meanwhile, so a few more than the threads run.
        let each = self.memory().min(200.0 * SMALL_BYTES) / (4 * rayon::current_num_threads()) as f64;
        let arranged = Vec::from_iter(batches.iter().map(|batch| (batch, self.arrange_batch(batch))));
        let run = |(batch, arrangement): &(&Batch<'_>, Arrangement)| self.run_batch(batch, arrangement, monitor);
        if batches.len() > 1 && arranged.iter().all(|(_, arrangement)| arrangement.price.bytes <= each) {
            arranged.par_iter().map(run).collect()
        } else {
            arranged.iter().map(run).collect()
        }
    }

    fn price_on_limbs(&self, stencil: &Stencil, bits: Bits<'_>) -> Option<Price> {
        let (limbs, costs) = (Limbs::new(stencil, bits)?, Costs::new(stencil, WORDS, self.0.instructions));
        let edge = |part: u64| {
            stencil.first() + (part * stencil.steps() / PRICED_PARTS).next_multiple_of(2).min(stencil.steps() & !1)
        };
        let threads = rayon::current_num_threads();
        let mut price = Price::default();
        for part in 0..PRICED_PARTS {
            let steps = edge(part)..if part + 1 == PRICED_PARTS { stencil.last() } else { edge(part + 1) };
            let groups = limbs.groups(steps.start.midpoint(steps.end));
            // Carrying takes an eighth more, and each round ends with a wait for the slowest thread.
            let stepping = costs.group_seconds(steps.end - steps.start, stencil.segment(steps).work());
            price.seconds += 1.12 * groups as f64 * stepping / costs.busy_threads(groups);
        }
        // The planes of a group keep their size when the cones shrink, but a group that joins then stays small.
        let groups = limbs.groups(stencil.last());
        let full = (limbs.groups(stencil.widest_step().clamp(stencil.first(), stencil.last())) + groups).div_ceil(2);
        let carries =
            stencil.room().cells * stencil.block_steps().div_ceil(limbs.period()) as f64 * size_of::<u16>() as f64;
        price.bytes = costs.bytes(full, full.min(2 * threads)) + (full + 2) as f64 * (carries + costs.block_bytes());
        Some(Price { seconds: price.seconds + costs.set_up_seconds(price.bytes), least_bytes: price.bytes, ..price })
    }

    fn run_on_limbs(
        &self,
        stencil: &Stencil,
        bits: Bits<'_>,
        state: Vec<BigInt>,
        monitor: Monitor<'_>,
    ) -> Result<Vec<BigInt>> {
        let Some(limbs) = Limbs::new(stencil, bits) else {
            bail!(InvalidInput(Method), "limbs cannot take moves of so much weight; drop the method")
        };
        limbs.run(&Program::new(stencil, &self.0), state, monitor)
    }
}
