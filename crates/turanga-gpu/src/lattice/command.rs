//! What the lattice kernel can do to spans of cells. `lattice/kernel.wgsl` describes each operation.

use std::ops::Range;

/// In the instructions of a sum, in place of the distance to a cell.
pub const DOUBLE: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub enum Command<'a> {
    Set {
        value: u32,
    },
    Gather {
        instructions: &'a [u32],
        is_continued: bool,
    },
    Copy,
    /// Into this place of each output.
    Sum {
        place: usize,
        clears: bool,
    },
    SumLine,
    /// The cells as they were lie this far away.
    Slide {
        distance: u32,
    },
    /// Each span's `first` is where its values begin in the batch's state.
    Upload,
    /// On to the end of each output.
    Fetch,
}

/// Cells of one modulus, and two numbers for the command.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: u32,
    pub length: u32,
    pub first: u32,
    pub second: u32,
}

impl Span {
    /// A run of the plane that begins at the cell `plane`.
    pub fn of(plane: u32, run: &Range<u32>) -> Self {
        Self { start: plane + run.start, length: run.end - run.start, first: 0, second: 0 }
    }
}

impl Command<'_> {
    /// The shader's `operation`, `first` and `second`, but for places in the lists and the results.
    pub fn code(self) -> [u32; 3] {
        match self {
            Self::Set { value } => [0, value, 0],
            Self::Gather { instructions, is_continued } => [1 + u32::from(is_continued), 0, instructions.len() as u32],
            Self::Copy => [3, 0, 0],
            Self::Sum { clears, .. } => [4, 0, clears.into()],
            Self::SumLine => [5, 0, 0],
            Self::Slide { distance } => [6, distance, 0],
            Self::Upload => [7, 0, 0],
            Self::Fetch => [8, 0, 0],
        }
    }

    /// What the shader counts as work for each word.
    pub fn cost(self) -> u64 {
        if let Self::Gather { instructions, .. } = self { 1 + instructions.len() as u64 } else { 1 }
    }

    /// A span in pieces of at most `longest` cells. A line stays whole.
    pub fn split(self, span: Span, longest: u32) -> impl Iterator<Item = Span> {
        let (longest, stride) = match self {
            Self::SumLine => (span.length.max(1), 0),
            Self::Copy | Self::Upload => (longest, 1),
            Self::Slide { .. } => (longest, span.second),
            _ => (longest, 0),
        };
        (0..span.length).step_by(longest as usize).map(move |done| Span {
            start: span.start + done,
            length: longest.min(span.length - done),
            first: span.first + done * stride,
            ..span
        })
    }
}
