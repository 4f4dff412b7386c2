//! Pictures of the classes of squares that move on alike.

mod colouring;
mod diagram;
mod dot;
mod graph;
mod layers;

pub use colouring::colouring_svg;
pub use graph::{ClassGraph, MAX_SVG_CLASSES, MAX_SVG_TRANSITIONS, Transition};
