//! A call's keywords, as the flags' text.

use std::collections::HashMap;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::prelude::*;
use turanga::text::{parse_bytes, parse_number};
use turanga::{BigUint, Board, BoardList, Error, ErrorKind, Piece, Result, Subject};

use crate::error::{invalid, under};
use crate::integer::Integer;

const MAX_THREADS: u64 = 4096;
/// That of a modulus that is written out.
const MAX_MODULUS_BITS: u64 = 1 << 20;

#[derive(FromPyObject)]
pub struct Keywords {
    /// A switch is there only if it is on.
    words: HashMap<String, String>,
    /// The drawing and the hole's symbol of each board that is named `@NAME`.
    masks: HashMap<String, (Vec<u8>, Option<String>)>,
    /// It may be too long to pass through decimal.
    modulus: Option<Integer>,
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
        self.text(keyword).map(parse).transpose().map_err(|cause| under(keyword, cause))
    }

    pub fn parse<T: FromStr<Err = Error>>(&self, keyword: &str) -> Result<Option<T>> {
        self.read(keyword, str::parse)
    }

    pub fn required<T: FromStr<Err = Error>>(&self, keyword: &str) -> Result<T> {
        self.parse(keyword)?.ok_or_else(|| invalid(keyword, "it is missing"))
    }

    /// Puts the keyword for an error's subject in front of its message.
    pub fn attribute(&self, cause: Error) -> Error {
        let keyword = match cause.subject() {
            Some(Subject::Board) => "board",
            Some(Subject::Condition) => "where",
            Some(Subject::Wrap) => "wrap",
            Some(Subject::Piece) if self.is_on("moves") => "moves",
            Some(Subject::Piece) => "piece",
            Some(Subject::Start) => "start",
            Some(Subject::End) if self.is_on("each_end") => "each_end",
            Some(Subject::End) => "end",
            Some(Subject::Steps) => "steps",
            Some(Subject::Modulus) => "mod",
            Some(Subject::Probability) => "probability",
            Some(Subject::Legal) => "legal",
            Some(Subject::Method) => "method",
            Some(Subject::Backend) => "backend",
            Some(Subject::Device) => "device",
            Some(Subject::Threads) => "threads",
            Some(Subject::Folder) if self.checkpoint.is_some() => "checkpoint",
            Some(Subject::Folder) => "dir",
            _ => return cause,
        };
        under(keyword, cause)
    }

    pub fn modulus(&self) -> Result<Option<BigUint>> {
        match &self.modulus {
            Some(number) if number.0.bits() > MAX_MODULUS_BITS => {
                Err(Error::new(ErrorKind::TooLarge, "a modulus has at most 2**20 bits").context("mod"))
            }
            Some(number) => number.0.to_biguint().map(Some).ok_or_else(|| invalid("mod", "a modulus is at least 1")),
            None => self.read("mod", parse_number),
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

    /// In the dimensions of the piece, unless they are given.
    pub fn boards(&self, piece: &Piece) -> Result<BoardList> {
        let mask = |name: &str| match self.masks.get(name) {
            Some((drawing, hole)) => mask(drawing, hole.as_deref()),
            None => Err(invalid(name, "give the mask's file as a Path")),
        };
        let dimensions = match self.whole("dimensions")? {
            dimensions @ (None | Some(1..=4)) => dimensions.map(|dimensions| dimensions as usize),
            Some(other) => return Err(invalid("dimensions", format!("there are from 1 to 4, not {other}"))),
        };
        let boards = self.read("board", |list| BoardList::parse_for(piece, dimensions, [list], mask))?;
        boards.ok_or_else(|| invalid("board", "it is missing"))
    }

    /// The one board of a tour or a verse.
    pub fn board(&self) -> Result<Board> {
        Ok(self.boards(&Piece::KNIGHT)?.only()?.1)
    }
}

pub fn mask(drawing: &[u8], hole: Option<&str>) -> Result<Board> {
    hole.map_or_else(|| Board::mask(drawing), |hole| Board::mask_with_hole(drawing, hole))
}
