//! The one error type of every crate.

/// The result of anything in turanga that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. The message names the cause and, where there is one, the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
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
    /// A search reached its limit with the question still open.
    GaveUp,
    /// The caller stopped the run.
    Cancelled,
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// Builds an [`Error`] from the name of its kind and a format string.
#[macro_export]
macro_rules! error {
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
