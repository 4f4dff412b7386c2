//! How to run, as opposed to what to count. No setting changes a result.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use turanga_core::checkpoint::Checkpoint;
use turanga_core::task::{Level, NoteHook, ProgressHook};
use turanga_core::text::suggestion;
use turanga_core::{Error, Result, Task, error};

use crate::memory_limit;

/// Boards get this much of the memory, and the residues that are read out get the rest.
pub(crate) const BOARD_SHARE: f64 = 0.75;

/// Which devices do the counting. The results are the same on all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The CPU, joined by every hardware GPU once a job is long enough to amortise a GPU's start-up.
    #[default]
    Auto,
    /// The CPU alone.
    Cpu,
    /// The GPUs alone, or a software adapter if there is no other. If a GPU fails, so does the job.
    Gpu,
}

/// An algorithm for counting. All give the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The method that the cost model expects to be fastest. If a backend is named, a table is made by
    /// [`Method::Stencil`] or [`Method::Limbs`].
    #[default]
    Auto,
    /// A power of the number of moves, where no wall or hole is in reach and the end is free.
    ClosedForm,
    /// Dynamic programming modulo primes, and then the Chinese remainder theorem. Each step applies a *stencil*: a
    /// square's new count is the sum of the counts one move before it. Symmetric squares are computed once.
    Stencil,
    /// Far terms from the proven linear recurrence of a bounded board.
    Recurrence,
    /// The dynamic programming of [`Method::Stencil`] in exact integers, on the CPU alone. A *limb* is one machine word
    /// of such an integer, and limbs are added as the counts grow.
    Limbs,
}

/// Gives a setting its names on the command line.
macro_rules! named {
    ($type:ident, $what:literal, $($name:literal => $variant:ident),+) => {
        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text.trim().to_lowercase().as_str() {
                    $($name => Ok(Self::$variant),)+
                    word => {
                        let (hint, names) = (suggestion(word, [$($name),+]), [$($name),+].join(", "));
                        Err(error!(InvalidInput, "`{text}` is not a {}{hint}; write one of {names}", $what))
                    }
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $name),+ })
            }
        }
    };
}

named!(Backend, "backend", "auto" => Auto, "cpu" => Cpu, "gpu" => Gpu);
named!(Method, "method", "auto" => Auto, "closed-form" => ClosedForm, "stencil" => Stencil, "recurrence" => Recurrence, "limbs" => Limbs);

/// Everything that a [`Runner`](crate::Runner) can be told.
#[derive(Clone, Default)]
pub struct Settings {
    /// Which engines.
    pub backend: Backend,
    /// Which method.
    pub method: Method,
    /// Compute every value a second time, by an independent route.
    pub verify: bool,
    /// The size of a pool of its own. By default the current rayon pool is used.
    pub threads: Option<usize>,
    /// Part of an adapter's name, or its number from 0.
    pub device: Option<String>,
    /// Fail unless a hardware GPU can be used, and do not go on without one that fails.
    pub require_gpu: bool,
    /// The most bytes to use. By default, four fifths of the machine's.
    pub memory: Option<u64>,
    /// How many machines share a job, which raises the limit on its time. 0 counts as 1.
    pub machines: u64,
    /// Where finished moduli are kept.
    pub checkpoint: Option<Arc<dyn Checkpoint>>,
    /// Hears of progress.
    pub progress: Option<ProgressHook>,
    /// Hears notes.
    pub notes: Option<NoteHook>,
}

impl Settings {
    /// A new task with these limits and hooks.
    pub fn task(&self) -> Task {
        Task::new(self.memory_limit(), self.progress.clone(), self.notes.clone())
    }

    pub(crate) fn memory_limit(&self) -> f64 {
        memory_limit(self.memory, self.threads) as f64
    }

    pub(crate) fn board_memory(&self) -> f64 {
        BOARD_SHARE * self.memory_limit()
    }

    /// Passes a note on, if anyone listens.
    pub fn note(&self, level: Level, note: impl Fn() -> String) {
        if let Some(hook) = &self.notes {
            hook(level, &note);
        }
    }
}
