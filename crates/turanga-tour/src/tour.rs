//! A path that is known to be a tour.

use std::fmt;

use turanga_core::{Board, FiniteBoard, Piece, Place, Point, Result, Square, bail};

use crate::{Attempt, NoTour, Numerals, Visit};

/// The most cells that the board of a [`Tour`] may have, holes included.
pub(crate) const MAX_CELLS: usize = 100_000_000;

/// A tour, or the reason why there is none. A question that cannot be answered gives an error instead.
pub type Answer = std::result::Result<Tour, NoTour>;

/// A piece's path that visits every square of a board exactly once. A tour displays as its grid of visit numbers.
///
/// ```
/// # use turanga_tour::Tour;
/// let tour = Tour::named("rudrata").unwrap();
/// assert_eq!((tour.size(), tour.path().len()), ((4, 8), 32));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tour {
    columns: usize,
    /// Indices of cells in reading order.
    path: Vec<u32>,
    /// The visit number of each cell, from 1. A hole has 0.
    numbers: Vec<u32>,
    piece: Piece,
    is_closed: bool,
}

impl Tour {
    /// Checks whether `path` is a knight's tour of a board of `rows` x `columns` squares. The answer is the tour, or
    /// the path's fault.
    pub fn from_path(rows: usize, columns: usize, path: impl IntoIterator<Item = Place>) -> Result<Answer> {
        let rules = Rules::new((rows, columns), &Piece::KNIGHT)?;
        // One more square than the board has is sure to show a fault, even in an endless path.
        let path = Vec::from_iter(path.into_iter().take(rows * columns + 1));
        let answer = rules.check(path.iter().copied(), |_| false);
        Ok(answer.map_err(|fault| fault.with_attempt(rules.attempt((1..).zip(path), |_| false))))
    }

    /// The numbers of rows and columns of the board, holes included.
    pub fn size(&self) -> (usize, usize) {
        (self.numbers.len() / self.columns, self.columns)
    }

    /// The squares in the order of their visits.
    pub fn path(&self) -> impl ExactSizeIterator<Item = Place> + DoubleEndedIterator + Clone {
        self.path.iter().map(|&cell| (cell as usize / self.columns, cell as usize % self.columns))
    }

    /// The visit number of a square, from 1, or `None` in a hole or off the board.
    pub fn number(&self, row: usize, column: usize) -> Option<usize> {
        let number = *self.numbers.chunks(self.columns).nth(row)?.get(column)?;
        (number > 0).then_some(number as usize)
    }

    /// Whether one more move leads back to the first square. A cycle has at least three squares.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The grid of visit numbers, right-aligned, with `#` for a hole and a line feed after each row.
    pub fn grid(&self, numerals: Numerals) -> impl fmt::Display {
        Grid { tour: self, numerals }
    }

    /// The board that the tour covers.
    pub fn board(&self) -> Board {
        FiniteBoard::with_holes(self.size(), |(row, column)| self.number(row, column).is_none()).to_board()
    }

    /// Checks whether this path is also a tour of another piece.
    pub fn with_piece(&self, piece: &Piece) -> Result<Answer> {
        let rules = Rules::new(self.size(), piece)?;
        let is_hole = |(row, column)| self.number(row, column).is_none();
        let answer = rules.check(self.path(), is_hole);
        Ok(answer.map_err(|fault| fault.with_attempt(rules.attempt((1..).zip(self.path()), is_hole))))
    }

    pub(crate) fn reversed(mut self) -> Self {
        self.path.reverse();
        (1..).zip(&self.path).for_each(|(number, &cell)| self.numbers[cell as usize] = number);
        self
    }

    pub(crate) fn piece(&self) -> &Piece {
        &self.piece
    }
}

impl fmt::Display for Tour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid(Numerals::Arabic).fmt(f)
    }
}

struct Grid<'a> {
    tour: &'a Tour,
    numerals: Numerals,
}

impl fmt::Display for Grid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.numerals.widest(self.tour.path.len());
        let (mut line, mut numeral) = (String::new(), String::new());
        for row in self.tour.numbers.chunks(self.tour.columns) {
            line.clear();
            for &number in row {
                numeral.clear();
                match number {
                    0 => numeral.push('#'),
                    _ => self.numerals.append(number as usize, &mut numeral),
                }
                line.extend(std::iter::repeat_n(' ', 1 + width - numeral.chars().count()));
                line.push_str(&numeral);
            }
            line.push('\n');
            f.write_str(&line[1..])?;
        }
        Ok(())
    }
}

