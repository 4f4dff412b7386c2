//! Cutting one side of a board into the sides of blocks.

use std::ops::Range;

/// A side in parts: the core, which holds the start, and the lengths on either side, each leading away from it.
pub struct Cuts {
    pub core: Range<usize>,
    pub before: Vec<usize>,
    pub after: Vec<usize>,
}

impl Cuts {
    /// Cuts a side of `length` around the position `start`, on a board whose other side is `breadth`.
    ///
    /// Outer parts are even, so that their blocks have as many squares of each colour. Four rows are the exception:
    /// their blocks are toured in two halves.
    pub fn new(length: usize, breadth: usize, start: usize) -> Self {
        // What lies beside the core is a multiple of `stretch`, and its first part takes up the remainder.
        let (least_core, part, stretch) = match breadth {
            3 => (9, 4, 4),
            4 => (5, 3, 3),
            _ => (5, 6, 2),
        };
        let can_cut = |rest: usize| rest == 0 || rest >= part && rest.is_multiple_of(stretch);
        let mut cores = (least_core..length)
            .flat_map(|size| (start.saturating_sub(size - 1)..=start.min(length - size)).map(move |at| at..at + size));
        let core = cores.find(|core| can_cut(core.start) && can_cut(length - core.end)).unwrap_or(0..length);
        let cut = |rest: usize| (0..rest / part).map(|index| part + if index == 0 { rest % part } else { 0 }).collect();
        Self { before: cut(core.start), after: cut(length - core.end), core }
    }
}
