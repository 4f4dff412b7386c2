//! The search in a set of squares, for joined edges and for squares that lie far apart.

use std::collections::HashSet;

use turanga_core::lattice::{Vector, moved};
use turanga_core::search::Frontier;
use turanga_core::{Model, Remedy, Result, Task};

/// In the set, while it grows, and in the frontier.
const BYTES_PER_SQUARE: f64 = 150.0;
/// From so many squares on, the way they have grown shows how many there will be.
const TELLING: usize = 1 << 17;
const WORK: &str = "the search for the squares in reach";
const SECONDS_PER_MOVE: f64 = 60e-9;

/// The number of ends at each distance up to `steps`, or until there are no more squares. A refusal asks for no more
/// than `box_bytes`, which is what the search on a box would take.
pub fn search(task: &Task, model: &Model, start: Vector, steps: u64, box_bytes: f64) -> Result<Vec<u64>> {
    let check = |squares: f64| {
        let outcome = task.check_memory(WORK, box_bytes.min(squares * BYTES_PER_SQUARE));
        outcome.map_err(|cause| cause.with_remedies([Remedy::Smaller]))
    };
    let estimate = |squares: f64| {
        let squares = squares.min(task.memory() / BYTES_PER_SQUARE).floor();
        task.check(WORK, squares * model.moves.len() as f64 * SECONDS_PER_MOVE, squares * BYTES_PER_SQUARE)
    };
    let most = model.squares_in_reach(steps).min(model.squares() as f64);
    // Where the bound is large it may be far too large, so the estimate waits for the first squares.
    let mut is_estimated = most <= TELLING as f64;
    if is_estimated {
        estimate(most)?;
    }
    let mut seen = HashSet::from([start]);
    let mut frontier = Frontier::new([start]);
    let mut counts = vec![u64::from(model.is_end(start))];
    let mut totals = vec![1.0f64];
    while frontier.distance < steps && !frontier.nodes.is_empty() {
        frontier.advance(task, |square, next| {
            let landings = model.moves.iter().filter_map(|step| model.land(moved(square, 1, step.by)));
            next.extend(landings.filter(|&square| seen.insert(square)));
            check(seen.len() as f64)
        })?;
        counts.push(frontier.nodes.iter().filter(|&&square| model.is_end(square)).count() as u64);
        totals.push(seen.len() as f64);
        if seen.len() > TELLING && !frontier.nodes.is_empty() {
            // The squares grow as a power of the distance. It is rounded down, to err towards running the search.
            let distance = totals.len() - 1;
            let power = (totals[distance] / totals[distance.div_ceil(2)]).log2().min(model.dimensions as f64);
            let expected = (totals[distance] * (steps as f64 / distance as f64).powf((power + 0.1).floor())).min(most);
            check(expected / 2.0)?;
            if !std::mem::replace(&mut is_estimated, true) {
                estimate(expected)?;
            }
            task.progress(totals[distance] / expected)?;
        }
    }
    Ok(counts)
}
