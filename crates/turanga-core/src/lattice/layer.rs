//! Lowering one step to runs of cells.

use std::ops::Range;

use super::layout::Frame;
use super::rows::Part;
use super::spans::{Span, overlap, overlaps, subtract};
use super::stencil::{Geometry, Goal};
use super::{LatticeStencil, Vector};

/// The most cells of a run, so that a long row can be shared out.
pub const MAX_RUN: u32 = 4096;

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

impl LatticeStencil {
    /// The layer of a step, with no cells to clear yet.
    pub fn layer(&self, step: u64) -> Layer {
        let (geometry, mut layer) = (&*self.geometry, Layer { step, ..Layer::default() });
        let frame = geometry.layout.frame(step);
        for &(leap, lag) in geometry.leaps.iter().filter(|(_, lag)| *lag as u64 <= step) {
            let offset = frame.offset(&geometry.layout.frame(step - lag as u64), leap.by) as isize;
            layer.terms.push(Term { lag: lag as usize, offset, weight: leap.weight });
        }
        geometry.for_each_part(step, i64::MAX, |part| geometry.lower(&frame, part, &mut layer));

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
}

impl Geometry {
    #[inline]
    fn lower(&self, frame: &Frame<'_>, part: &Part<'_>, layer: &mut Layer) {
        let Layer { step, computed, held, copies, sums, .. } = layer;
        let (has_exits, wraps) = (matches!(self.goal, Goal::Exits) && *step > 0, self.model.periods != [0; 4]);
        let mut inside = overlap(&part.span, &part.domain);
        if *step == 0 && self.has_one_start {
            inside = overlap(&inside, &frame.cell([0; 4]).map_or(0..0, |cell| cell - part.cell..cell - part.cell + 1));
        }
        if has_exits {
            part.runs(inside.clone(), |run| computed.push(run));
            subtract(std::slice::from_ref(&inside), part.squares, |exits| self.sum(part, exits, sums));
        }
        let mut copy = |ghosts: Span, held: &mut Vec<Run>| {
            part.runs(ghosts.clone(), |run| hold(held, run));
            for column in ghosts {
                copies.push([(part.cell + column) as u32, self.source(frame, part.point(column)).unwrap_or(0)]);
            }
        };
        // Across a join, the domain reads points that are off the board.
        for read in overlaps(if wraps { std::slice::from_ref(&part.span) } else { part.squares }, &part.span) {
            copy(read.start..read.end.min(part.domain.start), held);
            for live in overlaps(part.squares, &overlap(&read, &inside)) {
                part.runs(live.clone(), |run| hold(held, run));
                if !has_exits {
                    part.runs(live.clone(), |run| computed.push(run));
                }
                overlaps(part.ends, &live).for_each(|ends| self.sum(part, ends, sums));
            }
            copy(read.start.max(part.domain.end)..read.end, held);
        }
    }

    /// Adds a span to the read-out, with each point weighted by the points that it stands for.
    #[inline]
    fn sum(&self, part: &Part<'_>, span: Span, sums: &mut Vec<(Run, u32)>) {
        let order = self.symmetries.order() as u32;
        if order == 1 {
            return part.runs(span, |run| sums.push((run, 1)));
        }
        let off_faces =
            Some(part.off_faces.span(part.row, &span)).filter(|span| !span.is_empty()).unwrap_or(span.end..span.end);
        let on_face = |column: i64| {
            ((part.cell + column) as u32..(part.cell + column + 1) as u32, self.symmetries.weight(part.point(column)))
        };
        sums.extend((span.start..off_faces.start).map(on_face));
        part.runs(off_faces.clone(), |run| sums.push((run, order)));
        sums.extend((off_faces.end..span.end).map(on_face));
    }
}

impl Part<'_> {
    #[inline]
    fn runs(&self, span: Span, mut visit: impl FnMut(Run)) {
        let mut start = span.start;
        while start < span.end {
            let end = span.end.min(start + i64::from(MAX_RUN));
            visit((self.cell + start) as u32..(self.cell + end) as u32);
            start = end;
        }
    }
}

#[inline]
fn hold(held: &mut Vec<Run>, run: Run) {
    match held.last_mut() {
        Some(last) if last.end == run.start && run.end - last.start <= MAX_RUN => last.end = run.end,
        _ => held.push(run),
    }
}
