//! Lowering a step of one face to cells.

use super::cells::{Cells, Run};
use super::face::Face;
use super::geometry::Geometry;
use super::goal::Goal;
use super::zone::{Segment, Zone};
use crate::Result;
use crate::lattice::spans::{Span, intersect, subtract};
use crate::lattice::{Key, Region, Vector, moved};

/// What a step does to its plane, which is an array of cells. At first they are all zero.
///
/// It sets each cell of the runs to the sum of its terms, then acts on the marks, and then adds up the sums. Every list
/// ascends by its cells.
#[derive(Debug, Default)]
pub struct Layer {
    /// The points of all the plane's cells.
    pub stored: Cells,
    /// Those that are computed.
    pub runs: Cells,
    /// For each run and each term, the cell that the run's first cell reads, in the plane of that term's lag.
    pub sources: Vec<u32>,
    /// No cell that is cleared is also copied.
    pub marks: Vec<Mark>,
    /// They add to the step's read-out.
    pub sums: Vec<Sum>,
    /// For each run and for the end, where its marks begin and where its sums do.
    pub starts: Vec<[u32; 2]>,
    /// Where the walks go that [`Action::Pass`] takes.
    pub passages: Vec<Passage>,
    /// How far a copy lies from its mark at the most, along each entry of a key.
    pub copy_reach: Key,
}

impl Layer {
    /// The length of its plane.
    pub fn cells(&self) -> usize {
        self.stored.end()
    }

    /// A plane that has just these cells, and no step.
    pub fn holding(cells: Cells) -> Self {
        Self { stored: cells.clone(), runs: cells, ..Self::default() }
    }
}

/// A computed cell that needs more than its sum.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// The cell.
    pub cell: u32,
    /// What it needs.
    pub action: Action,
}

/// What a mark does with its cell's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Copies it to this cell, which is not computed: its image in a mirror or across a join.
    Copy(u32),
    /// Adds it to the step's read-out so many times, from 0 to 384, and clears it: it is a hole, or beyond a wall.
    Exit(u32),
    /// Hands it to this one of the passages, and clears it.
    Pass(u32),
}

/// Adjacent cells of one run, each of which counts from 1 to 384 times.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Sum {
    pub cell: u32,
    pub len: u32,
    pub weight: u32,
}

/// A computed cell of a later face, which gains a value from 1 to 384 times at the same step, before its own marks.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Passage {
    pub face: u32,
    pub cell: u32,
    pub weight: u32,
}

/// A layer that has its cells, and is yet to be told what to do with them.
#[derive(Default)]
pub(super) struct Draft {
    computed: Vec<Segment>,
    stored: Vec<Segment>,
    pub layer: Layer,
}

impl Draft {
    /// `read` has the points that are computed from this plane, and holds `computed`.
    pub fn new(face: &Face, step: i64, computed: Option<&Zone>, read: Option<&Zone>) -> Result<Self> {
        let computed = computed.map_or_else(Vec::new, |zone| zone.segments(&face.cosets, step));
        let stored = read.map_or_else(Vec::new, |zone| zone.with_sources(&face.moves).segments(&face.cosets, step));
        let (cells, mut hint) = (Cells::number(&stored)?, 0);
        let run = |&Segment { key, len, .. }: &Segment| Run {
            key,
            len: len as u32,
            cell: stored_cell(&cells, key, &mut hint),
        };
        let runs = Cells(computed.iter().map(run).collect());
        Ok(Self { computed, stored, layer: Layer { stored: cells, runs, ..Layer::default() } })
    }

