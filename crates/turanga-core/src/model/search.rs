//! The lengths of shortest routes, by breadth-first search.

use std::collections::{BTreeMap, HashSet};

use super::{Model, Target};
use crate::lattice::basis::{Basis, lifted};
use crate::lattice::{FAR, Region, Vector, moved, reach};
use crate::search::Frontier;
use crate::task::Task;
use crate::text::quantity;
use crate::{Error, Result, error};

/// Of a corridor, and those times the moves.
const MAX_POINTS: f64 = (1 << 26) as f64;
const MAX_WORK: f64 = (1u64 << 33) as f64;
/// The limit on points times moves for a search that has no corridor.
const MAX_OPEN_WORK: f64 = (1u64 << 28) as f64;
/// In a set of points, while it grows, and in the frontier.
const BYTES_PER_POINT: f64 = 150.0;

/// A box to which a search keeps. It may run across a join.
#[derive(Clone, Copy)]
struct Corridor {
    first: Vector,
    sides: Vector,
}

/// The points that a search has been to.
enum Seen {
    Within(Corridor, Vec<u64>),
    Anywhere(HashSet<Vector>),
}

impl Model {
    /// Refuses a shortest route that is plainly past the limit, without a search.
    pub fn check_distance(&self) -> Result<()> {
        let start = self.only_start()?;
        match &self.target {
            Target::Squares(ends) if ends.len() == 1 => self.first_corridor(start, ends[0]).map(drop),
            Target::Anywhere | Target::EachToItself => Err(needs_both_ends()),
            _ => Ok(()),
        }
    }

    /// The fewest moves to any end, or `None` if no walk gets there.
    pub fn distance(&self, task: &Task) -> Result<Option<u64>> {
        self.check_distance()?;
        let start = self.only_start()?;
        if let Target::Squares(ends) = &self.target {
            if !ends.iter().any(self.may_reach(start)) {
                return Ok(None);
            }
            if let [end] = ends[..]
                && self.first_corridor(start, end)?.is_some()
            {
                return self.distance_between(task, start, end);
            }
        }
        let is_outside = self.target == Target::Outside;
        let leaves = |square: Vector| self.moves.iter().any(|step| self.land(moved(square, 1, step.by)).is_none());
        let is_last = |&square: &Vector| if is_outside { leaves(square) } else { self.is_end(square) };
        let (length, _) = self.search(task, start, None, |_, frontier| frontier.iter().any(is_last))?;
        Ok(length.map(|length| length + u64::from(is_outside)))
    }

    /// The fewest moves to each of some squares.
    pub fn distances(&self, task: &Task, ends: &[Vector]) -> Result<Vec<Option<u64>>> {
        let start = self.only_start()?;
        let may_reach = self.may_reach(start);
        let places = ends.iter().enumerate().filter(|(_, end)| may_reach(end));
        let mut pending = BTreeMap::from_iter(places.map(|(place, end)| (end, place)));
        let mut distances = vec![None; ends.len()];
        self.search(task, start, None, |step, frontier| {
            frontier.iter().filter_map(|square| pending.remove(square)).for_each(|place| distances[place] = Some(step));
            pending.is_empty()
        })?;
        Ok(distances)
    }

    /// A bound on the squares that walks of up to `steps` steps visit.
    pub fn squares_in_reach(&self, steps: u64) -> f64 {
        let [back, forth] = reach(&self.moves);
        let side = |axis: usize| {
            let across = self.bounds().map_or(f64::INFINITY, |[low, high]| (high[axis] - low[axis] + 1) as f64);
            let spread = (forth[axis].max(0) - back[axis].min(0)) as f64 * steps as f64 + 1.0;
            if self.start.is_some() { across.min(spread) } else { across }
        };
        // Each square is the sum of some multiset of the moves.
        let multisets = (1..=self.moves.len()).map(|k| (steps as f64 + k as f64) / k as f64).product::<f64>();
        (0..4).map(side).product::<f64>().min(multisets * self.starts() as f64)
    }

