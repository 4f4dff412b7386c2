//! The length of a shortest route, by breadth-first search in a box that grows until the answer is certain.

use crate::describe::problem::Ends;
use crate::geometry::point::{reach, reversed};
use crate::geometry::terrain::{Extent, Terrain};
use crate::text::quantity;
use crate::{Board, Point, Problem, Result, Wrap, bail};

const MAX_SQUARES: f64 = (1 << 26) as f64;
/// Squares times moves.
const MAX_WORK: f64 = (1u64 << 33) as f64;

/// The fewest moves from the problem's start to its end, or `None` if no walk gets there.
pub fn shortest_length(problem: &Problem) -> Result<Option<u64>> {
    let Ends::Between(Some(start), Some(end)) = problem.ends else {
        bail!(InvalidInput, "a shortest route needs one start square and one end square; name both");
    };
    let (moves, reach) = (&problem.moves, reach(&problem.moves));
    let longest = reach.row.max(reach.column).max(1);
    let mut margin = 4 * longest;

    // On the open plane the moves of any route can be reordered to stay within four moves' length of the straight
    // line (Steinitz's lemma, with Grinberg and Sevastyanov's constant). Walls and holes can only lengthen a route.
    let mut at_least = 0;
    if problem.wrap() == Wrap::None && problem.terrain.squares() as f64 > (2 * margin).pow(2) as f64 {
        let plane = Terrain::new(&Board::INFINITE, Wrap::None);
        let Some(length) = search(&plane, moves, start, end, margin)?.length else { return Ok(None) };
        at_least = length;
    }
    loop {
        let forward = search(&problem.terrain, moves, start, end, margin)?;
        match forward.length {
            _ if !forward.cut_short => return Ok(forward.length),
            // A shorter route outside the box would have to cross the margin twice.
            Some(length) if length == at_least || length as i64 * longest <= 2 * margin => return Ok(Some(length)),
            None if !search(&problem.terrain, &reversed(moves), end, start, margin)?.cut_short => return Ok(None),
            _ => margin *= 2,
        }
    }
}

struct Outcome {
    length: Option<u64>,
    /// Whether a legal move was ignored because it left the box.
    cut_short: bool,
}

/// One axis of the box.
struct Side<'a> {
    extent: &'a Extent,
    first: i64,
    length: i64,
}

impl<'a> Side<'a> {
    fn new(extent: &'a Extent, a: i64, b: i64, margin: i64) -> Self {
        let (low, high) = (a.min(b), a.max(b));
        if extent.wraps {
            let (first, gap) =
                if 2 * (high - low) <= extent.len() { (low, high - low) } else { (high, extent.len() - (high - low)) };
            return Self { extent, first: first - margin, length: extent.len().min(gap + 2 * margin + 1) };
        }
        let first = extent.range.start.max(low - margin);
        Self { extent, first, length: extent.range.end.min(high + margin + 1) - first }
    }

    fn index(&self, coordinate: i64) -> Option<i64> {
        Some(self.extent.wrap(coordinate - self.first)).filter(|index| (0..self.length).contains(index))
    }
}

fn search(terrain: &Terrain, moves: &[Point], start: Point, end: Point, margin: i64) -> Result<Outcome> {
    let rows = Side::new(&terrain.rows, start.row, end.row, margin);
    let columns = Side::new(&terrain.columns, start.column, end.column, margin);
    let squares = rows.length as f64 * columns.length as f64;
    if squares > MAX_SQUARES || squares * moves.len() as f64 > MAX_WORK {
        bail!(
            TooLarge,
            "settling the shortest route needs a search of {} squares, which is past the limit; give the steps as \
             a number, or choose nearer squares or a smaller board",
            quantity(squares)
        );
    }
    let mut seen = vec![false; squares as usize];
    let mut cut_short = false;
    let mut is_new = |square: &Point| {
        let index = rows.index(square.row).zip(columns.index(square.column));
        cut_short |= index.is_none();
        index.is_some_and(|(row, column)| !std::mem::replace(&mut seen[(row * columns.length + column) as usize], true))
    };
    let mut frontier: Vec<Point> = [start].into_iter().filter(&mut is_new).collect();
    let mut length = 0;
    while !frontier.is_empty() && !frontier.contains(&end) {
        let landings =
            frontier.iter().flat_map(|&square| moves.iter().filter_map(move |&step| terrain.land(square + step)));
        frontier = landings.filter(&mut is_new).collect();
        length += 1;
    }
    Ok(Outcome { length: (!frontier.is_empty()).then_some(length), cut_short })
}
