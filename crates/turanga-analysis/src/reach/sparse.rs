//! Breadth-first search in a set of squares, for joined edges and for squares that lie far apart.

use std::collections::HashSet;

use turanga_core::lattice::{Vector, moved};
use turanga_core::{Model, Remedy, Result};
use turanga_run::Task;

/// In the set, while it grows, and in the frontier.
const BYTES_PER_SQUARE: f64 = 150.0;
/// From so many squares on, the way they have grown shows how many there will be.
const TELLING: usize = 1 << 17;

/// The number of ends at each distance up to `steps`, or until there are no more squares. There are at most `most`.
pub fn search(task: &Task, model: &Model, start: Vector, steps: u64, most: f64) -> Result<Vec<u64>> {
    let check = |squares: f64| {
        let outcome = task.check_memory("the search for the squares in reach", squares * BYTES_PER_SQUARE);
        outcome.map_err(|cause| cause.with_remedies([Remedy::Smaller]))
    };
    let (mut seen, mut frontier) = (HashSet::from([start]), vec![start]);
    let (mut counts, mut totals) = (vec![u64::from(model.is_end(start))], vec![1.0f64]);
    let (mut expected, mut unreported) = (f64::INFINITY, 0);
    while counts.len() as u64 <= steps && !frontier.is_empty() {
        for square in std::mem::take(&mut frontier) {
            let landings = model.moves.iter().filter_map(|step| model.land(moved(square, 1, step.by)));
            frontier.extend(landings.filter(|&square| seen.insert(square)));
            unreported += model.moves.len();
            if unreported > 1 << 14 {
                check(seen.len() as f64)?;
                task.progress(seen.len() as f64 / expected.max(seen.len() as f64))?;
                unreported = 0;
            }
        }
        counts.push(frontier.iter().filter(|&&square| model.is_end(square)).count() as u64);
        totals.push(seen.len() as f64);
        if seen.len() > TELLING && !frontier.is_empty() {
            // The squares grow as a power of the distance. It is rounded down, to err towards running the search.
            let distance = totals.len() - 1;
            let power = (totals[distance] / totals[distance.div_ceil(2)]).log2().min(model.dimensions as f64);
            expected = (totals[distance] * (steps as f64 / distance as f64).powf((power + 0.1).floor())).min(most);
            check(expected / 2.0)?;
        }
    }
    Ok(counts)
}
