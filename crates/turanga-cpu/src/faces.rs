//! Steps that add more than their terms, and so take a whole plane at a time: those of a projection's faces, and those
//! of a piece that slides.

use bytemuck::cast;
use turanga_core::Result;
use turanga_core::stencil::Passage;

use crate::WORDS;
use crate::kernels::{Kernel, Piece, Settle, Work};
use crate::marks::{Found, Marked, Passed};
use crate::numbers::Numbers;
use crate::planes::{Plane, Slice};
use crate::program::Turn;
use crate::slides::slide;
use crate::tiling::whole;

impl Turn<'_> {
    /// Begins a step on a face: each cell gets the sum of its terms.
    pub fn sum_terms(&self, face: usize, step: u64, planes: &mut [Plane]) {
        let Self { program, block, numbers, .. } = self;
        let (instructions, width) = (program.options.instructions, numbers.width());
        let (layer, plane) = (block.layer(face, step as i64), block.plane(face, step as i64));
        let pieces = &whole(&layer.runs);
        let mut planes = Vec::from_iter(planes.iter_mut().map(Plane::slice));
        let mut next = std::mem::take(&mut planes[plane]);

        let work = Work { pieces, sources: &layer.sources, width, next: next.reborrow(), planes: &planes, plane };
        program.kernel(face, numbers).run(instructions, numbers.rule(program.stencil.shift(step), None), work);
        if let Some(lines) = program.stencil.lines() {
            let now = &*planes[block.plane(face, step as i64 - 1)].words;
            slide(instructions, numbers, lines, &layer.runs, now, next.words);
        }
    }

    /// Reduces or carries what a face has passed on at a step, and adds it to the later faces. `carries` has a word for
    /// each passage, and `planes` the planes of every face after the board.
    pub fn pass_on(&self, face: usize, step: u64, mut passed: Passed, planes: &mut [Vec<Plane>], carries: &mut [u16]) {
        if passed.passages.is_empty() {
            return;
        }
        let mut own = Vec::from_iter(passed.passages.iter().filter_map(|&index| carries.get(index as usize).copied()));
        let all = [Piece { run: 0, skip: 0, cell: 0, len: passed.passages.len() as u32 }];
        self.settle(&all, Slice { first_cell: 0, words: &mut passed.words }, &mut own);
        passed.passages.iter().zip(own).for_each(|(&index, word)| carries[index as usize] = word);

        let planes = (1..).zip(planes).map(|(face, planes)| planes[self.block.plane(face, step as i64)].words());
        let mut gains =
            Gains { passages: &self.block.layer(face, step as i64).passages, passed, planes: planes.collect() };
        match self.numbers {
            Numbers::Narrow(modulus) => gains.add(|[sum], [value], weight| match weight {
                1 => [(sum + value).min((sum + value).wrapping_sub(modulus))],
                _ => [((u64::from(sum) + weight * u64::from(value)) % u64::from(modulus)) as u32],
            }),
            Numbers::Wide(modulus) => gains.add_lanes::<2>(|sum, value, weight| {
                ((u128::from(sum) + u128::from(weight) * u128::from(value)) % u128::from(modulus)) as u64
            }),
            _ if self.numbers.lanes() == 1 => gains.add_lanes::<2>(add_times),
            _ => gains.add_lanes::<WORDS>(add_times),
        }
    }

    /// Ends a step on a face, whose cells have gained all that they do.
    pub fn finish_step(&self, face: usize, step: u64, planes: &mut [Plane], carries: &mut [u16]) -> Result<Found> {
        let (layer, mut found) = (self.block.layer(face, step as i64), Found::default());
        let (pieces, mut plane) = (&whole(&layer.runs), planes[self.block.plane(face, step as i64)].slice());
        self.settle(pieces, plane.reborrow(), carries);
        let marked = Marked { layer, pieces, plane, has_copies: true };
        marked.update(self.program.options.instructions, &self.numbers, &mut found);
        self.report(pieces.iter().map(|piece| piece.len as usize).sum()).map(|()| found)
    }

    fn settle(&self, pieces: &[Piece], next: Slice<'_>, carries: &mut [u16]) {
        let work = Work { pieces, sources: &[], width: self.numbers.width(), next, planes: &[], plane: 0 };
        Settle.run(self.program.options.instructions, self.numbers.rule(0, Some(carries)), work);
    }
}

/// What the later faces gain from one, at one step.
struct Gains<'a> {
    passages: &'a [Passage],
    passed: Passed,
    /// That of each face after the board.
    planes: Vec<&'a mut [u32]>,
}

impl Gains<'_> {
    /// `add` gives a cell plus a value times a weight.
    fn add<const WIDTH: usize>(&mut self, add: impl Fn([u32; WIDTH], [u32; WIDTH], u64) -> [u32; WIDTH]) {
        for (&index, &value) in self.passed.passages.iter().zip(self.passed.words.as_chunks().0) {
            let Passage { face, cell, weight } = self.passages[index as usize];
            let cell = &mut self.planes[face as usize - 1].as_chunks_mut().0[cell as usize];
            *cell = add(*cell, value, weight.into());
        }
    }

    /// Adds the passed values to their faces, by calling `add` on each 64-bit lane.
    fn add_lanes<const WIDTH: usize>(&mut self, add: impl Fn(u64, u64, u64) -> u64) {
        self.add::<WIDTH>(|mut sums, values, weight| {
            for (sum, &value) in sums.as_chunks_mut::<2>().0.iter_mut().zip(values.as_chunks::<2>().0) {
                *sum = cast(add(cast(*sum), cast(value), weight));
            }
            sums
        });
    }
}

fn add_times(sum: u64, value: u64, weight: u64) -> u64 {
    sum.wrapping_add(value.wrapping_mul(weight))
}
