//! The names of squares, and where a walk starts.

use std::fmt;
use std::str::FromStr;

use super::board::{Board, MAX_SIDE, Shape};
use super::coordinates::in_words;
use crate::lattice::Vector;
use crate::text::{look_up, suggestion};
use crate::{Coordinates, Error, Point, Result, Subject, bail, error};

/// A square, by name or by coordinates. A name such as the centre gets its coordinates once the board is known.
///
/// A square parses from `centre`, `corner`, `top-left` and the like, `2,3`, `c3`, or `1,2,3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Square {
    /// The square whose coordinates are half of each side, rounded down. On an unbounded board, the origin.
    Centre,
    /// The origin.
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
    /// A point in any number of dimensions.
    Point(Coordinates),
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
    /// The square of the board that this names. Its `role` is the start or the end.
    pub(crate) fn place(self, role: Subject, board: &Board) -> Result<Vector> {
        let noun = if role == Subject::Start { "start" } else { "end" };
        self.place_as(noun, board).map_err(|cause| cause.about(role))
    }

    fn place_as(self, role: &str, board: &Board) -> Result<Vector> {
        let (point, dimensions) = (self.locate(board)?, board.dimensions());
        let is_off = |axis: usize| {
            let [first, last] = board.walls(axis);
            first.is_some_and(|first| point[axis] < first) || last.is_some_and(|last| point[axis] > last)
        };
        if (0..dimensions).any(is_off) {
            let Some(sides) = board.sides() else {
                bail!(InvalidInput, "the {role} {self} is off the {board}, which begins at 0")
            };
            let last = Coordinates::new(&Vec::from_iter(sides.iter().map(|&side| side as i64 - 1)))?;
            let (name, first) = (board.name(), Coordinates::of([0; 4], dimensions));
            bail!(InvalidInput, "the {role} {self} is off the {name} board, whose squares run from {first} to {last}");
        }
        if matches!(&board.0, Shape::Mask(mask) if mask.is_hole(Point::new(point[0], point[1]))) {
            bail!(InvalidInput, "the {role} {self} is a hole in the mask; choose one of its squares");
        }
        Ok(point)
    }

    /// The place that this names, on the board or off it.
    fn locate(self, board: &Board) -> Result<Vector> {
        let (size, dimensions) =
            (board.size().map(|(rows, columns)| (rows as i64, columns as i64)), board.dimensions());
        let middle = |axis| if axis < dimensions { board.walls(axis)[1].map_or(0, |last| (last + 1) / 2) } else { 0 };
        let point = match (self, size) {
            (Self::TopLeft, _) => return Ok([0; 4]),
            (Self::Centre, _) => return Ok(std::array::from_fn(middle)),
            (Self::Point(point), _) => point,
            (Self::At(row, column), _) => Coordinates::new(&[row, column])?,
            (Self::TopRight, Some((_, columns))) => Coordinates::new(&[0, columns - 1])?,
            (Self::BottomLeft, Some((rows, _))) => Coordinates::new(&[rows - 1, 0])?,
            (Self::BottomRight, Some((rows, columns))) => Coordinates::new(&[rows - 1, columns - 1])?,
            (Self::Chess(file, rank), Some((rows, _))) => {
                Coordinates::new(&[rows - i64::from(rank), i64::from(file) - 1])?
            }
            (_, None) => {
                let form = if dimensions == 2 { "row,column" } else { &"x,y,z,w"[..2 * dimensions - 1] };
                bail!(InvalidInput, "the {board} board has no square `{self}`; give it as {form}")
            }
        };
        if point.dimensions() != dimensions {
            let (own, boards) = (in_words(point.dimensions()), in_words(dimensions));
            bail!(InvalidInput, "the square {self} has {own}, and the board has {boards}; give one number for each");
        }
        if point.vector.iter().any(|coordinate| coordinate.unsigned_abs() > MAX_SIDE) {
            bail!(TooLarge, "the square {self} is too far out; the limit is 10^18 along each axis");
        }
        Ok(point.vector)
    }

    /// Reads a square where the words in `others` would have done too.
    pub(super) fn parse(text: &str, others: &[&str]) -> Result<Self> {
        let point = || text.parse::<Coordinates>().ok().map(Self::from);
        look_up(text, &NAMED).or_else(point).or_else(|| parse_chess(text.trim())).ok_or_else(|| {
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

impl From<Coordinates> for Square {
    fn from(point: Coordinates) -> Self {
        if let &[row, column] = point.as_slice() { Self::At(row, column) } else { Self::Point(point) }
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
            Self::Point(point) => point.fmt(f),
            Self::Chess(file, rank) => write!(f, "{}{rank}", file_letters(file)),
            named => f.write_str(NAMED.iter().find(|(_, square)| *square == named).map_or("", |(name, _)| name)),
        }
    }
}

/// Where walks begin. A start parses from `all` or a [`Square`].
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
            assert_eq!(square.locate(&board), Ok([row, column, 0, 0]));
            assert_eq!(square.to_string(), name);
        }
    }
}
