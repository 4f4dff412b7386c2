//! What is left to do on a few cells after a kernel has treated them all alike: holes, ghosts and the read-out.

use std::ops::Range;

use turanga_core::{Point, Stencil};

use crate::layout::{Layout, columns_read};

/// The chores of one plane.
pub struct Chores {
    /// Cells to set to zero.
    pub holes: ByRow<()>,
    /// Cells to copy, each with the cell in the margin that it is copied to.
    pub ghosts: ByRow<u32>,
    /// Cells to add to the step's sum, each with its weight.
    pub read_out: ByRow<u32>,
}

impl Chores {
    /// For the planes of even and odd steps.
    pub fn new(stencil: &Stencil, layout: &Layout) -> [Self; 2] {
        let region = stencil.region();
        let holes: Vec<_> = match stencil.has_holes() {
            true => region.squares().filter(|&square| stencil.is_hole(square)).map(|hole| (hole, ())).collect(),
            false => Vec::new(),
        };
        let mut ghosts = Vec::new();
        let reach = stencil.reach();
        for row in layout.rows.clone() {
            let read = columns_read(stencil, reach, row);
            let held = Some(region.columns(row)).filter(|held| region.rows().contains(&row) && !held.is_empty());
            let held = held.unwrap_or(read.end..read.end);
            let margin = (read.start..held.start).chain(held.end..read.end).map(|column| Point::new(row, column));
            ghosts.extend(margin.filter_map(|ghost| Some((stencil.source(ghost)?, layout.cell(ghost) as u32))));
        }
        ghosts.sort_unstable();
        let read_out = stencil.read_out();
        [0, 1].map(|step| {
            let is_live = |square| stencil.colouring().is_live(step, square);
            Self {
                holes: ByRow::new(layout, &holes, is_live),
                ghosts: ByRow::new(layout, &ghosts, is_live),
                read_out: ByRow::new(layout, &read_out, is_live),
            }
        })
    }
}

/// Cells with something attached to each, in order, and quick to find by row.
pub struct ByRow<T> {
    entries: Vec<(u32, T)>,
    /// Where each of the layout's rows begins in `entries`, and where the last one ends.
    starts: Vec<u32>,
}

impl<T: Copy> ByRow<T> {
    fn new(layout: &Layout, sorted: &[(Point, T)], keep: impl Fn(Point) -> bool) -> Self {
        let mut rest = sorted.iter().filter(|&&(square, _)| keep(square)).peekable();
        let (mut entries, mut starts) = (Vec::new(), vec![0]);
        for row in layout.rows.clone() {
            while let Some(&(square, value)) = rest.next_if(|(square, _)| square.row == row) {
                entries.push((layout.cell(square) as u32, value));
            }
            starts.push(entries.len() as u32);
        }
        Self { entries, starts }
    }

    /// The entries for `cells`, which lie in the layout's row number `row`.
    #[inline(always)]
    pub fn among(&self, row: usize, cells: &Range<usize>) -> &[(u32, T)] {
        let entries = &self.entries[self.starts[row] as usize..self.starts[row + 1] as usize];
        let (Some(first), Some(last)) = (entries.first(), entries.last()) else { return entries };
        let (first, last) = (first.0 as usize, last.0 as usize);
        // Most rows have chores at one end only, and a run holds all of them or none.
        if last < cells.start || cells.end <= first {
            &[]
        } else if cells.start <= first && last < cells.end {
            entries
        } else {
            let before = |cell: usize| entries.partition_point(|entry| (entry.0 as usize) < cell);
            &entries[before(cells.start)..before(cells.end)]
        }
    }
}
