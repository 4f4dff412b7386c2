//! One thread's work: a group of moduli, taken from the first step to the last.

use std::ops::Range;

use fearless_simd::prelude::*;
use turanga_core::{Initial, Monitor, Output, Residues, Result, Stencil, error};

use crate::LANES;
use crate::arithmetic::{Arithmetic, Eager, Reduced, Reduction, Unreduced};
use crate::boundary::Boundary;
use crate::kernels::Kernel;
use crate::layout::{Layout, Tile, columns_read};
use crate::tiling::{Tiling, overlap};
use crate::totals::{Sum, Totals};

/// Cell updates times moves between two calls of the monitor: about ten milliseconds.
const WORK_BETWEEN_REPORTS: usize = 1 << 26;

/// What all the threads on one stencil share. A cell is `WIDTH` words, one for each modulus of a group.
pub struct Program<'a, K, const WIDTH: usize> {
    pub stencil: &'a Stencil,
    pub layout: &'a Layout,
    pub boundary: [Boundary; 2],
    pub kernel: K,
    pub tiling: Tiling,
}

/// The memory of one thread, which serves one group after another.
pub struct Planes {
    words: Vec<u64>,
}

impl Planes {
    /// The bytes for cells of `width` words. Pages that no square lies in are never touched.
    pub fn bytes(layout: &Layout, width: usize) -> f64 {
        layout.cells() as f64 * (2 * width * size_of::<u64>()) as f64
    }

    pub fn new(layout: &Layout, width: usize) -> Result<Self> {
        let words =
            bytemuck::allocation::try_zeroed_vec(2 * layout.cells() as usize * width + LANES).map_err(|()| {
                let size = turanga_core::text::format_bytes(Self::bytes(layout, width));
                error!(TooLarge, "the system refused {size} of memory; set a lower memory limit, or use fewer threads")
            })?;
        Ok(Self { words })
    }

    /// The planes for even and odd steps, beginning on a cache line.
    fn split(&mut self) -> [&mut [u64]; 2] {
        let length = (self.words.len() - LANES) / 2;
        let start = self.words.as_ptr().align_offset(LANES * size_of::<u64>()).min(LANES);
        self.words[start..][..2 * length].split_at_mut(length).into()
    }
}

