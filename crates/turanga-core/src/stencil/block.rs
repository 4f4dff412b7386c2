//! Some steps that share their cells.
//!
//! The cones move at every step, and listing their rows anew each time would take longer than the step. So a block
//! computes every point that matters at any of its steps, and has one layer for each coset. Between blocks, the values
//! move to the next block's cells.

use std::ops::Range;
use std::sync::Arc;

use super::cells::Run;
use super::face::Face;
use super::geometry::Geometry;
use super::goal::Goal;
use super::layer::{Draft, Layer};
use super::zone::Zone;
use crate::Result;
use crate::lattice::{Bounds, HalfSpace, Key, Region, hull, is_empty, moved};

/// The layers of some steps, and of those before them that the first ones read.
///
/// An engine gives each face [`planes`](Self::planes) planes of zeros, brings the values of the
/// [`history`](Self::history) into the runs of their layers, and acts on those layers' marks with no read-out.
/// It then takes the steps in order, and at each step the faces in order.
#[derive(Debug)]
pub struct Block {
    /// The steps to take.
    pub steps: Range<u64>,
    /// Each step at which a probe is due, with its cell on the first face. With no cell it reads zero.
    pub picks: Vec<(u64, Option<u32>)>,
    geometry: Arc<Geometry>,
    /// The first step of the history.
    first: i64,
    faces: Vec<Layers>,
}

/// The layers of one face.
#[derive(Debug)]
struct Layers {
    /// From the block's first step of history. If they are fewer than the steps, they come round again.
    layers: Vec<Arc<Layer>>,
    planes: usize,
    /// What they all compute, if they come round again.
    zone: Option<Zone>,
    /// The facets of the forward cone that advance through that zone.
    advancing: Vec<HalfSpace>,
    /// The backward cone, as far as it cuts that zone.
    relevant: Region,
}

impl Block {
    /// No coset comes round again unless it does within `most_period` steps.
    pub(super) fn new(
        geometry: &Arc<Geometry>,
        steps: Range<u64>,
        most_period: u64,
        before: Option<&Self>,
    ) -> Result<Self> {
        let lag = geometry.faces[0].longest_lag();
        let (first, last) = (steps.start as i64 - lag as i64, steps.end as i64 - 1);
        let periods = Vec::from_iter(geometry.faces.iter().map(|face| face.cosets.period(most_period)));
        let faces = geometry.faces.iter().zip(&periods).map(|(face, &period)| Layers::new(face, period, first, last));
        let mut block = Self { steps, picks: Vec::new(), geometry: geometry.clone(), first, faces: faces.collect() };

        let is_same = |(own, other): (&Layers, &Layers)| own.zone.is_some() && own.zone == other.zone;
        if let Some(before) = before.filter(|before| block.faces.iter().zip(&before.faces).all(is_same)) {
            for (face, period) in periods.iter().enumerate() {
                let layer = |step: i64| before.layer(face, step).clone();
                block.faces[face].layers = (first..).take(period.unwrap_or(0) as usize).map(layer).collect();
            }
        } else {
            // A face's passages lead to the cells of later ones.
            for face in (0..periods.len()).rev() {
                block.faces[face].layers = block.lower(face, periods[face])?;
            }
        }
        block.picks = block.find_picks();
        Ok(block)
    }

    /// The steps before the first that its terms read. Any before step 0 are all zeros.
    pub fn history(&self) -> Range<i64> {
        self.first..self.steps.start as i64
    }

    /// The last steps, which are the history of the next block.
    pub fn next_history(&self) -> Range<i64> {
        self.first + (self.steps.end - self.steps.start) as i64..self.steps.end as i64
    }

    /// The number of a face's planes. Plane i first holds step `history().start + i`, and keeps that step's layer.
    pub fn planes(&self, face: usize) -> usize {
        self.faces[face].planes
    }

    /// The plane of a face that holds a step.
    #[inline]
    pub fn plane(&self, face: usize, step: i64) -> usize {
        (step - self.first) as usize % self.faces[face].planes
    }

    /// The layer of a face at a step. Blocks whose cells are the same share their layers.
    #[inline]
    pub fn layer(&self, face: usize, step: i64) -> &Arc<Layer> {
        let layers = &self.faces[face].layers;
        &layers[(step - self.first) as usize % layers.len()]
    }

    /// About how many cells its steps compute.
    pub fn cells(&self) -> usize {
        let last = |layers: &Layers| layers.layers.last().map_or(0, |layer| layer.cells());
        self.faces.iter().map(last).sum::<usize>() * (self.steps.end - self.steps.start) as usize
    }

