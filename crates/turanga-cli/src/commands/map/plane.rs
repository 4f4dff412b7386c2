//! The formats of a map, and its grid on a line or in the plane.

use std::io::Write;
use std::ops::Range;

use crate::commands::grid::{Grid, JsonArray, JsonObject};
use crate::console;
use crate::failure::Outcome;
use crate::output::Output;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// An aligned grid, with # for a hole
    Text,
    /// The grid with commas, and nothing in a hole
    Csv,
    /// One object; the counts are a grid of strings
    Json,
    /// A heat map
    Svg,
    /// A heat map in pixels
    Png,
}

/// The rows and the columns. A line has one column.
fn sides(ranges: &[Range<i64>]) -> [Range<i64>; 2] {
    [0, 1].map(|axis| ranges.get(axis).cloned().unwrap_or(0..1))
}

pub fn note_origin(ranges: &[Range<i64>], format: Format) {
    let [top, left] = sides(ranges).map(|side| side.start);
    if (top, left) != (0, 0) && ranges.len() <= 2 && matches!(format, Format::Text | Format::Csv) {
        console::note(&format!("the top left of the grid is the square {top},{left}"));
    }
}

pub fn grid<T>(ranges: &[Range<i64>], show: impl Fn(&[i64]) -> Option<T>) -> Grid<impl Fn(usize, usize) -> Option<T>> {
    let [rows, columns] = sides(ranges);
    let top = rows.start;
    let left = columns.start;
    let cell = move |row, column| show(&[top + row as i64, left + column as i64]);
    Grid { rows: rows.count(), columns: columns.count(), cell }
}

pub fn write_csv(out: &mut Output, values: Grid<impl Fn(usize, usize) -> Option<String>>) -> Outcome {
    for row in 0..values.rows {
        for (column, value) in values.row(row).enumerate() {
            write!(out, "{}{}", if column == 0 { "" } else { "," }, value.unwrap_or_default())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Adds `origin` and `holes`.
pub fn with_layout<'a>(
    object: JsonObject<'a>,
    ranges: &[Range<i64>],
    is_hole: impl Fn(&[i64; 2]) -> bool,
) -> Outcome<JsonObject<'a>> {
    let [rows, columns] = &sides(ranges);
    let squares = || rows.clone().flat_map(|row| columns.clone().map(move |column| [row, column]));
    object.member("origin", [rows.start, columns.start])?.member("holes", JsonArray(|| squares().filter(&is_hole)))
}
