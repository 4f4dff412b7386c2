//! Branch and bound over knight's paths, with an allowance of mismatches that grows until some tour is within it.

use std::ops::ControlFlow::{self, Break, Continue};
use std::{array, mem};

use super::ways::Ways;
use super::{Solutions, bounds};
use crate::matching::Likeness;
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

pub fn search(squares: &Squares, likeness: &Likeness, limits: Limits) -> Found {
    let graph = squares.knight_graph();
    let bound = bounds::by_walking(squares, &graph, likeness);
    let colours: Vec<usize> = squares.places.iter().map(|(row, column)| (row + column) % 2).collect();
    let by_colour = [0, 1].map(|colour| bounds::by_pairing(&colours, colour, likeness));
    let by_start: Vec<usize> =
        bound[0].iter().zip(&colours).map(|(&walk, &colour)| walk.max(by_colour[colour])).collect();
    let first_floor = by_start.iter().copied().min().unwrap_or(bounds::IMPOSSIBLE);
    let pad = |square: usize| array::from_fn(|way| graph.neighbours(square).nth(way).unwrap_or(square));
    let padded: Vec<[usize; 8]> = (0..squares.len()).map(pad).collect();
    let faultless = |bound: &Vec<usize>| {
        padded.iter().map(|around| Ways::up_to(0, around.map(|next| u8::from(bound[next] > 0)))).collect()
    };
    let mut search = Search {
        likeness,
        neighbours: &padded,
        bound: &bound,
        faultless: &Vec::from_iter(bound.iter().map(faultless)),
        colours,
        exits: (0..squares.len()).map(|square| graph.degree(square) as u8).collect(),
        path: vec![0; squares.len()],
        moves_until_report: 0,
        moves_granted: 0,
        max_moves: limits.moves,
        progress: limits.progress,
        floor: first_floor,
        allowance: first_floor,
        tables: Vec::new(),
    };
    let ceiling = limits.mismatches.min(squares.len());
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

/// The exits of a visited square: too many to be taken for real, even when its neighbours have each taken one away.
const VISITED: u8 = 64;

struct Search<'a> {
    likeness: &'a Likeness,
    /// Eight for each square, made up with the square itself.
    neighbours: &'a [[usize; 8]],
    /// See [`bounds::by_walking`].
    bound: &'a [Vec<usize>],
    /// By step and square, the neighbours whose bound is 0 at that step.
    faultless: &'a [Vec<Ways>],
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
    floor: usize,
    /// Tours with more mismatches are not wanted. It falls to the count of the best one found.
    allowance: usize,
    tables: Vec<Vec<u16>>,
}

/// `Break` means that a limit was reached, and leaves the search unfit to go on.
type Flow = ControlFlow<()>;

impl Search<'_> {
    /// `by_start` bounds the mismatches of the tours from each square.
    fn pass(&mut self, by_start: &[usize]) -> Flow {
        for (start, &bound) in by_start.iter().enumerate() {
            if bound <= self.allowance {
                self.visit(0, start, 0, None)?;
            }
        }
        Continue(())
    }

    /// Moves to `square` with `spent` mismatches so far. `end` is a square on which the tour is bound to end.
    fn visit(&mut self, step: usize, square: usize, spent: usize, end: Option<usize>) -> Flow {
        if self.moves_until_report == 0 {
            self.report()?;
        }
        self.moves_until_report -= 1;
        self.path[step] = square;
        let spent = spent + usize::from(!self.likeness.agrees(step, square));
        if step + 1 == self.path.len() {
            return self.record(spent);
        }
        let exits = mem::replace(&mut self.exits[square], VISITED);
        self.go_on(step + 1, square, spent, end)?;
        self.exits[square] = exits;
        Continue(())
    }

    /// Tries each move from `square` as the visit at `step`.
    fn go_on(&mut self, step: usize, square: usize, spent: usize, end: Option<usize>) -> Flow {
        let (around, last) = (&self.neighbours[square], self.path.len() - 1);
        let exits = around.map(|next| self.exits[next] - 1);
        let affordable = if spent < self.allowance { Ways::ALL } else { self.faultless[step][square] };
        let [stranded, cornered, unvisited] = [0, 1, 7].map(|limit| Ways::up_to(limit, exits));
        let mut open = unvisited & affordable;
        if open.is_empty() || step < last && !stranded.is_empty() {
            return Continue(());
        }
        around.iter().zip(exits).for_each(|(&next, exits)| self.exits[next] = exits);
        // Squares with few exits go first, which finds tours early when there are too many to list.
        while let Some(way) = open.tightest(exits) {
            open = open.without(way);
            // A square with one exit that is passed over now can be entered but not left, so the tour must end there.
            let (next, passed) = (around[way], cornered.without(way));
            let end = match passed.only() {
                None if passed.is_empty() => end,
                Some(other) if end.is_none() => Some(around[other]),
                _ => continue,
            };
            let can_end_on = |end: usize| {
                let has_last_colour = self.colours[end] == (self.colours[next] + last - step) % 2;
                has_last_colour && spent + self.bound[last][end] <= self.allowance
            };
            if spent + self.bound[step][next] <= self.allowance && end.is_none_or(can_end_on) {
                self.visit(step, next, spent, end)?;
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
        let within = |moves| {
            search(&board.squares, &likeness, Limits { mismatches: 32, moves, progress: &mut |_| Continue(()) })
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
