//! The verses, tours and boards that the user names.

use std::path::Path;

use turanga::tour::{Answer, NoTour};
use turanga::verse::{Example, Script, Verse};
use turanga::{Board, Piece};

use crate::commands::named::{GivenTours, Named};
use crate::console;
use crate::failure::{Failure, Outcome, refuse};
use crate::input::MaskArguments;

pub const SCRIPT_HELP: &str = "The script of the input: devanagari, kannada or another Indic script; iast, iso15919, \
                               harvard-kyoto, itrans, slp1, velthuis or wx; loose, for everyday ASCII spelling; or \
                               english [default: detected]";
pub const MATCH_HELP: &str = "How to compare syllables: by sound, so that raṃ matches ra, or by exact spelling";

#[derive(clap::Args)]
pub struct BoardArguments {
    /// The board: 4x8 (rows x columns), 8 (a square), or @FILE (a drawing with `.` for a square and `#` for a hole)
    #[arg(long, short, default_value = "4x8", allow_hyphen_values = true)]
    board: String,

    #[command(flatten)]
    mask: MaskArguments,
}

impl BoardArguments {
    pub fn board(&self) -> Outcome<Board> {
        match self.mask.boards(&self.board)?.only() {
            Ok((_, board)) => Ok(board),
            Err(_) => refuse!("a verse lies on one board, and `{}` names several; write one such as 4x8", self.board),
        }
    }
}

/// `built_in` picks the text for which an example's name stands.
pub fn verse(
    path: &Path,
    board: &Board,
    script: Option<Script>,
    built_in: fn(Example) -> &'static str,
) -> Outcome<Verse> {
    let name = path.display();
    let read = |text: &[u8], script| Verse::read(text, board, script).map_err(|cause| cause.context(&name));
    let verse = match Named::resolve(path, Example::named, Example::all().map(Example::name))? {
        Named::BuiltIn(example) => read(built_in(example).as_bytes(), None)?,
        Named::File(text) => read(&text, script)?,
    };
    if let Some(title) = verse.title() {
        console::note(&format!("{name}: `{title}` is taken for a title"));
    }
    if let Some(source) = verse.source() {
        console::note(&format!("{name}: `{source}` is taken for a source"));
    }
    // The ASCII schemes share their letters, so there a guess can be wrong.
    if script.is_none() && verse.script() != Script::ENGLISH && verse.to_string().is_ascii() {
        console::note(&format!("{name} is read as {}; --script names another", verse.script()));
    }
    Ok(verse)
}

pub fn first_text(example: Example) -> &'static str {
    example.texts()[0]
}

pub fn second_text(example: Example) -> &'static str {
    example.texts()[1]
}

/// Warns that `--to` cannot restore what a verse's spelling left out.
pub fn note_lost_letters(verses: &[&Verse], to: Script) {
    if to != Script::LOOSE && verses.iter().any(|verse| verse.script() == Script::LOOSE) {
        console::note("loose ASCII does not mark retroflex letters or every nasal, so check the spelling");
    }
}

pub fn tour(path: &Path, hole: Option<&str>) -> Outcome<Answer> {
    GivenTours::read(path, &Piece::KNIGHT, hole)?.only()
}

pub fn not_a_tour(path: &Path, fault: &NoTour) -> Failure {
    Failure::No(format!("{} is not a tour: {fault}", path.display()))
}
