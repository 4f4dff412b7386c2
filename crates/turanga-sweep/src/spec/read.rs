//! From a spec's words to boards, pieces and steps that fit together.

use std::collections::HashSet;
use std::hash::Hash;
use std::path::Path;
use std::str::FromStr;

use num_bigint::BigUint;
use turanga_core::text::{decode, parse_number, parse_whole, quantity};
use turanga_core::{
    Condition, End, Error, Facts, Piece, ProblemBuilder, Request, Result, Square, Start, StepsRule, bail, error,
};

use super::Spec;
use super::document::{Document, Word};
use super::files::{self, read_input, required};
use crate::folder::checked_spec;

const MAX_JOBS: f64 = 1e7;
const MAX_ROWS: u64 = 100_000_000;
const KEPT_REQUESTS: usize = 1024;

impl Spec {
    /// Reads a spec from a TOML file, with the files that it names. Fails unless every combination is a valid problem.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = read_input(path)?;
        let spec = match checked_spec(&file) {
            Some(stored) => Self::restore(stored),
            None => decode(&file).and_then(|text| Self::parse(&text, path.parent().unwrap_or(Path::new("")))),
        };
        spec.map_err(|cause| cause.context(path.display()))
    }

    fn parse(text: &str, folder: &Path) -> Result<Self> {
        let mut document = Document::parse(text, false)?;
        let spec = Self::from_document(&mut document, folder)?;
        spec.check_combinations(&document)?;
        Ok(spec)
    }

    /// Reads back [`Spec::toml`], which was checked when it was made.
    pub(crate) fn restore(toml: &str) -> Result<Self> {
        let mut document = Document::parse(toml, true)?;
        // A stored mask is its `.` and `#` alone. The first release stored what stood between them too, and ignored it.
        for rows in document.masks.values_mut() {
            let lines = rows.iter().flat_map(|row| row.lines());
            *rows =
                lines.map(|line| line.replace(|c| !matches!(c, '.' | '#'), "")).filter(|row| !row.is_empty()).collect();
        }
        files::restore_step_sets(&mut document);
        Self::from_document(&mut document, Path::new(""))
    }

    fn from_document(document: &mut Document, folder: &Path) -> Result<Self> {
        let mut notes = Vec::new();
        let mut pieces = files::pieces(document, folder, &mut notes)?;
        let step_set = pieces.iter().map(|named| &named.piece).find(|piece| piece.dimensions().is_some());
        let dimensions = only(document.words("dimensions"), parse_dimensions)?;
        let boards = files::boards(document, folder, step_set.unwrap_or(&Piece::KNIGHT), dimensions)?;
        let bounded = boards.iter().find(|(_, board)| board.size().is_some());
        notes.extend(bounded.and_then(|(_, board)| pieces.iter().find_map(|named| named.piece.note_on_board(&board))));
        files::remove_repeats(&mut pieces, boards.iter().any(|(_, board)| board.dimensions() > 2));
        let mut spec = Self {
            notes,
            requests: Vec::new(),
            boards,
            conditions: choices(parse_each(document.words("where"), parse_condition)?),
            wraps: choices(parse_each(document.words("wraps"), str::parse)?),
            pieces,
            starts: choices(parse_each(document.words("starts"), str::parse)?),
            ends: choices(parse_each(document.words("ends"), str::parse)?),
            moduli: choices(parse_each(document.words("mod"), parse_modulus)?),
            cumulative: choices(parse_each(document.words("cumulative"), parse_switch)?),
            steps: steps(document)?,
            probability: switch(document.words("probability"))?,
            legal: switch(document.words("legal"))?,
            verify: switch(document.words("verify"))?,
            toml: document.to_toml(),
        };
        spec.check_job_count()?;
        if let Some(ends) = only(document.words("each_end"), str::parse)? {
            spec.ends =
                spec.each_end(ends, document).map_err(|cause| document.words("each_end")[0].locate_error(cause))?;
            spec.check_job_count()?;
        }
        spec.requests = (0..spec.variant_count().min(KEPT_REQUESTS)).map(|variant| spec.request(variant)).collect();
        if spec.starts.contains(&Square::Centre.into()) || spec.ends.contains(&End::from(Square::Centre)) {
            // The default walks start in the centre.
            spec.notes.extend(Request::new(spec.boards.clone(), ProblemBuilder::default()).notes());
        }
        Ok(spec)
    }

    fn check_job_count(&self) -> Result<()> {
        let jobs = self.choices().iter().fold(self.boards.count() as f64, |jobs, &choices| jobs * choices as f64);
        if jobs > MAX_JOBS {
            let jobs = quantity(jobs);
            let limit = quantity(MAX_JOBS);
            bail!(TooLarge, "the lists combine into {jobs} jobs, and the limit is {limit}; split the sweep");
        }
        Ok(())
    }

    /// The squares of a set of ends, each of which is to be a job.
    fn each_end(&self, ends: End, document: &Document) -> Result<Vec<End>> {
        if !document.words("ends").is_empty() {
            bail!(InvalidInput, "it takes the place of `ends`; keep one of them");
        }
        // Only the board, the condition and, for the end `start`, the start decide the squares.
        let pieces = self.pieces[..1].to_vec();
        let steps = StepsRule::Shortest;
        let summed = Self { ends: vec![ends], pieces, steps, moduli: vec![None], ..self.clone() };
        let mut lists = summed.jobs().map(|job| {
            let problem = job?.problem;
            let model = Facts(&problem).model();
            Ok(Vec::from_iter(model.ends()?.into_iter().map(|end| End::Square(model.coordinates(end).into()))))
        });
        let first: Vec<End> = lists.next().transpose()?.unwrap_or_default();
        for list in lists {
            if list? != first {
                bail!(InvalidInput, "its squares must be the same on every board; give each board a spec of its own");
            }
        }
        if first.is_empty() {
            bail!(InvalidInput, "no square of the board meets it");
        }
        Ok(first)
    }

    fn check_combinations(&self, document: &Document) -> Result<()> {
        let locate_error = |keys: &[&str], board: &str, cause: Error| {
            cause.context(format!("{} do not fit together on {board}", document.locate(keys)))
        };
        for (label, board) in self.boards.iter() {
            let steps =
                self.steps.for_board(&board).map_err(|cause| locate_error(&["boards", "steps"], &label, cause))?;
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
                    Facts(&job.problem).model().check_distance().map_err(|cause| cause.context(&job))?;
                    continue;
                }
                Ok(_) => continue,
                Err(cause) => cause,
            };
            let keys = [
                "boards",
                "where",
                "wraps",
                "pieces",
                "moves",
                "starts",
                "ends",
                "mod",
                "cumulative",
                "probability",
                "legal",
            ];
            let cause = match self.name(number % self.variant_count()) {
                Some(name) => cause.context(name),
                None => cause,
            };
            return Err(locate_error(&keys, &self.boards.at(number / self.variant_count()).0, cause));
        }
        Ok(())
    }
}

