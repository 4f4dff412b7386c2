//! What `growth` and `expect` share: a table with a row for each board.

use turanga::BoardList;

use crate::bfile::{Index, outer_sides};
use crate::failure::Outcome;
use crate::output::Output;
use crate::table_writer::{Column, FITTED, Kind, TableFormat, TableWriter};

pub struct BoardTable<'a> {
    boards: &'a BoardList,
    format: TableFormat,
    index: Index,
}

impl<'a> BoardTable<'a> {
    /// Before the work, since a b-file of these boards may be refused.
    pub fn new(boards: &'a BoardList, format: TableFormat, offset: Option<i64>) -> Outcome<Self> {
        let index = Index::choose(format, offset, boards.iter().map(|(_, board)| outer_sides(&board)), false)?;
        Ok(Self { boards, format, index })
    }

    /// Each board's label, and then its cells.
    pub fn write<const N: usize>(
        &self,
        out: Output,
        kinds: [(&'static str, Kind); N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Outcome {
        let kinds = [("board", Kind::Label)].into_iter().chain(kinds);
        let columns = kinds.map(|(name, kind)| Column { name, kind, width: FITTED });
        let mut writer = TableWriter::new(out, self.format, columns.collect());
        for ((number, (label, board)), cells) in (0..).zip(self.boards.iter()).zip(rows) {
            let cells = Vec::from_iter([&label].into_iter().chain(&cells).map(String::as_str));
            writer.row(self.index.of(outer_sides(&board), 0, number), &cells)?;
        }
        writer.finish()
    }
}
