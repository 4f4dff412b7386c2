//! Boards and matrices as rows of cells, in text and in JSON.

use std::io::Write;

use turanga::draw::Rgb;
use turanga::tour::Tour;

use crate::failure::Outcome;
use crate::output::Output;

/// A rectangle of cells that are made as they are written. `None` is a hole.
pub struct Grid<F> {
    pub rows: usize,
    pub columns: usize,
    pub cell: F,
}

impl<T, F: Fn(usize, usize) -> Option<T>> Grid<F> {
    pub fn cells(&self) -> impl Iterator<Item = Option<T>> {
        (0..self.rows).flat_map(move |row| self.row(row))
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = Option<T>> {
        (0..self.columns).map(move |column| (self.cell)(row, column))
    }
}

impl<T: ToString, F: Fn(usize, usize) -> Option<T>> Grid<F> {
    /// Right-aligned, with `#` for a hole. On a terminal, a cell that has a `colour` is filled with it.
    pub fn write_text(&self, out: &mut Output, indent: &str, colour: impl Fn(&T) -> Option<Rgb>) -> Outcome {
        let width = self.cells().flatten().map(|cell| cell.to_string().len()).max().unwrap_or(1);
        let has_colour = out.has_colour();
        for row in 0..self.rows {
            for (column, cell) in self.row(row).enumerate() {
                let text = cell.as_ref().map_or("#".into(), T::to_string);
                let gap = if column == 0 { indent } else { " " };
                match cell.as_ref().and_then(&colour).filter(|_| has_colour).map(|fill| (fill, fill.text_colour())) {
                    Some((Rgb(r, g, b), Rgb(x, y, z))) => {
                        write!(out, "{gap}\x1b[48;2;{r};{g};{b};38;2;{x};{y};{z}m{text:>width$}\x1b[0m")?;
                    }
                    None => write!(out, "{gap}{}{text}", " ".repeat(width - text.len()))?,
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

impl<T: serde::Serialize, F: Fn(usize, usize) -> Option<T>> serde::Serialize for Grid<F> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.rows).map(|row| JsonArray(move || self.row(row))))
    }
}

/// The items of an iterator, written as they are made.
pub struct JsonArray<F>(pub F);

impl<I: Iterator<Item: serde::Serialize>, F: Fn() -> I> serde::Serialize for JsonArray<F> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// A tour's visit numbers.
pub fn table(tour: &Tour) -> Grid<impl Fn(usize, usize) -> Option<usize>> {
    let (rows, columns) = tour.size();
    Grid { rows, columns, cell: |row, column| tour.number(row, column) }
}

/// Writes one JSON object with a member on each line, without holding its grids in memory.
pub struct JsonObject<'a> {
    out: &'a mut Output,
    separator: &'static str,
}

impl<'a> JsonObject<'a> {
    pub fn new(out: &'a mut Output) -> Self {
        Self { out, separator: "{" }
    }

    pub fn member(self, name: &str, value: impl serde::Serialize) -> Outcome<Self> {
        write!(self.out, "{}\n  \"{name}\": ", self.separator)?;
        serde_json::to_writer(&mut *self.out, &value)?;
        Ok(Self { separator: ",", ..self })
    }

    pub fn end(self) -> Outcome {
        Ok(self.out.write_all(b"\n}\n")?)
    }
}
