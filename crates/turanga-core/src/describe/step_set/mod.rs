//! The one grammar of step sets: a list in any brackets, or a polynomial.

mod list;
mod polynomial;
mod tree;

use crate::text::Cursor;
use crate::{Coordinates, Result};

/// Enough for the most moves, each as long as it can be.
const MAX_CHARACTERS: usize = 500_000;
/// The most moves. This many 51-bit residues still add within 64 bits.
pub(super) const MAX_MOVES: usize = 8000;

/// A move and its weight.
type Step = (Coordinates, u64);

/// What the spelling of a step set leaves for the board to settle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Spelling {
    Plain,
    /// North is not up on a board whose rows run down.
    Compass,
    /// As in `{1, -1}`: the steps are read for a line. On any other board it is refused, in these words.
    LineOnly(Box<str>),
}

pub struct StepSet {
    pub steps: Vec<Step>,
    pub spelling: Spelling,
}

pub fn read(text: &str) -> Result<StepSet> {
    // A full stop may end the sentence that the steps were copied from.
    let text = text.trim();
    let mut cursor = Cursor::new("the step set", text.strip_suffix('.').unwrap_or(text), MAX_CHARACTERS)?;
    if is_polynomial(text) {
        return Ok(StepSet { steps: polynomial::read(cursor)?, spelling: Spelling::Plain });
    }
    let items = tree::read(&mut cursor)?;
    list::read(&cursor, &items)
}

/// Without arithmetic, `w` is west.
pub fn is_polynomial(text: &str) -> bool {
    text.contains(['x', 'y', 'z', 'X', 'Y', 'Z']) || text.contains('w') && text.contains(['+', '/', '*', '^'])
}
