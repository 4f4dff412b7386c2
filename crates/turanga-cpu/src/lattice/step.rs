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

/// A distance between cells, in a plane that is cut into slabs of one length.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    pub slabs: usize,
    /// Between their places within their slabs.
    pub cells: usize,
}

impl Reach {
    pub fn max(self, other: Self) -> Self {
        Self { slabs: self.slabs.max(other.slabs), cells: self.cells.max(other.cells) }
    }
}

pub struct Step {
    pub layer: Layer,
    pub addends: Vec<Addend>,
    /// How far the terms read from their cells.
    pub term_reach: Reach,
    /// The same for the copies.
    pub copy_reach: Reach,
    /// The slabs that it does anything in.
    pub slabs: Range<usize>,
    /// For each of those, where it begins in the cleared, the computed, the sums and the copies.
    starts: Vec<[u32; 4]>,
    /// The number of computed cells.
    pub cells: usize,
}

impl Step {
    /// For slabs of `length` cells.
    pub fn new(layer: Layer, length: u32) -> Self {
        let Layer { cleared, computed, sums, copies, .. } = &layer;
        let slabs = slabs(&layer, length);
        let start = |slab: usize| {
            let is_before = |run: &Run| run.end <= slab as u32 * length;
            [
                cleared.partition_point(is_before),
                computed.partition_point(is_before),
                sums.partition_point(|(run, _)| is_before(run)),
                copies.partition_point(|copy| copy[0] < slab as u32 * length),
            ]
        };
        Self {
            addends: addends(&layer),
            term_reach: term_reach(&layer, length),
            copy_reach: copy_reach(&layer, length),
            starts: slabs.clone().map(|slab| start(slab).map(|start| start as u32)).collect(),
            slabs,
            cells: layer.computed.iter().map(|run| run.len()).sum(),
            layer,
        }
    }

    /// For each of its slabs, its lists from there on.
    pub fn pending(&self) -> impl Iterator<Item = Pending<'_>> {
        let Layer { cleared, computed, sums, copies, .. } = &self.layer;
        self.starts.iter().map(|starts| starts.map(|start| start as usize)).map(|[a, b, c, d]| Pending {
            cleared: &cleared[a..],
            computed: &computed[b..],
            sums: &sums[c..],
            copies: &copies[d..],
        })
    }
}

fn addends(layer: &Layer) -> Vec<Addend> {
    let mut addends = Vec::<Addend>::new();
    for bit in (0..u16::BITS).rev() {
        addends.last_mut().into_iter().for_each(|last| last.doublings += 1);
        let terms = layer.terms.iter().filter(|term| term.weight >> bit & 1 == 1);
        addends.extend(terms.map(|term| Addend { lag: term.lag, offset: term.offset, doublings: 0 }));
    }
    addends
}

/// A term goes as far from every computed cell, unless it passes the end of a slab from some and not from others.
fn term_reach(layer: &Layer, length: u32) -> Reach {
    let places = layer.computed.iter().map(|run| (run.start % length, run.start % length + (run.end - run.start) - 1));
    let Some((first, last)) = places.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return Reach::default() };
    let reach_of = |offset: isize| {
        let [slab, last_slab] = [first, last].map(|place| (place as isize + offset).div_euclid(length as isize));
        match slab == last_slab && last < length {
            true => Reach { slabs: slab.unsigned_abs(), cells: (offset - slab * length as isize).unsigned_abs() },
            false => Reach { slabs: offset.unsigned_abs().div_ceil(length as usize), cells: length as usize },
        }
    };
    layer.terms.iter().map(|term| reach_of(term.offset)).fold(Reach::default(), Reach::max)
}

fn copy_reach(layer: &Layer, length: u32) -> Reach {
    let between = |&[target, source]: &[u32; 2]| Reach {
        slabs: (target / length).abs_diff(source / length) as usize,
        cells: (target % length).abs_diff(source % length) as usize,
    };
    // Cell 0 is zero at all times.
    layer.copies.iter().filter(|[_, source]| *source != 0).map(between).fold(Reach::default(), Reach::max)
}

fn slabs(Layer { cleared, computed, sums, copies, .. }: &Layer, length: u32) -> Range<usize> {
    fn ends<T>(list: &[T]) -> impl Iterator<Item = &T> + Clone {
        list.first().into_iter().chain(list.last())
    }
    let runs = ends(cleared).chain(ends(computed)).flat_map(|run| [run.start, run.end - 1]);
    let cells = runs.chain(ends(sums).map(|(run, _)| run.start)).chain(ends(copies).map(|copy| copy[0]));
    let slabs = cells.map(|cell| (cell / length) as usize);
    slabs.clone().min().unwrap_or(0)..slabs.max().map_or(0, |last| last + 1)
}

/// What is left of a layer's lists, as windows are taken in order.
pub struct Pending<'a> {
    pub cleared: &'a [Run],
    pub computed: &'a [Run],
    pub sums: &'a [(Run, u32)],
    pub copies: &'a [[u32; 2]],
}

impl Pending<'_> {
    /// Makes the copies into the cells before `end`.
    pub fn copy(&mut self, end: usize, plane: &mut [u64]) {
        while let Some((&[target, source], rest)) =
            self.copies.split_first().filter(|(copy, _)| (copy[0] as usize) < end)
        {
            (plane[target as usize], self.copies) = (plane[source as usize], rest);
        }
    }
}

/// The first items of a list, whose runs begin before `end`. Those that also stop by then are taken off the list.
pub fn take<'a, T>(items: &mut &'a [T], run: impl Fn(&T) -> &Run, end: usize) -> &'a [T] {
    // A binary search would wait for memory at each turn. These steps also fetch what is about to be read.
    let is_due = |item: &&T| (run(item).start as usize) < end;
    let passed = 8 * items.iter().step_by(8).skip(1).take_while(is_due).count();
    let due = &items[..passed + items[passed..].iter().take_while(is_due).count()];
    *items = &items[due.len() - usize::from(due.last().is_some_and(|last| run(last).end as usize > end))..];
    due
}

/// The part of a run that is in a window which it meets, counted from the window's start.
#[inline(always)]
pub fn clamped(run: &Run, window: &Range<usize>) -> Range<usize> {
    (run.start as usize).saturating_sub(window.start)..window.end.min(run.end as usize) - window.start
}

pub fn widened(run: &Run) -> Range<usize> {
    run.start as usize..run.end as usize
}
