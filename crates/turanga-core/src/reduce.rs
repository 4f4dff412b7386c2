//! A model as a weighted sum of stencils.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use num_bigint::BigInt;

use crate::lattice::{Bounds, Move, Vector, points, reach};
use crate::model::{Model, Target};
use crate::stencil::{Ring, Stencil};
use crate::text::quantity;
use crate::{Result, bail};

const MAX_STARTS: f64 = (1 << 22) as f64;
/// Walks from every square to more ends than this are not run backward from each.
const MAX_REVERSED_ENDS: usize = 256;
/// A run of fewer updates does not repay looking for a cheaper one.
const LEAST_UPDATES: f64 = 1e5;

/// The stencils whose weighted counts add up to a model's, before any cumulative sum.
#[derive(Clone, Debug)]
pub struct Parts {
    model: Arc<Model>,
    steps: u64,
    list: List,
}

#[derive(Clone, Debug)]
enum List {
    Built(Vec<Part>),
    /// Starts that walks return to, each with how many it stands for. There may be millions.
    Returning(Vec<(Vector, u128)>),
}

/// One term of [`Parts`].
#[derive(Clone, Debug)]
pub struct Part {
    /// How many times its walks count.
    pub weight: BigInt,
    /// Its walks.
    pub stencil: Stencil,
}

impl Parts {
    /// For the counts from 0 to `steps`, by every reduction but the projection.
    pub fn plain(model: &Arc<Model>, steps: u64) -> Result<Self> {
        if model.target == Target::EachToItself {
            return Ok(Self::returning(model, steps, kinds_of_start(model, steps)?));
        }
        let forward = match staying(model).in_window(steps) {
            Some(model) => in_box(model, steps).map(|stencil| vec![Part { weight: 1.into(), stencil }]),
            None => build(staying(model).with_short_sides(steps), steps),
        };
        let parts = match forward {
            Ok(parts) if updates(&parts) < LEAST_UPDATES => parts,
            forward => {
                let backward = backward(model).and_then(|models| build(models, steps).ok());
                let is_better = |backward: &Vec<Part>| {
                    forward.as_ref().ok().is_none_or(|forward| updates(backward) < updates(forward))
                };
                backward.filter(is_better).map_or(forward, Ok)?
            }
        };
        Ok(Self::of(model, steps, parts))
    }

    /// The parts of a model by projection, or `None` where that does not apply.
    pub fn projected(model: &Arc<Model>, steps: u64) -> Option<Self> {
        // The forgotten axes have no walls to narrow the moves, so the bounds must not count on any.
        let applies = model.dimensions > 1
            && (0..model.dimensions).any(|axis| model.is_free(axis))
            && model.target != Target::EachToItself
            && !model.is_any_length()
            && model.branching() == model.total_weight();
        if !applies {
            return None;
        }
        let mut sum: Vec<(BigInt, Model)> = Vec::new();
        for (times, shorter) in staying(model).with_short_sides(steps) {
            for (weight, projection) in shorter.projections() {
                match sum.iter_mut().find(|(_, other)| *other == projection) {
                    Some((total, _)) => *total += weight * &times,
                    None => sum.push((weight * &times, projection)),
                }
            }
        }
        let mut parts = build(sum, steps).ok()?;
        parts.retain(|part| !(part.stencil.is_zero() && part.stencil.model().must_pass.contains(&true)));
        Some(Self::of(model, steps, parts))
    }

    /// The one stencil of a map, or of some probes.
    pub fn single(stencil: Stencil) -> Self {
        let model = Arc::new(Model { target: Target::Anywhere, ..Model::clone(stencil.model()) });
        Self::of(&model, stencil.last(), vec![Part { weight: 1.into(), stencil }])
    }

    pub(crate) fn of(model: &Arc<Model>, steps: u64, parts: Vec<Part>) -> Self {
        Self { model: model.clone(), steps, list: List::Built(parts) }
    }

