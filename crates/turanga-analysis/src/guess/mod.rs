//! Guessing a recurrence, a differential equation or an algebraic equation, with polynomial coefficients.
//!
//! The order and the degree are found modulo one prime. Exact coefficients are then lifted from more primes, and
//! every equation is checked in integers.

mod basis;
mod check;
mod conjecture;
mod evidence;
mod family;
mod forms;
mod found;
mod kind;
mod operator;
mod read;
mod ruled_out;
mod search;
mod series;
mod terms;

pub use conjecture::Conjecture;
pub use forms::Form;
pub use kind::Kind;
pub use ruled_out::{Exclusion, RuledOut};
pub use terms::Terms;

use num_bigint::BigInt;
use turanga_core::{Result, Task, bail};
use turanga_crt::primes_below;

use self::evidence::{MAX_SEARCHED, RESERVE};
use self::found::Outcome;
use self::terms::MAX_SERIES_OFFSET;
use crate::lift::{ATTEMPTS, lift};
use crate::rational::PRIME_BITS;

/// The outcome of a search for an equation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guess {
    /// An equation that the terms obey. It is not proven for later terms.
    Found(Conjecture),
    /// The terms obey no equation that is small enough to be found and checked from them.
    NotFound(RuledOut),
}

/// The equation of least order, and then of least degree, that the terms show.
pub fn guess(task: &Task, terms: &Terms, kind: Kind) -> Result<Guess> {
    guess_within(task, terms, kind, MAX_SEARCHED)
}

/// Terms beyond the first `most` only check what is found.
pub(crate) fn guess_within(task: &Task, terms: &Terms, kind: Kind, most: usize) -> Result<Guess> {
    check_input(terms, kind)?;
    let residues = |prime| if kind == Kind::Recurrence { Some(terms.residues(prime)) } else { terms.series(prime) };
    let mut primes = primes_below(PRIME_BITS);
    for _ in 0..ATTEMPTS {
        let prime = terms.modulus().or_else(|| primes.next()).expect("the primes do not run out");
        let Some(searched) = residues(prime) else { continue };
        let given = terms.values().len();
        let zeros = searched.values.iter().rev().take(given).take_while(|&&value| value == 0).count();
        let ruled_out = RuledOut::new(kind, given, zeros);
        let outcome = match kind {
            _ if zeros == given && !terms.are_zeros() => continue,
            _ if zeros == given => Outcome::NotFound(ruled_out),
            Kind::Recurrence => search::search(task, &searched, most, ruled_out)?,
            _ => series::search(task, kind, &searched, most, ruled_out)?,
        };
        let found = match outcome {
            Outcome::Found(found) => found,
            Outcome::NotFound(ruled_out) => return Ok(Guess::NotFound(ruled_out)),
        };
        let again = |prime| {
            let operator = match residues(prime) {
                Some(terms) if kind == Kind::Recurrence => search::again(task, &found, terms)?,
                Some(terms) => series::again(task, kind, &found, terms)?,
                None => None,
            };
            Ok(operator.map(|operator| operator.coefficients().to_vec()))
        };
        let modular = found.operator.coefficients();
        let coefficients = match terms.modulus() {
            Some(_) => Some(modular.iter().copied().map(BigInt::from).collect()),
            None => lift(task, modular.len(), found.bytes(), &mut primes, again)?,
        };
        let Some(coefficients) = coefficients else { continue };
        let conjecture = Conjecture::new(kind, terms, &found, &coefficients);
        if check::holds(task, &conjecture, terms)? {
            return Ok(Guess::Found(conjecture));
        }
    }
    bail!(Mismatch, "an equation that holds modulo a prime failed its exact check, for {ATTEMPTS} primes in turn")
}

fn check_input(terms: &Terms, kind: Kind) -> Result<()> {
    let mut given = terms.values().len();
    let least = kind.terms_needed(1, 0);
    if given < least {
        bail!(
            InvalidInput,
            "too few terms: {given}, where the simplest {kind} takes {least}, with {RESERVE} equations to check it"
        );
    }
    if kind != Kind::Recurrence {
        let first = terms.first();
        if first < 0 || first.unsigned_abs() > MAX_SERIES_OFFSET {
            bail!(
                InvalidInput,
                "the first index is {first}, and a series must begin at a power from 0 to {MAX_SERIES_OFFSET}; \
                 give the terms another offset"
            );
        }
        given += first as usize;
    }
    if let Some(prime) = terms.modulus().filter(|&prime| prime <= given as u64) {
        bail!(
            InvalidInput,
            "a polynomial repeats itself modulo {prime} within {given} terms; use a prime above the number of terms, \
             such as 10^9+7"
        );
    }
    Ok(())
}
