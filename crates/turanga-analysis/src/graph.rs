//! A directed graph with weights, which is also a sparse matrix: row i holds the moves from node i.

use turanga_core::Classes;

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

    /// Whether a path leads to each node from one that is a seed.
    pub fn reached(&self, is_seed: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut seen = Vec::from_iter((0..self.len()).map(is_seed));
        let mut pending = Vec::from_iter((0..self.len()).filter(|&node| seen[node]));
        while let Some(node) = pending.pop() {
            let targets = self.row(node).map(|(target, _)| target);
            pending.extend(targets.filter(|&target| !std::mem::replace(&mut seen[target], true)));
        }
        seen
    }

    /// The strongly connected components: the nodes grouped by component, and each node's component. It is
    /// Kosaraju's method, with a stack in place of recursion.
    pub fn components(&self, reversed: &Self) -> (Vec<usize>, Vec<u32>) {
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
        let (mut nodes, mut component) = (Vec::with_capacity(self.len()), vec![NONE; self.len()]);
        for &root in finished.iter().rev() {
            if component[root] == NONE {
                flood(&[reversed], root, root as u32, &mut component, &mut nodes);
            }
        }
        (nodes, component)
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
    pub fn banded_order(&self, reversed: &Self) -> Vec<usize> {
        let (mut order, mut marks) = (Vec::with_capacity(self.len()), vec![NONE; self.len()]);
        for root in 0..self.len() {
            let begin = order.len();
            if marks[root] == NONE {
                flood(&[self, reversed], root, 0, &mut marks, &mut order);
                let far = order[order.len() - 1];
                order.drain(begin..).for_each(|node| marks[node] = NONE);
                flood(&[self, reversed], far, 0, &mut marks, &mut order);
            }
        }
        order.reverse();
        order
    }
}

/// Marks and lists the unmarked nodes that `root` leads to, breadth first.
fn flood(graphs: &[&Graph], root: usize, mark: u32, marks: &mut [u32], found: &mut Vec<usize>) {
    let mut next = found.len();
    marks[root] = mark;
    found.push(root);
    while let Some(&node) = found.get(next) {
        for graph in graphs {
            for (target, _) in graph.row(node) {
                if marks[target] == NONE {
                    marks[target] = mark;
                    found.push(target);
                }
            }
        }
        next += 1;
    }
}
