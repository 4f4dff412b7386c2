//! Guessing a recurrence, a differential equation or an algebraic equation from a sequence's first terms.
//!
//! ```
//! use turanga::Counter;
//! use turanga::guess::{Guess, Terms};
//!
//! let catalan = Terms::read("1, 1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786, 208012")?;
//! let Guess::Found(conjecture) = Counter::new().guess(&catalan)? else { panic!() };
//! assert_eq!(conjecture.to_string(), "(n + 2) a(n+1) - (4 n + 2) a(n) = 0 for n >= 0");
//! assert_eq!(conjecture.checked(), 9);
//! # Ok::<(), turanga::Error>(())
//! ```

pub use turanga_analysis::guess::{Conjecture, Exclusion, Form, Guess, Kind, RuledOut, Terms};

use crate::{Counter, Result};

impl Counter {
    /// Guesses a linear recurrence with polynomial coefficients: of least order, and then of least degree.
    ///
    /// The recurrence must also satisfy at least eight equations that were not used to find it. The result is a
    /// conjecture, whereas [`Counter::recurrence`] gives a proven recurrence.
    pub fn guess(&self, terms: &Terms) -> Result<Guess> {
        self.guess_equation(terms, Kind::Recurrence)
    }

    /// Guesses an equation of the given [`Kind`], with the same checks as [`Counter::guess`].
    ///
    /// ```
    /// use turanga::Counter;
    /// use turanga::guess::{Guess, Kind, Terms};
    ///
    /// let catalan = Terms::read("1, 1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786, 208012, 742900")?;
    /// let Guess::Found(conjecture) = Counter::new().guess_equation(&catalan, Kind::Algebraic)? else { panic!() };
    /// assert_eq!(conjecture.to_string(), "x F(x)^2 - F(x) + 1 = 0");
    /// # Ok::<(), turanga::Error>(())
    /// ```
    pub fn guess_equation(&self, terms: &Terms, kind: Kind) -> Result<Guess> {
        self.analyse(|task| turanga_analysis::guess::guess(task, terms, kind))
    }
}
