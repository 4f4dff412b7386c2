//! From the library's errors to the package's exceptions.

use pyo3::prelude::*;
use turanga::{Error, ErrorKind};

pub type Outcome<T> = Result<T, Failure>;

pub enum Failure {
    Error(Error),
    /// The answer is no, for this reason.
    No(String),
    /// The message of a panic.
    Bug(String),
    /// This process is a fork that cannot do what was asked, for this reason.
    Forked(&'static str),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// `turanga._errors` picks the class, and words the remedies as keywords.
impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let (kind, message, remedies) = match failure {
            Failure::Error(error) => {
                let remedies = error.remedies().iter().map(|remedy| (format!("{remedy:?}"), remedy.to_string()));
                (format!("{:?}", error.kind()), error.message().to_owned(), remedies.collect())
            }
            Failure::No(reason) => ("No".into(), reason, Vec::new()),
            Failure::Bug(message) => ("Bug".into(), message, Vec::new()),
            Failure::Forked(reason) => ("Forked".into(), reason.into(), Vec::new()),
        };
        Python::attach(|py| {
            let made = py.import("turanga._errors")?.call_method1("exception", (kind, message, remedies))?;
            Ok(Self::from_value(made))
        })
        .unwrap_or_else(|cause| cause)
    }
}

/// Bad input under this keyword.
pub fn invalid(keyword: &str, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message).context(keyword)
}

/// `name` is none of the `known` values of a keyword.
pub fn unknown<'a>(keyword: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Error {
    let known = Vec::from_iter(known);
    let hint = turanga::text::suggestion(name, known.clone());
    invalid(keyword, format!("`{name}` is not known{hint}; write one of {}", known.join(", ")))
}
