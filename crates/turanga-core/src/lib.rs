//! Boards, pieces, symmetry and stencils. Internal to turanga: use the `turanga` crate.
//!
//! A [`Problem`] says what to count. [`Stencils`] works out its geometry once, and an [`Engine`] maps each
//! [`Stencil`] and some moduli to residues. What the plane's geometry does not cover is in [`lattice`]. Nothing here does I/O.

mod classes;
mod describe;
mod engine;
mod error;
mod geometry;
pub mod lattice;
mod shortest;
mod stencil;
pub mod text;

pub use classes::{ClassBudget, Classes, Tally, Transition};
pub use describe::board::{Board, Wrap};
pub use describe::board_list::BoardList;
pub use describe::condition::Condition;
pub use describe::coordinates::Coordinates;
pub use describe::end_set::EndSet;
pub use describe::facts::Facts;
pub use describe::finite::{FiniteBoard, Place};
pub use describe::job::Job;
pub use describe::piece::Piece;
pub use describe::problem::{Problem, ProblemBuilder};
pub use describe::request::{Listing, Request};
pub use describe::square::{End, Square, Start};
pub use describe::steps::{Steps, StepsRule};
pub use engine::{Batch, Bits, Engine, LatticeEngine, LimbEngine, MODULUS_LIMIT, Monitor, Price, Provenance, Residues};
pub use error::{Error, ErrorKind, Remedy, Result, Subject};
pub use geometry::colouring::Colouring;
pub use geometry::fold::{Axis, Fold};
pub use geometry::point::Point;
pub use geometry::zone::Zone;
pub use shortest::{check_shortest, shortest_length};
pub use stencil::parts::{Part, Stencils};
pub use stencil::{Initial, Output, Stencil};
