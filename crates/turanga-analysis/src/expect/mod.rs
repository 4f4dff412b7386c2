//! Mean times of the walk as a Markov chain, as exact fractions.
//!
//! A walk picks among moves of total weight d, and goes on by those in Q. So the means from the classes solve
//! (D - Q) m = d.

mod lifting;

use std::fmt;

use num_bigint::BigUint;
use turanga_core::text::format_fraction;
use turanga_core::{End, Facts, Problem, Remedy, Result, Start, Task, bail, error, find_classes};
use turanga_crt::to_decimal;

use self::lifting::System;
use crate::graph::Graph;
use crate::refusals::check_bounded;

/// A mean number of moves, as a fraction in lowest terms. A mean displays as `62/43`, or `168/1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mean {
    numerator: BigUint,
    denominator: BigUint,
}

impl Mean {
    /// The numerator.
    pub fn numerator(&self) -> &BigUint {
        &self.numerator
    }

    /// The denominator.
    pub fn denominator(&self) -> &BigUint {
        &self.denominator
    }

    /// The mean in decimal, rounded to 15 significant digits if it has more.
    pub fn decimal(&self) -> String {
        format_fraction(&self.numerator, &self.denominator)
    }
}

impl fmt::Display for Mean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", to_decimal(&self.numerator), to_decimal(&self.denominator))
    }
}

/// The mean time to leave the board, or for a legal walk to stand on the end. `None` if that may never happen.
pub fn expect(task: &Task, problem: &Problem) -> Result<Option<Mean>> {
    check(problem)?;
    let legal = problem.is_legal();
    let classes = find_classes(&task.part(0.0..0.02), problem)?;
    let (nodes, edges) = (classes.reachable(), classes.transitions().len());
    task.check_memory("the mean time", 4.0 * Graph::bytes(nodes as f64, edges as f64) + 100.0 * nodes as f64)?;
    let (all, ends, starts) = (Graph::of_classes(&classes), classes.ends().to_vec(), classes.starts().to_vec());
    drop(classes);

    let choices = Vec::from_iter(
        (0..nodes).map(|node| if legal { all.row_sum(node) } else { Facts(problem).model().total_weight() }),
    );
    // An end keeps the moves from it, so that its own mean is the time to return.
    let graph = Graph::new((0..nodes).map(|node| all.row(node).filter(|&(target, _)| !(legal && ends[target] > 0))));
    drop(all);
    let reversed = graph.reversed();
    let visited = graph.reached(task, |node| starts[node] > 0)?;
    let stopping = reversed.reached(task, |node| graph.row_sum(node) < choices[node])?;
    if (0..nodes).any(|node| visited.contains(node) && !stopping.contains(node)) {
        return Ok(None);
    }
    let mut order = graph.banded_order(task, &reversed)?;
    order.retain(|&node| visited.contains(node));
    let ordered = |values: &[u64]| order.iter().map(|&node| values[node]).collect();
    let system = System {
        graph: graph.restricted(&order, &mut Vec::new()),
        choices: ordered(&choices),
        starts: ordered(&starts),
    };
    drop((graph, reversed));
    let (numerator, denominator) =
        system.mean(&task.part(0.02..1.0).beside(Graph::bytes(nodes as f64, edges as f64) + 100.0 * nodes as f64))?;
    Ok(Some(Mean { numerator, denominator }))
}

fn check(problem: &Problem) -> Result<()> {
    check_bounded(problem, "the mean time")?;
    if problem.modulus().is_some() || problem.is_cumulative() {
        bail!(InvalidInput(Modulus), "a mean time is one exact fraction; drop the modulus or `cumulative`");
    }
    match (problem.is_legal(), problem.end()) {
        (true, End::Any) => {
            bail!(InvalidInput(Legal), "a walk that picks among its legal moves never leaves; name an end")
        }
        (true, End::Start) if problem.start() == Start::All => {
            bail!(InvalidInput(Start), "a mean time to return is that of one square; name the start")
        }
        (false, End::Any | End::Outside) if !Facts(problem).model().slides() => Ok(()),
        (false, End::Any) => {
            Err(error!(InvalidInput(Piece), "the {} slides only within the board, so it never leaves", problem.piece())
                .with_remedies([Remedy::Legal]))
        }
        (false, _) => Err(error!(
            InvalidInput(End),
            "a walk that picks among all its moves may leave before it reaches the end, so it has no mean for one"
        )
        .with_remedies([Remedy::Legal])),
        (true, _) => Ok(()),
    }
}
