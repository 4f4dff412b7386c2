//! An argument that names a file, or else a built-in tour or verse.

use std::path::Path;

use turanga::text::suggestion;
use turanga::tour::Historical;
use turanga::verse::Example;

use crate::failure::{Outcome, refuse};
use crate::input;

pub enum Named<T> {
    BuiltIn(T),
    File(Vec<u8>),
}

impl Named<Historical> {
    pub fn tour(path: &Path) -> Outcome<Self> {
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
