//! The classical figures: orders in which the 4 x 8 board reads as the verse itself.

use std::fmt;
use std::str::FromStr;

use turanga_core::text::suggestion;
use turanga_core::{Error, Result, bail, error};

use crate::matching::Agreement;
use crate::squares::Squares;
use crate::{Matching, Pattern, Verse};

/// The 32 squares in the order of reading, each as its row and its column, from 1.
type Order = &'static str;

/// Down column 1, up column 8, down 2, up 7, and so on.
const HALF_TURN: Order =
    "11 21 31 41 48 38 28 18 12 22 32 42 47 37 27 17 13 23 33 43 46 36 26 16 14 24 34 44 45 35 25 15";
const ROWS_BACKWARD: Order =
    "18 17 16 15 14 13 12 11 28 27 26 25 24 23 22 21 38 37 36 35 34 33 32 31 48 47 46 45 44 43 42 41";
const EVEN_ROWS_BACKWARD: Order =
    "11 12 13 14 15 16 17 18 28 27 26 25 24 23 22 21 31 32 33 34 35 36 37 38 48 47 46 45 44 43 42 41";
const ODD_ROWS_BACKWARD: Order =
    "18 17 16 15 14 13 12 11 21 22 23 24 25 26 27 28 38 37 36 35 34 33 32 31 41 42 43 44 45 46 47 48";
/// Every even syllable comes from the other half verse.
const EVEN_ZIGZAG: Order =
    "11 32 13 34 15 36 17 38 21 42 23 44 25 46 27 48 31 12 33 14 35 16 37 18 41 22 43 24 45 26 47 28";
const ODD_ZIGZAG: Order =
    "31 12 33 14 35 16 37 18 41 22 43 24 45 26 47 28 11 32 13 34 15 36 17 38 21 42 23 44 25 46 27 48";
/// The middle two lacings are inferred from examples.
const LACING: Order = "11 22 33 44 45 36 27 18 21 12 13 24 25 16 17 28 31 42 43 34 35 46 47 38 41 32 23 14 15 26 37 48";
const VERTICAL_PAIRS: Order =
    "11 21 12 22 13 23 14 24 15 25 16 26 17 27 18 28 31 41 32 42 33 43 34 44 35 45 36 46 37 47 38 48";

const FIGURES: [Figure; 7] = [
    Figure::new("ardhabhrama", "down column 1, up column 8, down 2, up 7, and so on", &[&[HALF_TURN]]),
    Figure::new("sarvatobhadra", "as an ardhabhrama, and with every row backward", &[&[HALF_TURN, ROWS_BACKWARD]]),
    Figure::new("gomutrika", "in a zigzag between its two halves", &[&[EVEN_ZIGZAG], &[ODD_ZIGZAG]]),
    Figure::new("muraja", "along the lacing of a drum", &[&[LACING]]),
    Figure::new("rathapada", "with every other row backward", &[&[EVEN_ROWS_BACKWARD], &[ODD_ROWS_BACKWARD]]),
    Figure::new("gajapada", "in vertical pairs, rows 1 and 2 and then rows 3 and 4", &[&[VERTICAL_PAIRS]]),
    TURANGA,
];
/// Any tour will do, so this one is searched for.
const TURANGA: Figure = Figure::new("turanga", "along a knight's tour", &[]);

/// A way in which a verse of 32 syllables reads as itself. It parses from its name, and prints as it.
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

    /// Ardhabhrama, sarvatobhadra, gomutrika, muraja, rathapada, gajapada and turanga.
    pub fn all() -> impl Iterator<Item = Self> {
        FIGURES.into_iter()
    }

    /// How the verse is read, such as `with every other row backward`.
    pub fn description(self) -> &'static str {
        self.description
    }

    /// A verse forms the figure if it follows one of these. Turanga lists none: each tour has its own
    /// [`Pattern::of`].
    pub fn patterns(self) -> Vec<Pattern> {
        self.variants().map(|orders| Pattern::new(Squares::half_board(), &orders)).collect()
    }

    fn variants(self) -> impl Iterator<Item = Vec<Vec<usize>>> {
        let square = |digits: &[u8]| usize::from(8 * (digits[0] - b'1') + (digits[1] - b'1'));
        let squares = move |order: &Order| order.split(' ').map(str::as_bytes).map(square).collect();
        self.variants.iter().map(move |orders| orders.iter().map(squares).collect())
    }
}

impl Verse {
    /// The figures that this verse forms, in the order of [`Figure::all`]. It must lie on the 4 x 8 board.
    pub fn figures(&self, matching: Matching) -> Result<Vec<Figure>> {
        if self.squares != Squares::half_board() {
            bail!(InvalidInput, "the figures are defined on the 4x8 board; give a verse of 32 syllables");
        }
        let agreement = Agreement::new(self, self, matching)?;
        let reads_as_itself =
            |order: &Vec<usize>| (0..).zip(order).all(|(step, &square)| agreement.agrees(step, square));
        let is_formed = |figure: &Figure| figure.variants().any(|orders| orders.iter().all(reads_as_itself));
        Ok(Figure::all().filter(is_formed).chain(self.has_exact_tour(&agreement)?.then_some(TURANGA)).collect())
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
        for mut order in Figure::all().flat_map(Figure::variants).flatten() {
            order.sort_unstable();
            assert!(order.into_iter().eq(0..32));
        }
    }
}
