//! One thread's work: a group of moduli, taken from the first step to the last.

use std::ops::Range;

use fearless_simd::prelude::*;
use turanga_core::{Initial, Monitor, Output, Residues, Result, Stencil, error};

use crate::LANES;
use crate::arithmetic::{Arithmetic, Eager, Folded, Reduction, Unreduced};
use crate::chores::Chores;
use crate::kernels::Kernel;
use crate::layout::{Layout, columns_read};
use crate::tiling::{Tile, Tiling, overlap};

/// Cell updates times moves between two calls of the monitor: about ten milliseconds.
const WORK_BETWEEN_REPORTS: usize = 1 << 26;

/// What all the threads on one stencil share. A cell is `WIDTH` words, one for each modulus of a group.
pub struct Program<'a, K, const WIDTH: usize> {
    pub stencil: &'a Stencil,
    pub layout: &'a Layout,
    pub chores: [Chores; 2],
    pub kernel: K,
    pub tiling: Tiling,
}

/// The memory of one thread, which serves one group after another.
pub struct Planes {
    words: Vec<u64>,
    used: bool,
}

impl Planes {
    /// The bytes for cells of `width` words. Pages that no square lies in are never touched.
    pub fn bytes(layout: &Layout, width: usize) -> f64 {
        layout.cells() as f64 * (2 * width * size_of::<u64>()) as f64
    }

    pub fn new(layout: &Layout, width: usize) -> Result<Self> {
        let words =
            bytemuck::allocation::try_zeroed_vec(2 * layout.cells() as usize * width + LANES).map_err(|()| {
                let size = turanga_core::text::bytes(Self::bytes(layout, width));
                error!(TooLarge, "the system refused {size} of memory; set a lower memory limit, or use fewer threads")
            })?;
        Ok(Self { words, used: false })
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
        let used = std::mem::replace(&mut planes.used, true);
        let [even, odd] = planes.split();
        if used {
            self.clear([&mut *even, &mut *odd]);
        }
        let mut totals = Totals::<WIDTH>::new(moduli, stencil, self.tiling);
        self.initialise(even, &lanes, &mut totals);

        let mut unreported = 0;
        self.tiling.for_each(stencil, |tile| {
            let (now, next) = if tile.step % 2 == 0 { (&*odd, &mut *even) } else { (&*even, &mut *odd) };
            let (cells, sum) = match reduction {
                Reduction::Lazy { period, .. } if tile.step % period != 0 => {
                    self.advance(simd, Unreduced, now, next, &tile)
                }
                Reduction::Lazy { factors, .. } => {
                    self.advance(simd, Folded(factors.simd_into(simd)), now, next, &tile)
                }
                Reduction::Eager { moduli } => self.advance(simd, Eager(moduli.simd_into(simd)), now, next, &tile),
            };
            totals.add(tile.step, &sum);
            unreported += cells;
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
            Output::Field => moduli.iter().enumerate().map(field).collect(),
        })
    }

    fn clear(&self, planes: [&mut [u64]; 2]) {
        let reach = self.stencil.reach();
        for (step, plane) in (0..).zip(planes) {
            for row in self.layout.rows.clone() {
                if let Some((cells, _)) = self.layout.run_of(step, row, columns_read(self.stencil, reach, row)) {
                    plane.as_chunks_mut::<WIDTH>().0[cells].fill([0; WIDTH]);
                }
            }
        }
    }

    fn initialise(&self, plane: &mut [u64], moduli: &[u64; LANES], totals: &mut Totals<'_, WIDTH>) {
        let region = self.stencil.region();
        let one = std::array::from_fn(|lane| 1 % moduli[lane]);
        let spans: Vec<(i64, Range<i64>)> = match self.stencil.initial() {
            Initial::Square(at) => Vec::from_iter(region.contains(at).then_some((at.row, at.column..at.column + 1))),
            Initial::Everywhere => region.rows().map(|row| (row, region.columns(row))).collect(),
        };
        for (row, columns) in spans {
            for left in columns.clone().step_by(self.tiling.columns as usize) {
                if let Some((cells, _)) = self.layout.run_of(0, row, overlap(&columns, left, self.tiling.columns)) {
                    let mut sum = Sum::ZERO;
                    plane.as_chunks_mut::<WIDTH>().0[cells.clone()].fill(one);
                    self.do_chores(plane, 0, row, cells, &mut sum);
                    totals.add(0, &sum);
                }
            }
        }
    }

