//! What is known when no equation is found.

use std::fmt;

use super::Kind;
use super::evidence::RESERVE;

/// The message lists the lowest orders, the highest, and a selection between.
const LOWEST_SHOWN: usize = 4;

/// What a failed search proves: the orders and degrees at which the terms obey no equation. It displays as a few lines
/// of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuledOut {
    kind: Kind,
    terms: usize,
    /// How many of the last terms are zero.
    zeros: usize,
    exclusions: Vec<Exclusion>,
    pub(super) misfit: Option<Misfit>,
    pub(super) unchecked: Option<Unchecked>,
}

/// A proven negative result: no equation of at most this order and at most this degree holds for all the terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exclusion {
    /// The greatest order.
    pub order: usize,
    /// The greatest degree.
    pub degree: usize,
    /// How many terms it would take to find and check an equation of this order and the next degree.
    pub terms_for_next: usize,
}

/// An equation that many of the terms obey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Misfit {
    pub order: usize,
    /// That of a term which does not.
    pub index: i64,
}

/// An equation that every term obeys, but too few equations check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unchecked {
    pub order: usize,
    pub degree: usize,
    pub checked: usize,
    pub more_terms: usize,
}

impl RuledOut {
    pub(super) fn new(kind: Kind, terms: usize, zeros: usize) -> Self {
        Self { kind, terms, zeros, exclusions: Vec::new(), misfit: None, unchecked: None }
    }

    /// The excluded orders and degrees, by rising order and falling degree. No entry implies another.
    pub fn exclusions(&self) -> &[Exclusion] {
        &self.exclusions
    }

    /// The index of a term that may be wrong, because it breaks an equation which many other terms obey.
    pub fn suspect(&self) -> Option<i64> {
        self.misfit.map(|misfit| misfit.index)
    }

    /// If an equation fits but has too few checks, how many more terms would settle it.
    pub fn terms_to_settle(&self) -> Option<usize> {
        self.unchecked.map(|unchecked| unchecked.more_terms)
    }

    fn is_of_zeros(&self) -> bool {
        self.zeros == self.terms
    }

    pub(super) fn exclude(&mut self, order: usize, degree: usize) {
        if order > 0 && !self.exclusions.iter().any(|known| known.order >= order && known.degree >= degree) {
            self.exclusions.retain(|known| known.order > order || known.degree > degree);
            self.exclusions.push(Exclusion {
                order,
                degree,
                terms_for_next: self.kind.terms_needed(order, degree + 1),
            });
            self.exclusions.sort_by_key(|known| known.order);
        }
    }
}

impl fmt::Display for RuledOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, terms, zeros, exclusions, misfit, unchecked } = self;
        if self.is_of_zeros() {
            return write!(f, "all {terms} terms are zero, so they obey every {kind} and show none");
        }
        match unchecked {
            Some(Unchecked { order, degree, checked, more_terms }) => write!(
                f,
                "{} {kind} of order {order} and degree {degree} fits these {terms} terms, but has only {checked} \
                 of the {RESERVE} checks that it needs; {more_terms} more {} would settle it",
                kind.article(),
                if *more_terms == 1 { "term" } else { "terms" }
            )?,
            None => write!(f, "these {terms} terms show no {kind} with polynomial coefficients")?,
        }
        if let Some(Misfit { order, index }) = misfit {
            return write!(f, "; many obey one of order {order}, but a({index}) breaks it, so check that term");
        }
        if *zeros >= RESERVE {
            write!(f, "; the last {zeros} are zero, and zeros check nothing")?;
        }
        if !exclusions.is_empty() {
            write!(f, ". Ruled out:\n  order up to  with degree up to  terms that the next degree needs")?;
        }
        let mut shown = 0;
        for (number, Exclusion { order, degree, terms_for_next }) in (1..).zip(exclusions) {
            if number <= LOWEST_SHOWN || 2 * order >= 3 * shown || number == exclusions.len() {
                write!(f, "\n  {order:>11}  {degree:>17}  {terms_for_next:>32}")?;
                shown = *order;
            }
        }
        Ok(())
    }
}
