//! How large a count can be.

use turanga_core::{Facts, Problem};
use turanga_crt::{bound_bits, primes_below, take_primes};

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
}

/// The primes below `2^prime_bits` that one engine runs for the exact counts up to `steps`, the spare included.
pub fn primes_for(problem: &Problem, steps: u64, prime_bits: u32) -> Vec<u64> {
    let mut sequence = primes_below(prime_bits);
    let mut primes = take_primes(&mut sequence, Bound::new(problem).bits(steps));
    primes.extend(sequence.next());
    primes
}
