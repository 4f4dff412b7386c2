//! From a model to its stencils: the fold, the cones and the box.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::basis::Basis;
use super::layout::Layout;
use super::simplex::Optimum;
use super::stencil::{Geometry, Goal};
use super::{
    Bounds, HalfSpace, LatticeStencil, Model, Move, Region, Symmetries, Target, Vector, dot, moved, points, unit,
    volume, wide_dot,
};
use crate::text::quantity;
use crate::{Result, bail};

/// With this limit, a half-space's value fits 64 bits.
const MAX_STEPS: u64 = 1 << 28;
const MAX_COORDINATE: i128 = 1 << 37;
const MAX_STARTS: f64 = (1 << 20) as f64;
/// The box is found from the region alone, if it and the way to the goal have more pieces together.
const MAX_PIECES: usize = 64;

/// The stencils whose weighted counts add up to a model's: one, or one for each orbit of starts that walks return to.
#[derive(Clone, Debug)]
pub struct LatticeStencils {
    model: Arc<Model>,
    steps: u64,
    starts: Vec<(Option<Vector>, u32)>,
}

impl LatticeStencils {
    /// For the counts from 0 to `steps`.
    pub fn new(model: Arc<Model>, steps: u64) -> Result<Self> {
        let starts = match model.bounds().filter(|_| model.target == Target::EachToItself) {
            None => vec![(model.start, 1)],
            Some(bounds) if volume(bounds) > MAX_STARTS => {
                bail!(
                    TooLarge,
                    "{} starts would each need a run, and the limit is {MAX_STARTS}",
                    quantity(volume(bounds))
                )
            }
            Some([low, high]) => {
                let symmetries = Symmetries::new(model.dimensions, moved(low, 1, high), |symmetry| {
                    model.is_kept_by(symmetry) && symmetry.fixes(&model.region)
                });
                let starts = points([low, high]).filter(|&point| model.is_square(point));
                starts.map(|start| (Some(start), symmetries.weight(start))).filter(|(_, weight)| *weight > 0).collect()
            }
        };
        Ok(Self { model, steps, starts })
    }

    /// The number of parts, which is at least 1.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// Builds one part, with its weight.
    pub fn part(&self, index: usize) -> Result<(i128, LatticeStencil)> {
        let (model, (start, weight)) = (&self.model, self.starts[index]);
        let goal = match &model.target {
            Target::Squares(ends) => Goal::Points(ends.clone()),
            Target::EachToItself => Goal::Points(Vec::from_iter(start)),
            Target::Within(region) => Goal::Within(region.clone()),
            Target::Anywhere | Target::Outside if has_thin_surroundings(model) => Goal::Exits,
            Target::Anywhere | Target::Outside => Goal::Within(Region::everywhere()),
        };
        Ok((weight.into(), build(model, start, goal, self.steps)?))
    }
}

impl LatticeStencil {
    /// The stencil that reads out the count on every square after `steps`.
    pub fn for_map(model: &Arc<Model>, steps: u64) -> Result<Self> {
        build(model, model.start, Goal::Field, steps)
    }

    /// The stencil that reads out the count at each of these steps, which ascend, on its square.
    pub fn for_probes(model: &Arc<Model>, probes: Vec<(u64, Vector)>) -> Result<Self> {
        let steps = probes.last().map_or(0, |probe| probe.0);
        build(model, model.start, Goal::Probes(probes), steps)
    }
}

/// Whether the points that walks leave to are few beside the squares, so that reading them beats summing the squares.
fn has_thin_surroundings(model: &Model) -> bool {
    let is_plain = model.mask.is_none() && model.periods == [0; 4] && model.slides.is_empty();
    let reach = |sign: i64| std::array::from_fn(|axis| model.advance(unit(axis, sign)));
    let is_thin = |[low, high]: Bounds| {
        volume([moved(low, -1, reach(-1)), moved(high, 1, reach(1))]) < 1.25 * volume([low, high])
    };
    is_plain && model.lags.iter().all(|&lag| lag == 1) && model.bounds().is_none_or(is_thin)
}

