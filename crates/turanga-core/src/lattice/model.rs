//! A problem in its most general form.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::basis::{Lifted, lifted};
use super::cone::{Direction, cone, direction};
use super::simplex::Optimum;
use super::slab::{Section, Slab};
use super::symmetry::Symmetry;
use super::{Bounds, HalfSpace, Move, Region, Vector, dot, hull, moved, points, unit, volume, wide_dot};
use crate::describe::board::Shape;
use crate::describe::mask::Mask;
use crate::text::quantity;
use crate::{Board, Condition, Coordinates, Piece, Point, Result, Subject, Wrap, bail};

/// The most rows of a region that are gone through, to count or to list its squares.
const MAX_ROWS: f64 = (1 << 22) as f64;
const MAX_ENDS: usize = 1 << 20;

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

/// A region of a lattice, the moves on it, a start and an end.
#[derive(Debug)]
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
    /// The board's walls, those that are joined too, and the condition.
    pub(crate) region: Region,
    /// The length of each axis whose ends are joined, and 0 for the others.
    pub(crate) periods: Vector,
    pub(crate) mask: Option<Arc<Mask>>,
    /// The steps that each move takes. They are all 1, unless walks of any length are counted: a step is then an
    /// advance in a direction in which all the moves lead, so that each square is passed once.
    pub(crate) lags: Vec<i64>,
    direction: Option<Direction>,
    bounds: Option<Bounds>,
    /// Known where there is no condition, or where walks start on every square.
    squares: Option<u128>,
    cone: OnceLock<Vec<HalfSpace>>,
    horizon: OnceLock<Option<u64>>,
}

impl Model {
    /// From the origin to anywhere, whether or not that is a square.
    pub(crate) fn new(board: &Board, wrap: Wrap, condition: Option<&Condition>, piece: &Piece) -> Result<Self> {
        let (dimensions, moves) = (board.dimensions(), piece.moves(board)?);
        let walls = (0..dimensions).flat_map(|axis| {
            let wall =
                move |(wall, sign): (Option<i64>, i64)| Some(HalfSpace::new(unit(axis, sign), (-sign * wall?).into()));
            board.walls(axis).into_iter().zip([1, -1]).filter_map(wall)
        });
        let last = board
            .is_bounded()
            .then(|| std::array::from_fn(|axis| if axis < dimensions { board.walls(axis)[1].unwrap_or(0) } else { 0 }));
        let (mut region, mut bounds) = (Region::new([walls.collect()]), last.map(|last| [[0; 4], last]));
        if let Some(condition) = condition {
            region =
                region.intersection(condition.region(dimensions).map_err(|cause| cause.about(Subject::Condition))?);
            bounds = region.bounds(dimensions);
        }
        let wraps =
            |axis| axis < dimensions && (wrap == Wrap::Torus || wrap == Wrap::Cylinder && axis + 1 == dimensions);
        Ok(Self {
            dimensions,
            start: Some([0; 4]),
            target: Target::Anywhere,
            slides: piece.directions(dimensions),
            region,
            periods: std::array::from_fn(|axis| last.filter(|_| wraps(axis)).map_or(0, |last: Vector| last[axis] + 1)),
            mask: if let Shape::Mask(mask) = &board.0 { Some(mask.clone()) } else { None },
            lags: vec![1; moves.len()],
            moves,
            direction: None,
            bounds,
            squares: board.squares().filter(|_| condition.is_none()),
            cone: OnceLock::new(),
            horizon: OnceLock::new(),
        })
    }

    pub(crate) fn start_everywhere(&mut self) -> Result<()> {
        let Some(bounds) = self.bounds else {
            bail!(InvalidInput(Start), "the region is unbounded, so it has infinitely many starts; start on one square")
        };
        let mut squares = self.squares.unwrap_or(0);
        if self.squares.is_none() {
            self.for_each_run(&self.region, bounds, |_, length| {
                squares += length as u128;
                Ok(())
            })?;
        }
        match squares {
            0 => bail!(InvalidInput(Condition), "no square of the board meets the condition; widen it"),
            u128::MAX => bail!(TooLarge, "the board has over 2^128 starts; start on one square"),
            _ => (self.start, self.squares) = (None, Some(squares)),
        }
        Ok(())
    }

    /// Makes a step an advance in a direction in which all the moves lead.
    pub(crate) fn take_any_length(&mut self) -> Result<()> {
        let Some(direction) = direction(&self.moves, self.periods, self.dimensions) else {
            bail!(
                InvalidInput(Steps),
                "the moves do not all lead one way, so walks can be endless; give a number of steps"
            )
        };
        self.lags = self.moves.iter().filter_map(|step| direction.levels(step.by)).collect();
        self.direction = Some(direction);
        if self.horizon().is_none() {
            bail!(
                InvalidInput(Steps),
                "there are walks of every length, infinitely many; give a number of steps, or an end that they must pass"
            );
        }
        Ok(())
    }

