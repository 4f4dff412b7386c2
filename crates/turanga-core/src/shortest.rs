//! The length of a shortest route, by breadth-first search in a box that grows until the answer is certain.

use crate::describe::problem::{Ends, Form, Plane};
use crate::geometry::point::{reach, reversed};
use crate::geometry::terrain::{Extent, Terrain};
use crate::text::{format_bytes, quantity};
use crate::{Board, Point, Problem, Remedy, Result, Wrap, bail, error};

const MAX_SQUARES: f64 = (1 << 26) as f64;
/// Squares times moves.
const MAX_WORK: f64 = (1u64 << 33) as f64;

/// Refuses a problem whose first search is past the limit, without making it.
pub fn check_shortest(problem: &Problem) -> Result<()> {
    let Form::Plane(plane) = &problem.form else { return Ok(()) };
    let (search, start, end) = Search::new(problem, plane, f64::INFINITY)?;
    search.sides(search.open_plane().as_ref().unwrap_or(&plane.terrain), start, end).map(drop)
}

/// The fewest moves from the problem's start to its end, or `None` if no walk gets there, found in `memory` bytes.
pub fn shortest_length(problem: &Problem, memory: f64) -> Result<Option<u64>> {
    let plane @ Plane { terrain, moves, .. } = match &problem.form {
        Form::Plane(plane) => plane,
        Form::General(model) => return model.distance(memory),
    };
    let (mut search, start, end) = Search::new(problem, plane, memory)?;
    let mut at_least = 0;
    if let Some(plane) = search.open_plane() {
        let Some(length) = search.run(&plane, moves, start, end)?.length else { return Ok(None) };
        at_least = length;
    }
    loop {
        let forward = search.run(terrain, moves, start, end)?;
        match forward.length {
            _ if !forward.cut_short => return Ok(forward.length),
            // A shorter route outside the box would have to cross the margin twice.
            Some(length) if length == at_least || length as i64 * search.longest <= 2 * search.margin => {
                return Ok(Some(length));
            }
            None if !search.run(terrain, &reversed(moves), end, start)?.cut_short => return Ok(None),
            _ => search.margin *= 2,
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

struct Search<'a> {
    problem: &'a Problem,
    plane: &'a Plane,
    memory: f64,
    /// The longest move along either axis.
    longest: i64,
    /// How far the box reaches past the start and the end.
    margin: i64,
}

impl<'a> Search<'a> {
    /// With the start and the end.
    fn new(problem: &'a Problem, plane: &'a Plane, memory: f64) -> Result<(Self, Point, Point)> {
        let Ends::Between(Some(start), Some(end)) = plane.ends else {
            bail!(InvalidInput(Steps), "a shortest route needs one start square and one end square; name both");
        };
        let reach = reach(&plane.moves);
        let longest = reach.row.max(reach.column).max(1);
        Ok((Self { problem, plane, memory, longest, margin: 4 * longest }, start, end))
    }

    /// On the open plane the moves of any route can be reordered to stay within four moves' length of the straight
    /// line (Steinitz's lemma, with Grinberg and Sevastyanov's constant). Walls and holes can only lengthen a route.
    fn open_plane(&self) -> Option<Terrain> {
        let is_large = self.plane.terrain.squares() as f64 > (2 * self.margin).pow(2) as f64;
        (self.problem.wrap() == Wrap::None && is_large).then(|| Terrain::new(&Board::INFINITE, Wrap::None))
    }

    fn sides<'t>(&self, terrain: &'t Terrain, start: Point, end: Point) -> Result<[Side<'t>; 2]> {
        let rows = Side::new(&terrain.rows, start.row, end.row, self.margin);
        let columns = Side::new(&terrain.columns, start.column, end.column, self.margin);
        let squares = rows.length as f64 * columns.length as f64;
        if squares > MAX_SQUARES || squares * self.plane.moves.len() as f64 > MAX_WORK {
            bail!(
                TooLarge,
                "settling the shortest route on {} needs a search of {} squares, which is past the limit; give the \
                 steps as a number, or choose nearer squares or a smaller board",
                self.problem.board().name(),
                quantity(squares)
            );
        }
        Ok([rows, columns])
    }

    fn run(&self, terrain: &Terrain, moves: &[Point], start: Point, end: Point) -> Result<Outcome> {
        let [rows, columns] = self.sides(terrain, start, end)?;
        let mut seen = vec![0u64; (rows.length * columns.length) as usize / 64 + 1];
        let mut cut_short = false;
        let mut is_new = |square: &Point| {
            let index = rows.index(square.row).zip(columns.index(square.column));
            cut_short |= index.is_none();
            index.map(|(row, column)| (row * columns.length + column) as usize).is_some_and(|index| {
                let (word, bit) = (&mut seen[index / 64], 1 << (index % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            })
        };
        // Two frontiers are held, and a list that grows may take twice its length.
        let max_frontier = (self.memory / (4 * size_of::<Point>()) as f64) as usize;
        let mut frontier: Vec<Point> = [start].into_iter().filter(&mut is_new).collect();
        let mut length = 0;
        while !frontier.is_empty() && !frontier.contains(&end) {
            let landings =
                frontier.iter().flat_map(|&square| moves.iter().filter_map(move |&step| terrain.land(square + step)));
            frontier = landings.filter(&mut is_new).take(max_frontier).collect();
            if frontier.len() == max_frontier {
                let (board, limit) = (self.problem.board().name(), format_bytes(self.memory));
                return Err(error!(
                    TooLarge,
                    "the search for a shortest route on {board} needs over {limit} of memory"
                )
                .with_remedies([Remedy::Memory]));
            }
            length += 1;
        }
        Ok(Outcome { length: (!frontier.is_empty()).then_some(length), cut_short })
    }
}
