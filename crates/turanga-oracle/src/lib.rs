//! For turanga's tests: the textbook count, and seeded random problems to compare it with.
//!
//! The count shares no code with the product. It keeps a `BigUint` on every square, and knows nothing of symmetry,
//! colour, cones or moduli.

mod check;
mod count;
mod plane;
mod problem;
mod random;
mod random_plane;
mod rook;

pub use check::{Trial, assert_any_length, assert_counts, assert_lattice, assert_map};
pub use count::{Finish, LatticeCase, Site, Space, Test};
pub use plane::{Case, Ground, KNIGHT, Place, Stop, leaper};
pub use rook::rook_returns;
