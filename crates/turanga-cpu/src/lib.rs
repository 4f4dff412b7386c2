//! The vector CPU engine. Internal to turanga: use the `turanga` crate.
//!
//! A square is one cache line: eight moduli, one to a 64-bit lane. Each thread takes a group of eight through the
//! whole run, so threads share nothing but the [`layout`]. With a modulus or two, or too little memory for eight, the
//! lanes run across neighbouring squares instead.

mod arithmetic;
mod boundary;
mod cost;
mod engine;
mod instructions;
mod kernels;
mod layout;
mod run;
mod tiling;
mod totals;

pub use engine::{CpuEngine, Lanes, Options};
pub use instructions::Instructions;
pub use tiling::Tiling;

/// The 64-bit words in a vector. Narrower instruction sets use several registers for one.
const LANES: usize = 8;
