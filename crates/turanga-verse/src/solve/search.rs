//! Branch and bound over knight's paths, with a limit on mismatches that grows until some tour is within it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::{array, mem};

use super::move_set::MoveSet;
use super::{Solutions, bounds};
use crate::matching::Agreement;
use crate::squares::Squares;

const MOVES_PER_REPORT: u64 = 1 << 16;

/// Where a search stops.
pub struct Limits<'a> {
    /// Tours with more are not looked for.
    pub mismatches: usize,
    pub moves: u64,
    /// Takes the share of the moves that is used, and may stop the search as they would.
    pub progress: &'a mut dyn FnMut(f64) -> ControlFlow<()>,
}

#[derive(Clone, Debug)]
pub struct Found {
    /// For each tour, the step at which it visits each square. Sorted.
    pub tables: Vec<Vec<u16>>,
    /// Every table has this many, and no tour has fewer.
    pub mismatches: usize,
    pub is_complete: bool,
}

pub fn search(squares: &Squares, agreement: &Agreement, limits: Limits) -> Found {
    let graph = squares.knight_graph();
    let bound = bounds::by_walking(squares, &graph, agreement);
    let colours: Vec<usize> = squares.places.iter().map(|(row, column)| (row + column) % 2).collect();
    let by_colour = [0, 1].map(|colour| bounds::by_matching(&colours, colour, agreement));
    let by_start: Vec<usize> =
        bound[0].iter().zip(&colours).map(|(&walk, &colour)| walk.max(by_colour[colour])).collect();
    let first_bound = by_start.iter().copied().min().unwrap_or(bounds::IMPOSSIBLE);
    let pad = |square: usize| array::from_fn(|index| graph.neighbours(square).nth(index).unwrap_or(square));
    let padded: Vec<[usize; 8]> = (0..squares.len()).map(pad).collect();
    let matching_moves = |bound: &Vec<usize>| {
        padded.iter().map(|around| MoveSet::up_to(0, around.map(|next| u8::from(bound[next] > 0)))).collect()
    };
    let mut search = Search {
        agreement,
        neighbours: &padded,
        bound: &bound,
        matching_moves: &Vec::from_iter(bound.iter().map(matching_moves)),
        colours,
        exits: (0..squares.len()).map(|square| graph.degree(square) as u8).collect(),
        path: vec![0; squares.len()],
        moves_until_report: 0,
        moves_granted: 0,
        max_moves: limits.moves,
        progress: limits.progress,
        lower_bound: first_bound,
        max_mismatches: first_bound,
        tables: Vec::new(),
    };
    let upper_bound = limits.mismatches.min(squares.len());
    let mut is_complete = true;
    while is_complete && search.tables.is_empty() && search.lower_bound <= upper_bound {
        // Each pass repeats the work of the last, so the strides lengthen.
        search.max_mismatches = search.lower_bound + (search.lower_bound - first_bound) / 3;
        is_complete = search.pass(&by_start).is_continue();
        if is_complete {
            search.lower_bound = search.max_mismatches + usize::from(search.tables.is_empty());
        }
    }
    // A pass that was cut short may hold tours that are not the nearest.
    let mut tables = if search.max_mismatches == search.lower_bound { search.tables } else { Vec::new() };
    tables.sort_unstable();
    Found { tables, mismatches: search.lower_bound.min(squares.len()), is_complete }
}

/// The step at which a path visits each square.
pub fn table(path: &[usize]) -> Vec<u16> {
    let mut steps = vec![0; path.len()];
    for (step, &square) in (0..).zip(path) {
        steps[square] = step;
    }
    steps
}

/// The exits of a visited square: too many to be taken for real, even when its neighbours have each taken one away.
const VISITED: u8 = 64;

struct Search<'a> {
    agreement: &'a Agreement,
    /// Eight for each square, made up with the square itself.
    neighbours: &'a [[usize; 8]],
    /// See [`bounds::by_walking`].
    bound: &'a [Vec<usize>],
    /// By step and square, the neighbours whose bound is 0 at that step.
    matching_moves: &'a [Vec<MoveSet>],
    colours: Vec<usize>,
    /// How many neighbours of each square are unvisited.
    exits: Vec<u8>,
    path: Vec<usize>,
    moves_until_report: u64,
    /// The moves that will have been made by then.
    moves_granted: u64,
    max_moves: u64,
    progress: &'a mut dyn FnMut(f64) -> ControlFlow<()>,
    /// No tour has fewer mismatches.
    lower_bound: usize,
    /// Tours with more mismatches are not wanted. It falls to the count of the best one found.
    max_mismatches: usize,
    tables: Vec<Vec<u16>>,
}

