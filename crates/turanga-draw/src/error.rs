use crate::{MAX_SVG_CLASSES, MAX_SVG_TRANSITIONS};

/// Why a picture was not drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("a count's logarithm must be finite and not negative")]
    NotACount,
    #[error(
        "{classes} classes with {transitions} transitions are too many to draw as SVG: \
         the limit is {MAX_SVG_CLASSES} classes and {MAX_SVG_TRANSITIONS} transitions"
    )]
    GraphTooLarge { classes: usize, transitions: usize },
    #[error("cannot encode the image: {0}")]
    Png(String),
}
