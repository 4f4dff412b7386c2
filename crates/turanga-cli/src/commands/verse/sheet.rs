//! A verse's board with one tour over it: on a terminal, as SVG, and as a page.

use std::io::Write;

use turanga::draw::VersePicture;
use turanga::tour::{Historical, Tour};
use turanga::verse::{Mismatch, Verse};
use unicode_width::UnicodeWidthChar;

use crate::commands::grid::table;
use crate::console::counted;
use crate::failure::Outcome;
use crate::output::Output;

const GAP: usize = 2;
const SQUARES_PER_LINE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For reading
    Text,
    /// One object; `table` is a grid of visit numbers
    Json,
    /// The board with its syllables, visit numbers and path
    Svg,
    /// One self-contained page on which the knight walks while the verse appears
    Html,
}

pub struct Sheet<'a> {
    pub verse: &'a Verse,
    pub reading: &'a Verse,
    pub tour: &'a Tour,
    pub mismatches: &'a [Mismatch],
}

impl Sheet<'_> {
    /// Each syllable above its visit number, then the path and the mismatches.
    pub fn write_text(&self, out: &mut Output) -> Outcome {
        let numbers = table(self.tour);
        let widths = self.verse.syllables().map(|syllable| width(&syllable));
        let pitch = widths.fold(self.tour.path().len().to_string().len() + 1, usize::max) + GAP;
        let number = |step: usize| {
            let is_marked = self.mismatches.iter().any(|mismatch| mismatch.step() == step);
            format!("{step}{}", if is_marked { "*" } else { "" })
        };
        for row in 0..numbers.rows {
            write_row(out, pitch, (0..numbers.columns).map(|column| self.verse.at(row, column).unwrap_or("#".into())))?;
            write_row(out, pitch, numbers.row(row).map(|cell| cell.map(number).unwrap_or_default()))?;
        }
        let path: Vec<String> = self.tour.path().map(|(row, column)| format!("{row},{column}")).collect();
        for (index, line) in path.chunks(SQUARES_PER_LINE).enumerate() {
            writeln!(out, "  {:5} {}", if index == 0 { "path:" } else { "" }, line.join(" "))?;
        }
        self.differences().try_for_each(|difference| writeln!(out, "  * {difference}"))?;
        Ok(())
    }

    /// Only a page has room for the `notes`.
    pub fn draw(&self, out: &mut Output, format: Format, notes: Vec<String>) -> Outcome {
        let name = traditional_name(self.tour).unwrap_or("A knight's tour");
        let title = match self.mismatches.len() {
            0 => name.to_owned(),
            count => format!("{name}, with {}", counted(count, "mismatch", "mismatches")),
        };
        let picture = VersePicture::new(self.verse, self.tour).reading(self.reading, self.mismatches).title(title);
        let picture = self.differences().chain(notes).fold(picture, VersePicture::note);
        let markup = if format == Format::Html { picture.html()? } else { picture.svg()? };
        Ok(out.write_all(markup.as_bytes())?)
    }

    fn differences(&self) -> impl Iterator<Item = String> {
        let describe = |at: &Mismatch| {
            format!("Step {}: the board has {}, and the verse has {}", at.step(), at.board(), at.verse())
        };
        self.mismatches.iter().map(describe)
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
