//! Bringing all the spellings of a problem to one model.

use super::{Model, Target};
use crate::lattice::simplex::{Optimum, maximise};
use crate::lattice::{Bounds, HalfSpace, Move, Region, common, merged, reach, volume};

/// The linear programs that may be spent on showing that a union of pieces leaves nothing out.
const MAX_PROGRAMS: usize = 100;

impl Model {
    /// Moves the walls in to the condition, and drops what that leaves needless of it.
    pub(crate) fn fit_to_condition(&mut self) {
        if self.condition.is_everywhere() {
            return;
        }
        let Some(bounds) = self.region().bounds(self.dimensions) else { return self.condition = Region::default() };
        let [back, forth] = reach(&self.moves);
        for axis in 0..self.dimensions {
            // A join stays as long as a move can cross the gap that the condition leaves there.
            let gap = self.periods[axis] - (bounds[1][axis] - bounds[0][axis]);
            if self.periods[axis] == 0 || gap > forth[axis].max(-back[axis]) {
                self.periods[axis] = 0;
                [self.walls[0][axis], self.walls[1][axis]] = [bounds[0][axis], bounds[1][axis]];
            }
        }
        self.condition = self.simplest(&self.condition);
        if self.bounds().is_some() {
            self.squares =
                self.squares.min((0..4).fold(1, |all, axis| u128::saturating_mul(all, self.side(axis) as u128)));
        }
    }

    /// Takes each move the shorter way around a joined axis, and gives the ends their simplest form.
    pub(crate) fn simplify(&mut self) {
        if self.has_joins() {
            let shortest = |step: &Move| Move {
                by: std::array::from_fn(|axis| shorter_way(step.by[axis], self.periods[axis])),
                ..*step
            };
            self.moves = merged(self.moves.iter().map(shortest));
        }
        if let Target::Within(ends) = &self.target {
            let ends = self.simplest(ends);
            let around = ends.tighten(self.walls).map(|bounds| common(bounds, self.walls));
            let only = around.filter(|&bounds| volume(bounds) == 1.0).map(|[point, _]| point);
            self.target = match only.filter(|&point| self.is_square(point) && ends.contains(point)) {
                _ if ends.is_everywhere() => Target::Anywhere,
                Some(end) => Target::Squares(vec![end]),
                None => Target::Within(ends),
            };
        }
    }

    /// A region that is the same within the walls.
    fn simplest(&self, region: &Region) -> Region {
        let region = region.within(self.walls);
        if region.pieces().len() > 1 && covers(&region, self.walls, self.dimensions) {
            Region::everywhere()
        } else {
            region
        }
    }
}

/// Both ways are kept if they are equally long, so that symmetric moves stay so.
fn shorter_way(length: i64, period: i64) -> i64 {
    let Some(rest) = length.checked_rem(period) else { return length };
    if 2 * rest.abs() > period { rest - rest.signum() * period } else { rest }
}

/// Whether a region can be shown to hold every point of a box.
fn covers(region: &Region, bounds: Bounds, dimensions: usize) -> bool {
    let mut left: Vec<Vec<HalfSpace>> = Region::of_box(bounds, dimensions).pieces().into();
    let mut programs = 0;
    for piece in region.pieces() {
        programs += left.len() * piece.len();
        if programs > MAX_PROGRAMS {
            return false;
        }
        let beyond =
            |rest: &Vec<HalfSpace>| Vec::from_iter(piece.iter().map(|side| [rest, &[side.complement()][..]].concat()));
        left = left.iter().flat_map(beyond).filter(|rest| maximise([0; 4], 0, rest) != Optimum::Empty).collect();
    }
    left.is_empty()
}
