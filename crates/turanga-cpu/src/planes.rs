//! The memory of one group at one step.

use std::ops::Range;

use turanga_core::text::format_bytes;
use turanga_core::{Error, Remedy, Result, Stencil, error};

use crate::layout::{Layout, Tile, columns_read};

/// The words of a page of memory.
const PAGE: usize = 512;

/// The cells of even steps, or of odd ones.
pub struct Plane {
    words: Vec<u64>,
    cells: Range<usize>,
}

impl Plane {
    /// The bytes for cells of `width` words. Pages that no square lies in are never touched.
    pub fn bytes(layout: &Layout, width: usize) -> f64 {
        layout.cells() as f64 * (width * size_of::<u64>()) as f64
    }

    /// For steps of the parity of `step`. The two kinds begin half a page apart, since a load waits for a recent store
    /// to the same place in any page.
    pub fn new(layout: &Layout, width: usize, step: u64) -> Result<Self> {
        let length = layout.cells() as usize * width;
        let words: Vec<u64> = zeros(length + PAGE)?;
        let start =
            words.as_ptr().align_offset(PAGE * size_of::<u64>()).wrapping_add(step as usize % 2 * PAGE / 2) % PAGE;
        Ok(Self { words, cells: start..start + length })
    }

    /// They begin on a cache line.
    pub fn words(&mut self) -> &mut [u64] {
        &mut self.words[self.cells.clone()]
    }

    /// Readies it for steps of the parity of `step`. Fresh memory is cleared too: a page that is read before it is
    /// written faults twice, and stalls every thread.
    pub fn clear(&mut self, stencil: &Stencil, layout: &Layout, width: usize, step: u64) {
        let reach = stencil.reach();
        self.zero(layout, width, step, |row| columns_read(stencil, reach, row));
    }

    /// The same, but for the squares that `step` will write without reading them.
    pub fn clear_around(&mut self, stencil: &Stencil, layout: &Layout, width: usize, step: u64) {
        let (reach, live) = (stencil.reach(), stencil.live(step, 0));
        let sides = |row| match (columns_read(stencil, reach, row), live.columns(row)) {
            (read, live_span) if live_span.is_empty() || !live.rows().contains(&row) => [read, 0..0],
            (read, live_span) => [read.start..live_span.start, live_span.end..read.end],
        };
        (0..2).for_each(|side| self.zero(layout, width, step, |row| sides(row)[side].clone()));
    }

    fn zero(&mut self, layout: &Layout, width: usize, step: u64, columns: impl Fn(i64) -> Range<i64>) {
        let (words, spans) = (self.words(), &layout.spans(step, layout.rows.clone(), columns));
        for cells in layout.runs(&Tile { step, spans, rows: layout.rows.clone(), columns: layout.columns.clone() }, 0) {
            words[cells.start * width..cells.end * width].fill(0);
        }
    }
}

/// Zeros whose pages are not touched, or an error if the system has no room.
pub fn zeros<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| refused(length as f64 * size_of::<T>() as f64))
}

pub fn refused(bytes: f64) -> Error {
    error!(TooLarge, "the system refused {} of memory; set a lower limit on it", format_bytes(bytes))
        .with_remedies([Remedy::Smaller])
}
