//! The squares of a board, numbered in reading order, and the knight's moves among them.

use turanga_core::{Board, FiniteBoard, Piece, Place, Result, bail};
use turanga_tour::{Graph, Rules, Tour};

/// The most cells, holes included. The search keeps tables of squares by steps.
const MAX_CELLS: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Squares {
    pub board: FiniteBoard,
    /// In reading order, without the holes.
    pub places: Vec<Place>,
}

impl Squares {
    pub fn new(board: &Board) -> Result<Self> {
        let Some(board) = FiniteBoard::new(board) else {
            bail!(InvalidInput, "a verse cannot fill the {board} board; give a size such as 4x8");
        };
        if board.cells() > MAX_CELLS {
            let (rows, columns) = board.size();
            bail!(TooLarge, "a {rows}x{columns} board is too large for a verse; the limit is {MAX_CELLS} squares");
        }
        Ok(Self::of(board))
    }

    pub fn half_board() -> Self {
        Self::of(FiniteBoard::rectangle((4, 8)))
    }

    pub fn under(tour: &Tour) -> Self {
        Self::of(FiniteBoard::new(&tour.board()).expect("a tour's board is bounded"))
    }

    fn of(board: FiniteBoard) -> Self {
        Self { places: board.places().collect(), board }
    }

    pub fn size(&self) -> (usize, usize) {
        self.board.size()
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn index(&self, place: Place) -> Option<usize> {
        self.places.binary_search(&place).ok()
    }

    pub fn knight_graph(&self) -> Graph {
        Graph::new(&self.board, &self.board.moves(&Piece::KNIGHT).expect("the knight suits any board"))
    }

    /// The squares in the order of a tour's visits, if it is a tour of these squares.
    pub fn order(&self, tour: &Tour) -> Option<Vec<usize>> {
        let is_same_shape = tour.size() == self.size() && tour.path().len() == self.len();
        is_same_shape.then(|| tour.path().map(|place| self.index(place)).collect())?
    }

    /// The tour that visits each square at the given step, from 0. It passes the same check as a user's file.
    pub fn tour(&self, steps: &[u16]) -> Tour {
        let mut path = self.places.clone();
        steps.iter().zip(&self.places).for_each(|(&step, &place)| path[usize::from(step)] = place);
        let check = |rules: Rules| rules.check(path, |place| !self.board.contains(place)).ok();
        Rules::new(self.size(), &Piece::KNIGHT).ok().and_then(check).expect("the search finds only tours")
    }
}
