//! Points, inequalities, symmetries and sublattices in up to four dimensions.

pub(crate) mod basis;
pub(crate) mod cone;
pub(crate) mod cosets;
mod half_space;
mod region;
pub(crate) mod simplex;
pub(crate) mod slab;
pub(crate) mod spans;
mod symmetry;
mod vector;

pub use cosets::Key;
pub(crate) use half_space::HalfSpace;
pub(crate) use region::{FAR, Region, tighten};
pub(crate) use symmetry::{Symmetries, Symmetry};
pub use vector::*;
