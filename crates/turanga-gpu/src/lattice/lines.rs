//! A sliding piece's lines, as spans.

use turanga_core::lattice::{Lines, Run};

use super::command::Span;

/// The number of rows, each of which may be a line too. In one dimension no line crosses the only row.
pub fn rows(lines: &Lines) -> usize {
    lines.across.first().map_or(1, Vec::len)
}

/// They are the same at every step. Cells count from the start of a plane.
pub struct LineSpans {
    /// Each line that meets the board, with the cell for its sum.
    pub lines: Vec<Span>,
    /// For each direction, the rows with the sums of the lines through them.
    pub directions: Vec<Vec<Span>>,
}

impl LineSpans {
    /// The sums begin at the cell `sums`.
    pub fn new(lines: &Lines, rows: &[Run], sums: u32) -> Self {
        let through = |row: &Run, line: u32, stride| Span { first: sums + line, second: stride, ..Span::of(0, row) };
        let across =
            |first_lines: &Vec<u32>| rows.iter().zip(first_lines).map(|(row, &line)| through(row, line, 1)).collect();
        let mut directions: Vec<Vec<Span>> = lines.across.iter().map(across).collect();
        if lines.along {
            directions.push(rows.iter().zip(lines.count as u32..).map(|(row, line)| through(row, line, 0)).collect());
        }

        // A point's cell is linear in its coordinates, so those of a line are evenly spaced.
        let mut found = vec![Span::of(0, &(0..0)); lines.count + rows.len()];
        for row in directions.iter().flatten() {
            for place in 0..row.length {
                let (cell, sum) = (row.start + place, row.first + place * row.second);
                let line = &mut found[(sum - sums) as usize];
                match line.length {
                    0 => (line.start, line.first) = (cell, sum),
                    1 => line.second = cell - line.start,
                    _ => assert_eq!(cell, line.start + line.length * line.second, "a line's cells are evenly spaced"),
                }
                line.length += 1;
            }
        }
        found.retain(|line| line.length > 0);
        Self { lines: found, directions }
    }
}
