//! An automaton as a cycle of columns, which gives its counts modulo primes and bounds on their size.

use std::array::from_fn;
use std::collections::VecDeque;
use std::ops::Add;

use fearless_simd::{Level, dispatch};
use num_bigint::BigUint;
use num_integer::Integer;
use turanga_core::{Result, Task};

use super::automaton::Automaton;
use super::column::Column;

/// The primes that are taken together. Their residues for one vertex fill a cache line.
pub const LANES: usize = 8;
/// With smaller primes, one product of 32 bits by 32 would not reduce a word to below twice the prime.
pub const MIN_PRIME_BITS: u32 = 44;
/// With larger primes, the sum of the products with the final weights could overflow.
pub const MAX_PRIME_BITS: u32 = 51;
/// A bound on a count is never scaled below this, so that it cannot round to zero.
const LEAST_BOUND: f64 = 1e-200;
const TERMS_PER_POLL: usize = 1 << 8;

/// A value for each prime.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([u64; LANES]);

impl Add for Lanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane] + other.0[lane]))
    }
}

/// The vertices fall into layers, and every edge leads from one layer to the next. So only one layer is ever non-zero.
pub struct Cycle {
    /// The weights of the first layer.
    initial: Vec<BigUint>,
    stages: Vec<Stage>,
    smallest_layer: usize,
}

/// One term, and the way to the next.
struct Stage {
    /// The size of the layer before the column.
    vertices: usize,
    /// Its final weights, where they are not zero.
    last: Vec<(usize, BigUint)>,
    column: Column,
}

impl Cycle {
    /// Every vertex must be reachable, and a column has `height` steps.
    pub fn new(automaton: &Automaton, height: usize) -> Self {
        let predecessors = automaton.predecessors();
        let layers = layers(automaton, height);
        let stage = |first: usize| {
            let weights = layers[first].iter().map(|&vertex| automaton.last[vertex].clone());
            let last = weights.enumerate().filter(|(_, weight)| *weight != BigUint::ZERO).collect();
            let own = Vec::from_iter((first..=first + height).map(|index| &layers[index % layers.len()][..]));
            Stage { vertices: layers[first].len(), last, column: Column::new(automaton, &predecessors, &own) }
        };
        Self {
            initial: layers[0].iter().map(|&vertex| automaton.initial[vertex].clone()).collect(),
            stages: (0..layers.len()).step_by(height).map(stage).collect(),
            smallest_layer: layers.iter().map(Vec::len).min().unwrap_or(0),
        }
    }

    /// A bound on the order of the counts' recurrence, with its transient.
    ///
    /// One turn of the cycle factors through its smallest layer. So from the second turn on, the counts at each place
    /// in the cycle obey one polynomial, whose degree is the size of that layer.
    pub fn order_bound(&self) -> usize {
        self.stages.len() * (self.smallest_layer + 1)
    }

    /// The mean number of operations in a column.
    pub fn operations(&self) -> f64 {
        self.stages.iter().map(|stage| stage.column.operations()).sum::<usize>() as f64 / self.stages.len() as f64
    }

    /// The size of primes for which values below twice the prime get through a column without overflow.
    pub fn prime_bits(&self) -> u32 {
        let gain = |stage: &Stage| {
            let mut values = vec![1.0; stage.vertices];
            stage.column.apply(&mut values, &mut Vec::new(), |value| value);
            values.into_iter().fold(1.0, f64::max)
        };
        let most = self.stages.iter().map(gain).fold(1.0, f64::max);
        62u32.saturating_sub(most.log2() as u32).min(MAX_PRIME_BITS)
    }

