//! Internal to turanga: finding, checking and counting tours. Its API may change in any release; use the `turanga`
//! crate instead.
//!
//! A [`Tour`] is valid by construction: every way to make one ends in the same check of its path. Nothing here does
//! I/O.

mod double;
mod history;
mod numerals;
mod read;
mod tour;

pub use double::Doubling;
pub use history::{HISTORICAL, Historical};
pub use numerals::Numerals;
pub use tour::{Answer, NoTour, Place, Tour};
