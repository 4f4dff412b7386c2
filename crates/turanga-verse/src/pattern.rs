//! For composers: which squares must hold the same syllable.

use turanga_tour::Tour;

use crate::squares::Squares;

/// The groups of squares that must hold the same syllable for a verse to spell itself along a tour or a figure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    squares: Squares,
    groups: Vec<usize>,
}

impl Pattern {
    /// The pattern of a verse that spells itself along `tour`.
    pub fn of(tour: &Tour) -> Self {
        let squares = Squares::under(tour);
        let order = squares.order(tour).expect("a tour visits its own squares");
        Self::new(squares, &[order])
    }

    /// Each order lists every square once.
    pub(crate) fn new(squares: Squares, orders: &[Vec<usize>]) -> Self {
        let (mut groups, mut count) = (vec![None; squares.len()], 0);
        for first in 0..squares.len() {
            if groups[first].is_some() {
                continue;
            }
            let mut pending = vec![first];
            while let Some(square) = pending.pop() {
                if groups[square].replace(count).is_none() {
                    pending.extend(orders.iter().map(|order| order[square]));
                }
            }
            count += 1;
        }
        Self { squares, groups: groups.into_iter().flatten().collect() }
    }

    /// The rows and columns of the board.
    pub fn size(&self) -> (usize, usize) {
        self.squares.size()
    }

    /// The number of groups, which is how many syllables the composer is free to choose.
    pub fn groups(&self) -> usize {
        self.groups.iter().max().map_or(0, |last| last + 1)
    }

    /// The group of a square, from 0 in order of first appearance, or `None` in a hole or off the board.
    pub fn group(&self, row: usize, column: usize) -> Option<usize> {
        self.squares.index((row, column)).map(|square| self.groups[square])
    }
}
