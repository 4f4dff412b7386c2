//! The verses, tours and boards that the user names. A file goes before a built-in one of the same name.

use std::path::Path;

use turanga::tour::Tour;
use turanga::verse::{Example, Script, Verse};
use turanga::{Board, Error, Piece};
use turanga_core::text::suggestion;
use turanga_tour::HISTORICAL;

use crate::failure::{Failure, Outcome, refuse};
use crate::{console, input};

pub const SCRIPT_HELP: &str = "devanagari, kannada or another Indic script; iast, iso15919, harvard-kyoto, itrans, \
                               slp1, velthuis, wx; loose (everyday ASCII); english [default: detected]";

pub fn board(text: &str) -> Outcome<Board> {
    let boards = input::boards(text)?;
    match &boards[..] {
        [(_, board)] => Ok(board.clone()),
        _ => refuse!("a verse lies on one board, and `{text}` names {}; write one such as 4x8", boards.len()),
    }
}

/// `built_in` picks the text for which an example's name stands.
pub fn verse(
    path: &Path,
    board: &Board,
    script: Option<Script>,
    built_in: fn(Example) -> &'static str,
) -> Outcome<Verse> {
    let name = path.to_string_lossy();
    if let Some(example) = Example::named(&name).filter(|_| !path.is_file()) {
        return Ok(Verse::read(built_in(example), board, None).map_err(about(path))?);
    }
    let verse = Verse::read(contents(path, Example::all().map(Example::name))?, board, script).map_err(about(path))?;
    if let Some(title) = verse.title() {
        console::note(&format!("{name}: `{title}` is taken for a title"));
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
    if let Some(tour) = Tour::named(&path.to_string_lossy()).filter(|_| !path.is_file()) {
        return Ok(tour);
    }
    let answer =
        Tour::read(contents(path, HISTORICAL.map(|known| known.name))?, &Piece::KNIGHT).map_err(about(path))?;
    answer.map_err(|reason| Failure::No(format!("{} is not a tour: {reason}", path.display())))
}

/// The board that a tour covers.
pub fn board_under(tour: &Tour) -> Outcome<Board> {
    let (rows, columns) = tour.size();
    let row = |row| (0..columns).map(move |column| tour.number(row, column).map_or('#', |_| '.')).chain(['\n']);
    Ok(Board::mask((0..rows).flat_map(row).collect::<String>())?)
}

fn contents<'a>(path: &Path, built_in: impl IntoIterator<Item = &'a str>) -> Outcome<Vec<u8>> {
    let hint = suggestion(&path.to_string_lossy(), built_in);
    if !path.exists() && !hint.is_empty() {
        refuse!("`{}` is neither a file nor built in{hint}", path.display());
    }
    Ok(input::read(path)?)
}

fn about(path: &Path) -> impl Fn(Error) -> Error {
    move |cause| Error::new(cause.kind(), format!("{}: {cause}", path.display()))
}
