//! The rectangle of a grid, turned so as to suit the kernels.

use std::sync::Arc;

use super::colouring::Colouring;
use super::fold::{Axis, Fold};
use super::moves::{advance, reversed};
use crate::Point;
use crate::lattice::FAR;
use crate::model::Model;

/// One axis of a window, in the board's own orientation.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// The board's coordinate of the window's 0.
    origin: i64,
    pub length: i64,
    pub wraps: bool,
    /// Whether a walk can try to step out at the low end, and at the high end.
    pub walls: [bool; 2],
    /// Twice the coordinate of the only mirror that the axis can have.
    centre_twice: i64,
}

impl Cut {
    fn whole(model: &Model, axis: usize) -> Self {
        let (length, wraps) = (model.side(axis), model.periods[axis] > 0);
        Self { origin: model.walls[0][axis], length, wraps, walls: [!wraps; 2], centre_twice: length - 1 }
    }

    /// The coordinates from `below` under `anchor` to `above` over it.
    fn around(model: &Model, axis: usize, anchor: i64, below: i128, above: i128) -> Self {
        let whole = Self::whole(model, axis);
        if whole.wraps && below + above >= whole.length.into() {
            // A ring has no ends, so turn it until the anchor is in the middle.
            let middle = whole.length / 2;
            return Self { origin: anchor - middle, centre_twice: 2 * middle, ..whole };
        }
        let (low, high) = (i128::from(anchor) - below, i128::from(anchor) + above);
        let [first, last] = model.walls.map(|corner| i128::from(corner[axis]));
        let walls =
            [low < first && first > (-FAR).into(), high > last && last < FAR.into()].map(|wall| wall && !whole.wraps);
        let (origin, stop) = (if walls[0] { first } else { low }, if walls[1] { last } else { high });
        let length = (stop - origin + 1) as i64;
        Self { origin: origin as i64, length, wraps: false, walls, centre_twice: length - 1 }
    }

    fn axis(self, folded: bool) -> Axis {
        Axis { length: self.length, wraps: self.wraps, mirror: folded.then_some(self.centre_twice) }
    }
}

/// The squares that walks can reach. They run from (0, 0).
#[derive(Clone, Debug)]
pub struct Window {
    model: Arc<Model>,
    pub rows: Cut,
    pub columns: Cut,
    /// The board's rows are the window's columns.
    transposed: bool,
    /// The window's columns run backward.
    flipped: bool,
}

impl Window {
    /// The whole of a bounded board.
    pub fn whole(model: &Arc<Model>) -> Self {
        Self::new(model, Cut::whole(model, 0), Cut::whole(model, 1))
    }

    /// The squares that walks of up to `steps` from `from` to `to` can visit, where `None` is every square.
    pub fn for_walks(model: &Arc<Model>, moves: &[Point], from: Option<Point>, to: Option<Point>, steps: u64) -> Self {
        match (from, to) {
            (Some(start), _) => Self::within_reach(model, moves, start, steps),
            (None, Some(end)) => Self::within_reach(model, &reversed(moves), end, steps),
            (None, None) => Self::whole(model),
        }
    }

    fn within_reach(model: &Arc<Model>, moves: &[Point], anchor: Point, steps: u64) -> Self {
        let distance = |row, column| i128::from(advance(moves, Point::new(row, column)).max(0)) * i128::from(steps);
        let rows = Cut::around(model, 0, anchor.row, distance(-1, 0), distance(1, 0));
        let columns = Cut::around(model, 1, anchor.column, distance(0, -1), distance(0, 1));
        Self::new(model, rows, columns)
    }

    fn new(model: &Arc<Model>, rows: Cut, columns: Cut) -> Self {
        Self { model: model.clone(), rows, columns, transposed: false, flipped: false }
    }

    /// Lays a tall window on its side, since engines run along rows.
    pub fn widened(self) -> Self {
        if self.rows.length <= self.columns.length {
            return self;
        }
        Self { rows: self.columns, columns: self.rows, transposed: true, ..self }
    }

