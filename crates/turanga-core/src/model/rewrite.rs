//! Other models whose counts give a model's own. `docs/mathematics.md` says why each is exact.

use num_bigint::BigInt;

use super::{Axes, Model, Target, Window};
use crate::lattice::{FAR, HalfSpace, Move, Vector, merged, reach};

/// A model, and how many times its walks count.
pub type Summand = (BigInt, Model);

impl Model {
    /// The walks run backward, if they have one start or any, and one end or any.
    pub(crate) fn reversed(&self) -> Option<Self> {
        let start = match &self.target {
            _ if self.is_any_length() => return None,
            Target::Anywhere => None,
            Target::Squares(ends) if ends.len() == 1 => Some(ends[0]),
            _ => return None,
        };
        let backward = |step: &Move| Move { by: step.by.map(|entry| -entry), ..*step };
        Some(Self {
            moves: self.moves.iter().rev().map(backward).collect(),
            start,
            target: self.start.map_or(Target::Anywhere, |start| Target::Squares(vec![start])),
            ..self.clone()
        })
    }

    /// A walk whose extremes along a free axis are h apart fits a side of n >= h in n - h ways. So beyond the reach of
    /// the walks, the count from every square is linear in that side, and follows from two short ones.
    pub(crate) fn with_short_sides(&self, steps: u64) -> Vec<Summand> {
        let [back, forth] = reach(&self.moves);
        let mut sum = vec![(BigInt::from(1), self.clone())];
        for axis in (0..self.dimensions).filter(|&axis| self.start.is_none() && self.is_free(axis)) {
            let short = (i128::from(forth[axis].max(-back[axis])) * i128::from(steps)).max(1);
            let more = i128::from(self.side(axis)) - short;
            if more > short + 1 {
                let two = |(weight, model): Summand| {
                    [(1 - more, short), (more, short + 1)]
                        .map(|(times, side)| (&weight * times, model.with_side(axis, side as i64)))
                };
                sum = sum.into_iter().flat_map(two).collect();
            }
        }
        sum
    }

    /// Walks from one square to anywhere in a box, with their start at the origin and only the walls that they can
    /// reach. Boards of many sizes come to the same.
    pub(crate) fn in_window(&self, steps: u64) -> Option<Self> {
        let is_plain = self.start.is_some() && self.target == Target::Anywhere && !self.is_any_length();
        let is_box = !self.has_joins() && (0..self.dimensions).all(|axis| self.is_free(axis));
        (is_plain && is_box).then(|| {
            let open = Window::new(self, steps).walls;
            let walls =
                open.map(|corner| std::array::from_fn(|axis| if axis < self.dimensions { corner[axis] } else { 0 }));
            Self { start: Some([0; 4]), walls, squares: u128::MAX, ..self.clone() }
        })
    }

    /// By inclusion and exclusion over the free axes whose walls a walk passes: for each set of them, the walks that
    /// pass a wall of every one. The other free axes are forgotten.
    pub(crate) fn projections(&self) -> Vec<Summand> {
        let has_wall = |axis: usize| self.periods[axis] == 0 && self.side(axis) <= 2 * FAR;
        let sets = (0..1 << self.dimensions).map(|set| std::array::from_fn(|axis| set >> axis & 1 == 1));
        let is_possible = |passed: &Axes| (0..4).all(|axis| !passed[axis] || self.is_free(axis) && has_wall(axis));
        sets.filter(is_possible).map(|passed| self.projection(passed)).collect()
    }

    fn projection(&self, passed: Axes) -> Summand {
        let is_kept = |&axis: &usize| passed[axis] || !self.is_free(axis);
        let (kept, forgotten): (Vec<usize>, Vec<usize>) = (0..self.dimensions).partition(is_kept);
        let project = |point: Vector| std::array::from_fn(|axis| kept.get(axis).map_or(0, |&axis| point[axis]));
        let project_side = |side: HalfSpace| Some(HalfSpace { normal: project(side.normal), ..side });
        let alike: u128 =
            forgotten.iter().filter(|_| self.start.is_none()).map(|&axis| self.side(axis) as u128).product();
        let mut model = Self {
            dimensions: kept.len(),
            moves: merged(self.moves.iter().map(|step| Move { by: project(step.by), ..*step })),
            start: self.start.map(project),
            target: match &self.target {
                Target::Within(ends) => Target::Within(ends.map(project_side)),
                target => target.clone(),
            },
            walls: self.walls.map(project),
            periods: project(self.periods),
            condition: self.condition.map(project_side),
            squares: self.squares / alike,
            must_pass: std::array::from_fn(|axis| kept.get(axis).is_some_and(|&axis| passed[axis])),
            ..self.clone()
        };
        if kept.is_empty() {
            // The walks that nothing stops stand still on a line.
            (model.dimensions, model.start) = (1, Some([0; 4]));
        }
        let sign = if passed.iter().filter(|&&is_passed| is_passed).count() % 2 == 0 { 1 } else { -1 };
        (BigInt::from(alike) * sign, model)
    }

    fn with_side(&self, axis: usize, side: i64) -> Self {
        let mut model = self.clone();
        model.walls[1][axis] = model.walls[0][axis] + side - 1;
        model.periods[axis] = if self.periods[axis] > 0 { side } else { 0 };
        model.squares = self.squares / self.side(axis) as u128 * side as u128;
        model
    }
}
