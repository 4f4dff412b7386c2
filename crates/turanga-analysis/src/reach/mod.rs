//! How many squares are at each distance from the start.

mod dense;
mod sparse;

use std::fmt;

use turanga_core::{Facts, Problem, Result, Steps, Target, Task, bail};

use crate::refusals::only_start;

/// An iterator over pairs of a distance and the number of squares that far from the start, for each distance that was
/// asked for, ascending. `Counter::reach` makes one, and has an example.
#[must_use]
pub struct Reach {
    /// For each distance, as far as any square is.
    squares: Vec<u64>,
    /// What every further distance has.
    beyond: u64,
    steps: Box<dyn Iterator<Item = u64> + Send>,
}

impl Iterator for Reach {
    type Item = (u64, u64);

    fn next(&mut self) -> Option<(u64, u64)> {
        let steps = self.steps.next()?;
        Some((steps, *usize::try_from(steps).ok().and_then(|at| self.squares.get(at)).unwrap_or(&self.beyond)))
    }
}

impl fmt::Debug for Reach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reach").finish_non_exhaustive()
    }
}

/// Counts the squares on which the problem's walks may end.
pub fn reach(task: &Task, problem: &Problem, steps: &Steps) -> Result<Reach> {
    let (model, last) = (Facts(problem).model(), steps.last().unwrap_or(0));
    let start = only_start(model)?;
    if model.target == Target::Outside || problem.modulus().is_some() || problem.has_probability() {
        bail!(
            InvalidInput(End),
            "reach counts squares of the board, exactly; drop `outside`, the modulus or `probability`"
        );
    }
    let mut squares = match dense::Layout::new(problem, model, start, last) {
        Some(layout) if layout.bytes <= task.memory() => layout.search(task, model, start, last)?,
        layout => sparse::search(task, model, start, last, layout.map_or(f64::INFINITY, |layout| layout.bytes))?,
    };
    let mut beyond = 0;
    if problem.is_cumulative() {
        for count in &mut squares {
            beyond += *count;
            *count = beyond;
        }
    }
    Ok(Reach { squares, beyond, steps: Box::new(steps.iter()) })
}
