//! The probabilities of a walk that picks among its legal moves.
//!
//! With L the least common multiple of the degrees, each probability after t steps is a whole number over L^t. Those
//! numbers are stepped exactly. Beside them the probabilities themselves are stepped modulo a spare prime.

mod chain;
mod plain;
mod saved;

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;
use rayon::prelude::*;
use turanga_core::{Facts, Problem, Result, Task, bail};
use turanga_crt::modular::{self, Modulus};
use turanga_crt::primes_below;

use self::chain::{Chain, Size};
use self::plain::PlainWalk;
use self::saved::{Checked, SavedWalk};
use crate::probability::{Probability, factors};
use crate::settings::Settings;

/// The caller may cancel between blocks of so many nodes. Fewer do not repay a thread.
const BLOCK: usize = 512;
/// A walk that is priced below this is not saved. A price can be several times too low.
const SAVE_AFTER_SECONDS: f64 = 0.25;

/// Where the walk is after some steps.
#[derive(Clone)]
pub(crate) struct LegalWalk {
    chain: Arc<Chain>,
    starts: u128,
    /// L.
    multiple: BigUint,
    /// The primes of L, each with its exponent.
    factors: Vec<(u64, u64)>,
    spare: Modulus,
    /// For each degree that occurs: L over it, and its inverse modulo the spare. Both are 0 for a walk with no move.
    shares: Vec<Checked>,
    steps: u64,
    last_step: u64,
    /// For each node so far: its probability times `starts * L^steps`, and times `starts` modulo the spare.
    values: Vec<Checked>,
    /// Under `verify`.
    second: Option<PlainWalk>,
    saved: Option<SavedWalk>,
}

/// What is wanted of a walk.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    /// The probability that it stands on an end, for so many rows.
    OnEnds { rows: f64 },
    /// The probability of each square.
    BySquare,
}

/// What a walk adds to a job's cost.
pub(crate) struct Price {
    pub seconds: f64,
    pub bytes: f64,
}

impl LegalWalk {
    /// Whether a problem's probabilities are this walk's.
    pub fn serves(problem: &Problem) -> bool {
        problem.is_legal() && problem.has_probability()
    }

    /// Before the degrees are known.
    pub fn price(settings: &Settings, problem: &Problem, steps: u64, reading: Reading) -> Price {
        let weight = Facts(problem).model().branching() as f64;
        let size = Size::new(problem, steps, reading == Reading::BySquare);
        price(settings, problem, size, steps, (0.6 * weight).min(8.0 * weight.log2()), reading)
    }

    /// At its start, for up to so many steps.
    pub fn new(task: &Task, settings: &Settings, problem: &Problem, steps: u64, reading: Reading) -> Result<Self> {
        let chain = Chain::new(task, problem, steps, reading == Reading::BySquare)?;
        let degrees = || chain.degrees.iter().copied().filter(|&degree| degree > 0);
        let mut factors = Vec::from_iter(degrees().flat_map(factors));
        factors.sort_unstable_by_key(|&(prime, exponent)| (prime, u64::MAX - exponent));
        factors.dedup_by_key(|&mut (prime, _)| prime);
        let multiple = degrees().fold(BigUint::from(1u8), |multiple, degree| multiple.lcm(&degree.into()));
        let price = price(settings, problem, chain.size(), steps, multiple.bits() as f64 - 1.0, reading);
        task.check_memory("the probabilities of the legal walk", price.bytes)?;

        let mut saved = None;
        if let (Some(checkpoint), Reading::OnEnds { .. }) = (&settings.checkpoint, reading)
            && price.seconds >= SAVE_AFTER_SECONDS.min(checkpoint.interval())
        {
            let job = format!("legal {}", Facts(problem).identity());
            saved = Some(SavedWalk::load(checkpoint.clone(), job, format!("{:016x}", chain.digest()))?);
        }
        let spare = primes_below(62).find_map(Modulus::new).expect("there are primes");
        let share = |&degree: &u64| match modular::inverse(degree, spare.get()) {
            Some(inverse) => (&multiple / degree, inverse),
            None => (BigUint::ZERO, 0),
        };
        let model = Facts(problem).model();
        Ok(Self {
            starts: model.starts(),
            shares: chain.degrees.iter().map(share).collect(),
            multiple,
            factors,
            spare,
            steps: 0,
            last_step: steps,
            values: chain.starts.iter().map(|&starts| (starts.into(), starts)).collect(),
            chain: Arc::new(chain),
            second: settings.verify.then(|| PlainWalk::new(model)),
            saved,
        })
    }

