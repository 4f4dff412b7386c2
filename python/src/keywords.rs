//! A call's keywords, as the flags' text.

use std::collections::HashMap;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::prelude::*;
use turanga::text::{parse_bytes, parse_number};
use turanga::{Board, BoardList, Error, ErrorKind, Piece, Result};

use crate::error::invalid;
use crate::integer::Integer;

const MAX_THREADS: u64 = 4096;

/// Keywords, and the words by which the library's messages speak of them. The more particular come first.
const SUBJECTS: [(&str, &[&str]); 11] = [
    ("device", &["adapter", "device"]),
    ("checkpoint", &["folder"]),
    ("method", &["method"]),
    ("backend", &["backend"]),
    ("legal", &["legal"]),
    ("end", &["end"]),
    ("start", &["start"]),
    ("piece", &["piece", "moves"]),
    ("wrap", &["wrap", "torus", "cylinder"]),
    ("steps", &["steps"]),
    ("board", &["board", "mask"]),
];

#[derive(FromPyObject)]
pub struct Keywords {
    /// A switch is there only if it is on.
    words: HashMap<String, String>,
    /// The drawing and the hole's symbol of each board that is named `@NAME`.
    masks: HashMap<String, (Vec<u8>, Option<String>)>,
    /// It may be too long to pass through decimal.
    pub modulus: Option<Integer>,
    pub checkpoint: Option<PathBuf>,
}

impl Keywords {
    pub fn text(&self, keyword: &str) -> Option<&str> {
        self.words.get(keyword).map(String::as_str)
    }

    pub fn is_on(&self, keyword: &str) -> bool {
        self.words.contains_key(keyword)
    }

    /// What `parse` makes of a keyword, if it is given. An error names the keyword.
    pub fn read<T>(&self, keyword: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.text(keyword).map(parse).transpose().map_err(|cause| cause.context(keyword))
    }

    pub fn parse<T: FromStr<Err = Error>>(&self, keyword: &str) -> Result<Option<T>> {
        self.read(keyword, str::parse)
    }

    pub fn required<T: FromStr<Err = Error>>(&self, keyword: &str) -> Result<T> {
        self.parse(keyword)?.ok_or_else(|| invalid(keyword, "it is missing"))
    }

    /// Puts a keyword in front of bad input that came to light only in the run, going by the words of its message.
    pub fn attribute(&self, cause: Error) -> Error {
        let words = Vec::from_iter(cause.message().split(|c: char| !c.is_alphanumeric() && c != '_'));
        let has_subject = cause.message()[words[0].len()..].starts_with(": ");
        let is_given = |keyword| self.is_on(keyword) || keyword == "checkpoint" && self.checkpoint.is_some();
        let mut given = SUBJECTS.into_iter().filter(|&(keyword, _)| is_given(keyword));
        match given.find(|(_, names)| names.iter().any(|name| words.contains(name))) {
            Some((keyword, _)) if cause.kind() == ErrorKind::InvalidInput && !has_subject => cause.context(keyword),
            _ => cause,
        }
    }

    pub fn whole(&self, keyword: &str) -> Result<Option<u64>> {
        let narrow = |number| u64::try_from(number).map_err(|_| invalid(keyword, "it must be below 2**64"));
        self.read(keyword, parse_number)?.map(narrow).transpose()
    }

    pub fn threads(&self) -> Result<Option<usize>> {
        match self.whole("threads")? {
            threads @ (None | Some(1..=MAX_THREADS)) => Ok(threads.map(|threads| threads as usize)),
            Some(threads) => Err(invalid("threads", format!("{threads} will not do; give from 1 to {MAX_THREADS}"))),
        }
    }

    pub fn memory(&self) -> Result<Option<u64>> {
        self.read("memory", parse_bytes)
    }

    pub fn boards(&self) -> Result<BoardList> {
        let mask = |name: &str| match self.masks.get(name) {
            Some((drawing, hole)) => mask(drawing, hole.as_deref()),
            None => Err(invalid(name, "give the mask's file as a Path")),
        };
        let piece = self.read("moves", Piece::parse_moves)?.unwrap_or_default();
        let dimensions = match self.whole("dimensions")? {
            dimensions @ (None | Some(1..=4)) => dimensions.map(|dimensions| dimensions as usize),
            Some(other) => return Err(invalid("dimensions", format!("there are from 1 to 4, not {other}"))),
        };
        let boards = self.read("board", |list| BoardList::parse_for(&piece, dimensions, [list], mask))?;
        boards.ok_or_else(|| invalid("board", "it is missing"))
    }
}

pub fn mask(drawing: &[u8], hole: Option<&str>) -> Result<Board> {
    hole.map_or_else(|| Board::mask(drawing), |hole| Board::mask_with_hole(drawing, hole))
}

/// The board of a list of one, with its label.
pub fn only_board(list: BoardList) -> Result<(String, Board)> {
    let mut boards = list.into_iter();
    let several =
        || invalid("board", "this takes one board, such as 5 or the tuple (4, 8); loop over a list, or make a table");
    boards.next().filter(|_| boards.next().is_none()).ok_or_else(several)
}
