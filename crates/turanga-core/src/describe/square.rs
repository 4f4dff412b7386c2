//! Where a walk starts and ends.

use std::fmt;
use std::str::FromStr;

use super::board::{Board, MAX_SIDE};
use crate::geometry::terrain::Terrain;
use crate::text::{look_up, parse_pair, suggestion};
use crate::{Error, Point, Result, Wrap, bail, error};

/// The name of a square, which finds its place once the board is known.
///
/// It parses from `centre`, `corner`, `top-left` and the like, `2,3`, or `c3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Square {
    /// Row `rows / 2` and column `columns / 2`; (0, 0) on an unbounded board.
    Centre,
    /// (0, 0).
    TopLeft,
    /// The end of the first row.
    TopRight,
    /// The beginning of the last row.
    BottomLeft,
    /// The end of the last row.
    BottomRight,
    /// A row and a column, from zero at the top left.
    At(i64, i64),
    /// A file and a rank as in chess, from one at the bottom left: `c3` is `Chess(3, 3)`.
    Chess(u32, u32),
}

const NAMED: [(&str, Square); 7] = [
    ("centre", Square::Centre),
    ("center", Square::Centre),
    ("top-left", Square::TopLeft),
    ("corner", Square::TopLeft),
    ("top-right", Square::TopRight),
    ("bottom-left", Square::BottomLeft),
    ("bottom-right", Square::BottomRight),
];

impl Square {
    /// The square of the board that this names. An error calls it by its `role`.
    pub(crate) fn place(self, role: &str, board: &Board) -> Result<Point> {
        let (point, terrain) = (self.locate(board)?, Terrain::new(board, Wrap::None));
        if !terrain.spans(point) {
            match board.size() {
                Some((rows, columns)) => bail!(
                    InvalidInput,
                    "the {role} {self} is off the {rows}x{columns} board, whose squares run from 0,0 to {},{}",
                    rows - 1,
                    columns - 1
                ),
                None => bail!(InvalidInput, "the {role} {self} is off the {board}, which begins at 0"),
            }
        }
        if terrain.is_hole(point) {
            bail!(InvalidInput, "the {role} {self} is a hole in the mask; choose one of its squares");
        }
        Ok(point)
    }

    /// The place that this names, on the board or off it.
    fn locate(self, board: &Board) -> Result<Point> {
        let size = board.size().map(|(rows, columns)| (rows as i64, columns as i64));
        let (row, column) = match (self, size) {
            (Self::At(row, column), _) if row.unsigned_abs().max(column.unsigned_abs()) > MAX_SIDE => {
                bail!(TooLarge, "the square {self} is too far out; the limit is 10^18 along each axis")
            }
            (Self::At(row, column), _) => (row, column),
            (Self::TopLeft, _) | (Self::Centre, None) => (0, 0),
            (Self::Centre, Some((rows, columns))) => (rows / 2, columns / 2),
            (Self::TopRight, Some((_, columns))) => (0, columns - 1),
            (Self::BottomLeft, Some((rows, _))) => (rows - 1, 0),
            (Self::BottomRight, Some((rows, columns))) => (rows - 1, columns - 1),
            (Self::Chess(file, rank), Some((rows, _))) => (rows - i64::from(rank), i64::from(file) - 1),
            (_, None) => bail!(InvalidInput, "the {board} board has no square `{self}`; give it as row,column"),
        };
        Ok(Point::new(row, column))
    }

    /// Reads a square where the words in `others` would have done too.
    fn parse(text: &str, others: &[&str]) -> Result<Self> {
        let pair = || parse_pair(text).map(|(row, column)| Self::At(row, column));
        look_up(text, &NAMED).or_else(pair).or_else(|| parse_chess(text.trim())).ok_or_else(|| {
            let hint = suggestion(text, NAMED.iter().map(|&(name, _)| name).chain(others.iter().copied()));
            let others: String = others.iter().map(|word| format!("{word}, ")).collect();
            error!(
                InvalidInput,
                "`{text}` is not a square{hint}; write {others}centre, corner, bottom-right, 2,3 or c3"
            )
        })
    }
}

/// Files run a..z, aa..zz, as columns do in a spreadsheet.
fn parse_chess(text: &str) -> Option<Square> {
    let (letters, rank) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    if !(1..=2).contains(&letters.len()) || !rank.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let file = letters.bytes().fold(0, |file, letter| file * 26 + u32::from(letter.to_ascii_lowercase() - b'a') + 1);
    Some(Square::Chess(file, rank.parse().ok()?))
}

fn file_letters(file: u32) -> String {
    match file.checked_sub(1) {
        Some(index) => format!("{}{}", file_letters(index / 26), char::from(b'a' + (index % 26) as u8)),
        None => String::new(),
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, &[])
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::At(row, column) => write!(f, "{row},{column}"),
            Self::Chess(file, rank) => write!(f, "{}{rank}", file_letters(file)),
            named => f.write_str(NAMED.iter().find(|(_, square)| *square == named).map_or("", |(name, _)| name)),
        }
    }
}

/// Where walks begin. It parses from `all` or a [`Square`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Start {
    /// On one square.
    Square(Square),
    /// On every square: the counts are summed.
    All,
}

impl Default for Start {
    fn default() -> Self {
        Self::Square(Square::Centre)
    }
}

impl From<Square> for Start {
    fn from(square: Square) -> Self {
        Self::Square(square)
    }
}

impl FromStr for Start {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        look_up(text, &[("all", Self::All)]).map_or_else(|| Square::parse(text, &["all"]).map(Self::Square), Ok)
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Square(square) => square.fmt(f),
            Self::All => f.write_str("all"),
        }
    }
}

/// Where walks must end. It parses from `any`, `start` or a [`Square`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum End {
    /// Anywhere on the board.
    #[default]
    Any,
    /// Each on its own first square.
    Start,
    /// On one square.
    Square(Square),
}

impl From<Square> for End {
    fn from(square: Square) -> Self {
        Self::Square(square)
    }
}

impl FromStr for End {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        look_up(text, &[("any", Self::Any), ("start", Self::Start)])
            .map_or_else(|| Square::parse(text, &["any", "start"]).map(Self::Square), Ok)
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Start => f.write_str("start"),
            Self::Square(square) => square.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_find_their_squares_and_print_back() {
        let board = Board::rectangle(4, 30).unwrap();
        let places =
            [("centre", 2, 15), ("a1", 3, 0), ("c3", 1, 2), ("ab4", 0, 27), ("top-right", 0, 29), ("-1,2", -1, 2)];
        for (name, row, column) in places {
            let square: Square = name.parse().unwrap();
            assert_eq!(square.locate(&board), Ok(Point::new(row, column)));
            assert_eq!(square.to_string(), name);
        }
    }
}
