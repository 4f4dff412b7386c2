//! An automaton as a cycle of sparse matrices, which gives its counts modulo primes and bounds on their size.

use std::array::from_fn;
use std::collections::VecDeque;
use std::mem::swap;

use num_bigint::BigUint;
use num_integer::Integer;
use turanga_core::{Result, Task};

use super::automaton::Automaton;

/// The primes that are taken together. Their residues for one vertex fill a cache line.
pub const LANES: usize = 8;
/// With larger primes, the sum of the products with the final weights could overflow.
const MAX_PRIME_BITS: u32 = 51;
/// A bound on a count is never scaled below this, so that it cannot round to zero.
const LEAST_BOUND: f64 = 1e-200;
const TERMS_PER_POLL: usize = 1 << 8;

/// A value for each prime.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([u64; LANES]);

/// The vertices fall into layers, and every edge leads from one layer to the next. So only one layer is ever non-zero.
pub struct Cycle {
    /// The weights of the first layer.
    initial: Vec<BigUint>,
    columns: Vec<Column>,
}

struct Column {
    /// The final weights, where they are not zero, of the layer before the column.
    last: Vec<(usize, BigUint)>,
    matrices: Vec<Matrix>,
}

/// The edges into a layer.
struct Matrix {
    /// How many lead to each vertex. They ascend, so that the loop over them is predictable.
    degrees: Vec<u32>,
    sources: Vec<u32>,
}

impl Cycle {
    /// Every vertex must be reachable, and a column has `height` steps.
    pub fn new(automaton: &Automaton, height: usize) -> Self {
        let predecessors = automaton.predecessors();
        let mut layers = layers(automaton, height);
        let mut places = vec![0; predecessors.len()];
        for layer in &mut layers {
            layer.sort_by_key(|&vertex| predecessors[vertex].len());
            layer.iter().zip(0..).for_each(|(&vertex, place)| places[vertex] = place);
        }
        let matrix = |index: usize| {
            let edges = layers[(index + 1) % layers.len()].iter().map(|&vertex| &predecessors[vertex]);
            let degrees = edges.clone().map(|sources| sources.len() as u32).collect();
            Matrix { degrees, sources: edges.flatten().map(|&source| places[source as usize]).collect() }
        };
        let column = |first: usize| {
            let weights = layers[first].iter().map(|&vertex| automaton.last[vertex].clone());
            let last = weights.enumerate().filter(|(_, weight)| *weight != BigUint::ZERO).collect();
            Column { last, matrices: (first..first + height).map(matrix).collect() }
        };
        let initial = layers[0].iter().map(|&vertex| automaton.initial[vertex].clone()).collect();
        Self { initial, columns: (0..layers.len()).step_by(height).map(column).collect() }
    }

    /// A bound on the order of the counts' recurrence, with its transient.
    ///
    /// One turn of the cycle factors through its smallest layer. So from the second turn on, the counts at each place
    /// in the cycle obey one polynomial, whose degree is the size of that layer.
    pub fn order_bound(&self) -> usize {
        self.columns.len() * (self.matrices().map(|matrix| matrix.degrees.len()).min().unwrap_or(0) + 1)
    }

    /// The mean number of edges in a column.
    pub fn edges(&self) -> f64 {
        self.matrices().map(|matrix| matrix.sources.len()).sum::<usize>() as f64 / self.columns.len() as f64
    }

    /// The size of primes for which values below twice the prime get through a column without overflow.
    pub fn prime_bits(&self) -> u32 {
        let size = self.matrices().map(|matrix| matrix.degrees.len()).max().unwrap_or(0);
        let gain = |column: &Column| {
            let mut values = vec![1.0; size];
            column.apply(&mut values, &mut Vec::new(), |a, b| a + b);
            values.into_iter().fold(1.0, f64::max)
        };
        let most = self.columns.iter().map(gain).fold(1.0, f64::max);
        62u32.saturating_sub(most.log2() as u32).min(MAX_PRIME_BITS)
    }

