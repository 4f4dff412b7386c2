//! A symmetric graph, laid out for many products with a vector.

use rayon::prelude::*;

use crate::graph::Graph;

const SLOTS: usize = 8;
/// Fewer rows do not repay a thread.
const CHUNK: usize = 8192;

/// Q itself, or where every move changes colour, Q^2 on one colour. That halves the work.
pub struct Operator {
    /// The moves from each colour, into the next.
    colours: Vec<Block>,
    /// Each node's colour, and its place there.
    places: Vec<(u8, u32)>,
    /// How many moves the farthest nodes are apart, about.
    pub depth: usize,
    pub edges: usize,
}

#[derive(Default)]
struct Block {
    /// The targets of light edges, each as often as its weight. A free slot is the zero at the end of a vector.
    slots: Vec<[u32; SLOTS]>,
    /// For each chunk of rows, the edges that did not fit: the row in the chunk, the target and the weight.
    rest: Vec<Vec<(u32, u32, f64)>>,
    sizes: Vec<f64>,
}

impl Operator {
    /// The graph is connected and in banded order, so every node but the last has a later neighbour.
    pub fn new(graph: &Graph, size: impl Fn(usize) -> u64) -> Self {
        let mut depths = vec![0; graph.len()];
        for node in (0..graph.len() - 1).rev() {
            depths[node] = 1 + graph.row(node).map(|(target, _)| target).max().map_or(0, |parent| depths[parent]);
        }
        let changes = |node: usize| graph.row(node).all(|(target, _)| (depths[node] + depths[target]) % 2 == 1);
        let period = if (0..graph.len()).all(changes) { 2 } else { 1 };
        let mut counts = vec![0; period];
        let places = Vec::from_iter(depths.iter().map(|depth| {
            counts[depth % period] += 1;
            ((depth % period) as u8, counts[depth % period] - 1)
        }));

        let mut colours = Vec::from_iter((0..period).map(|_| Block::default()));
        for (node, &(colour, place)) in places.iter().enumerate() {
            let (block, place) = (&mut colours[usize::from(colour)], place as usize);
            let (mut slots, mut taken) = ([counts[(usize::from(colour) + 1) % period]; SLOTS], 0);
            block.rest.resize_with(place / CHUNK + 1, Vec::new);
            for (target, weight) in graph.row(node).map(|(target, weight)| (places[target].1, weight)) {
                if weight <= (SLOTS - taken) as u64 {
                    slots[taken..taken + weight as usize].fill(target);
                    taken += weight as usize;
                } else {
                    block.rest[place / CHUNK].push(((place % CHUNK) as u32, target, weight as f64));
                }
            }
            block.slots.push(slots);
            block.sizes.push(size(node) as f64);
        }
        Self { colours, places, depth: depths[0], edges: graph.edges() }
    }

    /// The power of Q that it is.
    pub fn period(&self) -> i32 {
        self.colours.len() as i32
    }

    /// A vector to apply it to, with one more entry at the end that must stay zero.
    pub fn vector(&self, value: f64) -> Vec<f64> {
        std::iter::repeat_n(value, self.colours[0].slots.len()).chain([0.0]).collect()
    }

    /// The inner product for which it is symmetric. Eight sums are kept apart, so that the compiler may use vectors.
    pub fn dot(&self, a: &[f64], b: &[f64]) -> f64 {
        let sizes = &self.colours[0].sizes;
        let [(s, s_rest), (a, a_rest), (b, b_rest)] = [sizes, a, b].map(|all| all[..sizes.len()].as_chunks::<8>());
        let add = |sums: [f64; 8], ((s, a), b): ((&[f64; 8], &[f64; 8]), &[f64; 8])| {
            std::array::from_fn(|i| sums[i] + s[i] * a[i] * b[i])
        };
        let rest = s_rest.iter().zip(a_rest).zip(b_rest).map(|((s, a), b)| s * a * b);
        s.iter().zip(a).zip(b).fold([0.0; 8], add).into_iter().chain(rest).sum()
    }

    /// `between` is scratch space.
    pub fn apply(&self, vector: &[f64], between: &mut Vec<f64>, image: &mut [f64]) {
        match self.colours.get(1) {
            None => self.colours[0].apply(vector, image),
            Some(other) => {
                between.resize(other.slots.len() + 1, 0.0);
                other.apply(vector, between);
                self.colours[0].apply(between, image);
            }
        }
    }

    /// The values on every node, of a vector that Q multiplies by about `rate`.
    pub fn on_all_nodes(&self, vector: &[f64], rate: f64) -> Vec<f64> {
        let mut between = Vec::new();
        self.apply(vector, &mut between, &mut self.vector(0.0));
        let value = |&(colour, place): &(u8, u32)| match colour {
            0 => vector[place as usize],
            _ => between[place as usize] / rate,
        };
        self.places.iter().map(value).collect()
    }

    pub fn size(&self, node: usize) -> f64 {
        let (colour, place) = self.places[node];
        self.colours[usize::from(colour)].sizes[place as usize]
    }
}

impl Block {
    fn apply(&self, vector: &[f64], image: &mut [f64]) {
        image.par_chunks_mut(CHUNK).zip(self.slots.par_chunks(CHUNK)).zip(&self.rest).for_each(
            |((image, slots), rest)| {
                for (sum, slots) in image.iter_mut().zip(slots) {
                    let at = |slot: usize| vector[slots[slot] as usize];
                    *sum = ((at(0) + at(1)) + (at(2) + at(3))) + ((at(4) + at(5)) + (at(6) + at(7)));
                }
                rest.iter().for_each(|&(row, target, weight)| image[row as usize] += weight * vector[target as usize]);
            },
        );
    }
}