/// The path of a mask, or of a list of step sets, is taken from the current folder.
impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, Path::new(""))
    }
}

fn steps(document: &Document) -> Result<StepsRule> {
    let words = required(document, "steps", "\"0..100\"")?;
    let is_alone = |rule: &StepsRule| matches!(rule, StepsRule::Shortest | StepsRule::Any);
    if let Some(place) = parse_each(words, str::parse)?.iter().position(is_alone).filter(|_| words.len() > 1) {
        let cause = error!(InvalidInput, "`{}` stands alone; give the other steps their own spec", words[place].text);
        return Err(words[0].locate_error(cause));
    }
    let list = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(",");
    list.parse().map_err(|cause| words[0].locate_error(cause))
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

fn parse_condition(text: &str) -> Result<Option<Condition>> {
    if text.trim().eq_ignore_ascii_case("none") { Ok(None) } else { text.parse().map(Some) }
}

fn parse_dimensions(text: &str) -> Result<usize> {
    match parse_whole(text)? {
        dimensions @ 1..=4 => Ok(dimensions as usize),
        other => bail!(InvalidInput, "there are from 1 to 4 dimensions, not {other}"),
    }
}

fn parse_switch(text: &str) -> Result<bool> {
    text.trim().to_lowercase().parse().map_err(|_| error!(InvalidInput, "`{text}` is no switch; write true or false"))
}

fn switch(words: &[Word]) -> Result<bool> {
    Ok(only(words, parse_switch)?.unwrap_or_default())
}

fn only<T>(words: &[Word], parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    match words {
        [_, second, ..] => {
            Err(second.locate_error(error!(InvalidInput, "it holds for the whole sweep; give one value")))
        }
        _ => Ok(parse_each(words, parse)?.pop()),
    }
}
