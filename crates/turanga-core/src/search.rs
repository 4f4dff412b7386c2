//! Breadth-first search.

use crate::Result;
use crate::task::Task;

const NODES_PER_POLL: usize = 1024;

/// The nodes at one distance from the starts of a search. The caller keeps track of those that it has seen.
pub struct Frontier<N> {
    /// In the order in which they were found. The search is over when there are none.
    pub nodes: Vec<N>,
    /// Their distance.
    pub distance: u64,
    next: Vec<N>,
    expanded: usize,
}

impl<N> Frontier<N> {
    /// At distance 0.
    pub fn new(starts: impl IntoIterator<Item = N>) -> Self {
        Self { nodes: Vec::from_iter(starts), distance: 0, next: Vec::new(), expanded: 0 }
    }

    /// Goes one move further. `expand` adds the neighbours of a node that have not been seen to the list.
    pub fn advance(&mut self, task: &Task, mut expand: impl FnMut(N, &mut Vec<N>) -> Result<()>) -> Result<()> {
        for node in self.nodes.drain(..) {
            expand(node, &mut self.next)?;
            self.expanded += 1;
            if self.expanded.is_multiple_of(NODES_PER_POLL) {
                task.poll()?;
            }
        }
        std::mem::swap(&mut self.nodes, &mut self.next);
        self.distance += 1;
        Ok(())
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> f64 {
        ((self.nodes.capacity() + self.next.capacity()) * size_of::<N>()) as f64
    }
}

/// What searches of a graph have found, where the nodes are numbered from 0.
pub struct Reached {
    /// For each node, from the nearest start of the search that found it.
    pub distances: Vec<Option<u32>>,
    /// The nodes that have a distance, in the order in which they were found.
    pub order: Vec<u32>,
}

impl Reached {
    /// None of so many nodes.
    pub fn new(nodes: usize) -> Self {
        Self { distances: vec![None; nodes], order: Vec::new() }
    }

    /// Whether a search has found a node.
    pub fn contains(&self, node: usize) -> bool {
        self.distances[node].is_some()
    }

    /// Adds the nodes that the starts lead to, without passing through any that were found before.
    pub fn search<I: Iterator<Item = usize>>(
        &mut self,
        task: &Task,
        starts: impl IntoIterator<Item = usize>,
        neighbours: impl Fn(usize) -> I,
    ) -> Result<()> {
        let mut frontier = Frontier::new(starts.into_iter().filter(|&start| self.insert(start, 0)));
        while !frontier.nodes.is_empty() {
            let distance = frontier.distance as u32 + 1;
            frontier.advance(task, |node, next| {
                next.extend(neighbours(node).filter(|&neighbour| self.insert(neighbour, distance)));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Forgets all but the first `count` nodes that were found.
    pub fn truncate(&mut self, count: usize) {
        for node in self.order.drain(count..) {
            self.distances[node as usize] = None;
        }
    }

    /// Whether the node is new.
    #[inline]
    fn insert(&mut self, node: usize, distance: u32) -> bool {
        let is_new = self.distances[node].is_none();
        if is_new {
            self.distances[node] = Some(distance);
            self.order.push(node as u32);
        }
        is_new
    }
}
