//! Dixon's method: one elimination modulo a prime, and then one solve for each digit in that base.
//!
//! Each digit leaves a residual that the prime must divide exactly. The fraction is then recovered within proven
//! bounds, and compared with a second elimination modulo a spare prime.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use turanga_core::{Result, Task, bail};
use turanga_crt::modular::{self, Modulus};
use turanga_crt::primes_below;

use crate::envelope::{Envelope, Factors};
use crate::graph::Graph;
use crate::rational::{PRIME_BITS, reconstruct, residue};

const FAULT: &str = "the memory may be faulty, so try again";

/// (D - Q) m = d, where every node leads to one whose row of Q sums to less than d.
pub struct System {
    /// Q, in banded order.
    pub graph: Graph,
    /// d.
    pub choices: Vec<u64>,
    /// The weight of each entry of m in the mean.
    pub starts: Vec<u64>,
}

impl System {
    /// In lowest terms.
    pub fn mean(&self, task: &Task) -> Result<(BigUint, BigUint)> {
        let (envelope, bits) = (Envelope::new(&self.graph), self.bits());
        let digits = (2 * bits + 2).div_ceil(u64::from(PRIME_BITS) - 1);
        let lifting = digits as f64 * (envelope.entries() + 4.0 * self.graph.edges() as f64);
        let seconds = (2.0 * envelope.products() + 1.5 * lifting + (bits as f64).powi(2) / 25.0) * 1e-9;
        task.check("the mean time", seconds, 8.0 * envelope.entries())?;

        // Every leading minor is positive, so only the few primes that divide one are passed over.
        let mut primes = primes_below(PRIME_BITS).filter_map(Modulus::new);
        let mut factor = || loop {
            let modulus = primes.next().expect("the primes do not run out");
            if let Some(factors) = envelope.factor(task, modulus, &self.graph, |node| self.choices[node])? {
                break Result::<_>::Ok((modulus, factors));
            }
        };
        let (value, power) = factor().and_then(|(modulus, factors)| self.lift(task, modulus, &factors, digits))?;
        let (numerator, denominator) = reconstruct(task, &value, &power, bits)?;

        let (spare, factors) = factor()?;
        let mut means = self.choices.clone();
        solve(spare, &factors, &mut means);
        let expected = spare.mul(spare.dot(&self.starts, &means), residue(&denominator.clone().into(), spare));
        if residue(&numerator, spare) != expected || denominator.bits() > bits || numerator <= BigInt::ZERO {
            bail!(Mismatch, "the mean time disagrees with the spare prime; {FAULT}");
        }
        let starts = BigUint::from(self.starts.iter().sum::<u64>());
        let common = (numerator.magnitude() % &starts).gcd(&starts);
        Ok((numerator.magnitude() / &common, denominator * (starts / common)))
    }

    /// By Cramer's rule and Hadamard's bound, the weighted sum's numerator and denominator are below 2 to this power.
    fn bits(&self) -> u64 {
        // A row holds at most d on the diagonal, d on the right, and entries that sum to at most d.
        let square = |node: usize| {
            let others: f64 = self.graph.row(node).map(|(_, weight)| (weight as f64).powi(2)).sum();
            2.0 * (self.choices[node] as f64).powi(2) + others
        };
        let rows: f64 = (0..self.graph.len()).map(|node| square(node).log2() / 2.0).sum();
        (1.000_001 * rows) as u64 + u64::from(self.starts.iter().sum::<u64>().ilog2()) + 3
    }

    /// The weighted sum modulo a power of the prime, and that power.
    fn lift(&self, task: &Task, modulus: Modulus, factors: &Factors<u64>, digits: u64) -> Result<(BigUint, BigUint)> {
        let prime = i128::from(modulus.get());
        let mut residual = Vec::from_iter(self.choices.iter().copied().map(i128::from));
        let (mut value, mut power) = (BigUint::ZERO, BigUint::from(1u8));
        for place in 0..digits {
            task.progress(place as f64 / digits as f64)?;
            let mut digit = Vec::from_iter(residual.iter().map(|value| value.rem_euclid(prime) as u64));
            solve(modulus, factors, &mut digit);
            // The residual stays within the greatest d, so no product is past 2^127.
            for (node, residual) in residual.iter_mut().enumerate() {
                let times = |(node, weight): (usize, u64)| i128::from(weight) * i128::from(digit[node]);
                let left =
                    *residual - times((node, self.choices[node])) + self.graph.row(node).map(times).sum::<i128>();
                *residual = left / prime;
                if *residual * prime != left {
                    bail!(Mismatch, "a solution modulo a prime does not satisfy its equations; {FAULT}");
                }
            }
            let weighted =
                self.starts.iter().zip(&digit).map(|(&starts, &digit)| u128::from(starts) * u128::from(digit));
            value += &power * weighted.sum::<u128>();
            power *= modulus.get();
        }
        Ok((value, power))
    }
}

fn solve(modulus: Modulus, factors: &Factors<u64>, vector: &mut [u64]) {
    for node in 0..vector.len() {
        let (first, row) = factors.row(node);
        vector[node] = modular::sub(vector[node], modulus.dot(row, &vector[first..]), modulus.get());
    }
    // U is held by columns, so each entry's products are summed as they come, and reduced once.
    let mut sums = vec![(0u128, 0u64); vector.len()];
    for node in (0..vector.len()).rev() {
        let ((first, column), (low, high)) = (factors.column(node), sums[node]);
        let sum = modulus.reduce_digits([low as u64, (low >> 64) as u64, high].into_iter());
        let value = modulus.mul(modular::sub(vector[node], sum, modulus.get()), factors.inverses[node]);
        vector[node] = value;
        for (&entry, (low, high)) in column.iter().zip(&mut sums[first..]) {
            let (next, carried) = low.overflowing_add(u128::from(entry) * u128::from(value));
            (*low, *high) = (next, *high + u64::from(carried));
        }
    }
}
