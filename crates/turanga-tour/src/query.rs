//! Which tours are asked for.

use turanga_core::{Board, FiniteBoard, Piece, Place, Point, Result, Square, bail};

/// The tours in question, on any board.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Its moves must be their own mirror image along each axis.
    pub piece: Piece,
    /// `None` is any square.
    pub start: Option<Square>,
    /// Cycles only. Otherwise paths, whether or not they could close.
    pub is_closed: bool,
    /// Whether a tour and its reverse are two. With a start they always are.
    pub is_directed: bool,
}

impl Query {
    pub(crate) fn on(&self, board: &Board) -> Result<Setting> {
        let Some(board) = FiniteBoard::new(board) else {
            bail!(InvalidInput, "the {board} board has no end, so it has no tours; give a rectangle or a mask");
        };
        let moves: Vec<Point> = board.moves(&self.piece)?.into_iter().filter(|&step| step != -step).collect();
        let start = self.start.map(|square| board.place("start", square)).transpose()?;
        let is_mirrored =
            |&step: &Point| [-step, Point::new(-step.row, step.column)].iter().all(|image| moves.contains(image));
        if !moves.iter().all(is_mirrored) {
            bail!(InvalidInput, "the steps {} are not symmetric; tours take a leaper or a compound", self.piece);
        }
        let is_directed = self.is_directed || start.is_some();
        Ok(Setting { board, piece: self.piece.clone(), moves, start, is_closed: self.is_closed, is_directed })
    }
}

/// A query on one board.
pub(crate) struct Setting {
    pub board: FiniteBoard,
    pub piece: Piece,
    pub moves: Vec<Point>,
    pub start: Option<Place>,
    pub is_closed: bool,
    pub is_directed: bool,
}

impl Setting {
    pub fn is_knight_on_rectangle(&self) -> bool {
        self.piece == Piece::KNIGHT && !self.board.has_holes()
    }
}
