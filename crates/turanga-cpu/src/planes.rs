//! The memory of one face of one group at one step.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use turanga_core::Result;
use turanga_core::stencil::{Cells, Layer, Run};

use crate::memory::Memory;

/// A copy of fewer words does not repay sharing.
const LEAST_SHARED_WORDS: usize = 1 << 19;

/// The cells of a layer.
pub struct Plane {
    pub layer: Arc<Layer>,
    width: usize,
    memory: Memory,
}

/// Some adjacent cells of a plane.
#[derive(Default)]
pub struct Slice<'a, T = u32> {
    pub first_cell: usize,
    pub words: &'a mut [T],
}

impl Plane {
    pub fn words(&mut self) -> &mut [u32] {
        &mut self.memory.words()[..self.layer.cells() * self.width]
    }

    pub fn slice(&mut self) -> Slice<'_> {
        Slice { first_cell: 0, words: self.words() }
    }

    /// Takes the values of the computed cells of another plane, and zeros for the rest.
    pub fn copy_from(&mut self, other: Option<&mut Self>, threads: usize) {
        let (layer, width) = (self.layer.clone(), self.width);
        match other {
            Some(other) => copy(&other.layer.clone().runs, other.words(), &layer.runs.0, self.slice(), width, threads),
            None => self.words().fill(0),
        }
    }

    /// Visits the value of each of some cells that it has computed, with that cell's number among them.
    pub fn for_each_among(&mut self, cells: &Cells, mut visit: impl FnMut(usize, &[u32])) {
        let (layer, width) = (self.layer.clone(), self.width);
        let words = self.words();
        for shared in layer.runs.shared_with(&cells.0) {
            let values = words[shared.from * width..][..shared.len * width].chunks(width);
            (shared.to..).zip(values).for_each(|(place, value)| visit(place, value));
        }
    }

    fn clear_margin(&mut self) {
        let (layer, width, mut done) = (self.layer.clone(), self.width, 0);
        let words = self.words();
        for run in &layer.runs.0 {
            words[done..run.cell as usize * width].fill(0);
            done = run.end() as usize * width;
        }
        words[done..].fill(0);
    }
}

/// The memory that one face's planes have given back. Using it again saves the system's clearing of fresh pages.
pub struct Spares {
    /// About the most that a plane will have.
    most_cells: usize,
    list: Mutex<Vec<Spare>>,
}

struct Spare {
    /// Its last layer and width, for which its margin is still clear.
    last_use: (Weak<Layer>, usize),
    memory: Memory,
}

impl Spares {
    pub fn new(most_cells: usize) -> Self {
        Self { most_cells, list: Mutex::default() }
    }

    /// A plane with any values in its computed cells. Given `is_margin_clear`, no other cell but a copy has one.
    pub fn take(&self, layer: &Arc<Layer>, width: usize, is_margin_clear: bool) -> Result<Plane> {
        let is_same = |spare: &Spare| spare.last_use.0.as_ptr() == Arc::as_ptr(layer) && spare.last_use.1 == width;
        let spare = {
            let mut spares = self.list.lock().unwrap_or_else(PoisonError::into_inner);
            let place = spares.iter().rposition(is_same).or(spares.len().checked_sub(1));
            place.map(|place| spares.swap_remove(place))
        };
        let needs_clearing = is_margin_clear && spare.as_ref().is_some_and(|spare| !is_same(spare));
        let mut memory = spare.map(|spare| spare.memory).unwrap_or_default();
        memory.make_room(layer.cells() * width, self.most_cells * width)?;
        let mut plane = Plane { layer: layer.clone(), width, memory };
        if needs_clearing {
            plane.clear_margin();
        }
        Ok(plane)
    }

    pub fn give_back(&self, Plane { layer, width, memory }: Plane) {
        let spare = Spare { last_use: (Arc::downgrade(&layer), width), memory };
        self.list.lock().unwrap_or_else(PoisonError::into_inner).push(spare);
    }
}

/// Fills a slice: some of its runs with the values that `cells` have, and the rest with zeros.
fn copy(cells: &Cells, values: &[u32], runs: &[Run], mut slice: Slice<'_>, width: usize, threads: usize) {
    if threads > 1 && runs.len() > 1 && slice.words.len() > LEAST_SHARED_WORDS {
        let (first, second) = runs.split_at(runs.len() / 2);
        let rest = slice.split_off(second[0].cell as usize, width);
        let half = |runs, slice| copy(cells, values, runs, slice, width, threads);
        rayon::join(|| half(first, slice), || half(second, rest));
        return;
    }
    let mut done = 0;
    for shared in cells.shared_with(runs) {
        let (start, length) = ((shared.to - slice.first_cell) * width, shared.len * width);
        slice.words[done..start].fill(0);
        done = start + length;
        slice.words[start..done].copy_from_slice(&values[shared.from * width..][..length]);
    }
    slice.words[done..].fill(0);
}

impl<'a, T> Slice<'a, T> {
    /// Takes off the cells from one on, which have so many words each.
    pub fn split_off(&mut self, cell: usize, width: usize) -> Self {
        let at = ((cell - self.first_cell) * width).min(self.words.len());
        Self { first_cell: cell, words: self.words.split_off_mut(at..).unwrap_or_default() }
    }

    pub fn reborrow(&mut self) -> Slice<'_, T> {
        Slice { first_cell: self.first_cell, words: self.words }
    }
}
