//! The vector CPU engine. Internal to turanga: use the `turanga` crate.
//!
//! A cell holds one residue, or one cache line of eight 64-bit lanes: eight moduli, or eight limbs of an exact number.
//! Either way a run of cells is a run of words, and the vectors go along it. A *group* is the planes of such cells
//! for one stencil. Threads share the groups, and bands of each.

mod arithmetic;
mod bands;
mod cost;
mod engine;
mod faces;
mod group;
mod growth;
mod instructions;
mod kernels;
mod limbs;
mod marks;
mod memory;
mod numbers;
mod options;
mod planes;
mod program;
mod radix;
mod residues;
mod rounds;
mod slides;
mod tiling;

pub use engine::CpuEngine;
pub use instructions::Instructions;
pub use options::{Lanes, Options};
pub use tiling::Tiling;

/// The 64-bit lanes of a vector. Narrower instruction sets use several registers for one.
const LANES: usize = 8;
/// Its 32-bit words, in which planes are measured.
const WORDS: usize = 2 * LANES;
