//! A stencil as a grid, and the grid's values as the stencil's.

use super::build::{Reading, Walks, cheapest};
use super::rule::{Grid, Output};
use crate::lattice::Move;
use crate::model::Target;
use crate::stencil::{Goal, Modulo, Ring, Stencil};
use crate::{Point, Result};

/// Moves with weights are repeated, if that makes no more than so many.
const MOST_REPEATED_MOVES: u64 = 48;

/// A stencil, with the grid that takes the same steps.
#[derive(Clone, Debug)]
pub struct Lowered<'a> {
    stencil: &'a Stencil,
    /// What the kernels run.
    pub grid: Grid,
}

impl<'a> Lowered<'a> {
    /// `None` unless the stencil is on a plane rectangle or mask, with one end or any, no projection and light moves.
    pub fn new(stencil: &'a Stencil) -> Option<Self> {
        let (model, face) = (stencil.model(), &stencil.faces()[0]);
        let is_plain = model.dimensions == 2
            && model.condition.is_everywhere()
            && !(model.slides() || model.is_any_length() || model.must_pass.contains(&true))
            && face.total_weight() <= MOST_REPEATED_MOVES.max(face.terms.len() as u64);
        let reading = match (stencil.goal(), &model.target) {
            _ if !is_plain || stencil.steps() == 0 => return None,
            (Goal::Field, Target::Anywhere) => Reading::Field,
            (Goal::Exits, _) => Reading::Counts,
            (Goal::Points(_), Target::Squares(ends)) if ends.len() == 1 => Reading::Counts,
            (Goal::Within(_), Target::Anywhere) => Reading::CountsOfAllSquares,
            _ => return None,
        };
        let moves = Vec::from_iter(face.terms.iter().map(|term| Move { by: term.by, weight: term.weight }));
        let mut candidates = Walks::new(model, &moves, stencil.horizon()).candidates(reading);
        let whole = Grid { shifts: stencil.shifts().into(), ..candidates.swap_remove(cheapest(&candidates)?) };
        // A grid reads the walks that are about to leave, so it needs no last step.
        let segment = whole.segment(stencil.first()..stencil.last().min(whole.steps));
        Some(Self { stencil, grid: Grid { is_continued: stencil.gives_state(), ..segment } })
    }

    /// For each of the stencil's first states, the values on the grid's initial squares.
    pub fn states(&self, states: &[Vec<u64>]) -> Result<Vec<Vec<u64>>> {
        if states.is_empty() {
            return Ok(Vec::new());
        }
        let held = self.stencil.held(self.stencil.first())?.remove(0);
        let locate = |square: Point| {
            let is_square = !self.grid.is_hole(square);
            is_square.then(|| self.stencil.locate(&held, self.grid.window.to_board(square).into()))?
        };
        let places = Vec::from_iter(self.grid.initial_squares().map(locate));
        Ok(states.iter().map(|state| picked(state, &places)).collect())
    }

    /// The stencil's output for each modulus, from the grid's. `states` are those that the stencil began with.
    pub fn outputs(&self, outputs: Vec<Vec<u64>>, moduli: &[u64], states: &[Vec<u64>]) -> Result<Vec<Vec<u64>>> {
        let (stencil, grid) = (self.stencil, &self.grid);
        let places = if stencil.gives_state() { self.places_in_field()? } else { Vec::new() };
        let has_totals = matches!(stencil.goal(), Goal::Within(_));
        let weights = if has_totals && !states.is_empty() { stencil.weights(stencil.first())? } else { Vec::new() };
        let output = |(index, mut sums): (usize, Vec<u64>)| {
            let ring = Modulo(moduli[index]);
            let field = sums.split_off(if grid.output() == Output::Field { 0 } else { grid.steps as usize + 1 });
            if matches!(stencil.goal(), Goal::Points(_)) {
                sums.remove(0);
            }
            sums.truncate(stencil.read_out_len());
            if has_totals {
                let weighted = |state: &Vec<u64>| {
                    state
                        .iter()
                        .zip(&weights)
                        .fold(0, |sum, (value, &weight)| ring.add_times(sum, weight.into(), value))
                };
                let total = states.get(index).map_or_else(|| stencil.first_values(ring)[0], weighted);
                sums = self.totals(ring, total, sums);
            }
            sums.extend(picked(&field, &places));
            sums
        };
        Ok(outputs.into_iter().enumerate().map(output).collect())
    }

    /// The walks on the board after each step, from those before the first and those that leave.
    fn totals(&self, ring: Modulo, first: u64, exits: Vec<u64>) -> Vec<u64> {
        let (weight, mut last_two) = (self.grid.moves.len() as i64, [0, first]);
        let total = |(exits, step): (u64, u64)| {
            let next = ring.add_times(ring.add_times(0, -1, &exits), weight, &last_two[1]);
            last_two = [last_two[1], ring.add_times(next, -i64::from(self.grid.shift(step)), &last_two[0])];
            last_two[1]
        };
        exits.into_iter().zip(1..).map(total).collect()
    }

    /// For each square of the stencil's last state, its place among those of the grid's field.
    fn places_in_field(&self) -> Result<Vec<Option<usize>>> {
        let field = Vec::from_iter(self.grid.field_squares());
        let place = |square: Point| field.binary_search(&self.grid.source(self.grid.window.locate(square)?)?).ok();
        let stretches = self.stencil.stretches(self.stencil.last())?;
        Ok(stretches.iter().flat_map(|stretch| stretch.squares()).map(|square| place(square.into())).collect())
    }
}

fn picked(values: &[u64], places: &[Option<usize>]) -> Vec<u64> {
    places.iter().map(|place| place.map_or(0, |place| values[place])).collect()
}
