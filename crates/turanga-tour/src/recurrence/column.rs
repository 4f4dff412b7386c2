//! The matrices of one column, as a list of additions.
//!
//! Most vertices have one predecessor, and simply keep its place. A sum goes to the place that was last freed, so the
//! values take no more room than the largest layer, and are written where they have just been read.

use std::mem::swap;
use std::ops::Add;

use super::automaton::Automaton;

/// It takes the values of one layer to those of the layer that is a column further on.
pub struct Column {
    additions: Vec<Addition>,
    places: usize,
    /// The place of each vertex of the last layer.
    results: Vec<u32>,
}

struct Addition {
    terms: [u32; 2],
    sum: u32,
}

/// The places of values, with the number of times that each is still to be read.
#[derive(Default)]
struct Places {
    reads: Vec<usize>,
    free: Vec<u32>,
}

impl Places {
    fn take(&mut self, reads: usize) -> u32 {
        let place = self.free.pop().unwrap_or_else(|| {
            self.reads.push(0);
            self.reads.len() as u32 - 1
        });
        self.reads[place as usize] = reads;
        place
    }

    fn read(&mut self, place: u32) {
        self.reads[place as usize] -= 1;
        if self.reads[place as usize] == 0 {
            self.free.push(place);
        }
    }
}

impl Column {
    /// The predecessors of each vertex must all be in the layer before its own.
    pub fn new(automaton: &Automaton, predecessors: &[Vec<u32>], layers: &[&[usize]]) -> Self {
        let mut places = Places::default();
        let mut place_of = vec![0; predecessors.len()];
        let mut additions = Vec::new();
        for &vertex in layers[0] {
            place_of[vertex] = places.take(automaton.successors[vertex].len());
        }
        // It is never freed, and so never written.
        let zero = places.take(usize::MAX / 2);
        let mut results = Vec::new();
        for (depth, layer) in layers.iter().enumerate().skip(1) {
            let mut add_up = |vertex: usize| {
                let add = |a, b| {
                    places.read(b);
                    places.read(a);
                    let sum = places.take(1);
                    additions.push(Addition { terms: [a, b], sum });
                    sum
                };
                let terms = predecessors[vertex].iter().map(|&source| place_of[source as usize]);
                let place = terms.reduce(add).unwrap_or(zero);
                // One read is left over, which keeps a result's place from being freed.
                if depth + 1 < layers.len() {
                    places.reads[place as usize] += automaton.successors[vertex].len();
                    places.read(place);
                }
                place
            };
            results = layer.iter().map(|&vertex| add_up(vertex)).collect();
            layer.iter().zip(&results).for_each(|(&vertex, &place)| place_of[vertex] = place);
        }
        Self { additions, places: places.reads.len(), results }
    }

    /// The additions and the results.
    pub fn operations(&self) -> usize {
        self.additions.len() + self.results.len()
    }

    /// Replaces the values of the first layer with those of the last, each passed through `finish`.
    #[inline(always)]
    pub fn apply<T>(&self, values: &mut Vec<T>, spare: &mut Vec<T>, finish: impl Fn(T) -> T)
    where
        T: Copy + Default + Add<Output = T>,
    {
        values.resize(self.places, T::default());
        let places = &mut values[..];
        for &Addition { terms: [a, b], sum } in &self.additions {
            places[sum as usize] = places[a as usize] + places[b as usize];
        }
        // A plain loop is compiled with the caller's vector instructions, which `extend` may not be.
        spare.resize(self.results.len(), T::default());
        for (result, &place) in spare.iter_mut().zip(&self.results) {
            *result = finish(places[place as usize]);
        }
        swap(values, spare);
    }
}
