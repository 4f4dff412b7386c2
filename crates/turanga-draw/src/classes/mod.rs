//! Pictures of the classes of squares that move on alike.

mod diagram;
mod dot;
mod graph;
mod layers;

pub use dot::write_dot;
pub use graph::ClassGraph;
