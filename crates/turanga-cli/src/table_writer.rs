//! The formats of a table, written a row at a time.

use std::io::Write;
use std::sync::Once;

use crate::console;
use crate::failure::{Outcome, refuse};
use crate::output::Output;

/// A column that would be wider is not padded.
const MAX_ALIGNED_WIDTH: usize = 64;
const SPACES: &[u8] = &[b' '; MAX_ALIGNED_WIDTH];
/// About the longest line that the OEIS takes in a b-file.
const MAX_BFILE_LINE: usize = 1000;
/// The width of a column that is fitted to its cells. In text, the rows are then held and written in blocks.
pub const FITTED: usize = 0;
const BLOCK_BYTES: usize = 8 << 20;
/// Beside its text.
const BYTES_PER_CELL: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum TableFormat {
    /// Aligned columns for reading
    Text,
    /// Comma-separated values, with a header
    Csv,
    /// An array of objects; counts are strings
    Json,
    /// The OEIS form: `index value` on each line
    Bfile,
    /// The OEIS data line: the values, with commas between them
    Data,
}

impl TableFormat {
    /// Whether it has only one value of each row.
    pub fn is_sequence(self) -> bool {
        matches!(self, Self::Bfile | Self::Data)
    }

    pub fn check_probabilities(self) -> Outcome {
        if self.is_sequence() {
            let name = if self == Self::Bfile { "b-file" } else { "data line" };
            refuse!("a {name} holds whole numbers, not probabilities; use --format csv");
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Any text, which may be a user's.
    Label,
    /// Coordinates with commas between them: a string in JSON.
    Square,
    /// A number that a double holds, or empty for none.
    Number,
    /// The count: a string in JSON, since it outgrows a double, and the value of a b-file.
    Count,
    /// In place of the count, a value that is a number in JSON.
    Real,
    /// A fraction or a decimal, also a string in JSON.
    Figure,
}

pub struct Column {
    pub name: &'static str,
    pub kind: Kind,
    /// The most characters that a cell is expected to have, or [`FITTED`].
    pub width: usize,
}

pub struct TableWriter {
    out: Output,
    format: TableFormat,
    columns: Vec<Column>,
    rows: u64,
    last_index: Option<i128>,
    /// `None` unless the rows are held to fit a column.
    block: Option<Block>,
}

#[derive(Default)]
struct Block {
    rows: Vec<Vec<String>>,
    bytes: usize,
}

impl TableWriter {
    /// Nothing is written before the first row, so a job that fails at once leaves no header behind.
    pub fn new(out: Output, format: TableFormat, columns: Vec<Column>) -> Self {
        let is_fitted = format == TableFormat::Text && columns.iter().any(|column| column.width == FITTED);
        Self { out, format, columns, rows: 0, last_index: None, block: is_fitted.then(Block::default) }
    }

    /// One cell for each column. Only a b-file shows `index`.
    pub fn row(&mut self, index: i128, cells: &[&str]) -> Outcome {
        let Some(block) = &mut self.block else { return self.write(index, cells) };
        for (column, cell) in self.columns.iter_mut().zip(cells) {
            column.width = column.width.max(cell.chars().count());
            block.bytes += cell.len() + BYTES_PER_CELL;
        }
        block.rows.push(cells.iter().map(|&cell| cell.into()).collect());
        if block.bytes > BLOCK_BYTES { self.write_block() } else { Ok(()) }
    }

    fn write_block(&mut self) -> Outcome {
        for cells in self.block.as_mut().map(std::mem::take).unwrap_or_default().rows {
            self.write(0, &Vec::from_iter(cells.iter().map(String::as_str)))?;
        }
        Ok(())
    }

    fn write(&mut self, index: i128, cells: &[&str]) -> Outcome {
        if self.rows == 0 {
            self.header()?;
        }
        self.rows += 1;
        match self.format {
            TableFormat::Text => self.text(cells),
            TableFormat::Csv => self.csv(cells),
            TableFormat::Json => self.json(cells),
            TableFormat::Bfile => self.bfile(index, cells),
            TableFormat::Data => {
                let comma = if self.rows == 1 { "" } else { ", " };
                let value = self.value(cells);
                Ok(write!(self.out, "{comma}{value}")?)
            }
        }
    }

    pub fn flush(&mut self) -> Outcome {
        Ok(self.out.flush()?)
    }

    pub fn finish(mut self) -> Outcome {
        self.write_block()?;
        if self.rows == 0 {
            self.header()?;
        }
        match self.format {
            TableFormat::Json => self.out.write_all(b"\n]\n")?,
            TableFormat::Data => self.out.write_all(b"\n")?,
            _ => {}
        }
        self.out.finish()
    }

    fn header(&mut self) -> Outcome {
        let names: Vec<&str> = self.columns.iter().map(|column| column.name).collect();
        match self.format {
            TableFormat::Text => self.text(&names),
            TableFormat::Csv => self.csv(&names),
            TableFormat::Json => Ok(self.out.write_all(b"[")?),
            TableFormat::Bfile | TableFormat::Data => Ok(()),
        }
    }

    fn bfile(&mut self, index: i128, cells: &[&str]) -> Outcome {
        // A sweep may write thousands of b-files, and one note of each kind is enough.
        static GAP: Once = Once::new();
        static LONG_LINE: Once = Once::new();
        if let Some(last) = self.last_index.replace(index).filter(|&last| last + 1 != index) {
            let rule = "the OEIS takes only consecutive indices; --offset K numbers the rows K, K+1, ...";
            GAP.call_once(|| console::note(&format!("the b-file goes from {last} to {index}, and {rule}")));
        }
        let label = format!("{index} ");
        let value = self.value(cells);
        if label.len() + value.len() > MAX_BFILE_LINE {
            let rule = "which is about the most that the OEIS takes; end the b-file before it";
            LONG_LINE.call_once(|| {
                console::note(&format!("the line of index {index} has over {MAX_BFILE_LINE} characters, {rule}"))
            });
        }
        Ok(writeln!(self.out, "{label}{value}")?)
    }

    /// The cell that is the term of a sequence.
    fn value<'a>(&self, cells: &[&'a str]) -> &'a str {
        let place = self.columns.iter().position(|column| matches!(column.kind, Kind::Count | Kind::Real));
        place.map_or("", |place| cells[place])
    }

    fn text(&mut self, cells: &[&str]) -> Outcome {
        for (index, (column, &cell)) in self.columns.iter().zip(cells).enumerate() {
            let width = if column.width > MAX_ALIGNED_WIDTH { 0 } else { column.width.max(column.name.len()) };
            let gap = if index == 0 { "" } else { "  " };
            let cell = if cell.is_empty() { "-" } else { cell };
            // The standard library's padding writes one space at a time.
            let padding = if cell.len() > 4 * width { 0 } else { width.saturating_sub(cell.chars().count()) };
            let padding = &SPACES[..padding];
            let cell = cell.as_bytes();
            let is_left_aligned = column.kind == Kind::Label && index + 1 < cells.len();
            self.out.write_all(gap.as_bytes())?;
            self.out.write_all(if is_left_aligned { cell } else { padding })?;
            self.out.write_all(if is_left_aligned { padding } else { cell })?;
        }
        Ok(self.out.write_all(b"\n")?)
    }

    fn csv(&mut self, cells: &[&str]) -> Outcome {
        for (index, (column, &cell)) in self.columns.iter().zip(cells).enumerate() {
            let comma = if index == 0 { "" } else { "," };
            // A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
            let guard =
                if column.kind == Kind::Label && cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
            if matches!(column.kind, Kind::Label | Kind::Square) && cell.contains([',', ';', '"', '\t', '\r', '\n']) {
                write!(self.out, "{comma}\"{guard}{}\"", cell.replace('"', "\"\""))?;
            } else {
                write!(self.out, "{comma}{guard}{cell}")?;
            }
        }
        Ok(self.out.write_all(b"\n")?)
    }

    fn json(&mut self, cells: &[&str]) -> Outcome {
        self.out.write_all(if self.rows == 1 { b"\n  {" } else { b",\n  {" })?;
        for (index, (column, &cell)) in self.columns.iter().zip(cells).enumerate() {
            write!(self.out, "{}\"{}\": ", if index == 0 { "" } else { ", " }, column.name)?;
            match column.kind {
                Kind::Label => serde_json::to_writer(&mut self.out, cell)?,
                _ if cell.is_empty() => self.out.write_all(b"null")?,
                Kind::Number | Kind::Real => self.out.write_all(cell.as_bytes())?,
                Kind::Square | Kind::Count | Kind::Figure => write!(self.out, "\"{cell}\"")?,
            }
        }
        Ok(self.out.write_all(b"}")?)
    }
}
