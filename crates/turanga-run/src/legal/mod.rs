//! The probabilities of a walk that picks among its legal moves.
//!
//! With L the least common multiple of the degrees, each probability after t steps is a whole number over L^t. Those
//! numbers are stepped exactly. Beside them the probabilities themselves are stepped modulo a spare prime.

mod chain;

use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;
use rayon::prelude::*;
use turanga_core::{Facts, Problem, Result, Task, bail};
use turanga_crt::modular::{self, Modulus};
use turanga_crt::primes_below;

use self::chain::{Chain, Size};
use crate::Probability;
use crate::plan::Cost;
use crate::probability::factors;

/// The caller may cancel between blocks of so many nodes. Fewer do not repay a thread.
const BLOCK: usize = 512;

/// Where the walk is after some steps.
#[derive(Clone, Debug)]
pub(crate) struct LegalWalk {
    chain: Arc<Chain>,
    starts: u128,
    /// The primes of L, each with its exponent.
    factors: Vec<(u64, u64)>,
    spare: Modulus,
    /// L, modulo the spare.
    multiple: u64,
    /// For each degree that occurs: L over it, and its inverse modulo the spare. Both are 0 for a walk with no move.
    shares: Vec<(BigUint, u64)>,
    steps: u64,
    last_step: u64,
    /// For each node so far: its probability times `starts * L^steps`, and times `starts` modulo the spare.
    values: Vec<(BigUint, u64)>,
}

impl LegalWalk {
    /// Whether a problem's probabilities are this walk's.
    pub fn serves(problem: &Problem) -> bool {
        problem.is_legal() && problem.has_probability()
    }

    /// What it adds to a job's cost, before the degrees are known.
    pub fn price(problem: &Problem, steps: u64, by_square: bool, cost: Cost) -> Cost {
        let weight = Facts(problem).model().branching() as f64;
        let (seconds, bytes) =
            price(Size::new(problem, steps, by_square), steps, (0.6 * weight).min(8.0 * weight.log2()));
        Cost { legal_walk: seconds, ..cost.beside(bytes) }
    }

    /// At its start, for up to so many steps. Only one that goes `by_square` can say how likely each square is.
    pub fn new(task: &Task, problem: &Problem, steps: u64, by_square: bool) -> Result<Self> {
        let chain = Chain::new(task, problem, steps, by_square)?;
        let degrees = || chain.degrees.iter().copied().filter(|&degree| degree > 0);
        let mut factors = Vec::from_iter(degrees().flat_map(factors));
        factors.sort_unstable_by_key(|&(prime, exponent)| (prime, u64::MAX - exponent));
        factors.dedup_by_key(|&mut (prime, _)| prime);
        let multiple = degrees().fold(BigUint::from(1u8), |multiple, degree| multiple.lcm(&degree.into()));
        task.check_memory(
            "the probabilities of the legal walk",
            price(chain.size(), steps, multiple.bits() as f64 - 1.0).1,
        )?;

        let spare = primes_below(62).find_map(Modulus::new).expect("there are primes");
        let share = |&degree: &u64| match modular::inverse(degree, spare.get()) {
            Some(inverse) => (&multiple / degree, inverse),
            None => (BigUint::ZERO, 0),
        };
        Ok(Self {
            starts: Facts(problem).model().starts(),
            factors,
            spare,
            multiple: spare.reduce_digits(multiple.iter_u64_digits()),
            shares: chain.degrees.iter().map(share).collect(),
            steps: 0,
            last_step: steps,
            values: chain.starts.iter().map(|&starts| (starts.into(), starts)).collect(),
            chain: Arc::new(chain),
        })
    }

    /// Goes on to a later step. `report` hears of each share of all the work, and may cancel.
    pub fn advance(&mut self, steps: u64, report: &(dyn Fn(f64) -> Result<()> + Sync)) -> Result<()> {
        let (chain, spare) = (&*self.chain, self.spare);
        while self.steps < steps {
            if self.values.is_empty() {
                self.steps = steps;
                break;
            }
            let scale = |(node, (exact, residue)): (usize, &mut (BigUint, u64))| {
                let (share, inverse) = &self.shares[chain.degree_of(node)];
                (*exact, *residue) = (&*exact * share, spare.mul(*residue, *inverse));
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
                report(0.0)
            })?;
            (self.values, self.steps) = (next, self.steps + 1);
            // The numbers lengthen evenly, so the work grows as the square of the steps.
            report((2 * self.steps - 1) as f64 / (self.last_step as f64).powi(2))?;
        }
        Ok(())
    }

    /// That it stands on an end.
    pub fn probability(&self) -> Result<Probability> {
        let on_ends = self.values.iter().enumerate().filter(|&(node, _)| self.chain.is_end(node));
        let add = |(sum, residue): (BigUint, u64), (_, value): (_, &(BigUint, u64))| {
            (sum + &value.0, modular::add(residue, value.1, self.spare.get()))
        };
        let sum = on_ends.fold((BigUint::ZERO, 0), add);
        self.check([&sum])?;
        Ok(Probability::of_factors(&sum.0, self.starts, &self.factors, self.steps))
    }

    /// That it stands on one square. [`LegalWalk::check_all`] vouches for it.
    pub fn probability_at(&self, square: &[i64]) -> Probability {
        let square = std::array::from_fn(|axis| square.get(axis).copied().unwrap_or(0));
        let value = self.chain.node_at(square).and_then(|node| self.values.get(node));
        Probability::of_factors(value.map_or(&BigUint::ZERO, |value| &value.0), self.starts, &self.factors, self.steps)
    }

    pub fn check_all(&self) -> Result<()> {
        self.check(&self.values)
    }

    fn check<'a>(&self, values: impl IntoIterator<Item = &'a (BigUint, u64)>) -> Result<()> {
        let scale = modular::pow(self.multiple, self.steps, self.spare.get());
        let agrees = |(exact, residue): &(BigUint, u64)| {
            self.spare.reduce_digits(exact.iter_u64_digits()) == self.spare.mul(*residue, scale)
        };
        if !values.into_iter().all(agrees) {
            bail!(Mismatch, "a probability disagrees with the spare prime; the memory may be faulty, so try again");
        }
        Ok(())
    }
}

/// Seconds and bytes, if the numbers grow by so many bits in each step.
fn price(size: Size, steps: u64, bits: f64) -> (f64, f64) {
    let words = steps as f64 * bits.max(0.0) / 64.0;
    let step = size.nodes * (60.0 + words) + size.edges * (6.0 + 0.3 * words);
    (size.share_in_reach * steps as f64 * step * 1e-9, size.bytes() + 2.0 * size.nodes * (48.0 + 8.0 * words))
}
