//! States on a lattice, which have the points of a box that moves with the steps.

use std::sync::Arc;

use crate::lattice::basis::Basis;
use crate::lattice::cosets::Cosets;
use crate::lattice::simplex::Optimum;
use crate::lattice::{
    Bounds, FAR, HalfSpace, Move, Region, Symmetries, Symmetry, Vector, advance, moved, points, reach, unit, volume,
};
use crate::model::{Model, Target};
use crate::stencil::{Approach, Goal, Probes, Zone};

/// Everything here is in coordinates that have `origin` at zero.
#[derive(Clone, Debug)]
pub struct OnLattice {
    model: Arc<Model>,
    origin: Vector,
    steps: u64,
    goal: Goal,
    cone: Vec<HalfSpace>,
    towards_goal: Region,
    interior: Region,
    domain: Vec<HalfSpace>,
    symmetries: Symmetries,
    cosets: Cosets,
    bounds: Bounds,
    drift: Vector,
    longest_lag: i64,
}

/// One start for each orbit, with the size of the orbit.
pub fn starts(model: &Model) -> Option<Vec<(Vector, u128)>> {
    let [low, high] = bounds(model).filter(|&bounds| volume(bounds) <= f64::from(1 << 20))?;
    let keeps = |symmetry: &Symmetry| is_kept(model, symmetry) && symmetry.fixes(&model.region());
    let symmetries = Symmetries::new(model.dimensions, moved(low, 1, high), keeps);
    let starts = points([low, high]).filter(|&point| model.is_square(point));
    Some(starts.map(|start| (start, symmetries.weight(start).into())).filter(|(_, weight)| *weight > 0).collect())
}

impl OnLattice {
    pub fn for_counts(model: &Arc<Model>, steps: u64) -> Option<Self> {
        let [back, forth] = reach(&model.moves);
        let is_thin =
            |[low, high]: Bounds| volume([moved(low, 1, back), moved(high, 1, forth)]) < 1.25 * volume([low, high]);
        let is_plain = model.mask.is_none() && !model.has_joins() && !model.slides() && has_no_lags(model);
        Self::new(model, steps, |origin| match &model.target {
            Target::Squares(ends) => Goal::Points(ends.iter().map(|&end| moved(end, -1, origin)).collect()),
            Target::Within(ends) => Goal::Within(ends.map(|side| Some(side.seen_from(origin)))),
            _ if is_plain && bounds(model).is_none_or(is_thin) => Goal::Exits,
            _ => Goal::Within(Region::everywhere()),
        })
    }

    pub fn for_squares(model: &Arc<Model>, steps: u64, probes: Option<&Probes>) -> Option<Self> {
        let seen_from =
            |probes: &Probes, origin| probes.iter().map(|&(step, end)| (step, moved(end, -1, origin))).collect();
        Self::new(model, steps, |origin| probes.map_or(Goal::Field, |probes| Goal::Probes(seen_from(probes, origin))))
    }

    pub fn reads_exits(&self) -> bool {
        matches!(self.goal, Goal::Exits)
    }

