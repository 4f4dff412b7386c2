//! The rotations and reflections of the lattice that fix a problem.

use super::half_space::HalfSpace;
use super::region::Region;
use super::vector::{Bounds, Vector, cube, dot, moved, points, unit, wide_dot};

/// Coordinate i of the image is `signs[i] * point[axes[i]] + shift[i]`.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    axes: [usize; 4],
    signs: Vector,
    shift: Vector,
}

impl Symmetry {
    /// The image of a move.
    #[inline]
    pub fn turn(&self, by: Vector) -> Vector {
        std::array::from_fn(|axis| self.signs[axis] * by[self.axes[axis]])
    }

    #[inline]
    pub fn apply(&self, point: Vector) -> Vector {
        moved(self.turn(point), 1, self.shift)
    }

    pub fn fixes(&self, region: &Region) -> bool {
        let preimage = |half_space: HalfSpace| {
            let normal = std::array::from_fn(|axis| dot(half_space.normal, self.turn(unit(axis, 1))));
            Some(HalfSpace { normal, ..half_space.widened(wide_dot(half_space.normal, self.shift)) })
        };
        region.is_everywhere() || region.map(preimage) == *region
    }

    /// Whether it is the reflection in a plane.
    fn is_reflection(&self) -> bool {
        let moved_axes = (0..4).filter(|&axis| self.axes[axis] != axis || self.signs[axis] < 0);
        match Vec::from_iter(moved_axes)[..] {
            [_] => true,
            [first, second] => self.axes[first] == second && self.signs[first] == self.signs[second],
            _ => false,
        }
    }
}

/// A group of symmetries. The greatest point of each orbit, by x first, stands for it.
#[derive(Clone, Debug, Default)]
pub struct Symmetries {
    members: Vec<Symmetry>,
    /// Their common part holds the greatest point of each orbit. Only on its faces does it hold others too.
    pub domain: Vec<HalfSpace>,
    /// For each half-space, a symmetry that takes the points beyond it to greater ones.
    raising: Vec<Symmetry>,
    /// The length of each axis whose ends are joined, and 0 for the others.
    periods: Vector,
    /// The least coordinate along each joined axis.
    first: Vector,
}

impl Symmetries {
    /// Those that fix half of `double_centre`, and that `keeps` accepts. These must form a group.
    pub fn new(dimensions: usize, double_centre: Vector, keeps: impl Fn(&Symmetry) -> bool) -> Self {
        let last = std::array::from_fn(|axis| if axis < dimensions { dimensions as i64 - 1 } else { 0 });
        let orders = points([[0; 4], last])
            .map(|axes| std::array::from_fn(|axis| if axis < dimensions { axes[axis] as usize } else { axis }));
        let mut group = Self::default();
        let all_signs = Vec::from_iter(cube(1, dimensions).filter(|&signs| dot(signs, signs) == dimensions as i64));
        for axes in orders.filter(|axes: &[usize; 4]| (0..4).all(|axis| axes.contains(&axis))) {
            for &signs in &all_signs {
                let linear = Symmetry { axes, signs: signs.map(|sign| sign | 1), shift: [0; 4] };
                let double_shift = moved(double_centre, -1, linear.turn(double_centre));
                let symmetry = Symmetry { shift: double_shift.map(|shift| shift / 2), ..linear };
                let first_moved = (0..dimensions).find(|&axis| axes[axis] != axis || signs[axis] < 0);
                let Some(axis) = first_moved else {
                    group.members.push(symmetry);
                    continue;
                };
                if double_shift.iter().all(|shift| shift % 2 == 0) && keeps(&symmetry) {
                    group.members.push(symmetry);
                    let normal = moved(unit(axis, 1), -signs[axis], unit(axes[axis], 1));
                    // Not in lowest terms: a point is on the face only if the two coordinates are equal.
                    let half_space = HalfSpace { normal, rate: 0, offset: (-symmetry.shift[axis]).into() };
                    if !group.domain.contains(&half_space) {
                        group.domain.push(half_space);
                        group.raising.push(symmetry);
                    }
                }
            }
        }
        group
    }

    /// This group on a board with periodic axes, each of which runs from its coordinate in `first`.
    pub fn joined(self, periods: Vector, first: Vector) -> Self {
        Self { periods, first, ..self }
    }

    pub fn order(&self) -> usize {
        self.members.len()
    }

    /// The number of orbits in a box that the group keeps, by Burnside's lemma.
    pub fn orbits_in(&self, [low, high]: Bounds) -> f64 {
        let fixed_points = |symmetry: &Symmetry| {
            let mut points = 1.0;
            for axis in 0..4 {
                // The first coordinate of a cycle of axes settles the others.
                let others = std::iter::successors(Some(symmetry.axes[axis]), |&other| Some(symmetry.axes[other]));
                let cycle = || others.clone().take_while(|&other| other != axis).chain([axis]);
                let side = high[axis] - low[axis] + 1;
                if cycle().all(|other| other >= axis) {
                    let is_turned_over = cycle().map(|other| symmetry.signs[other]).product::<i64>() < 0;
                    points *= if is_turned_over { side % 2 } else { side } as f64;
                }
            }
            points
        };
        self.members.iter().map(fixed_points).sum::<f64>() / self.order() as f64
    }

    /// Whether reflections make up the group, and fold every joined axis. Folding then takes no point farther from any
    /// point of the domain.
    pub fn is_made_of_mirrors(&self) -> bool {
        let mirrors = Vec::from_iter(self.members.iter().filter(|member| member.is_reflection()));
        // The mirrors raise each image of a point that is on none of them to the greatest.
        let greatest = [8, 4, 2, 1];
        let is_raised = |member: &Symmetry| {
            let mut point = member.turn(greatest);
            while let Some(image) = mirrors.iter().map(|mirror| mirror.turn(point)).find(|&image| image > point) {
                point = image;
            }
            point == greatest
        };
        let is_folded = |axis: usize| mirrors.iter().any(|mirror| mirror.turn(unit(axis, 1)) == unit(axis, -1));
        self.members.iter().all(is_raised) && (0..4).all(|axis| self.periods[axis] == 0 || is_folded(axis))
    }

    /// With repeats, if some symmetry fixes the point.
    #[inline]
    pub fn orbit(&self, point: Vector) -> impl Iterator<Item = Vector> + Clone {
        self.members.iter().map(move |symmetry| self.wrap(symmetry.apply(point)))
    }

    /// An image of the point in the domain.
    #[inline]
    pub fn fold(&self, mut point: Vector) -> Vector {
        loop {
            point = self.wrap(point);
            match self.domain.iter().position(|half_space| half_space.value(point) < 0) {
                Some(beyond) => point = self.raising[beyond].apply(point),
                None => return point,
            }
        }
    }

    /// How many points this one stands for: its whole orbit, or none.
    #[inline]
    pub fn weight(&self, point: Vector) -> u32 {
        if self.periods == [0; 4] && self.domain.iter().all(|face| face.value(point) > 0) {
            return self.order() as u32;
        }
        let fixing = self
            .orbit(point)
            .try_fold(0, |fixing, image| (image <= point).then(|| fixing + usize::from(image == point)));
        fixing.map_or(0, |fixing| (self.order() / fixing) as u32)
    }

    #[inline]
    fn wrap(&self, point: Vector) -> Vector {
        if self.periods == [0; 4] {
            return point;
        }
        let wrapped = |axis: usize| (point[axis] - self.first[axis]).checked_rem_euclid(self.periods[axis]);
        std::array::from_fn(|axis| wrapped(axis).map_or(point[axis], |rest| self.first[axis] + rest))
    }
}