    pub(crate) fn returning(model: &Arc<Model>, steps: u64, starts: impl IntoIterator<Item = (Vector, u128)>) -> Self {
        Self { model: model.clone(), steps, list: List::Returning(starts.into_iter().collect()) }
    }

    /// About the most memory that [`Parts::plain`] takes.
    pub fn bytes(model: &Model, steps: u64) -> f64 {
        let kinds = if model.target == Target::EachToItself { Kinds::new(model, steps).count() } else { 0.0 };
        kinds.min(MAX_STARTS) * (3 * size_of::<(Vector, u128)>()) as f64
    }

    /// The last step that they count.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The number of parts, which is at least 1.
    pub fn count(&self) -> usize {
        match &self.list {
            List::Built(parts) => parts.len(),
            List::Returning(starts) => starts.len(),
        }
    }

    /// One line that, for one problem and last step, is equal only for lists of the same parts. Stored states are filed
    /// under it, so its form is fixed.
    pub fn name(&self) -> String {
        let of_part = |Part { weight, stencil }: &Part| {
            let Model { dimensions, walls, start, must_pass, moves, .. } = &**stencil.model();
            let start = start.map_or("all".into(), |start| format!("{start:?}"));
            let moves =
                String::from_iter(moves.iter().map(|step| format!("{:?}:{}", &step.by[..*dimensions], step.weight)));
            format!("({weight} walls={walls:?} start={start} passing={must_pass:?} moves={moves})")
        };
        match &self.list {
            List::Built(parts) => parts.iter().map(of_part).collect(),
            List::Returning(starts) => {
                format!("starts={} first={:?} last={:?}", starts.len(), starts[0], starts[starts.len() - 1])
            }
        }
    }

    /// Whether [`Parts::part`] has no work to do.
    pub fn are_built(&self) -> bool {
        matches!(self.list, List::Built(_))
    }

    /// Builds one part.
    pub fn part(&self, index: usize) -> Result<Part> {
        match &self.list {
            List::Built(parts) => Ok(parts[index].clone()),
            List::Returning(starts) => {
                let (start, weight) = starts[index];
                let model =
                    Model { start: Some(start), target: Target::Squares(vec![start]), ..Model::clone(&self.model) };
                Ok(Part { weight: weight.into(), stencil: Stencil::for_counts(Arc::new(model), self.steps)? })
            }
        }
    }

    /// Turns the weighted sum of the parts' counts into the model's.
    pub fn finish<R: Ring>(&self, ring: R, counts: &mut [R::Value]) {
        if self.model.target == Target::Outside {
            // Every walk goes on by each move, and then either stays on the board or ends outside.
            for step in (1..counts.len()).rev() {
                let staying = ring.add_times(R::Value::default(), -1, &counts[step]);
                counts[step] = ring.add_times(staying, self.model.total_weight() as i64, &counts[step - 1]);
            }
            counts[0] = R::Value::default();
        }
    }
}

impl Part {
    /// Adds its values, times its weight, to the totals of the parts before.
    pub fn add_to<R: Ring>(&self, ring: R, totals: &mut Vec<R::Value>, values: Vec<R::Value>) {
        if totals.is_empty() && self.weight == BigInt::from(1) {
            return *totals = values;
        }
        let weight = ring.value(&self.weight);
        totals.resize(values.len(), R::Value::default());
        for (total, value) in totals.iter_mut().zip(values) {
            *total = ring.add_times(std::mem::take(total), 1, &ring.times(&weight, &value));
        }
    }
}

/// The model whose counts give those of walks that end outside. Any other is itself.
pub(crate) fn staying(model: &Model) -> Model {
    let target = if model.target == Target::Outside { Target::Anywhere } else { model.target.clone() };
    Model { target, ..model.clone() }
}

fn build(sum: Vec<(BigInt, Model)>, steps: u64) -> Result<Vec<Part>> {
    let part = |(weight, model)| Ok(Part { weight, stencil: Stencil::for_counts(Arc::new(model), steps)? });
    sum.into_iter().map(part).collect()
}

