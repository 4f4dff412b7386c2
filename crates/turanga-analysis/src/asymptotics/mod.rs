//! The c, rho and alpha of a(n) ~ c rho^n n^alpha: exact where a recurrence can be guessed, and else estimates.

mod approximants;
mod convergence;
mod estimated;
mod exact;
mod extend;
mod float;
mod formal;
mod ratios;
mod result;
mod root;
mod sequence;

pub use convergence::Stage;
pub use result::{Approximation, Asymptotics, Fit, Method, Obstacle};
use turanga_core::{Result, Task, bail};

use self::sequence::Sequence;
use crate::guess::{Guess, Kind, Terms, guess_within};

/// A recurrence is sought in so many terms, which takes about a second.
const MAX_SEARCHED: usize = 1200;

/// The asymptotics of exact terms.
pub fn asymptotics(task: &Task, terms: &Terms) -> Result<Fit> {
    check_input(task, terms)?;
    let guess = guess_within(&task.part(0.0..0.6), terms, Kind::Recurrence, MAX_SEARCHED)?;
    if let Guess::NotFound(ruled_out) = &guess
        && let Some(index) = ruled_out.suspect()
    {
        task.note(&format!("many terms obey a recurrence, but a({index}) breaks it, so check that term"));
    }
    asymptotics_after(&task.part(0.6..1.0), terms, &guess)
}

/// The asymptotics of exact terms whose recurrence has been sought.
pub fn asymptotics_after(task: &Task, terms: &Terms, recurrence: &Guess) -> Result<Fit> {
    check_input(task, terms)?;
    match recurrence {
        Guess::Found(recurrence) => exact::fit(task, terms, recurrence),
        Guess::NotFound(_) => estimated::fit(task, &Sequence::new(terms)),
    }
}

/// The estimates from ever more of the terms. It is empty if they are too few for any.
pub fn convergence(task: &Task, terms: &Terms) -> Result<Vec<Stage>> {
    check_input(task, terms)?;
    convergence::stages(task, &Sequence::new(terms))
}

fn check_input(task: &Task, terms: &Terms) -> Result<()> {
    if let Some(prime) = terms.modulus() {
        bail!(InvalidInput, "residues modulo {prime} have no asymptotics; give the exact terms");
    }
    task.check_memory("the terms in floating point", terms.values().len() as f64 * Sequence::TERM_BYTES)
}
