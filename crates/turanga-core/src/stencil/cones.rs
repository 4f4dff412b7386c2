//! The backward cones: the points from which walks can still get to the read-out.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::lattice::basis::lifted;
use crate::lattice::cone::Cone;
use crate::lattice::{Bounds, FAR, HalfSpace, Move, Region, Vector, dot, points, wide_dot};
use crate::model::{Axes, Model};

/// With more ways to leave a region, every point is taken to matter.
const MAX_EXITS: usize = 16;

/// The moves of one face, and the steps that they have.
pub struct Approach<'a> {
    pub model: &'a Model,
    pub moves: &'a [Move],
    pub periods: Vector,
    pub steps: u64,
}

impl Approach<'_> {
    /// The points from which a walk may be in a region by the last step.
    pub fn to_region(&self, region: &Region) -> Region {
        let crosses_a_join = |side: &HalfSpace| (0..4).any(|axis| self.periods[axis] > 0 && side.normal[axis] != 0);
        region.map(|side| (!crosses_a_join(&side)).then(|| self.to_half_space(side)))
    }

    /// The points from which a walk may try to leave a region by the last step.
    pub fn to_outside_of(&self, region: &Region) -> Region {
        region.complement(MAX_EXITS).map_or_else(Region::everywhere, |outside| self.to_region(&outside))
    }

    /// The points from which a walk may get to the hull of some ends by the last step.
    pub fn to_points(&self, cone: &Cone, ends: impl Iterator<Item = Vector>) -> Region {
        let mut hull = Vec::from_iter(cone.facets.iter().map(|facet| (facet.complement().normal, None::<i128>)));
        for end in ends {
            for (normal, offset) in &mut hull {
                *offset = (*offset).max(Some(-wide_dot(*normal, end)));
            }
        }
        let sides = hull.into_iter().map(|(normal, offset)| Some(HalfSpace::new(normal, offset?)));
        self.to_region(&Region::new(sides.collect::<Option<Vec<_>>>()))
    }

    /// The points from which a walk may pass a wall of each of some axes by the last step, at once or in turn.
    pub fn to_corners(&self, walls: Bounds, axes: Axes) -> Region {
        let last = axes.map(i64::from);
        let has_walls =
            |sides: &Vector| (0..4).all(|axis| !axes[axis] || walls[sides[axis] as usize][axis].abs() < FAR);
        let to_corner = |sides: Vector| {
            let signs: Vector = std::array::from_fn(|axis| last[axis] * (2 * sides[axis] - 1));
            let beyond = std::array::from_fn(|axis| last[axis] * walls[sides[axis] as usize][axis] + signs[axis]);
            // The gaps to the walls must lie in the steps left times the hull of the gains.
            let facing = |facet: &HalfSpace| {
                let normal = std::array::from_fn(|axis| -facet.normal[axis] * signs[axis]);
                let offset = i128::from(facet.rate) * i128::from(self.steps) - wide_dot(normal, beyond);
                HalfSpace { normal, rate: -facet.rate, offset }
            };
            let is_outer = |facet: &&HalfSpace| facet.normal.iter().all(|&entry| entry <= 0);
            self.gains(signs).facets.iter().filter(is_outer).map(facing).collect()
        };
        Region::new(points([[0; 4], last]).filter(has_walls).map(to_corner))
    }

    /// The cone of what each move gains towards some walls, and of anything less.
    fn gains(&self, signs: Vector) -> Arc<Cone> {
        let gain = |step: &Move| -> Vector { std::array::from_fn(|axis| (step.by[axis] * signs[axis]).max(0)) };
        let gains = BTreeSet::from_iter(self.moves.iter().map(gain));
        let parts = |gain: Vector| {
            points([[0; 4], gain.map(i64::signum)]).map(move |kept| std::array::from_fn(|axis| kept[axis] * gain[axis]))
        };
        let parts = BTreeSet::from_iter(gains.into_iter().flat_map(parts).map(|part| lifted(1, part)));
        Cone::new(parts.into_iter().collect(), self.model.dimensions)
    }

    pub fn to_half_space(&self, side: HalfSpace) -> HalfSpace {
        let speed = |step: &Move| (dot(side.normal, step.by).max(0) as u64).div_ceil(self.model.lag(step.by) as u64);
        let speed = self.moves.iter().map(speed).max().unwrap_or(0) as i64;
        HalfSpace { rate: -speed, ..side.widened(i128::from(speed) * i128::from(self.steps)) }
    }
}