    /// The probability that it stands on an end after `steps`, which are more than at the last call.
    pub fn probability(&mut self, task: &Task, steps: u64) -> Result<Probability> {
        let known = self.saved.as_ref().and_then(|saved| saved.sums.get(&steps).cloned());
        let sum = if let Some(sum) = known { sum } else { self.sum_on_ends(task, steps)? };
        self.check_spare([&sum], steps)?;
        if let Some(second) = &mut self.second {
            second.advance(task, steps)?;
            let (prime, chance) = (second.prime, second.on_ends());
            self.check_second(prime, [(&sum.0, chance)], steps)?;
        }
        let probability = Probability::of_factors(&sum.0, self.starts, &self.factors, steps);
        if let Some(saved) = &mut self.saved {
            saved.sums.insert(steps, sum);
            if steps == self.last_step {
                saved.finish()?;
            }
        }
        Ok(probability)
    }

    /// Goes on to a later step, and checks every square there. It must be read by square.
    pub fn advance_squares(&mut self, task: &Task, steps: u64) -> Result<()> {
        self.advance(task, steps)?;
        self.check_spare(&self.values, steps)?;
        if let Some(second) = &mut self.second {
            second.advance(task, steps)?;
        }
        let Some(PlainWalk { prime, chances, .. }) = &self.second else { return Ok(()) };
        let on_squares = chances.iter().map(|(&square, &chance)| (self.value_at(square), chance));
        // With equal totals, no other square has any of the first walk.
        let total = self.values.iter().map(|(exact, _)| exact).sum();
        let total_chance = chances.values().fold(0, |sum, &chance| modular::add(sum, chance, prime.get()));
        self.check_second(*prime, on_squares.chain([(&total, total_chance)]), steps)
    }

    /// That it stands on one square, after [`LegalWalk::advance_squares`].
    pub fn probability_at(&self, square: &[i64]) -> Probability {
        let square = std::array::from_fn(|axis| square.get(axis).copied().unwrap_or(0));
        Probability::of_factors(self.value_at(square), self.starts, &self.factors, self.steps)
    }

    fn value_at(&self, square: [i64; 4]) -> &BigUint {
        static ZERO: BigUint = BigUint::ZERO;
        self.chain.node_at(square).and_then(|node| self.values.get(node)).map_or(&ZERO, |(exact, _)| exact)
    }

    fn sum_on_ends(&mut self, task: &Task, steps: u64) -> Result<Checked> {
        if let (Some(saved), 0) = (&self.saved, self.steps)
            && let Some(state) = saved.state()?.filter(|&(saved_steps, _)| saved_steps <= steps)
        {
            (self.steps, self.values) = state;
        }
        self.advance(task, steps)?;
        let on_ends = self.values.iter().enumerate().filter(|&(node, _)| self.chain.is_end(node));
        let add = |(sum, residue): Checked, (_, value): (_, &Checked)| {
            (sum + &value.0, modular::add(residue, value.1, self.spare.get()))
        };
        Ok(on_ends.fold((BigUint::ZERO, 0), add))
    }

    fn advance(&mut self, task: &Task, steps: u64) -> Result<()> {
        while self.steps < steps && !self.values.is_empty() {
            if let Some(saved) = self.saved.as_mut().filter(|_| self.steps > 0) {
                saved.save_if_due(self.steps, &self.values)?;
            }
            self.step(task)?;
            // The numbers lengthen evenly, so the work grows as the square of the steps.
            task.progress((self.steps as f64 / self.last_step as f64).powi(2))?;
        }
        self.steps = steps;
        Ok(())
    }

