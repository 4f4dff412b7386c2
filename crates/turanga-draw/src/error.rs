/// The most classes that a graph may have in a picture. DOT has no limit.
pub const MAX_DRAWN_CLASSES: usize = 128;
/// The most transitions that a graph may have in a picture. DOT has no limit.
pub const MAX_DRAWN_TRANSITIONS: usize = 2048;

/// Why a picture was not drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("a count's logarithm must be finite and not negative")]
    NotACount,
    #[error(
        "{classes} classes with {transitions} transitions are too many to draw: \
         the limit is {MAX_DRAWN_CLASSES} classes and {MAX_DRAWN_TRANSITIONS} transitions"
    )]
    GraphTooLarge { classes: usize, transitions: usize },
    #[error("cannot encode the image: {0}")]
    Png(String),
}
