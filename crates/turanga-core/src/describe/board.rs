//! Where the piece walks.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::coordinates::{MAX_DIMENSIONS, check_dimensions};
use super::mask::Mask;
use crate::text::{look_up, parse_whole, suggestion};
use crate::{Coordinates, Error, ErrorKind, Result, bail, error};

/// The longest side and the farthest coordinate. It leaves room in an `i64` for sums of coordinates.
pub(crate) const MAX_SIDE: u64 = 1_000_000_000_000_000_000;

/// The squares that walks stay on: a rectangle, a *mask* (a rectangle with holes), a box in up to four dimensions, or
/// an unbounded part of a lattice.
///
/// ```
/// # use turanga_core::Board;
/// let board: Board = "4x8".parse()?;
/// assert_eq!((board.size(), board.squares()), (Some((4, 8)), Some(32)));
/// # Ok::<(), turanga_core::Error>(())
/// ```
///
/// A board parses from `5`, `4x8` (rows by columns), `4x5x6`, `infinite`, `half-line`, `half-plane`, `quarter-plane`,
/// `octant` or `orthant`. Where the text does not give the dimensions, there are two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board(pub(crate) Shape);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Rectangle {
        rows: u64,
        columns: u64,
    },
    Mask(Arc<Mask>),
    Infinite,
    HalfPlane,
    QuarterPlane,
    /// By its sides. Like the next two, it never has two dimensions.
    Box(Coordinates),
    Orthant(usize),
    Lattice(usize),
}

/// The unbounded boards, for a number of dimensions that their names may override.
fn unbounded(dimensions: usize) -> Result<[(&'static str, Board); 6]> {
    Ok([
        ("infinite", Board::lattice(dimensions)?),
        ("half-line", Board::HALF_LINE),
        ("half-plane", Board::HALF_PLANE),
        ("quarter-plane", Board::QUARTER_PLANE),
        ("octant", Board::OCTANT),
        ("orthant", Board::orthant(dimensions)?),
    ])
}

impl Board {
    /// The whole plane.
    pub const INFINITE: Self = Self(Shape::Infinite);
    /// The squares with column >= 0.
    pub const HALF_PLANE: Self = Self(Shape::HalfPlane);
    /// The squares with row >= 0 and column >= 0.
    pub const QUARTER_PLANE: Self = Self(Shape::QuarterPlane);
    /// The points of a line with x >= 0.
    pub const HALF_LINE: Self = Self(Shape::Orthant(1));
    /// The points of space with x, y, z >= 0.
    pub const OCTANT: Self = Self(Shape::Orthant(3));

    /// The whole lattice of one to four dimensions.
    pub fn lattice(dimensions: usize) -> Result<Self> {
        check_dimensions(dimensions)?;
        Ok(if dimensions == 2 { Self::INFINITE } else { Self(Shape::Lattice(dimensions)) })
    }

    /// The points with no negative coordinate, in a lattice of one to four dimensions.
    pub fn orthant(dimensions: usize) -> Result<Self> {
        check_dimensions(dimensions)?;
        Ok(if dimensions == 2 { Self::QUARTER_PLANE } else { Self(Shape::Orthant(dimensions)) })
    }

    /// A board of `side` x `side` squares. Fails unless the side is from 1 to 10^18.
    pub fn square(side: u64) -> Result<Self> {
        Self::rectangle(side, side)
    }

    /// A board of `rows` x `columns` squares. Fails unless each side is from 1 to 10^18.
    pub fn rectangle(rows: u64, columns: u64) -> Result<Self> {
        Self::with_sides(&[rows, columns])
    }

    /// A box with these sides. Fails unless there are one to four, each from 1 to 10^18.
    pub fn with_sides(sides: &[u64]) -> Result<Self> {
        check_dimensions(sides.len())?;
        if sides.contains(&0) {
            bail!(InvalidInput, "a {} board has no squares; each side must be at least 1", joined(sides));
        }
        if let Some(side) = sides.iter().max().filter(|&&side| side > MAX_SIDE) {
            bail!(TooLarge, "a side of {side} is too long; the limit is 10^18, or use `infinite`");
        }
        Ok(Self(match *sides {
            [rows, columns] => Shape::Rectangle { rows, columns },
            _ => Shape::Box(Coordinates::new(&Vec::from_iter(sides.iter().map(|&side| side as i64)))?),
        }))
    }

    /// Reads a board drawn as text, one row a line, with `.` for a square and one of `#`, `*` and `X` for a hole.
    ///
    /// The text may be UTF-8 or UTF-16, with titles, comments, a size line and brackets around rows. An empty cell
    /// between separators is a hole, and a column of those is left out. Spaces must be alike on every row.
    pub fn mask(drawing: impl AsRef<[u8]>) -> Result<Self> {
        Mask::read(drawing.as_ref(), None).map(Self::of_mask)
    }

    /// Reads a drawing as [`Board::mask`] does, but with `hole`, such as `1`, as the symbol for a hole. Every other
    /// symbol is a square.
    pub fn mask_with_hole(drawing: impl AsRef<[u8]>, hole: &str) -> Result<Self> {
        Mask::read(drawing.as_ref(), Some(hole)).map(Self::of_mask)
    }

    fn of_mask(mask: Mask) -> Self {
        let (rows, columns) = mask.size();
        Self(if mask.has_holes() { Shape::Mask(Arc::new(mask)) } else { Shape::Rectangle { rows, columns } })
    }

    /// The numbers of rows and columns, holes included, or `None` for a board that is unbounded or not plane.
    pub fn size(&self) -> Option<(u64, u64)> {
        match &self.0 {
            Shape::Rectangle { rows, columns } => Some((*rows, *columns)),
            Shape::Mask(mask) => Some(mask.size()),
            _ => None,
        }
    }

    /// The length along each axis, holes included, or `None` for an unbounded board.
    pub fn sides(&self) -> Option<Vec<u64>> {
        match &self.0 {
            Shape::Box(sides) => Some(sides.as_slice().iter().map(|&side| side as u64).collect()),
            _ => self.size().map(|(rows, columns)| vec![rows, columns]),
        }
    }

    /// The number of dimensions, from 1 to 4.
    pub fn dimensions(&self) -> usize {
        match self.0 {
            Shape::Box(sides) => sides.dimensions(),
            Shape::Orthant(dimensions) | Shape::Lattice(dimensions) => dimensions,
            _ => 2,
        }
    }

    /// The number of squares, without the holes, or `None` for an unbounded board. The number saturates at `u128::MAX`.
    pub fn squares(&self) -> Option<u128> {
        match &self.0 {
            Shape::Mask(mask) => Some(mask.squares().into()),
            _ => Some(self.sides()?.into_iter().fold(1, |squares, side| squares.saturating_mul(side.into()))),
        }
    }

    pub(crate) fn is_bounded(&self) -> bool {
        matches!(self.0, Shape::Rectangle { .. } | Shape::Mask(_) | Shape::Box(_))
    }

    /// The least and the greatest coordinate along an axis, where there is one.
    pub(crate) fn walls(&self, axis: usize) -> [Option<i64>; 2] {
        let last = match &self.0 {
            Shape::Box(sides) => Some(sides.vector[axis] - 1),
            _ => self.size().map(|(rows, columns)| [rows, columns][axis] as i64 - 1),
        };
        let is_open = matches!((&self.0, axis), (Shape::Infinite | Shape::Lattice(_), _) | (Shape::HalfPlane, 0));
        [(!is_open).then_some(0), last]
    }

    /// As it is called in a message: a mask by its size.
    pub(crate) fn name(&self) -> String {
        self.sides().map_or_else(|| format!("the {self} board"), |sides| joined(&sides))
    }

    /// Reads a board, which has so many dimensions unless the text says otherwise.
    pub(crate) fn parse(text: &str, dimensions: usize) -> Result<Self> {
        if let Some(board) = look_up(text, &unbounded(dimensions)?) {
            return Ok(board);
        }
        let side = |side| parse_whole(side).map_err(|cause| not_a_board(text, cause));
        let sides: Vec<u64> = split_sides(text).map(side).collect::<Result<_>>()?;
        Self::with_sides(&if sides.len() == 1 { sides.repeat(dimensions) } else { sides })
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, 2)
    }
}

