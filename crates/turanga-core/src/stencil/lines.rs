//! The lines along which a piece slides.

use crate::lattice::{Vector, moved, points};

/// A slide brings a square all the others on its line: the line's sum, less the square itself. So a step first sums
/// every line of the values before it, and each computed cell then gains that much for each direction.
///
/// The board is a whole box, and the runs of its one layer are its rows.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    /// How many lines cross the rows. They are numbered over all directions together.
    pub count: usize,
    /// For each direction that crosses the rows, and each row, the line through its first cell. Its next cell is on
    /// the next line.
    pub across: Vec<Vec<u32>>,
    /// Whether the rows are lines too.
    pub along: bool,
}

impl Lines {
    /// For a box from the origin to `last`.
    pub(super) fn new(directions: &[Vector], last: Vector, dimensions: usize) -> Self {
        let (mut lines, mut last_row) = (Self::default(), last);
        last_row[dimensions - 1] = 0;
        for &direction in directions {
            let Some(leading) = (0..dimensions - 1).find(|&axis| direction[axis] != 0) else {
                lines.along = true;
                continue;
            };
            // A line is numbered by the point at which its leading coordinate is 0.
            let length =
                |axis: usize| if axis == leading { 1 } else { last[axis] + 1 + last[leading] * direction[axis].abs() };
            let line = |square: Vector| {
                let foot = moved(square, -square[leading], direction);
                let place =
                    |axis: usize| if axis == leading { 0 } else { foot[axis] + last[leading] * direction[axis].max(0) };
                (lines.count as i64 + (0..4).fold(0, |line, axis| line * length(axis) + place(axis))) as u32
            };
            lines.across.push(points([[0; 4], last_row]).map(line).collect());
            lines.count += (0..4).map(length).product::<i64>() as usize;
        }
        lines
    }

    /// The number of directions.
    pub fn directions(&self) -> usize {
        self.across.len() + usize::from(self.along)
    }
}
