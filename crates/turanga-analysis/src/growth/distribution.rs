//! Where a long walk ends.

use std::ops::Range;

use turanga_core::search::Reached;
use turanga_core::{End, Facts, Problem, Result, Start, Task, bail, find_classes};

use super::bounds::Growth;
use super::inverse;
use super::rate::{graph_of, growth, perron};
use super::wide::Wide;
use crate::envelope::{Envelope, Reals};
use crate::graph::Graph;
use crate::refusals::check_bounded;
use crate::squares::Squares;

const WORK: &str = "the limiting distribution";
/// How far the shift is above the growth rate, in proportion. Each solve shrinks the other eigenvectors by as much.
const MARGIN: f64 = 1e-11;
const SOLVES: usize = 4;

/// The share of all long walks that ends on each square: the quasi-stationary distribution.
///
/// A piece that alternates between colours is on only one colour at each step, but the shares of both colours are
/// given. The shares are in floating point, accurate to about six digits of the largest. Unlike the growth rate, they
/// are not proven.
#[derive(Clone, Debug)]
pub struct Distribution {
    growth: Growth,
    squares: Squares,
    shares: Vec<f64>,
}

impl Distribution {
    /// The growth rate of the walks.
    pub fn growth(&self) -> Growth {
        self.growth
    }

    /// The range of coordinates along each axis.
    pub fn ranges(&self) -> &[Range<i64>] {
        self.squares.ranges()
    }

    /// A square's share, or `None` for a hole or a place off the board.
    pub fn at(&self, square: &[i64]) -> Option<f64> {
        self.squares.place(square).map(|place| self.shares[place])
    }
}

/// The problem's end must be free.
pub fn distribution(task: &Task, problem: &Problem) -> Result<Distribution> {
    if *problem.end() != End::Any || problem.is_cumulative() {
        bail!(
            InvalidInput(End),
            "{WORK} is over all the squares on which a walk may end; drop the end or `cumulative`"
        );
    }
    check_bounded(problem, WORK)?;
    let squares = Squares::new(problem, WORK)?;
    task.check_memory(WORK, 48.0 * squares.len() as f64)?;
    let task = &task.beside(32.0 * squares.len() as f64);
    let reached = squares.reached(task)?;
    // From one square, moves that can be taken back keep to one component.
    let is_symmetric = Facts(problem).model().is_reversible() && problem.start() != Start::All;
    let (growth, values) = if is_symmetric {
        by_classes(task, problem, &squares, &reached)?
    } else {
        by_squares(task, problem, &squares, &reached)?
    };
    if growth.upper() == 0.0 {
        bail!(InvalidInput, "every walk comes to a stop, so there is no limiting distribution");
    }
    let total = values.iter().copied().fold(Wide::ZERO, Wide::plus);
    if total.is_zero() {
        bail!(GaveUp, "{WORK} is past the range of floating point");
    }
    Ok(Distribution { growth, shares: values.into_iter().map(|value| value.over(total)).collect(), squares })
}

/// The matrix is symmetric, so its eigenvector is the same on both sides, and the same all over a class.
fn by_classes(task: &Task, problem: &Problem, squares: &Squares, reached: &Reached) -> Result<(Growth, Vec<Wide>)> {
    let classes = find_classes(&task.part(0.0..0.1), problem)?;
    let (growth, vector) = perron(&task.part(0.1..1.0), graph_of(task, &classes)?, |class| classes.sizes()[class])?;
    let mut values = vec![Wide::ZERO; squares.len()];
    for (square, class) in classes.squares() {
        if let Some(place) = squares.place(square.as_slice()).filter(|&place| reached.contains(place)) {
            values[place] = vector[class];
        }
    }
    Ok((growth, values))
}

/// The generating function of the walks to each square, just inside its radius of convergence.
fn by_squares(task: &Task, problem: &Problem, squares: &Squares, reached: &Reached) -> Result<(Growth, Vec<Wide>)> {
    let (growth, mut values) = (growth(task, problem)?, vec![Wide::ZERO; squares.len()]);
    if growth.upper() == 0.0 {
        return Ok((growth, values));
    }
    let (points, moves) = (squares.len() as f64, Facts(problem).model().moves.len() as f64);
    task.check_memory(WORK, 3.0 * Graph::bytes(points, points * moves))?;
    let is_reached = |place: usize| reached.contains(place);
    let forward = Graph::new((0..squares.len()).map(|place| squares.moves(place).filter(move |_| is_reached(place))));
    let backward = forward.reversed();
    let order = Vec::from_iter(forward.banded_order(task, &backward)?.into_iter().filter(|&place| is_reached(place)));
    let graph = backward.restricted(&order, &mut Vec::new());
    drop((forward, backward));

    let envelope = Envelope::new(&graph);
    let (seconds, bytes) = inverse::cost(&envelope);
    task.check(WORK, seconds / 8.0, bytes)?;
    if let Some(factors) = envelope.factor(task, Reals, &graph, |_| growth.upper() * (1.0 + MARGIN))? {
        let at_start = |&place: &usize| if reached.distances[place] == Some(0) { Wide::ONE } else { Wide::ZERO };
        let mut vector = Vec::from_iter(order.iter().map(at_start));
        (0..SOLVES).try_for_each(|_| inverse::solve(task, &factors, &mut vector))?;
        order.iter().zip(vector).for_each(|(&place, value)| values[place] = value);
    }
    Ok((growth, values))
}
