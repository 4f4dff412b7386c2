//! One step as a sparse matrix.

use std::collections::HashMap;

use rayon::prelude::*;

use super::counts::Counts;
use super::state::{State, scale};
use super::step::Successors;

/// A block is made from about this many arrivals, so that its hash table stays in the cache.
const BLOCK_ARRIVALS: usize = 1 << 16;
/// Fewer arrivals than this are not worth handing to another thread.
const TASK_ARRIVALS: usize = 1 << 12;
/// More blocks than this would be written to at too many places at once.
const MAX_BLOCKS: usize = 1 << 10;

/// A matrix of zeros and ones from one list of states to the next, in blocks of consecutive targets.
pub struct Transfer(Vec<Block>);

struct Block {
    targets: usize,
    /// A target within the block, and a source.
    entries: Vec<(u32, u32)>,
}

/// A successor, and the index of the state that it came from.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Arrival<S> {
    state: S,
    source: u32,
}

impl Transfer {
    /// The matrix of a step and the states that it leads to. There will be about `arrivals` entries.
    ///
    /// Successors are first partitioned into blocks by their hash, and each block is then merged on its own. Neither pass
    /// takes a lock or waits on a random access to main memory.
    pub fn new<S: State>(states: &[S], successors: &Successors<S>, arrivals: usize) -> (Self, Vec<S>) {
        let tasks = (arrivals / TASK_ARRIVALS).clamp(1, 2 * rayon::current_num_threads());
        let blocks = (arrivals / BLOCK_ARRIVALS).clamp(tasks, MAX_BLOCKS.max(tasks));
        let (share, room) = (states.len().div_ceil(tasks).max(1), arrivals / (tasks * blocks));
        let partition = |(task, states): (usize, &[S])| {
            let mut buckets: Vec<_> = (0..blocks).map(|_| Vec::with_capacity(room + room / 8)).collect();
            for (source, &state) in ((task * share) as u32..).zip(states) {
                successors.of(state, |state| {
                    buckets[scale(state.scrambled() as u32, blocks)].push(Arrival { state, source })
                });
            }
            buckets
        };
        let mut groups = vec![Vec::new(); blocks];
        for buckets in states.par_chunks(share).enumerate().map(partition).collect::<Vec<_>>() {
            groups.iter_mut().zip(buckets).for_each(|(group, bucket)| group.push(bucket));
        }
        let (blocks, targets): (_, Vec<_>) = groups.into_par_iter().map_init(Vec::new, merge).unzip();
        (Self(blocks), targets.concat())
    }

    /// The bytes of an arrival and the entry that it becomes. The new states fit in the room of the arrivals.
    pub fn bytes_per_arrival<S>() -> usize {
        size_of::<Arrival<S>>() + size_of::<(u32, u32)>()
    }

    /// The matrix that puts the counts of `from` in the order of `to`, if `to` has all those states.
    pub fn reordering<S: State>(from: &[S], to: &[S]) -> Option<Self> {
        let places: HashMap<S, u32> = to.iter().copied().zip(0..).collect();
        let entries = from.iter().zip(0..).map(|(state, source)| Some((*places.get(state)?, source)));
        Some(Self(vec![Block { targets: to.len(), entries: entries.collect::<Option<_>>()? }]))
    }

    pub fn targets(&self) -> usize {
        self.0.iter().map(|block| block.targets).sum()
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|block| size_of_val(&block.entries[..])).sum()
    }

    /// Replaces `counts` with the product, unless some sum needs another limb. It says whether it did.
    pub fn apply(&self, counts: &mut Counts) -> bool {
        let width = counts.width;
        let Counts { limbs: sources, spare, .. } = counts;
        spare.reserve_exact((self.targets() * width).saturating_sub(spare.len()));
        spare.resize(self.targets() * width, 0);
        let mut rest = &mut spare[..];
        let parts: Vec<_> = self.0.iter().map_while(|block| rest.split_off_mut(..block.targets * width)).collect();
        let fits = self.0.par_iter().zip(parts).all(|(block, sums)| match width {
            // With a constant width, the loop over limbs disappears.
            1 => block.accumulate(1, sources, sums),
            2 => block.accumulate(2, sources, sums),
            width => block.accumulate(width, sources, sums),
        });
        if fits {
            std::mem::swap(sources, spare);
        }
        fits
    }
}

impl Block {
    /// Whether every sum fits.
    #[inline(always)]
    fn accumulate(&self, width: usize, sources: &[u64], sums: &mut [u64]) -> bool {
        sums.fill(0);
        self.entries.iter().all(|&(target, source)| {
            let (sum, term) = (&mut sums[target as usize * width..][..width], &sources[source as usize * width..]);
            let carry = sum.iter_mut().zip(&term[..width]).fold(0, |carry, (limb, &term)| {
                let total = u128::from(*limb) + u128::from(term) + carry;
                *limb = total as u64;
                total >> 64
            });
            carry == 0
        })
    }
}

/// Numbers the distinct states of a group, by linear probing in `table`.
fn merge<S: State>(table: &mut Vec<u32>, group: Vec<Vec<Arrival<S>>>) -> (Block, Vec<S>) {
    const VACANT: u32 = u32::MAX;
    let arrivals = group.iter().map(Vec::len).sum::<usize>();
    table.clear();
    table.resize((2 * arrivals).next_power_of_two(), VACANT);
    let (mut states, mut entries) = (Vec::with_capacity(arrivals), Vec::with_capacity(arrivals));
    for bucket in group {
        entries.extend(bucket.into_iter().map(|Arrival { state, source }| {
            let mut place = scale((state.scrambled() >> 32) as u32, table.len());
            while table[place] != VACANT && states[table[place] as usize] != state {
                place = (place + 1) & (table.len() - 1);
            }
            if table[place] == VACANT {
                table[place] = states.len() as u32;
                states.push(state);
            }
            (table[place], source)
        }));
    }
    states.shrink_to_fit();
    (Block { targets: states.len(), entries }, states)
}
