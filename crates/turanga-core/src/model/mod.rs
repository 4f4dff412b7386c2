//! A problem as moves and inequalities, whatever its spelling.

mod rewrite;
mod search;
mod simplify;
mod squares;
mod window;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::window::Window;
use crate::describe::mask::Mask;
use crate::lattice::basis::{Lifted, lifted};
use crate::lattice::cone::{Cone, Direction, direction};
use crate::lattice::simplex::Optimum;
use crate::lattice::{Bounds, FAR, Move, Region, Symmetry, Vector, hull, is_within, moved, unit};
use crate::{Coordinates, Point, Result, bail};

/// A shorter run does not repay looking for its horizon.
const LEAST_CUT_STEPS: u64 = 32;

/// Where walks must end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// On any square.
    Anywhere,
    /// On one of these, which are sorted.
    Squares(Vec<Vector>),
    /// On a square of this region.
    Within(Region),
    /// Off the board.
    Outside,
    /// From every square back to that same square.
    EachToItself,
}

/// Some of the axes.
pub(crate) type Axes = [bool; 4];

/// A region of a lattice, the moves on it, a start and an end.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// From 1 to 4.
    pub dimensions: usize,
    /// Sorted. A slide is among them as a leap of each length.
    pub moves: Vec<Move>,
    /// `None` is every square.
    pub start: Option<Vector>,
    /// The end.
    pub target: Target,
    /// One of each two opposite directions in which the piece slides.
    pub(crate) slides: Vec<Vector>,
    /// The board's box, which may be open.
    pub(crate) walls: Bounds,
    /// The length of each axis whose ends are joined, and 0 for the others. Such an axis runs from 0.
    pub(crate) periods: Vector,
    /// What a square meets, besides being in the box.
    pub(crate) condition: Region,
    pub(crate) mask: Option<Arc<Mask>>,
    /// The number of squares if walks start on all of them, and otherwise at least that.
    pub(crate) squares: u128,
    /// Set where walks of any length are counted.
    pub(crate) levels: Option<Levels>,
    /// In a projection, walks go on beyond the walls of these axes, and count once they have passed a wall of each.
    pub(crate) must_pass: Axes,
}

/// A step is an advance in a direction in which all the moves lead, so that each square is passed once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Levels {
    direction: Direction,
    /// No walk ends at a later step.
    last: u64,
}

impl Model {
    /// What makes its steps count the walks of any length.
    pub(crate) fn find_levels(&self) -> Result<Levels> {
        let Some(direction) = direction(&self.moves, self.periods, self.dimensions) else {
            bail!(
                InvalidInput(Steps),
                "the moves do not all lead one way, so walks can be endless; give a number of steps"
            )
        };
        let model = Self { levels: Some(Levels { direction, last: 0 }), ..self.clone() };
        let Some(last) = model.horizon() else {
            bail!(
                InvalidInput(Steps),
                "there are walks of every length, infinitely many; give a number of steps, or an end that they must pass"
            );
        };
        Ok(Levels { direction, last })
    }

    /// Whether it counts walks of any length, so that its steps are not their lengths.
    pub fn is_any_length(&self) -> bool {
        self.levels.is_some()
    }

    /// The square on which a move to `point` lands, if there is one.
    #[inline]
    pub fn land(&self, point: Vector) -> Option<Vector> {
        Some(self.wrap(point)).filter(|&point| self.is_square(point))
    }

    /// Whether a point is on the board and in the region, as it stands.
    #[inline]
    pub fn is_square(&self, point: Vector) -> bool {
        is_within(self.walls, point) && self.condition.contains(point) && !self.is_hole(point)
    }

    /// Whether a walk may end on a square.
    pub fn is_end(&self, square: Vector) -> bool {
        match &self.target {
            Target::Squares(ends) => ends.binary_search(&square).is_ok(),
            Target::Within(region) => region.contains(square),
            Target::Anywhere | Target::EachToItself => true,
            Target::Outside => false,
        }
    }

    /// A box around the squares, or `None` if they are infinitely many.
    pub fn bounds(&self) -> Option<Bounds> {
        Some(self.walls).filter(|walls| walls.as_flattened().iter().all(|wall| wall.abs() < FAR))
    }

    /// Whether any edges are joined.
    pub fn has_joins(&self) -> bool {
        self.periods != [0; 4]
    }

    /// Whether the piece slides, so that its moves depend on the board.
    pub fn slides(&self) -> bool {
        !self.slides.is_empty()
    }

    /// A point as the public type.
    pub fn coordinates(&self, point: Vector) -> Coordinates {
        Coordinates::of(point, self.dimensions)
    }

