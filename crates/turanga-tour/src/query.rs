//! Which tours are asked for.

use turanga_core::{Board, FiniteBoard, Piece, Place, Point, Result, Square, Subject, bail};

use crate::options::Counted;

/// The tours in question, on any board.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Its moves must be their own mirror image along each axis.
    pub piece: Piece,
    /// `None` is any square.
    pub start: Option<Square>,
    /// `None` is any square.
    pub end: Option<Square>,
    /// Cycles only. Otherwise paths, whether or not they could close.
    pub is_closed: bool,
    /// Whether a tour and its reverse are two. With a start or an end they always are.
    pub is_directed: bool,
}

impl Query {
    pub(crate) fn on(&self, board: &Board, counted: Counted) -> Result<Setting> {
        let noun = counted.noun();
        let Some(board) = FiniteBoard::new(board) else {
            if board.sides().is_some() {
                bail!(
                    InvalidInput(Board),
                    "{noun}s are for boards of two dimensions, not {board}; give a rectangle or a mask"
                );
            }
            let hence = if counted == Counted::Tours { "no tours" } else { "infinitely many paths" };
            bail!(InvalidInput(Board), "the {board} board has no end, so it has {hence}; give a rectangle or a mask");
        };
        let moves: Vec<Point> = board.moves(&self.piece)?.into_iter().filter(|&step| step != -step).collect();
        let start = self.start.map(|square| board.place(Subject::Start, square)).transpose()?;
        let is_mirrored =
            |&step: &Point| [-step, Point::new(-step.row, step.column)].iter().all(|image| moves.contains(image));
        if !moves.iter().all(is_mirrored) {
            bail!(
                InvalidInput(Piece),
                "the steps {} are not symmetric; {noun}s take a leaper or a compound",
                self.piece
            );
        }
        let end = self.end.map(|square| board.place(Subject::End, square)).transpose()?;
        if start.is_some() && start == end && board.squares() > 1 {
            bail!(
                InvalidInput(End),
                "a {noun} visits no square twice, so it cannot end on its start; for a cycle, ask for a closed {noun}"
            );
        }
        let is_reversed = start.is_none() && end.is_some();
        let (start, end) = (start.or(end), start.and(end).filter(|_| board.squares() > 1));
        // Between two neighbours every path closes.
        let closes = start.zip(end).is_some_and(|(start, end)| board.neighbours(end, &moves).any(|next| next == start));
        let is_closed = self.is_closed && !(closes && board.squares() > 2);
        let (piece, is_directed) = (self.piece.clone(), self.is_directed || start.is_some());
        Ok(Setting { board, piece, moves, start, end, is_reversed, is_closed, is_directed })
    }
}

/// A query on one board.
pub(crate) struct Setting {
    pub board: FiniteBoard,
    pub piece: Piece,
    pub moves: Vec<Point>,
    pub start: Option<Place>,
    /// Only beside a start. With a closed tour, only where the two cannot be joined.
    pub end: Option<Place>,
    /// Whether the start stands for the end that was asked for, so that each path is to be turned round.
    pub is_reversed: bool,
    pub is_closed: bool,
    pub is_directed: bool,
}

impl Setting {
    pub fn is_knight_on_rectangle(&self) -> bool {
        self.piece == Piece::KNIGHT && !self.board.has_holes()
    }
}
