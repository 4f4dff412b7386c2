//! Growth rates, mean times, distances and guessed recurrences. Internal to turanga: use the `turanga` crate.
//!
//! Nothing here runs an engine. Each entry point takes a [`Task`](turanga_run::Task), which holds the limits and the
//! hooks, and works on the threads of the pool in which it is called.

pub mod guess;
mod rational;

/// The size of the primes. Sums of two residues then fit a word with room to spare.
const PRIME_BITS: u32 = 62;
