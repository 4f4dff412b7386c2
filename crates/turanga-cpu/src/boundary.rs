//! What is left to do on a few cells after a kernel has treated them all alike: holes, ghosts and the read-out.

use std::ops::Range;

use fearless_simd::Simd;
use turanga_core::{Point, Stencil};

use crate::layout::{Layout, Tile, beyond_diagonal, columns_read};
use crate::totals::Sum;

/// The boundary updates of one plane.
pub struct Boundary {
    /// Cells to set to zero.
    holes: Marks<()>,
    /// Cells to copy, each with the cell in the margin that it is copied to.
    ghosts: Marks<u32>,
    /// Cells to add to the step's sum, each with its weight.
    read_out: Marks<u32>,
}

impl Boundary {
    /// For the planes of even and odd steps.
    pub fn new(stencil: &Stencil, layout: &Layout) -> [Self; 2] {
        let region = stencil.region();
        let holes: Vec<_> = match stencil.has_holes() {
            true => region.squares().filter(|&square| stencil.is_hole(square)).map(|hole| (hole, ())).collect(),
            false => Vec::new(),
        };
        let mut ghosts = Vec::new();
        let (reach, beyond) = (stencil.reach(), beyond_diagonal(stencil));
        for row in layout.rows.clone() {
            let read = columns_read(stencil, reach, row);
            let held = Some(region.columns(row)).filter(|held| region.rows().contains(&row) && !held.is_empty());
            let held = held.unwrap_or(read.end..read.end);
            let margin = (read.start..held.start).chain(held.end..read.end).map(|column| Point::new(row, column));
            let margin = margin.filter(|ghost| beyond.is_none_or(|most| ghost.column - ghost.row <= most));
            ghosts.extend(margin.filter_map(|ghost| Some((stencil.source(ghost)?, layout.cell(ghost) as u32))));
        }
        let read_out = stencil.read_out();
        [0, 1].map(|step| {
            let is_live = |square| stencil.colouring().is_live(step, square);
            Self {
                holes: Marks::new(layout, &holes, is_live),
                ghosts: Marks::new(layout, &ghosts, is_live),
                read_out: Marks::new(layout, &read_out, is_live),
            }
        })
    }

    /// Updates a tile of `plane`, which begins at cell `first` and has cells of `WIDTH` words, and adds to `sum`.
    /// It treats the whole box, live or not: a square outside the zone is zero, or is of no account and not read out.
    #[inline(always)]
    pub fn update<S: Simd, const WIDTH: usize>(
        &self,
        (plane, first): (&mut [u64], usize),
        Tile { rows, columns, .. }: &Tile<'_>,
        with_ghosts: bool,
        sum: &mut Sum<S>,
    ) {
        let plane = plane.as_chunks_mut::<WIDTH>().0;
        // Holes and the rim can be dense, so their loops have no branch. A hole may be cleared at any time.
        for marks in self.holes.near(rows.clone(), columns) {
            for hole in marks {
                plane[hole.cell as usize - first] = [0; WIDTH];
            }
        }
        if with_ghosts {
            for marks in self.ghosts.near(rows.clone(), columns) {
                for ghost in marks.iter().filter(|ghost| ghost.is_among(columns)) {
                    plane[ghost.value as usize - first] = plane[ghost.cell as usize - first];
                }
            }
        }
        for marks in self.read_out.near(rows.clone(), columns) {
            for mark in marks {
                sum.add(&plane[mark.cell as usize - first], mark.value * u32::from(mark.is_among(columns)));
            }
        }
    }

    /// Fills every ghost of a whole plane.
    pub fn copy_ghosts(&self, plane: &mut [u64], width: usize) {
        for ghost in &self.ghosts.marks {
            plane.copy_within(
                ghost.cell as usize * width..(ghost.cell as usize + 1) * width,
                ghost.value as usize * width,
            );
        }
    }
}

/// Cells with something attached to each, quick to find by tile: they are sorted by upright strip, and then by row.
struct Marks<T> {
    marks: Vec<Mark<T>>,
    /// For each strip and each of the layout's rows, where its marks begin; and where the last ones end.
    starts: Vec<u32>,
    origin: Point,
    rows: usize,
}

#[derive(Clone, Copy)]
struct Mark<T> {
    cell: u32,
    column: u32,
    value: T,
}

impl<T: Copy> Marks<T> {
    const STRIP_COLUMNS: usize = 32;

    fn new(layout: &Layout, squares: &[(Point, T)], keep: impl Fn(Point) -> bool) -> Self {
        let (origin, rows) = (Point::new(layout.rows.start, layout.columns.start), layout.rows.clone().count());
        let mut list = Self { marks: Vec::new(), starts: Vec::new(), origin, rows };
        let mut kept: Vec<_> = squares.iter().filter(|(square, _)| keep(*square)).collect();
        let bucket = |square: Point| list.bucket(list.strip(square.column), square.row);
        kept.sort_by_key(|(square, _)| bucket(*square));
        let mut starts = Vec::new();
        for (index, (square, _)) in kept.iter().enumerate() {
            starts.resize(bucket(*square) + 1, index as u32);
        }
        starts.resize(starts.len().next_multiple_of(rows.max(1)) + 1, kept.len() as u32);
        let mark = |&(square, value): &(Point, T)| Mark {
            cell: layout.cell(square) as u32,
            column: square.column as u32,
            value,
        };
        (list.marks, list.starts) = (kept.into_iter().map(mark).collect(), starts);
        list
    }

    #[inline(always)]
    fn strip(&self, column: i64) -> usize {
        (column - self.origin.column) as usize / Self::STRIP_COLUMNS
    }

    #[inline(always)]
    fn bucket(&self, strip: usize, row: i64) -> usize {
        strip * self.rows + (row - self.origin.row) as usize
    }

    /// The marks of `rows` in each strip that meets `columns`: those of a box in the region, and some to either side.
    #[inline(always)]
    fn near(&self, rows: Range<i64>, columns: &Range<i64>) -> impl Iterator<Item = &[Mark<T>]> {
        let strips = self.strip(columns.start)..self.strip(columns.end - 1) + 1;
        strips.map_while(move |strip| {
            let end = *self.starts.get(self.bucket(strip, rows.end))?;
            Some(&self.marks[self.starts[self.bucket(strip, rows.start)] as usize..end as usize])
        })
    }
}

impl<T> Mark<T> {
    #[inline(always)]
    fn is_among(&self, columns: &Range<i64>) -> bool {
        self.column.wrapping_sub(columns.start as u32) < (columns.end - columns.start) as u32
    }
}
