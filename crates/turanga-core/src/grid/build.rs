//! Choosing the cheapest of the grids that count the same walks.

use std::sync::Arc;

use super::colouring::Colouring;
use super::cones::Cones;
use super::fold::Fold;
use super::rule::{Goal, Grid, Initial};
use super::window::Window;
use super::zone::Zone;
use crate::Point;
use crate::lattice::Move;
use crate::model::{Model, Target};

/// With this limit, coordinates fit 32 bits on the GPU, and their products with steps fit 64.
const MAX_SIDE: i64 = 1 << 30;

/// What a grid is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Counts,
    /// The counts, with states that have the squares far from every wall too.
    CountsOfAllSquares,
    Field,
}

/// Walks from one square or from all, to one square or to any.
pub struct Walks<'a> {
    model: &'a Arc<Model>,
    moves: Vec<Point>,
    from: Option<Point>,
    to: Option<Point>,
    steps: u64,
}

impl<'a> Walks<'a> {
    /// A move is listed as often as its weight says. There is at least one step.
    pub fn new(model: &'a Arc<Model>, moves: &[Move], steps: u64) -> Self {
        let moves = moves.iter().flat_map(|step| std::iter::repeat_n(step.by.into(), step.weight as usize)).collect();
        let to = if let Target::Squares(ends) = &model.target { Some(ends[0].into()) } else { None };
        Self { model, moves, from: model.start.map(Point::from), to, steps }
    }

    /// The grids with each fold that is worth a look. There are none if the walks spread too far.
    pub fn candidates(&self, reading: Reading) -> Vec<Grid> {
        let window = Window::for_walks(self.model, &self.moves, self.from, self.to, self.steps).widened();
        if window.columns.length > MAX_SIDE {
            return Vec::new();
        }
        let mut candidates = self.in_window(&window, reading);
        if let Some(flipped) = window.flipped().filter(|_| candidates.iter().any(|grid| grid.fold.order() == 1)) {
            candidates.extend(self.in_window(&flipped, reading));
        }
        candidates
    }

    /// The fold has to fix the start but not the end. Fixing both folds less, but narrows the cone from the end.
    fn in_window(&self, window: &Window, reading: Reading) -> Vec<Grid> {
        let (mut moves, too_long): (Vec<_>, Vec<_>) =
            window.moves(&self.moves).into_iter().partition(|&step| window.fits(step));
        let fitting_moves = moves.len();
        let [start, end] = [self.from, self.to].map(|place| place.and_then(|square| window.locate(square)));
        let (goal, steps) = match self.to {
            _ if reading == Reading::Field => (Goal::Field, self.steps),
            Some(_) => (Goal::Square(end), self.steps),
            // The count after a step follows from the rim before it.
            None => (Goal::Total { starts: start.map_or(self.model.squares(), |_| 1) }, self.steps - 1),
        };
        let colouring = start.map_or(Colouring::NONE, |start| window.colouring(start, &moves));
        let has_holes = window.has_holes();
        moves.extend(too_long);

        // Every move takes part in the symmetry, since the rim counts even those that never fit.
        let sorted = window.moves(&self.moves);
        let mut folds = vec![window.symmetries(&sorted, start.as_slice())];
        if let Some(end) = end.filter(|&end| folds[0].orbit_size(end) > 1) {
            folds.push(window.symmetries(&sorted, &Vec::from_iter(start.into_iter().chain([end]))));
        }
        let grid = |fold| {
            let mut cones = Cones::new(&fold, &moves[..fitting_moves], start, end, steps);
            if matches!(goal, Goal::Total { .. }) && !has_holes && reading == Reading::Counts {
                cones = cones.toward_walls(window, &moves);
            }
            Grid {
                window: window.clone(),
                fold,
                moves: moves.clone(),
                fitting_moves,
                colouring,
                region: Zone::new(cones.envelope()),
                cones,
                has_holes,
                initial: start.map_or(Initial::Everywhere, Initial::Square),
                goal,
                steps,
                shifts: Vec::new(),
                is_continued: false,
            }
        };
        folds.into_iter().map(grid).collect()
    }
}

/// The place of the first of the cheapest.
pub fn cheapest(candidates: &[Grid]) -> Option<usize> {
    // An end out of reach costs nothing, whatever its cones say.
    let cost = |grid: &Grid| if grid.is_zero() { 0.0 } else { grid.updates() + grid.region.area(16) };
    candidates.iter().map(cost).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
}

/// The mirrors of a whole bounded board and its moves.
pub fn mirrors(model: &Arc<Model>) -> Fold {
    let window = Window::whole(model);
    window.symmetries(&window.moves(&Vec::from_iter(model.moves.iter().map(|step| step.by.into()))), &[])
}
