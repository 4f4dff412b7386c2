//! Boards, pieces, symmetry and stencils. Internal to turanga: use the `turanga` crate.
//!
//! A [`Problem`] says what to count, and holds it as a [`Model`]. [`Parts`] reduces that to a weighted sum of stencils,
//! and an [`Engine`] maps each [`Stencil`] and some moduli to residues. Nothing here does I/O.

pub mod checkpoint;
mod classes;
mod describe;
mod engine;
mod error;
pub mod grid;
pub mod lattice;
mod migration;
mod model;
mod point;
mod reduce;
pub mod search;
pub mod stencil;
pub mod task;
pub mod text;

pub use classes::{ClassBudget, Classes, Tally, Transition, find_classes};
pub use describe::board::{Board, Wrap};
pub use describe::board_list::BoardList;
pub use describe::condition::Condition;
pub use describe::coordinates::Coordinates;
pub use describe::end::End;
pub use describe::facts::Facts;
pub use describe::finite::{FiniteBoard, Place};
pub use describe::job::Job;
pub use describe::piece::Piece;
pub use describe::problem::{Problem, ProblemBuilder};
pub use describe::request::{Listing, Request};
pub use describe::square::{Square, Start};
pub use describe::steps::{Steps, StepsRule};
pub use engine::{Batch, Bits, Engine, MODULUS_LIMIT, Monitor, Price, Provenance, Residues};
pub use error::{Error, ErrorKind, Remedy, Result, Subject};
pub use migration::Unlisted;
pub use model::{Model, Target};
pub use point::Point;
pub use reduce::{Part, Parts};
pub use stencil::Stencil;
pub use task::Task;