pub(crate) fn split_sides(text: &str) -> impl Iterator<Item = &str> {
    text.split(['x', 'X', '\u{d7}'])
}

fn joined(sides: &[u64]) -> String {
    Vec::from_iter(sides.iter().map(u64::to_string)).join("x")
}

fn not_a_board(text: &str, cause: Error) -> Error {
    if cause.kind() == ErrorKind::TooLarge {
        return cause;
    }
    let hint = suggestion(text, unbounded(MAX_DIMENSIONS).into_iter().flatten().map(|(name, _)| name));
    error!(
        InvalidInput,
        "`{text}` is not a board{hint}; write 5, 4x8, 4x5x6, infinite, half-line, half-plane, quarter-plane, octant, \
         orthant or @FILE"
    )
}

/// A mask is written as its rows, with `/` between them.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Shape::Rectangle { rows, columns } => write!(f, "{rows}x{columns}"),
            Shape::Mask(mask) => f.write_str(&mask.rows().collect::<Vec<_>>().join("/")),
            Shape::Box(_) => f.write_str(&self.name()),
            Shape::Infinite | Shape::Lattice(_) => f.write_str("infinite"),
            Shape::Orthant(1) => f.write_str("half-line"),
            Shape::Orthant(3) => f.write_str("octant"),
            Shape::Orthant(_) => f.write_str("orthant"),
            Shape::HalfPlane => f.write_str("half-plane"),
            Shape::QuarterPlane => f.write_str("quarter-plane"),
        }
    }
}

/// Which axes of a board are periodic, so that a walk which leaves by one edge comes back by the opposite one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// No axis is periodic: all edges are walls.
    #[default]
    None,
    /// The last axis is periodic. In the plane, the left edge meets the right.
    Cylinder,
    /// Every axis is periodic.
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
