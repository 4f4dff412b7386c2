//! The one error type of every crate.

use std::fmt;

/// The result of anything in turanga that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The error of anything in turanga that can fail. An error displays as its cause and, where there is one, the remedy.
///
/// A front end with its own names for the settings can print [`Error::message`], and put [`Error::subject`] and
/// [`Error::remedies`] in its own words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    subject: Option<Subject>,
    message: String,
    remedies: Vec<Remedy>,
}

/// The sorts of [`Error`] that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input does not describe a problem.
    InvalidInput,
    /// The job is past a stated limit of size, memory or time.
    TooLarge,
    /// A device is missing, was lost, or did not do its work.
    Device,
    /// A check failed: two computations of one value differ.
    Mismatch,
    /// A file could not be read or written.
    Io,
    /// A search reached its limit without an answer.
    GaveUp,
    /// The caller stopped the run.
    Cancelled,
}

/// The part of the input that an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The board.
    Board,
    /// The condition that the board's squares must meet.
    Condition,
    /// Which axes are periodic.
    Wrap,
    /// The piece or the step set.
    Piece,
    /// Where walks begin.
    Start,
    /// Where walks end.
    End,
    /// The number of steps.
    Steps,
    /// The modulus.
    Modulus,
    /// The request for probabilities.
    Probability,
    /// The setting that makes a random walk pick among its legal moves.
    Legal,
    /// The method.
    Method,
    /// The backend.
    Backend,
    /// The adapter.
    Device,
    /// The number of threads.
    Threads,
    /// The folder of a checkpoint or a sweep.
    Folder,
}

/// A change to the request or the settings that may get past an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Ask for fewer steps or a smaller board.
    Smaller,
    /// Count modulo a number.
    Modulus,
    /// Leave the method and the backend to the planner.
    Auto,
    /// Raise the limit on memory.
    Memory,
    /// Spread the job over machines, as the shards of a sweep.
    Shards,
    /// Run the sweep, which makes or mends its folder.
    RunSweep,
    /// Name the symbol that marks a hole in a mask.
    Hole,
    /// Name the symbol that marks a hole in a tour's grid.
    GridHole,
    /// Read a verse in the script `loose`.
    LooseScript,
    /// Make the walk pick among its legal moves.
    Legal,
    /// Ask for each member of a list in turn.
    OneByOne,
    /// Ask for a table.
    Table,
}

impl Error {
    /// Makes an error with no subject and no remedies.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, subject: None, message: message.into(), remedies: Vec::new() }
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The part of the input to change, if the fault lies in one.
    pub fn subject(&self) -> Option<Subject> {
        self.subject
    }

    /// The text without the [`remedies`](Self::remedies).
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The alternatives that may help, best first.
    pub fn remedies(&self) -> &[Remedy] {
        &self.remedies
    }

    /// Appends remedies to this error's own.
    #[must_use]
    pub fn with_remedies(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.remedies.extend(remedies);
        self
    }

    /// Sets the subject, unless this error has one already.
    #[must_use]
    pub fn about(self, subject: Subject) -> Self {
        Self { subject: self.subject.or(Some(subject)), ..self }
    }

    /// Prefixes the message with where the error arose, such as a file's name.
    #[must_use]
    pub fn context(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        let separators = std::iter::once("; ").chain(std::iter::repeat(", or "));
        self.remedies.iter().zip(separators).try_for_each(|(remedy, separator)| write!(f, "{separator}{remedy}"))
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Smaller => "ask for fewer steps or a smaller board",
            Self::Modulus => "count modulo a number",
            Self::Auto => "leave the method and the backend on auto",
            Self::Memory => "raise the limit on memory",
            Self::Shards => "spread it over machines as the shards of a sweep",
            Self::Hole => "write `.` for a square and `#` for a hole, or name the symbol for a hole",
            Self::GridHole => "if they are holes, write `#` for each, or name their symbol",
            Self::LooseScript => "read it in the script `loose`",
            Self::Legal => "make the walk pick among its legal moves",
            Self::OneByOne => "ask once for each",
            Self::Table => "make a table, which takes lists and ranges",
            Self::RunSweep => "run the sweep in this folder",
        })
    }
}

/// Builds an [`Error`] from the name of its kind, that of any [`Subject`] in brackets, and a format string.
#[macro_export]
macro_rules! error {
    ($kind:ident($subject:ident), $($message:tt)+) => {
        $crate::error!($kind, $($message)+).about($crate::Subject::$subject)
    };
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns early with an [`error!`].
#[macro_export]
macro_rules! bail {
    ($($arguments:tt)+) => {
        return Err($crate::error!($($arguments)+))
    };
}
