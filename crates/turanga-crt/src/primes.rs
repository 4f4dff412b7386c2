//! The sequences of primes that serve as moduli.

use std::sync::{PoisonError, RwLock};

/// The primes found so far below each power of two, largest first.
static FOUND: [RwLock<Vec<u64>>; 65] = [const { RwLock::new(Vec::new()) }; 65];

/// Trial division by these spares most candidates the full test.
const SMALL_PRIMES: [u64; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];

/// The primes below `2^bits`, largest first. More than 64 bits count as 64.
///
/// The test is deterministic, so every machine gets the same sequence. A process finds each prime once.
pub fn primes_below(bits: u32) -> impl Iterator<Item = u64> + Clone + Send + Sync {
    let bits = bits.min(u64::BITS);
    (0..).map_while(move |index| prime_at(bits, index))
}

fn prime_at(bits: u32, index: usize) -> Option<u64> {
    let sequence = &FOUND[bits as usize];
    if let Some(&prime) = sequence.read().unwrap_or_else(PoisonError::into_inner).get(index) {
        return Some(prime);
    }
    let mut sequence = sequence.write().unwrap_or_else(PoisonError::into_inner);
    while sequence.len() <= index {
        let first_candidate = sequence.last().map_or(((1u128 << bits) - 1) as u64, |last| last - 1);
        sequence.push((2..=first_candidate).rev().find(|&candidate| is_prime(candidate))?);
    }
    Some(sequence[index])
}

fn is_prime(candidate: u64) -> bool {
    match SMALL_PRIMES.into_iter().find(|&small| candidate.is_multiple_of(small)) {
        Some(small) => small == candidate,
        None => primal_check::miller_rabin(candidate),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trial_division(bits: u32) -> impl Iterator<Item = u64> {
        (2..1u64 << bits).rev().filter(|n| (2..=n.isqrt()).all(|divisor| n % divisor != 0))
    }

    #[test]
    fn short_sequences_are_complete_and_end() {
        for bits in 0..=12 {
            assert!(primes_below(bits).eq(by_trial_division(bits)), "{bits} bits");
            assert!(primes_below(bits).eq(by_trial_division(bits)), "{bits} bits, from the cache");
        }
    }

    #[test]
    fn long_sequences_start_at_the_top() {
        assert!(primes_below(28).take(50).eq(by_trial_division(28).take(50)));
        assert_eq!(primes_below(51).next(), Some((1 << 51) - 129));
        assert_eq!(primes_below(u32::MAX).next(), Some(u64::MAX - 58));
    }
}
