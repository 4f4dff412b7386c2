//! The index of a b-file: the one number in which its rows differ.

use turanga::{Board, Listing, Request, StepsRule};

use crate::failure::{Outcome, refuse};
use crate::table_writer::TableFormat;

pub const OFFSET_WITHOUT_BFILE: &str = "--offset numbers the rows of a b-file; add --format bfile";

/// What the first column of a b-file holds.
#[derive(Clone, Copy)]
pub enum Index {
    Steps,
    Rows,
    Columns,
    /// This number, and one more for each later row.
    From(i64),
}

/// The two numbers of a board that an index may follow: its first side and its last.
pub fn outer_sides(board: &Board) -> Option<(u64, u64)> {
    board.size().or_else(|| board.sides().map(|sides| (sides[0], sides[sides.len() - 1])))
}

impl Index {
    /// For the rows of a request, with the user's `offset`.
    pub fn for_request(format: TableFormat, mut offset: Option<i64>, request: &Request) -> Outcome<Self> {
        let mut by_steps = false;
        if format == TableFormat::Bfile && offset.is_none() {
            match request.listing {
                Listing::Antidiagonals => offset = Some(0),
                Listing::EachEnd => {
                    refuse!(
                        "ends have no index of their own in a b-file; give --offset K to number the rows K, K+1, ..."
                    )
                }
                _ => {
                    let are_given = matches!(request.steps, StepsRule::Fixed(_) | StepsRule::Shortest);
                    by_steps = request.has_many_steps()? || request.boards.count() == 1 && are_given;
                }
            }
        }
        Self::choose(format, offset, request.boards.iter().map(|(_, board)| outer_sides(&board)), by_steps)
    }

    /// For a table over boards of these sizes, with the user's `offset`. `by_steps` is set where the steps vary, or
    /// where nothing does and they were given as a number.
    pub fn choose(
        format: TableFormat,
        offset: Option<i64>,
        sizes: impl Iterator<Item = Option<(u64, u64)>> + Clone,
        by_steps: bool,
    ) -> Outcome<Self> {
        let first = sizes.clone().next().flatten().unwrap_or_default();
        let all = |holds: &dyn Fn(&(u64, u64)) -> bool| {
            sizes.clone().is_sorted_by(|a, b| a < b) && sizes.clone().all(|size| size.as_ref().is_some_and(holds))
        };
        Ok(match (format == TableFormat::Bfile, offset) {
            (false, Some(_)) => refuse!("{OFFSET_WITHOUT_BFILE}"),
            (false, None) => Self::Steps,
            (true, Some(offset)) => Self::From(offset),
            _ if by_steps && sizes.clone().nth(1).is_none() => Self::Steps,
            _ if by_steps => {
                refuse!("a b-file has one index, but both the board and the steps vary; fix one, or use --format csv")
            }
            _ if all(&|size| size.0 == first.0) || all(&|(rows, columns)| rows == columns) => Self::Columns,
            _ if all(&|size| size.1 == first.1) => Self::Rows,
            _ => {
                refuse!("these boards do not differ in one number that a b-file could use as its index; give --offset")
            }
        })
    }

    /// The index of a row.
    pub fn of(self, size: Option<(u64, u64)>, steps: u64, rows_before: u64) -> i128 {
        match self {
            Self::Steps => steps.into(),
            Self::Rows => size.unwrap_or_default().0.into(),
            Self::Columns => size.unwrap_or_default().1.into(),
            Self::From(first) => i128::from(first) + i128::from(rows_before),
        }
    }
}
