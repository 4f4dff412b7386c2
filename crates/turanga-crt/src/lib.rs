//! Internal to turanga: moduli, bounds and recombination of residues. Its API may change in any release.
//!
//! ```
//! use turanga_crt::{Crt, bound_bits, modular, primes_below, take_primes, to_decimal};
//!
//! let bits = bound_bits(1, 3, 50);
//! let mut sequence = primes_below(28);
//! let mut moduli = take_primes(&mut sequence, bits);
//! moduli.extend(sequence.next()); // the spare, which checks the result
//!
//! let value = Crt::new(&moduli).recombine(bits, |i| modular::pow(3, 50, moduli[i]))?;
//! assert_eq!(to_decimal(&value), "717897987691852588770249");
//! # Ok::<(), turanga_crt::CrtError>(())
//! ```

mod basis;
mod bound;
mod crt;
mod decimal;
pub mod modular;
mod primes;
mod words;

pub use bound::{bound_bits, capacity_bits, take_primes};
pub use crt::{Crt, CrtError};
pub use decimal::to_decimal;
pub use primes::primes_below;
