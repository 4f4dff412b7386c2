//! Lowering one step to runs of cells.

use std::ops::Range;

use super::layout::Frame;
use super::region::Row;
use super::spans::{Spans, difference, intersection, overlap, subtract, union};
use super::stencil::{Geometry, Goal};
use super::{Bounds, LatticeStencil, Vector, moved};

/// The most cells of a run, so that a long row can be shared out.
pub const MAX_RUN: u32 = 4096;
/// Beyond any point that a stencil holds.
const FAR: i64 = 1 << 38;

/// Adjacent cells: at least one, and at most [`MAX_RUN`].
pub type Run = Range<u32>;

/// One move's part in the value of each computed cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    /// It reads the plane of so many steps before.
    pub lag: usize,
    /// From the computed cell to the cell that it reads.
    pub offset: isize,
    /// From 1 to 65,535.
    pub weight: u32,
}

/// What one step does to its plane, in the order of these fields. Every list but the picks ascends.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    /// The step.
    pub step: u64,
    /// Set to zero: what the plane held before, and no longer does. [`Layer::cleared_after`] lists them.
    pub cleared: Vec<Run>,
    /// Set to the sum of the terms and of any [`Lines`](super::Lines), or to 1 at step 0.
    pub computed: Vec<Run>,
    /// Their sum is the same for every cell.
    pub terms: Vec<Term>,
    /// Summed, each times its weight of at most 384, to one value of the output. See [`LatticeStencil::clears_sums`].
    pub sums: Vec<(Run, u32)>,
    /// Each first cell is set to the value of the second, which is no first cell: its image in a mirror or across a join.
    pub copies: Vec<[u32; 2]>,
    /// Their values are added to the output.
    pub picks: Vec<Run>,
    /// After all that, no other cell of the plane is anything but zero.
    pub held: Vec<Run>,
}

impl Layer {
    /// The cells to clear, given the layer that last used the same plane.
    pub fn cleared_after(&self, earlier: &Self) -> Vec<Run> {
        let mut cleared = Vec::new();
        subtract(&earlier.held, &self.held, |run| cleared.push(run));
        cleared
    }
}

/// The points of one row that a step has to do with.
struct Parts {
    /// Squares of the domain that can matter.
    live: Spans,
    /// Points of the domain, off the board, on which a walk can just have left it.
    exits: Spans,
    /// Points beyond the domain that it reads.
    ghosts: Spans,
}

impl LatticeStencil {
    /// The layer of a step, with no cells to clear yet.
    pub fn layer(&self, step: u64) -> Layer {
        let (geometry, mut layer) = (&*self.geometry, Layer { step, ..Layer::default() });
        let frame = geometry.layout.frame(step);
        for &(leap, lag) in geometry.leaps.iter().filter(|(_, lag)| *lag as u64 <= step) {
            let offset = frame.offset(&geometry.layout.frame(step - lag as u64), leap.by) as isize;
            layer.terms.push(Term { lag: lag as usize, offset, weight: leap.weight });
        }
        geometry
            .for_each_row(step, i64::MAX, |row, cell, parts, _| geometry.lower(&frame, (row, cell), parts, &mut layer));

        let cell = |point: Vector| geometry.source(&frame, point).map(|cell| cell..cell + 1);
        match &geometry.goal {
            Goal::Points(points) => {
                layer.sums.extend(points.iter().filter_map(|&point| Some((cell(point)?, 1))));
                layer.sums.sort_unstable_by_key(|(run, _)| run.start);
            }
            Goal::Probes(probes) => {
                let due =
                    probes[probes.partition_point(|probe| probe.0 < step)..].iter().take_while(|probe| probe.0 == step);
                layer.picks.extend(due.map(|&(_, point)| cell(point).unwrap_or(0..1)));
            }
            Goal::Field if step == geometry.steps => layer.picks = layer.computed.clone(),
            _ => {}
        }
        for list in [&mut layer.computed, &mut layer.held] {
            list.shrink_to_fit();
        }
        layer.sums.shrink_to_fit();
        layer.copies.shrink_to_fit();
        layer
    }

    /// Estimates of the rows and the cells that a step computes.
    pub(super) fn size_at(&self, step: u64, samples: i64) -> [f64; 2] {
        let (mut rows, mut cells) = (0.0, 0.0);
        self.geometry.for_each_row(step, samples, |_, _, parts, share| {
            rows += share;
            cells +=
                share * parts.live.iter().chain(&parts.exits).map(|span| span.end - span.start).sum::<i64>() as f64;
        });
        [rows, cells]
    }
}

impl Geometry {
    /// The cell of the domain whose value stands at a point, which may be anywhere.
    #[inline]
    pub(super) fn source(&self, frame: &Frame<'_>, mut point: Vector) -> Option<u32> {
        if self.model.periods != [0; 4] {
            point = moved(self.model.wrap(moved(point, 1, self.origin)), -1, self.origin);
        }
        let point = point.iter().all(|coordinate| coordinate.abs() < FAR).then(|| self.symmetries.fold(point))?;
        let in_box = &self.domain[self.symmetries.domain.len()..];
        in_box
            .iter()
            .all(|side| side.value(point, frame.step()) >= 0)
            .then(|| frame.cell(point))?
            .map(|cell| cell as u32)
    }

