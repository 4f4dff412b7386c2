//! Several squares on which walks may end.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::text::split_tuples;
use crate::{Condition, End, Error, Result, Square};

/// Where walks must end: an [`End`], a list of squares, or the squares that meet a [`Condition`].
///
/// It parses from any of those, such as `start`, `a1 h8` or `x=0`. A square that is listed twice counts once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EndSet {
    /// What one word or square can say.
    One(End),
    /// On any of these.
    Squares(Arc<[Square]>),
    /// On any square that meets this.
    Where(Condition),
}

impl Default for EndSet {
    fn default() -> Self {
        Self::One(End::Any)
    }
}

impl From<End> for EndSet {
    fn from(end: End) -> Self {
        Self::One(end)
    }
}

impl From<Condition> for EndSet {
    fn from(condition: Condition) -> Self {
        Self::Where(condition)
    }
}

impl FromIterator<Square> for EndSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        Self::Squares(squares.into_iter().collect())
    }
}

impl FromStr for EndSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains(['<', '>', '=', '\u{2264}', '\u{2265}', '\u{2260}']) {
            return text.parse().map(Self::Where);
        }
        match (text.parse(), split_tuples(text)) {
            (Err(_), words) if words.len() > 1 => words.iter().map(|word| word.parse::<Square>()).collect(),
            (end, _) => end.map(Self::One),
        }
    }
}

impl fmt::Display for EndSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(end) => end.fmt(f),
            Self::Squares(squares) => f.write_str(&Vec::from_iter(squares.iter().map(Square::to_string)).join(" ")),
            Self::Where(condition) => condition.fmt(f),
        }
    }
}
