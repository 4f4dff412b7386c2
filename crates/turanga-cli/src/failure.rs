//! How a command can end other than well, and the exit status of each way.

use std::io;

use turanga::{Error, ErrorKind, Remedy};

use crate::console;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    Error(Error),
    /// The answer is no, for this reason.
    No(String),
    /// The reader has all that it wants, as with `| head`.
    ClosedPipe,
}

impl Failure {
    /// Returns the exit status.
    pub fn report(self) -> u8 {
        let (label, message, status) = match self {
            Self::ClosedPipe => return 0,
            Self::No(reason) => ("no", reason, 1),
            Self::Error(error) => {
                let is_refusal = matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::TooLarge);
                ("error", with_flags(&error), if is_refusal { 2 } else { 3 })
            }
        };
        console::say(label, &message);
        status
    }
}

/// The error, with its remedies in the command line's terms.
fn with_flags(error: &Error) -> String {
    let word = |remedy: &Remedy| match remedy {
        Remedy::Modulus => "count modulo a number with --mod".into(),
        Remedy::Legal => "make it pick among its legal moves with --legal".into(),
        Remedy::Memory => "raise --memory".into(),
        Remedy::Shards => "spread it over machines with `sweep run --shard`".into(),
        Remedy::RunSweep => "run the sweep with `sweep run SPEC --dir DIR`".into(),
        Remedy::Hole => {
            "write `.` for a square and `#` for a hole, or name the hole's symbol with --hole (`hole` in a spec)".into()
        }
        Remedy::Table => "use `turanga table`, which takes lists and ranges".into(),
        Remedy::GridHole => format!("{remedy} with --hole"),
        Remedy::LooseScript => "give --script loose if it follows no scheme".into(),
        plain => plain.to_string(),
    };
    match error.remedies() {
        [] => error.message().into(),
        remedies => format!("{}; {}", error.message(), Vec::from_iter(remedies.iter().map(word)).join(", or ")),
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Files that are read have errors of their own, so this is about the output.
impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => {
                let message = format!("could not write the output: {cause}; free some space, or write it elsewhere");
                Error::new(ErrorKind::Io, message).into()
            }
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(cause: serde_json::Error) -> Self {
        io::Error::from(cause).into()
    }
}

/// Ends a command with status 2.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err(turanga::Error::new(turanga::ErrorKind::InvalidInput, format!($($message)+)).into())
    };
}
pub(crate) use refuse;
