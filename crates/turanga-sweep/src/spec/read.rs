//! From a spec's words to boards, pieces and steps that fit together.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::hash::Hash;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use num_bigint::BigUint;
use turanga_core::text::{decode, format_bytes, parse_number, quantity};
use turanga_core::{
    Board, BoardList, End, Error, FiniteBoard, Piece, Result, Start, StepsRule, bail, check_shortest, error,
};

use super::Spec;
use super::document::{Document, Word};
use crate::folder::checked_spec;

const MAX_FILE_BYTES: u64 = 100_000_000;
const MAX_JOBS: f64 = 1e7;
const MAX_ROWS: u64 = 100_000_000;

impl Spec {
    /// Reads a spec and the masks that it names, and checks every combination.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = read_input(path)?;
        let spec = match checked_spec(&file) {
            Some(stored) => Self::restore(stored),
            None => decode(&file).and_then(|text| Self::parse(&text, path.parent().unwrap_or(Path::new("")))),
        };
        spec.map_err(|cause| cause.context(path.display()))
    }

    fn parse(text: &str, mask_folder: &Path) -> Result<Self> {
        let mut document = Document::parse(text)?;
        let spec = Self::from_document(&mut document, mask_folder)?;
        spec.check_combinations(&document)?;
        Ok(spec)
    }

    /// Reads back [`Spec::toml`], which was checked when it was made.
    pub(crate) fn restore(toml: &str) -> Result<Self> {
        let mut document = Document::parse(toml)?;
        // A stored mask is its `.` and `#` alone. The first release stored what stood between them too, and ignored it.
        for rows in document.masks.values_mut() {
            let lines = rows.iter().flat_map(|row| row.lines());
            *rows =
                lines.map(|line| line.replace(|c| !matches!(c, '.' | '#'), "")).filter(|row| !row.is_empty()).collect();
        }
        Self::from_document(&mut document, Path::new(""))
    }

    fn from_document(document: &mut Document, mask_folder: &Path) -> Result<Self> {
        let boards = boards(document, mask_folder)?;
        let named_pieces = parse_each(document.words("pieces"), str::parse)?;
        let step_sets = parse_each(document.words("moves"), Piece::parse_moves)?;
        let words = document.words("pieces").iter().chain(document.words("moves"));
        let notes =
            named_pieces.iter().chain(&step_sets).zip(words).filter_map(|(piece, word)| piece.note_on(&word.text));
        let spec = Self {
            notes: notes.collect(),
            boards,
            wraps: choices(parse_each(document.words("wraps"), str::parse)?),
            pieces: choices([named_pieces, step_sets].concat()),
            starts: choices(parse_each(document.words("starts"), str::parse)?),
            ends: choices(parse_each(document.words("ends"), str::parse)?),
            moduli: choices(parse_each(document.words("mod"), parse_modulus)?),
            cumulative: choices(parse_each(document.words("cumulative"), parse_switch)?),
            steps: steps(document)?,
            probability: switch(document.words("probability"))?,
            verify: switch(document.words("verify"))?,
            toml: document.to_toml(),
        };
        let jobs = spec.choices().iter().fold(spec.boards.len() as f64, |jobs, &choices| jobs * choices as f64);
        if jobs > MAX_JOBS {
            let (jobs, limit) = (quantity(jobs), quantity(MAX_JOBS));
            bail!(TooLarge, "the lists combine into {jobs} jobs, and the limit is {limit}; split the sweep");
        }
        Ok(spec)
    }

    fn check_combinations(&self, document: &Document) -> Result<()> {
        let locate_error = |keys: &[&str], board: &str, cause: Error| {
            cause.context(format!("{} do not fit together on {board}", document.locate(keys)))
        };
        for (label, board) in &self.boards {
            let steps =
                self.steps.for_board(board).map_err(|cause| locate_error(&["boards", "steps"], label, cause))?;
            if steps.is_some_and(|steps| steps.max_len() > MAX_ROWS) {
                let cause =
                    error!(TooLarge, "a job has at most {MAX_ROWS} rows; take fewer, with a stride like 0..1e9:1e3");
                return Err(document.words("steps")[0].locate_error(cause));
            }
        }
        if self.steps == StepsRule::Shortest && (self.starts.contains(&Start::All) || self.ends.contains(&End::Any)) {
            let cause = error!(InvalidInput, "a shortest route needs one start square and one end square; name both");
            return Err(document.words("steps")[0].locate_error(cause));
        }
        for number in 0..self.job_count() {
            let cause = match self.job(number) {
                Ok(job) if job.steps.is_none() => {
                    check_shortest(&job.problem).map_err(|cause| job.locate_error(cause))?;
                    continue;
                }
                Ok(_) => continue,
                Err(cause) => cause,
            };
            let keys = ["boards", "wraps", "pieces", "starts", "ends", "mod", "cumulative", "probability"];
            return Err(locate_error(&keys, &self.boards[number / self.variant_count()].0, cause));
        }
        Ok(())
    }
}

