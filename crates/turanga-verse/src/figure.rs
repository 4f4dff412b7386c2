//! The classical figures: orders in which a board reads as the verse itself.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use turanga_core::text::suggestion;
use turanga_core::{Board, Error, Result, error};

use crate::matching::Agreement;
use crate::order::Order::{self, EveryOtherRowBackward, HalfTurn, Lacing, RowsBackward, VerticalPairs, Zigzag};
use crate::squares::Squares;
use crate::{Matching, Pattern, Verse};

/// A figure is nearly formed if at most this many pairs of syllables differ.
const MAX_NEAR_PAIRS: usize = 3;

const FIGURES: [Figure; 7] = [
    Figure::new("ardhabhrama", "down column 1, up column 8, down 2, up 7, and so on", &[&[HalfTurn]]),
    Figure::new("sarvatobhadra", "as an ardhabhrama, and with every row backward", &[&[HalfTurn, RowsBackward]]),
    Figure::new("gomutrika", "in a zigzag between its two halves", &[&[Zigzag(1)], &[Zigzag(0)]]),
    Figure::new("muraja", "along the lacing of a drum", &[&[Lacing]]),
    Figure::new(
        "rathapada",
        "with every other row backward",
        &[&[EveryOtherRowBackward(1)], &[EveryOtherRowBackward(0)]],
    ),
    Figure::new("gajapada", "in vertical pairs, rows 1 and 2 and then rows 3 and 4", &[&[VerticalPairs]]),
    TURANGA,
];
/// Any tour will do, so this one is searched for.
const TURANGA: Figure = Figure::new("turanga", "along a knight's tour", &[]);

/// A classical figure: an order of the squares in which a verse spells itself.
///
/// It parses from its name, such as `gomutrika`, and prints as that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    name: &'static str,
    description: &'static str,
    /// A verse forms the figure if it reads as itself in every order of some variant.
    variants: &'static [&'static [Order]],
}

impl Figure {
    const fn new(name: &'static str, description: &'static str, variants: &'static [&'static [Order]]) -> Self {
        Self { name, description, variants }
    }

    /// The seven figures: ardhabhrama, sarvatobhadra, gomutrika, muraja, rathapada, gajapada and turanga.
    pub fn all() -> impl Iterator<Item = Self> {
        FIGURES.into_iter()
    }

    /// How the verse is read, such as `with every other row backward`.
    pub fn description(self) -> &'static str {
        self.description
    }

    /// The figure's patterns on the 4 x 8 board. A verse forms the figure if it follows any one of them.
    ///
    /// The list is empty for turanga, since each tour has a pattern of its own: see [`Pattern::of`].
    pub fn patterns(self) -> Vec<Pattern> {
        let squares = Squares::half_board();
        self.variants(&squares).map(|orders| Pattern::new(squares.clone(), &orders)).collect()
    }

    /// Whether a verse on this board could form the figure. All figures suit 4 x 8, and turanga suits any board.
    pub fn is_defined_on(self, board: &Board) -> bool {
        Squares::new(board).is_ok_and(|squares| self == TURANGA || self.variants(&squares).next().is_some())
    }

    fn variants(self, squares: &Squares) -> impl Iterator<Item = Vec<Vec<usize>>> {
        self.variants.iter().filter_map(|orders| orders.iter().map(|order| order.on(squares)).collect())
    }
}

/// A figure that a verse would form if a few of its syllables were changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NearMiss {
    figure: Figure,
    pairs: Vec<(usize, usize)>,
}

impl NearMiss {
    /// The figure.
    pub fn figure(&self) -> Figure {
        self.figure
    }

    /// The syllables that should agree and do not, by their places in the verse, from 1.
    pub fn pairs(&self) -> &[(usize, usize)] {
        &self.pairs
    }
}

impl Verse {
    /// The figures that this verse forms, in the order of [`Figure::all`].
    pub fn figures(&self, matching: Matching) -> Result<Vec<Figure>> {
        Ok(self.nearest_figures(matching, 0)?.into_iter().map(|near| near.figure).collect())
    }

    /// The figures that this verse does not form, but would if up to three pairs of syllables agreed.
    pub fn near_misses(&self, matching: Matching) -> Result<Vec<NearMiss>> {
        Ok(self.nearest_figures(matching, MAX_NEAR_PAIRS)?.into_iter().filter(|near| !near.pairs.is_empty()).collect())
    }

    fn nearest_figures(&self, matching: Matching, max_pairs: usize) -> Result<Vec<NearMiss>> {
        let agreement = Agreement::new(self, self, matching)?;
        let differing = |orders: Vec<Vec<usize>>| {
            let pairs = orders.iter().flat_map(|order| order.iter().copied().enumerate());
            let pairs = pairs.filter(|&(step, square)| !agreement.agrees(step, square));
            BTreeSet::from_iter(pairs.map(|(step, square)| (step.min(square) + 1, step.max(square) + 1)))
        };
        let mut tour = self.nearest_order(&agreement, max_pairs)?.map(|order| vec![order]);
        let nearest = |figure: Figure| {
            let variants = figure.variants(&self.squares).chain(tour.take_if(|_| figure == TURANGA));
            let pairs = variants.map(differing).min_by_key(BTreeSet::len).filter(|pairs| pairs.len() <= max_pairs)?;
            Some(NearMiss { figure, pairs: pairs.into_iter().collect() })
        };
        Ok(Figure::all().filter_map(nearest).collect())
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for Figure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::all().find(|figure| figure.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = FIGURES.map(|figure| figure.name);
            error!(
                InvalidInput,
                "`{name}` is not a figure{}; write one of {}",
                suggestion(name, names),
                names.join(", ")
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_reads_each_square_once() {
        for size in ["4x8", "4x11", "2x3", "5x6"] {
            let squares = Squares::new(&size.parse().unwrap()).unwrap();
            for mut order in Figure::all().flat_map(|figure| figure.variants(&squares)).flatten() {
                order.sort_unstable();
                assert!(order.into_iter().eq(0..squares.len()));
            }
        }
    }
}