    /// For each of the first counts, a number of bits that it is sure to fit in.
    pub fn term_bits(&self, task: &Task, terms: usize) -> Result<Vec<u64>> {
        // The sum of the values is followed in floating point. Nothing cancels, so two spare bits cover the rounding.
        let last_bits = self.columns.iter().flat_map(|column| &column.last).map(|(_, weight)| weight.bits()).max();
        let initial_bits = self.initial.iter().map(BigUint::bits).max().unwrap_or(0);
        let mut scale = (initial_bits + last_bits.unwrap_or(0) + 2) as f64;
        let mut values = vec![1.0; self.initial.len()];
        let mut spare = Vec::new();
        let mut bits = Vec::new();
        for column in self.columns.iter().cycle().take(terms) {
            if bits.len() % TERMS_PER_POLL == 0 {
                task.poll()?;
            }
            let sum = values.iter().sum::<f64>().max(1.0);
            scale += sum.log2();
            bits.push(scale.ceil() as u64);
            values.iter_mut().for_each(|value| *value = (*value / sum).max(LEAST_BOUND));
            column.apply(&mut values, &mut spare, |a, b| a + b);
        }
        Ok(bits)
    }

    /// The first counts modulo each prime. The primes have at most [`Cycle::prime_bits`].
    pub fn residues(&self, task: &Task, primes: [u64; LANES], terms: usize) -> Result<[Vec<u64>; LANES]> {
        let embed = |weight: &BigUint| Lanes(primes.map(|prime| residue(weight, prime)));
        let embed_last = |column: &Column| Vec::from_iter(column.last.iter().map(|(at, weight)| (*at, embed(weight))));
        let last = Vec::from_iter(self.columns.iter().map(embed_last));
        let reciprocals = primes.map(|prime| u64::MAX / prime);
        let mut values = Vec::from_iter(self.initial.iter().map(embed));
        let mut spare = Vec::new();
        let mut residues = from_fn(|_| Vec::with_capacity(terms));
        for (term, (column, last)) in self.columns.iter().zip(&last).cycle().take(terms).enumerate() {
            if term % TERMS_PER_POLL == 0 {
                task.poll()?;
            }
            let mut sums = [0u128; LANES];
            for (at, weight) in last {
                let value = &values[*at];
                (0..LANES).for_each(|lane| sums[lane] += u128::from(value.0[lane]) * u128::from(weight.0[lane]));
            }
            (0..LANES).for_each(|lane| residues[lane].push((sums[lane] % u128::from(primes[lane])) as u64));
            column.apply(&mut values, &mut spare, |a, b| Lanes(from_fn(|lane| a.0[lane].wrapping_add(b.0[lane]))));
            // Barrett's reduction, which leaves less than twice the prime.
            for Lanes(value) in &mut values {
                for lane in 0..LANES {
                    let quotient = ((u128::from(value[lane]) * u128::from(reciprocals[lane])) >> 64) as u64;
                    value[lane] = value[lane].wrapping_sub(quotient.wrapping_mul(primes[lane]));
                }
            }
        }
        Ok(residues)
    }

    fn matrices(&self) -> impl Iterator<Item = &Matrix> {
        self.columns.iter().flat_map(|column| &column.matrices)
    }
}

impl Column {
    fn apply<T: Copy + Default>(&self, values: &mut Vec<T>, spare: &mut Vec<T>, add: impl Fn(T, T) -> T) {
        for Matrix { degrees, sources } in &self.matrices {
            let mut rest = &sources[..];
            spare.clear();
            spare.extend(degrees.iter().map(|&degree| {
                let own;
                (own, rest) = rest.split_at(degree as usize);
                own.iter().fold(T::default(), |sum, &source| add(sum, values[source as usize]))
            }));
            swap(values, spare);
        }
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
