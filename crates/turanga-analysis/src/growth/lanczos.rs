//! For a symmetric graph, in a few vectors of memory.
//!
//! Lanczos's method finds the eigenvalue. Conjugate gradients then solve (s - Q) v = 1 for an s just above it. Any
//! residual below 1 leaves Q v below s v in every entry, even where the eigenvector is too small to be found.

use turanga_core::{Result, Task};

use super::bounds::{DIGITS, Growth};
use super::operator::Operator;
use super::wide::Wide;
use crate::graph::Graph;

/// The products that both stages take together, for each move between the farthest nodes.
const USUAL_STEPS: f64 = 10.0;
/// A stage ends at this many times the usual steps.
const PATIENCE: f64 = 20.0;
/// How far above the eigenvalue s is, in proportion: the first of these that leaves every digit.
const MARGINS: [f64; 4] = [2e-13, 6e-14, 2e-14, 8e-15];
const RESTARTS: usize = 3;

pub fn seconds(operator: &Operator) -> f64 {
    usual_steps(operator) * (operator.edges as f64 * 0.5e-9 + 2e-6)
}

fn usual_steps(operator: &Operator) -> f64 {
    USUAL_STEPS * (operator.depth + 20) as f64 / f64::from(operator.period())
}

struct Iteration<'a> {
    operator: &'a Operator,
    task: &'a Task,
    steps: f64,
    between: Vec<f64>,
}

pub fn perron(task: &Task, graph: &Graph, operator: &Operator) -> Result<(Growth, Vec<Wide>)> {
    let mut iteration = Iteration { operator, task, steps: 0.0, between: Vec::new() };
    let rate = iteration.eigenvalue()?.powf(f64::from(operator.period()).recip());
    let margin_for = |rate: f64| MARGINS.into_iter().find(|margin| Growth::agree(rate, rate * (1.0 + 1.5 * margin)));
    let (mut growth, vector) = iteration.bounds(graph, rate, margin_for(rate).unwrap_or(MARGINS[0]))?;
    // On a large board the estimate may be too high for the last digit. The Rayleigh quotient is closer.
    if let Some(margin) = margin_for(growth.lower()).filter(|_| growth.digits() < DIGITS) {
        growth = growth.narrowed(iteration.bounds(graph, growth.lower(), margin)?.0);
    }
    Ok((growth, vector))
}

impl Iteration<'_> {
    /// From the least shift above `rate`, by this margin or a multiple of it, that gives a positive vector.
    fn bounds(&mut self, graph: &Graph, rate: f64, mut margin: f64) -> Result<(Growth, Vec<Wide>)> {
        let operator = self.operator;
        while margin < 1.0 {
            let shift = rate * (1.0 + margin);
            if let Some(solution) = self.solve(shift.powi(operator.period()))?
                && let vector = operator.on_all_nodes(&solution, shift)
                && let Some(growth) = Growth::of_symmetric(graph, &vector, |node| operator.size(node))
            {
                return Ok((growth, vector.into_iter().map(Wide::new).collect()));
            }
            margin *= 8.0;
        }
        Ok((Growth::of_row_sums(graph), vec![Wide::ONE; graph.len()]))
    }

    fn apply(&mut self, vector: &[f64], image: &mut [f64]) -> Result<()> {
        self.operator.apply(vector, &mut self.between, image);
        self.steps += 1.0;
        self.task.progress(self.steps / usual_steps(self.operator))
    }

    fn max_steps(&self) -> usize {
        (PATIENCE * usual_steps(self.operator)) as usize
    }

    /// The basis loses its orthogonality as the largest eigenvalue converges, which does that one no harm.
    fn eigenvalue(&mut self) -> Result<f64> {
        let operator = self.operator;
        let (mut previous, mut current, mut next) = (operator.vector(0.0), operator.vector(1.0), operator.vector(0.0));
        let (mut norm, mut tridiagonal) = (operator.dot(&current, &current).sqrt(), Vec::new());
        let (mut estimate, mut next_check) = (0.0, 16);
        for step in 1..self.max_steps() {
            let scale = norm.recip();
            current.iter_mut().for_each(|value| *value *= scale);
            self.apply(&current, &mut next)?;
            let alpha = operator.dot(&next, &current);
            tridiagonal.push((alpha, if step == 1 { 0.0 } else { norm }));
            for ((next, current), previous) in next.iter_mut().zip(&current).zip(&previous) {
                *next -= alpha * current + norm * previous;
            }
            norm = operator.dot(&next, &next).sqrt();
            (previous, current, next) = (current, next, previous);
            let is_exhausted = norm <= 1e-12 * alpha.abs();
            if step >= next_check || is_exhausted {
                let before = std::mem::replace(&mut estimate, largest_eigenvalue(&tridiagonal));
                if estimate - before < 4e-15 * estimate || is_exhausted {
                    break;
                }
                next_check = step + 8 + step / 16;
            }
        }
        Ok(estimate)
    }

    /// `None` if the shift proves to be too low, or the residual stays too large.
    fn solve(&mut self, shift: f64) -> Result<Option<Vec<f64>>> {
        let operator = self.operator;
        let (mut solution, mut image) = (operator.vector(0.0), operator.vector(0.0));
        let is_small = |residual: &[f64], most: f64| residual.iter().all(|value| value.abs() < most);
        // The residual that is kept drifts from the true one, so that is found afresh and corrected for.
        for _ in 0..=RESTARTS {
            self.apply(&solution, &mut image)?;
            let mut residual = operator.vector(1.0);
            residual.iter_mut().zip(&solution).zip(&image).for_each(|((r, x), q)| *r -= shift * x - q);
            if is_small(&residual, 0.9) {
                return Ok(Some(solution));
            }
            let (mut direction, mut correction) = (residual.clone(), operator.vector(0.0));
            let mut square = operator.dot(&residual, &residual);
            for _ in 0..self.max_steps() {
                self.apply(&direction, &mut image)?;
                image.iter_mut().zip(&direction).for_each(|(q, p)| *q = shift * p - *q);
                let length = square / operator.dot(&direction, &image);
                if !(length > 0.0 && length.is_finite()) {
                    return Ok(None);
                }
                residual.iter_mut().zip(&image).for_each(|(r, q)| *r -= length * q);
                let before = std::mem::replace(&mut square, operator.dot(&residual, &residual));
                let kept = square / before;
                for ((x, p), r) in correction.iter_mut().zip(&mut direction).zip(&residual) {
                    (*x, *p) = (*x + length * *p, r + kept * *p);
                }
                if is_small(&residual, 0.5) {
                    break;
                }
            }
            solution.iter_mut().zip(correction).for_each(|(x, more)| *x += more);
        }
        Ok(None)
    }
}

/// Of the matrix with these entries on its diagonal and before it. Above it, every pivot of s - T is positive.
fn largest_eigenvalue(tridiagonal: &[(f64, f64)]) -> f64 {
    let is_above = |shift: f64| {
        let next =
            |pivot: f64, &(on, before): &(f64, f64)| Some(shift - on - before * before / pivot).filter(|&p| p > 0.0);
        tridiagonal.iter().try_fold(1.0, next).is_some()
    };
    let most = tridiagonal.iter().map(|&(on, before)| on.abs().max(before)).fold(0.0, f64::max);
    let halve = |(below, above): (f64, f64), _| match (below + above) / 2.0 {
        middle if is_above(middle) => (below, middle),
        middle => (middle, above),
    };
    (0..60).fold((0.0, 3.0 * most), halve).1
}
