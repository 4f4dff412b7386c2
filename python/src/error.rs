//! From the library's errors to the package's exceptions.

use pyo3::prelude::*;
use turanga::{Error, ErrorKind, Remedy};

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

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let (class, message) = match failure {
            Failure::Error(error) => (class(error.kind()), with_keywords(&error)),
            Failure::No(reason) => ("NoAnswerError", reason),
            Failure::Bug(message) => {
                ("Error", format!("turanga has a bug, and no result was given; please report this: {message}"))
            }
            Failure::Forked(reason) => ("ForkError", format!("this process is a fork, and {reason}")),
        };
        let exception = |py: Python<'_>| {
            let errors = py.import("turanga._errors")?;
            errors.call_method1("exception", (errors.getattr(class)?, message)).map(Self::from_value)
        };
        Python::attach(exception).unwrap_or_else(|cause| cause)
    }
}

fn class(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::InvalidInput => "InputError",
        ErrorKind::TooLarge => "TooLargeError",
        ErrorKind::Device => "DeviceError",
        ErrorKind::Mismatch => "MismatchError",
        ErrorKind::GaveUp => "GaveUpError",
        ErrorKind::Io => "StorageError",
        _ => "Error",
    }
}

/// The error, with its remedies in the package's terms.
fn with_keywords(error: &Error) -> String {
    let word = |remedy: &Remedy| match remedy {
        Remedy::Smaller => "ask for fewer steps= or a smaller board=".into(),
        Remedy::Modulus => "count modulo a number with mod=".into(),
        Remedy::Auto => "leave method= and backend= on 'auto'".into(),
        Remedy::Memory => "raise memory=".into(),
        Remedy::Shards => "spread it over machines with turanga.sweep.run(..., shard=)".into(),
        Remedy::RunSweep => "run the sweep with turanga.sweep.run".into(),
        Remedy::Hole => "write `.` for a square and `#` for a hole, or name the hole's symbol with hole=".into(),
        Remedy::Legal => "give legal=True".into(),
        Remedy::GridHole => format!("{remedy} with hole="),
        Remedy::LooseScript => "give script='loose' if it follows no scheme".into(),
        Remedy::Table => "use turanga.table, which takes lists and ranges".into(),
        plain => plain.to_string(),
    };
    match error.remedies() {
        [] => error.message().into(),
        remedies => format!("{}; {}", error.message(), Vec::from_iter(remedies.iter().map(word)).join(", or ")),
    }
}

/// An error with a keyword in front of its message, in place of any subject.
pub fn under(keyword: &str, cause: Error) -> Error {
    Error::new(cause.kind(), cause.message()).with_remedies(cause.remedies().iter().copied()).context(keyword)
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
