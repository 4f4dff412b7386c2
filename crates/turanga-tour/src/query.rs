//! Which tours are asked for.

use turanga_core::{Board, Facts, Piece, Point, Problem, Result, Square, Start, bail};

use crate::Place;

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
        let Some((rows, columns)) = board.size() else {
            bail!(InvalidInput, "the {board} board has no end, so it has no tours; give a rectangle or a mask");
        };
        let start = self.start.map_or(Start::All, Start::Square);
        let problem = Problem::builder(board.clone()).piece(self.piece.clone()).start(start).build()?;
        let moves: Vec<Point> = Facts(&problem).offsets().iter().copied().filter(|&step| step != -step).collect();
        let is_mirrored =
            |&step: &Point| [-step, Point::new(-step.row, step.column)].iter().all(|image| moves.contains(image));
        if !moves.iter().all(is_mirrored) {
            bail!(InvalidInput, "the steps {} are not symmetric; tours take a leaper or a compound", self.piece);
        }
        let fits = |side| usize::try_from(side).unwrap_or(usize::MAX);
        Ok(Setting {
            size: (fits(rows), fits(columns)),
            has_holes: *board != Board::rectangle(rows, columns)?,
            start: Facts(&problem).start().map(|Point { row, column }| (row as usize, column as usize)),
            is_closed: self.is_closed,
            is_directed: self.is_directed || self.start.is_some(),
            moves,
            problem,
        })
    }
}

/// A query on one board.
pub(crate) struct Setting {
    pub size: (usize, usize),
    pub has_holes: bool,
    pub moves: Vec<Point>,
    pub start: Option<Place>,
    pub is_closed: bool,
    pub is_directed: bool,
    problem: Problem,
}

impl Setting {
    pub fn piece(&self) -> &Piece {
        self.problem.piece()
    }

    pub fn is_hole(&self, (row, column): Place) -> bool {
        Facts(&self.problem).is_hole(Point::new(row as i64, column as i64))
    }

    /// Holes included.
    pub fn cells(&self) -> usize {
        self.size.0.saturating_mul(self.size.1)
    }

    pub fn is_knight_on_rectangle(&self) -> bool {
        *self.piece() == Piece::KNIGHT && !self.has_holes
    }
}
