//! Estimating c, rho and alpha in a(n) ~ c rho^n n^alpha from a sequence's first terms.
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
    /// Fits a(n) ~ c rho^n n^alpha to exact terms.
    ///
    /// Where a recurrence can be guessed, rho and alpha follow from it exactly, and the constants to about 12 digits.
    /// Otherwise every figure is an estimate, and so is its error. Terms that show no such form give [`Fit::NotFound`].
    pub fn asymptotics(&self, terms: &Terms) -> Result<Fit> {
        self.analyse(|task| turanga_analysis::asymptotics::asymptotics(task, terms))
    }

    /// Estimates rho and alpha from longer and longer prefixes of the terms, without guessing a recurrence. The list is
    /// empty if there are too few terms.
    pub fn convergence(&self, terms: &Terms) -> Result<Vec<Stage>> {
        self.analyse(|task| turanga_analysis::asymptotics::convergence(task, terms))
    }
}
