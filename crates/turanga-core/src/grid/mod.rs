//! A plane stencil on a rectangle or a mask, in the terms of the GPU's tuned kernels: one fold by mirrors, colours by
//! parity, and cones that are octagons.

mod build;
mod colouring;
mod cones;
mod fold;
mod lowered;
mod moves;
mod octagon;
mod rule;
mod window;
mod zone;

pub(crate) use build::{Reading, Walks, cheapest, mirrors};
pub use colouring::Colouring;
pub use fold::{Axis, Fold};
pub use lowered::Lowered;
pub(crate) use rule::Goal;
pub use rule::{Grid, Initial, Output};
pub use zone::Zone;