/// A mask's path is taken from the current folder.
impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, Path::new(""))
    }
}

fn read_input(path: &Path) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut content))
        .map_err(|cause| error!(InvalidInput, "cannot read {}: {cause}", path.display()))?;
    if content.len() as u64 > MAX_FILE_BYTES {
        bail!(
            TooLarge,
            "{} is no spec or mask: it is longer than {}",
            path.display(),
            format_bytes(MAX_FILE_BYTES as f64)
        );
    }
    Ok(content)
}

/// Leaves the document with exactly the masks that it uses, drawn in `.` and `#`.
fn boards(document: &mut Document, mask_folder: &Path) -> Result<Vec<(String, Board)>> {
    let holes = document.take("hole");
    let used = RefCell::new(BTreeMap::new());
    let fetch = |name: &str| {
        let drawing = match document.masks.get(name) {
            Some(rows) => rows.join("\n"),
            None => decode(&read_input(&mask_folder.join(name))?)?,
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
    let boards = BoardList::parse(words.iter().map(|word| word.text.as_str()), fetch).map_err(|cause| {
        let culprit = words.iter().find(|word| BoardList::parse([word.text.as_str()], fetch).is_err());
        culprit.unwrap_or(&words[0]).locate_error(cause)
    })?;
    document.masks = used.into_inner();
    if let Some(hole) = holes.get(usize::from(!document.masks.is_empty())) {
        return Err(hole.locate_error(error!(InvalidInput, "it is one symbol, for the masks among the boards")));
    }
    Ok(boards.into_iter().collect())
}

fn rows(board: &FiniteBoard) -> Vec<String> {
    let (rows, columns) = board.size();
    let cell = |place| if board.contains(place) { '.' } else { '#' };
    (0..rows).map(|row| (0..columns).map(|column| cell((row, column))).collect()).collect()
}

fn steps(document: &Document) -> Result<StepsRule> {
    let words = required(document, "steps", "\"0..100\"")?;
    if parse_each(words, str::parse)?.contains(&StepsRule::Shortest) && words.len() > 1 {
        return Err(
            words[0].locate_error(error!(InvalidInput, "`shortest` stands alone; give the other steps their own spec"))
        );
    }
    let list = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(",");
    list.parse().map_err(|cause| words[0].locate_error(cause))
}

fn required<'a>(document: &'a Document, key: &str, example: &str) -> Result<&'a [Word]> {
    match document.words(key) {
        [] => bail!(InvalidInput, "`{key}` is missing; add a line like {key} = {example}"),
        words => Ok(words),
    }
}

fn parse_each<T>(words: &[Word], parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    words.iter().map(|word| parse(&word.text).map_err(|cause| word.locate_error(cause))).collect()
}

/// Each value once, in the order given; or the default, if there are none.
fn choices<T: Clone + Default + Eq + Hash>(mut values: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    values.retain(|value| seen.insert(value.clone()));
    if values.is_empty() { vec![T::default()] } else { values }
}

fn parse_modulus(text: &str) -> Result<Option<BigUint>> {
    if text.trim().eq_ignore_ascii_case("exact") {
        return Ok(None);
    }
    match parse_number(text)? {
        modulus if modulus == BigUint::ZERO => bail!(InvalidInput, "a modulus is at least 1; write \"exact\" for none"),
        modulus => Ok(Some(modulus)),
    }
}

fn parse_switch(text: &str) -> Result<bool> {
    text.trim().to_lowercase().parse().map_err(|_| error!(InvalidInput, "`{text}` is no switch; write true or false"))
}

fn switch(words: &[Word]) -> Result<bool> {
    match words {
        [_, second, ..] => {
            Err(second.locate_error(error!(InvalidInput, "it holds for the whole sweep; give one value")))
        }
        _ => Ok(parse_each(words, parse_switch)?.contains(&true)),
    }
}
