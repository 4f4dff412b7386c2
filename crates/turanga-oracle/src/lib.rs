//! For turanga's tests: the textbook count, and seeded random problems to compare it with.
//!
//! The count shares no code with the product. It keeps a `BigUint` on every square, and knows nothing of symmetry,
//! colour, cones or moduli.

mod check;
mod lattice;
mod lattice_check;
mod plain;
mod random;
mod rook;

pub use check::{assert_counts, assert_map, assert_segments};
pub use lattice::{Finish, LatticeCase, Site, Space, Test};
pub use lattice_check::{assert_any_length, assert_lattice, in_segments};
pub use plain::{Case, Ground, KNIGHT, Place, Stop, leaper};
pub use rook::rook_returns;
