//! Pictures of the classes of squares that move on alike.

mod diagram;
mod dot;
mod graph;
mod layers;

pub use dot::write_dot;
pub use graph::{ClassGraph, MAX_SVG_CLASSES, MAX_SVG_TRANSITIONS};
