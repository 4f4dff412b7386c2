//! The words in which users describe a problem. The `turanga` crate re-exports these types, so whatever is `pub`
//! on them is public API; what the other crates need beyond that is on [`facts::Facts`].

pub mod board;
pub mod board_list;
pub mod condition;
pub mod coordinates;
pub mod end;
mod expression;
pub mod facts;
pub mod finite;
pub mod job;
pub mod mask;
pub mod piece;
pub mod problem;
pub mod request;
pub mod square;
mod step_set;
pub mod steps;
