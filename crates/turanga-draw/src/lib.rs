//! Internal to turanga: pictures. Its API may change in any release; use the `turanga` crate instead.
//!
//! Plain data goes in, and SVG, DOT or PNG comes out. This crate knows nothing of pieces, engines or files.
//!
//! | Picture | Drawn by |
//! |---|---|
//! | A board's classes, and the transitions between them | [`ClassGraph`], [`write_dot`] |
//! | A tour, or a verse | [`tour::TourPicture`], [`verse::VersePage`] |
//! | The count on every square | [`HeatMap`] |
//! | Lines against two axes | [`Chart`] |
//!
//! Every picture has an opaque background, and a caller's text never becomes markup.

mod chart;
mod classes;
mod colour;
mod error;
mod geometry;
mod grid;
mod heading;
mod heat_map;
mod mosaic;
mod scale;
mod surface;
mod text;
pub mod tour;
pub mod verse;

pub use chart::{Axis, Chart, Marker, Sample, Series};
pub use classes::{ClassGraph, write_dot};
pub use colour::{Rgb, class_colour};
pub use error::{Error, MAX_DRAWN_CLASSES, MAX_DRAWN_TRANSITIONS};
pub use grid::Grid;
pub use heat_map::{Cell, HeatMap};
pub use scale::Scale;
