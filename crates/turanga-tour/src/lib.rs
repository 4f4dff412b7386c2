//! Internal to turanga: finding, checking and counting tours. Its API may change in any release; use the `turanga`
//! crate instead.
//!
//! A [`Tour`] is valid by construction: every way to make one ends in the same check of its path. Nothing here does
//! I/O.

mod count;
mod double;
mod fault;
mod find;
mod graph;
mod history;
mod numerals;
mod options;
mod query;
mod read;
mod recurrence;
mod theory;
mod tour;

pub use double::Doubling;
pub use fault::{Attempt, NoTour, Visit};
pub use find::TIME_LIMIT;
pub use graph::Graph;
pub use history::Historical;
pub use numerals::Numerals;
pub use options::{Counted, Options};
pub use query::Query;
pub use tour::{Answer, Rules, Tour};
pub use turanga_core::Place;
