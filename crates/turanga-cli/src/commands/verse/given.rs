//! The verses, tours and boards that the user names.

use std::path::Path;

use turanga::tour::Tour;
use turanga::verse::{Example, Script, Verse};
use turanga::{Board, Piece};

use crate::commands::named::Named;
use crate::console;
use crate::failure::{Failure, Outcome, refuse};
use crate::input::MaskArguments;

pub const SCRIPT_HELP: &str = "devanagari, kannada or another Indic script; iast, iso15919, harvard-kyoto, itrans, \
                               slp1, velthuis, wx; loose (everyday ASCII); english [default: detected]";

#[derive(clap::Args)]
pub struct BoardArguments {
    /// 4x8 (rows x columns), 8, or @FILE: a mask of `.` and `#` (a hole)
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

pub fn tour(path: &Path) -> Outcome<Tour> {
    let answer = match Named::tour(path)? {
        Named::BuiltIn(known) => Ok(known.tour()),
        Named::File(text) => Tour::read(text, &Piece::KNIGHT).map_err(|cause| cause.context(path.display()))?,
    };
    answer.map_err(|reason| Failure::No(format!("{} is not a tour: {reason}", path.display())))
}
