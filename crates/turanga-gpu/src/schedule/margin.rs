//! The copies that put a board's mirrors and joins into the margin of its plane.

use turanga_core::Point;

use super::layout::Layout;

/// In place of a source.
const ZERO: i32 = -1;

/// To which word of a plane, and from which, at an even step. A word outside the region that no kernel writes and no
/// square stands for is 0 already, and is left out.
pub fn copies(layout: &Layout) -> Vec<[i32; 2]> {
    let (cells, stride) = (layout.arithmetic.cells(), 1 << layout.cell_log.column);
    let mut copies = Vec::new();
    for line in layout.lines(layout.padded.rows()) {
        let [stored, padded] =
            [layout.bounds, layout.padded].map(|of| layout.packs_on_line(line, |row| of.columns(row)));
        let first = layout.square(0, Point::new(line, 0));
        let cell_from = |column: i64| (column - first.column + stride - 1).div_euclid(stride);
        let (inside, needed) = (layout.bounds.columns(first.row), layout.padded.columns(first.row));
        let (start, end) = (padded.start * cells, padded.end * cells);
        let inside = if inside.is_empty() { end..end } else { cell_from(inside.start)..cell_from(inside.end) };
        for cell in (start..inside.start).chain(inside.end..end) {
            let point = first + Point::new(0, cell * stride);
            let source = layout.grid.source(point).filter(|_| needed.contains(&point.column));
            if source.is_some() || stored.contains(&cell.div_euclid(cells)) {
                let word_of = |square, word| (layout.first_word(square) + word) as i32;
                let copy = |word| [word_of(point, word), source.map_or(ZERO, |source| word_of(source, word))];
                copies.extend((0..layout.arithmetic.words()).map(copy));
            }
        }
    }
    copies
}
