//! Taking steps on one sector of the states at a time.
//!
//! A step changes the degrees only of its square and of that square's neighbours. States that differ in the degree of
//! any other square have no successor in common, so they are in different *sectors*, which are advanced apart. Only
//! the arrivals of one sector for each thread are then held, and they stay in the cache. No count depends on this: a
//! state in the wrong sector would only go unmerged.

use std::ops::Add;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::field_sum::FieldSum;
use super::packed::Packed;
use super::scatter::Route;
use super::state::{FULL, State, UNUSED, code};
use super::step::{Step, Successors};

/// Enough for a square and its mirror image. More steps would leave too few squares untouched.
const MAX_STEPS: usize = 2;
/// With fewer states, all the arrivals stay in the cache anyway.
const LEAST_STATES: usize = 1 << 18;
/// About the share of the states in which a square has its commonest degree.
const COMMONEST_SHARE: f64 = 0.65;

/// The sectors of a few consecutive steps.
pub struct Sectors<'a> {
    pub steps: &'a [Step],
    /// The slots whose degrees those steps leave as they are.
    untouched: Vec<Untouched>,
}

struct Untouched {
    slot: u8,
    /// Its slot after the steps, in the state and in the state's mirror image.
    images: [u8; 2],
}

/// What the steps took.
#[derive(Default)]
pub struct Usage {
    pub arrivals: [usize; MAX_STEPS],
    pub peak_bytes: usize,
    bytes: usize,
}

impl<'a> Sectors<'a> {
    /// Takes the steps of a column a few at a time.
    pub fn of_column(mut steps: &'a [Step]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let first = (!steps.is_empty()).then(|| Self::of_first(steps))?;
            steps = &steps[first.steps.len()..];
            Some(first)
        })
    }

    /// Merging mirror images moves every slot, so only the last of its steps may do that.
    fn of_first(steps: &'a [Step]) -> Self {
        let to_fold = steps.iter().position(|step| step.mirrored != step.renumbered).map_or(steps.len(), |at| at + 1);
        let steps = &steps[..to_fold.min(MAX_STEPS)];
        let follow = |slot: u8| {
            let mut images = [slot; 2];
            for step in steps {
                let at = Some(images[0]).filter(|&at| !step.touched().contains(&at))?;
                images = [step.renumbered[usize::from(at)]?, step.mirrored[usize::from(at)]?];
            }
            Some(Untouched { slot, images })
        };
        // Slot 0 fills as a cycle closes, wherever that is.
        let mut untouched = Vec::from_iter((1..steps[0].occupied as u8).filter_map(follow));
        let places = Vec::from_iter(untouched.iter().map(|own| own.images[0]));
        untouched.retain(|own| places.contains(&own.images[1]));
        Self { steps, untouched }
    }

    /// About the largest share of a step's arrivals that is held at once. The sectors after the largest soon get smaller.
    pub fn share_held(&self) -> f64 {
        let largest = COMMONEST_SHARE.powi(self.untouched.len() as i32);
        (largest * (rayon::current_num_threads() as f64).sqrt()).min(1.0)
    }

    /// Takes the steps. `reserve` takes the bytes that are about to be held.
    pub fn advance<S: State>(
        &self,
        task: &Task,
        packed: &mut Packed,
        reserve: impl Fn(usize) -> Result<()> + Sync,
    ) -> Result<Usage> {
        let steps = Vec::from_iter(self.steps.iter().map(Step::prepare::<S>));
        let all_bytes = packed.bytes();
        let usage = Mutex::new(Usage { bytes: packed.resting_bytes(), ..Usage::default() });
        let threads = rayon::current_num_threads();
        if packed.distinct_states() < LEAST_STATES || self.untouched.is_empty() {
            advance_sector(task, packed, &steps, threads, &usage, &reserve)?;
        } else {
            reserve(packed.resting_bytes())?;
            let mut sectors = packed.split::<S>(task, &self.hash())?;
            // The largest go first, so that the threads end together.
            sectors.sort_by_cached_key(|sector| std::cmp::Reverse(sector.bytes()));
            // `par_bridge` can lose workers: a thread that waits within a sector discards any that it steals.
            let waiting = Mutex::new(sectors.iter_mut());
            let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
            (0..threads).into_par_iter().try_for_each(|_| {
                std::iter::from_fn(next).try_for_each(|sector| {
                    let own_threads = (threads * sector.bytes()).div_ceil(all_bytes).max(1);
                    advance_sector(task, sector, &steps, own_threads, &usage, &reserve)
                })
            })?;
            packed.repeats = sectors.iter().map(|sector| sector.repeats).sum();
            packed.pages = sectors.into_iter().flat_map(|sector| sector.pages).collect();
        }
        Ok(usage.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn hash(&self) -> FieldSum<DegreeHash> {
        let term = |slot: usize, degree: u64| {
            let own = self.untouched.iter().find(|own| usize::from(own.slot) == slot);
            let of_image = |image: u8| (2 * u64::from(image) + degree).scrambled() as u32;
            own.map(|own| DegreeHash(own.images.map(of_image))).unwrap_or_default()
        };
        FieldSum::new(self.steps[0].occupied, |slot, value| match value {
            UNUSED => DegreeHash::default(),
            FULL => term(slot.into(), 2),
            mate => term(slot.into(), 1) + term(mate - code(0), 1),
        })
    }
}

fn advance_sector<S: State>(
    task: &Task,
    sector: &mut Packed,
    steps: &[Successors<S>],
    threads: usize,
    usage: &Mutex<Usage>,
    reserve: impl Fn(usize) -> Result<()>,
) -> Result<()> {
    let usage = || usage.lock().unwrap_or_else(PoisonError::into_inner);
    for (index, successors) in steps.iter().enumerate() {
        let arrivals = sector.arrivals(successors);
        let step_bytes = sector.step_bytes(arrivals, threads);
        usage().arrivals[index] += arrivals;
        let bytes = usage().replace(sector.resting_bytes(), step_bytes);
        reserve(bytes)?;
        sector.advance(task, successors, arrivals, threads)?;
        usage().replace(step_bytes, sector.resting_bytes());
    }
    Ok(())
}

impl Usage {
    /// Returns the bytes that are then held.
    fn replace(&mut self, old_bytes: usize, new_bytes: usize) -> usize {
        self.bytes = (self.bytes + new_bytes).saturating_sub(old_bytes);
        self.peak_bytes = self.peak_bytes.max(self.bytes);
        self.bytes
    }
}

/// A hash of the degrees of the untouched squares, in a state and in its mirror image.
#[derive(Clone, Copy, Default)]
struct DegreeHash([u32; 2]);

impl Add for DegreeHash {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([0, 1].map(|image| self.0[image].wrapping_add(other.0[image])))
    }
}