    /// A box around the keys of all the runs of a face, if it has any.
    pub fn keys(&self, face: usize) -> Option<[Key; 2]> {
        let Layers { zone, layers, .. } = &self.faces[face];
        let of_run = |run: &Run| [run.key, moved(run.key, i64::from(run.len) - 1, [0, 0, 0, 1])];
        match zone {
            Some(zone) => Some(zone.bounds.map(|corner| self.geometry.faces[face].cosets.key(corner))),
            None => hull(layers.iter().flat_map(|layer| &layer.runs.0).flat_map(of_run)),
        }
    }

    /// A box around those of some keys that matter at a step. An engine may leave the others as they are, once it has
    /// written or cleared all of their plane.
    #[inline]
    pub fn narrowed(&self, face: usize, step: i64, keys: [Key; 2]) -> Option<[Key; 2]> {
        let Layers { zone: Some(zone), advancing, relevant, .. } = &self.faces[face] else { return Some(keys) };
        if advancing.is_empty() && relevant.is_everywhere() {
            return Some(keys);
        }
        let cosets = &self.geometry.faces[face].cosets;
        let tighten = |piece: &[HalfSpace], bounds: Bounds| {
            piece.iter().try_fold(bounds, |bounds, side| side.during(step, step).tighten(bounds))
        };
        let bounds = Some(cosets.narrowed(zone.bounds, keys)).filter(|&bounds| !is_empty(bounds))?;
        let bounds = tighten(advancing, bounds)?;
        let bounds = hull(relevant.pieces().iter().filter_map(|piece| tighten(piece, bounds)).flatten())?;
        Some(bounds.map(|corner| cosets.key(corner)))
    }

    fn lower(&self, index: usize, period: Option<u64>) -> Result<Vec<Arc<Layer>>> {
        let (face, last) = (&self.geometry.faces[index], self.steps.end as i64 - 1);
        let steps = self.first..period.map_or(last + 1, |period| self.first + period as i64);
        let draft = |step: i64| match period {
            Some(_) => Draft::new(face, step, self.faces[index].zone.as_ref(), self.faces[index].zone.as_ref()),
            None => {
                let read = face.computed(step, last.min(step + face.longest_lag() as i64));
                Draft::new(face, step, face.computed(step, step).as_ref(), read.as_ref())
            }
        };
        let mut drafts: Vec<Draft> = steps.clone().map(draft).collect::<Result<_>>()?;
        for (place, step) in steps.enumerate() {
            if period.is_some() || step >= self.steps.start as i64 {
                let earlier = |lag: usize| {
                    &drafts[(place as isize - lag as isize).rem_euclid(drafts.len() as isize) as usize].layer.stored
                };
                drafts[place].layer.sources = drafts[place].sources(face, earlier);
            }
            drafts[place].mark(&self.geometry, face, step, |later| &self.layer(later, step).runs);
        }
        Ok(drafts.into_iter().map(|draft| Arc::new(draft.layer)).collect())
    }

    fn find_picks(&self) -> Vec<(u64, Option<u32>)> {
        let Geometry { model, window, faces, goal: Goal::Probes(probes), .. } = &*self.geometry else {
            return Vec::new();
        };
        let [first, end] =
            [self.steps.start, self.steps.end].map(|step| probes.partition_point(|probe| probe.0 < step));
        let pick = |&(step, square): &(u64, _)| {
            let runs = &self.layer(0, step as i64).runs;
            (step, window.locate(model, square).and_then(|point| faces[0].cell(runs, step as i64, point)))
        };
        probes[first..end].iter().map(pick).collect()
    }
}

impl Layers {
    fn new(face: &Face, period: Option<u64>, first: i64, last: i64) -> Self {
        let steps = (last - first + 1) as usize;
        let zone = period.and_then(|_| face.computed(first, last));
        let bounds = zone.as_ref().map_or([[0; 4]; 2], |zone| zone.bounds);
        let cuts = |side: &HalfSpace| [first, last].iter().any(|&step| side.during(step, step).least(bounds) < 0);
        Self {
            layers: Vec::new(),
            planes: period
                .map_or(steps, |period| steps.min((face.longest_lag() + 1).next_multiple_of(period as usize))),
            // A point that such a facet has not reached has been zero all along.
            advancing: face.cone.iter().copied().filter(|side| side.rate > 0 && cuts(side)).collect(),
            relevant: face.relevant.map(|side| cuts(&side).then_some(side)),
            zone,
        }
    }
}
