//! The rotations and reflections of the lattice that fix a problem.

use super::{HalfSpace, Region, Vector, cube, dot, moved, points, unit, wide_dot};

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
        region.map(preimage) == *region
    }
}

/// A group of symmetries. The greatest point of each orbit, by x first, stands for it.
#[derive(Clone, Debug)]
pub struct Symmetries {
    members: Vec<Symmetry>,
    /// Their common part holds the greatest point of each orbit. Only on its faces does it hold others too.
    pub domain: Vec<HalfSpace>,
    /// For each half-space, a symmetry that takes the points beyond it to greater ones.
    raising: Vec<Symmetry>,
}

impl Symmetries {
    /// Those that fix half of `double_centre`, and that `keeps` accepts. These must form a group.
    pub fn new(dimensions: usize, double_centre: Vector, keeps: impl Fn(&Symmetry) -> bool) -> Self {
        let last = std::array::from_fn(|axis| if axis < dimensions { dimensions as i64 - 1 } else { 0 });
        let orders = points([[0; 4], last])
            .map(|axes| std::array::from_fn(|axis| if axis < dimensions { axes[axis] as usize } else { axis }));
        let mut group = Self { members: Vec::new(), domain: Vec::new(), raising: Vec::new() };
        let all_signs = Vec::from_iter(cube(1, dimensions).filter(|&signs| dot(signs, signs) == dimensions as i64));
        for axes in orders.filter(|axes: &[usize; 4]| (0..4).all(|axis| axes.contains(&axis))) {
            for &signs in &all_signs {
                let linear = Symmetry { axes, signs, shift: [0; 4] };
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

    pub fn order(&self) -> usize {
        self.members.len()
    }

    /// With repeats, if some symmetry fixes the point.
    pub fn orbit(&self, point: Vector) -> impl Iterator<Item = Vector> + Clone {
        self.members.iter().map(move |symmetry| symmetry.apply(point))
    }

    /// An image of the point in the domain.
    #[inline]
    pub fn fold(&self, mut point: Vector) -> Vector {
        while let Some(beyond) = self.domain.iter().position(|half_space| half_space.value(point, 0) < 0) {
            point = self.raising[beyond].apply(point);
        }
        point
    }

    /// How many points this one stands for: its whole orbit, or none.
    pub fn weight(&self, point: Vector) -> u32 {
        let fixing = self
            .orbit(point)
            .try_fold(0, |fixing, image| (image <= point).then(|| fixing + usize::from(image == point)));
        fixing.map_or(0, |fixing| (self.order() / fixing) as u32)
    }
}
