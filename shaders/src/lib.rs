//! The WGSL kernels of the GPU engine. Internal to turanga: use the `turanga` crate.
//!
//! A shader is [`COMMON`], one [`arithmetic`] and one of the [`kernels`], behind the constants and the straight-line
//! functions that the engine writes from the stencil. Each file says at its top what it needs from there.

/// The bindings, the geometry of a board and the accumulators of sums and work.
pub const COMMON: &str =
    concat!(include_str!("bindings.wgsl"), include_str!("board.wgsl"), include_str!("accumulators.wgsl"));

/// Reads through mirrors and joins, for the step and resident kernels.
pub const FOLD: &str = include_str!("fold.wgsl");

/// Defines `gather` by a loop over the board's moves.
pub const MOVE_TABLE: &str = include_str!("move_table.wgsl");

/// The kernels for any stencil. A shader is one [`arithmetic`], [`COMMON`](lattice::COMMON) and one of the others.
pub mod lattice {
    /// The bindings, the entry point, and the totals of sums and work.
    pub const COMMON: &str = concat!(include_str!("lattice/bindings.wgsl"), include_str!("lattice/main.wgsl"));
    /// Does any one operation, with a loop over the terms of a step.
    pub const LOOPED: &str = include_str!("lattice/looped.wgsl");
    /// Takes a step whose terms are written out.
    pub const UNROLLED: &str = include_str!("lattice/unrolled.wgsl");
}

/// Each defines `WORDS`, the words in a value; `add`, `reduce`, `negated`, `multiple` and `small_multiple` on packs;
/// and `Shift`, `prepare_shift` and `negated_multiple`. A sum of up to ten reduced packs may be reduced, and a negated
/// multiple counts as two. Each needs `modulus`, a pack that holds the modulus of each value.
pub mod arithmetic {
    /// For moduli from 2^28 - 2^23 to 2^28.
    pub const LAZY: &str = include_str!("arithmetic/lazy.wgsl");
    /// For moduli below 2^31.
    pub const NARROW: &str = concat!(include_str!("arithmetic/narrow.wgsl"), include_str!("arithmetic/doubling.wgsl"));
    /// For moduli below 2^63.
    pub const WIDE: &str = concat!(include_str!("arithmetic/wide.wgsl"), include_str!("arithmetic/doubling.wgsl"));
}

/// The entry point of each is `main`.
pub mod kernels {
    /// Writes the values of step 0.
    pub const INITIAL: &str = include_str!("kernels/initial.wgsl");
    /// Advances any stencil by one step.
    pub const STEP: &str = include_str!("kernels/step.wgsl");
    /// Advances a small board by many steps, in workgroup memory.
    pub const RESIDENT: &str = include_str!("kernels/resident.wgsl");
    /// Fills the margin that the strip kernel reads.
    pub const MARGIN: &str = include_str!("kernels/margin.wgsl");
    /// Advances a strip by several steps, in registers. It needs an [`exchange`](crate::exchange).
    pub const STRIP: &str = include_str!("kernels/strip.wgsl");
}

/// How the lanes of a strip see each other's words. Each defines `share`, `await_neighbours`, `neighbour` and `main`.
pub mod exchange {
    /// By shuffles, where a strip lies within one subgroup.
    pub const SUBGROUP: &str = include_str!("exchange/subgroup.wgsl");
    /// Through workgroup memory.
    pub const WORKGROUP: &str = include_str!("exchange/workgroup.wgsl");
}
