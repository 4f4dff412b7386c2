//! Cutting a board into tiles, and marking their walls, holes and read-out.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::Zeroable;
use turanga_core::Point;
use turanga_core::grid::Zone;

use super::layout::{Layout, hull};
use super::margin;
use crate::program::STEP_LANES;
use crate::wire::{BLOCKED, Marks, Tile, UNMARKED, bytes_of};

/// A lane waits for each of its copies in turn, and each workgroup has some instructions of overhead.
const TILE_COPIES: i64 = 4 * STEP_LANES as i64;

/// The size of a tile, and the margins around it that its marks cover, in lines and packs.
#[derive(Clone, Copy, Debug)]
pub struct TileShape {
    pub tile: Point,
    pub before: Point,
    pub after: Point,
}

impl TileShape {
    pub fn plain(tile: Point) -> Self {
        Self { tile, before: Point::default(), after: Point::default() }
    }

    /// The bytes of one tile's marks.
    pub fn marks_bytes(&self) -> u64 {
        bytes_of::<Marks>(2 * self.marks_of_step())
    }

    fn marked_size(&self) -> Point {
        self.before + self.tile + self.after
    }

    fn marks_of_step(&self) -> usize {
        (self.marked_size().row * self.marked_size().column) as usize
    }

    /// The first place of the tile that holds `place`.
    fn corner(&self, place: Point) -> Point {
        Point::new(place.row - place.row % self.tile.row, place.column - place.column % self.tile.column)
    }

    /// Where the marks of `place` lie among those of its tile.
    fn index(&self, step: u64, place: Point) -> usize {
        let Point { row, column } = place - self.corner(place) + self.before;
        (step as usize & 1) * self.marks_of_step() + (row * self.marked_size().column + column) as usize
    }
}

/// Most tiles of a plain board have no marks, so the marks grow with its rim and not with its area.
pub struct Tiling<'a> {
    pub layout: Layout<'a>,
    shape: TileShape,
    /// The marks, in pages that each fit a binding.
    pub mark_pages: Vec<Vec<Marks>>,
    /// What fills the margin, if there is one.
    pub copies: Vec<[i32; 2]>,
    /// The page and the first index of the marks of the tile at each corner.
    marked: HashMap<Point, (usize, usize)>,
}

impl<'a> Tiling<'a> {
    pub fn new(layout: Layout<'a>, shape: TileShape, read_out: &[(Point, u32)], binding_bytes: u64) -> Self {
        let copies = if shape.before == Point::default() { Vec::new() } else { margin::copies(&layout) };
        let mut tiling = Self { layout, shape, mark_pages: vec![Vec::new()], copies, marked: HashMap::new() };
        for (_, tile) in tiling.cover(tiling.layout.grid.region()) {
            let corner = shape.corner(Point::new(tile.line.into(), tile.pack.into()));
            if let Some(marks) = tiling.obstacles(corner) {
                tiling.add_marks(corner, marks, binding_bytes);
            }
        }
        let (colouring, words) = (tiling.layout.grid.colouring(), tiling.layout.arithmetic.words() as usize);
        for &(square, weight) in read_out {
            let (place, word) = (tiling.layout.place(square), tiling.layout.word(square));
            let corner = shape.corner(place);
            if !tiling.marked.contains_key(&corner) {
                tiling.add_marks(corner, vec![Marks::default(); 2 * shape.marks_of_step()], binding_bytes);
            }
            let (mark_page, first) = tiling.marked[&corner];
            for step in (0..2).filter(|&step| colouring.is_live(step, square)) {
                tiling.mark_pages[mark_page][first + shape.index(step, place)][word..word + words].fill(weight as u16);
            }
        }
        tiling
    }

    /// The marks of the walls and holes around a tile, if there are any.
    fn obstacles(&self, corner: Point) -> Option<Vec<Marks>> {
        let Self { layout, shape, .. } = self;
        let (grid, arithmetic) = (layout.grid, layout.arithmetic);
        let (first, size) = (corner - shape.before, shape.marked_size());
        let square = |step, place: Point, cell| {
            layout.square(step, Point::new(place.row, place.column * arithmetic.cells() + cell))
        };
        // Marks lie within one square of these corners.
        let corners = [square(0, first, 0) - Point::new(1, 1), square(0, first + size, 0)];
        if !grid.has_holes() && corners.iter().all(|&point| grid.fold().apply(point).is_some()) {
            return None;
        }

        let mut marks = Vec::with_capacity(2 * shape.marks_of_step());
        for (step, line) in (0..2).flat_map(|step| (0..size.row).map(move |line| (step, line))) {
            let start = square(step, first + Point::new(line, 0), 0);
            let mark = |word: i64| {
                let point = start + Point::new(0, (word / arithmetic.words()) << layout.cell_log.column);
                if grid.fold().apply(point).is_none_or(|square| grid.is_hole(square)) { BLOCKED } else { 0 }
            };
            marks.extend((0..size.column).map(|pack| std::array::from_fn(|word| mark(4 * pack + word as i64))));
        }
        marks.iter().any(|marks: &Marks| marks.contains(&BLOCKED)).then_some(marks)
    }

