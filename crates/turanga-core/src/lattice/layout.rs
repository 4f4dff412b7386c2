//! Which cell holds each point of the lattice.
//!
//! The points of one step form a coset of the lattice that the moves' differences generate, and only they have cells.
//! A point is known by its coordinates along the pivots of that lattice's basis. Its cell is a linear function of those,
//! which rises in reading order, so a move is a constant offset and the points of a row are adjacent.

use super::basis::{Basis, offset};
use super::slab::Slab;
use super::{Bounds, HalfSpace, Vector, moved};
use crate::text::quantity;
use crate::{Result, bail};

/// Cells of room at both ends, since a kernel may look a vector beyond those that it needs. They stay zero.
const SLACK: f64 = 16.0;
const MAX_COORDINATE: f64 = (1u64 << 37) as f64;

#[derive(Clone, Debug)]
pub struct Layout {
    /// A point of step 1.
    first_move: Vector,
    /// The basis of step 0, outermost first.
    axes: Vec<Axis>,
    /// The pivots' coordinates at step 0, with the margin that moves read.
    bounds: Bounds,
    /// How far that box moves at each step.
    drift: Vector,
    /// The cell of a frame's origin.
    origin_cell: i64,
    pub cells: u32,
    /// About the cells for each point of the outermost axis, if there are three or more.
    pub slab_cells: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    pivot: usize,
    by: Vector,
    stride: i64,
}

/// The layout at one step.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    layout: &'a Layout,
    step: i64,
    /// The lattice point nearest the box's lowest corner.
    origin: Vector,
}

impl Layout {
    pub fn new(Basis(rows): &Basis, bounds: Bounds, drift: Vector, steps: u64) -> Result<Self> {
        let mut axes = Vec::from_iter(rows[1..].iter().map(|&(column, row)| Axis {
            pivot: column - 1,
            by: offset(row),
            stride: 0,
        }));
        let length = |axis: &Axis| (bounds[1][axis.pivot] - bounds[0][axis.pivot]) as f64 / axis.by[axis.pivot] as f64;
        // The cells for each spacing along a pivot, with the later pivots held still. It need not be whole.
        let mut pitches = vec![0.0; axes.len()];
        for outer in (0..axes.len()).rev() {
            let inner = || (outer + 1..axes.len()).map(|inner| (&axes[inner], pitches[inner]));
            let least = inner().map(|(axis, pitch)| pitch * length(axis) + 0.5).sum::<f64>() + 1.0;
            // With room between slabs, they keep apart even when they are taken to begin at whole multiples of one length.
            let room =
                if outer == 0 && axes.len() > 2 { 2.0 * pitches[1] + length(&axes[0]) + 4.0 * SLACK } else { 0.0 };
            let shear: f64 = inner()
                .map(|(axis, pitch)| pitch * axes[outer].by[axis.pivot] as f64 / axis.by[axis.pivot] as f64)
                .sum();
            let stride = (least + room + shear).ceil();
            (axes[outer].stride, pitches[outer]) = (stride as i64, stride - shear);
        }
        let room = if axes.len() > 2 { length(&axes[0]) } else { 0.0 };
        let origin_cell = (SLACK + room + pitches.iter().sum::<f64>()).ceil();
        let cells = origin_cell
            + axes.iter().zip(&pitches).map(|(axis, pitch)| pitch * length(axis)).sum::<f64>()
            + SLACK
            + 2.0;
        if cells > f64::from(i32::MAX) {
            bail!(
                TooLarge,
                "the walks spread over {} points, and the limit is {}",
                quantity(cells),
                quantity(i32::MAX.into())
            );
        }
        let slab_cells = (axes.len() > 2).then(|| pitches[0].ceil() as u32);
        let layout = Self {
            first_move: offset(rows[0].1),
            axes,
            bounds,
            drift,
            origin_cell: origin_cell as i64,
            cells: cells as u32,
            slab_cells,
        };
        let spread = |other: usize| {
            let corner = [0, steps].map(|step| layout.origin(step)[other].abs()).into_iter().fold(0, i128::max) as f64;
            corner + layout.axes.iter().map(|axis| (length(axis) + 2.0) * axis.by[other].abs() as f64).sum::<f64>()
        };
        if (0..4).any(|axis| spread(axis) > MAX_COORDINATE) {
            bail!(TooLarge, "the walks spread over more than {} points in a line", quantity(MAX_COORDINATE));
        }
        Ok(layout)
    }