/// The stencil of a model that is [`Model::in_window`]. Those of a list of boards are often the same, and are then shared.
fn in_box(model: Model, steps: u64) -> Result<Stencil> {
    const KEPT: usize = 1024;
    /// More moves would take much memory to keep.
    const MOST_MOVES: usize = 32;
    type Known = HashMap<(Vec<Move>, Bounds, u64), Stencil>;
    thread_local!(static KNOWN: RefCell<Known> = RefCell::default());
    let key = (model.moves.clone(), model.walls, steps);
    if let Some(stencil) = KNOWN.with_borrow(|known| known.get(&key).cloned()) {
        return Ok(stencil);
    }
    let stencil = Stencil::for_counts(Arc::new(model), steps)?;
    KNOWN.with_borrow_mut(|known| {
        if known.len() >= KEPT {
            known.clear();
        }
        known.extend((key.0.len() <= MOST_MOVES).then(|| (key, stencil.clone())));
    });
    Ok(stencil)
}

fn updates(parts: &[Part]) -> f64 {
    parts.iter().map(|part| part.stencil.work().cells).sum()
}

/// The walks run backward from each end, unless that is the same as running them forward.
fn backward(model: &Model) -> Option<Vec<(BigInt, Model)>> {
    let to = |end: &Vector| Model { target: Target::Squares(vec![*end]), ..model.clone() };
    let models = match (&model.target, model.start) {
        (Target::Squares(ends), None) if ends.len() <= MAX_REVERSED_ENDS => ends.iter().map(to).collect(),
        (Target::Squares(ends), Some(start)) if ends.len() == 1 && ends[0] != start => vec![model.clone()],
        (Target::Anywhere | Target::Outside, Some(_)) => vec![staying(model)],
        _ => return None,
    };
    models.iter().map(|model| Some((1.into(), model.reversed()?))).collect()
}

/// One start for each set of squares that have the same returning walks, with the size of the set.
fn kinds_of_start(model: &Model, steps: u64) -> Result<BTreeMap<Vector, u128>> {
    let symmetries = model.symmetries(|_| true);
    Kinds::new(model, steps).folded(model, |start| symmetries.orbit(start).max().unwrap_or(start))
}

/// A returning walk strays no farther than a margin, so along a free axis all the starts beyond that from the walls
/// are alike.
pub(crate) struct Kinds {
    margins: Vector,
    /// The kinds along each axis.
    lengths: Vector,
}

impl Kinds {
    pub fn new(model: &Model, steps: u64) -> Self {
        let [back, forth] = reach(&model.moves);
        let margins: Vector = std::array::from_fn(|axis| match model.is_free(axis) {
            false => model.side(axis),
            true if model.periods[axis] > 0 => 0,
            true => forth[axis].max(-back[axis]).saturating_mul((steps / 2) as i64).min(model.side(axis)),
        });
        Self { margins, lengths: std::array::from_fn(|axis| model.side(axis).min(2 * margins[axis] + 1)) }
    }

    fn count(&self) -> f64 {
        self.lengths.iter().map(|&length| length as f64).product()
    }

    /// A start of each kind, as `fold` names it, and how many it stands for.
    pub fn folded(&self, model: &Model, fold: impl Fn(Vector) -> Vector) -> Result<BTreeMap<Vector, u128>> {
        if self.count() > MAX_STARTS {
            bail!(TooLarge, "{} starts would each need a run, and the limit is {MAX_STARTS}", quantity(self.count()));
        }
        let mut kinds = BTreeMap::new();
        for kind in points([[0; 4], self.lengths.map(|length| length - 1)]) {
            let (mut start, mut alike) = (model.walls[0], 1);
            for axis in 0..4 {
                let merged = model.side(axis) - self.lengths[axis];
                start[axis] += kind[axis] + if kind[axis] > self.margins[axis] { merged } else { 0 };
                alike *= 1 + if kind[axis] == self.margins[axis] { merged as u128 } else { 0 };
            }
            if model.is_square(start) {
                *kinds.entry(fold(start)).or_default() += alike;
            }
        }
        Ok(kinds)
    }
}
