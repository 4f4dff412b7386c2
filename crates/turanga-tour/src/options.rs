//! What a count takes beside its query.

use num_bigint::BigUint;
use turanga_core::checkpoint::Checkpoint;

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
    pub checkpoint: Option<&'a dyn Checkpoint>,
    /// Use states of 128 bits even where 64 would do, so that a small board can stand in for a wide one.
    pub forces_wide_states: bool,
}
