//! Where walks end.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::text::{look_up, split_tuples};
use crate::{Condition, Error, Result, Square};

/// Where walks must end. The counts on several squares are summed.
///
/// An end parses from `any`, `start`, `outside`, a [`Square`], a list such as `a1 h8`, or a [`Condition`] such as
/// `x=0`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum End {
    /// Anywhere on the board.
    #[default]
    Any,
    /// On the square where the walk began.
    Start,
    /// On one square.
    Square(Square),
    /// Off the board: the walk's last move leaves it.
    Outside,
    /// On any of these squares. A square that is listed twice counts once.
    Squares(Arc<[Square]>),
    /// On any square that meets this condition.
    Where(Condition),
}

impl From<Square> for End {
    fn from(square: Square) -> Self {
        Self::Square(square)
    }
}

impl FromIterator<Square> for End {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        Self::Squares(squares.into_iter().collect())
    }
}

impl FromStr for End {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains(['<', '>', '=', '\u{2264}', '\u{2265}', '\u{2260}']) {
            return text.parse().map(Self::Where);
        }
        if let Some(end) = look_up(text, &[("any", Self::Any), ("start", Self::Start), ("outside", Self::Outside)]) {
            return Ok(end);
        }
        match (Square::parse(text, &["any", "start", "outside"]), split_tuples(text)) {
            (Err(_), words) if words.len() > 1 => words.iter().map(|word| word.parse::<Square>()).collect(),
            (square, _) => square.map(Self::Square),
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Start => f.write_str("start"),
            Self::Square(square) => square.fmt(f),
            Self::Outside => f.write_str("outside"),
            Self::Squares(squares) => f.write_str(&Vec::from_iter(squares.iter().map(Square::to_string)).join(" ")),
            Self::Where(condition) => condition.fmt(f),
        }
    }
}