    /// The number of start squares.
    pub fn starts(&self) -> u128 {
        self.start.map_or(self.squares, |_| 1)
    }

    /// At least the number of squares, which is vast for an unbounded board.
    pub fn squares(&self) -> u128 {
        self.squares
    }

    /// The sum of the moves' weights, whether or not they stay on the board.
    pub fn total_weight(&self) -> u64 {
        self.moves.iter().map(|step| u64::from(step.weight)).sum()
    }

    /// No square has moves of more weight than this, so there are at most `starts * branching^t` walks of t steps.
    pub fn branching(&self) -> u64 {
        let fitting = self.moves.iter().filter(|step| self.fits(step.by));
        if self.has_joins() {
            return fitting.map(|step| u64::from(step.weight)).sum();
        }
        // The moves along an axis or a diagonal land on different squares of one line, which may be fewer.
        let mut by_line = Vec::from_iter(fitting.map(|step| (line_of(step.by), std::cmp::Reverse(step.weight))));
        by_line.sort_unstable();
        let on_line = |moves: &[(Vector, std::cmp::Reverse<u32>)]| {
            let sides = (0..4).filter(|&axis| moves[0].0[axis] != 0).map(|axis| self.side(axis) - 1);
            let heaviest = moves.iter().take(sides.min().map_or(usize::MAX, |others| others as usize));
            heaviest.map(|(_, weight)| u64::from(weight.0)).sum::<u64>()
        };
        by_line.chunk_by(|a, b| a.0 == b.0).map(on_line).sum()
    }

    /// Whether every move can be taken back at the same weight, which makes the transition matrix symmetric.
    pub fn is_reversible(&self) -> bool {
        let is_opposite = |(a, b): (&Move, &Move)| a.weight == b.weight && a.by == b.by.map(|entry| -entry);
        self.moves.iter().zip(self.moves.iter().rev()).all(is_opposite)
    }

    /// If every square in reach for `steps` has moves of the same weight m, a number s and that: there are s * m^t walks.
    pub fn free_growth(&self, steps: u64) -> Option<(u128, u64)> {
        let is_rook = || self.slides() && self.leaps().is_empty() && self.slides.iter().all(|&by| is_axis(by));
        match (&self.target, self.start) {
            _ if self.is_any_length() => None,
            (Target::Anywhere, _) if is_rook() || Window::new(self, steps).is_open() => {
                Some((self.starts(), self.branching()))
            }
            (Target::Squares(ends), None) if ends.len() == 1 => self.reversed()?.free_growth(steps),
            _ => None,
        }
    }

    /// How far the last square of a walk that counts can lie from its first along each axis, at the least and at the
    /// most. Along a joined axis that says nothing of how far it has gone, so there it is infinite.
    pub fn displacements(&self) -> [[f64; 4]; 2] {
        let ends = match &self.target {
            Target::Squares(ends) => hull(ends.iter().copied()),
            Target::Within(ends) => ends.tighten(self.walls),
            _ => None,
        };
        let [ends, starts] = [ends, self.start.map(|start| [start; 2])].map(|bounds| bounds.unwrap_or(self.walls));
        [(0, f64::NEG_INFINITY), (1, f64::INFINITY)].map(|(side, infinite)| {
            std::array::from_fn(|axis| match ends[side][axis] {
                _ if self.periods[axis] > 0 => infinite,
                _ if self.target == Target::EachToItself => 0.0,
                end if end.abs() > FAR / 2 => infinite,
                end => (end - starts[1 - side][axis]) as f64,
            })
        })
    }

    /// The steps at which walks of any length can stand on a square.
    pub fn levels(&self, square: Vector) -> Range<u64> {
        let Some((start, levels)) = self.start.zip(self.levels) else { return 0..self.steps_to_run(u64::MAX) };
        let level = levels.direction.levels(moved(square, -1, start)).and_then(|level| u64::try_from(level).ok());
        level.map_or(0..0, |level| level..level + 1)
    }

    /// The last step that need be run for the counts up to `steps`. All later counts are the same as its count.
    pub fn steps_to_run(&self, steps: u64) -> u64 {
        let horizon = match self.levels {
            Some(levels) => Some(levels.last),
            None if steps > LEAST_CUT_STEPS => self.horizon(),
            None => None,
        };
        // Walks leave the board one step after the horizon.
        horizon.map_or(steps, |horizon| steps.min(horizon + 2))
    }

