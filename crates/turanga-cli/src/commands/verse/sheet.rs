//! A verse's board with one tour over it: on a terminal, as SVG, and as a page.

use std::io::Write;

use turanga::tour::Tour;
use turanga::verse::{Mismatch, Verse};
use turanga_draw::tour::{Label, MAX_LABELLED_SIDE, TourPicture};
use turanga_draw::verse::VersePage;
use turanga_tour::HISTORICAL;
use unicode_width::UnicodeWidthChar;

use crate::commands::grid::Grid;
use crate::failure::{Outcome, refuse};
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
        let labels = self.labels();
        let width = labels.cells().flatten().map(|label| width(&label.text).max(label.number.len() + 1)).max();
        let pitch = width.unwrap_or(1) + GAP;
        let number = |label: Label| label.number + if label.is_marked { "*" } else { "" };
        for row in 0..labels.rows {
            write_row(out, pitch, labels.row(row).map(|cell| cell.map_or("#".into(), |label| label.text)))?;
            write_row(out, pitch, labels.row(row).map(|cell| cell.map(number).unwrap_or_default()))?;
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
        let (rows, columns) = self.tour.size();
        if rows.max(columns) > MAX_LABELLED_SIDE {
            refuse!("a picture has no room for syllables with a side over {MAX_LABELLED_SIDE}; write text or JSON");
        }
        let name = traditional_name(self.tour).unwrap_or("A knight's tour");
        let title = match self.mismatches.len() {
            0 => name.to_owned(),
            count => format!("{name}, with {}", counted(count, "mismatch", "mismatches")),
        };

        let picture = TourPicture {
            title: &title,
            subtitle: &self.reading.to_string(),
            squares: &self.labels().to_picture(|label| label)?,
            path: &self.tour.path().collect::<Vec<_>>(),
            is_closed: false,
        };
        let notes: Vec<String> = self.differences().chain(notes).collect();
        let page = VersePage { picture, verse: &self.reading.syllables().collect::<Vec<_>>(), notes: &notes };
        let markup = if format == Format::Html { page.html() } else { picture.svg() };
        Ok(out.write_all(markup.as_bytes())?)
    }

    fn labels(&self) -> Grid<impl Fn(usize, usize) -> Option<Label>> {
        let (rows, columns) = self.tour.size();
        let cell = |row, column| {
            let (step, text) = self.tour.number(row, column).zip(self.verse.at(row, column))?;
            let is_marked = self.mismatches.iter().any(|mismatch| mismatch.step() == step);
            Some(Label { number: step.to_string(), text, is_marked })
        };
        Grid { rows, columns, cell }
    }

    fn differences(&self) -> impl Iterator<Item = String> {
        let describe = |at: &Mismatch| {
            format!("Step {}: the board has {}, and the verse has {}", at.step(), at.board(), at.verse())
        };
        self.mismatches.iter().map(describe)
    }
}

pub fn traditional_name(tour: &Tour) -> Option<&'static str> {
    HISTORICAL.iter().find(|known| known.tour() == *tour).map(|known| known.title)
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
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
