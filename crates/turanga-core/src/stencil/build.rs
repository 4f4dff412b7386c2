//! Choosing the cheapest of the stencils that count the same walks.

use super::cones::Cones;
use super::{Goal, Initial, Stencil};
use crate::describe::problem::{Ends, Plane};
use crate::geometry::point::reversed;
use crate::geometry::terrain::Terrain;
use crate::geometry::window::Window;
use crate::text::quantity;
use crate::{Colouring, Facts, Point, Problem, Result, Zone, bail};

/// With these limits, coordinates and steps fit 32 bits on the GPU, and their products fit 64.
const MAX_STEPS: u64 = 1_000_000_000;
const MAX_SIDE: i64 = 1 << 30;

/// Walks from one square or from all, to one square or to any.
#[derive(Clone)]
pub(super) struct Walks<'a> {
    pub terrain: &'a Terrain,
    pub moves: Vec<Point>,
    pub from: Option<Point>,
    pub to: Option<Point>,
    pub steps: u64,
}

impl Walks<'_> {
    /// The cheapest stencil for the counts at every step.
    pub fn counts(&self) -> Result<Stencil> {
        let backward = Self { moves: reversed(&self.moves), from: self.to, to: self.from, ..self.clone() };
        let mut candidates = self.candidates(false)?;
        if self.from != self.to {
            candidates.extend(backward.candidates(false)?);
        }
        Ok(cheapest(candidates))
    }

    fn candidates(&self, whole_field: bool) -> Result<Vec<Stencil>> {
        let window = Window::for_walks(self.terrain, &self.moves, self.from, self.to, self.steps).widened();
        if self.steps > MAX_STEPS {
            bail!(TooLarge, "the stencil runs at most {} steps", quantity(MAX_STEPS as f64));
        }
        if window.columns.length > MAX_SIDE {
            bail!(TooLarge, "the walks spread over {} squares in a line", quantity(window.columns.length as f64));
        }
        let mut candidates = self.in_window(&window, whole_field);
        if let Some(flipped) = window.flipped().filter(|_| candidates.iter().any(|stencil| stencil.fold.order() == 1)) {
            candidates.extend(self.in_window(&flipped, whole_field));
        }
        Ok(candidates)
    }

    /// The fold has to fix the start but not the end. Fixing both folds less, but narrows the cone from the end.
    fn in_window(&self, window: &Window, whole_field: bool) -> Vec<Stencil> {
        let (mut moves, too_long): (Vec<_>, Vec<_>) =
            window.moves(&self.moves).into_iter().partition(|&step| window.fits(step));
        let fitting_moves = moves.len();
        let [start, end] = [self.from, self.to].map(|place| place.and_then(|square| window.locate(square)));
        let (goal, steps) = match self.to {
            _ if whole_field => (Goal::Field, self.steps),
            Some(_) => (Goal::Square(end), self.steps),
            // The count after a step follows from the rim before it.
            None => (Goal::Total { starts: start.map_or(self.terrain.squares(), |_| 1) }, self.steps - 1),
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
        let stencil = |fold| {
            let mut cones = Cones::new(&fold, &moves[..fitting_moves], start, end, steps);
            if matches!(goal, Goal::Total { .. }) && !has_holes {
                cones = cones.toward_walls(window, &moves);
            }
            Stencil {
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
        folds.into_iter().map(stencil).collect()
    }
}

fn cheapest(mut candidates: Vec<Stencil>) -> Stencil {
    // An end out of reach costs nothing, whatever its cones say.
    let cost = |stencil: &Stencil| if stencil.is_zero() { 0.0 } else { stencil.updates() + stencil.region.area(16) };
    let costs: Vec<f64> = if candidates.len() > 1 { candidates.iter().map(cost).collect() } else { Vec::new() };
    let best = (0..costs.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
    candidates.swap_remove(best)
}

impl Stencil {
    /// The stencil whose output is the count on every square after `steps`, whatever the problem's end.
    pub fn for_map(problem: &Problem, steps: u64) -> Result<Self> {
        let Plane { terrain, moves, ends } = Facts(problem).plane()?;
        let from = if let Ends::Between(from, _) = *ends { from } else { None };
        let walks = Walks { terrain, moves: moves.to_vec(), from, to: None, steps };
        Ok(cheapest(walks.candidates(true)?))
    }

    /// Whether the output is known to be all zeros, so that no engine need run.
    pub fn is_zero(&self) -> bool {
        match self.goal {
            Goal::Square(end) => end.and_then(|end| self.source(end)).is_none(),
            Goal::Total { .. } => !self.has_holes && !self.window.has_walls(),
            Goal::Field => false,
        }
    }
}
