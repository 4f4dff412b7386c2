//! The rule for each step of a model, as an engine needs it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::layout::Layout;
use super::{Bounds, HalfSpace, Lines, Model, Move, Region, Symmetries, Target, Vector, hull, moved};

/// Steps sampled for an estimate of work, and rows along each axis.
const SAMPLES: u64 = 8;

/// Some steps of a model's walks.
///
/// An engine keeps [`planes`](Self::planes) arrays of [`cells`](Self::cells) values, at first zero. Step t is held in plane
/// t modulo their number, and is made as its [`Layer`](super::Layer) says. The output for one modulus is what the layers
/// read out, in order, and then the state if the stencil [`is_continued`](Self::is_continued).
#[derive(Clone, Debug)]
pub struct LatticeStencil {
    pub(super) geometry: Arc<Geometry>,
    /// A segment's first step is the last of the one before.
    pub(super) first: u64,
    pub(super) last: u64,
}

/// What is read out.
#[derive(Clone, Debug)]
pub(super) enum Goal {
    /// At each step, the walks that have just left. The total follows from them.
    Exits,
    /// At each step, the sum over a region.
    Within(Region),
    /// At each step, the sum over some points of the domain.
    Points(Vec<Vector>),
    /// One value for each of these steps and points of the domain. The steps ascend.
    Probes(Vec<(u64, Vector)>),
    /// Every value at the last step.
    Field,
}

/// Everything here is in coordinates that have `origin` at zero.
#[derive(Debug)]
pub(super) struct Geometry {
    pub model: Arc<Model>,
    pub origin: Vector,
    /// Whether walks start at the origin, and not everywhere.
    pub has_one_start: bool,
    pub steps: u64,
    /// The leaps that fit the board, with their lags.
    pub leaps: Vec<(Move, i64)>,
    pub goal: Goal,
    pub region: Region,
    /// The region and the points that a move from it can reach.
    pub surroundings: Region,
    /// Where walks can be, as far as the domain's cells read it.
    pub cone: Vec<HalfSpace>,
    /// From elsewhere, no walk reaches the goal in time.
    pub towards_goal: Region,
    /// From here, no walk can leave in time.
    pub interior: Region,
    pub symmetries: Symmetries,
    /// The points that are computed: those of the symmetries' domain, within the layout's box less its margin.
    pub domain: Vec<HalfSpace>,
    pub layout: Layout,
    pub lines: OnceLock<Lines>,
}

impl LatticeStencil {
    /// The steps whose layers an engine runs. Unless they begin at 0, it is given the state before them.
    pub fn layers(&self) -> Range<u64> {
        if self.first == 0 { 0..self.last + 1 } else { self.first + 1..self.last + 1 }
    }

    /// The steps that it advances by.
    pub fn steps(&self) -> u64 {
        self.last - self.first
    }

    /// The steps from `steps.start` to `steps.end` of a whole stencil.
    #[must_use]
    pub fn segment(&self, steps: Range<u64>) -> Self {
        Self { geometry: self.geometry.clone(), first: steps.start, last: steps.end }
    }

    /// Whether another segment follows.
    pub fn is_continued(&self) -> bool {
        self.last < self.geometry.steps
    }

    /// The steps that make up the state before step `next`: the values of their [`held`](super::Layer::held) cells, in order.
    pub fn state_steps(&self, next: u64) -> Range<u64> {
        next.saturating_sub(self.planes() as u64 - 1)..next
    }

    /// One more than the greatest lag: two, unless walks of any length are counted.
    pub fn planes(&self) -> usize {
        self.geometry.leaps.iter().fold(1, |most, leap| leap.1.max(most)) as usize + 1
    }

    /// The length of a plane, below 2^31. No term reads within eight cells of either end, and cell 0 is always zero.
    pub fn cells(&self) -> u32 {
        self.geometry.layout.cells
    }

    /// In three dimensions or more, a length at whose multiples a plane is likely to fall into slabs, such that a move
    /// leads to about the same place in a nearby slab.
    pub fn slab_cells(&self) -> Option<u32> {
        self.geometry.layout.slab_cells
    }

    /// The number of terms that a layer has, at the most.
    pub fn terms(&self) -> usize {
        self.geometry.leaps.len()
    }

    /// No sum that a step makes, of terms or of lines, is more than this times the largest value before it.
    pub fn growth(&self) -> u64 {
        self.geometry.model.branching() + self.geometry.model.slides.len() as u64
    }

