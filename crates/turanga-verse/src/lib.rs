//! Internal to turanga: syllables, matching and figures of verse. Its API may change in any release; use the `turanga`
//! crate instead.
//!
//! Text becomes a [`Verse`], with one syllable or English word on each square. A [`Matching`] says which of them are
//! alike, and from there on the search and the figures know nothing of language. Nothing here does I/O.

mod detect;
mod english;
mod example;
mod figure;
mod matching;
mod order;
mod pattern;
mod read;
mod sanskrit;
mod script;
mod solve;
mod squares;
mod verse;

pub use example::Example;
pub use figure::{Figure, NearMiss};
pub use matching::Matching;
pub use pattern::Pattern;
pub use script::Script;
pub use solve::{Fit, Mismatch, Solutions};
pub use verse::Verse;