    /// The mirror image, which turns the other diagonal into the one that a [`Fold`] knows. `None` if that cannot help.
    pub fn flipped(&self) -> Option<Self> {
        let [low, high] = self.columns.walls;
        (self.rows.length == self.columns.length && !self.rows.wraps && !self.columns.wraps).then(|| Self {
            columns: Cut { walls: [high, low], ..self.columns },
            flipped: true,
            ..self.clone()
        })
    }

    pub fn to_board(&self, point: Point) -> Point {
        let column = if self.flipped { self.columns.length - 1 - point.column } else { point.column };
        let shifted = Point::new(point.row + self.rows.origin, column + self.columns.origin);
        self.model.wrap(if self.transposed { shifted.transposed() } else { shifted }.into()).into()
    }

    /// The window's name for a square of the board, or `None` if that is out of reach.
    pub fn locate(&self, square: Point) -> Option<Point> {
        let origin = Point::new(self.rows.origin, self.columns.origin);
        let offset = square - if self.transposed { origin.transposed() } else { origin };
        let offset = Point::from(self.model.wrap(offset.into()));
        let Point { row, column } = if self.transposed { offset.transposed() } else { offset };
        let inside = (0..self.rows.length).contains(&row) && (0..self.columns.length).contains(&column);
        inside.then(|| Point::new(row, if self.flipped { self.columns.length - 1 - column } else { column }))
    }

    /// The board's moves as the window sees them, sorted, and cut to less than once round a joined axis.
    pub fn moves(&self, moves: &[Point]) -> Vec<Point> {
        let shortened = |offset: i64, cut: Cut| if cut.wraps { offset % cut.length } else { offset };
        let turned = moves.iter().map(|&step| {
            let Point { row, column } = if self.transposed { step.transposed() } else { step };
            Point::new(shortened(row, self.rows), shortened(if self.flipped { -column } else { column }, self.columns))
        });
        let mut moves: Vec<Point> = turned.collect();
        moves.sort_unstable();
        moves
    }

    /// Whether `step` can join two squares of the window.
    pub fn fits(&self, step: Point) -> bool {
        step.row.abs() < self.rows.length && step.column.abs() < self.columns.length
    }

    pub fn is_hole(&self, point: Point) -> bool {
        self.model.mask.is_some() && self.model.is_hole(self.to_board(point).into())
    }

    pub fn has_holes(&self) -> bool {
        self.holes().next().is_some()
    }

    pub fn has_walls(&self) -> bool {
        self.rows.walls.contains(&true) || self.columns.walls.contains(&true)
    }

    fn holes(&self) -> impl Iterator<Item = Point> {
        let rows = if self.model.mask.is_some() { self.rows.length } else { 0 };
        let points = (0..rows).flat_map(|row| (0..self.columns.length).map(move |column| Point::new(row, column)));
        points.filter(|&point| self.is_hole(point))
    }

    /// The colouring of walks from `start` by `moves`, both in the window's terms.
    pub fn colouring(&self, start: Point, moves: &[Point]) -> Colouring {
        let period = |cut: Cut| if cut.wraps { cut.length } else { 0 };
        Colouring::detect(start, moves, [Point::new(period(self.rows), 0), Point::new(0, period(self.columns))])
    }

    /// The fold by the chosen reflections, whether or not they are symmetries.
    pub fn fold(&self, rows: bool, columns: bool, diagonal: bool) -> Fold {
        Fold { rows: self.rows.axis(rows), columns: self.columns.axis(columns), diagonal }
    }

    /// The fold by every reflection that keeps the holes, the sorted `moves` and each square of `fixed`.
    pub fn symmetries(&self, moves: &[Point], fixed: &[Point]) -> Fold {
        let holds = |reflection: Fold, turn: fn(Point) -> Point| {
            let image = |point| reflection.images(point)[7];
            let mut turned: Vec<Point> = moves.iter().copied().map(turn).collect();
            turned.sort_unstable();
            turned == moves
                && fixed.iter().all(|&point| image(point) == point)
                && self.holes().all(|hole| self.is_hole(image(hole)))
        };
        self.fold(
            holds(self.fold(true, false, false), |step| Point::new(-step.row, step.column)),
            holds(self.fold(false, true, false), |step| Point::new(step.row, -step.column)),
            self.rows.axis(true) == self.columns.axis(true) && holds(self.fold(false, false, true), Point::transposed),
        )
    }
}