    fn step(&mut self, task: &Task) -> Result<()> {
        let (chain, spare) = (&*self.chain, self.spare);
        let scale = |(node, (exact, residue)): (usize, &mut Checked)| {
            let (share, inverse) = &self.shares[chain.degree_of(node)];
            *exact = &*exact * share;
            *residue = spare.mul(*residue, *inverse);
        };
        self.values.par_iter_mut().enumerate().with_min_len(BLOCK).for_each(scale);
        let mut next = vec![(BigUint::ZERO, 0); chain.next_length(self.values.len())];
        next.par_chunks_mut(BLOCK).enumerate().try_for_each(|(block, sums)| {
            for (node, (sum, residue)) in (block * BLOCK..).zip(sums) {
                for (source, weight) in chain.moves_into(node) {
                    let Some(value) = self.values.get(source).filter(|value| !value.0.is_zero()) else { continue };
                    if weight == 1 {
                        *sum += &value.0
                    } else {
                        *sum += &value.0 * weight
                    }
                    *residue = spare.mul_add(weight, value.1, *residue);
                }
            }
            task.poll()
        })?;
        self.values = next;
        self.steps += 1;
        Ok(())
    }

    fn check_spare<'a>(&self, values: impl IntoIterator<Item = &'a Checked>, steps: u64) -> Result<()> {
        if !self.agree(self.spare, values.into_iter().map(|(exact, residue)| (exact, *residue)), steps) {
            bail!(Mismatch, "a probability disagrees with the spare prime; the memory may be faulty, so try again");
        }
        Ok(())
    }

    fn check_second<'a>(
        &self,
        prime: Modulus,
        values: impl IntoIterator<Item = (&'a BigUint, u64)>,
        steps: u64,
    ) -> Result<()> {
        if !self.agree(prime, values, steps) {
            bail!(
                Mismatch,
                "the two computations of a probability disagree at {steps} steps; do not trust this result"
            );
        }
        Ok(())
    }

    /// Whether each exact number is its residue times `L^steps`.
    fn agree<'a>(&self, prime: Modulus, values: impl IntoIterator<Item = (&'a BigUint, u64)>, steps: u64) -> bool {
        let scale = modular::pow(prime.reduce_digits(self.multiple.iter_u64_digits()), steps, prime.get());
        values
            .into_iter()
            .all(|(exact, residue)| prime.reduce_digits(exact.iter_u64_digits()) == prime.mul(residue, scale))
    }
}

impl fmt::Debug for LegalWalk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LegalWalk").field("steps", &self.steps).finish_non_exhaustive()
    }
}

/// If the numbers grow by so many bits in each step.
fn price(settings: &Settings, problem: &Problem, size: Size, steps: u64, bits: f64, reading: Reading) -> Price {
    let words = steps as f64 * bits.max(0.0) / 64.0;
    let number_bytes = 48.0 + 8.0 * words;
    let step = size.nodes * (60.0 + words) + size.edges * (6.0 + 0.3 * words);
    let mut seconds = size.share_in_reach * steps as f64 * step * 1e-9;
    let mut bytes = size.bytes() + 2.0 * size.nodes * number_bytes;
    if settings.verify {
        let model = Facts(problem).model();
        seconds += size.share_in_reach * PlainWalk::seconds(model, steps);
        bytes += PlainWalk::bytes(model, steps);
    }
    if let (Some(_), Reading::OnEnds { rows }) = (&settings.checkpoint, reading) {
        // The sums, which average half the length, are held twice while they are saved.
        bytes += (rows + size.nodes) * number_bytes;
    }
    Price { seconds, bytes }
}

#[cfg(test)]
mod tests {
    use turanga_core::{Board, ErrorKind};

    use super::*;

    #[test]
    fn verifying_finds_a_fault_that_the_spare_prime_shares() {
        let problem = Problem::builder(Board::square(5).unwrap()).probability(true).legal(true).build().unwrap();
        let task = Task::default();
        for verify in [false, true] {
            let faulty = |reading| {
                let settings = Settings { verify, ..Settings::default() };
                let mut walk = LegalWalk::new(&task, &settings, &problem, 6, reading).unwrap();
                walk.values[0] = (2u8.into(), 2);
                walk
            };
            let on_ends = faulty(Reading::OnEnds { rows: 1.0 }).probability(&task, 6).err();
            let by_square = faulty(Reading::BySquare).advance_squares(&task, 6).err();
            let kinds = [on_ends, by_square].map(|cause| cause.map(|cause| cause.kind()));
            assert_eq!(kinds, [verify.then_some(ErrorKind::Mismatch); 2]);
        }
    }
}