    /// The square on which a move to `point` lands, if there is one.
    pub fn land(&self, point: Vector) -> Option<Vector> {
        Some(self.wrap(point)).filter(|&point| self.is_square(point))
    }

    /// Whether a point is on the board and in the region, as it stands.
    pub fn is_square(&self, point: Vector) -> bool {
        self.region.contains(point) && !self.is_hole(point)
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
        self.bounds
    }

    /// A point as the public type.
    pub fn coordinates(&self, point: Vector) -> Coordinates {
        Coordinates::of(point, self.dimensions)
    }

    /// The sum of the moves' weights.
    pub fn total_weight(&self) -> u64 {
        self.moves.iter().map(|step| u64::from(step.weight)).sum()
    }

    /// The squares on which walks may end, by x first. An error if they are endless.
    pub fn ends(&self) -> Result<Vec<Vector>> {
        let region = match &self.target {
            Target::Squares(ends) => return Ok(ends.clone()),
            Target::Within(region) => region.intersection(&self.region),
            Target::Anywhere => self.region.clone(),
            _ => bail!(InvalidInput(End), "a row for each end needs squares to end on; give a condition or a list"),
        };
        let Some(bounds) = region.bounds(self.dimensions) else {
            bail!(InvalidInput(End), "the ends are infinitely many; bound each coordinate, as in `y=0 and 0<=x<=20`")
        };
        let (mut ends, along) = (Vec::new(), unit(self.dimensions - 1, 1));
        self.for_each_run(&region, bounds, |first, length| {
            if ends.len() as i64 + length > MAX_ENDS as i64 {
                bail!(TooLarge, "there are more than {MAX_ENDS} ends; narrow the condition");
            }
            ends.extend((0..length).map(|k| moved(first, k, along)));
            Ok(())
        })?;
        Ok(ends)
    }

    /// A step after which no walk stands on an end, if the geometry shows one.
    pub fn horizon(&self) -> Option<u64> {
        *self.horizon.get_or_init(|| {
            if self.moves.iter().fold([0; 4], |sum, step| moved(sum, 1, step.by)) == [0; 4] && !self.moves.is_empty() {
                return None;
            }
            let ends = match &self.target {
                Target::Squares(ends) => Region::of_box(hull(ends.iter().copied())?, self.dimensions),
                Target::Within(region) => region.clone(),
                _ => Region::everywhere(),
            };
            match Region::new([self.cone_from(self.start)])
                .intersection(&self.region)
                .intersection(&ends)
                .maximum([0; 4], 1)
            {
                Optimum::Empty => Some(0),
                Optimum::At(step) => u64::try_from(step.max(0)).ok().filter(|&step| step < u64::MAX - 2),
                Optimum::Unbounded => None,
            }
        })
    }

    /// The steps at which walks of any length can stand on a square.
    pub fn levels(&self, square: Vector) -> Range<u64> {
        let Some((start, direction)) = self.start.zip(self.direction) else { return 0..self.steps_to_run(u64::MAX) };
        direction
            .levels(moved(square, -1, start))
            .and_then(|level| u64::try_from(level).ok())
            .map_or(0..0, |level| level..level + 1)
    }

    /// The last step that need be run for the counts up to `steps`. All later counts are the same as its count.
    pub fn steps_to_run(&self, steps: u64) -> u64 {
        // Walks leave the board one step after the horizon.
        self.horizon().map_or(steps, |horizon| steps.min(horizon + 2))
    }

    pub(crate) fn starts(&self) -> u128 {
        self.start.map_or(self.squares(), |_| 1)
    }

    /// At least the number of squares.
    pub(crate) fn squares(&self) -> u128 {
        self.squares.unwrap_or_else(|| self.bounds.map_or(u128::MAX, |bounds| volume(bounds) as u128))
    }

    /// No square has moves of a greater total weight.
    pub(crate) fn branching(&self) -> u64 {
        let [low, high] = self.bounds.unwrap_or_default();
        let longest =
            |direction: &Vector| (0..4).filter(|&axis| direction[axis] != 0).map(|axis| high[axis] - low[axis]).min();
        self.slides.iter().filter_map(longest).sum::<i64>() as u64
            + self.leaps().map(|(step, _)| u64::from(step.weight)).sum::<u64>()
    }

    /// The moves apart from the slides, each with its lag.
    pub(crate) fn leaps(&self) -> impl Iterator<Item = (Move, i64)> {
        let is_slide = |by: Vector| {
            let length = by.iter().fold(0, |length, entry| entry.abs().max(length));
            self.slides.iter().any(|&direction| {
                length > 0 && [-length, length].iter().any(|&times| moved(by, times, direction) == [0; 4])
            })
        };
        let leap = move |step: &Move| Move { weight: step.weight - u32::from(is_slide(step.by)), ..*step };
        self.moves.iter().map(leap).zip(self.lags.iter().copied()).filter(|(step, _)| step.weight > 0)
    }

