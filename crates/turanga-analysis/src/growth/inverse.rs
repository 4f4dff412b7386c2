//! Inverse iteration, for any strongly connected graph. Its shift is found by bisection.
//!
//! With s above the eigenvalue, the inverse of s - Q is positive, so the period does not matter. A solve subtracts
//! nothing, so even the smallest entries keep their digits.

use turanga_core::{Result, Task};

use super::bounds::{DIGITS, Growth};
use super::wide::Wide;
use crate::envelope::{Envelope, Factors, Reals};
use crate::graph::Graph;

/// The bisection ends at this width, in proportion, and so does the narrowing of the bounds.
const FINEST: f64 = 1e-14;
/// Bounds that give every digit need be no closer than this.
const FINE: f64 = 2e-13;
const USUAL_SHIFTS: f64 = 16.0;
/// At the last shift each solve gains many digits, but some entries may be too small by thousands.
const MAX_SOLVES: usize = 400;

/// Seconds and bytes.
pub fn cost(envelope: &Envelope) -> (f64, f64) {
    (USUAL_SHIFTS * (envelope.products() * 0.3e-9 + envelope.entries() * 10e-9), 8.0 * envelope.entries())
}

pub fn perron(task: &Task, graph: &Graph, envelope: &Envelope) -> Result<(Growth, Vec<Wide>)> {
    let (mut growth, mut vector) = (Growth::of_row_sums(graph), vec![Wide::ONE; graph.len()]);
    // Rounding may mislead these two, so they only steer the search.
    let (mut below, mut above) = (growth.lower(), growth.upper() * (1.0 + FINEST));
    let is_settled = |growth: Growth| growth.width() < if growth.digits() == DIGITS { FINE } else { FINEST };
    for round in 0.. {
        task.progress(f64::from(round) / USUAL_SHIFTS)?;
        let is_last = above - below < FINEST * above;
        let shift = if is_last { above * (1.0 + FINEST) } else { (below + above) / 2.0 };
        match envelope.factor(task, Reals, graph, |_| shift)? {
            None => below = shift,
            Some(factors) => {
                for _ in 0..MAX_SOLVES {
                    solve(task, &factors, &mut vector)?;
                    let before = growth.width();
                    growth = Growth::of_vector(graph, &vector).into_iter().fold(growth, Growth::narrowed);
                    if is_settled(growth) {
                        return Ok((growth, vector));
                    }
                    if growth.width() > before / 2.0 && (!is_last || before < FINE) {
                        break;
                    }
                }
                (below, above) = (below.max(growth.lower()), shift.min(growth.upper()));
            }
        }
        if is_last {
            break;
        }
    }
    Ok((growth, vector))
}

/// No entry off the diagonals of the factors is positive.
pub fn solve(task: &Task, factors: &Factors<f64>, vector: &mut [Wide]) -> Result<()> {
    let poll = |node: usize| if node.is_multiple_of(4096) { task.poll() } else { Ok(()) };
    for node in 0..vector.len() {
        let (first, row) = factors.row(node);
        let add = |sum: Wide, (entry, value): (&f64, &Wide)| sum.plus(value.times(-entry));
        vector[node] = row.iter().zip(&vector[first..]).fold(vector[node], add);
        poll(node)?;
    }
    for node in (0..vector.len()).rev() {
        let ((first, column), value) = (factors.column(node), vector[node].times(factors.inverses[node]));
        vector[node] = value;
        column.iter().zip(&mut vector[first..]).for_each(|(entry, sum)| *sum = sum.plus(value.times(-entry)));
        poll(node)?;
    }
    Ok(())
}
