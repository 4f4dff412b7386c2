//! What a count takes beside its query.

use num_bigint::BigUint;
use turanga_core::Result;

/// Whether every square must be visited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counted {
    /// Paths or cycles through every square.
    #[default]
    Tours,
    /// Simple paths of one move or more, or cycles of three or more.
    Paths,
}

impl Counted {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Tours => "tour",
            Self::Paths => "path",
        }
    }
}

/// What to count, and how. The default is tours, exactly and once.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Tours or paths.
    pub counted: Counted,
    /// `None` gives exact counts.
    pub modulus: Option<&'a BigUint>,
    /// Count again, with the squares in another order and no mirror, and fail if the two differ.
    pub verify: bool,
    /// Where work is saved as it goes, and looked for first.
    pub saver: Option<&'a dyn Saver>,
    /// Use states of 128 bits even where 64 would do, so that tests can reach them on small boards.
    pub forces_wide_states: bool,
}

/// Keeps lists of words for jobs. A job is named by one line of text. What is damaged reads as absent.
pub trait Saver: Sync {
    /// A part of the state of a job that is under way.
    fn load_state(&self, job: &str, name: &str) -> Result<Option<Vec<u64>>>;

    /// Replaces that part, whole or not at all.
    fn save_state(&self, job: &str, name: &str, words: &[u64]) -> Result<()>;

    /// The result of a job that is over.
    fn load_result(&self, job: &str) -> Result<Option<Vec<u64>>>;

    /// Stores the result of a job, and removes its state.
    fn save_result(&self, job: &str, words: &[u64]) -> Result<()>;

    /// The seconds between two saves of a state, unless they are slow. With 0, every step is saved.
    fn interval(&self) -> f64;
}
