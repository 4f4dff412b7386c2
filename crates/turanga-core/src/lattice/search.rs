//! The lengths of shortest routes in a model, by breadth-first search.

use std::collections::{BTreeMap, HashSet};

use super::basis::{Basis, lifted};
use super::{Model, Target, Vector, moved};
use crate::text::quantity;
use crate::{Remedy, Result, bail, error};

/// Points times moves.
const MAX_WORK: f64 = (1u64 << 28) as f64;
/// In the set of points seen, while it grows, and in the frontier.
const BYTES_PER_POINT: f64 = 150.0;

impl Model {
    /// The fewest moves to any end, or `None` if no walk gets there, found in `memory` bytes.
    pub fn distance(&self, memory: f64) -> Result<Option<u64>> {
        let mut distance = None;
        match &self.target {
            Target::Squares(ends) if !ends.iter().any(self.may_reach()?) => {}
            Target::Squares(_) | Target::Within(_) => self.search(memory, |step, frontier| {
                distance = frontier.iter().any(|&square| self.is_end(square)).then_some(step);
                distance.is_some()
            })?,
            Target::Outside => self.search(memory, |step, frontier| {
                let leaves =
                    |&square: &Vector| self.moves.iter().any(|step| self.land(moved(square, 1, step.by)).is_none());
                distance = frontier.iter().any(leaves).then_some(step + 1);
                distance.is_some()
            })?,
            _ => bail!(InvalidInput(Steps), "a shortest route needs one start square and one end square; name both"),
        }
        Ok(distance)
    }

    /// The same for each of some squares.
    pub fn distances(&self, ends: &[Vector], memory: f64) -> Result<Vec<Option<u64>>> {
        let may_reach = self.may_reach()?;
        let mut pending = BTreeMap::from_iter(
            ends.iter().enumerate().filter(|(_, end)| may_reach(end)).map(|(index, end)| (end, index)),
        );
        let mut distances = vec![None; ends.len()];
        self.search(memory, |step, frontier| {
            frontier.iter().filter_map(|square| pending.remove(square)).for_each(|index| distances[index] = Some(step));
            pending.is_empty()
        })?;
        Ok(distances)
    }

    fn only_start(&self) -> Result<Vector> {
        self.start.ok_or_else(|| {
            error!(InvalidInput(Steps), "a shortest route needs one start square and one end square; name both")
        })
    }

    /// Rules out the squares that are off the moves' lattice, or behind them all: a search for those would never end.
    fn may_reach(&self) -> Result<impl Fn(&Vector) -> bool> {
        let (start, cone) = (self.only_start()?, self.cone_from(self.start));
        let lattice = Basis::new(self.generators().into_iter().map(|[_, x, y, z, w]| [0, x, y, z, w]), self.dimensions);
        Ok(move |&end: &Vector| {
            lattice.holds(lifted(0, moved(end, -1, start)))
                && cone.iter().all(|side| side.rate > 0 || side.seen_from(end).offset >= 0)
        })
    }

    /// Shows `is_done` the squares at each distance, until it says so or there are no more.
    fn search(&self, memory: f64, mut is_done: impl FnMut(u64, &[Vector]) -> bool) -> Result<()> {
        let (mut frontier, by_work) = (vec![self.only_start()?], MAX_WORK / self.moves.len().max(16) as f64);
        let (mut seen, most) = (HashSet::<Vector>::from_iter(frontier.clone()), by_work.min(memory / BYTES_PER_POINT));
        for step in 0..=self.horizon().unwrap_or(u64::MAX) {
            if frontier.is_empty() || is_done(step, &frontier) {
                break;
            }
            let landings = frontier
                .iter()
                .flat_map(|&square| self.moves.iter().filter_map(move |step| self.land(moved(square, 1, step.by))));
            let room = (most as usize).saturating_sub(seen.len());
            frontier = landings.filter(|&square| seen.insert(square)).take(room).collect();
            if frontier.len() == room {
                let cause = error!(
                    TooLarge,
                    "the search for shortest routes is past its limit of {} squares; give the steps as a number, or choose nearer ends",
                    quantity(most)
                );
                return Err(cause.with_remedies((most < by_work).then_some(Remedy::Memory)));
            }
        }
        Ok(())
    }
}