/// How a fault names a square.
#[derive(Clone, Copy)]
pub(crate) enum Notation {
    /// By row and column, which count from this.
    Numbers { origin: usize },
    /// By file and rank. The top row has this rank.
    Chess { top: u32 },
}

/// A rectangle and a piece: what a path is checked against.
pub struct Rules {
    size: (usize, usize),
    piece: Piece,
    moves: Vec<Point>,
    notation: Notation,
}

impl Rules {
    /// For a board of these rows and columns.
    pub fn new((rows, columns): (usize, usize), piece: &Piece) -> Result<Self> {
        if rows.saturating_mul(columns) > MAX_CELLS {
            bail!(TooLarge, "a {rows}x{columns} board is too large for a tour; the limit is {MAX_CELLS} squares");
        }
        if rows == 0 || columns == 0 {
            bail!(InvalidInput, "a {rows}x{columns} board has no squares; each side must be at least 1");
        }
        let size = (rows, columns);
        let moves = FiniteBoard::rectangle(size).moves(piece)?;
        Ok(Self { size, piece: piece.clone(), moves, notation: Notation::Numbers { origin: 0 } })
    }

    pub(crate) fn with_notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    pub(crate) fn name(&self, (row, column): Place) -> String {
        match self.notation {
            Notation::Numbers { origin } => format!("{},{}", row + origin, column + origin),
            Notation::Chess { top } => Square::Chess(column as u32 + 1, top - row as u32).to_string(),
        }
    }

    /// The tour along `path`, which must not enter a hole, or its first fault.
    pub fn check(&self, path: impl IntoIterator<Item = Place>, is_hole: impl Fn(Place) -> bool) -> Answer {
        let (rows, columns) = self.size;
        let (mut cells, mut numbers) = (Vec::with_capacity(rows * columns), vec![0; rows * columns]);
        let mut ends = None;
        for (step, place @ (row, column)) in (1..).zip(path) {
            if row >= rows || column >= columns {
                return Err(NoTour::new(format!("step {step}, at {row},{column}, is off the {rows}x{columns} board")));
            }
            let cell = row * columns + column;
            if let earlier @ 1.. = std::mem::replace(&mut numbers[cell], step) {
                let reason = format!("step {step} repeats the square {} of step {earlier}", self.name(place));
                return Err(NoTour::at([place], reason));
            }
            let (first, last) = ends.unwrap_or((place, place));
            if step > 1 {
                self.check_move(step as usize, last, place)?;
            }
            ends = Some((first, place));
            cells.push(cell as u32);
        }
        let unvisited = (0..numbers.len()).filter(|&cell| numbers[cell] == 0);
        if let Some(place) = unvisited.map(|cell| (cell / columns, cell % columns)).find(|&at| !is_hole(at)) {
            let name = self.name(place);
            return Err(NoTour::new(format!("the square {name} of the {rows}x{columns} board is never visited")));
        }
        let is_closed = cells.len() > 2 && ends.is_some_and(|(first, last)| self.allows(last, first));
        Ok(Tour { columns, path: cells, numbers, piece: self.piece.clone(), is_closed })
    }

    /// Checks the move that arrives at the visit numbered `step`.
    pub(crate) fn check_move(&self, step: usize, from: Place, to: Place) -> std::result::Result<(), NoTour> {
        if self.allows(from, to) {
            return Ok(());
        }
        let ends = [from, to];
        let [from, to] = ends.map(|place| self.name(place));
        let reason = format!("step {} at {from} to step {step} at {to} is not a move of the {}", step - 1, self.piece);
        Err(NoTour::at(ends, reason))
    }

    /// A faulty path of numbered squares, as far as it stays on the board.
    pub(crate) fn attempt(
        &self,
        path: impl IntoIterator<Item = (usize, Place)>,
        is_hole: impl Fn(Place) -> bool,
    ) -> Attempt {
        let (rows, columns) = self.size;
        let mut visits: Vec<Visit> = Vec::new();
        for (number, place) in path.into_iter().take_while(|&(_, (row, column))| row < rows && column < columns) {
            let is_legal = visits.last().is_none_or(|last| self.allows(last.place, place));
            visits.push(Visit { number, place, is_legal });
        }
        Attempt { board: FiniteBoard::with_holes(self.size, is_hole), visits }
    }

    pub(crate) fn allows(&self, from: Place, to: Place) -> bool {
        self.moves.binary_search(&(point(to) - point(from))).is_ok()
    }
}

pub(crate) fn point((row, column): Place) -> Point {
    Point::new(row as i64, column as i64)
}
