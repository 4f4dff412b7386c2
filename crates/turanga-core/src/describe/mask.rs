//! Boards with holes, drawn as text.

use crate::{Point, Result, bail, text};

const MAX_SQUARES: usize = 1 << 24;

/// A rectangle of squares, some of which are holes.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Mask {
    columns: usize,
    is_hole: Vec<bool>,
    squares: u64,
}

impl Mask {
    /// The cells are in reading order.
    pub fn new(columns: usize, is_hole: Vec<bool>) -> Self {
        Self { columns, squares: is_hole.iter().filter(|&&hole| !hole).count() as u64, is_hole }
    }

    /// Reads rows of `.` and `#`. Separators between cells, and blank lines around the rows, mean nothing.
    pub fn parse(file: &[u8]) -> Result<Self> {
        let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        let mut is_hole = Vec::new();
        let (mut first_row, mut gap) = (None, None);
        for (number, line) in (1..).zip(text::decode(file)?.lines()) {
            let before = is_hole.len();
            for (position, cell) in (1..).zip(line.chars()).filter(|&(_, c)| !is_separator(c)) {
                if !matches!(cell, '.' | '#') {
                    bail!(
                        InvalidInput,
                        "line {number}, character {position}: {cell:?} is not part of a mask; \
                         write `.` for a square and `#` for a hole"
                    );
                }
                is_hole.push(cell == '#');
            }
            if is_hole.len() > MAX_SQUARES {
                bail!(TooLarge, "line {number}: a mask has at most {MAX_SQUARES} cells, such as 4096x4096");
            }
            let cells = is_hole.len() - before;
            if cells == 0 {
                gap = gap.or(first_row.map(|_| number));
                continue;
            }
            if let Some(blank) = gap {
                bail!(InvalidInput, "line {blank} is blank inside the mask; remove it, or fill it with `#`");
            }
            let (first, columns) = *first_row.get_or_insert((number, cells));
            if cells != columns {
                bail!(
                    InvalidInput,
                    "line {number} has {cells} cells but line {first} has {columns}; fill short rows with `#`"
                );
            }
        }
        match first_row {
            Some((_, columns)) if is_hole.contains(&false) => Ok(Self::new(columns, is_hole)),
            _ => bail!(InvalidInput, "the mask has no squares; write `.` for a square and `#` for a hole"),
        }
    }

    pub fn size(&self) -> (u64, u64) {
        ((self.is_hole.len() / self.columns) as u64, self.columns as u64)
    }

    pub fn squares(&self) -> u64 {
        self.squares
    }

    pub fn has_holes(&self) -> bool {
        self.squares < self.is_hole.len() as u64
    }

    /// `point` must be inside the rectangle.
    pub fn is_hole(&self, point: Point) -> bool {
        self.is_hole[point.row as usize * self.columns + point.column as usize]
    }

    /// The rows as `.` and `#`.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        self.is_hole.chunks(self.columns).map(|row| row.iter().map(|&hole| if hole { '#' } else { '.' }).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_does_not_matter() {
        for file in
            ["...\n#.#", "\n\n. . .\r\n# . #\r\n\r\n", "\u{feff}.,.,.,\n#,.,#,\n,,,", "\".\";\".\";\".\"\n#\t.\t#"]
        {
            assert_eq!(Mask::parse(file.as_bytes()).unwrap().rows().collect::<Vec<_>>(), ["...", "#.#"]);
        }
    }

    #[test]
    fn faults_name_their_line() {
        let faults = [
            ("\n...\n..", "line 3 has 2 cells but line 2 has 3"),
            ("..\n.x", "line 2, character 2"),
            ("..\n\n..", "line 2 is blank"),
            ("##", "no squares"),
            ("", "no squares"),
        ];
        for (file, message) in faults {
            assert!(Mask::parse(file.as_bytes()).unwrap_err().to_string().contains(message), "{file:?}");
        }
    }
}
