//! Advancing one group by some steps, on one thread or on several.

use std::ops::Range;

use fearless_simd::prelude::*;
use rayon::prelude::*;
use turanga_core::{Initial, Monitor, Point, Result, Stencil};

use crate::arithmetic::Rule;
use crate::bands::{Bands, Shape, Trapezoid};
use crate::boundary::Boundary;
use crate::instructions::with_simd;
use crate::kernels::{self, Kernel, Work};
use crate::layout::{Layout, Tile};
use crate::planes::Plane;
use crate::tiling::{Listed, overlap};
use crate::totals::{Sum, Total};
use crate::{Instructions, LANES, Options, Tiling};

/// Cell updates times moves between two calls of the monitor: about ten milliseconds.
const WORK_BETWEEN_REPORTS: usize = 1 << 26;

/// What the lanes of a group mean.
pub trait Numbers: Sync {
    const IS_SIGNED: bool;

    /// The words that each cell has for carries to the next group.
    fn carries_per_cell(&self) -> usize {
        0
    }

    /// The arithmetic of a step, on cells whose words for carries are `carries`.
    fn rule<'a>(&'a self, step: u64, shift: u32, carries: &'a mut [u16]) -> Rule<'a>;
}

/// What all the groups of one stencil share.
pub struct Program<'a> {
    pub stencil: &'a Stencil,
    pub layout: Layout,
    pub tiling: Tiling,
    /// The words of a cell.
    pub width: usize,
    bands: Option<usize>,
    instructions: Instructions,
    boundary: [Boundary; 2],
    kernel: Box<dyn Kernel>,
}

/// One task's share of a group's memory, from `first_cell` on.
struct Slice<'a> {
    first_cell: usize,
    planes: [&'a mut [u64]; 2],
    carries: &'a mut [u16],
}

impl<'a> Program<'a> {
    pub fn new(stencil: &'a Stencil, width: usize, options: &Options) -> Self {
        let layout = Layout::new(stencil);
        Self {
            stencil,
            tiling: options
                .tiling
                .unwrap_or_else(|| Tiling::choose(stencil, width, options.instructions))
                .made_safe(stencil),
            width,
            bands: options.bands,
            instructions: options.instructions,
            boundary: Boundary::new(stencil, &layout),
            kernel: kernels::choose(stencil, &layout, width),
            layout,
        }
    }

    /// Clears the plane of even steps, and has `fill` write the cell of each square that begins with a value, given its place among
    /// them. Returns the read-out of step 0.
    pub fn begin<N: Numbers>(&self, plane: &mut Plane, mut fill: impl FnMut(usize, &mut [u64])) -> Total {
        let (Self { stencil, layout, width, .. }, region) = (self, self.stencil.region());
        plane.clear(stencil, layout, *width, 0);
        let (plane, mut total) = (plane.words(), Total::default());
        let mut fill =
            |(place, square): (usize, Point)| fill(place, &mut plane[layout.cell(square) * width..][..*width]);
        let rows = if let Initial::Square(at) = stencil.initial() {
            region.contains(at).then(|| fill((0, at))).map_or(0..0, |()| at.row..at.row + 1)
        } else {
            stencil.initial_squares().enumerate().for_each(fill);
            region.rows()
        };
        for (row, span) in rows.map(|row| (row, region.columns(row))) {
            for left in span.clone().step_by(self.tiling.columns as usize) {
                let tile = Tile {
                    step: 0,
                    spans: &[],
                    rows: row..row + 1,
                    columns: overlap(&span, left, self.tiling.columns),
                };
                self.update_boundary::<N>((plane, 0), &tile, true, &mut total);
            }
        }
        total
    }

    /// The cells of [`Stencil::field_squares`], in the plane of the last step.
    pub fn field<'b>(&'b self, plane: &'b mut Plane) -> impl Iterator<Item = &'b [u64]> {
        let plane = &*plane.words();
        self.stencil.field_squares().map(move |square| &plane[self.layout.cell(square) * self.width..][..self.width])
    }

    /// How the board is cut for so many threads.
    pub fn bands(&self, steps: &Range<u64>, threads: usize) -> Bands {
        let (middle, depth) = (steps.start.midpoint(steps.end - 1), self.tiling.steps);
        let shape = match self.bands {
            Some(bands) if self.layout.columns.clone().count() >= 4 * LANES => Shape { bands, depth },
            _ => Shape::new(self.stencil, middle, (self.width, depth), threads),
        };
        // Passes of equal depth.
        let length = steps.end - steps.start;
        Bands::new(
            self.stencil,
            &self.layout,
            middle,
            Shape { depth: length.div_ceil(length.div_ceil(shape.depth)), ..shape },
        )
    }