    /// For each of the first counts, a number of bits that it is sure to fit in.
    pub fn term_bits(&self, task: &Task, terms: usize) -> Result<Vec<u64>> {
        // The sum of the values is followed in floating point. Nothing cancels, so two spare bits cover the rounding.
        let last_bits = self.stages.iter().flat_map(|stage| &stage.last).map(|(_, weight)| weight.bits()).max();
        let initial_bits = self.initial.iter().map(BigUint::bits).max().unwrap_or(0);
        let mut scale = (initial_bits + last_bits.unwrap_or(0) + 2) as f64;
        let mut values = vec![1.0; self.initial.len()];
        let mut spare = Vec::new();
        let mut bits = Vec::new();
        for stage in self.stages.iter().cycle().take(terms) {
            if bits.len() % TERMS_PER_POLL == 0 {
                task.poll()?;
            }
            let sum = values.iter().sum::<f64>().max(1.0);
            scale += sum.log2();
            bits.push(scale.ceil() as u64);
            stage.column.apply(&mut values, &mut spare, |value| (value / sum).max(LEAST_BOUND));
        }
        Ok(bits)
    }

    /// The first counts modulo each prime. The primes lie just below 2 to the power of [`Cycle::prime_bits`].
    pub fn residues(&self, task: &Task, primes: [u64; LANES], terms: usize) -> Result<[Vec<u64>; LANES]> {
        let embed = |weight: &BigUint| Lanes(primes.map(|prime| residue(weight, prime)));
        let embed_last = |stage: &Stage| Vec::from_iter(stage.last.iter().map(|(at, weight)| (*at, embed(weight))));
        let last = Vec::from_iter(self.stages.iter().map(embed_last));
        // Modulo 2^bits - gap, the high part of a word counts `gap` times. That leaves less than twice the prime.
        let bits = primes[0].ilog2() + 1;
        let gaps = primes.map(|prime| ((1 << bits) - prime) as u32);
        let reduce = |Lanes(value)| {
            let high = |lane: usize| u64::from((value[lane] >> bits) as u32);
            Lanes(from_fn(|lane| (value[lane] & ((1 << bits) - 1)) + high(lane) * u64::from(gaps[lane])))
        };
        let level = Level::new();
        let mut values = Vec::from_iter(self.initial.iter().map(embed));
        let mut spare = Vec::new();
        let mut residues = from_fn(|_| Vec::with_capacity(terms));
        for (term, (stage, last)) in self.stages.iter().zip(&last).cycle().take(terms).enumerate() {
            if term % TERMS_PER_POLL == 0 {
                task.poll()?;
            }
            let mut sums = [0u128; LANES];
            for (at, weight) in last {
                let value = &values[*at];
                (0..LANES).for_each(|lane| sums[lane] += u128::from(value.0[lane]) * u128::from(weight.0[lane]));
            }
            (0..LANES).for_each(|lane| residues[lane].push((sums[lane] % u128::from(primes[lane])) as u64));
            dispatch!(level, _simd => stage.column.apply(&mut values, &mut spare, reduce));
        }
        Ok(residues)
    }
}

pub fn residue(number: &BigUint, prime: u64) -> u64 {
    (number % prime).iter_u64_digits().next().unwrap_or(0)
}

/// The vertices by their distance from the initial ones, modulo the period of the graph, which `height` divides.
fn layers(automaton: &Automaton, height: usize) -> Vec<Vec<usize>> {
    let mut depths = Vec::from_iter(automaton.initial.iter().map(|weight| (*weight != BigUint::ZERO).then_some(0)));
    let mut queue = VecDeque::from_iter((0..depths.len()).filter_map(|vertex| Some((vertex, depths[vertex]?))));
    let mut order = Vec::new();
    let mut period = 0usize;
    while let Some((vertex, depth)) = queue.pop_front() {
        order.push((vertex, depth));
        for &target in &automaton.successors[vertex] {
            let known = *depths[target as usize].get_or_insert_with(|| {
                queue.push_back((target as usize, depth + 1));
                depth + 1
            });
            period = period.gcd(&(depth + 1 - known));
        }
    }
    let period = period.max(height);
    let mut layers = vec![Vec::new(); period];
    order.into_iter().for_each(|(vertex, depth)| layers[depth % period].push(vertex));
    layers
}
