//! The search on a box of bits, a word of 64 squares at a time.

use turanga_core::lattice::Vector;
use turanga_core::search::Frontier;
use turanga_core::{Model, Problem, Result, Target, Task, Wrap};

/// A larger box would be mostly empty, or its search would take hours.
const MAX_WORDS: f64 = (1u64 << 30) as f64;
const WORK: &str = "the search for the squares in reach";

/// A box that holds every point on which a move of the search lands, so that a move is a constant offset.
pub struct Layout {
    low: Vector,
    /// In bits, for each axis. The last axis runs along the words, and its rows are whole words.
    strides: Vector,
    words: usize,
    pub bytes: f64,
}

impl Layout {
    /// `None` if edges are joined, or the box is too large.
    pub fn new(problem: &Problem, model: &Model, start: Vector, steps: u64) -> Option<Self> {
        let (mut low, mut strides, mut bits) = ([0; 4], [0; 4], 1);
        for axis in (0..model.dimensions).rev() {
            let span = |side: usize, sign: i64| {
                let longest = i128::from(model.moves.iter().fold(0, |most, step| most.max(sign * step.by[axis])));
                let to_wall = model.bounds().map(|bounds| i128::from(sign * (bounds[side][axis] - start[axis])));
                (longest * i128::from(steps)).min(to_wall.map_or(i128::MAX, |to_wall| to_wall + longest))
            };
            let (before, after) = (span(0, -1), span(1, 1));
            let length = u64::try_from(before + after + 1).ok()?;
            let length = if bits == 1 { length.checked_next_multiple_of(64)? } else { length };
            if bits as f64 * length as f64 > 64.0 * MAX_WORDS {
                return None;
            }
            (low[axis], strides[axis], bits) = (start[axis] - before as i64, bits, bits * length as i64);
        }
        let words = bits as usize / 64;
        // Two bits for each point, and a count for each distance. The frontier is seldom a tenth of the box.
        let bytes = 18.0 * words as f64 + 16.0 * steps.min(bits as u64) as f64;
        (problem.wrap() == Wrap::None).then_some(Self { low, strides, words, bytes })
    }

    /// The number of ends at each distance up to `steps`, or until there are no more squares.
    pub fn search(&self, task: &Task, model: &Model, start: Vector, steps: u64) -> Result<Vec<u64>> {
        // A word stays in the frontier until the search has crossed it, and each square is tested once.
        let squares = model.squares_in_reach(steps).min(64.0 * self.words as f64);
        task.check(WORK, squares * (8.0 + model.moves.len() as f64) * 1e-9, self.bytes)?;
        let offset = |by: Vector| (0..4).map(|axis| by[axis] * self.strides[axis]).sum::<i64>();
        let moves = Vec::from_iter(model.moves.iter().map(|step| offset(step.by)).map(|bits| (bits >> 6, bits & 63)));
        let first = offset(std::array::from_fn(|axis| start[axis] - self.low[axis])) as usize;

        // For each word, the points that any move has landed on, and those that were new in this step.
        let mut words = vec![[0u64; 2]; self.words];
        words[first / 64][0] = 1 << (first % 64);
        let mut frontier = Frontier::new([(first / 64, words[first / 64][0])]);
        let mut counts = vec![u64::from(model.is_end(start))];
        while frontier.distance < steps && !frontier.nodes.is_empty() {
            frontier.advance(task, |(word, bits), next| {
                for &(by_words, by_bits) in &moves {
                    let (word, moved) = (word.wrapping_add_signed(by_words as isize), u128::from(bits) << by_bits);
                    for (word, bits) in [(word, moved as u64), (word.wrapping_add(1), (moved >> 64) as u64)] {
                        if bits != 0 && bits & !words[word][0] != 0 {
                            let [seen, new] = words[word];
                            if new == 0 {
                                next.push((word, 0));
                            }
                            words[word] = [seen | bits, new | bits & !seen];
                        }
                    }
                }
                Ok(())
            })?;
            let mut count = 0;
            frontier.nodes.retain_mut(|(word, squares)| {
                let (point, along) = (self.point(model, *word), model.dimensions - 1);
                *squares = keep(std::mem::take(&mut words[*word][1]), point, along, |point| model.is_square(point));
                let is_free = model.target == Target::Anywhere;
                let ends = if is_free { *squares } else { keep(*squares, point, along, |point| model.is_end(point)) };
                count += u64::from(ends.count_ones());
                *squares != 0
            });
            counts.push(count);
            // On a line a step takes less time than a report does.
            if frontier.distance.is_multiple_of(64) || frontier.nodes.len() > 64 {
                task.check_memory(
                    WORK,
                    (size_of_val(&words[..]) + size_of_val(&counts[..])) as f64 + frontier.bytes(),
                )?;
                task.progress((frontier.distance as f64 / steps as f64).powi(model.dimensions as i32))?;
            }
        }
        Ok(counts)
    }

    /// That of a word's lowest bit.
    fn point(&self, model: &Model, word: usize) -> Vector {
        let (mut point, mut rest) = (self.low, 64 * word as i64);
        for (coordinate, stride) in point.iter_mut().zip(&self.strides[..model.dimensions]) {
            (*coordinate, rest) = (*coordinate + rest / stride, rest % stride);
        }
        point
    }
}

/// The bits whose points pass a test. The lowest bit is `first`, and the others follow along an axis.
fn keep(bits: u64, first: Vector, along: usize, passes: impl Fn(Vector) -> bool) -> u64 {
    let (mut kept, mut rest) = (bits, bits);
    while rest != 0 {
        let bit = rest.trailing_zeros();
        let point = std::array::from_fn(|axis| first[axis] + if axis == along { bit.into() } else { 0 });
        kept ^= u64::from(!passes(point)) << bit;
        rest &= rest - 1;
    }
    kept
}
