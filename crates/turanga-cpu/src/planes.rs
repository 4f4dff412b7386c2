//! The memory of one group.

use turanga_core::text::format_bytes;
use turanga_core::{Error, Remedy, Result, Stencil, error};

use crate::LANES;
use crate::layout::{Layout, Tile, columns_read};
use crate::tiling::Listed;

/// The planes of even and odd steps.
pub struct Planes {
    words: Vec<u64>,
    pub listed: Listed,
}

impl Planes {
    /// The bytes for cells of `width` words. Pages that no square lies in are never touched.
    pub fn bytes(layout: &Layout, width: usize) -> f64 {
        layout.cells() as f64 * (2 * width * size_of::<u64>()) as f64
    }

    pub fn new(layout: &Layout, width: usize) -> Result<Self> {
        Ok(Self { words: zeros(2 * layout.cells() as usize * width + LANES)?, listed: Listed::default() })
    }

    /// Each begins on a cache line.
    pub fn split(&mut self) -> ([&mut [u64]; 2], &mut Listed) {
        let length = (self.words.len() - LANES) / 2;
        let start = self.words.as_ptr().align_offset(LANES * size_of::<u64>()).min(LANES);
        (self.words[start..][..2 * length].split_at_mut(length).into(), &mut self.listed)
    }

    /// Fresh memory is cleared too: a page that is read before it is written faults twice, and stalls every thread.
    pub fn clear(&mut self, stencil: &Stencil, layout: &Layout, width: usize) {
        let reach = stencil.reach();
        for (step, plane) in (0..).zip(self.split().0) {
            let spans = &layout.spans(step, layout.rows.clone(), |row| columns_read(stencil, reach, row));
            for cells in
                layout.runs(&Tile { step, spans, rows: layout.rows.clone(), columns: layout.columns.clone() }, 0)
            {
                plane[cells.start * width..cells.end * width].fill(0);
            }
        }
    }
}

/// Zeros whose pages are not touched, or an error if the system has no room.
pub fn zeros<T: bytemuck::Zeroable>(length: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(length).map_err(|()| -> Error {
        let size = format_bytes(length as f64 * size_of::<T>() as f64);
        error!(TooLarge, "the system refused {size} of memory; set a lower limit on it")
            .with_remedies([Remedy::Smaller])
    })
}