    /// Computes a tile. Returns the number of its cells and its share of the read-out.
    fn advance<S: Simd, A: Arithmetic<S>>(
        &self,
        simd: S,
        arithmetic: A,
        now: &[u64],
        next: &mut [u64],
        tile: &Tile<'_>,
    ) -> (usize, Sum<WIDTH>) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut computed, mut sum) = (0, Sum::ZERO);
                let Range { start: left, end: right } = tile.columns;
                for row in tile.rows.clone() {
                    let columns = overlap(&tile.zone.columns(row), left, right - left);
                    if let Some((cells, parity)) = self.layout.run_of(tile.step, row, columns) {
                        computed += cells.len();
                        self.kernel.advance(
                            simd,
                            arithmetic,
                            now,
                            next,
                            cells.start * WIDTH..cells.end * WIDTH,
                            parity,
                        );
                        self.do_chores(next, tile.step, row, cells, &mut sum);
                    }
                }
                (computed, sum)
            },
        )
    }

    #[inline(always)]
    fn do_chores(&self, plane: &mut [u64], step: u64, row: i64, cells: Range<usize>, sum: &mut Sum<WIDTH>) {
        let Chores { holes, ghosts, read_out } = &self.chores[step as usize % 2];
        let (plane, row) = (plane.as_chunks_mut::<WIDTH>().0, (row - self.layout.rows.start) as usize);
        for &(hole, ()) in holes.among(row, &cells) {
            plane[hole as usize] = [0; WIDTH];
        }
        for &(source, ghost) in ghosts.among(row, &cells) {
            plane[ghost as usize] = plane[source as usize];
        }
        for &(cell, weight) in read_out.among(row, &cells) {
            sum.add(&plane[cell as usize], weight);
        }
    }
}

/// A weighted sum of unreduced cells, as `high * 2^32 + low`. Weights are below 2^16, so each term is below 2^48,
/// and the 2^16 squares of the largest tile cannot overflow it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sum<const WIDTH: usize> {
    low: [u64; WIDTH],
    high: [u64; WIDTH],
}

impl<const WIDTH: usize> Sum<WIDTH> {
    const ZERO: Self = Self { low: [0; WIDTH], high: [0; WIDTH] };

    #[inline(always)]
    fn add(&mut self, cell: &[u64; WIDTH], weight: u32) {
        for (lane, value) in cell.iter().enumerate() {
            self.low[lane] += (value & u64::from(u32::MAX)) * u64::from(weight);
            self.high[lane] += (value >> 32) * u64::from(weight);
        }
    }
}

/// The read-out of each step. The steps that tiles are still at work on are held in 128 bits, which takes 2^32 cells
/// of 2^80 each, and are reduced once.
struct Totals<'a, const WIDTH: usize> {
    moduli: &'a [u64],
    /// A ring, by step.
    open: Vec<[u128; WIDTH]>,
    closed: Residues,
    steps: usize,
}

impl<'a, const WIDTH: usize> Totals<'a, WIDTH> {
    fn new(moduli: &'a [u64], stencil: &Stencil, tiling: Tiling) -> Self {
        let steps = stencil.steps() as usize + 1;
        let closed = moduli.iter().map(|_| Vec::with_capacity(steps + 1)).collect();
        Self { moduli, open: vec![[0; WIDTH]; (tiling.steps as usize).min(steps).next_power_of_two()], closed, steps }
    }

    #[inline]
    fn add(&mut self, step: u64, sum: &Sum<WIDTH>) {
        if *sum == Sum::ZERO {
            return;
        }
        let ring = self.open.len();
        self.close_before((step as usize + 1).saturating_sub(ring));
        for (lane, total) in self.open[step as usize & (ring - 1)].iter_mut().enumerate() {
            *total += (u128::from(sum.high[lane]) << 32) + u128::from(sum.low[lane]);
        }
    }

    fn close_before(&mut self, step: usize) {
        let ring = self.open.len();
        for step in self.closed[0].len()..step {
            let totals = std::mem::replace(&mut self.open[step & (ring - 1)], [0; WIDTH]);
            for ((closed, total), &modulus) in self.closed.iter_mut().zip(totals).zip(self.moduli) {
                closed.push((total % u128::from(modulus)) as u64);
            }
        }
    }

    fn finish(mut self) -> Residues {
        self.close_before(self.steps);
        self.closed
    }
}
