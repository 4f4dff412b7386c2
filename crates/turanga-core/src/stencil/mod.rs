//! The rule for each step of a model, as an engine needs it.

mod block;
mod cells;
mod cones;
mod counts;
mod face;
mod geometry;
mod goal;
mod layer;
mod lines;
mod size;
mod state;
mod zone;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use self::block::Block;
pub use self::cells::{Cells, Run, Shared};
pub(crate) use self::cones::Approach;
pub use self::counts::{Exact, Modulo, Ring};
pub use self::face::{Face, Term};
use self::geometry::Geometry;
pub(crate) use self::goal::Goal;
pub use self::goal::Probes;
use self::goal::has_exits;
pub use self::layer::{Action, Layer, Mark, Passage, Sum};
pub use self::lines::Lines;
pub use self::size::Size;
use self::size::Sizes;
pub use self::state::{Held, Stretch};
pub(crate) use self::zone::Zone;
use crate::Result;
use crate::lattice::{Bounds, Vector, moved};
use crate::model::Model;

/// The rule `next[s] = sum of now[s - m] over the moves m`, for some steps of a model's walks. Clones are cheap.
///
/// An engine begins with the state at the [`first`](Self::first) step, and takes the [`blocks`](Self::blocks) in order.
/// Its output is the read-out of their steps, and then the state at the last if the stencil
/// [`gives_state`](Self::gives_state).
#[derive(Clone, Debug)]
pub struct Stencil {
    geometry: Arc<Geometry>,
    estimates: Arc<Estimates>,
    first: u64,
    last: u64,
    shifts: Arc<[u32]>,
}

/// What is worked out when it is first asked for.
#[derive(Debug, Default)]
struct Estimates {
    sizes: OnceLock<Sizes>,
    first_count: OnceLock<u128>,
    is_local: OnceLock<bool>,
}

impl Stencil {
    /// The stencil for the counts from 0 to `steps`, of walks that end anywhere, in a region or on some squares.
    pub fn for_counts(model: Arc<Model>, steps: u64) -> Result<Self> {
        Geometry::new(model, steps, Goal::of_counts).map(Self::new)
    }

    /// The stencil whose output is the state after `steps`: the count on every square.
    pub fn for_map(model: Arc<Model>, steps: u64) -> Result<Self> {
        Geometry::new(model, steps, |_, _, _| Goal::Field).map(Self::new)
    }

    /// The stencil that reads out the count of each probe.
    pub fn for_probes(model: Arc<Model>, probes: Probes) -> Result<Self> {
        let steps = probes.last().map_or(0, |probe| probe.0);
        Geometry::new(model, steps, |_, _, _| Goal::Probes(probes)).map(Self::new)
    }

    /// A stencil for the counts that, with a free end, needs no square that is far from every wall.
    pub(crate) fn by_exits(model: Arc<Model>, steps: u64) -> Result<Self> {
        let goal = |model: &Model, window: &_, moves: &_| {
            if has_exits(model, window) { Goal::Exits } else { Goal::of_counts(model, window, moves) }
        };
        Geometry::new(model, steps, goal).map(Self::new)
    }

    fn new(geometry: Geometry) -> Self {
        Self {
            first: 0,
            last: geometry.steps,
            geometry: Arc::new(geometry),
            estimates: Arc::default(),
            shifts: Arc::default(),
        }
    }

    /// The steps after `steps.start`, which is even, up to `steps.end`, of a whole stencil.
    #[must_use]
    pub fn segment(&self, steps: Range<u64>) -> Self {
        assert!(steps.start.is_multiple_of(2) && steps.start <= steps.end && steps.end <= self.geometry.steps);
        Self { first: steps.start, last: steps.end, ..self.clone() }
    }

    /// With a cycle of shifts a, none above the square of the total weight. Step 2j + 2 is then the usual sum less
    /// `a[j % len]` times the cell's value at step 2j, which runs the walks in a Newton basis. The model must be
    /// reversible, so that the two steps share a plane.
    #[must_use]
    pub fn with_shifts(self, shifts: &[u32]) -> Self {
        Self { shifts: shifts.into(), ..self }
    }

