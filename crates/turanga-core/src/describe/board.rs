//! Where the piece walks.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::mask::Mask;
use crate::geometry::terrain::Terrain;
use crate::text::{look_up, parse_whole, suggestion};
use crate::{Error, ErrorKind, Result, bail, error};

/// The longest side and the farthest coordinate. It leaves room in an `i64` for sums of coordinates.
pub(crate) const MAX_SIDE: u64 = 1_000_000_000_000_000_000;

/// A rectangle, a mask with holes, or an unbounded part of the plane.
///
/// It parses from `5`, `4x8` (rows by columns), `infinite`, `half-plane` or `quarter-plane`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board(pub(crate) Shape);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Rectangle { rows: u64, columns: u64 },
    Mask(Arc<Mask>),
    Infinite,
    HalfPlane,
    QuarterPlane,
}

const UNBOUNDED: [(&str, Board); 3] =
    [("infinite", Board::INFINITE), ("half-plane", Board::HALF_PLANE), ("quarter-plane", Board::QUARTER_PLANE)];

impl Board {
    /// The whole plane.
    pub const INFINITE: Self = Self(Shape::Infinite);
    /// The squares with column >= 0.
    pub const HALF_PLANE: Self = Self(Shape::HalfPlane);
    /// The squares with row >= 0 and column >= 0.
    pub const QUARTER_PLANE: Self = Self(Shape::QuarterPlane);

    /// A board of `side` x `side` squares.
    pub fn square(side: u64) -> Result<Self> {
        Self::rectangle(side, side)
    }

    /// A board of `rows` x `columns` squares. Each side is from 1 to 10^18.
    pub fn rectangle(rows: u64, columns: u64) -> Result<Self> {
        if rows == 0 || columns == 0 {
            bail!(InvalidInput, "a {rows}x{columns} board has no squares; each side must be at least 1");
        }
        if rows.max(columns) > MAX_SIDE {
            bail!(TooLarge, "a side of {} is too long; the limit is 10^18, or use `infinite`", rows.max(columns));
        }
        Ok(Self(Shape::Rectangle { rows, columns }))
    }

    /// A board drawn as text, one row a line, with `.` for a square and one of `#`, `*` and `X` for a hole.
    ///
    /// The text may be UTF-8 or UTF-16, with titles, comments, a size line and brackets around rows. An empty cell
    /// between separators is a hole, and a column of those is left out. Spaces must be alike on every row.
    pub fn mask(drawing: impl AsRef<[u8]>) -> Result<Self> {
        Mask::read(drawing.as_ref(), None).map(Self::of_mask)
    }

    /// Like [`Board::mask`], with this symbol for a hole, such as `1`. Every other symbol is a square.
    pub fn mask_with_hole(drawing: impl AsRef<[u8]>, hole: &str) -> Result<Self> {
        Mask::read(drawing.as_ref(), Some(hole)).map(Self::of_mask)
    }

    fn of_mask(mask: Mask) -> Self {
        let (rows, columns) = mask.size();
        Self(if mask.has_holes() { Shape::Mask(Arc::new(mask)) } else { Shape::Rectangle { rows, columns } })
    }

    /// The rows and columns, holes included, or `None` for an unbounded board.
    pub fn size(&self) -> Option<(u64, u64)> {
        match &self.0 {
            Shape::Rectangle { rows, columns } => Some((*rows, *columns)),
            Shape::Mask(mask) => Some(mask.size()),
            Shape::Infinite | Shape::HalfPlane | Shape::QuarterPlane => None,
        }
    }

    /// The number of squares, without the holes, or `None` for an unbounded board.
    pub fn squares(&self) -> Option<u128> {
        self.size().map(|_| Terrain::new(self, Wrap::None).squares())
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(board) = look_up(text, &UNBOUNDED) {
            return Ok(board);
        }
        let (rows, columns) = split_sides(text).unwrap_or((text, text));
        let side = |side| parse_whole(side).map_err(|cause| not_a_board(text, cause));
        Self::rectangle(side(rows)?, side(columns)?)
    }
}

pub(crate) fn split_sides(text: &str) -> Option<(&str, &str)> {
    text.split_once(['x', 'X', '\u{d7}'])
}

fn not_a_board(text: &str, cause: Error) -> Error {
    if cause.kind() == ErrorKind::TooLarge {
        return cause;
    }
    let hint = suggestion(text, UNBOUNDED.map(|(name, _)| name));
    error!(InvalidInput, "`{text}` is not a board{hint}; write 5, 4x8, infinite, half-plane, quarter-plane or @FILE")
}

/// A mask is written as its rows, with `/` between them.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Shape::Rectangle { rows, columns } => write!(f, "{rows}x{columns}"),
            Shape::Mask(mask) => f.write_str(&mask.rows().collect::<Vec<_>>().join("/")),
            Shape::Infinite => f.write_str("infinite"),
            Shape::HalfPlane => f.write_str("half-plane"),
            Shape::QuarterPlane => f.write_str("quarter-plane"),
        }
    }
}

/// Which edges of a board are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// All four edges are walls.
    #[default]
    None,
    /// The left and right edges join.
    Cylinder,
    /// Both pairs of opposite edges join.
    Torus,
}

const WRAPS: [(&str, Wrap); 3] = [("none", Wrap::None), ("cylinder", Wrap::Cylinder), ("torus", Wrap::Torus)];

impl FromStr for Wrap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        look_up(text, &WRAPS).ok_or_else(|| {
            let hint = suggestion(text, WRAPS.map(|(name, _)| name));
            error!(InvalidInput, "`{text}` is not a way to wrap a board{hint}; write torus, cylinder or none")
        })
    }
}

impl fmt::Display for Wrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "none",
            Self::Cylinder => "cylinder",
            Self::Torus => "torus",
        })
    }
}
