//! Stored states that do not list their squares, as commit 1060dfd saved them.
//!
//! Such a state is named by the geometry of the stencil that made it, and its squares follow from that. So that
//! geometry and its name are fixed here, whatever becomes of [`Stencil`].

mod lattice;
mod plane;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::lattice::OnLattice;
use crate::grid::{Goal, Grid};
use crate::model::{Model, Target};
use crate::reduce::{Part, Parts, staying};
use crate::stencil::{Probes, Ring, Stencil, Stretch};
use crate::{Facts, Problem};

/// One way in which a job may have been run and saved.
#[derive(Clone, Debug)]
pub struct Unlisted {
    /// Stencils for the same parts, which can go on from its states.
    pub parts: Parts,
    /// The name of its geometry.
    pub name: String,
    spelled: Arc<Model>,
    is_plane: bool,
    /// That of each part. It is empty if walks return to each start, since the starts may be millions.
    geometries: Vec<Geometry>,
}

#[derive(Clone, Debug)]
enum Geometry {
    Plane(Box<Grid>),
    Lattice(Box<OnLattice>),
}

impl Unlisted {
    /// The ways for the counts up to `steps`, with these shifts or none.
    pub fn for_counts(problem: &Problem, steps: u64, shifts: &[u32]) -> Vec<Self> {
        let in_plane = Facts(problem).has_short_identity().then(|| Self::in_plane(problem, steps.max(1))).flatten();
        let to_horizon = problem.spelled.horizon().map(|horizon| horizon + 2).filter(|&last| last < steps);
        let on_lattice = [Some(steps), to_horizon].into_iter().filter(|_| shifts.is_empty());
        let ways = in_plane.into_iter().chain(on_lattice.filter_map(|steps| Self::on_lattice(problem, steps?)));
        ways.filter_map(|way| way.named(shifts)).collect()
    }

    /// The ways for the stencil of a map, or of some probes.
    pub fn for_squares(problem: &Problem, stencil: &Stencil, probes: Option<&Probes>) -> Vec<Self> {
        let (model, steps) = (&problem.spelled, stencil.last());
        let is_plane = Facts(problem).has_short_identity() && probes.is_none();
        let in_plane =
            is_plane.then(|| plane::for_map(model, steps)).flatten().map(|grid| Geometry::Plane(grid.into()));
        let on_lattice = OnLattice::for_squares(model, steps, probes).map(|lattice| Geometry::Lattice(lattice.into()));
        let way = |geometry| Self::new(problem, Parts::single(stencil.clone()), is_plane, vec![geometry]).named(&[]);
        [in_plane, on_lattice].into_iter().flatten().filter_map(way).collect()
    }

    /// The squares of a part's state at a step, and their values from its field. `is_output` is for a finished map.
    pub fn listed<V: Clone>(
        &self,
        part: usize,
        step: u64,
        is_output: bool,
        field: Vec<V>,
    ) -> Option<(Vec<Stretch>, Vec<V>)> {
        let (geometry, stencil) = (self.geometry(part)?, self.parts.part(part).ok()?.stencil);
        let squares = match &geometry {
            Geometry::Plane(grid) => plane::squares(grid, step),
            Geometry::Lattice(lattice) => lattice.squares(step, is_output),
        };
        if squares.len() != field.len() {
            return None;
        }
        // The stencil may fold the board less, or about another centre. So it is given one of each of its own orbits.
        let (mut stretches, mut values) = (Vec::new(), Vec::new());
        for ((step, square), value) in squares.into_iter().zip(field) {
            let images = match &geometry {
                Geometry::Plane(grid) => plane::images(grid, square),
                Geometry::Lattice(lattice) => lattice.images(square),
            };
            let orbits =
                BTreeMap::from_iter(images.into_iter().filter_map(|image| Some((stencil.folded(image)?, image))));
            stretches.extend(orbits.values().map(|&first| Stretch { step, passed: 0, first, along: [0; 4], len: 1 }));
            values.extend(std::iter::repeat_n(value, orbits.len()));
        }
        Some((stretches, values))
    }

