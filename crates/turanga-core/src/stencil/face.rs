//! One array of values that a stencil steps: the board, or in a projection the walks that have passed some walls.

use super::cones::Approach;
use super::goal::Goal;
use super::zone::Zone;
use crate::lattice::basis::{Basis, lifted};
use crate::lattice::cone::Cone;
use crate::lattice::cosets::Cosets;
use crate::lattice::{Bounds, FAR, HalfSpace, Key, Move, Region, Symmetries, Vector, advance, merged, reach};
use crate::model::{Axes, Model, Window};

/// Rows that are shorter give way to those along a much longer axis.
const SHORT_ROW: i64 = 64;

/// One move's part in the value of each computed cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// The move.
    pub by: Vector,
    /// How many times it counts. All the terms of a face weigh less than 2^29 together.
    pub weight: u32,
    /// It reads the values of so many steps before.
    pub lag: usize,
}

/// The walks that have passed a wall of some axes, and have no coordinates along those. The first face has passed none.
#[derive(Debug)]
pub struct Face {
    /// Sorted by their moves.
    pub terms: Vec<Term>,
    pub(super) passed: Axes,
    pub(super) moves: Vec<Move>,
    pub(super) cosets: Cosets,
    pub(super) symmetries: Symmetries,
    /// A box around the squares.
    pub(super) bounds: Bounds,
    /// The squares, holes included.
    pub(super) squares: Region,
    /// The squares, and the points beyond them at which walks are counted as they leave.
    surroundings: Region,
    surrounding_bounds: Bounds,
    /// The points that stand for their orbits, within one turn around each joined axis.
    pub(super) domain: Vec<HalfSpace>,
    /// Where walks can be.
    pub(super) cone: Vec<HalfSpace>,
    /// From elsewhere, no walk gets to the read-out in time.
    pub(super) relevant: Region,
}

/// What the faces of a stencil have in common.
pub(super) struct Setting<'a> {
    pub model: &'a Model,
    pub window: &'a Window,
    pub goal: &'a Goal,
    /// The leaps that fit the board.
    pub moves: &'a [Move],
    pub steps: u64,
}

impl Face {
    pub(super) fn new(setting: &Setting<'_>, passed: Axes, symmetries: Symmetries) -> Self {
        let Setting { model, window, goal, steps, .. } = *setting;
        let project =
            |point: Vector| -> Vector { std::array::from_fn(|axis| if passed[axis] { 0 } else { point[axis] }) };
        let moves = merged(setting.moves.iter().map(|step| Move { by: project(step.by), ..*step }));
        let term = |step: &Move| Term { by: step.by, weight: step.weight, lag: model.lag(step.by) as usize };
        let bounds = window.bounds.map(project);
        let cone = Cone::new(model.generators(&moves, window.periods), model.dimensions);

        let walls = Region::of_box(window.walls, model.dimensions);
        let own_walls = walls.map(|wall| (project(wall.normal) == wall.normal).then_some(wall));
        let squares = own_walls.intersection(&window.condition);
        let ahead: Axes = std::array::from_fn(|axis| model.must_pass[axis] && !passed[axis]);
        let is_counted =
            |side: &HalfSpace| matches!(goal, Goal::Exits) || (0..4).any(|axis| ahead[axis] && side.normal[axis] != 0);
        let widened = |side: HalfSpace| {
            let margin = if is_counted(&side) { advance(&moves, side.complement().normal) } else { 0 };
            Some(side.widened(margin.into()))
        };

        let approach = Approach { model, moves: &moves, periods: window.periods, steps };
        let relevant = match goal {
            _ if model.slides() => Region::everywhere(),
            Goal::Exits if ahead.contains(&true) => approach.to_corners(window.walls, ahead),
            Goal::Exits if !window.has_holes => approach.to_outside_of(&squares),
            Goal::Within(ends) if ahead.contains(&true) => {
                approach.to_region(ends).intersection(&approach.to_corners(window.walls, ahead))
            }
            Goal::Within(ends) => approach.to_region(ends),
            // Folding by mirrors takes a point no farther from any other, so of an end's images only one matters.
            Goal::Points(_) | Goal::Probes(_) if symmetries.is_made_of_mirrors() => {
                approach.to_points(&cone, goal.points(model, window).map(|end| symmetries.fold(end)))
            }
            Goal::Points(_) | Goal::Probes(_) => {
                approach.to_points(&cone, goal.points(model, window).flat_map(|end| symmetries.orbit(end)))
            }
            Goal::Exits | Goal::Field => Region::everywhere(),
        };

        let rings = (0..4).filter(|&axis| window.periods[axis] > 0).flat_map(|axis| HalfSpace::sides(axis, bounds));
        let has_one_start = model.start.is_some() && !model.slides();
        Self {
            terms: moves.iter().map(term).collect(),
            passed,
            cosets: if has_one_start { cosets(setting, &moves, &cone, bounds) } else { whole_lattice(model, bounds) },
            bounds,
            surroundings: squares.map(widened),
            surrounding_bounds: window.with_margin(&moves).map(project),
            squares,
            domain: symmetries.domain.iter().copied().chain(rings).collect(),
            cone: if model.slides() { Vec::new() } else { cone.from(if has_one_start { [[0; 4]; 2] } else { bounds }) },
            relevant,
            symmetries,
            moves,
        }
    }

