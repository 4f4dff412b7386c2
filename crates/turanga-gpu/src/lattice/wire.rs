//! The structs of `lattice/bindings.wgsl` and the constants of `lattice/looped.wgsl`, which document them.

use bytemuck::{Pod, Zeroable};

pub const LANES: u32 = 128;
/// The bindings that the cells of a block can take.
pub const PAGES: usize = 3;
/// The most cells in an item that lanes share.
pub const SPAN_CELLS: u32 = 256;
/// The most terms in a task. A lane then takes 32 cells, with up to 31 iterations for each term, and so stays within
/// `MAX_ITERATIONS`.
pub const MAX_TERMS: usize = 48;
pub const EXIT: u32 = 1 << 31;
/// The accumulators of one group's read-out.
pub const GROUP_SUMS: usize = 4;

/// In the order in which a step takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operation {
    Clear,
    Move,
    Step,
    SumLine,
    Slide,
    Gain,
    Mark,
    Sum,
}

impl Operation {
    pub const ALL: [Self; 8] =
        [Self::Clear, Self::Move, Self::Step, Self::SumLine, Self::Slide, Self::Gain, Self::Mark, Self::Sum];

    /// Eight lanes share adjacent cells, so that they read whole lines of the cache together.
    pub fn item_lanes(self) -> u32 {
        if matches!(self, Self::SumLine | Self::Gain | Self::Mark) { 1 } else { 8 }
    }

    pub fn items_of_workgroup(self) -> u32 {
        LANES / self.item_lanes()
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Task {
    pub first_item: u32,
    pub items: u32,
    pub item_words: u32,
    pub groups: u32,
    pub origin: u32,
    pub group_cells: u32,
    pub first_word: u32,
    pub first_group: u32,
    pub plane: u32,
    pub source: u32,
    pub stride: u32,
    pub table: u32,
    pub first_term: u32,
    pub terms: u32,
    pub shift: u32,
    pub result: u32,
}
