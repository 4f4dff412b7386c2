//! The kinds of equation, and how many terms each takes.

use std::fmt;

use super::evidence::RESERVE;

/// A kind of equation with polynomial coefficients p_i. Below, F is the generating function: the sum of a(n) x^n.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A linear recurrence: the sum of p_i(n) a(n+i) is 0.
    Recurrence,
    /// A linear differential equation: the sum of p_i(x) times the i-th derivative of F is 0.
    Differential,
    /// An algebraic equation: the sum of p_i(x) F^i is 0. Its order is its degree in F.
    Algebraic,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Recurrence, Self::Differential, Self::Algebraic];

    /// The kind's name: `recurrence`, `differential` or `algebraic`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Recurrence => "recurrence",
            Self::Differential => "differential",
            Self::Algebraic => "algebraic",
        }
    }

    pub(super) fn article(self) -> &'static str {
        if self == Self::Algebraic { "an" } else { "a" }
    }

    /// How many fewer equations there are than terms.
    pub(super) fn lost_equations(self, order: usize) -> usize {
        if self == Self::Algebraic { 0 } else { order }
    }

    /// The number of terms from which an equation of this order and degree is found and checked.
    pub(crate) fn terms_needed(self, order: usize, degree: usize) -> usize {
        (order + 1) * (degree + 1) - 1 + self.lost_equations(order) + RESERVE
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name(), if *self == Self::Recurrence { "" } else { " equation" })
    }
}
