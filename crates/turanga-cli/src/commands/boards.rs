//! What `growth`, `expect` and `reach` share: one answer for each board of a list.

use turanga::{Board, BoardList, Problem};

use crate::bfile::{Index, outer_sides};
use crate::console;
use crate::failure::Outcome;
use crate::output::Output;
use crate::table_writer::{Column, Kind, TableFormat, TableWriter};

pub struct Answer<T> {
    pub label: String,
    pub board: Board,
    pub value: T,
}

/// All the answers come before any is printed, and the last board's first, since it is the likeliest to be refused.
pub fn answer_each<T>(
    boards: &BoardList,
    problem: impl Fn(Board) -> turanga::Result<Problem>,
    answer: impl Fn(&Problem) -> Outcome<T>,
) -> Outcome<Vec<Answer<T>>> {
    let boards = Vec::from_iter(boards.iter());
    boards.iter().try_for_each(|(_, board)| problem(board.clone()).map(drop))?;
    let answer =
        |(label, board): (String, Board)| Ok(Answer { value: answer(&problem(board.clone())?)?, label, board });
    let mut answers = boards.into_iter().rev().map(answer).collect::<Outcome<Vec<_>>>()?;
    answers.reverse();
    console::hide_progress();
    Ok(answers)
}

/// A row for each board, with its label and then its cells.
pub fn write_rows<const N: usize>(
    out: Output,
    (format, index): (TableFormat, Index),
    kinds: [(&'static str, Kind); N],
    rows: &[Answer<[String; N]>],
) -> Outcome {
    let cells = |row: &'_ Answer<[String; N]>| Vec::from_iter([&row.label].into_iter().chain(&row.value).cloned());
    let mut columns = Vec::from_iter([("board", Kind::Label)].into_iter().chain(kinds).map(|(name, kind)| Column {
        name,
        kind,
        width: 0,
    }));
    for row in rows {
        columns
            .iter_mut()
            .zip(cells(row))
            .for_each(|(column, cell)| column.width = column.width.max(cell.chars().count()));
    }
    let mut writer = TableWriter::new(out, format, columns);
    for (number, row) in (0..).zip(rows) {
        writer.row(
            index.of(outer_sides(&row.board), 0, number),
            &Vec::from_iter(cells(row).iter().map(String::as_str)),
        )?;
    }
    writer.finish()
}

impl<T> Answer<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Answer<U> {
        Answer { value: convert(self.value), label: self.label, board: self.board }
    }
}

/// The index of a b-file with a row for each board.
pub fn index(format: TableFormat, offset: Option<i64>, boards: &BoardList) -> Outcome<Index> {
    Index::choose(format, offset, boards.iter().map(|(_, board)| outer_sides(&board)), false)
}
