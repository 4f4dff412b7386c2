//! The c, rho and alpha of a(n) ~ c rho^n n^alpha, from a sequence's first terms.
//!
//! ```
//! use turanga::Counter;
//! use turanga::asymptotics::Fit;
//! use turanga::guess::Terms;
//!
//! let catalan = Terms::read("1, 1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796, 58786, 208012")?;
//! let Fit::Found(found) = Counter::new().asymptotics(&catalan)? else { panic!() };
//! assert_eq!((found.rho.value, found.alpha.exact.as_deref()), (4.0, Some("-3/2")));
//! let constant = &found.constants[0];
//! assert!((constant.value - std::f64::consts::PI.powf(-0.5)).abs() <= constant.error);
//! # Ok::<(), turanga::Error>(())
//! ```

pub use turanga_analysis::asymptotics::{Approximation, Asymptotics, Fit, Method, Obstacle, Stage};

use crate::guess::Terms;
use crate::{Counter, Result};

impl Counter {
    /// The asymptotics of exact terms. Where a recurrence can be guessed, rho and alpha follow from it exactly, and
    /// the constants to about 12 digits. Otherwise all are estimates, and so are their errors.
    pub fn asymptotics(&self, terms: &Terms) -> Result<Fit> {
        self.analyse(|task| turanga_analysis::asymptotics::asymptotics(task, terms))
    }

    /// The estimates of rho and alpha from ever more of the terms, with no recurrence. It is empty if they are too few.
    pub fn convergence(&self, terms: &Terms) -> Result<Vec<Stage>> {
        self.analyse(|task| turanga_analysis::asymptotics::convergence(task, terms))
    }
}