    /// A number that only stencils of one geometry share, as long as one of them lives.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.geometry).addr()
    }

    /// Its walks.
    pub fn model(&self) -> &Arc<Model> {
        &self.geometry.model
    }

    /// The step that it begins with.
    pub fn first(&self) -> u64 {
        self.first
    }

    /// The step that it ends with.
    pub fn last(&self) -> u64 {
        self.last
    }

    /// The number of steps that it takes.
    pub fn steps(&self) -> u64 {
        self.last - self.first
    }

    /// The cycle of shifts, or nothing.
    pub fn shifts(&self) -> &[u32] {
        &self.shifts
    }

    /// The shift of one step: 0 at an odd one.
    #[inline]
    pub fn shift(&self, step: u64) -> u32 {
        let has_shift = step >= 2 && step.is_multiple_of(2) && !self.shifts.is_empty();
        if has_shift { self.shifts[(step / 2 - 1) as usize % self.shifts.len()] } else { 0 }
    }

    /// The board, and in a projection the faces that its walks pass on to.
    pub fn faces(&self) -> &[Face] {
        &self.geometry.faces
    }

    /// No cell gains more values than this at a step from all its passages, by their weights. It is at most 2^14.
    pub fn inflow(&self) -> u64 {
        self.geometry.inflow
    }

    /// No sum of terms and of lines is more than this times the largest value before it.
    pub fn growth(&self) -> u64 {
        let model = self.model();
        if model.slides() { model.branching() + model.slides.len() as u64 } else { self.faces()[0].total_weight() }
    }

    /// The lines that a step sums, if the piece slides. They add to the terms.
    pub fn lines(&self) -> Option<&Lines> {
        let Geometry { model, window, lines, .. } = &*self.geometry;
        model.slides().then(|| lines.get_or_init(|| Lines::new(&model.slides, window.bounds[1], model.dimensions)))
    }

    /// The number of directions in which the piece slides.
    pub fn slides(&self) -> usize {
        self.model().slides.len()
    }

    /// The number of symmetries by which the board is folded.
    pub fn order(&self) -> usize {
        self.faces()[0].symmetries.order()
    }

    /// Whether the mark that fills a cell is never farther from a cell that reads it than the longest move goes.
    pub fn is_local(&self) -> bool {
        *self.estimates.is_local.get_or_init(|| self.faces()[0].symmetries.is_made_of_mirrors())
    }

    /// Whether the read-out is known to be all zeros, so that no engine need run.
    pub fn is_zero(&self) -> bool {
        self.geometry.is_zero
    }

    /// Whether each step reads out one sum. If not, it reads out the picks of its block that are due.
    pub fn has_sums(&self) -> bool {
        !matches!(self.geometry.goal, Goal::Probes(_) | Goal::Field)
    }

    /// The number of values that its steps read out.
    pub fn read_out_len(&self) -> usize {
        match &self.geometry.goal {
            Goal::Probes(probes) => {
                let [before, through] =
                    [self.first, self.last].map(|step| probes.partition_point(|probe| probe.0 <= step));
                through - before
            }
            Goal::Field => 0,
            _ => self.steps() as usize,
        }
    }

    /// Whether another segment follows, or the state is what is wanted.
    pub fn gives_state(&self) -> bool {
        self.last < self.geometry.steps || matches!(self.geometry.goal, Goal::Field)
    }

    /// The steps of a block, or fewer in the last. It is even.
    pub fn block_steps(&self) -> u64 {
        self.sizes().block_steps
    }

    /// The blocks of its steps. Each is lowered as it is asked for.
    pub fn blocks(&self) -> impl Iterator<Item = Result<Arc<Block>>> + Send + use<> {
        let (geometry, end, sizes) = (self.geometry.clone(), self.last + 1, self.sizes());
        let (length, most_period, mut before) = (sizes.block_steps, sizes.most_period, None::<Arc<Block>>);
        (self.first + 1..end).step_by(length as usize).map(move |first| {
            let block = Block::new(&geometry, first..end.min(first + length), most_period, before.take().as_deref())?;
            Ok(before.insert(Arc::new(block)).clone())
        })
    }

    /// An estimate of what its steps compute in all, for one modulus.
    pub fn work(&self) -> Size {
        if self.is_zero() { Size::default() } else { self.sizes().during(self.first..self.last) }
    }

    /// An estimate of one plane of every face, in the largest block.
    pub fn room(&self) -> Size {
        self.sizes().room
    }

    /// The planes that a block gives the first face.
    pub fn planes(&self) -> usize {
        self.sizes().planes
    }

    /// Refuses a stencil whose planes would have too many cells.
    pub fn check_size(&self) -> Result<()> {
        if self.is_zero() { Ok(()) } else { cells::check_cells(self.room().cells) }
    }

    /// A box around the squares in reach, which may run past a joined edge of the board.
    pub fn extent(&self) -> Bounds {
        let Geometry { model, window, .. } = &*self.geometry;
        let mut bounds = window.bounds.map(|corner| moved(window.origin, 1, corner));
        for axis in (0..4).filter(|&axis| window.periods[axis] > 0) {
            [bounds[0][axis], bounds[1][axis]] = model.walls.map(|corner| corner[axis]);
        }
        bounds
    }

    /// The layers that a block lowers for the first face, unless it has those of the block before.
    pub fn layers(&self) -> usize {
        self.sizes().layers
    }

    /// An estimate of the marks of one layer of every face, in the largest block.
    pub fn marks(&self) -> f64 {
        let Sizes { room, margin, .. } = *self.sizes();
        margin + if self.geometry.window.has_holes { room.cells / 2.0 } else { 0.0 }
    }

    /// An estimate of the cells of the whole stencil's last step.
    pub fn last_cells(&self) -> f64 {
        self.sizes().last().cells
    }

    /// About the step with the most cells.
    pub fn widest_step(&self) -> u64 {
        self.sizes().widest_step
    }

    /// The point of the window that stands for a square, unless that is out of reach.
    pub(crate) fn folded(&self, square: Vector) -> Option<Vector> {
        self.geometry.window.locate(self.model(), square).map(|point| self.faces()[0].symmetries.fold(point))
    }

    pub(crate) fn goal(&self) -> &Goal {
        &self.geometry.goal
    }

    /// The last step of the whole stencil.
    pub(crate) fn horizon(&self) -> u64 {
        self.geometry.steps
    }

    fn sizes(&self) -> &Sizes {
        self.estimates.sizes.get_or_init(|| Sizes::new(&self.geometry))
    }
}
