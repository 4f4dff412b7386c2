//! Internal to turanga: pictures. Its API may change in any release; use the `turanga` crate instead.
//!
//! Plain data goes in, and SVG, DOT or PNG comes out. This crate knows nothing of pieces, engines or files.
//!
//! | Picture | Drawn by |
//! |---|---|
//! | A board coloured by class | [`colouring_svg`] |
//! | The transitions between classes, alone or beside their board | [`ClassGraph`] |
//! | The count on every square | [`HeatMap`] |
//! | Lines against two axes | [`Chart`] |
//!
//! Every picture has an opaque background, and a caller's text never becomes markup.
//!
//! ```
//! use turanga_draw::{Cell, Grid, HeatMap, Scale};
//!
//! let cells = Grid::new(1, 3, vec![Cell::Count { log10: 1234.5 }, Cell::Zero, Cell::Hole])?;
//! let map = HeatMap { title: "Walks", cells: &cells, labels: None, origin: (0, 0), scale: Scale::Linear };
//! assert!(map.svg()?.contains("3.2e1234"));
//! # Ok::<(), turanga_draw::Error>(())
//! ```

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
pub use classes::{ClassGraph, MAX_SVG_CLASSES, MAX_SVG_TRANSITIONS, Transition, colouring_svg};
pub use colour::{Rgb, class_colour};
pub use error::Error;
pub use grid::Grid;
pub use heat_map::{Cell, HeatMap};
pub use mosaic::MAX_LABELLED_SIDE;
pub use scale::Scale;
