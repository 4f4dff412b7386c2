//! An argument that names a file, or else a built-in tour or verse.

use std::path::Path;

use turanga::Piece;
use turanga::text::suggestion;
use turanga::tour::{Answer, Historical, Tour};
use turanga::verse::Example;

use crate::failure::{Outcome, refuse};
use crate::input;

pub enum Named<T> {
    BuiltIn(T),
    File(Vec<u8>),
}

/// The verdict on each tour that an argument names.
pub struct GivenTours<'a> {
    path: &'a Path,
    pub answers: Vec<Answer>,
    pub built_in: Option<Historical>,
}

impl<'a> GivenTours<'a> {
    pub fn read(path: &'a Path, piece: &Piece, hole: Option<&str>) -> Outcome<Self> {
        let (answers, built_in) = match (Named::tour(path)?, hole) {
            (Named::BuiltIn(_), Some(_)) => refuse!("--hole is for a grid in a file; drop it"),
            (Named::BuiltIn(known), None) => (known.tour().with_piece(piece).map(|answer| vec![answer]), Some(known)),
            (Named::File(text), Some(hole)) => (Tour::read_all_with_hole(text, piece, hole), None),
            (Named::File(text), None) => (Tour::read_all(text, piece), None),
        };
        Ok(Self { path, answers: answers.map_err(|cause| cause.context(path.display()))?, built_in })
    }

    pub fn only(self) -> Outcome<Answer> {
        match <[Answer; 1]>::try_from(self.answers) {
            Ok([answer]) => Ok(answer),
            Err(all) => {
                refuse!("{} has {} tours, and one is wanted; keep only that one", self.path.display(), all.len())
            }
        }
    }
}

impl Named<Historical> {
    fn tour(path: &Path) -> Outcome<Self> {
        let name = path.to_string_lossy();
        if !path.exists() && Example::named(&name).is_some() && Historical::named(&name).is_none() {
            refuse!("`{name}` is a pair of verses, and no one tour; `turanga verse example {name}` shows their tours");
        }
        Self::resolve(path, Historical::named, Historical::all().map(Historical::name))
    }
}

impl<T> Named<T> {
    /// A file goes before a built-in of the same name.
    pub fn resolve<'a>(
        path: &Path,
        look_up: fn(&str) -> Option<T>,
        names: impl Iterator<Item = &'a str>,
    ) -> Outcome<Self> {
        let name = path.to_string_lossy();
        if !path.exists() || path.is_dir() {
            if let Some(known) = look_up(&name) {
                return Ok(Self::BuiltIn(known));
            }
            let hint = suggestion(&name, names);
            if !hint.is_empty() {
                refuse!("`{name}` is neither a file nor built in{hint}");
            }
        }
        Ok(Self::File(input::read(path)?))
    }
}
