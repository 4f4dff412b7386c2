//! The shapes that a stencil is made of.

pub mod colouring;
pub mod fold;
pub mod octagon;
pub mod point;
pub mod terrain;
pub mod window;
pub mod zone;
