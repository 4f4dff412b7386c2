//! The squares of a board, numbered in reading order, and the knight's moves among them.

use std::fmt::Write;

use turanga_core::{Board, Facts, Piece, Point, Problem, Result, Start, bail};
use turanga_tour::{Place, Tour};

/// The most cells, holes included. The search keeps tables of squares by steps.
const MAX_CELLS: u64 = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Squares {
    pub size: (usize, usize),
    /// In reading order, without the holes.
    pub places: Vec<Place>,
}

impl Squares {
    pub fn new(board: &Board) -> Result<Self> {
        let Some((rows, columns)) = board.size() else {
            bail!(InvalidInput, "a verse cannot fill the {board} board; give a size such as 4x8");
        };
        if rows.saturating_mul(columns) > MAX_CELLS {
            bail!(TooLarge, "a {rows}x{columns} board is too large for a verse; the limit is {MAX_CELLS} squares");
        }
        let problem = Problem::builder(board.clone()).start(Start::All).build()?;
        let mut squares = Self::rectangle(rows as usize, columns as usize);
        squares.places.retain(|&(row, column)| !Facts(&problem).is_hole(Point::new(row as i64, column as i64)));
        Ok(squares)
    }

    pub fn half_board() -> Self {
        Self::rectangle(4, 8)
    }

    pub fn under(tour: &Tour) -> Self {
        let mut places: Vec<Place> = tour.path().collect();
        places.sort_unstable();
        Self { size: tour.size(), places }
    }

    fn rectangle(rows: usize, columns: usize) -> Self {
        let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))).collect();
        Self { size: (rows, columns), places }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn has_holes(&self) -> bool {
        self.len() < self.size.0 * self.size.1
    }

    pub fn index(&self, place: Place) -> Option<usize> {
        self.places.binary_search(&place).ok()
    }

    /// The squares that a knight reaches from each.
    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let is_move = |a: Place, b: Place| a.0.abs_diff(b.0) * a.1.abs_diff(b.1) == 2;
        self.places.iter().map(|&from| (0..self.len()).filter(|&to| is_move(from, self.places[to])).collect()).collect()
    }

    /// The squares in the order of a tour's visits, if it is a tour of these squares.
    pub fn order(&self, tour: &Tour) -> Option<Vec<usize>> {
        let is_same_shape = tour.size() == self.size && tour.path().len() == self.len();
        is_same_shape.then(|| tour.path().map(|place| self.index(place)).collect())?
    }

    /// The tour that visits each square at the given step, from 0. It passes the same check as a user's file.
    pub fn tour(&self, steps: &[u16]) -> Tour {
        let mut grid = String::new();
        for place @ (_, column) in Self::rectangle(self.size.0, self.size.1).places {
            let number = self.index(place).map_or("#".into(), |square| (steps[square] + 1).to_string());
            _ = write!(grid, "{}{number}", if column == 0 { '\n' } else { ' ' });
        }
        Tour::read(grid, &Piece::KNIGHT).ok().and_then(Result::ok).expect("the search finds only tours")
    }
}
