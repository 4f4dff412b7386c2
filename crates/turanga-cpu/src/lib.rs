//! The vector CPU engine. Internal to turanga: use the `turanga` crate.
//!
//! A square is one cache line of eight 64-bit lanes: eight moduli, or eight limbs of an exact number. A *group* is a
//! board of such squares, and one program advances them all. With a modulus or two, or too little memory for
//! eight, the lanes run across neighbouring squares instead. Threads share the groups, and bands of each.

mod arithmetic;
mod bands;
mod boundary;
mod cost;
mod engine;
mod instructions;
mod kernels;
mod lattice;
mod layout;
mod limbs;
mod planes;
mod program;
mod radix;
mod reduction;
mod residues;
mod tiling;
mod totals;

pub use engine::{CpuEngine, Lanes, Options};
pub use instructions::Instructions;
pub use tiling::Tiling;

/// The 64-bit words in a vector. Narrower instruction sets use several registers for one.
const LANES: usize = 8;