    /// Searches a corridor that widens until the answer is certain.
    fn distance_between(&self, task: &Task, start: Vector, end: Vector) -> Result<Option<u64>> {
        let within = |model: &Self, margin: i64, from: Vector, to: Vector| {
            let corridor = model.corridor(from, to, margin).map_err(too_far)?;
            model.search(task, from, Some(corridor), |_, frontier| frontier.contains(&to))
        };
        let (mut margin, mut at_least) = (self.steinitz_margin(), 0);
        if let Some(open) = self.without_walls().filter(|open| open.corridor(start, end, margin).is_ok()) {
            let (Some(length), _) = within(&open, margin, start, end)? else { return Ok(None) };
            at_least = length;
        }
        let backward = Self { target: Target::Anywhere, ..self.clone() }.reversed();
        loop {
            match within(self, margin, start, end)? {
                (length, false) => return Ok(length),
                // A shorter route outside the corridor would have to cross the margin twice.
                (Some(length), _) if length == at_least || length as i64 * self.longest_move() <= 2 * margin => {
                    return Ok(Some(length));
                }
                (None, _)
                    if !backward.as_ref().map_or(Ok((None, true)), |model| within(model, margin, end, start))?.1 =>
                {
                    return Ok(None);
                }
                _ => margin *= 2,
            }
        }
    }

    fn longest_move(&self) -> i64 {
        reach(&self.moves).as_flattened().iter().fold(1, |longest, length| length.abs().max(longest))
    }

    /// With no walls, the moves of any route can be reordered to stay this near the straight line (Steinitz's lemma,
    /// with Grinberg and Sevastyanov's constant).
    fn steinitz_margin(&self) -> i64 {
        2 * self.dimensions as i64 * self.longest_move()
    }

    /// The whole lattice, where no route is longer than here. A small board gains nothing by it.
    fn without_walls(&self) -> Option<Self> {
        let is_large = self.squares as f64 > (2.0 * self.steinitz_margin() as f64).powi(self.dimensions as i32);
        let walls = [-FAR, FAR].map(|far| std::array::from_fn(|axis| if axis < self.dimensions { far } else { 0 }));
        (is_large && !self.has_joins()).then(|| Self {
            walls,
            condition: Region::everywhere(),
            mask: None,
            ..self.clone()
        })
    }

    /// It is `None` if the moves are so long that their few landings are better kept in a set.
    fn first_corridor(&self, start: Vector, end: Vector) -> Result<Option<Corridor>> {
        let gap = (0..4).map(|axis| self.gap(axis, start, end).1).max().unwrap_or(0);
        let is_near = ((gap / self.longest_move()) as f64).powi(self.dimensions as i32) < self.most_in_the_open();
        match self.corridor(start, end, self.steinitz_margin()) {
            Ok(corridor) => Ok(Some(corridor)),
            Err(_) if is_near => Ok(None),
            Err(points) => Err(too_far(points)),
        }
    }

    /// Where the shorter way between two squares begins along an axis, and its length.
    fn gap(&self, axis: usize, a: Vector, b: Vector) -> (i64, i64) {
        let (low, high, period) = (a[axis].min(b[axis]), a[axis].max(b[axis]), self.periods[axis]);
        if period > 0 && 2 * (high - low) > period { (high, period - (high - low)) } else { (low, high - low) }
    }

    /// The error is the number of its points, if that is past the limit.
    fn corridor(&self, start: Vector, end: Vector, margin: i64) -> Result<Corridor, f64> {
        let mut corridor = Corridor { first: [0; 4], sides: [1; 4] };
        for axis in 0..self.dimensions {
            let (low, gap) = self.gap(axis, start, end);
            let (mut first, mut last) = (low - margin, low + gap + margin);
            if self.periods[axis] == 0 {
                (first, last) = (first.max(self.walls[0][axis]), last.min(self.walls[1][axis]));
            }
            (corridor.first[axis], corridor.sides[axis]) = (first, self.side(axis).min(last - first + 1));
        }
        let points: f64 = corridor.sides.iter().map(|&side| side as f64).product();
        if points > MAX_POINTS || points * self.moves.len() as f64 > MAX_WORK { Err(points) } else { Ok(corridor) }
    }