    fn add_marks(&mut self, corner: Point, marks: Vec<Marks>, binding_bytes: u64) {
        if self.mark_pages.last().is_some_and(|page| bytes_of::<Marks>(page.len() + marks.len()) > binding_bytes) {
            self.mark_pages.push(Vec::new());
        }
        let mark_page = self.mark_pages.len() - 1;
        self.marked.insert(corner, (mark_page, self.mark_pages[mark_page].len()));
        self.mark_pages[mark_page].extend(marks);
    }

    pub fn marks_bytes(&self) -> u64 {
        self.shape.marks_bytes() * self.marked.len() as u64
    }

    /// The board's entries in the shaders' `lists`.
    pub fn list(&self) -> impl Iterator<Item = [i32; 2]> {
        let grid = self.layout.grid;
        let moves = grid.moves().iter().map(|step| [step.row as i32, step.column as i32]);
        moves.chain(grid.shifts().iter().map(|&shift| [shift as i32, 0])).chain(self.copies.iter().copied())
    }

    pub fn list_len(&self) -> usize {
        self.layout.grid.moves().len() + self.layout.grid.shifts().len() + self.copies.len()
    }

    /// Tiles for the margin kernel, each with a run of copies.
    pub fn cover_margin(&self) -> Vec<(usize, Tile)> {
        let tile = |run: Range<i64>| {
            let (pack, packs) = (run.start as u32, (run.end - run.start) as u32);
            (0, Tile { pack, packs, lines: 1, marks: UNMARKED, ..Tile::zeroed() })
        };
        cut(0..self.copies.len() as i64, TILE_COPIES).map(tile).collect()
    }

    /// The most tiles in a pass.
    pub fn tiles(&self) -> u64 {
        let (size, tile) = (self.layout.size, self.shape.tile);
        (size.row as u64).div_ceil(tile.row as u64) * (size.column as u64).div_ceil(tile.column as u64)
            + (self.copies.len() as u64).div_ceil(TILE_COPIES as u64)
    }

    /// The tiles that hold squares of `zone`, trimmed to it, each with the page of its marks.
    pub fn cover(&self, zone: &Zone) -> Vec<(usize, Tile)> {
        let mut tiles = Vec::new();
        let (rows, lines) = (zone.rows(), self.layout.lines(zone.rows()));
        let columns = |row| if rows.contains(&row) { zone.columns(row) } else { 0..0 };
        for lines in cut(lines.start.max(0)..lines.end.min(self.layout.size.row), self.shape.tile.row) {
            let spans = Vec::from_iter(lines.clone().map(|line| self.layout.packs_on_line(line, columns)));
            for packs in cut(hull(spans.iter().cloned()), self.shape.tile.column) {
                let meets = |span: &Range<i64>| span.start < packs.end && packs.start < span.end;
                if let Some((top, bottom)) = spans.iter().position(meets).zip(spans.iter().rposition(meets)) {
                    tiles.push(self.tile(lines.start + top as i64..lines.start + bottom as i64 + 1, packs));
                }
            }
        }
        tiles
    }

    fn tile(&self, lines: Range<i64>, packs: Range<i64>) -> (usize, Tile) {
        let place = Point::new(lines.start, packs.start);
        let marked = self.marked.get(&self.shape.corner(place));
        let tile = Tile {
            board: 0,
            line: lines.start as u32,
            pack: packs.start as u32,
            lines: (lines.end - lines.start) as u32,
            packs: (packs.end - packs.start) as u32,
            marks: marked.map_or(UNMARKED, |(_, first)| (first + self.shape.index(0, place)) as u32),
            marks_pitch: self.shape.marked_size().column as u32,
            marks_parity: self.shape.marks_of_step() as u32,
        };
        (marked.map_or(0, |&(mark_page, _)| mark_page), tile)
    }
}

/// Cuts `range` at the multiples of `length`.
fn cut(range: Range<i64>, length: i64) -> impl Iterator<Item = Range<i64>> {
    let pieces = if range.is_empty() { 0..0 } else { range.start / length..(range.end - 1) / length + 1 };
    pieces.map(move |piece| (piece * length).max(range.start)..((piece + 1) * length).min(range.end))
}
