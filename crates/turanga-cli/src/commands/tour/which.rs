//! The flags that say which tours are wanted.

use turanga::tour::Tours;
use turanga::{BoardList, Piece, Square};

use crate::console;
use crate::failure::Outcome;
use crate::input::MaskArguments;

#[derive(clap::Args)]
#[command(next_help_heading = "The problem")]
pub struct WhichArguments {
    /// The board: 8, or 4x8 (rows x columns). @FILE reads a mask, which draws the board with `.` for a square and `#`
    /// for a hole. A count also takes lists and ranges: 4x3..100
    #[arg(long, short, allow_hyphen_values = true)]
    board: String,

    #[command(flatten)]
    mask: MaskArguments,

    #[command(flatten)]
    pub kind: KindArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The problem")]
pub struct KindArguments {
    /// The piece: a name such as king or zebra, a leaper such as 1,4, or a union such as knight+camel
    #[arg(long, short, default_value = "knight", allow_hyphen_values = true)]
    pub piece: Piece,

    /// The first square: centre, corner (the top left), top-right, bottom-left, bottom-right, 2,3 (row,column from 0)
    /// or c3 [default: any square]
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    pub start: Option<Square>,

    /// The last square, written as the start is [default: any square]
    #[arg(long, value_name = "SQUARE", allow_hyphen_values = true)]
    pub end: Option<Square>,

    /// Only cycles, whose last square is one move from the first
    #[arg(long)]
    pub closed: bool,
}

impl KindArguments {
    pub fn tours(&self) -> Tours {
        let mut tours = Tours::new().piece(self.piece.clone()).closed(self.closed);
        if let Some(start) = self.start {
            tours = tours.start(start);
        }
        if let Some(end) = self.end {
            tours = tours.end(end);
        }
        tours
    }

    /// Says what is counted as one. `noun` is "tour" or "path".
    pub fn convention(&self, noun: &str, is_directed: bool) -> String {
        let has_square = self.start.or(self.end).is_some();
        if self.closed {
            return match (self.start.and(self.end), has_square || is_directed) {
                (Some(_), _) => "directed cycles that close by the move from the end to the start",
                (None, true) => "directed cycles: each counts once in each direction, whatever its first square",
                (None, false) => "cycles, each counted once, whatever its first square and direction",
            }
            .into();
        }
        if has_square {
            let place = if self.end.is_some() { "finish on the end" } else { "begin on the start" };
            return format!("directed {noun}s that {place}, with those that could close");
        }
        let number = if is_directed { "two" } else { "one" };
        format!("{noun}s, with those that could close; a {noun} and its reverse count as {number}")
    }
}

impl WhichArguments {
    pub fn boards(&self) -> Outcome<BoardList> {
        let boards = self.mask.boards(&self.board)?;
        let is_even = |(rows, columns)| rows % 2 == 0 || columns % 2 == 0;
        if [self.kind.start, self.kind.end].contains(&Some(Square::Centre))
            && boards.iter().any(|(_, board)| board.size().is_some_and(is_even))
        {
            console::note("an even side has no middle, so the centre is rows/2,columns/2");
        }
        Ok(boards)
    }

    pub fn is_range(&self) -> bool {
        !self.board.starts_with('@') && self.board.contains("..")
    }
}
