//! A layer, readied for the kernel.

use std::ops::Range;

use turanga_core::lattice::{Layer, Run};

/// One addition of a sum in Horner's form: the weights' bits, from the highest, take the place of multiplications.
#[derive(Clone, Copy)]
pub struct Addend {
    pub lag: usize,
    pub offset: isize,
    /// How often the sum is doubled after it.
    pub doublings: u32,
}

pub struct Step {
    pub layer: Layer,
    pub addends: Vec<Addend>,
    /// The farthest that a term reads from its cell.
    pub term_reach: usize,
    /// The same for a copy.
    pub copy_reach: usize,
    /// The number of computed cells.
    pub cells: usize,
}

impl Step {
    pub fn new(layer: Layer) -> Self {
        let mut addends = Vec::<Addend>::new();
        for bit in (0..u16::BITS).rev() {
            addends.last_mut().into_iter().for_each(|last| last.doublings += 1);
            let terms = layer.terms.iter().filter(|term| term.weight >> bit & 1 == 1);
            addends.extend(terms.map(|term| Addend { lag: term.lag, offset: term.offset, doublings: 0 }));
        }
        // Cell 0 is zero at all times.
        let copies = layer.copies.iter().filter(|[_, source]| *source != 0);
        Self {
            addends,
            term_reach: layer.terms.iter().map(|term| term.offset.unsigned_abs()).max().unwrap_or(0),
            copy_reach: copies.map(|[target, source]| target.abs_diff(*source) as usize).max().unwrap_or(0),
            cells: layer.computed.iter().map(|run| run.len()).sum(),
            layer,
        }
    }
}

/// The items of an ascending list whose runs meet a window.
#[inline(always)]
pub fn within<'a, T>(items: &'a [T], run: impl Fn(&T) -> &Run, window: &Range<usize>) -> &'a [T] {
    let items = &items[items.partition_point(|item| run(item).end as usize <= window.start)..];
    &items[..items.partition_point(|item| (run(item).start as usize) < window.end)]
}

/// The part of such a run that is in the window, counted from the window's start.
#[inline(always)]
pub fn clamped(run: &Run, window: &Range<usize>) -> Range<usize> {
    (run.start as usize).saturating_sub(window.start)..window.end.min(run.end as usize) - window.start
}
