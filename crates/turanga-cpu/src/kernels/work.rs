//! What a kernel is given.

use fearless_simd::Simd;

use crate::arithmetic::Arithmetic;
use crate::planes::Slice;

/// Some adjacent cells of one run of a layer.
#[derive(Clone, Copy)]
pub struct Piece {
    pub run: u32,
    /// The cells of the run before it.
    pub skip: u32,
    pub cell: u32,
    pub len: u32,
}

/// Some cells of the plane of a step, to be computed.
pub struct Work<'a, 'b> {
    pub pieces: &'a [Piece],
    /// Those of the layer.
    pub sources: &'a [u32],
    /// The words of a cell.
    pub width: usize,
    pub next: Slice<'a>,
    /// All the planes, among which the step's own is left empty.
    pub planes: &'a [Slice<'b>],
    /// Its place among them.
    pub plane: usize,
}

impl<'a, 'b> Work<'a, 'b> {
    /// The plane of so many steps before.
    #[inline(always)]
    pub fn earlier(&self, lag: usize) -> &'a Slice<'b> {
        &self.planes[if lag <= self.plane { self.plane - lag } else { self.plane + self.planes.len() - lag }]
    }
}

pub trait Sums: Send + Sync {
    /// Without terms, it only finishes the values that the cells have.
    const HAS_TERMS: bool = true;
    const TAKES_ONE_LANE: bool = true;

    fn advance<S: Simd, A: Arithmetic<S>>(&self, simd: S, arithmetic: A, work: Work<'_, '_>);
}
