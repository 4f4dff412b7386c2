//! A complete search that chooses edges anywhere on the board, and takes all those that each choice forces.
//!
//! A path is a cycle through two more vertices. They are joined, and one is next to its starts and one to its ends.

use fastrand::Rng;
use turanga_core::Result;

use super::edges::{Edges, Status};
use super::goal::{Finish, Goal};
use super::search::{Found, Poll};
use crate::Place;

/// Each choice looks at every square, so larger boards are left to Warnsdorff's rule.
const MAX_SQUARES: usize = 1 << 14;
const MAX_MOVES: usize = 1 << 18;
/// A choice takes as long as one of that rule's moves for so many squares, and a few more.
const SQUARES_PER_MOVE: usize = 32;
const MOVES_PER_CHOICE: usize = 2;
/// The search restarts after this many dead ends, times a term of Luby's sequence.
const DEAD_ENDS_PER_RESTART: u64 = 64;
/// The share of each vertex's dead ends that is remembered after a restart.
const KEPT_AT_RESTART: f32 = 0.9;
const CHOICES_PER_POLL: u64 = 1 << 8;

/// An edge that was taken on trial, and how many were settled before it.
struct Choice {
    edge: usize,
    settled: usize,
}

pub struct Forcing<'a> {
    goal: &'a Goal,
    edges: Edges,
    choices: Vec<Choice>,
    rng: Rng,
    restarts: u64,
    /// Since the last restart.
    dead_ends: u64,
    /// For each vertex, the recent dead ends that were found at it.
    failures: Vec<f32>,
}

impl<'a> Forcing<'a> {
    /// `None` if the board is too large for it.
    pub fn new(goal: &'a Goal, rng: Rng) -> Option<Self> {
        let graph = &goal.graph;
        let squares = graph.len();
        if squares > MAX_SQUARES || (0..squares).map(|square| graph.degree(square)).sum::<usize>() > MAX_MOVES {
            return None;
        }
        let moves = (0..squares).flat_map(|a| graph.neighbours(a).filter(move |&b| a < b).map(move |b| [a, b]));
        let mut ends = Vec::from_iter(moves);
        let edges = if goal.finish == Finish::Closed {
            Edges::new(squares, ends)
        } else {
            // Where the two ends of a tour differ in colour, it can be turned round to start on either.
            let may_end = goal.ends(goal.starts[0]);
            let starts = goal.starts.iter().filter(|&&start| may_end[start] == may_end[goal.starts[0]]);
            ends.extend(starts.map(|&start| [start, squares]));
            ends.extend((0..squares).filter(|&end| may_end[end]).map(|end| [end, squares + 1]));
            let joint = ends.len();
            ends.push([squares, squares + 1]);
            let mut edges = Edges::new(squares + 2, ends);
            edges.take(joint);
            edges
        };
        let failures = vec![0.0; edges.taken.len()];
        Some(Self { goal, edges, choices: Vec::new(), rng, restarts: 0, dead_ends: 0, failures })
    }

    /// Goes on for about as long as Warnsdorff's rule takes for so many moves.
    pub fn run(&mut self, moves: u64, poll: Poll) -> Result<Found> {
        let moves_per_choice = self.goal.graph.len() / SQUARES_PER_MOVE + MOVES_PER_CHOICE;
        for turn in 1..=moves / moves_per_choice as u64 {
            if turn.is_multiple_of(CHOICES_PER_POLL) {
                poll()?;
            }
            if let Err(vertex) = self.edges.force() {
                let Some(Choice { edge, settled }) = self.choices.pop() else { return Ok(Found::Exhausted) };
                self.edges.undo_to(settled);
                self.edges.drop(edge);
                self.dead_ends += 1;
                self.failures[vertex] += 1.0;
            } else if self.edges.lacking == 0 {
                return Ok(Found::Path(self.path()));
            } else if self.dead_ends > DEAD_ENDS_PER_RESTART * luby(self.restarts + 1) {
                self.restart();
            } else if let Some(edge) = self.choose() {
                self.choices.push(Choice { edge, settled: self.edges.settled() });
                self.edges.take(edge);
            }
        }
        Ok(Found::OutOfMoves)
    }

    /// An early wrong choice can trap a search for ages. What was ruled out before any choice stays so.
    fn restart(&mut self) {
        if let Some(first) = self.choices.first() {
            self.edges.undo_to(first.settled);
        }
        self.choices.clear();
        self.restarts += 1;
        self.dead_ends = 0;
        self.failures.iter_mut().for_each(|failures| *failures *= KEPT_AT_RESTART);
    }

    /// An edge from the tightest vertex to its neighbour with the fewest ways on. A vertex is tight if it has few ways
    /// on and many failures, which leads the search to the hard part of the board. The ends of a path go first, since
    /// until they are known every square has an edge to spare.
    fn choose(&mut self) -> Option<usize> {
        let Edges { taken, open, .. } = &self.edges;
        let ways = |vertex: usize| if taken[vertex] == 1 { open[vertex] } else { 2 * open[vertex] };
        let has_room = |&vertex: &usize| taken[vertex] < 2;
        let squares = self.goal.graph.len();
        let first = self.rng.usize(..squares);
        // The bits of positive floats are in the order of their values.
        let slack = |&square: &usize| (ways(square) as f32 / (1.0 + self.failures[square])).to_bits();
        let tightest = || (first..squares).chain(0..first).filter(has_room).min_by_key(slack);
        let vertex = (squares..taken.len()).find(has_room).or_else(tightest)?;
        let links = self.edges.links(vertex, Status::Open);
        links.min_by_key(|link| (open[link.to] + taken[link.to], self.rng.u32(..))).map(|link| link.edge)
    }

    fn path(&self) -> Vec<Place> {
        let graph = &self.goal.graph;
        let is_closed = self.goal.finish == Finish::Closed;
        let first = if is_closed { self.goal.starts[0] } else { graph.len() };
        let onward = |&(before, at): &(usize, usize)| {
            self.edges.links(at, Status::Taken).find(|link| link.to != before).map(|link| (at, link.to))
        };
        let visits = std::iter::successors(Some((graph.len() + 1, first)), onward).skip(usize::from(!is_closed));
        visits.take(graph.len()).map(|(_, square)| graph.places[square]).collect()
    }
}

/// 1, 1, 2, 1, 1, 2, 4, ..., from index 1.
fn luby(mut index: u64) -> u64 {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}
