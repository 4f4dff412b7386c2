//! Branch and bound over knight's paths, with an allowance of mismatches that grows until some tour is within it.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Solutions, bounds};
use crate::matching::Likeness;
use crate::squares::Squares;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Exact,
    Nearest,
}

#[derive(Clone, Debug)]
pub struct Found {
    /// For each tour, the step at which it visits each square. Sorted.
    pub tables: Vec<Vec<u16>>,
    /// Every table has this many, and no tour has fewer.
    pub mismatches: usize,
    pub is_complete: bool,
}

pub fn search(squares: &Squares, likeness: &Likeness, goal: Goal, max_moves: u64) -> Found {
    let neighbours = squares.neighbours();
    let bound = bounds::by_walking(squares, &neighbours, likeness);
    let colours: Vec<usize> = squares.places.iter().map(|(row, column)| (row + column) % 2).collect();
    let by_colour = [0, 1].map(|colour| bounds::by_pairing(&colours, colour, likeness));
    let by_start: Vec<usize> =
        bound[0].iter().zip(&colours).map(|(&walk, &colour)| walk.max(by_colour[colour])).collect();
    let first_floor = by_start.iter().copied().min().unwrap_or(bounds::IMPOSSIBLE);
    let mut search = Search {
        likeness,
        neighbours: &neighbours,
        bound: &bound,
        colours,
        exits: neighbours.iter().map(Vec::len).collect(),
        is_visited: vec![false; squares.len()],
        path: Vec::new(),
        moves_left: max_moves,
        floor: first_floor,
        allowance: first_floor,
        tables: Vec::new(),
    };
    let ceiling = if goal == Goal::Exact { 0 } else { squares.len() };
    let mut is_complete = true;
    while is_complete && search.tables.is_empty() && search.floor <= ceiling {
        // Each pass repeats the work of the last, so the strides lengthen.
        search.allowance = search.floor + (search.floor - first_floor) / 3;
        is_complete = search.pass(&by_start).is_continue();
        if is_complete {
            search.floor = search.allowance + usize::from(search.tables.is_empty());
        }
    }
    // A pass that was cut short may hold tours that are not the nearest.
    let mut tables = if search.allowance == search.floor { search.tables } else { Vec::new() };
    tables.sort_unstable();
    Found { tables, mismatches: search.floor.min(squares.len()), is_complete }
}

/// The step at which a path visits each square.
pub fn table(path: &[usize]) -> Vec<u16> {
    let mut steps = vec![0; path.len()];
    for (step, &square) in (0..).zip(path) {
        steps[square] = step;
    }
    steps
}

struct Search<'a> {
    likeness: &'a Likeness,
    neighbours: &'a [Vec<usize>],
    /// See [`bounds::by_walking`].
    bound: &'a [Vec<usize>],
    colours: Vec<usize>,
    /// How many neighbours of each square are unvisited.
    exits: Vec<usize>,
    is_visited: Vec<bool>,
    path: Vec<usize>,
    moves_left: u64,
    /// No tour has fewer mismatches.
    floor: usize,
    /// Tours with more mismatches are not wanted. It falls to the count of the best one found.
    allowance: usize,
    tables: Vec<Vec<u16>>,
}

/// `Break` means that a limit was reached.
type Flow = ControlFlow<()>;

impl Search<'_> {
    /// `by_start` bounds the mismatches of the tours from each square.
    fn pass(&mut self, by_start: &[usize]) -> Flow {
        for (start, &bound) in by_start.iter().enumerate() {
            if bound <= self.allowance {
                self.visit(start, 0, None)?;
            }
        }
        Continue(())
    }

    /// Moves to `square` with `spent` mismatches so far. `end` is a square on which the tour is bound to end.
    fn visit(&mut self, square: usize, spent: usize, end: Option<usize>) -> Flow {
        let Some(moves_left) = self.moves_left.checked_sub(1) else { return Break(()) };
        self.moves_left = moves_left;
        let spent = spent + usize::from(!self.likeness.agrees(self.path.len(), square));
        let neighbours = &self.neighbours[square];

        self.path.push(square);
        self.is_visited[square] = true;
        neighbours.iter().for_each(|&next| self.exits[next] -= 1);
        let flow =
            if self.path.len() == self.exits.len() { self.record(spent) } else { self.go_on(square, spent, end) };
        neighbours.iter().for_each(|&next| self.exits[next] += 1);
        self.is_visited[square] = false;
        self.path.pop();
        flow
    }

    fn go_on(&mut self, square: usize, spent: usize, end: Option<usize>) -> Flow {
        let (step, last) = (self.path.len(), self.exits.len() - 1);
        // Squares with few exits go first, which finds tours early when there are too many to list.
        let (mut open, mut count) = ([(0, 0); 8], 0);
        for &next in self.neighbours[square].iter().filter(|&&next| !self.is_visited[next]) {
            if self.exits[next] == 0 && step < last {
                return Continue(());
            }
            if Some(next) != end || step == last {
                open[count] = (self.exits[next], next);
                count += 1;
            }
        }
        let open = &mut open[..count];
        open.sort_unstable();
        // A square with one exit that is passed over now can be entered but not left, so the tour must end there.
        let cornered = &open[..open.partition_point(|&(exits, _)| exits == 1)];
        for &(_, next) in &*open {
            if spent + self.bound[step][next] > self.allowance {
                continue;
            }
            let mut ends = cornered.iter().map(|&(_, other)| other).filter(|&other| other != next).chain(end);
            let end = ends.next();
            let can_end_on = |end: usize| {
                let has_last_colour = self.colours[end] == (self.colours[next] + last - step) % 2;
                has_last_colour && spent + self.bound[last][end] <= self.allowance
            };
            if ends.next().is_none() && end.is_none_or(can_end_on) {
                self.visit(next, spent, end)?;
            }
        }
        Continue(())
    }

    fn record(&mut self, mismatches: usize) -> Flow {
        if mismatches < self.allowance {
            self.allowance = mismatches;
            self.tables.clear();
        }
        if self.tables.len() == Solutions::MAX_TOURS {
            return Break(());
        }
        self.tables.push(table(&self.path));
        Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Example, Matching};

    #[test]
    fn a_search_that_is_cut_short_claims_only_what_is_true() {
        let example = Example::named("ratnakara").unwrap();
        let (board, reading) = (example.board(), example.reading());
        let likeness = Likeness::new(&board, &reading, Matching::Sound).unwrap();
        let whole = search(&board.squares, &likeness, Goal::Nearest, u64::MAX);
        assert_eq!((whole.tables.len(), whole.mismatches, whole.is_complete), (1, 3, true));
        for max_moves in 0..200 {
            let part = search(&board.squares, &likeness, Goal::Nearest, max_moves);
            assert!(part.mismatches <= 3 && (max_moves >= 32 || !part.is_complete));
            assert!(part.tables == whole.tables || part.tables.is_empty() && !part.is_complete);
        }
    }
}
