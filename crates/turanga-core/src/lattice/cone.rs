//! How far walks can have gone: the cone over the moves, and a direction in which they all lead.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use num_integer::Integer;

use super::basis::{Basis, Lifted, offset, perpendicular};
use super::half_space::HalfSpace;
use super::vector::{Bounds, Move, Vector, cube, dot, moved, wide_dot};

/// Facets are looked for among at most so many sets of moves. With more, diagonal directions stand in for them.
const MAX_SUBSETS: f64 = 10_000.0;
/// A steeper facet is left out, which only widens the cone.
const MAX_NORMAL: u128 = 1 << 20;
const MAX_LAG: i64 = 4096;

/// The sums of some lifted moves. A turn around a joined axis is a move with lag 0.
#[derive(Debug)]
pub struct Cone {
    /// The lattice on which they lie.
    pub basis: Basis,
    /// Half-spaces through the origin that hold them all.
    pub facets: Vec<HalfSpace>,
}

impl Cone {
    /// A table or a sweep asks for the same few cones again for each board, so the latest are kept.
    pub fn new(generators: Vec<Lifted>, dimensions: usize) -> Arc<Self> {
        const KEPT: usize = 64;
        type Known = HashMap<(Vec<Lifted>, usize), Arc<Cone>>;
        thread_local!(static KNOWN: RefCell<Known> = RefCell::default());
        let new = |(generators, _): &(Vec<Lifted>, usize)| {
            // Only the direction of a turn matters to the facets, and its length may be vast.
            let shortened = |&by: &Lifted| if by[0] == 0 { by.map(i64::signum) } else { by };
            let facets = facets(&Vec::from_iter(generators.iter().map(shortened)), dimensions);
            Arc::new(Self { basis: Basis::new(generators.iter().copied(), dimensions), facets })
        };
        KNOWN.with_borrow_mut(|known| {
            if known.len() > KEPT {
                known.clear();
            }
            known.entry((generators, dimensions)).or_insert_with_key(new).clone()
        })
    }

    /// The facets of the cone that begins with the points of a box.
    pub fn from(&self, starts: Bounds) -> Vec<HalfSpace> {
        self.facets.iter().map(|facet| facet.widened(-facet.least(starts))).collect()
    }
}

fn facets(generators: &[Lifted], dimensions: usize) -> Vec<HalfSpace> {
    let basis = Basis::new(generators.iter().copied(), dimensions).0;
    let (pivots, rows): (Vec<usize>, Vec<Lifted>) = basis.into_iter().unzip();
    let rank = pivots.len().saturating_sub(1);
    let product = |normal: &[i128; 5], generator: &Lifted| -> i128 {
        (0..5).map(|at| normal[at] * i128::from(generator[at])).sum()
    };

    let along = |direction: Vector| {
        let advances =
            generators.iter().filter(|generator| generator[0] > 0).map(|&by| (dot(direction, offset(by)), by[0]));
        let (advance, lag) = advances.max_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1))).unwrap_or((0, 1));
        std::array::from_fn(|at| i128::from(if at == 0 { advance } else { -lag * direction[at - 1] }))
    };
    let is_axis = |direction: &Vector| dot(*direction, *direction) == 1;
    let mut normals = Vec::from_iter(cube(1, dimensions).filter(is_axis).map(along));
    // The moves may span less than the whole space.
    for column in (1..=dimensions).filter(|column| !pivots.contains(column)) {
        normals.push(perpendicular(&rows, &[&pivots[..], &[column]].concat()));
    }
    if (0..rank).map(|taken| (generators.len() as f64 - taken as f64) / (taken + 1) as f64).product::<f64>()
        <= MAX_SUBSETS
    {
        for_each_subset(generators, rank, &mut Vec::new(), &mut |subset| normals.push(perpendicular(subset, &pivots)));
    } else {
        let touches_enough =
            |normal: &[i128; 5]| generators.iter().filter(|by| product(normal, by) == 0).count() >= rank;
        normals.extend(cube(1, dimensions).map(along).filter(touches_enough));
    }

    let half_space = |normal: [i128; 5]| {
        let common = normal.iter().fold(0, |common, entry| entry.gcd(&common)).max(1);
        let [rate, x, y, z, w] = normal.map(|entry| entry / common);
        let is_usable = [x, y, z, w]
            .iter()
            .map(|entry| entry.unsigned_abs())
            .max()
            .is_some_and(|most| (1..=MAX_NORMAL).contains(&most));
        (is_usable && generators.iter().all(|by| product(&[rate, x, y, z, w], by) >= 0)).then(|| HalfSpace {
            normal: [x, y, z, w].map(|entry| entry as i64),
            rate: rate as i64,
            offset: 0,
        })
    };
    let mut cone =
        Vec::from_iter(normals.iter().flat_map(|&normal| [normal, normal.map(|entry| -entry)]).filter_map(half_space));
    cone.sort_unstable();
    cone.dedup();
    cone
}

fn for_each_subset(items: &[Lifted], size: usize, chosen: &mut Vec<Lifted>, visit: &mut impl FnMut(&[Lifted])) {
    if chosen.len() == size {
        return visit(chosen);
    }
    for (index, &item) in items.iter().enumerate() {
        chosen.push(item);
        for_each_subset(&items[index + 1..], size, chosen, visit);
        chosen.pop();
    }
}

/// A direction in which every move leads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Direction {
    normal: Vector,
    /// The common divisor of the moves' advances.
    unit: i64,
}

impl Direction {
    /// How many levels an offset advances, if that is a whole number.
    pub fn levels(self, by: Vector) -> Option<i64> {
        let (levels, rest) = wide_dot(self.normal, by).div_rem(&self.unit.into());
        levels.try_into().ok().filter(|_| rest == 0)
    }
}

/// The direction with the fewest levels in a move, of those that are tried. It lies along no wrapped axis.
pub fn direction(moves: &[Move], periods: Vector, dimensions: usize) -> Option<Direction> {
    let unwrapped =
        |by: Vector| -> Vector { std::array::from_fn(|axis| if periods[axis] == 0 { by[axis] } else { 0 }) };
    let lagging = |direction: Vector| moves.iter().map(|step| unwrapped(step.by)).find(|&by| dot(direction, by) < 1);
    // The perceptron's rule finds a direction if there is one, though it takes long to find a narrow one.
    let by_rule = std::iter::successors(Some([0; 4]), |&direction| Some(moved(direction, 1, lagging(direction)?)));
    let candidates = cube(3, dimensions).map(unwrapped).chain(by_rule.take(20_000).last());
    let with_unit = |normal: Vector| Direction {
        normal,
        unit: moves.iter().fold(0, |unit, step| dot(normal, step.by).gcd(&unit)).max(1),
    };
    let longest = |direction: &Direction| moves.iter().filter_map(|step| direction.levels(step.by)).max();
    let best = candidates.filter(|&normal| lagging(normal).is_none()).map(with_unit).min_by_key(longest);
    best.filter(|best| longest(best) <= Some(MAX_LAG))
}