    /// How far a move goes along each entry of a key.
    pub fn reach(&self) -> Key {
        let [back, forth] = reach(&self.moves);
        let mut keys = [0; 4];
        for (key, axis) in keys[4 - self.rank()..].iter_mut().zip(&self.cosets.axes) {
            *key = (forth[axis.pivot].max(-back[axis.pivot]) as u64).div_ceil(axis.spacing() as u64) as i64;
        }
        keys
    }

    /// The entries of a key that are in use: the last so many.
    pub fn rank(&self) -> usize {
        self.cosets.axes.len()
    }

    /// From a point of a row to the next.
    pub fn along(&self) -> Vector {
        self.cosets.along()
    }

    /// The sum of the terms' weights.
    pub fn total_weight(&self) -> u64 {
        self.terms.iter().map(|term| u64::from(term.weight)).sum()
    }

    /// The most steps that a term looks back: 1, unless walks of any length are counted.
    pub fn longest_lag(&self) -> usize {
        self.terms.iter().fold(1, |longest, term| term.lag.max(longest))
    }

    /// The points that are computed at any step from `first` to `last`.
    pub(super) fn computed(&self, first: i64, last: i64) -> Option<Zone> {
        self.zone(self.surrounding_bounds, &self.surroundings, first, last)
    }

    /// The squares that matter at a step.
    pub(super) fn live(&self, step: i64) -> Option<Zone> {
        self.zone(self.bounds, &self.squares, step, step)
    }

    fn zone(&self, bounds: Bounds, region: &Region, first: i64, last: i64) -> Option<Zone> {
        let convex = [&self.cone[..], &self.domain].concat();
        (last >= 0).then(|| Zone::new(bounds, &convex, &[region, &self.relevant], first.max(0), last))?
    }
}

/// The axes that change places, so that rows are long.
fn swapped_axes(model: &Model, [low, high]: Bounds) -> [usize; 2] {
    let (last, length) = (model.dimensions - 1, |axis: usize| (high[axis] - low[axis]).min(FAR));
    let longest = (0..last).max_by_key(|&axis| length(axis)).unwrap_or(last);
    // A piece that slides has its lines numbered for rows along the last axis.
    let is_short = length(last) < SHORT_ROW && length(longest) > 2 * length(last) && !model.slides();
    [if is_short { longest } else { last }, last]
}

fn whole_lattice(model: &Model, bounds: Bounds) -> Cosets {
    Cosets::new(&Basis::whole(model.dimensions), swapped_axes(model, bounds))
}

fn cosets(setting: &Setting<'_>, moves: &[Move], cone: &Cone, bounds: Bounds) -> Cosets {
    let (model, swapped) = (setting.model, swapped_axes(setting.model, bounds));
    let has_every_step = cone.basis.0[0].1[0] == 1;
    if swapped[0] == swapped[1] && has_every_step {
        return Cosets::new(&cone.basis, swapped);
    }
    let mut generators = model.generators(moves, setting.window.periods);
    generators.iter_mut().for_each(|generator| generator.swap(1 + swapped[0], 1 + swapped[1]));
    if !has_every_step {
        generators.push(lifted(1, [0; 4]));
    }
    Cosets::new(&Cone::new(generators, model.dimensions).basis, swapped)
}