    /// The layer's sources. `earlier` gives the cells of the plane of so many steps before.
    pub fn sources<'a>(&self, face: &Face, earlier: impl Fn(usize) -> &'a Cells) -> Vec<u32> {
        let mut sources = vec![0; self.computed.len() * face.terms.len()];
        for (index, term) in face.terms.iter().enumerate() {
            let (cells, mut hint) = (earlier(term.lag), 0);
            for (source, segment) in sources.iter_mut().skip(index).step_by(face.terms.len()).zip(&self.computed) {
                *source = stored_cell(cells, face.cosets.key(moved(segment.first, -1, term.by)), &mut hint);
            }
        }
        sources
    }

    /// Lists the marks and the sums. `later` gives the runs that a later face has at the same step.
    pub fn mark<'a>(&mut self, geometry: &Geometry, face: &Face, step: i64, later: impl Fn(usize) -> &'a Cells) {
        self.mark_exits(geometry, face, later);
        self.mark_copies(geometry, face);
        self.layer.marks.sort_unstable_by_key(|mark| mark.cell);
        match &geometry.goal {
            Goal::Within(ends) if face.passed == geometry.model.must_pass => self.sum_region(face, ends),
            Goal::Points(ends) => {
                let cells = ends.iter().filter_map(|&end| face.cell(&self.layer.runs, step, end));
                self.layer.sums = cells.map(|cell| Sum { cell, len: 1, weight: 1 }).collect();
                self.layer.sums.sort_unstable_by_key(|sum| sum.cell);
            }
            _ => {}
        }
        let Layer { runs, marks, sums, .. } = &self.layer;
        let (mut marks, mut sums, mut start) = (marks.iter().peekable(), sums.iter().peekable(), [0; 2]);
        let after = |run: &Run| {
            start[0] += std::iter::from_fn(|| marks.next_if(|mark| mark.cell < run.end())).count() as u32;
            start[1] += std::iter::from_fn(|| sums.next_if(|sum| sum.cell < run.end())).count() as u32;
            start
        };
        self.layer.starts = [[0; 2]].into_iter().chain(runs.0.iter().map(after)).collect();
    }

    fn mark_exits<'a>(&mut self, geometry: &Geometry, face: &Face, later: impl Fn(usize) -> &'a Cells) {
        let Geometry { model, window, faces, .. } = geometry;
        let Layer { runs, marks, passages, .. } = &mut self.layer;
        let is_read_out = matches!(geometry.goal, Goal::Exits);
        let mut hints = vec![0; faces.len()];
        let mut action = |point: Vector| {
            let weight = face.symmetries.weight(point);
            let is_beyond = |axis: usize| !(window.walls[0][axis]..=window.walls[1][axis]).contains(&point[axis]);
            let passed = std::array::from_fn(|axis| model.must_pass[axis] && (face.passed[axis] || is_beyond(axis)));
            if weight == 0 || passed == model.must_pass && (is_read_out || passed == face.passed) {
                return Action::Exit(if is_read_out { weight } else { 0 });
            }
            let place = std::array::from_fn(|axis| if passed[axis] { 0 } else { point[axis] });
            let target = faces.iter().position(|face| face.passed == passed).and_then(|index| {
                let cell = later(index).cell(faces[index].cosets.key(place), &mut hints[index])?;
                Some(Passage { face: index as u32, cell, weight })
            });
            // Walks that cannot get to the read-out from there have no cell.
            let Some(passage) = target else { return Action::Exit(0) };
            passages.push(passage);
            Action::Pass(passages.len() as u32 - 1)
        };
        let (along, mut squares) = (face.along(), Vec::new());
        for (segment, run) in self.computed.iter().zip(&runs.0) {
            let point = |column: i64| moved(segment.first, column, along);
            let mut mark =
                |column: i64| marks.push(Mark { cell: run.cell + column as u32, action: action(point(column)) });
            segment.spans_in(&face.squares, along, &mut squares);
            subtract(std::slice::from_ref(&(0..segment.len)), &squares, |outside| outside.for_each(&mut mark));
            if window.has_holes {
                squares.iter().cloned().flatten().filter(|&column| window.is_hole(model, point(column))).for_each(mark);
            }
        }
    }

    fn mark_copies(&mut self, geometry: &Geometry, face: &Face) {
        let Layer { stored, runs, marks, copy_reach, .. } = &mut self.layer;
        let (along, mut hint) = (face.along(), 0);
        for (segment, run) in self.stored.iter().zip(&stored.0).filter(|_| !face.domain.is_empty()) {
            let inside = segment.span_in(&face.domain, along);
            for column in (0..inside.start).chain(inside.end..segment.len) {
                let image = face.symmetries.fold(moved(segment.first, column, along));
                let key = face.cosets.key(image);
                if let Some(cell) = geometry.is_square(face, image).then(|| runs.cell(key, &mut hint)).flatten() {
                    marks.push(Mark { cell, action: Action::Copy(run.cell + column as u32) });
                    let own = moved(run.key, column, [0, 0, 0, 1]);
                    *copy_reach = std::array::from_fn(|entry| copy_reach[entry].max((key[entry] - own[entry]).abs()));
                }
            }
        }
    }

    fn sum_region(&mut self, face: &Face, ends: &Region) {
        let (along, order) = (face.along(), face.symmetries.order() as u32);
        let off_mirrors = Vec::from_iter(face.domain.iter().map(|side| side.widened(-1)));
        let (mut spans, mut squares) = (Vec::new(), Vec::new());
        for (segment, run) in self.computed.iter().zip(&self.layer.runs.0) {
            let sums = &mut Vec::new();
            let mut add = |span: Span, weight: u32| {
                let sum = Sum { cell: run.cell + span.start as u32, len: (span.end - span.start) as u32, weight };
                match sums.last_mut() {
                    _ if weight == 0 || span.is_empty() => {}
                    Some(Sum { cell, len, weight }) if *weight == sum.weight && *cell + *len == sum.cell => {
                        *len += sum.len
                    }
                    _ => sums.push(sum),
                }
            };
            segment.spans_in(ends, along, &mut spans);
            segment.spans_in(&face.squares, along, &mut squares);
            intersect(&mut spans, &squares);
            let inner = if order == 1 { 0..segment.len } else { segment.span_in(&off_mirrors, along) };
            for span in &spans {
                let [start, end] = [inner.start, inner.end].map(|column| column.clamp(span.start, span.end));
                let weight = |column: i64| face.symmetries.weight(moved(segment.first, column, along));
                (span.start..start).for_each(|column| add(column..column + 1, weight(column)));
                add(start..end, order);
                (end..span.end).for_each(|column| add(column..column + 1, weight(column)));
            }
            self.layer.sums.append(sums);
        }
    }
}

impl Face {
    /// The cell, among some of a step, that stands for a point of the window.
    pub(super) fn cell(&self, cells: &Cells, step: i64, point: Vector) -> Option<u32> {
        let image = self.symmetries.fold(point);
        let key = self.cosets.key(image);
        (self.cosets.point(step, key) == image).then(|| cells.cell(key, &mut 0))?
    }
}

#[inline]
fn stored_cell(stored: &Cells, key: Key, hint: &mut usize) -> u32 {
    stored.cell(key, hint).expect("a plane stores every point that is computed or read")
}
