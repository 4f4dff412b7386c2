//! How far the moves of a grid go.

use crate::Point;

/// The farthest that one of `moves` goes in `direction`: negative if they all go against it.
pub fn advance(moves: &[Point], direction: Point) -> i64 {
    moves.iter().map(|step| step.dot(direction)).max().unwrap_or(0)
}

/// The longest of `moves` along each axis.
pub fn reach(moves: &[Point]) -> Point {
    moves.iter().fold(Point::default(), |reach, step| {
        Point::new(reach.row.max(step.row.abs()), reach.column.max(step.column.abs()))
    })
}

/// The moves of the walk run backward.
pub fn reversed(moves: &[Point]) -> Vec<Point> {
    moves.iter().rev().map(|&step| -step).collect()
}