    /// A step after which no walk stands on an end, if the geometry shows one.
    pub(crate) fn horizon(&self) -> Option<u64> {
        if self.moves.iter().fold([0; 4], |sum, step| moved(sum, 1, step.by)) == [0; 4] && !self.moves.is_empty() {
            return None;
        }
        let ends = match &self.target {
            Target::Squares(ends) => Region::of_box(hull(ends.iter().copied())?, self.dimensions),
            Target::Within(region) => region.clone(),
            _ => Region::everywhere(),
        };
        let starts = self.start.map_or_else(|| self.region().bounds(self.dimensions), |start| Some([start; 2]))?;
        let reached = Region::new([self.cone().from(starts)]);
        match reached.intersection(&self.region()).intersection(&ends).maximum([0; 4], 1) {
            Optimum::Empty => Some(0),
            Optimum::At(step) => u64::try_from(step.max(0)).ok().filter(|&step| step < u64::MAX - 2),
            Optimum::Unbounded => None,
        }
    }

    /// The box and the condition together.
    pub(crate) fn region(&self) -> Region {
        Region::of_box(self.walls, self.dimensions).intersection(&self.condition)
    }

    /// The squares along an axis of the box.
    pub(crate) fn side(&self, axis: usize) -> i64 {
        self.walls[1][axis] - self.walls[0][axis] + 1
    }

    /// Whether a condition leaves out some of its box.
    pub fn has_region(&self) -> bool {
        !self.condition.is_everywhere()
    }

    /// Whether a move can join two squares of the box.
    pub(crate) fn fits(&self, by: Vector) -> bool {
        (0..4).all(|axis| self.periods[axis] > 0 || by[axis].abs() < self.side(axis))
    }

    /// Whether the squares and the ends are alike all along an axis.
    pub(crate) fn is_free(&self, axis: usize) -> bool {
        let has_free_end = match &self.target {
            Target::Squares(_) => false,
            Target::Within(region) => !region.depends_on(axis),
            Target::Anywhere | Target::Outside | Target::EachToItself => true,
        };
        has_free_end
            && axis < self.dimensions
            && self.mask.is_none()
            && !self.slides()
            && !self.condition.depends_on(axis)
    }

    /// The steps that a move takes.
    pub(crate) fn lag(&self, by: Vector) -> i64 {
        self.levels.and_then(|levels| levels.direction.levels(by)).unwrap_or(1)
    }

    /// The moves apart from the slides.
    pub(crate) fn leaps(&self) -> Vec<Move> {
        let leap = |step: &Move| {
            let is_slide = self.slides() && self.slides.contains(&line_of(step.by));
            Move { weight: step.weight - u32::from(is_slide), ..*step }
        };
        self.moves.iter().map(leap).filter(|step| step.weight > 0).collect()
    }

    /// Some moves with their lags, and a turn around each of some joined axes in no time.
    pub(crate) fn generators(&self, moves: &[Move], periods: Vector) -> Vec<Lifted> {
        let mut generators = Vec::from_iter(moves.iter().map(|step| lifted(self.lag(step.by), step.by)));
        if moves.is_empty() {
            generators.push(lifted(1, [0; 4]));
        }
        for axis in (0..4).filter(|&axis| periods[axis] > 0) {
            generators.extend([-1, 1].map(|sign| lifted(0, unit(axis, sign * periods[axis]))));
        }
        generators
    }

    /// Where walks from the origin can be at each step.
    pub(crate) fn cone(&self) -> Arc<Cone> {
        Cone::new(self.generators(&self.moves, self.periods), self.dimensions)
    }

    /// Whether a symmetry takes the moves to themselves, each with its weight and its lag.
    pub(crate) fn keeps_moves(&self, symmetry: &Symmetry) -> bool {
        self.moves.iter().all(|step| {
            let by = symmetry.turn(step.by);
            self.moves.binary_search(&Move { by, ..*step }).is_ok() && self.lag(by) == self.lag(step.by)
        })
    }

    #[inline]
    pub(crate) fn wrap(&self, point: Vector) -> Vector {
        if !self.has_joins() {
            return point;
        }
        std::array::from_fn(|axis| point[axis].checked_rem_euclid(self.periods[axis]).unwrap_or(point[axis]))
    }

    #[inline]
    pub(crate) fn is_hole(&self, point: Vector) -> bool {
        self.mask.as_ref().is_some_and(|mask| is_within(self.walls, point) && mask.is_hole(Point::from(point)))
    }
}

/// The direction of a move along an axis or a diagonal, of the two the greater. It is zero for any other move.
fn line_of(by: Vector) -> Vector {
    let length = by.iter().fold(0, |length, entry| entry.abs().max(length));
    let direction = by.map(i64::signum);
    if moved(by, -length, direction) == [0; 4] { direction.max(direction.map(|entry| -entry)) } else { [0; 4] }
}

fn is_axis(direction: Vector) -> bool {
    direction.iter().filter(|&&entry| entry != 0).count() == 1
}