/// `Break` means that a limit was reached, and leaves the search unfit to go on.
type Flow = ControlFlow<()>;

impl Search<'_> {
    /// `by_start` bounds the mismatches of the tours from each square.
    fn pass(&mut self, by_start: &[usize]) -> Flow {
        for (start, &bound) in by_start.iter().enumerate() {
            if bound <= self.max_mismatches {
                self.visit(0, start, 0, None)?;
            }
        }
        Continue(())
    }

    /// Moves to `square` with `mismatches` mismatches so far. `end` is a square on which the tour is bound to end.
    fn visit(&mut self, step: usize, square: usize, mismatches: usize, end: Option<usize>) -> Flow {
        if self.moves_until_report == 0 {
            self.report()?;
        }
        self.moves_until_report -= 1;
        self.path[step] = square;
        let mismatches = mismatches + usize::from(!self.agreement.agrees(step, square));
        if step + 1 == self.path.len() {
            return self.record(mismatches);
        }
        let exits = mem::replace(&mut self.exits[square], VISITED);
        self.go_on(step + 1, square, mismatches, end)?;
        self.exits[square] = exits;
        Continue(())
    }

    /// Tries each move from `square` as the visit at `step`.
    fn go_on(&mut self, step: usize, square: usize, mismatches: usize, end: Option<usize>) -> Flow {
        let (around, last) = (&self.neighbours[square], self.path.len() - 1);
        let exits = around.map(|next| self.exits[next] - 1);
        let allowed = if mismatches < self.max_mismatches { MoveSet::ALL } else { self.matching_moves[step][square] };
        let [no_exit, one_exit, unvisited] = [0, 1, 7].map(|limit| MoveSet::up_to(limit, exits));
        let mut open = unvisited & allowed;
        if open.is_empty() || step < last && !no_exit.is_empty() {
            return Continue(());
        }
        around.iter().zip(exits).for_each(|(&next, exits)| self.exits[next] = exits);
        // Squares with few exits go first, which finds tours early when there are too many to list.
        while let Some(index) = open.fewest_exits(exits) {
            open = open.without(index);
            // A square with one exit that is passed over now can be entered but not left, so the tour must end there.
            let (next, passed) = (around[index], one_exit.without(index));
            let end = match passed.only() {
                None if passed.is_empty() => end,
                Some(other) if end.is_none() => Some(around[other]),
                _ => continue,
            };
            let can_end_on = |end: usize| {
                let has_last_colour = self.colours[end] == (self.colours[next] + last - step) % 2;
                has_last_colour && mismatches + self.bound[last][end] <= self.max_mismatches
            };
            if mismatches + self.bound[step][next] <= self.max_mismatches && end.is_none_or(can_end_on) {
                self.visit(step, next, mismatches, end)?;
            }
        }
        around.iter().zip(exits).for_each(|(&next, exits)| self.exits[next] = exits + 1);
        Continue(())
    }

    /// Grants the moves until the next report, if any are left.
    #[cold]
    fn report(&mut self) -> Flow {
        (self.progress)(self.moves_granted as f64 / self.max_moves as f64)?;
        self.moves_until_report = MOVES_PER_REPORT.min(self.max_moves - self.moves_granted);
        self.moves_granted += self.moves_until_report;
        if self.moves_until_report == 0 { Break(()) } else { Continue(()) }
    }

    fn record(&mut self, mismatches: usize) -> Flow {
        if mismatches < self.max_mismatches {
            self.max_mismatches = mismatches;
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
        let agreement = Agreement::new(&board, &reading, Matching::Sound).unwrap();
        let within = |moves| {
            search(&board.squares, &agreement, Limits { mismatches: 32, moves, progress: &mut |_| Continue(()) })
        };
        let whole = within(u64::MAX);
        assert_eq!((whole.tables.len(), whole.mismatches, whole.is_complete), (1, 3, true));
        for max_moves in 0..200 {
            let part = within(max_moves);
            assert!(part.mismatches <= 3 && (max_moves >= 32 || !part.is_complete));
            assert!(part.tables == whole.tables || part.tables.is_empty() && !part.is_complete);
        }
    }
}
