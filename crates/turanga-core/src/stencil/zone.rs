//! The points that some steps have to do with, row by row.

use crate::lattice::cosets::Cosets;
use crate::lattice::slab::{Section, span_in};
use crate::lattice::spans::{Span, intersect, unite};
use crate::lattice::{Bounds, HalfSpace, Key, Move, Region, Vector, advance, moved, reach, tighten};

/// A set of points that stands still: those of a box that are in a convex piece and in each of some unions.
#[derive(Clone, Debug, PartialEq)]
pub struct Zone {
    pub bounds: Bounds,
    convex: Vec<HalfSpace>,
    unions: Vec<Region>,
}

/// Some adjacent points of a row.
#[derive(Clone, Copy)]
pub struct Segment {
    pub first: Vector,
    pub key: Key,
    pub len: i64,
}

impl Zone {
    /// Around what some moving inequalities hold at any step from `first` to `last`, unless that is nothing.
    pub fn new(bounds: Bounds, convex: &[HalfSpace], unions: &[&Region], first: i64, last: i64) -> Option<Self> {
        let mut convex = Vec::from_iter(convex.iter().map(|side| side.during(first, last)));
        let cutting = unions.iter().filter(|union| !union.is_everywhere());
        let mut unions = Vec::from_iter(cutting.map(|union| union.map(|side| Some(side.during(first, last)))));
        let mut bounds = bounds;
        // A second round passes on what one inequality has found to the others.
        for _ in 0..2 {
            bounds = unions.iter().try_fold(tighten(&convex, bounds)?, |bounds, union| union.tighten(bounds))?;
        }
        convex.retain(|side| side.least(bounds) < 0);
        unions.iter_mut().for_each(|union| *union = union.within(bounds));
        unions.retain(|union| match union.pieces() {
            [piece] => {
                convex.extend(piece);
                false
            }
            _ => true,
        });
        Some(Self { bounds, convex, unions })
    }

    /// With the points from which one of the moves leads into it.
    pub fn with_sources(&self, moves: &[Move]) -> Self {
        let ([low, high], [back, forth]) = (self.bounds, reach(moves));
        let widened = |side: HalfSpace| side.widened(advance(moves, side.normal).into());
        Self {
            bounds: [moved(low, -1, forth), moved(high, -1, back)],
            convex: self.convex.iter().copied().map(widened).collect(),
            unions: self.unions.iter().map(|union| union.map(|side| Some(widened(side)))).collect(),
        }
    }

    /// Its points at a step, in the order of their keys.
    pub fn segments(&self, cosets: &Cosets, step: i64) -> Vec<Segment> {
        let mut segments = Vec::new();
        self.sample(cosets, step, i64::MAX, |first, len, _| {
            segments.push(Segment { first, key: cosets.key(first), len })
        });
        segments
    }

    /// Visits the first point and the length of the segments in at most `samples` rows along each axis, with how many
    /// segments each stands for.
    #[inline]
    pub fn sample(&self, cosets: &Cosets, step: i64, samples: i64, mut visit: impl FnMut(Vector, i64, f64)) {
        let sides = (0..4).flat_map(|axis| HalfSpace::sides(axis, self.bounds));
        let convex = [Vec::from_iter(sides.chain(self.convex.iter().copied()))];
        let mut section = Section::default();
        let mut unions = Vec::from_iter(self.unions.iter().map(|_| Section::default()));
        let mut spans: Vec<Span> = Vec::new();
        cosets.for_each_slab(step, self.bounds, samples, |mut slab, slabs| {
            section.cut(&slab, &convex);
            slab.rows = section.rows(slab.rows.clone());
            let rows = slab.rows.end - slab.rows.start;
            if rows <= 0 {
                return;
            }
            unions.iter_mut().zip(&self.unions).for_each(|(section, union)| section.cut(&slab, union.pieces()));
            let taken = rows.min(samples);
            let share = rows as f64 / taken as f64;
            for index in 0..taken {
                let row = slab.rows.start + if taken == rows { index } else { ((index as f64 + 0.5) * share) as i64 };
                let whole = section.span(row, &slab.columns);
                spans.clear();
                spans.extend((!whole.is_empty()).then(|| whole.clone()));
                for union in &mut unions {
                    intersect(&mut spans, union.spans(row, &whole));
                }
                for span in &spans {
                    visit(slab.point(row, span.start), span.end - span.start, slabs * share);
                }
            }
        });
    }
}

impl Segment {
    /// Its part that is in a convex piece, counted from its first point.
    #[inline]
    pub fn span_in(&self, piece: &[HalfSpace], along: Vector) -> Span {
        span_in(piece, self.first, along, 0..self.len)
    }

    /// Sets `spans` to its parts that are in a region, counted from its first point.
    #[inline]
    pub fn spans_in(&self, region: &Region, along: Vector, spans: &mut Vec<Span>) {
        spans.clear();
        spans.extend(region.pieces().iter().map(|piece| self.span_in(piece, along)).filter(|span| !span.is_empty()));
        if spans.len() > 1 {
            unite(spans);
        }
    }
}
