//! The growth rate on a bounded board: the largest eigenvalue of the classes that a counted walk can pass through.
//!
//! It is the largest over the strongly connected components. For each, an iteration in floating point finds a
//! positive vector. Only [`bounds`] has to be right: a poor vector costs digits, and never gives a wrong one.

mod bounds;
mod distribution;
mod inverse;
mod lanczos;
mod operator;
mod wide;

pub use bounds::Growth;
pub use distribution::{Distribution, distribution};

use turanga_core::{Classes, End, Problem, Result, Start, bail};
use turanga_run::Task;

use self::wide::Wide;
use crate::check_bounded;
use crate::envelope::Envelope;
use crate::graph::Graph;

/// The limit superior of the t-th root of the count.
pub fn growth(task: &Task, problem: &Problem) -> Result<Growth> {
    // Every closed walk returns to its own start, and the classes are far fewer with a free end.
    let is_trace = problem.start() == Start::All && *problem.end() == End::Start;
    let free = is_trace.then(|| problem.to_builder().end(End::Any).build()).transpose()?;
    let problem = free.as_ref().unwrap_or(problem);
    check_bounded(problem, "the growth rate")?;
    let classes = task.classes(problem)?;
    let (graph, sizes, ends) = (graph_of(task, &classes)?, classes.sizes().to_vec(), classes.ends().to_vec());
    drop(classes);

    let reversed = graph.reversed();
    let is_counted = reversed.reached(|class| ends[class] > 0);
    let (nodes, component) = graph.components(&reversed);
    drop(reversed);

    let least = f64::from(problem.is_cumulative() && is_counted.contains(&true));
    let (mut growth, mut places, mut done) = (Growth::exactly(least), Vec::new(), 0);
    for part in nodes.chunk_by(|&a, &b| component[a] == component[b]) {
        let span = [done, done + part.len()].map(|count| count as f64 / nodes.len() as f64);
        done += part.len();
        if is_counted[part[0]] {
            let inner = graph.restricted(part, &mut places);
            if Growth::of_row_sums(&inner).upper() > growth.lower() {
                let report = |fraction: f64| task.progress(span[0] + fraction.min(1.0) * (span[1] - span[0]));
                growth = growth.max(perron(task, inner, |node| sizes[part[node]], &report)?.0);
            }
        }
    }
    if growth.digits() == 0 {
        bail!(GaveUp, "the growth rate is known only to lie between {} and {}", growth.lower(), growth.upper());
    }
    Ok(growth)
}

fn graph_of(task: &Task, classes: &Classes) -> Result<Graph> {
    // Up to four graphs are held at once, or three and the vectors.
    let (nodes, edges) = (classes.reachable() as f64, classes.transitions().len() as f64);
    task.check_memory("the growth rate", 4.0 * Graph::bytes(nodes, edges) + 150.0 * nodes)?;
    Ok(Graph::of_classes(classes))
}

/// Hears the share of one component's work that is done.
type Report<'a> = &'a (dyn Fn(f64) -> Result<()> + Sync);

/// The largest eigenvalue of a strongly connected graph of classes, and about its eigenvector.
fn perron(task: &Task, graph: Graph, size: impl Fn(usize) -> u64, report: Report) -> Result<(Growth, Vec<Wide>)> {
    let sums = Growth::of_row_sums(&graph);
    if sums.lower() == sums.upper() {
        return Ok((sums, vec![Wide::ONE; graph.len()]));
    }
    let reversed = graph.reversed();
    let is_symmetric = is_symmetric(&graph, &reversed, &size);
    let order = graph.banded_order(&reversed);
    drop(reversed);
    let banded = graph.restricted(&order, &mut Vec::new());
    drop(graph);

    let envelope = Envelope::new(&banded);
    let (seconds, bytes) = inverse::cost(&envelope);
    let sparse = is_symmetric.then(|| operator::Operator::new(&banded, |node| size(order[node])));
    let (growth, vector) = match sparse.filter(|sparse| lanczos::seconds(sparse) < seconds || bytes > task.memory()) {
        Some(sparse) => {
            task.check("the growth rate, by Lanczos's method,", lanczos::seconds(&sparse), 0.0)?;
            lanczos::perron(&banded, &sparse, report)?
        }
        None => {
            task.check("the growth rate, by elimination,", seconds, bytes)?;
            inverse::perron(task, &banded, &envelope, report)?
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