impl<S: State> Route<S> for FieldSum<DegreeHash> {
    #[inline(always)]
    fn send(&self, state: S, mut visit: impl FnMut(S, bool)) {
        visit(state, true);
    }

    #[inline(always)]
    fn hash(&self, state: S) -> u32 {
        let DegreeHash([own, image]) = self.of(state);
        u64::from(own.min(image)).scrambled() as u32
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};
    use std::mem::take;

    use turanga_core::{Piece, Square};

    use super::*;
    use crate::count::frontier::StripSteps;
    use crate::count::strip::Strip;
    use crate::{Counted, Query};

    /// Follows a count, checks that no state is reached from two sectors, and returns the most sectors at once.
    fn most_sectors(steps: &StripSteps) -> usize {
        let mut states = vec![0u64];
        let mut most = 0;
        for column in 0..steps.columns.len() {
            for sectors in Sectors::of_column(steps.column(column)) {
                let hash = sectors.hash();
                let mut sector_of = HashMap::<_, _>::from_iter(states.iter().map(|&state| (state, hash.hash(state))));
                most = most.max(BTreeSet::from_iter(sector_of.values()).len());
                for successors in sectors.steps.iter().map(Step::prepare) {
                    for (state, sector) in take(&mut sector_of) {
                        successors.of(state, |next| assert_eq!(*sector_of.entry(next).or_insert(sector), sector));
                    }
                }
                states = sector_of.into_keys().collect();
            }
        }
        most
    }

    #[test]
    fn no_state_is_reached_from_two_sectors() {
        for (piece, board, counted) in [
            (Piece::KNIGHT, "5x6", Counted::Tours),
            (Piece::KNIGHT, "4x6", Counted::Paths),
            (Piece::WAZIR, "8", Counted::Paths),
            (Piece::WAZIR, "9x10", Counted::Tours),
        ] {
            for (start, is_closed) in [(None, false), (None, true), (Some(Square::At(1, 2)), false)] {
                let query = Query { piece: piece.clone(), start, is_closed, ..Query::default() };
                let (folded, length) = Strip::new(&query.on(&board.parse().unwrap(), counted).unwrap(), counted);
                for strip in [Strip { uses_mirror: false, ..folded.clone() }, folded] {
                    assert!(most_sectors(&StripSteps::new(&strip, &[length]).unwrap()) > 3, "{strip}");
                }
            }
        }
    }
}
