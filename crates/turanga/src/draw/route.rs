//! What the pictures of tours and of verses draw on the board: a tour, or a path that fails to be one.

use std::collections::HashMap;

use turanga_core::bail;
use turanga_draw::Grid;
use turanga_draw::tour::{Label, Mark};
use turanga_tour::Attempt;

use crate::Result;
use crate::tour::{NoTour, Place, Tour};

#[derive(Clone, Copy, Debug)]
pub enum Route<'a> {
    Tour(&'a Tour),
    Faulty { attempt: &'a Attempt, named: &'a [Place] },
}

impl<'a> Route<'a> {
    pub fn faulty(answer: &'a NoTour) -> Result<Self> {
        let Some((attempt, named)) = Attempt::of(answer) else {
            bail!(InvalidInput, "a search that finds no tour has no path to draw; give the answer of a check");
        };
        Ok(Self::Faulty { attempt, named })
    }

    pub fn size(self) -> (usize, usize) {
        match self {
            Self::Tour(tour) => tour.size(),
            Self::Faulty { attempt, .. } => attempt.board.size(),
        }
    }

    pub fn is_closed(self) -> bool {
        matches!(self, Self::Tour(tour) if tour.is_closed())
    }

    pub fn path(self) -> Vec<Place> {
        match self {
            Self::Tour(tour) => tour.path().collect(),
            Self::Faulty { attempt, .. } => attempt.visits.iter().map(|visit| visit.place).collect(),
        }
    }

    /// The indices in the path at which an illegal move arrives.
    pub fn illegal_moves(self) -> Vec<usize> {
        let Self::Faulty { attempt, .. } = self else { return Vec::new() };
        (0..attempt.visits.len()).filter(|&index| !attempt.visits[index].is_legal).collect()
    }

    /// Each square's visit numbers, as `write` spells them, and its mark. `text` gives what else it shows.
    pub fn labels(self, write: impl Fn(usize) -> String, text: impl Fn(Place) -> String) -> Grid<Option<Label>> {
        let (rows, columns) = self.size();
        let label = |place, number, mark| Label { number, text: text(place), mark };
        match self {
            Self::Tour(tour) => Grid::from_fn(rows, columns, |row, column| {
                Some(label((row, column), write(tour.number(row, column)?), None))
            }),
            Self::Faulty { attempt, named } => {
                let mut numbers: HashMap<Place, Vec<String>> = HashMap::new();
                for visit in &attempt.visits {
                    numbers.entry(visit.place).or_default().push(write(visit.number));
                }
                Grid::from_fn(rows, columns, |row, column| {
                    let place = (row, column);
                    attempt.board.contains(place).then(|| match numbers.get(&place) {
                        Some(numbers) => label(place, numbers.join(","), named.contains(&place).then_some(Mark::Wrong)),
                        None => label(place, String::new(), Some(Mark::Unvisited)),
                    })
                })
            }
        }
    }
}

/// The reason, with a capital letter.
pub fn describe(answer: &NoTour) -> String {
    let mut reason = answer.to_string();
    if let Some(first) = reason.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    reason
}
