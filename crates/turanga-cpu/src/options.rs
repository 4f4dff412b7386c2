//! How to run.

use crate::instructions::Instructions;
use crate::tiling::Tiling;

/// What the lanes of a vector of residues hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// One square, modulo eight numbers. The faster way, if there are that many.
    Moduli,
    /// Neighbouring squares, modulo one number. It takes an eighth of the memory, or less.
    Squares,
}

/// How to run. The default is the fastest way, in any amount of memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The vector instructions.
    pub instructions: Instructions,
    /// The most bytes for boards, over all threads.
    pub memory: Option<u64>,
    /// Overrides the choice by the number of moduli and the memory.
    pub lanes: Option<Lanes>,
    /// Overrides the choice by the stencil.
    pub tiling: Option<Tiling>,
    /// Overrides the choice of how many bands a board is cut into.
    pub bands: Option<usize>,
}