    /// The lines that a step sums, if the piece slides.
    pub fn lines(&self) -> Option<&Lines> {
        let Geometry { model, lines, .. } = &*self.geometry;
        let new = || Lines::new(&model.slides, model.bounds().unwrap_or_default()[1], model.dimensions);
        (!model.slides.is_empty()).then(|| lines.get_or_init(new))
    }

    /// The number of directions in which the piece slides.
    pub fn slides(&self) -> usize {
        self.geometry.model.slides.len()
    }

    /// Whether each layer reads out one sum. If not, it reads out its picks.
    pub fn has_sums(&self) -> bool {
        !matches!(self.geometry.goal, Goal::Probes(_) | Goal::Field)
    }

    /// Whether the cells of a layer's sums are set to zero once they are read.
    pub fn clears_sums(&self) -> bool {
        matches!(self.geometry.goal, Goal::Exits)
    }

    /// The number of values that the layers read out.
    pub fn read_out_len(&self) -> usize {
        match &self.geometry.goal {
            Goal::Probes(probes) => probes.iter().filter(|(step, _)| self.layers().contains(step)).count(),
            Goal::Field if self.is_continued() => 0,
            Goal::Field => self.layer(self.last).picks.iter().map(|run| run.len()).sum(),
            _ => self.layers().count(),
        }
    }

    /// The same, or an estimate where that would take long.
    pub fn read_out_estimate(&self) -> f64 {
        if matches!(self.geometry.goal, Goal::Field) {
            self.geometry.size_at(self.last, SAMPLES as i64)[1] + 1.0
        } else {
            self.read_out_len() as f64
        }
    }

    /// Estimates of the rows and of the cells that all the layers compute.
    pub fn work(&self) -> [f64; 2] {
        let (steps, samples) = (self.steps() + 1, SAMPLES.min(self.steps() + 1));
        let sizes = (0..samples)
            .map(|sample| self.geometry.size_at(self.first + (2 * sample + 1) * steps / (2 * samples), SAMPLES as i64));
        sizes
            .fold([0.0; 2], |[rows, cells], size| [rows + size[0], cells + size[1]])
            .map(|sum| (sum + 1.0) * steps as f64 / samples as f64)
    }

    /// Turns one modulus's read-out, from a whole stencil, into the counts of walks.
    pub fn counts(&self, mut values: Vec<u64>, modulus: u64) -> Vec<u64> {
        let Geometry { model, leaps, has_one_start, .. } = &*self.geometry;
        let modulus = u128::from(modulus);
        // Every walk goes on by each move, and then either stays on the board or leaves it.
        let others = |before: u64, weight: u64, these: u64| {
            ((u128::from(before) * u128::from(weight) + modulus - u128::from(these)) % modulus) as u64
        };
        if self.clears_sums() {
            let weight = leaps.iter().map(|(step, _)| u64::from(step.weight)).sum();
            values[0] = (if *has_one_start { 1 } else { model.starts() } % modulus) as u64;
            (1..values.len()).for_each(|step| values[step] = others(values[step - 1], weight, values[step]));
        }
        if model.target == Target::Outside {
            let weight = model.total_weight();
            (1..values.len()).rev().for_each(|step| values[step] = others(values[step - 1], weight, values[step]));
            values[0] = 0;
        }
        values
    }

    /// The cell that stands for a square of the board at the last step, if there is one.
    pub fn locate(&self, square: Vector) -> Option<u32> {
        let geometry = &*self.geometry;
        geometry.source(&geometry.layout.frame(self.last), moved(square, -1, geometry.origin))
    }

    /// A box around the squares that the last step computes, and their images. `None` if there are none.
    pub fn extent(&self) -> Option<Bounds> {
        let (geometry, mut extent) = (&*self.geometry, None::<Bounds>);
        geometry.for_each_part(self.last, i64::MAX, |part| {
            let ends = part.live().into_iter().flat_map(|span| [span.start, span.end - 1]);
            extent = hull(
                ends.flat_map(|end| geometry.symmetries.orbit(part.point(end))).chain(extent.into_iter().flatten()),
            );
        });
        extent.map(|corners| corners.map(|corner| moved(corner, 1, geometry.origin)))
    }

    /// The number of symmetries by which it is folded.
    pub fn order(&self) -> usize {
        self.geometry.symmetries.order()
    }

    /// One line that, for one problem, is equal only for stencils whose states mean the same.
    pub fn identity(&self) -> String {
        let Geometry { origin, steps, goal, cone, towards_goal, interior, domain, layout, .. } = &*self.geometry;
        format!("{origin:?} {steps} {goal:?} {cone:?} {towards_goal:?} {interior:?} {domain:?} {layout:?}")
    }
}
