//! The order of work: several steps on one tile while it is in the cache.
//!
//! A tile moves back along every axis by the longest move at each step. Every cell that it then reads is its own or
//! an earlier tile's, at the step before, and has not been overwritten: that takes a later step on the same cell,
//! which falls to this tile or a later one. A copy obeys the same rule as long as its mark is as near as it is.

use turanga_core::lattice::{Key, moved, points};
use turanga_core::stencil::{Cells, Face};

use crate::instructions::Instructions;
use crate::kernels::Piece;

/// What a tile may have of L1, for the rows that one row reads.
const FIRST_CACHE_BYTES: i64 = 28 << 10;
/// A row of a tile is never cut shorter, or it would not repay the work of starting it.
const LEAST_ROW_BYTES: i64 = 4096;
/// A tile of a solid board, in one plane. One that fitted L2 would be mostly surface.
const SOLID_BYTES: i64 = 2 << 20;

/// The size of a tile, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    /// Along each axis but the last.
    pub rows: i64,
    /// Along the last.
    pub columns: i64,
    /// The steps that it takes before the next tile has its turn.
    pub steps: u64,
}

impl Tiling {
    /// For a face whose keys span so much, with so many cells of `width` words. Both planes of a flat tile fit L2.
    pub(crate) fn choose(face: &Face, sides: Key, cells: usize, width: usize, instructions: Instructions) -> Self {
        let cell_bytes = (width * size_of::<u32>()) as i64;
        let room = if face.rank() > 2 { SOLID_BYTES } else { instructions.second_cache_bytes() / 4 } / cell_bytes;
        let steps = Self::steps(face);
        if cells as i64 <= room * 3 / 2 {
            return Self { rows: i64::MAX / 4, columns: i64::MAX / 4, steps };
        }
        let outer_axes = face.rank().saturating_sub(1);
        let row_bytes = if outer_axes > 1 { FIRST_CACHE_BYTES } else { FIRST_CACHE_BYTES / (2 * face.reach()[2] + 2) };
        let columns = (row_bytes.max(LEAST_ROW_BYTES) / cell_bytes).min(sides[3]);
        let rows = ((room / columns) as f64).powf(1.0 / outer_axes.max(1) as f64).round() as i64;
        // A board of few rows has room for longer ones.
        let all_rows: i64 = sides[..3].iter().map(|&side| side.min(rows)).product();
        Self { rows, columns: if columns == sides[3] { i64::MAX / 4 } else { columns.max(room / all_rows) }, steps }
    }

    /// The rows that a tile moves through should stay in L3 until the next row of tiles needs them.
    pub(crate) fn steps(face: &Face) -> u64 {
        (96 / face.reach().into_iter().fold(2, i64::max)).max(1) as u64
    }

    /// Visits the keys of each tile at each of so many steps, in an order that the planes allow.
    pub(crate) fn for_each<E>(
        self,
        [first, last]: [Key; 2],
        reach: Key,
        depth: usize,
        mut visit: impl FnMut(usize, [Key; 2]) -> Result<(), E>,
    ) -> Result<(), E> {
        let sides = [self.rows, self.rows, self.rows, self.columns].map(|side| side.max(1));
        let spread = moved(moved(last, -1, first), depth as i64 - 1, reach);
        for tile in points([[0; 4], std::array::from_fn(|entry| spread[entry].div_euclid(sides[entry]))]) {
            for step in 0..depth {
                let low: Key =
                    std::array::from_fn(|entry| first[entry] + tile[entry] * sides[entry] - step as i64 * reach[entry]);
                let high: Key = std::array::from_fn(|entry| last[entry].min(low[entry] + sides[entry] - 1));
                let low: Key = std::array::from_fn(|entry| first[entry].max(low[entry]));
                if (0..4).all(|entry| low[entry] <= high[entry]) {
                    visit(step, [low, high])?;
                }
            }
        }
        Ok(())
    }
}

/// Sets `pieces` to the parts of some runs that are in a box of keys, and gives their number of cells. `hint` is the run
/// to look at first, and moves to the first of them.
#[inline]
pub(crate) fn cut(runs: &Cells, [low, high]: [Key; 2], hint: &mut usize, pieces: &mut Vec<Piece>) -> usize {
    pieces.clear();
    let mut cells = 0;
    *hint = runs.search(low, *hint);
    let mut index = *hint;
    for slab in points([[low[0], low[1], 0, 0], [high[0], high[1], 0, 0]]) {
        index = runs.search([slab[0], slab[1], low[2], low[3]], index);
        let is_within = |key: Key| key[0] == slab[0] && key[1] == slab[1] && key[2] <= high[2];
        while let Some(run) = runs.0.get(index).filter(|run| is_within(run.key)) {
            let (start, end) = ((low[3] - run.key[3]).max(0), (high[3] + 1 - run.key[3]).min(run.len.into()));
            if start < end {
                pieces.push(Piece {
                    run: index as u32,
                    skip: start as u32,
                    cell: run.cell + start as u32,
                    len: (end - start) as u32,
                });
                cells += (end - start) as usize;
            }
            index += 1;
        }
    }
    cells
}

/// Each run as one piece.
pub(crate) fn whole(runs: &Cells) -> Vec<Piece> {
    (0..).zip(&runs.0).map(|(index, run)| Piece { run: index, skip: 0, cell: run.cell, len: run.len }).collect()
}
