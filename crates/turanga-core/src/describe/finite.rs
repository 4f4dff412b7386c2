//! A bounded board as a set of squares, which is what tours and verses are made on.

use std::sync::Arc;

use super::board::Shape;
use super::mask::Mask;
use crate::{Board, Piece, Point, Result, Square, Subject, bail};

/// A square as (row, column), counted from zero at the top left.
pub type Place = (usize, usize);

/// A rectangle or a mask.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FiniteBoard {
    size: (usize, usize),
    mask: Option<Arc<Mask>>,
}

impl FiniteBoard {
    /// `None` for a board that is unbounded or not plane.
    pub fn new(board: &Board) -> Option<Self> {
        let fits = |side| usize::try_from(side).unwrap_or(usize::MAX);
        let (rows, columns) = board.size()?;
        let mask = if let Shape::Mask(mask) = &board.0 { Some(mask.clone()) } else { None };
        Some(Self { size: (fits(rows), fits(columns)), mask })
    }

    /// Each side is at least 1.
    pub fn rectangle(size: (usize, usize)) -> Self {
        Self { size, mask: None }
    }

    /// A rectangle with these holes.
    pub fn with_holes(size: (usize, usize), is_hole: impl Fn(Place) -> bool) -> Self {
        let mask = Mask::new(size.1, Self::rectangle(size).places().map(is_hole).collect());
        Self { size, mask: mask.has_holes().then(|| Arc::new(mask)) }
    }

    /// Converts to the public [`Board`].
    pub fn to_board(&self) -> Board {
        let (rows, columns) = (self.size.0 as u64, self.size.1 as u64);
        Board(self.mask.clone().map_or(Shape::Rectangle { rows, columns }, Shape::Mask))
    }

    /// The rows and columns.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The number of squares and holes.
    pub fn cells(&self) -> usize {
        self.size.0.saturating_mul(self.size.1)
    }

    /// The number of squares.
    pub fn squares(&self) -> usize {
        self.mask.as_ref().map_or(self.cells(), |mask| mask.squares() as usize)
    }

    /// Whether it is less than its rectangle.
    pub fn has_holes(&self) -> bool {
        self.mask.is_some()
    }

    /// Whether there is a square here.
    #[inline]
    pub fn contains(&self, (row, column): Place) -> bool {
        let is_hole = |mask: &Arc<Mask>| mask.is_hole(Point::new(row as i64, column as i64));
        row < self.size.0 && column < self.size.1 && !self.mask.as_ref().is_some_and(is_hole)
    }

    /// The squares in reading order.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let (rows, columns) = self.size;
        (0..rows)
            .flat_map(move |row| (0..columns).map(move |column| (row, column)))
            .filter(|&place| self.contains(place))
    }

    /// The squares on which `moves` land from a square.
    pub fn neighbours(&self, (row, column): Place, moves: &[Point]) -> impl Iterator<Item = Place> {
        let land = move |step: &Point| {
            row.checked_add_signed(step.row as isize).zip(column.checked_add_signed(step.column as isize))
        };
        moves.iter().filter_map(land).filter(|&place| self.contains(place))
    }

    /// The piece's moves here, sorted.
    pub fn moves(&self, piece: &Piece) -> Result<Vec<Point>> {
        if piece.slides() && self.has_holes() {
            bail!(InvalidInput(Piece), "the {piece} slides, so it needs a plain rectangle, with no holes");
        }
        let moves = piece.moves(&self.to_board())?;
        if moves.iter().any(|step| step.weight != 1) {
            bail!(InvalidInput(Piece), "the steps {piece} have weights, which mean nothing in a tour; leave them out");
        }
        Ok(moves.iter().map(|step| Point::from(step.by)).collect())
    }

    /// Where a square lies. An error calls it by its `role`.
    pub fn place(&self, role: Subject, square: Square) -> Result<Place> {
        square.place(role, &self.to_board()).map(|point| (point[0] as usize, point[1] as usize))
    }
}
