//! A directed graph with weights, which is also a sparse matrix: row i holds the moves from node i.

use turanga_core::search::Reached;
use turanga_core::{Classes, Result, Task};

const NONE: u32 = u32::MAX;

#[derive(Clone)]
pub struct Graph {
    /// The edges of node i are those from `starts[i]` to `starts[i + 1]`.
    starts: Vec<usize>,
    targets: Vec<u32>,
    weights: Vec<u64>,
}

impl Graph {
    /// What a node and an edge take.
    pub fn bytes(nodes: f64, edges: f64) -> f64 {
        8.0 * nodes + 12.0 * edges
    }

    /// From each node's targets and weights. A target may occur twice.
    pub fn new<R: IntoIterator<Item = (usize, u64)>>(rows: impl IntoIterator<Item = R>) -> Self {
        let mut graph = Self { starts: vec![0], targets: Vec::new(), weights: Vec::new() };
        for row in rows {
            for (target, weight) in row {
                graph.targets.push(target as u32);
                graph.weights.push(weight);
            }
            graph.starts.push(graph.targets.len());
        }
        graph
    }

    /// The classes that a walk can reach.
    pub fn of_classes(classes: &Classes) -> Self {
        let mut rest = classes.transitions();
        Self::new((0..classes.reachable()).map(|class| {
            let (row, later) = rest.split_at(rest.iter().take_while(|transition| transition.from == class).count());
            rest = later;
            row.iter().map(|transition| (transition.to, transition.moves))
        }))
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn edges(&self) -> usize {
        self.targets.len()
    }

    pub fn row(&self, node: usize) -> impl Iterator<Item = (usize, u64)> + Clone {
        let range = self.starts[node]..self.starts[node + 1];
        self.targets[range.clone()].iter().zip(&self.weights[range]).map(|(&target, &weight)| (target as usize, weight))
    }

    fn targets(&self, node: usize) -> impl Iterator<Item = usize> {
        self.row(node).map(|(target, _)| target)
    }

    pub fn row_sum(&self, node: usize) -> u64 {
        self.row(node).map(|(_, weight)| weight).sum()
    }

    /// Its rows are sorted by target.
    pub fn reversed(&self) -> Self {
        // A counting sort: each entry of `starts` counts down from the end of its run to the beginning.
        let mut starts = vec![0; self.starts.len()];
        self.targets.iter().for_each(|&target| starts[target as usize] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let (mut targets, mut weights) = (vec![0; self.edges()], vec![0; self.edges()]);
        for source in (0..self.len()).rev() {
            for (target, weight) in self.row(source) {
                starts[target] -= 1;
                (targets[starts[target]], weights[starts[target]]) = (source as u32, weight);
            }
        }
        Self { starts, targets, weights }
    }

    /// The nodes that a path leads to from one that is a seed.
    pub fn reached(&self, task: &Task, is_seed: impl Fn(usize) -> bool) -> Result<Reached> {
        let mut reached = Reached::new(self.len());
        reached.search(task, (0..self.len()).filter(|&node| is_seed(node)), |node| self.targets(node))?;
        Ok(reached)
    }

    /// The strongly connected components, one after the other. Each begins with a node at distance 0. It is
    /// Kosaraju's method, with a stack in place of recursion.
    pub fn components(&self, task: &Task, reversed: &Self) -> Result<Reached> {
        let (mut finished, mut seen, mut path) = (Vec::new(), vec![false; self.len()], Vec::new());
        for root in 0..self.len() {
            if !std::mem::replace(&mut seen[root], true) {
                path.push((root, self.starts[root]));
            }
            while let Some((node, edge)) = path.pop() {
                match (edge..self.starts[node + 1]).find(|&edge| !seen[self.targets[edge] as usize]) {
                    Some(edge) => {
                        let next = self.targets[edge] as usize;
                        seen[next] = true;
                        path.extend([(node, edge + 1), (next, self.starts[next])]);
                    }
                    None => finished.push(node),
                }
            }
        }
        let mut components = Reached::new(self.len());
        for &root in finished.iter().rev() {
            components.search(task, [root], |node| reversed.targets(node))?;
        }
        Ok(components)
    }

    /// The graph on these nodes, in this order. `places` is scratch space, which is the same for each call.
    pub fn restricted(&self, nodes: &[usize], places: &mut Vec<u32>) -> Self {
        places.resize(self.len(), NONE);
        (0..).zip(nodes).for_each(|(place, &node)| places[node] = place);
        let place =
            |(target, weight): (usize, u64)| (places[target] != NONE).then(|| (places[target] as usize, weight));
        let graph = Self::new(nodes.iter().map(|&node| self.row(node).filter_map(place)));
        nodes.iter().for_each(|&node| places[node] = NONE);
        graph
    }

    /// An order in which the ends of each edge are near each other: breadth first from a far node, and then reversed.
    pub fn banded_order(&self, task: &Task, reversed: &Self) -> Result<Vec<usize>> {
        let neighbours = |node| self.targets(node).chain(reversed.targets(node));
        let mut reached = Reached::new(self.len());
        for root in 0..self.len() {
            let before = reached.order.len();
            reached.search(task, [root], neighbours)?;
            if let Some(&far) = reached.order[before..].last() {
                reached.truncate(before);
                reached.search(task, [far as usize], neighbours)?;
            }
        }
        Ok(reached.order.iter().rev().map(|&node| node as usize).collect())
    }
}
