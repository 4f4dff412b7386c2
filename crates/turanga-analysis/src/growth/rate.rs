//! The growth rate of a problem, and of one strongly connected graph.

use turanga_core::{Classes, End, Problem, Result, Start, Task, bail, find_classes};

use super::bounds::Growth;
use super::wide::Wide;
use super::{inverse, lanczos, operator};
use crate::envelope::Envelope;
use crate::graph::Graph;
use crate::refusals::check_bounded;

/// About how much of the time goes to finding the classes.
const CLASSES_SHARE: f64 = 0.1;

/// The limit superior of the t-th root of the count.
pub fn growth(task: &Task, problem: &Problem) -> Result<Growth> {
    // Every closed walk returns to its own start, and the classes are far fewer with a free end.
    let is_trace = problem.start() == Start::All && *problem.end() == End::Start;
    let free = is_trace.then(|| problem.to_builder().end(End::Any).build()).transpose()?;
    let problem = free.as_ref().unwrap_or(problem);
    check_bounded(problem, "the growth rate")?;
    let classes = find_classes(&task.part(0.0..CLASSES_SHARE), problem)?;
    let task = &task.part(CLASSES_SHARE..1.0);
    let (graph, sizes, ends) = (graph_of(task, &classes)?, classes.sizes().to_vec(), classes.ends().to_vec());
    drop(classes);

    let reversed = graph.reversed();
    let counted = reversed.reached(task, |class| ends[class] > 0)?;
    let components = graph.components(task, &reversed)?;
    drop(reversed);

    let mut growth = Growth::exactly(f64::from(problem.is_cumulative() && !counted.order.is_empty()));
    let mut places = Vec::new();
    let mut done = 0.0;
    for component in components.order.chunk_by(|_, &node| components.distances[node as usize] != Some(0)) {
        let shares = done..done + component.len() as f64 / graph.len() as f64;
        done = shares.end;
        if counted.contains(component[0] as usize) {
            let nodes = Vec::from_iter(component.iter().map(|&node| node as usize));
            let inner = graph.restricted(&nodes, &mut places);
            if Growth::of_row_sums(&inner).upper() > growth.lower() {
                growth = growth.max(perron(&task.part(shares), inner, |node| sizes[nodes[node]])?.0);
            }
        }
    }
    if growth.digits() == 0 {
        bail!(GaveUp, "the growth rate is known only to lie between {} and {}", growth.lower(), growth.upper());
    }
    Ok(growth)
}

pub fn graph_of(task: &Task, classes: &Classes) -> Result<Graph> {
    // Up to four graphs are held at once, or three and the vectors.
    let (nodes, edges) = (classes.reachable() as f64, classes.transitions().len() as f64);
    task.check_memory("the growth rate", 4.0 * Graph::bytes(nodes, edges) + 150.0 * nodes)?;
    Ok(Graph::of_classes(classes))
}

/// The largest eigenvalue of a strongly connected graph of classes, and about its eigenvector.
pub fn perron(task: &Task, graph: Graph, size: impl Fn(usize) -> u64) -> Result<(Growth, Vec<Wide>)> {
    let sums = Growth::of_row_sums(&graph);
    if sums.lower() == sums.upper() {
        return Ok((sums, vec![Wide::ONE; graph.len()]));
    }
    let reversed = graph.reversed();
    let is_symmetric = is_symmetric(&graph, &reversed, &size);
    let order = graph.banded_order(task, &reversed)?;
    drop(reversed);
    let banded = graph.restricted(&order, &mut Vec::new());
    drop(graph);

    // The caller's graph is held too, and the vectors.
    let task =
        &task.beside(2.0 * Graph::bytes(banded.len() as f64, banded.edges() as f64) + 150.0 * banded.len() as f64);
    let envelope = Envelope::new(&banded);
    let (seconds, bytes) = inverse::cost(&envelope);
    let sparse = is_symmetric.then(|| operator::Operator::new(&banded, |node| size(order[node])));
    let (growth, vector) = match sparse.filter(|sparse| lanczos::seconds(sparse) < seconds || bytes > task.memory()) {
        Some(sparse) => {
            task.check("the growth rate, by Lanczos's method,", lanczos::seconds(&sparse), 0.0)?;
            lanczos::perron(task, &banded, &sparse)?
        }
        None => {
            task.check("the growth rate, by elimination,", seconds, bytes)?;
            inverse::perron(task, &banded, &envelope)?
        }
    };
    let mut by_node = vec![Wide::ZERO; order.len()];
    order.iter().zip(vector).for_each(|(&node, value)| by_node[node] = value);
    Ok((growth, by_node))
}

/// Whether as many moves lead from all of one class into another as lead back.
fn is_symmetric(graph: &Graph, reversed: &Graph, size: impl Fn(usize) -> u64) -> bool {
    let mut row = Vec::new();
    (0..graph.len()).all(|node| {
        let flow = |from: usize, weight: u64| u128::from(size(from)) * u128::from(weight);
        row.clear();
        row.extend(graph.row(node).map(|(target, weight)| (target, flow(node, weight))));
        row.sort_unstable();
        reversed.row(node).map(|(source, weight)| (source, flow(source, weight))).eq(row.iter().copied())
    })
}
