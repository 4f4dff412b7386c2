//! The ways in which deriving and evaluating a recurrence can fail.

/// Why no recurrence was derived.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeriveError<E> {
    /// The source failed.
    #[error(transparent)]
    Source(E),
    /// The source broke its contract.
    #[error("the source of residues returned {0}")]
    BadSource(&'static str),
    /// A residue is wrong, or one of the bounds is.
    #[error("the residues fit no recurrence within the proven bounds")]
    Inconsistent,
    /// The progress hook asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// Why a term was not computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TermError {
    /// The modulus is zero.
    #[error("the modulus must be positive")]
    ZeroModulus,
    /// The work needs terabytes. To refuse what merely exceeds this machine, see [`crate::cost::exact_term_bytes`].
    #[error("the exact term is too large for any memory")]
    TooLarge,
    /// The recurrence was derived from a sequence that is not one of counts.
    #[error("the term is negative")]
    Negative,
    /// The progress hook asked to stop.
    #[error("cancelled")]
    Cancelled,
}
