//! A board laid on its side, and the order in which its squares are taken.

use std::collections::BTreeSet;
use std::fmt;

use turanga_core::Point;

use crate::options::Counted;
use crate::query::Setting;

/// What boards that differ only in their length have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strip {
    pub height: i64,
    pub moves: Vec<Point>,
    pub holes: BTreeSet<Point>,
    /// The squares on which a path must start or end: none, one or two. A cycle must pass through them.
    pub ends: Vec<Point>,
    pub is_closed: bool,
    pub counted: Counted,
    /// Whether each row is taken beside its mirror image, so that mirrored states can be merged.
    pub uses_mirror: bool,
}

impl Strip {
    /// The strip of a board, and its length.
    pub fn new(setting: &Setting, counted: Counted) -> (Self, i64) {
        let (rows, columns) = setting.board.size();
        let turn = |point: Point| if rows > columns { Point::new(point.column, point.row) } else { point };
        let point = |(row, column)| turn(Point::new(row as i64, column as i64));
        let Point { row: height, column: mut length } = point(setting.board.size());
        let mut holes = BTreeSet::new();
        // A closed tour passes through every square anyway.
        let has_ends = !setting.is_closed || counted == Counted::Paths;
        let mut ends = Vec::from_iter(setting.start.into_iter().chain(setting.end).filter(|_| has_ends).map(point));
        if setting.board.has_holes() {
            let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            holes.extend(places.filter(|&place| !setting.board.contains(place)).map(point));
            while (0..height).all(|row| holes.contains(&Point::new(row, length - 1))) {
                length -= 1;
            }
        } else if let Some(&start) = ends.first() {
            // A start near the far end is the same start on every length, once it is mirrored.
            let mirror = |at, start, side| if 2 * start < side { at } else { side - 1 - at };
            for at in &mut ends {
                *at = Point::new(mirror(at.row, start.row, height), mirror(at.column, start.column, length));
            }
        }
        let (mut moves, is_closed) = (Vec::from_iter(setting.moves.iter().copied().map(turn)), setting.is_closed);
        moves.sort_unstable();
        (Self { height, moves, holes, ends, is_closed, counted, uses_mirror: true }, length)
    }

    /// How many of what is asked for each undirected path or cycle stands for. A given start fixes a path's direction.
    pub fn directions(&self, setting: &Setting) -> u8 {
        if setting.is_directed && (self.is_closed || self.ends.is_empty()) { 2 } else { 1 }
    }

    pub fn mirror(&self, point: Point) -> Point {
        Point::new(self.height - 1 - point.row, point.column)
    }

    pub fn can_fold(&self) -> bool {
        self.uses_mirror && self.holes.iter().all(|&hole| self.holes.contains(&self.mirror(hole)))
    }

    /// The rows of a column in the order in which they are taken. With the mirror, each is followed by its image, so
    /// that states can be folded after every pair. Without it they come singly, from the other side. What adds least to
    /// the frontier goes first.
    pub fn row_order(&self) -> Vec<i64> {
        let reach = self.moves.iter().map(|step| step.column).max();
        let reached = |rows: &[i64]| {
            let longest = self.moves.iter().filter(|step| Some(step.column) == reach);
            let landings = longest.flat_map(|step| rows.iter().map(|row| row + step.row));
            landings.filter(|row| (0..self.height).contains(row)).collect::<BTreeSet<_>>().len() as i64
        };
        let with_pair = |order: &[i64], row: i64| {
            let image = Some(self.height - 1 - row).filter(|&image| self.uses_mirror && image != row);
            order.iter().copied().chain([row]).chain(image).collect::<Vec<_>>()
        };
        let mut order = Vec::new();
        loop {
            let rows = (0..self.height).map(|row| if self.uses_mirror { row } else { self.height - 1 - row });
            let longer = rows.filter(|row| !order.contains(row)).map(|row| with_pair(&order, row));
            match longer.min_by_key(|order| reached(order) - order.len() as i64) {
                Some(best) => order = best,
                None => return order,
            }
        }
    }
}

/// It names saved work, so it must stay the same from release to release.
impl fmt::Display for Strip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = if self.is_closed { "closed" } else { "open" };
        let mirror = if self.uses_mirror { "folded" } else { "unfolded" };
        write!(f, "{shape} {}s of {} rows, {mirror}", self.counted.noun(), self.height)?;
        let holes = Vec::from_iter(self.holes.iter().copied());
        for (name, points) in [("moves", &self.moves), ("holes", &holes), ("ends", &self.ends)] {
            write!(f, ", {name}")?;
            points.iter().try_for_each(|point| write!(f, " {},{}", point.row, point.column))?;
        }
        Ok(())
    }
}
