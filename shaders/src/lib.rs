//! The WGSL kernels of the GPU engine. Internal to turanga: use the `turanga` crate.
//!
//! A shader is [`COMMON`], one [`arithmetic`] and one of the [`kernels`], behind the constants and the straight-line
//! functions that the engine writes from the stencil. Each file says at its top what it needs from there.

/// The bindings, the geometry of a board and the accumulators of sums and work.
pub const COMMON: &str =
    concat!(include_str!("bindings.wgsl"), include_str!("board.wgsl"), include_str!("accumulators.wgsl"));

/// Defines `gather` by a loop over the board's moves.
pub const MOVE_TABLE: &str = include_str!("move_table.wgsl");

/// Each defines `WORDS`, the words in a value, and `add` and `reduce` on packs.
/// A sum of up to eight reduced packs may be reduced.
pub mod arithmetic {
    /// For moduli from 2^28 - 2^24 to 2^28.
    pub const LAZY: &str = include_str!("arithmetic/lazy.wgsl");
    /// For moduli below 2^31.
    pub const NARROW: &str = include_str!("arithmetic/narrow.wgsl");
    /// For moduli below 2^63.
    pub const WIDE: &str = include_str!("arithmetic/wide.wgsl");
}

/// The entry point of each is `main`.
pub mod kernels {
    /// Writes the values of step 0.
    pub const INITIAL: &str = include_str!("kernels/initial.wgsl");
    /// Advances any stencil by one step.
    pub const STEP: &str = include_str!("kernels/step.wgsl");
    /// Advances a small board by many steps, in workgroup memory.
    pub const RESIDENT: &str = include_str!("kernels/resident.wgsl");
    /// Advances a strip by several steps, in registers. It needs an [`exchange`](crate::exchange).
    pub const STRIP: &str = include_str!("kernels/strip.wgsl");
}

/// How the lanes of a strip see each other's packs. Each defines `share`, `neighbour` and the strip's entry point.
pub mod exchange {
    /// By shuffles, where a workgroup is one subgroup.
    pub const SUBGROUP: &str = include_str!("exchange/subgroup.wgsl");
    /// Through workgroup memory.
    pub const WORKGROUP: &str = include_str!("exchange/workgroup.wgsl");
}
