//! A pruned depth-first search, which is complete if it is given the time.

use std::cmp::Reverse;

use fastrand::Rng;
use turanga_core::Result;

use super::goal::{Finish, Goal};
use crate::{Graph, Place};

const MOVES_PER_POLL: u64 = 1 << 10;

/// Called now and then. An error ends the search.
pub type Poll<'a> = &'a mut dyn FnMut() -> Result<()>;

/// How far [`Search::next`] came.
pub enum Found {
    Path(Vec<Place>),
    /// There are no more tours.
    Exhausted,
    /// There may be more.
    OutOfMoves,
}

/// One tour that suits, or `None` if there is none. An early wrong turn can trap a search for ages, so it restarts
/// with other tie-breaks and a higher limit on its moves, until every start has been searched to the end.
///
/// After each attempt that runs out of moves, `other_search` is given as many, and its answer is final.
pub fn first(
    goal: &Goal,
    rng: &mut Rng,
    poll: Poll,
    suits: impl Fn(&[Place]) -> bool,
    mut other_search: impl FnMut(u64, Poll) -> Result<Found>,
) -> Result<Option<Vec<Place>>> {
    let (mut starts, mut max_moves) = (goal.starts.clone(), 2 * goal.graph.len() as u64 + 16);
    while !starts.is_empty() {
        for start in std::mem::take(&mut starts) {
            poll()?;
            let mut search = Search::new(goal, start, rng);
            loop {
                match search.next(&goal.graph, max_moves, poll)? {
                    Found::Path(path) if suits(&path) => return Ok(Some(path)),
                    Found::Path(_) => {}
                    Found::Exhausted => break,
                    Found::OutOfMoves => match other_search(max_moves, poll)? {
                        Found::Path(path) => return Ok(Some(path)),
                        Found::Exhausted => return Ok(None),
                        Found::OutOfMoves => break starts.push(start),
                    },
                }
            }
        }
        max_moves += max_moves / 4;
    }
    Ok(None)
}

/// The tours from one start.
pub struct Search {
    path: Vec<usize>,
    /// The moves still to try, each with the length of the path that it continues. The last is the most promising.
    untried: Vec<(usize, usize)>,
    moves: u64,
    is_visited: Vec<bool>,
    /// The unvisited neighbours of each square.
    exits: Vec<u32>,
    may_end: Vec<bool>,
    ends_left: usize,
    /// The sum of [`Search::deficit`] over the unvisited squares.
    total_deficit: usize,
    /// Among squares with equally few exits, the highest goes first.
    priority: Vec<u32>,
}

impl Search {
    pub fn new(goal: &Goal, start: usize, rng: &mut Rng) -> Self {
        let Goal { graph, finish, .. } = goal;
        // Working inward, toward where the tour will end, leaves few squares stranded.
        let last = graph.places[graph.len() - 1];
        let target = match *finish {
            Finish::Anywhere => (last.0 / 2, last.1 / 2),
            Finish::Closed => graph.places[start],
            Finish::On(place) => place,
        };
        let distance = |&(row, column): &Place| (row as f64 - target.0 as f64).hypot(column as f64 - target.1 as f64);
        let may_end = goal.ends(start);
        let mut search = Self {
            path: Vec::new(),
            untried: vec![(start, 0)],
            moves: 0,
            is_visited: vec![false; graph.len()],
            exits: (0..graph.len()).map(|square| graph.degree(square) as u32).collect(),
            ends_left: may_end.iter().filter(|&&may| may).count(),
            may_end,
            total_deficit: 0,
            priority: graph.places.iter().map(|place| (16.0 * distance(place)) as u32 + rng.u32(..128)).collect(),
        };
        search.total_deficit = (0..graph.len()).map(|square| search.deficit(square)).sum();
        search
    }

    /// The next tour, unless the search has made `max_moves` in all.
    pub fn next(&mut self, graph: &Graph, max_moves: u64, poll: Poll) -> Result<Found> {
        while let Some(&(square, length)) = self.untried.last() {
            self.moves += 1;
            if self.moves > max_moves {
                return Ok(Found::OutOfMoves);
            }
            if self.moves.is_multiple_of(MOVES_PER_POLL) {
                poll()?;
            }
            self.untried.pop();
            while self.path.len() > length {
                self.retreat(graph);
            }
            self.advance(graph, square);
            if self.path.len() == graph.len() && self.may_end[square] {
                return Ok(Found::Path(self.path.iter().map(|&square| graph.places[square]).collect()));
            }
            if self.ends_left > 0 {
                self.offer_moves(graph, square);
            }
        }
        Ok(Found::Exhausted)
    }

    /// Warnsdorff's rule orders them: the square with the fewest exits first.
    fn offer_moves(&mut self, graph: &Graph, from: usize) {
        let known = self.untried.len();
        for to in graph.neighbours(from) {
            if !self.is_visited[to] && self.total_deficit - self.deficit(to) <= 1 {
                self.untried.push((to, self.path.len()));
            }
        }
        self.untried[known..].sort_unstable_by_key(|&(to, _)| (Reverse(self.exits[to]), self.priority[to], to));
    }

    /// What it costs to pass a square by: 1 if it must then end the tour, and 2 if it is lost. A tour allows 1.
    fn deficit(&self, square: usize) -> usize {
        match self.exits[square] {
            1 if self.may_end[square] => 1,
            0 | 1 => 2,
            _ => 0,
        }
    }

    fn advance(&mut self, graph: &Graph, square: usize) {
        self.path.push(square);
        self.is_visited[square] = true;
        self.total_deficit -= self.deficit(square);
        self.ends_left -= usize::from(self.may_end[square]);
        self.change_exits(graph, square, -1);
    }

    fn retreat(&mut self, graph: &Graph) {
        let Some(square) = self.path.pop() else { return };
        self.change_exits(graph, square, 1);
        self.ends_left += usize::from(self.may_end[square]);
        self.total_deficit += self.deficit(square);
        self.is_visited[square] = false;
    }

    fn change_exits(&mut self, graph: &Graph, around: usize, change: i32) {
        for square in graph.neighbours(around) {
            if !self.is_visited[square] {
                self.total_deficit -= self.deficit(square);
                self.exits[square] = self.exits[square].wrapping_add_signed(change);
                self.total_deficit += self.deficit(square);
            }
        }
    }
}