    pub fn frame(&self, step: u64) -> Frame<'_> {
        Frame { layout: self, step: step as i64, origin: self.origin(step).map(|coordinate| coordinate as i64) }
    }

    fn origin(&self, step: u64) -> [i128; 4] {
        let mut point = self.first_move.map(|entry| i128::from(entry) * i128::from(step));
        for Axis { pivot, by, .. } in &self.axes {
            let low = i128::from(self.bounds[0][*pivot]) + i128::from(self.drift[*pivot]) * i128::from(step);
            let times = (point[*pivot] - low).div_euclid(by[*pivot].into());
            (0..4).for_each(|axis| point[axis] -= times * i128::from(by[axis]));
        }
        point
    }
}

impl Frame<'_> {
    pub fn step(&self) -> i64 {
        self.step
    }

    /// `None` off the lattice. Outside the box it means nothing, but for its differences.
    #[inline]
    pub fn cell(&self, point: Vector) -> Option<i64> {
        let (mut rest, mut cell) = (moved(point, -1, self.origin), self.layout.origin_cell);
        for Axis { pivot, by, stride } in &self.layout.axes {
            let times = if by[*pivot] == 1 { rest[*pivot] } else { rest[*pivot] / by[*pivot] };
            (rest, cell) = (moved(rest, -times, *by), cell + times * stride);
        }
        (rest == [0; 4]).then_some(cell)
    }

    /// From a cell of this step to the cell, in the frame `before`, that a move comes from.
    pub fn offset(&self, before: &Self, by: Vector) -> i64 {
        before.cell(moved(self.origin, -1, by)).expect("the moves generate the lattice") - self.layout.origin_cell
    }

    /// The two sides of the box that rows end on.
    pub fn ends_of_rows(&self) -> Vec<HalfSpace> {
        let bounds = self.layout.bounds.map(|corner| moved(corner, self.step, self.layout.drift));
        self.layout.axes.last().into_iter().flat_map(|axis| HalfSpace::sides(axis.pivot, bounds)).collect()
    }

    /// From the cell of a row's base to that of the next row's.
    pub fn row_stride(&self) -> i64 {
        self.layout.axes.iter().nth_back(1).map_or(0, |axis| axis.stride)
    }

    /// Visits the slabs of the box within `bounds`, each with the cell of its base, and how many slabs it stands for.
    /// Along each outer axis it takes at most `samples`. A slab's columns may run past the [ends](Self::ends_of_rows).
    pub fn for_each_slab(&self, bounds: Bounds, samples: i64, visit: &mut impl FnMut(Slab, i64, f64)) {
        let [low, high] = self.layout.bounds.map(|corner| moved(corner, self.step, self.layout.drift));
        let bounds = [
            std::array::from_fn(|axis| low[axis].max(bounds[0][axis])),
            std::array::from_fn(|axis| high[axis].min(bounds[1][axis])),
        ];
        self.descend(&self.layout.axes, (self.origin, self.layout.origin_cell, 1.0), (bounds, samples), visit);
    }

    fn descend(
        &self,
        axes: &[Axis],
        (base, cell, share): (Vector, i64, f64),
        ([low, high], samples): (Bounds, i64),
        visit: &mut impl FnMut(Slab, i64, f64),
    ) {
        let span = |&Axis { pivot, by, .. }: &Axis, base: Vector| {
            -(base[pivot] - low[pivot]).div_euclid(by[pivot])..(high[pivot] - base[pivot]).div_euclid(by[pivot]) + 1
        };
        if let [outer, _, _, ..] = axes {
            let span = span(outer, base);
            let skip = 1 + (span.end - span.start).max(0) / samples;
            for times in span.step_by(skip as usize) {
                let slab = (moved(base, times, outer.by), cell + times * outer.stride, share * skip as f64);
                self.descend(&axes[1..], slab, ([low, high], samples), visit);
            }
            return;
        }
        let (across, rows) = axes.iter().nth_back(1).map_or(([0; 4], 0..1), |axis| (axis.by, span(axis, base)));
        let (along, columns) = axes.last().map_or(([0; 4], 0..1), |axis| {
            let [first, last] = [rows.start, rows.end - 1].map(|row| span(axis, moved(base, row, across)));
            (axis.by, first.start.min(last.start)..first.end.max(last.end))
        });
        if !rows.is_empty() && !columns.is_empty() {
            visit(Slab { base, across, along, step: self.step, rows, columns }, cell, share);
        }
    }
}
