//! The parts of a spec that may name files: boards, for masks, and moves, for lists of step sets.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use turanga_core::text::{decode, format_bytes, split_tuples};
use turanga_core::{Board, BoardList, FiniteBoard, Piece, Result, bail, error};

use super::document::{Document, Files, Word};
use super::step_sets::{self, NamedPiece};

const MAX_FILE_BYTES: u64 = 100_000_000;

pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut content))
        .map_err(|cause| error!(InvalidInput, "cannot read {}: {cause}", path.display()))?;
    if content.len() as u64 > MAX_FILE_BYTES {
        bail!(
            TooLarge,
            "{} is no spec, mask or list of step sets: it is longer than {}",
            path.display(),
            format_bytes(MAX_FILE_BYTES as f64)
        );
    }
    Ok(content)
}

/// Leaves the document with exactly the masks that it uses, drawn in `.` and `#`.
pub fn boards(document: &mut Document, folder: &Path, piece: &Piece, dimensions: Option<usize>) -> Result<BoardList> {
    let holes = document.take("hole");
    let used = RefCell::new(BTreeMap::new());
    let fetch = |name: &str| {
        let drawing = match document.masks.get(name) {
            Some(rows) => rows.join("\n"),
            None => decode(&read_input(&folder.join(name))?)?,
        };
        let board = match holes.first() {
            Some(hole) => Board::mask_with_hole(drawing, &hole.text),
            None => Board::mask(drawing),
        };
        let board = board.map_err(|cause| cause.context(name))?;
        used.borrow_mut().insert(name.to_owned(), FiniteBoard::new(&board).as_ref().map(rows).unwrap_or_default());
        Ok(board)
    };
    let words = required(document, "boards", "[\"5..9\", \"4x8\"]")?;
    let boards = BoardList::parse_for(piece, dimensions, words.iter().map(|word| word.text.as_str()), fetch).map_err(
        |cause| {
            let culprit =
                words.iter().find(|word| BoardList::parse_for(piece, dimensions, [word.text.as_str()], fetch).is_err());
            culprit.unwrap_or(&words[0]).locate_error(cause)
        },
    )?;
    document.masks = used.into_inner();
    if let Some(hole) = holes.get(usize::from(!document.masks.is_empty())) {
        return Err(hole.locate_error(error!(InvalidInput, "it is one symbol, for the masks among the boards")));
    }
    Ok(boards)
}

pub fn required<'a>(document: &'a Document, key: &str, example: &str) -> Result<&'a [Word]> {
    match document.words(key) {
        [] => bail!(InvalidInput, "`{key}` is missing; add a line like {key} = {example}"),
        words => Ok(words),
    }
}

fn rows(board: &FiniteBoard) -> Vec<String> {
    let (rows, columns) = board.size();
    let cell = |place| if board.contains(place) { '.' } else { '#' };
    (0..rows).map(|row| (0..columns).map(|column| cell((row, column))).collect()).collect()
}

/// The pieces and then the step sets, each once. It leaves the document with exactly the lists that it uses, and
/// every step set in its plainest spelling.
pub fn pieces(document: &mut Document, folder: &Path, notes: &mut Vec<String>) -> Result<Vec<NamedPiece>> {
    let (mut pieces, mut used) = (Vec::new(), Files::new());
    for word in document.words("pieces") {
        pieces.push(unnamed(&word.text, str::parse, notes).map_err(|cause| word.locate_error(cause))?);
    }
    let named_pieces = pieces.len();
    let written_out = std::mem::take(&mut document.step_sets);
    for word in document.words_mut("moves") {
        let Some(name) = word.text.trim().strip_prefix('@') else {
            let set = unnamed(&word.text, Piece::parse_moves, notes).map_err(|cause| word.locate_error(cause))?;
            word.text = set.line();
            pieces.push(set);
            continue;
        };
        let file = match written_out.get(name) {
            Some(lines) => lines.join("\n").into_bytes(),
            None => read_input(&folder.join(name)).map_err(|cause| word.locate_error(cause))?,
        };
        let sets = decode(&file).and_then(|text| step_sets::read(&text, |note| notes.push(note)));
        let sets = sets.map_err(|cause| word.locate_error(cause.context(name)))?;
        used.insert(name.to_owned(), sets.iter().map(NamedPiece::line).collect());
        pieces.extend(sets);
    }
    document.step_sets = used;
    let sets = &pieces[named_pieces..];
    if sets.len() > 1 && !sets.iter().any(|set| step_sets::has_several_steps(&set.piece)) {
        notes
            .push("each step is taken for a step set of its own; for one set, write them together: \"1,0 0,1\"".into());
    }
    Ok(if pieces.is_empty() { vec![NamedPiece::default()] } else { pieces })
}

/// In a stored spec, brackets and the spaces after commas say nothing about which numbers make a step.
pub fn restore_step_sets(document: &mut Document) {
    for word in document.words_mut("moves").iter_mut().filter(|word| !word.text.trim().starts_with('@')) {
        word.text = split_tuples(&word.text).join(" ");
    }
    for line in document.step_sets.values_mut().flatten() {
        *line = line.replace(['{', '}'], "");
    }
}

/// Beyond the plane a king is no longer a wazir and a ferz, and only its name tells.
pub fn remove_repeats(pieces: &mut Vec<NamedPiece>, is_beyond_plane: bool) {
    let mut seen = HashSet::new();
    pieces.retain(|NamedPiece { name, piece }| {
        seen.insert((name.clone(), piece.clone(), is_beyond_plane.then(|| format!("{piece:#}"))))
    });
}

fn unnamed(text: &str, parse: fn(&str) -> Result<Piece>, notes: &mut Vec<String>) -> Result<NamedPiece> {
    let piece = parse(text)?;
    notes.extend(piece.note_on(text));
    Ok(NamedPiece { name: None, piece })
}