    fn most_in_the_open(&self) -> f64 {
        MAX_OPEN_WORK / self.moves.len().max(16) as f64
    }

    fn only_start(&self) -> Result<Vector> {
        self.start.ok_or_else(needs_both_ends)
    }

    /// Rules out the squares that are off the moves' lattice, or behind them all: a search for those would never end.
    fn may_reach(&self, start: Vector) -> impl Fn(&Vector) -> bool {
        let cone = self.cone().from([start; 2]);
        let generators = self.generators(&self.moves, self.periods);
        let lattice = Basis::new(generators.into_iter().map(|[_, x, y, z, w]| [0, x, y, z, w]), self.dimensions);
        move |&end: &Vector| {
            lattice.holds(lifted(0, moved(end, -1, start)))
                && cone.iter().all(|side| side.rate > 0 || side.seen_from(end).offset >= 0)
        }
    }

    /// Shows `is_done` the squares at each distance, until it says so or there are no more. It gives that distance, and
    /// whether a legal move was passed over because it left the corridor.
    fn search(
        &self,
        task: &Task,
        start: Vector,
        corridor: Option<Corridor>,
        mut is_done: impl FnMut(u64, &[Vector]) -> bool,
    ) -> Result<(Option<u64>, bool)> {
        let (mut seen, horizon) = match corridor {
            Some(corridor) => {
                (Seen::Within(corridor, vec![0; corridor.sides.iter().product::<i64>() as usize / 64 + 1]), None)
            }
            None => (Seen::Anywhere(HashSet::new()), self.horizon()),
        };
        let mut is_cut_short = false;
        let mut frontier = Frontier::new([start].into_iter().filter(|&start| seen.insert(self, start) == Some(true)));
        while !frontier.nodes.is_empty() && horizon.is_none_or(|horizon| frontier.distance <= horizon) {
            if is_done(frontier.distance, &frontier.nodes) {
                return Ok((Some(frontier.distance), is_cut_short));
            }
            frontier.advance(task, |square, next| {
                for landing in self.moves.iter().filter_map(|step| self.land(moved(square, 1, step.by))) {
                    match seen.insert(self, landing) {
                        Some(true) => next.push(landing),
                        Some(false) => {}
                        None => is_cut_short = true,
                    }
                }
                let bytes = match &seen {
                    // Two frontiers are held, and a list that grows may take twice its length.
                    Seen::Within(..) => 4.0 * size_of_val(&next[..]) as f64,
                    Seen::Anywhere(points) if points.len() as f64 >= self.most_in_the_open() => {
                        return Err(too_far(self.most_in_the_open()));
                    }
                    Seen::Anywhere(points) => points.len() as f64 * BYTES_PER_POINT,
                };
                task.check_memory("the search for shortest routes", bytes)
            })?;
        }
        Ok((None, is_cut_short))
    }
}

impl Seen {
    /// Whether a square is new, or `None` if it is outside the corridor.
    #[inline]
    fn insert(&mut self, model: &Model, square: Vector) -> Option<bool> {
        match self {
            Self::Anywhere(points) => Some(points.insert(square)),
            Self::Within(Corridor { first, sides }, bits) => {
                let (offset, mut place) = (model.wrap(moved(square, -1, *first)), 0);
                for (coordinate, &side) in offset.into_iter().zip(&*sides) {
                    place = (0..side).contains(&coordinate).then(|| place * side as usize + coordinate as usize)?;
                }
                let (word, bit) = (&mut bits[place / 64], 1 << (place % 64));
                Some(std::mem::replace(word, *word | bit) & bit == 0)
            }
        }
    }
}

fn needs_both_ends() -> Error {
    error!(InvalidInput(Steps), "a shortest route needs one start square and one end square; name both")
}

fn too_far(points: f64) -> Error {
    error!(
        TooLarge,
        "settling the shortest route needs a search of {} squares, which is past the limit; give the steps as a number, \
         or choose nearer squares or a smaller board",
        quantity(points)
    )
}