impl<K: Kernel, const WIDTH: usize> Program<'_, K, WIDTH> {
    /// The output for each of at most `WIDTH` moduli.
    pub fn run<S: Simd>(&self, simd: S, planes: &mut Planes, moduli: &[u64], monitor: Monitor<'_>) -> Result<Residues> {
        let Self { stencil, layout, .. } = *self;
        let lanes: [u64; LANES] = std::array::from_fn(|lane| moduli[lane % moduli.len()]);
        let reduction = Reduction::new(lanes, stencil.moves().len());
        let [even, odd] = planes.split();
        self.clear([&mut *even, &mut *odd]);
        let mut totals = Totals::<WIDTH>::new(moduli, stencil, self.tiling);
        self.initialise(simd, even, &lanes, &mut totals);

        let mut unreported = 0;
        self.tiling.for_each(stencil, layout, |tile| {
            let planes = if tile.step % 2 == 0 { (&*odd, &mut *even) } else { (&*even, &mut *odd) };
            unreported += match reduction {
                Reduction::Lazy { period, .. } if tile.step % period != 0 => {
                    self.advance(simd, Unreduced, planes, &tile, &mut totals)
                }
                Reduction::Lazy { factors, .. } => {
                    self.advance(simd, Reduced(factors.simd_into(simd)), planes, &tile, &mut totals)
                }
                Reduction::Eager { moduli } => {
                    self.advance(simd, Eager(moduli.simd_into(simd)), planes, &tile, &mut totals)
                }
            };
            if unreported * stencil.moves().len().max(1) < WORK_BETWEEN_REPORTS {
                return Ok(());
            }
            monitor((std::mem::take(&mut unreported) * moduli.len()) as f64)
        })?;
        monitor((unreported * moduli.len()) as f64)?;

        let last = if stencil.steps() % 2 == 0 { &*even } else { &*odd };
        let field = |(lane, modulus)| {
            stencil.field_squares().map(|at| last[layout.cell(at) * WIDTH + lane] % modulus).collect()
        };
        Ok(match stencil.output() {
            Output::Sums => totals.finish(),
            Output::SumsAndField => return Err(error!(InvalidInput, "the CPU engine runs whole stencils")),
            Output::Field => moduli.iter().enumerate().map(field).collect(),
        })
    }

    /// Fresh memory is cleared too: a page that is read before it is written faults twice, and stalls every thread.
    fn clear(&self, planes: [&mut [u64]; 2]) {
        let (layout, reach) = (self.layout, self.stencil.reach());
        for (step, plane) in (0..).zip(planes) {
            let spans = &layout.spans(step, layout.rows.clone(), |row| columns_read(self.stencil, reach, row));
            for cells in layout.runs(&Tile { step, spans, rows: layout.rows.clone(), columns: layout.columns.clone() })
            {
                plane.as_chunks_mut::<WIDTH>().0[cells].fill([0; WIDTH]);
            }
        }
    }

    fn initialise<S: Simd>(&self, simd: S, plane: &mut [u64], moduli: &[u64; LANES], totals: &mut Totals<'_, WIDTH>) {
        let region = self.stencil.region();
        let one = std::array::from_fn(|lane| 1 % moduli[lane]);
        let spans: Vec<(i64, Range<i64>)> = match self.stencil.initial() {
            Initial::Square(at) => Vec::from_iter(region.contains(at).then_some((at.row, at.column..at.column + 1))),
            Initial::Given => Vec::new(),
            Initial::Everywhere => region.rows().map(|row| (row, region.columns(row))).collect(),
        };
        for (row, span) in spans {
            let spans = self.layout.spans(0, row..row + 1, |_| span.clone());
            for left in span.clone().step_by(self.tiling.columns as usize) {
                let tile = Tile {
                    step: 0,
                    spans: &spans,
                    rows: row..row + 1,
                    columns: overlap(&span, left, self.tiling.columns),
                };
                self.layout.runs(&tile).for_each(|cells| plane.as_chunks_mut::<WIDTH>().0[cells].fill(one));
                self.update_boundary(simd, plane, &tile, totals);
            }
        }
    }

    /// Computes a tile, adds its share of the read-out to the totals, and returns the number of its cells.
    fn advance<S: Simd, A: Arithmetic<S>>(
        &self,
        simd: S,
        arithmetic: A,
        (now, next): (&[u64], &mut [u64]),
        tile: &Tile<'_>,
        totals: &mut Totals<'_, WIDTH>,
    ) -> usize {
        simd.vectorize(
            #[inline(always)]
            || {
                let runs = self.layout.runs(tile);
                let cells = self.kernel.advance(simd, arithmetic, (now, next), tile.step, runs);
                self.update_boundary(simd, next, tile, totals);
                cells
            },
        )
    }

    /// It treats the whole box, live or not. A square outside the zone is zero, or is of no account and not read out.
    #[inline(always)]
    fn update_boundary<S: Simd>(&self, simd: S, plane: &mut [u64], tile: &Tile<'_>, totals: &mut Totals<'_, WIDTH>) {
        let (Boundary { holes, ghosts, read_out }, Tile { rows, columns, .. }) =
            (&self.boundary[tile.step as usize % 2], tile);
        let plane = plane.as_chunks_mut::<WIDTH>().0;
        // Holes and the rim can be dense, so their loops have no branch. A hole may be cleared at any time.
        for marks in holes.near(rows.clone(), columns) {
            for hole in marks {
                plane[hole.cell as usize] = [0; WIDTH];
            }
        }
        for marks in ghosts.near(rows.clone(), columns) {
            for ghost in marks.iter().filter(|ghost| ghost.is_among(columns)) {
                plane[ghost.value as usize] = plane[ghost.cell as usize];
            }
        }
        let (mut sum, mut is_read) = (Sum::new(simd), false);
        for marks in read_out.near(rows.clone(), columns) {
            is_read |= !marks.is_empty();
            for mark in marks {
                sum.add(&plane[mark.cell as usize], mark.value * u32::from(mark.is_among(columns)));
            }
        }
        if is_read {
            totals.add(tile.step, sum);
        }
    }
}