/// The goal is given on the board, and not yet from the origin.
fn build(model: &Arc<Model>, start: Option<Vector>, goal: Goal, steps: u64) -> Result<LatticeStencil> {
    if steps > MAX_STEPS {
        bail!(TooLarge, "the stencil runs at most {} steps", quantity(MAX_STEPS as f64));
    }
    let ([low, high], slides) = (model.bounds().unwrap_or_default(), !model.slides.is_empty());
    let (origin, dimensions) = (start.unwrap_or(low), model.dimensions);
    let from_origin = |region: &Region| region.map(|half_space| Some(half_space.seen_from(origin)));
    let goal = match goal {
        Goal::Within(region) => Goal::Within(from_origin(&region)),
        Goal::Points(ends) => Goal::Points(ends.into_iter().map(|end| moved(end, -1, origin)).collect()),
        Goal::Probes(ends) => {
            Goal::Probes(ends.into_iter().map(|(step, end)| (step, moved(end, -1, origin))).collect())
        }
        goal => goal,
    };
    // Lines are summed over the whole box, so a piece that slides has no fold and no cones.
    let region = from_origin(&model.region_in_reach(start.filter(|_| !slides), steps));
    let symmetries =
        Symmetries::new(dimensions, if start.is_some() { [0; 4] } else { moved(high, -1, low) }, |symmetry| {
            let fixes_goal = || if let Goal::Within(ends) = &goal { symmetry.fixes(ends) } else { true };
            !slides && model.is_kept_by(symmetry) && symmetry.fixes(&region) && fixes_goal()
        });
    let mut cone = if slides { Vec::new() } else { model.cone_from(start) };
    cone.iter_mut().for_each(|half_space| *half_space = half_space.seen_from(origin));
    let towards_goal =
        if slides { Region::everywhere() } else { towards(model, &goal, &region, (&cone, &symmetries), steps) };

    // A move that is longer than the board always leaves it, and needs no margin.
    let fits = |by: Vector| {
        model.bounds().is_none()
            || (0..4).all(|axis| model.periods[axis] > 0 || by[axis].abs() <= high[axis] - low[axis])
    };
    let leaps = Vec::from_iter(model.leaps().filter(|(leap, _)| fits(leap.by)));
    let advance = |direction: Vector| leaps.iter().map(|(leap, _)| wide_dot(direction, leap.by)).fold(0, i128::max);
    let (surroundings, interior) = match goal {
        Goal::Exits => {
            let interior = region.map(|wall| Some(towards_half_space(model, wall.complement(), steps).complement()));
            (region.map(|wall| Some(wall.widened(advance(wall.complement().normal)))), interior)
        }
        _ => (region.clone(), Region::default()),
    };

    let basis =
        if start.is_some() && !slides { Basis::new(model.generators(), dimensions) } else { Basis::whole(dimensions) };
    let pivots = Vec::from_iter(basis.0[1..].iter().map(|(column, _)| column - 1));
    let drift: Vector = std::array::from_fn(|axis| {
        let (lengths, may_drift) = (
            model.moves.iter().map(|step| step.by[axis]),
            model.bounds().is_none() && model.lags.iter().all(|&lag| lag == 1),
        );
        if may_drift { 0.clamp(lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0)) } else { 0 }
    });
    let during = [
        HalfSpace { normal: [0; 4], rate: 1, offset: 0 },
        HalfSpace { normal: [0; 4], rate: -1, offset: steps.into() },
    ];
    let mut computed = Region::new([[&cone[..], &symmetries.domain, &during].concat()]).intersection(&surroundings);
    if computed.pieces().len() * towards_goal.pieces().len() <= MAX_PIECES {
        computed = computed.intersection(&towards_goal);
    }
    let (mut bounds, mut domain) = ([[0; 4]; 2], symmetries.domain.clone());
    for (axis, (side, sign)) in pivots.into_iter().flat_map(|axis| [(axis, (0, -1)), (axis, (1, 1))]) {
        let most = match computed.maximum(unit(axis, sign), -sign * drift[axis]) {
            Optimum::Empty => 0,
            Optimum::At(most) if most.abs() < MAX_COORDINATE => most,
            _ => {
                bail!(TooLarge, "the walks spread over more than {} points in a line", quantity(MAX_COORDINATE as f64))
            }
        };
        domain.push(HalfSpace { normal: unit(axis, -sign), rate: sign * drift[axis], offset: most });
        let margin = leaps.iter().map(|(leap, _)| sign * (drift[axis] - leap.by[axis])).fold(0, i64::max);
        bounds[side][axis] = sign * (most as i64 + margin);
    }
    let layout = Layout::new(&basis, bounds, drift, steps)?;
    if model.periods == [0; 4] {
        cone.extend(symmetries.domain.iter().map(|face| face.widened(advance(face.normal))));
    }

    let (model, has_one_start, lines) = (model.clone(), start.is_some(), OnceLock::new());
    let geometry = Geometry {
        model,
        origin,
        has_one_start,
        steps,
        leaps,
        goal,
        region,
        surroundings,
        cone,
        towards_goal,
        interior,
        symmetries,
        domain,
        layout,
        lines,
    };
    Ok(LatticeStencil { geometry: Arc::new(geometry), first: 0, last: steps })
}

/// The points from which a walk may yet reach the goal.
fn towards(
    model: &Model,
    goal: &Goal,
    region: &Region,
    (cone, symmetries): (&[HalfSpace], &Symmetries),
    steps: u64,
) -> Region {
    let around = |ends: &mut dyn Iterator<Item = Vector>| {
        let ends = Vec::from_iter(ends);
        let facing = |half_space: &HalfSpace| {
            // The goal's images in the mirrors are goals too.
            let normal = half_space.complement().normal;
            let least = ends.iter().flat_map(|&end| symmetries.orbit(end)).map(|end| wide_dot(normal, end)).min();
            HalfSpace::new(normal, least.map_or(-1, |least| -least))
        };
        Region::new([cone.iter().map(facing).collect()])
    };
    let ends = match (goal, region.pieces()) {
        (Goal::Within(ends), _) => ends.clone(),
        (Goal::Points(ends), _) => around(&mut ends.iter().copied()),
        (Goal::Probes(probes), _) => around(&mut BTreeSet::from_iter(probes.iter().map(|probe| probe.1)).into_iter()),
        (Goal::Exits, [walls]) if walls.len() <= 1 => Region::new(walls.iter().map(|wall| vec![wall.complement()])),
        _ => Region::everywhere(),
    };
    ends.map(|end| (!model.crosses_a_join(end.normal)).then(|| towards_half_space(model, end, steps)))
}

/// The points from which a walk may be in a half-space by the last step.
fn towards_half_space(model: &Model, half_space: HalfSpace, steps: u64) -> HalfSpace {
    let speed = |(step, &lag): (&Move, &i64)| (dot(half_space.normal, step.by).max(0) + lag - 1) / lag;
    let speed = model.moves.iter().zip(&model.lags).map(speed).max().unwrap_or(0);
    HalfSpace { rate: -speed, ..half_space.widened(i128::from(speed) * i128::from(steps)) }
}