    /// Takes `steps` on up to so many threads, and gives the read-out of each. The monitor hears of cells.
    pub fn advance<N: Numbers>(
        &self,
        numbers: &N,
        ([even, odd], carries): ([&mut Plane; 2], &mut [u16]),
        steps: Range<u64>,
        threads: usize,
        monitor: Monitor<'_>,
    ) -> Result<Vec<Total>> {
        let (bands, [even, odd], listed) =
            (self.bands(&steps, threads), [even.words(), odd.words()], &mut Listed::default());
        let mut totals = vec![Total::default(); (steps.end - steps.start) as usize];
        let (phases, mut cells) = ((!bands.is_whole()).then(|| bands.phases(&self.layout)), 0);
        for (first, totals) in steps.step_by(bands.depth as usize).zip(totals.chunks_mut(bands.depth as usize)) {
            let mut whole = Slice { first_cell: 0, planes: [&mut *even, &mut *odd], carries };
            let Some(phases) = &phases else {
                cells += self.run(numbers, (whole, &Trapezoid::WHOLE, true), (first, totals), listed, monitor)?;
                continue;
            };
            // A ghost across a joined edge may lie in another task's rows. Such a board takes one step at a time.
            let is_local = self.stencil.fold().is_local();
            for tasks in phases {
                let run = |(slice, (_, trapezoid)): (Slice<'_>, &(usize, Trapezoid))| {
                    let mut part = vec![Total::default(); totals.len()];
                    let cells = self.run(
                        numbers,
                        (slice, trapezoid, is_local),
                        (first, &mut part),
                        &mut Listed::default(),
                        monitor,
                    )?;
                    Ok((cells, part))
                };
                let slices = whole.split(tasks.iter().map(|task| task.0), self.width, numbers.carries_per_cell());
                let parts: Vec<_> =
                    slices.into_par_iter().zip(tasks).with_max_len(1).map(run).collect::<Result<_>>()?;
                for (more_cells, part) in parts {
                    cells += more_cells;
                    totals
                        .as_flattened_mut()
                        .iter_mut()
                        .zip(part.as_flattened())
                        .for_each(|(total, part)| *total += part);
                }
            }
            if !is_local {
                self.boundary[first as usize % 2].copy_ghosts(whole.planes[first as usize % 2], self.width);
            }
        }
        monitor(cells as f64).map(|()| totals)
    }

    /// One task: a trapezoid, from step `first`, with a total for each of its steps. Returns the cells not reported.
    fn run<N: Numbers>(
        &self,
        numbers: &N,
        (slice, trapezoid, with_ghosts): (Slice<'_>, &Trapezoid, bool),
        (first, totals): (u64, &mut [Total]),
        listed: &mut Listed,
        monitor: Monitor<'_>,
    ) -> Result<usize> {
        let (Slice { first_cell, planes: [even, odd], carries }, mut unreported) = (slice, 0);
        let steps = first..first + totals.len() as u64;
        self.tiling.for_each((self.stencil, &self.layout), steps, trapezoid, listed, |tile| {
            let (now, next) = if tile.step % 2 == 0 { (&*odd, &mut *even) } else { (&*even, &mut *odd) };
            let rule = numbers.rule(tile.step, self.stencil.shift(tile.step), carries);
            let work = Work { now, next, step: tile.step, runs: self.layout.runs(&tile, first_cell) };
            unreported += self.kernel.run(self.instructions, rule, work);
            self.update_boundary::<N>(
                (next, first_cell),
                &tile,
                with_ghosts,
                &mut totals[(tile.step - first) as usize],
            );
            if unreported * self.stencil.moves().len().max(1) < WORK_BETWEEN_REPORTS {
                return Ok(());
            }
            monitor(std::mem::take(&mut unreported) as f64)
        })?;
        Ok(unreported)
    }

    fn update_boundary<N: Numbers>(
        &self,
        plane: (&mut [u64], usize),
        tile: &Tile<'_>,
        with_ghosts: bool,
        total: &mut Total,
    ) {
        macro_rules! with_width {
            ($simd:ident, $width:expr) => {
                $simd.vectorize(
                    #[inline(always)]
                    || {
                        let mut sum = Sum::new($simd, N::IS_SIGNED);
                        self.boundary[tile.step as usize % 2].update::<_, $width>(plane, tile, with_ghosts, &mut sum);
                        sum.add_to::<$width>(total);
                    },
                )
            };
        }
        with_simd!(self.instructions, simd => if self.width == 1 { with_width!(simd, 1) } else { with_width!(simd, LANES) })
    }
}

impl Slice<'_> {
    /// Cuts the whole at these ascending cells. What lies before the first is left out.
    fn split(
        &mut self,
        firsts: impl DoubleEndedIterator<Item = usize>,
        width: usize,
        per_cell: usize,
    ) -> Vec<Slice<'_>> {
        let ([even, odd], mut carries) = (&mut self.planes, &mut *self.carries);
        let (mut even, mut odd) = (&mut **even, &mut **odd);
        let mut cut_off = |first_cell: usize| {
            let planes =
                [&mut even, &mut odd].map(|plane| plane.split_off_mut(first_cell * width..).unwrap_or_default());
            Slice { first_cell, planes, carries: carries.split_off_mut(first_cell * per_cell..).unwrap_or_default() }
        };
        let mut slices = Vec::from_iter(firsts.rev().map(&mut cut_off));
        slices.reverse();
        slices
    }
}