    /// The moves with their lags, and a turn around each wrapped axis in no time.
    pub(crate) fn generators(&self) -> Vec<Lifted> {
        let turns = (0..4)
            .filter(|&axis| self.periods[axis] > 0)
            .flat_map(|axis| [-1, 1].map(|sign| lifted(0, unit(axis, sign * self.periods[axis]))));
        let standing = self.moves.is_empty().then_some(lifted(1, [0; 4]));
        self.moves
            .iter()
            .zip(&self.lags)
            .map(|(step, &lag)| lifted(lag, step.by))
            .chain(standing)
            .chain(turns)
            .collect()
    }

    /// Where walks from one square, or from all, can be at each step.
    pub(crate) fn cone_from(&self, start: Option<Vector>) -> Vec<HalfSpace> {
        let starts = start.map_or(self.bounds.unwrap_or_default(), |start| [start; 2]);
        let placed = |half_space: &HalfSpace| {
            let hindmost = std::array::from_fn(|axis| starts[usize::from(half_space.normal[axis] < 0)][axis]);
            half_space.widened(-wide_dot(half_space.normal, hindmost))
        };
        // Only the direction of a turn matters here, and its length may be vast.
        let shortened = |generator: Lifted| if generator[0] == 0 { generator.map(i64::signum) } else { generator };
        let new = || cone(&Vec::from_iter(self.generators().into_iter().map(shortened)), self.dimensions);
        self.cone.get_or_init(new).iter().map(placed).collect()
    }

    /// The farthest that one move goes in a direction, and at least 0.
    pub(crate) fn advance(&self, direction: Vector) -> i64 {
        self.moves.iter().fold(0, |most, step| dot(direction, step.by).max(most))
    }

    pub(crate) fn crosses_a_join(&self, direction: Vector) -> bool {
        (0..4).any(|axis| self.periods[axis] > 0 && direction[axis] != 0)
    }

    /// The region without the walls that no walk from `start` can cross in so many steps.
    pub(crate) fn region_in_reach(&self, start: Option<Vector>, steps: u64) -> Region {
        self.region.map(|wall| {
            let approach = i128::from(self.advance(wall.complement().normal)) * i128::from(steps);
            let is_far = !self.crosses_a_join(wall.normal)
                && start.is_some_and(|start| wall.seen_from(start).offset >= approach);
            (!is_far).then_some(wall)
        })
    }

    /// Whether a symmetry takes the moves, the joins and the holes to themselves.
    pub(crate) fn is_kept_by(&self, symmetry: &Symmetry) -> bool {
        let has_image = |(step, lag): (&Move, &i64)| {
            self.moves
                .binary_search(&Move { by: symmetry.turn(step.by), ..*step })
                .is_ok_and(|image| self.lags[image] == *lag)
        };
        self.mask.is_none()
            && symmetry.turn(self.periods).map(i64::abs) == self.periods
            && self.moves.iter().zip(&self.lags).all(has_image)
    }

    pub(crate) fn wrap(&self, point: Vector) -> Vector {
        std::array::from_fn(|axis| point[axis].checked_rem_euclid(self.periods[axis]).unwrap_or(point[axis]))
    }

    /// `point` must be within the board's walls.
    pub(crate) fn is_hole(&self, point: Vector) -> bool {
        self.mask.as_ref().is_some_and(|mask| mask.is_hole(Point::from(point)))
    }

    /// Visits the first square and the length of each run of a region along the last axis.
    fn for_each_run(
        &self,
        region: &Region,
        [low, high]: Bounds,
        mut visit: impl FnMut(Vector, i64) -> Result<()>,
    ) -> Result<()> {
        let (last, mut size) = (self.dimensions - 1, moved(high, -1, low));
        let (length, along) = (std::mem::take(&mut size[last]) + 1, unit(last, 1));
        if volume([[0; 4], size]) > MAX_ROWS || length > 1 << 38 {
            bail!(
                TooLarge,
                "the condition spans {} squares, too many to go through; narrow it",
                quantity(volume([low, high]))
            );
        }
        let region = region.map(|half_space| Some(half_space.seen_from(low)));
        let mut section = Section::default();
        for base in points([[0; 4], size]) {
            section
                .cut(&Slab { base, across: [0; 4], along, step: 0, rows: 0..1, columns: 0..length }, region.pieces());
            for span in section.spans(0, &(0..length)).drain(..) {
                let square = |k| moved(moved(low, 1, base), k, along);
                match self.mask {
                    None => visit(square(span.start), span.end - span.start)?,
                    Some(_) => span
                        .map(square)
                        .filter(|&square| !self.is_hole(square))
                        .try_for_each(|square| visit(square, 1))?,
                }
            }
        }
        Ok(())
    }
}