    /// A part's values up to the first step of a segment, from the read-out and the field that its state has there.
    pub fn values<R: Ring>(
        &self,
        ring: R,
        part: usize,
        segment: &Stencil,
        mut sums: Vec<R::Value>,
        field: &[R::Value],
    ) -> Option<Vec<R::Value>> {
        let (weight, exits) = match self.geometry(part)? {
            Geometry::Plane(grid) => match grid.goal {
                Goal::Total { .. } => (grid.moves.len() as u64, sums),
                Goal::Square(end) => {
                    // The next segment would have read out its first step.
                    let end = end.and_then(|end| grid.source(end));
                    let place = grid.squares_at(segment.first()).position(|square| Some(square) == end);
                    sums.push(place.and_then(|place| field.get(place)).cloned().unwrap_or_default());
                    return Some(sums);
                }
                Goal::Field => return Some(sums),
            },
            Geometry::Lattice(lattice) if lattice.reads_exits() => {
                (segment.growth(), sums.split_off(sums.len().min(1)))
            }
            Geometry::Lattice(_) => return Some(sums),
        };
        let mut counts = segment.first_values(ring);
        segment.follow_exits(ring, &mut counts, weight, exits);
        Some(counts)
    }

    fn in_plane(problem: &Problem, steps: u64) -> Option<Self> {
        let model = &problem.spelled;
        if model.target == Target::EachToItself {
            let parts = Parts::returning(&problem.model, steps, plane::kinds_of_start(model, steps).ok()?);
            return Some(Self::new(problem, parts, true, Vec::new()));
        }
        let (mut parts, mut grids) = (Vec::new(), Vec::new());
        for (weight, model) in model.with_short_sides(steps) {
            let (model, grid) = plane::for_counts(&Arc::new(model), steps)?;
            parts.push(Part { weight, stencil: Stencil::by_exits(model, steps).ok()? });
            grids.push(Geometry::Plane(grid.into()));
        }
        Some(Self::new(problem, Parts::of(&problem.model, steps, parts), true, grids))
    }

    fn on_lattice(problem: &Problem, steps: u64) -> Option<Self> {
        let model = &problem.model;
        if model.target == Target::EachToItself {
            let parts = Parts::returning(model, steps, lattice::starts(&problem.spelled)?);
            return Some(Self::new(problem, parts, false, Vec::new()));
        }
        let part = Part { weight: 1.into(), stencil: Stencil::by_exits(Arc::new(staying(model)), steps).ok()? };
        let geometry = Geometry::Lattice(OnLattice::for_counts(&problem.spelled, steps)?.into());
        Some(Self::new(problem, Parts::of(model, steps, vec![part]), false, vec![geometry]))
    }

    fn new(problem: &Problem, parts: Parts, is_plane: bool, geometries: Vec<Geometry>) -> Self {
        Self { parts, name: String::new(), spelled: problem.spelled.clone(), is_plane, geometries }
    }

    /// The name is that of the middle one of five parts from all over the list.
    fn named(self, shifts: &[u32]) -> Option<Self> {
        let (parts, sampled) = (self.parts.count(), self.parts.count().min(5));
        let name = match self.geometry((sampled / 2 * 2 + 1) * parts / (2 * sampled))? {
            Geometry::Plane(grid) => plane::name(&grid, shifts),
            Geometry::Lattice(lattice) => lattice.name(),
        };
        Some(Self { name, ..self })
    }

    fn geometry(&self, part: usize) -> Option<Geometry> {
        if !self.geometries.is_empty() {
            return self.geometries.get(part).cloned();
        }
        let Model { start, target, .. } = Model::clone(self.parts.part(part).ok()?.stencil.model());
        let model = Arc::new(Model { start, target, ..Model::clone(&self.spelled) });
        Some(if self.is_plane {
            Geometry::Plane(plane::for_counts(&model, self.parts.steps())?.1.into())
        } else {
            Geometry::Lattice(OnLattice::for_counts(&model, self.parts.steps())?.into())
        })
    }
}