    /// Visits the first and the last point of each live span.
    pub(super) fn for_each_live_end(&self, step: u64, mut visit: impl FnMut(Vector)) {
        self.for_each_row(step, i64::MAX, |row, _, parts, _| {
            parts
                .live
                .iter()
                .flat_map(|span| [span.start, span.end - 1])
                .for_each(|k| visit(moved(row.base, k, row.along)));
        });
    }

    fn for_each_row(&self, step: u64, samples: i64, mut visit: impl FnMut(Row, i64, Parts, f64)) {
        let mut bounds: Bounds = [[-FAR; 4], [FAR; 4]];
        let towards_goal = if let [piece] = self.towards_goal.pieces() { &piece[..] } else { &[] };
        for half_space in self.cone.iter().chain(towards_goal) {
            let mut axes = (0..4).filter(|&axis| half_space.normal[axis] != 0);
            if let (Some(axis), None) = (axes.next(), axes.next()) {
                let room = half_space.value([0; 4], step as i64).div_euclid(half_space.normal[axis].abs());
                match half_space.normal[axis] > 0 {
                    true => bounds[0][axis] = bounds[0][axis].max(-room),
                    false => bounds[1][axis] = bounds[1][axis].min(room),
                }
            }
        }
        self.layout.frame(step).for_each_row(bounds, samples, &mut |row, cell, span, share| {
            let span = row.clip(&self.cone, span);
            if let Some(parts) = (!span.is_empty()).then(|| self.parts(row, span)).flatten() {
                visit(row, cell, parts, share);
            }
        });
    }

    #[inline]
    fn parts(&self, row: Row, span: Range<i64>) -> Option<Parts> {
        let relevant = difference(&row.spans(&self.towards_goal, &span), &row.spans(&self.interior, &span));
        if relevant.is_empty() {
            return None;
        }
        let (domain, on_board) = (row.clip(&self.domain, span.clone()), row.spans(&self.region, &span));
        let mut squares = intersection(&relevant, &on_board);
        if self.model.mask.is_some() {
            let is_square = |&k: &i64| !self.model.is_hole(moved(moved(self.origin, 1, row.base), k, row.along));
            squares = union(squares.into_iter().flatten().filter(is_square).map(|k| k..k + 1));
        }
        let exits = match self.goal {
            Goal::Exits if row.step > 0 => difference(&row.spans(&self.surroundings, &domain), &on_board),
            _ => Spans::new(),
        };
        let (domain, read) =
            (std::slice::from_ref(&domain), if self.model.periods == [0; 4] { &squares } else { &relevant });
        Some(Parts { live: intersection(&squares, domain), exits, ghosts: difference(read, domain) })
    }

    #[inline]
    fn lower(
        &self,
        frame: &Frame<'_>,
        (row, base): (Row, i64),
        Parts { mut live, exits, ghosts }: Parts,
        layer: &mut Layer,
    ) {
        let runs = |span: Range<i64>| {
            let (start, end) = ((base + span.start) as u32, (base + span.end) as u32);
            (start..end).step_by(MAX_RUN as usize).map(move |start| start..end.min(start + MAX_RUN))
        };
        if layer.step == 0 && self.has_one_start {
            let start = frame.cell([0; 4]).map_or(0..0, |cell| cell - base..cell - base + 1);
            live = intersection(&live, &[start]);
        }
        union(live.iter().chain(&exits).cloned())
            .into_iter()
            .for_each(|span| runs(span).for_each(|run| layer.computed.push(run)));
        union(live.iter().chain(&ghosts).cloned())
            .into_iter()
            .for_each(|span| runs(span).for_each(|run| layer.held.push(run)));
        for k in ghosts.into_iter().flatten() {
            let source = self.source(frame, moved(row.base, k, row.along));
            layer.copies.push([(base + k) as u32, source.unwrap_or(0)]);
        }

        let summed = match &self.goal {
            Goal::Within(region) => live.iter().flat_map(|span| row.spans(region, span)).collect(),
            _ => exits,
        };
        for span in summed {
            // Off the faces of the domain, a point stands for as many as there are symmetries.
            let whole = match self.symmetries.order() {
                1 => span.clone(),
                _ => self.symmetries.domain.iter().fold(span.clone(), |span, face| row.clip(&[face.widened(-1)], span)),
            };
            let whole = if whole.is_empty() { span.end..span.end } else { overlap(&whole, &span) };
            let on_face = |k: i64| {
                ((base + k) as u32..(base + k + 1) as u32, self.symmetries.weight(moved(row.base, k, row.along)))
            };
            layer.sums.extend((span.start..whole.start).map(on_face));
            runs(whole.clone()).for_each(|run| layer.sums.push((run, self.symmetries.order() as u32)));
            layer.sums.extend((whole.end..span.end).map(on_face));
        }
    }
}
