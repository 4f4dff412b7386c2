//! Internal to turanga: recurrences, generating functions and far terms. Its API may change in any release.
//!
//! [`derive()`] turns residues of a sequence's first terms into a proven [`Recurrence`], and [`Terms`] evaluates that
//! at any index. Long computations report the fraction done to a hook, which cancels them by returning `Break`.
//!
//! ```
//! use std::ops::ControlFlow::Continue;
//! use turanga_crt::{bound_bits, modular, primes_below, take_primes};
//! use turanga_recurrence::{Terms, derive};
//!
//! // The powers of 3, as seen modulo primes.
//! let mut sequence = primes_below(51);
//! let source = |bits, terms| {
//!     let powers = |prime| (prime, (0..terms as u64).map(|t| modular::pow(3, t, prime)).collect());
//!     Ok::<_, std::convert::Infallible>(take_primes(&mut sequence, bits).into_iter().map(powers).collect())
//! };
//! let recurrence = derive(4, |t| bound_bits(1, 3, t), source, |_| Continue(()))?;
//! assert_eq!(recurrence.formula(), "a(t) = 3 a(t-1) for t >= 1");
//! assert_eq!(Terms::exact(&recurrence).at(20, |_| Continue(()))?, 3_486_784_401u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod berlekamp_massey;
pub mod cost;
mod derive;
mod error;
mod forms;
mod growth;
mod power;
mod recurrence;
mod ring;
mod samples;
mod terms;

pub use derive::{derive, terms_needed};
pub use error::{DeriveError, TermError};
pub use forms::Form;
pub use recurrence::Recurrence;
pub use terms::Terms;

/// Hears the fraction of the work that is done, and cancels the rest with `Break`.
type Progress<'a> = &'a mut dyn FnMut(f64) -> std::ops::ControlFlow<()>;
