//! The points that a step has to do with, row by row.

use super::layout::Frame;
use super::slab::{Section, Slab};
use super::spans::{Span, overlap, overlaps, subtract};
use super::stencil::{Geometry, Goal};
use super::{Bounds, Vector, moved};

/// Beyond any point that a stencil holds.
const FAR: i64 = 1 << 38;

/// Some adjacent points of a row, which walks can be on or have just left to, and which can matter to the read-out.
pub(super) struct Part<'a> {
    slab: &'a Slab,
    pub row: i64,
    /// The cell of the row's column 0.
    pub cell: i64,
    pub span: Span,
    /// The row's points in the domain. If there are none, it is `0..0`.
    pub domain: Span,
    /// Its squares.
    pub squares: &'a [Span],
    /// Its points in a region that is summed.
    pub ends: &'a [Span],
    /// The domain without its faces.
    pub off_faces: &'a Section,
    /// How many rows it stands for, in a sample.
    pub share: f64,
}

impl Part<'_> {
    #[inline]
    pub fn point(&self, column: i64) -> Vector {
        self.slab.point(self.row, column)
    }

    /// Its squares in the domain.
    pub fn live(&self) -> Vec<Span> {
        overlaps(self.squares, &overlap(&self.span, &self.domain)).collect()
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
        let sides = &self.domain[self.symmetries.domain.len()..];
        sides
            .iter()
            .all(|side| side.value(point, frame.step()) >= 0)
            .then(|| frame.cell(point))?
            .map(|cell| cell as u32)
    }

    /// Estimates of the rows and the cells that a step computes, from so many samples along each axis.
    pub(super) fn size_at(&self, step: u64, samples: i64) -> [f64; 2] {
        let (mut rows, mut cells) = (0.0, 0.0);
        self.for_each_part(step, samples, |part| {
            rows += part.share;
            cells += part.share * overlap(&part.span, &part.domain).count() as f64;
        });
        [rows, cells]
    }

    /// In ascending order of cells. Along each axis but the last it takes at most `samples`.
    #[inline]
    pub(super) fn for_each_part(&self, step: u64, samples: i64, mut visit: impl FnMut(&Part<'_>)) {
        let (frame, wraps) = (self.layout.frame(step), self.model.periods != [0; 4]);
        let in_cone = [[&self.cone[..], &frame.ends_of_rows()].concat()];
        let strictly = [Vec::from_iter(self.symmetries.domain.iter().map(|face| face.widened(-1)))];
        let summed = if let Goal::Within(ends) = &self.goal { ends.pieces() } else { &[] };
        let mut sections: [Section; 8] = Default::default();
        frame.for_each_slab(self.bounds_at(step), samples, &mut |mut slab, cell, share| {
            let [cone, domain, off_faces, towards_goal, interior, region, surroundings, ends] = &mut sections;
            cone.cut(&slab, &in_cone);
            slab.rows = cone.rows(slab.rows.clone());
            if slab.rows.is_empty() {
                return;
            }
            cone.cut(&slab, &in_cone);
            domain.cut(&slab, &[&self.domain]);
            off_faces.cut(&slab, &strictly);
            towards_goal.cut(&slab, self.towards_goal.pieces());
            interior.cut(&slab, self.interior.pieces());
            region.cut(&slab, self.region.pieces());
            surroundings.cut(&slab, self.surroundings.pieces());
            ends.cut(&slab, summed);

            let skip = 1 + (slab.rows.end - slab.rows.start) / samples;
            for row in slab.rows.clone().step_by(skip as usize) {
                let span = cone.span(row, &slab.columns);
                let squares = region.spans(row, &span);
                if self.model.mask.is_some() {
                    let is_hole = |&column: &i64| self.model.is_hole(moved(self.origin, 1, slab.point(row, column)));
                    let holes =
                        Vec::from_iter(squares.iter().cloned().flatten().filter(is_hole).map(|hole| hole..hole + 1));
                    subtract(&std::mem::take(squares), &holes, |span| squares.push(span));
                }
                let around = if wraps { std::slice::from_ref(&span) } else { surroundings.spans(row, &span) };
                let (cell, share, domain) =
                    (cell + row * frame.row_stride(), share * skip as f64, domain.span(row, &span));
                let mut part = Part {
                    slab: &slab,
                    row,
                    cell,
                    span: 0..0,
                    domain,
                    squares,
                    ends: ends.spans(row, &span),
                    off_faces,
                    share,
                };
                subtract(towards_goal.spans(row, &span), interior.spans(row, &span), |relevant| {
                    for span in overlaps(around, &relevant) {
                        part.span = span;
                        visit(&part);
                    }
                });
            }
        });
    }

    /// A box around the cones at a step, from their faces that are square to an axis.
    fn bounds_at(&self, step: u64) -> Bounds {
        let mut bounds = [[-FAR; 4], [FAR; 4]];
        let towards_goal = if let [piece] = self.towards_goal.pieces() { &piece[..] } else { &[] };
        for half_space in self.cone.iter().chain(towards_goal) {
            let mut axes = (0..4).filter(|&axis| half_space.normal[axis] != 0);
            if let (Some(axis), None) = (axes.next(), axes.next()) {
                let room = half_space.value([0; 4], step as i64).div_euclid(half_space.normal[axis].abs()).max(-FAR);
                match half_space.normal[axis] > 0 {
                    true => bounds[0][axis] = bounds[0][axis].max(-room),
                    false => bounds[1][axis] = bounds[1][axis].min(room),
                }
            }
        }
        bounds
    }
}
