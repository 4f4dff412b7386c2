//! The orders in which the figures read a board.

use crate::squares::Squares;

/// The rows that the lacing of a drum takes in each column. The middle two lacings are inferred from examples.
const LACING: [[usize; 8]; 4] =
    [[0, 1, 2, 3, 3, 2, 1, 0], [1, 0, 0, 1, 1, 0, 0, 1], [2, 3, 3, 2, 2, 3, 3, 2], [3, 2, 1, 0, 0, 1, 2, 3]];

/// Where there is a number, it is the parity, from 0, of the rows or syllables that move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// Down column 1, up column 8, down 2, up 7, and so on.
    HalfTurn,
    RowsBackward,
    EveryOtherRowBackward(usize),
    /// Every other syllable comes from the other half verse.
    Zigzag(usize),
    Lacing,
    VerticalPairs,
}

impl Order {
    /// The square that each step reads, if the order is defined on this board.
    pub fn on(self, squares: &Squares) -> Option<Vec<usize>> {
        let ((rows, columns), count) = (squares.size(), squares.len());
        let is_defined = match self {
            Self::HalfTurn | Self::RowsBackward | Self::Lacing => (rows, columns) == (4, 8),
            Self::EveryOtherRowBackward(_) => rows > 1 && columns > 1,
            Self::Zigzag(_) => count % 2 == 0 && count > 2,
            Self::VerticalPairs => rows == 4 && columns > 1,
        };
        let square = |step: usize| {
            let (row, column, half) = (step / columns, step % columns, count / 2);
            match self {
                Self::HalfTurn if column < 4 => 8 * column + row,
                Self::HalfTurn => 8 * (7 - column) + 7 - row,
                Self::EveryOtherRowBackward(parity) if row % 2 != parity => step,
                Self::RowsBackward | Self::EveryOtherRowBackward(_) => row * columns + columns - 1 - column,
                Self::Zigzag(parity) if step % half % 2 != parity => step,
                Self::Zigzag(_) => (step + half) % count,
                Self::Lacing => 8 * LACING[row][column] + column,
                Self::VerticalPairs => step / half * half + step % 2 * columns + step % half / 2,
            }
        };
        (is_defined && !squares.board.has_holes()).then(|| (0..count).map(square).collect())
    }
}
