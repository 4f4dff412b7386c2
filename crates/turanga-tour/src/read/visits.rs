//! The numbers of a grid in their order, and how far they are from a tour.

use turanga_core::{Remedy, Result, error};

use super::lines::Item;
use super::{Reading, is_near};
use crate::{Answer, Attempt, NoTour, Place, Rules};

/// A line of this many cells may be several rows run together.
const MIN_JOINED_CELLS: usize = 6;

pub struct Visits {
    pub size: (usize, usize),
    rules: Rules,
    /// Each number with its cell, in ascending order.
    pub order: Vec<(u32, u32)>,
    /// How many of the numbers that the squares should have are not there.
    pub missing: usize,
    pub illegal_moves: usize,
    /// The cells with no number that do not have the symbol which the user named for a hole.
    unvisited: Vec<u32>,
    /// The 0 or -1 in most cells, if the user has not said that it marks holes.
    filler: Option<i8>,
}

impl Visits {
    pub fn new(items: &[Item], size: (usize, usize), reading: Reading) -> Result<Self> {
        let numbered = |(&item, cell)| if let Item::Number(number) = item { Some((number, cell)) } else { None };
        let rules = Rules::new(size, reading.piece)?;
        let mut visits = Self {
            size,
            rules,
            order: items.iter().zip(0..).filter_map(numbered).collect(),
            missing: 0,
            illegal_moves: 0,
            unvisited: Vec::new(),
            filler: None,
        };
        visits.order.sort_unstable();
        // Where nothing else marks a hole, 0 does, unless it stands alone and begins the tour.
        let zeros = visits.order.partition_point(|&(number, _)| number == 0);
        let begins = zeros == 1 && visits.order.get(..2).is_none_or(|pair| visits.is_move(pair));
        let has_marks = items.iter().any(|item| !matches!(item, Item::Number(_) | Item::NamedHole));
        if (!has_marks || reading.hole.is_some()) && !begins {
            visits.order.drain(..zeros);
        }
        let is_unnumbered = |item: Item| match item {
            Item::Number(number) => number == 0 && !begins,
            _ => item != Item::NamedHole,
        };
        if reading.hole.is_some() {
            visits.unvisited = (0..items.len() as u32).filter(|&cell| is_unnumbered(items[cell as usize])).collect();
        } else {
            let fills =
                |mark| is_unnumbered(mark) && 2 * items.iter().filter(|&&item| item == mark).count() > items.len();
            let fillers = [(0, Item::Number(0)), (-1, Item::MinusOne)];
            visits.filler = fillers.into_iter().find(|&(_, mark)| fills(mark)).map(|(filler, _)| filler);
        }
        let expected = visits.origin()..visits.origin() + visits.order.len();
        let present = visits.order.chunk_by(|a, b| a.0 == b.0).filter(|same| expected.contains(&(same[0].0 as usize)));
        visits.missing = expected.len() - present.count();
        visits.illegal_moves = visits.order.windows(2).filter(|pair| !visits.is_move(pair)).count();
        Ok(visits)
    }

    fn origin(&self) -> usize {
        self.order.first().map_or(1, |&(number, _)| number.min(1) as usize)
    }

    fn place(&self, cell: u32) -> Place {
        (cell as usize / self.size.1, cell as usize % self.size.1)
    }

    fn is_move(&self, pair: &[(u32, u32)]) -> bool {
        self.rules.allows(self.place(pair[0].1), self.place(pair[1].1))
    }

    pub fn faults(&self) -> (usize, usize) {
        (self.missing, self.illegal_moves + self.unvisited.len())
    }

    pub fn is_tour(&self) -> bool {
        self.faults() == (0, 0) && !self.order.is_empty()
    }

    pub fn is_understood(&self) -> bool {
        let has_shape =
            self.size.0.min(self.size.1) > 1 || self.missing == 0 && self.size.0 * self.size.1 < MIN_JOINED_CELLS;
        has_shape && self.order.len() > 2 && is_near(self.missing, self.order.len())
    }

    /// An error if the grid is as likely an unfinished tour as one with many holes.
    pub fn verdict(&self) -> Result<Answer> {
        if let Some(filler) = self.filler {
            let cause = error!(
                InvalidInput,
                "most of the cells are {filler}, which may mark holes or squares that were never visited; if they \
                 are squares, name `#` as the symbol for a hole"
            );
            return Err(cause.with_remedies([Remedy::GridHole]));
        }
        Ok(self.answer().map_err(|fault| fault.with_attempt(self.attempt())))
    }

    fn attempt(&self) -> Attempt {
        let (rows, columns) = self.size;
        let mut is_square = vec![false; rows * columns];
        for &cell in self.order.iter().map(|(_, cell)| cell).chain(&self.unvisited) {
            is_square[cell as usize] = true;
        }
        let path = self.order.iter().map(|&(number, cell)| (number as usize, self.place(cell)));
        self.rules.attempt(path, |(row, column)| !is_square[row * columns + column])
    }

    /// The tour, or the first gap, repeat or illegal move on the way.
    fn answer(&self) -> Answer {
        for (index, &(number, cell)) in self.order.iter().enumerate().filter(|_| !self.is_tour()) {
            let (expected, place @ (row, column)) = (self.origin() + index, self.place(cell));
            if number as usize > expected {
                let beside = &self.order[index.saturating_sub(1)..=index];
                let beside = Vec::from_iter(beside.iter().map(|&(_, cell)| self.place(cell)));
                return Err(NoTour::at(beside, format!("there is a gap: no square has the number {expected}")));
            }
            if let Some(&(_, other)) = self.order.get(index + 1).filter(|&&(next, _)| next == number) {
                let other = self.place(other);
                let reason = format!("{number} is repeated, at {row},{column} and at {},{}", other.0, other.1);
                return Err(NoTour::at([place, other], reason));
            }
            if index > 0 {
                self.rules.check_move(expected, self.place(self.order[index - 1].1), place)?;
            }
        }
        let is_hole = |place| self.unvisited.first().is_none_or(|&cell| self.place(cell) != place);
        self.rules.check(self.order.iter().map(|&(_, cell)| self.place(cell)), is_hole)
    }
}
