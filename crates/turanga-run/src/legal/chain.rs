//! The classes of a board, or else the squares in reach, with the moves between them.

use std::collections::HashMap;
use std::sync::Arc;

use turanga_core::lattice::{Vector, moved, points};
use turanga_core::search::Frontier;
use turanga_core::{ClassBudget, Facts, Model, Problem, Result, Task, find_classes};

/// Nodes are numbered breadth first from the starts, so those that are reached by some step come first.
#[derive(Debug)]
pub struct Chain {
    /// The starts in each of the first nodes.
    pub starts: Vec<u64>,
    /// Those that occur, ascending.
    pub degrees: Vec<u64>,
    nodes: Vec<Node>,
    /// Target, source and weight, sorted.
    edges: Vec<(u32, u32, u32)>,
    /// Empty if the nodes are classes.
    squares: HashMap<Vector, u32>,
    model: Arc<Model>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    is_end: bool,
    /// The total weight of its legal moves, and later the place of that among the degrees.
    degree: u64,
    /// How many nodes there are up to the last that this one, or an earlier one, leads to.
    next_length: u32,
    /// Where the edges into it end.
    edges_end: usize,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub nodes: f64,
    pub edges: f64,
    /// Of the nodes, on average over the steps.
    pub share_in_reach: f64,
    has_classes: bool,
}

impl Size {
    /// At most, without any of the work.
    pub fn new(problem: &Problem, steps: u64, by_square: bool) -> Self {
        let model = Facts(problem).model();
        let squares = model.squares_in_reach(steps);
        let orbits = ClassBudget::new(problem).ok().map(|budget| budget.orbits);
        let orbits = orbits.filter(|&orbits| !by_square && orbits <= squares);
        let (nodes, is_spreading) = (orbits.unwrap_or(squares), squares < Facts(problem).model().squares() as f64);
        let share_in_reach = if is_spreading { 1.0 / (model.dimensions + 1) as f64 } else { 1.0 };
        Self { nodes, edges: nodes * model.moves.len() as f64, share_in_reach, has_classes: orbits.is_some() }
    }

    pub fn bytes(self) -> f64 {
        self.nodes * if self.has_classes { 40.0 } else { 140.0 } + 18.0 * self.edges
    }
}

impl Chain {
    pub fn new(task: &Task, problem: &Problem, steps: u64, by_square: bool) -> Result<Self> {
        let mut chain = match Size::new(problem, steps, by_square).has_classes {
            true => Self::of_classes(task, problem)?,
            false => Self::of_squares(task, problem, steps)?,
        };
        let Self { nodes, edges, degrees, .. } = &mut chain;
        for &(target, source, weight) in &*edges {
            let node = &mut nodes[source as usize];
            (node.degree, node.next_length) = (node.degree + u64::from(weight), node.next_length.max(target + 1));
            nodes[target as usize].edges_end += 1;
        }
        edges.sort_unstable();
        degrees.extend(std::collections::BTreeSet::from_iter(nodes.iter().map(|node| node.degree)));
        let (mut next_length, mut edges_end) = (0, 0);
        for node in nodes {
            (next_length, edges_end) = (next_length.max(node.next_length), edges_end + node.edges_end);
            let degree = degrees.partition_point(|&degree| degree < node.degree) as u64;
            *node = Node { degree, next_length, edges_end, ..*node };
        }
        Ok(chain)
    }

    fn of_classes(task: &Task, problem: &Problem) -> Result<Self> {
        let classes = find_classes(task, problem)?;
        let reached = classes.transitions().iter().filter(|edge| edge.from < classes.reachable());
        Ok(Self {
            starts: classes.starts().iter().copied().take_while(|&starts| starts > 0).collect(),
            degrees: Vec::new(),
            nodes: classes.ends()[..classes.reachable()].iter().map(|&end| Node::new(end > 0)).collect(),
            edges: reached.map(|edge| (edge.to as u32, edge.from as u32, edge.moves as u32)).collect(),
            squares: HashMap::new(),
            model: Facts(problem).model().clone(),
        })
    }

    /// The squares at the last step need no moves.
    fn of_squares(task: &Task, problem: &Problem, steps: u64) -> Result<Self> {
        let model = Facts(problem).model();
        let starts = points(model.start.map_or(model.bounds().unwrap_or_default(), |start| [start; 2]));
        let mut frontier = Frontier::new(starts.filter(|&point| model.is_square(point)));
        let starts = vec![1; frontier.nodes.len()];
        let mut squares = HashMap::from_iter(frontier.nodes.iter().copied().zip(0..));
        let mut nodes = Vec::from_iter(frontier.nodes.iter().map(|&square| Node::new(model.is_end(square))));
        let mut edges = Vec::new();
        // Squares are expanded in the order of their numbers.
        let mut source = 0;
        while frontier.distance < steps && !frontier.nodes.is_empty() {
            frontier.advance(task, |square, next| {
                for step in &model.moves {
                    let Some(landing) = model.land(moved(square, 1, step.by)) else { continue };
                    let target = *squares.entry(landing).or_insert_with(|| {
                        next.push(landing);
                        nodes.push(Node::new(model.is_end(landing)));
                        nodes.len() as u32 - 1
                    });
                    edges.push((target, source, step.weight));
                }
                source += 1;
                Ok(())
            })?;
        }
        Ok(Self { starts, degrees: Vec::new(), nodes, edges, squares, model: model.clone() })
    }

    pub fn size(&self) -> Size {
        let (nodes, edges) = (self.nodes.len() as f64, self.edges.len() as f64);
        Size { nodes, edges, share_in_reach: 1.0, has_classes: self.squares.is_empty() }
    }

    /// A hash (FNV-1a, by words) of the nodes' numbering and moves. Saved values are filed under it, so its form is fixed.
    pub fn digest(&self) -> u64 {
        let words = self.edges.iter().flat_map(|&(target, source, weight)| [target, source, weight]);
        words.fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3))
    }

    pub fn is_end(&self, node: usize) -> bool {
        self.nodes[node].is_end
    }

    /// Its place among the degrees.
    pub fn degree_of(&self, node: usize) -> usize {
        self.nodes[node].degree as usize
    }

    /// How many nodes a walk may be on, a step after it was on the first so many.
    pub fn next_length(&self, length: usize) -> usize {
        length.checked_sub(1).map_or(0, |last| self.nodes[last].next_length as usize)
    }

    /// Sources and weights.
    pub fn moves_into(&self, node: usize) -> impl Iterator<Item = (usize, u64)> {
        let first = node.checked_sub(1).map_or(0, |before| self.nodes[before].edges_end);
        self.edges[first..self.nodes[node].edges_end]
            .iter()
            .map(|&(_, source, weight)| (source as usize, weight.into()))
    }

    /// A point past a joined edge is the square that it stands for.
    pub fn node_at(&self, square: Vector) -> Option<usize> {
        self.squares.get(&self.model.land(square)?).map(|&node| node as usize)
    }
}

impl Node {
    fn new(is_end: bool) -> Self {
        Self { is_end, ..Self::default() }
    }
}
