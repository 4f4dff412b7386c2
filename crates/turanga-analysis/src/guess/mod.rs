//! Guessing a linear recurrence with polynomial coefficients.
//!
//! The order and the degree are found modulo one prime. Exact coefficients are then lifted from more primes, and
//! every equation is checked in integers.

mod basis;
mod conjecture;
mod evidence;
mod forms;
mod lift;
mod operator;
mod read;
mod ruled_out;
mod search;
mod terms;

pub use conjecture::Conjecture;
pub use forms::Form;
pub use ruled_out::{Exclusion, RuledOut};
pub use terms::Terms;

use num_bigint::BigInt;
use turanga_core::{Result, Task, bail};
use turanga_crt::primes_below;

use self::evidence::{ATTEMPTS, RESERVE, terms_needed};
use self::search::Outcome;
use crate::rational::PRIME_BITS;

/// What the search for a recurrence came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guess {
    /// A recurrence that every term obeys. It is not proven for later terms.
    Found(Conjecture),
    /// There is none that the terms could show.
    NotFound(RuledOut),
}

/// The recurrence of least order, and then of least degree, that the terms show.
pub fn guess(task: &Task, terms: &Terms) -> Result<Guess> {
    let (given, least) = (terms.values().len(), terms_needed(1, 0));
    if given < least {
        bail!(
            InvalidInput,
            "too few terms: {given}, where the simplest recurrence takes {least}, with {RESERVE} equations to check it"
        );
    }
    if let Some(prime) = terms.modulus().filter(|&prime| prime <= given as u64) {
        bail!(
            InvalidInput,
            "a polynomial repeats itself modulo {prime} within {given} terms; use a prime above the number of terms, \
             such as 10^9+7"
        );
    }
    let mut primes = primes_below(PRIME_BITS);
    for _ in 0..ATTEMPTS {
        let prime = terms.modulus().or_else(|| primes.next()).expect("the primes do not run out");
        let found = match search::search(task, &terms.residues(prime))? {
            Outcome::Found(found) => found,
            Outcome::NotFound(ruled_out) if ruled_out.is_of_zeros() && !terms.are_zeros() => continue,
            Outcome::NotFound(ruled_out) => return Ok(Guess::NotFound(ruled_out)),
        };
        let coefficients = match terms.modulus() {
            Some(_) => Some(found.operator.coefficients().iter().copied().map(BigInt::from).collect()),
            None => lift::lift(task, terms, &found, &mut primes)?,
        };
        let Some(coefficients) = coefficients else { continue };
        let conjecture = Conjecture::new(terms, &found, &coefficients);
        if conjecture.holds(task, terms)? {
            if let Some(from) = found.regular_from {
                task.note(&format!(
                    "the coefficients share a factor that excuses the equations before n = {from}; \
                     without the terms before that index, the degree is lower"
                ));
            }
            return Ok(Guess::Found(conjecture));
        }
    }
    bail!(Mismatch, "a recurrence that holds modulo a prime failed its exact check, for {ATTEMPTS} primes in turn")
}
