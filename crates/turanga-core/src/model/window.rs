//! The part of a board that walks of some length can reach. It has the same counts, and often more symmetry.

use super::{Model, Target};
use crate::lattice::{
    Bounds, FAR, HalfSpace, Move, Region, Symmetries, Vector, common, hull, is_within, moved, points, reach, unit,
};

/// Everything here is in coordinates that have `origin` at zero.
#[derive(Debug)]
pub struct Window {
    /// The start if there is one, and otherwise the first corner.
    pub origin: Vector,
    /// A box around the squares in reach. Along a joined axis it goes round once.
    pub bounds: Bounds,
    /// The walls that walks can try to pass. Elsewhere this box is open.
    pub walls: Bounds,
    /// The joins that walks can go round.
    pub periods: Vector,
    pub condition: Region,
    pub has_holes: bool,
}

impl Window {
    pub fn new(model: &Model, steps: u64) -> Self {
        let farthest = |length: i64| length.saturating_mul(steps.min(FAR as u64) as i64).clamp(-FAR, FAR);
        let reach = reach(&model.moves).map(|corner| corner.map(farthest));
        let mut window = match model.start {
            Some(start) if !model.slides() => Self::around(model, start, reach),
            _ => Self::towards_ends(model, reach),
        };
        window.condition = window.region_of(model, &model.condition);
        window.has_holes = model.mask.is_some() && points(window.bounds).any(|point| window.is_hole(model, point));
        window
    }

    /// `reach` is how far the walks go, back and forth.
    fn around(model: &Model, start: Vector, reach: Bounds) -> Self {
        let mut window = Self::of_box(start, reach, [[-FAR; 4], [FAR; 4]], [0; 4]);
        for axis in 0..4 {
            let period = model.periods[axis];
            if period == 0 {
                for (side, sign) in [(0, -1), (1, 1)] {
                    let wall = (model.walls[side][axis] - start[axis]).clamp(1 - FAR, FAR - 1);
                    if model.walls[side][axis].abs() < FAR && sign * wall < sign * reach[side][axis] {
                        (window.walls[side][axis], window.bounds[side][axis]) = (wall, wall);
                    }
                }
            } else if reach[1][axis] - reach[0][axis] >= period {
                // A ring has no ends, so turn it until the start is in the middle.
                window.periods[axis] = period;
                (window.bounds[0][axis], window.bounds[1][axis]) = (-((period - 1) / 2), period / 2);
            }
        }
        window
    }

    /// The squares from which walks can get to an end. Those that leave them never do.
    fn towards_ends(model: &Model, [back, forth]: Bounds) -> Self {
        let ends = match &model.target {
            _ if model.slides() || model.must_pass.contains(&true) => None,
            Target::Squares(ends) => hull(ends.iter().copied()),
            Target::Within(ends) => ends.tighten(model.walls),
            _ => None,
        };
        let mut bounds = model.walls;
        if let Some([low, high]) = ends {
            let near = common([moved(low, -1, forth), moved(high, -1, back)], bounds);
            for axis in (0..4).filter(|&axis| model.periods[axis] == 0) {
                (bounds[0][axis], bounds[1][axis]) = (near[0][axis], near[1][axis]);
            }
        }
        let inside = [[0; 4], moved(bounds[1], -1, bounds[0])];
        let is_open = |axis: usize| model.periods[axis] > 0 || axis >= model.dimensions;
        let walls = [(0, -FAR), (1, FAR)]
            .map(|(side, far)| std::array::from_fn(|axis| if is_open(axis) { far } else { inside[side][axis] }));
        Self::of_box(bounds[0], inside, walls, model.periods)
    }

    fn of_box(origin: Vector, bounds: Bounds, walls: Bounds, periods: Vector) -> Self {
        Self { origin, bounds, walls, periods, condition: Region::everywhere(), has_holes: false }
    }

    /// Whether no walk can be stopped.
    pub fn is_open(&self) -> bool {
        self.walls == [[-FAR; 4], [FAR; 4]] && self.condition.is_everywhere() && !self.has_holes
    }

    /// The box, and the points beyond its walls that one of some moves can reach from it.
    pub fn with_margin(&self, moves: &[Move]) -> Bounds {
        let (reach, mut bounds) = (reach(moves), self.bounds);
        for (side, axis) in [0, 1].into_iter().flat_map(|side| (0..4).map(move |axis| (side, axis))) {
            if self.walls[side][axis].abs() < FAR {
                bounds[side][axis] += reach[side][axis];
            }
        }
        bounds
    }

    /// A region of the board as the window sees it. What lies across a join is a copy of it.
    pub fn region_of(&self, model: &Model, region: &Region) -> Region {
        if region.is_everywhere() {
            return Region::everywhere();
        }
        let (mut region, mut seen) = (region.clone(), self.with_margin(&model.moves));
        for axis in (0..4).filter(|&axis| model.periods[axis] > 0) {
            if region.depends_on(axis) {
                let once = region.intersection(&Region::new([HalfSpace::sides(axis, model.walls).into()]));
                let copy = |turns: i64| once.map(|side| Some(side.seen_from(unit(axis, turns * model.periods[axis]))));
                region = once.union(&copy(-1)).union(&copy(1));
            }
            // A mirror takes the last square of an even ring to the place before the first.
            seen[0][axis] -= i64::from(self.periods[axis] > 0 && model.start.is_some());
        }
        let region = region.map(|side| Some(side.seen_from(self.origin)));
        let is_vast = self.bounds.as_flattened().iter().any(|side| side.abs() >= FAR);
        if is_vast { region } else { region.within(seen) }
    }

    /// The window's name for a square of the board, or `None` if that is out of reach.
    pub fn locate(&self, model: &Model, square: Vector) -> Option<Vector> {
        let first = moved(self.origin, 1, self.bounds[0]);
        let point = moved(model.wrap(moved(square, -1, first)), 1, self.bounds[0]);
        is_within(self.bounds, point).then_some(point)
    }

    #[inline]
    pub fn is_hole(&self, model: &Model, point: Vector) -> bool {
        model.is_hole(model.wrap(moved(self.origin, 1, point)))
    }

    /// Whether a point of the box or its margin is a square.
    #[inline]
    pub fn is_square(&self, model: &Model, point: Vector) -> bool {
        is_within(self.walls, point)
            && self.condition.contains(point)
            && !(self.has_holes && self.is_hole(model, point))
    }

    /// The symmetries that keep the walks and a region of ends. They need not keep single ends.
    pub fn symmetries(&self, model: &Model, ends: &Region) -> Symmetries {
        let walls = Region::of_box(self.walls, model.dimensions);
        let passed = model.must_pass.map(i64::from);
        let double_centre = if model.start.is_some() { [0; 4] } else { self.bounds[1] };
        let symmetries = Symmetries::new(model.dimensions, double_centre, |symmetry| {
            let mut holes = points(self.bounds).filter(|&point| self.is_hole(model, point));
            // A piece that slides sums its lines over the whole box.
            !model.slides()
                && [self.periods, passed].iter().all(|&lengths| symmetry.turn(lengths).map(i64::abs) == lengths)
                && model.keeps_moves(symmetry)
                && [&walls, &self.condition, ends].iter().all(|region| symmetry.fixes(region))
                && (!self.has_holes || holes.all(|hole| self.is_hole(model, symmetry.apply(hole))))
        });
        symmetries.joined(self.periods, self.bounds[0])
    }
}