    fn new(model: &Arc<Model>, steps: u64, goal: impl FnOnce(Vector) -> Goal) -> Option<Self> {
        let (board, slides) = (bounds(model), model.slides());
        let [low, high] = board.unwrap_or_default();
        let origin = model.start.unwrap_or(low);
        let goal = goal(origin);
        let one_start = model.start.filter(|_| !slides);
        let region = region_in_reach(model, one_start, steps).map(|side| Some(side.seen_from(origin)));
        let double_centre = if model.start.is_some() { [0; 4] } else { moved(high, -1, low) };
        let symmetries = Symmetries::new(model.dimensions, double_centre, |symmetry| {
            let fixes_goal = if let Goal::Within(ends) = &goal { symmetry.fixes(ends) } else { true };
            !slides && is_kept(model, symmetry) && symmetry.fixes(&region) && fixes_goal
        });
        let cone = if slides { Vec::new() } else { model.cone().from([[0; 4], double_centre]) };
        let approach = Approach { model, moves: &model.moves, periods: model.periods, steps };
        let towards_goal = if slides { Region::everywhere() } else { towards(&approach, &goal, &region, &symmetries) };

        let fits =
            |step: &Move| (0..4).all(|axis| model.periods[axis] > 0 || step.by[axis].abs() <= high[axis] - low[axis]);
        let leaps = Vec::from_iter(model.leaps().into_iter().filter(|step| board.is_none() || fits(step)));
        let (mut surroundings, mut interior) = (region.clone(), Region::default());
        if matches!(goal, Goal::Exits) {
            surroundings = region.map(|wall| Some(wall.widened(advance(&leaps, wall.complement().normal).into())));
            interior = region.map(|wall| Some(approach.to_half_space(wall.complement()).complement()));
        }
        let basis = if one_start.is_some() { model.cone().basis.clone() } else { Basis::whole(model.dimensions) };
        let drift = |axis: usize| {
            let lengths =
                model.moves.iter().map(|step| step.by[axis]).filter(|_| board.is_none() && has_no_lags(model));
            0.clamp(lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0))
        };
        let mut geometry = Self {
            model: model.clone(),
            origin,
            steps,
            goal,
            cone,
            towards_goal,
            interior,
            domain: symmetries.domain.clone(),
            symmetries: symmetries.clone(),
            cosets: Cosets::new(&basis, [0; 2]),
            bounds: [[0; 4]; 2],
            drift: std::array::from_fn(drift),
            longest_lag: leaps.iter().fold(1, |longest, step| model.lag(step.by).max(longest)),
        };
        geometry.find_box(&surroundings, &leaps)?;
        if !model.has_joins() {
            geometry
                .cone
                .extend(symmetries.domain.iter().map(|face| face.widened(advance(&leaps, face.normal).into())));
        }
        Some(geometry)
    }

    /// Bounds the domain by a box around what is computed, and the cells by that and its margin.
    fn find_box(&mut self, surroundings: &Region, leaps: &[Move]) -> Option<()> {
        let during = [(1, 0), (-1, self.steps.into())].map(|(rate, offset)| HalfSpace { normal: [0; 4], rate, offset });
        let mut computed = Region::new([[&self.cone[..], &self.domain, &during].concat()]).intersection(surroundings);
        if computed.pieces().len() * self.towards_goal.pieces().len() <= 64 {
            computed = computed.intersection(&self.towards_goal);
        }
        for axis in self.cosets.axes.iter().map(|axis| axis.pivot) {
            for (side, sign) in [(0, -1), (1, 1)] {
                let most = match computed.maximum(unit(axis, sign), -sign * self.drift[axis]) {
                    Optimum::Empty => 0,
                    Optimum::At(most) if most.abs() < 1 << 37 => most,
                    _ => return None,
                };
                self.domain.push(HalfSpace { normal: unit(axis, -sign), rate: sign * self.drift[axis], offset: most });
                let margin = leaps.iter().map(|leap| sign * (self.drift[axis] - leap.by[axis])).fold(0, i64::max);
                self.bounds[side][axis] = sign * (most as i64 + margin);
            }
        }
        Some(())
    }

    /// The squares of a state, each with its step. It has copies beyond the domain too, and the output of a map does not.
    pub fn squares(&self, step: u64, is_output: bool) -> Vec<(i64, Vector)> {
        let first = if is_output { step as i64 } else { (step as i64 + 1 - self.longest_lag).max(0) };
        let mut squares = Vec::new();
        for step in first..=step as i64 {
            let holds = |sides: &[HalfSpace], point| sides.iter().all(|side| side.during(step, step).value(point) >= 0);
            let is_listed = |&point: &Vector| {
                let is_copy = !holds(&self.domain, point);
                let is_square = is_copy && self.model.has_joins() || self.model.is_square(moved(self.origin, 1, point));
                is_square && !(is_copy && is_output) && !self.interior.pieces().iter().any(|piece| holds(piece, point))
            };
            let mut bounds = [[-FAR; 4], [FAR; 4]];
            for axis in (0..4)
                .filter(|&axis| axis >= self.model.dimensions || self.cosets.axes.iter().any(|own| own.pivot == axis))
            {
                [bounds[0][axis], bounds[1][axis]] = self.bounds.map(|corner| corner[axis] + step * self.drift[axis]);
            }
            let zone = Zone::new(bounds, &self.cone, &[&self.towards_goal], step, step);
            for segment in zone.map_or_else(Vec::new, |zone| zone.segments(&self.cosets, step)) {
                let points = (0..segment.len).map(|column| moved(segment.first, column, self.cosets.along()));
                squares.extend(points.filter(is_listed).map(|point| (step, moved(self.origin, 1, point))));
            }
        }
        squares
    }

    pub fn images(&self, square: Vector) -> Vec<Vector> {
        self.symmetries.orbit(moved(square, -1, self.origin)).map(|image| moved(self.origin, 1, image)).collect()
    }

    pub fn name(&self) -> String {
        let sides = |sides: &[HalfSpace]| {
            list(sides.iter().map(|HalfSpace { normal, rate, offset }| {
                format!("HalfSpace {{ normal: {normal:?}, rate: {rate}, offset: {offset} }}")
            }))
        };
        let region = |region: &Region| format!("Region({})", list(region.pieces().iter().map(|piece| sides(piece))));
        let goal = match &self.goal {
            Goal::Exits => "Exits".into(),
            Goal::Within(ends) => format!("Within({})", region(ends)),
            Goal::Points(ends) => format!("Points({ends:?})"),
            Goal::Probes(probes) => format!("Probes({probes:?})"),
            Goal::Field => "Field".into(),
        };
        let cones =
            [sides(&self.cone), region(&self.towards_goal), region(&self.interior), sides(&self.domain)].join(" ");
        format!("{:?} {} {goal} {cones} {}", self.origin, self.steps, self.layout())
    }

    /// The name has the strides of an array for the box, though the order of the values does not depend on them.
    fn layout(&self) -> String {
        let (Cosets { first_move, axes }, [low, high]) = (&self.cosets, self.bounds);
        let length =
            |axis: usize| (high[axes[axis].pivot] - low[axes[axis].pivot]) as f64 / axes[axis].spacing() as f64;
        let (mut pitches, mut strides) = (vec![0.0; axes.len()], vec![0; axes.len()]);
        for outer in (0..axes.len()).rev() {
            let inner = outer + 1..axes.len();
            let least = inner.clone().map(|axis| pitches[axis] * length(axis) + 0.5).sum::<f64>() + 1.0;
            let room = if outer == 0 && axes.len() > 2 { 2.0 * pitches[1] + length(0) + 64.0 } else { 0.0 };
            let sheared =
                |axis: usize| pitches[axis] * axes[outer].by[axes[axis].pivot] as f64 / axes[axis].spacing() as f64;
            let shear: f64 = inner.map(sheared).sum();
            let stride = (least + room + shear).ceil();
            (strides[outer], pitches[outer]) = (stride as i64, stride - shear);
        }
        let origin_cell = (16.0 + if axes.len() > 2 { length(0) } else { 0.0 } + pitches.iter().sum::<f64>()).ceil();
        let cells = origin_cell + (0..axes.len()).map(|axis| pitches[axis] * length(axis)).sum::<f64>() + 16.0 + 2.0;
        let slab_cells = (axes.len() > 2).then(|| pitches[0].ceil() as u32);
        let axes =
            list(axes.iter().zip(strides).map(|(axis, stride)| {
                format!("Axis {{ pivot: {}, by: {:?}, stride: {stride} }}", axis.pivot, axis.by)
            }));
        format!(
            "Layout {{ first_move: {first_move:?}, axes: {axes}, bounds: {:?}, drift: {:?}, origin_cell: {}, cells: {}, \
             slab_cells: {slab_cells:?} }}",
            self.bounds, self.drift, origin_cell as i64, cells as u32
        )
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn bounds(model: &Model) -> Option<Bounds> {
    model.region().bounds(model.dimensions).filter(|bounds| bounds.as_flattened().iter().all(|side| side.abs() < FAR))
}

fn has_no_lags(model: &Model) -> bool {
    model.moves.iter().all(|step| model.lag(step.by) == 1)
}

fn is_kept(model: &Model, symmetry: &Symmetry) -> bool {
    model.mask.is_none() && symmetry.turn(model.periods).map(i64::abs) == model.periods && model.keeps_moves(symmetry)
}

fn region_in_reach(model: &Model, start: Option<Vector>, steps: u64) -> Region {
    model.region().map(|wall| {
        let approach = i128::from(advance(&model.moves, wall.complement().normal)) * i128::from(steps);
        let crosses_a_join = (0..4).any(|axis| model.periods[axis] > 0 && wall.normal[axis] != 0);
        (crosses_a_join || start.is_none_or(|start| wall.seen_from(start).offset < approach)).then_some(wall)
    })
}

fn towards(approach: &Approach<'_>, goal: &Goal, region: &Region, symmetries: &Symmetries) -> Region {
    let around = |ends: Vec<Vector>| {
        approach.to_points(&approach.model.cone(), ends.into_iter().flat_map(|end| symmetries.orbit(end)))
    };
    match (goal, region.pieces()) {
        (Goal::Within(ends), _) => approach.to_region(ends),
        (Goal::Points(ends), _) => around(ends.clone()),
        (Goal::Probes(probes), _) => around(probes.iter().map(|probe| probe.1).collect()),
        (Goal::Exits, [walls]) if walls.len() <= 1 => approach.to_outside_of(region),
        _ => Region::everywhere(),
    }
}
