//! A verse's board with one tour over it: its formats, its title, and its layout as text.

use std::io::Write;

use turanga::tour::{Historical, Tour};
use turanga::verse::{Fit, Verse};
use unicode_width::UnicodeWidthChar;

use crate::commands::grid::table;
use crate::console::counted;
use crate::failure::Outcome;
use crate::output::Output;

const GAP: usize = 2;
const SQUARES_PER_LINE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Plain text
    Text,
    /// One JSON object, in which each tour is a `table` of visit numbers
    Json,
    /// A picture of the board and one tour, with both verses below it
    Svg,
    /// A web page in one file, on which a pupil watches the tour or looks for it
    Html,
}

/// Each syllable above its visit number, then the path and the mismatches.
pub fn write_text(out: &mut Output, verse: &Verse, fit: &Fit) -> Outcome {
    let numbers = table(fit.tour());
    let widths = verse.syllables().map(|syllable| width(&syllable));
    let pitch = widths.fold(fit.tour().path().len().to_string().len() + 1, usize::max) + GAP;
    let number = |step: usize| {
        let is_marked = fit.mismatches().iter().any(|mismatch| mismatch.step() == step);
        format!("{step}{}", if is_marked { "*" } else { "" })
    };
    for row in 0..numbers.rows {
        write_row(out, pitch, (0..numbers.columns).map(|column| verse.at(row, column).unwrap_or("#".into())))?;
        write_row(out, pitch, numbers.row(row).map(|cell| cell.map(number).unwrap_or_default()))?;
    }
    let path: Vec<String> = fit.tour().path().map(|(row, column)| format!("{row},{column}")).collect();
    for (index, line) in path.chunks(SQUARES_PER_LINE).enumerate() {
        writeln!(out, "  {:5} {}", if index == 0 { "path:" } else { "" }, line.join(" "))?;
    }
    for at in fit.mismatches() {
        writeln!(out, "  * Step {}: the board has {}, and the verse has {}", at.step(), at.board(), at.verse())?;
    }
    Ok(())
}

pub fn picture_title(tour: &Tour, mismatches: usize) -> String {
    let name = traditional_name(tour).unwrap_or("A knight's tour");
    match mismatches {
        0 => name.to_owned(),
        count => format!("{name}, with {}", counted(count, "mismatch", "mismatches")),
    }
}

pub fn traditional_name(tour: &Tour) -> Option<&'static str> {
    Historical::all().find(|known| known.tour() == *tour).map(Historical::title)
}

/// Terminals disagree about the width of a conjunct, so there each cell is sent to its column.
fn write_row(out: &mut Output, pitch: usize, cells: impl Iterator<Item = String>) -> Outcome {
    let is_placed = out.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    let mut line = " ".repeat(GAP);
    for (index, cell) in cells.enumerate() {
        if is_placed {
            line += &format!("\x1b[{}G", 1 + GAP + index * pitch);
        }
        line.extend([cell.as_str(), &" ".repeat(pitch - width(&cell))]);
    }
    Ok(writeln!(out, "{}", line.trim_end())?)
}

/// As most terminals count it: character by character.
fn width(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}
