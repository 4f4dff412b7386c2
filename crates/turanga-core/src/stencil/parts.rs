//! A problem as a weighted sum of stencils.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::build::Walks;
use crate::describe::problem::{Ends, Plane};
use crate::geometry::point::reach;
use crate::geometry::terrain::{Extent, Terrain};
use crate::geometry::window::Window;
use crate::text::quantity;
use crate::{Facts, Point, Problem, Result, Stencil, bail};

const MAX_STARTS: usize = 1 << 22;

/// The stencils whose weighted counts add up to a problem's, before any cumulative sum. Most problems have one.
/// Walks from every square have several, if they return to their start or if the board is vast beside their reach.
#[derive(Clone, Debug)]
pub struct Stencils {
    moves: Arc<[Point]>,
    steps: u64,
    parts: Vec<Summand>,
}

#[derive(Clone, Debug)]
struct Summand {
    weight: i128,
    terrain: Arc<Terrain>,
    from: Option<Point>,
    to: Option<Point>,
}

/// One term of [`Stencils`].
#[derive(Clone, Debug)]
pub struct Part {
    /// How many times its walks count.
    pub weight: i128,
    /// Its walks.
    pub stencil: Stencil,
}

impl Stencils {
    /// For the counts from 0 to `steps`.
    pub fn new(problem: &Problem, steps: u64) -> Result<Self> {
        // The rim at step 0 looks one move ahead, so the window must hold that move.
        let (problem, steps) = (Facts(problem).plane()?, steps.max(1));
        let terrain = Arc::new(problem.terrain.clone());
        let parts = match problem.ends {
            Ends::Between(None, None) if !terrain.has_holes() => smaller_boards(problem, steps),
            Ends::Between(from, to) => vec![Summand { weight: 1, terrain, from, to }],
            Ends::EachToItself => {
                let returning =
                    |(at, weight)| Summand { weight, terrain: terrain.clone(), from: Some(at), to: Some(at) };
                kinds_of_start(problem, steps)?.into_iter().map(returning).collect()
            }
        };
        Ok(Self { moves: problem.moves.clone(), steps, parts })
    }

    /// About the most memory that [`Stencils::new`] takes.
    pub fn bytes(problem: &Problem, steps: u64) -> f64 {
        let Ok(problem @ Plane { ends: Ends::EachToItself, .. }) = Facts(problem).plane() else { return 0.0 };
        let kinds: f64 = Kinds::of_axes(problem, steps.max(1)).iter().map(|kinds| kinds.count() as f64).product();
        kinds.min(MAX_STARTS as f64) * (2 * size_of::<(Point, i128)>() + size_of::<Summand>()) as f64
    }

    /// The number of parts, which is at least 1.
    pub fn count(&self) -> usize {
        self.parts.len()
    }

    /// Builds one part.
    pub fn part(&self, index: usize) -> Result<Part> {
        let Summand { weight, ref terrain, from, to } = self.parts[index];
        Ok(Part {
            weight,
            stencil: Walks { terrain, moves: self.moves.to_vec(), from, to, steps: self.steps }.counts()?,
        })
    }
}

/// A walk whose first and last rows are h apart fits a board of n >= h rows in n - h ways. So beyond the reach of
/// the walks, the count from every square is linear in each side, and follows from two short sides.
fn smaller_boards(problem: &Plane, steps: u64) -> Vec<Summand> {
    let sides = |extent: &Extent, reach: i64| {
        let (length, short) = (i128::from(extent.len()), (i128::from(reach) * i128::from(steps)).max(1));
        let more = length - short;
        if length > 2 * short + 1 {
            vec![(short as i64, 1 - more), (short as i64 + 1, more)]
        } else {
            vec![(extent.len(), 1)]
        }
    };
    let (terrain, reach, mut parts) = (&problem.terrain, reach(&problem.moves), Vec::new());
    for (rows, row_weight) in sides(&terrain.rows, reach.row) {
        for (columns, column_weight) in sides(&terrain.columns, reach.column) {
            let terrain = Arc::new(terrain.resized(rows, columns));
            parts.push(Summand { weight: row_weight * column_weight, terrain, from: None, to: None });
        }
    }
    parts
}

/// If no wall or hole is in reach for `steps`, the number of starts s and of moves m: there are s * m^t walks.
pub(crate) fn free_growth(problem: &Plane, steps: u64) -> Option<(u128, u64)> {
    let (from, to) = match problem.ends {
        Ends::Between(from, None) => (from, None),
        Ends::Between(None, to) => (None, to),
        _ => return None,
    };
    let window = Window::for_walks(&problem.terrain, &problem.moves, from, to, steps);
    // From everywhere to one square is, backward, from one square to anywhere.
    let starts = if to.is_some() { 1 } else { problem.starts() };
    (!window.has_walls() && !window.has_holes()).then(|| (starts, problem.moves.len() as u64))
}

/// One start for each set of squares that have the same returning walks, with the size of the set.
fn kinds_of_start(problem: &Plane, steps: u64) -> Result<BTreeMap<Point, i128>> {
    let Plane { terrain, moves, .. } = problem;
    let [rows, columns] = Kinds::of_axes(problem, steps);
    let starts = rows.count() as f64 * columns.count() as f64;
    if starts > MAX_STARTS as f64 {
        bail!(TooLarge, "{} starts would each need a run, and the limit is {MAX_STARTS}", quantity(starts));
    }
    let window = Window::whole(terrain);
    let fold = window.symmetries(&window.moves(moves), &[]);
    let mut kinds = BTreeMap::new();
    for (row, alike_rows) in rows.iter() {
        for (column, alike_columns) in columns.iter() {
            if let Some(start) = fold.apply(Point::new(row, column)).filter(|&start| !terrain.is_hole(start)) {
                *kinds.entry(start).or_default() += alike_rows * alike_columns;
            }
        }
    }
    Ok(kinds)
}

/// The coordinates of one axis. A returning walk strays no farther than `margin`, so all beyond that from the
/// walls are alike.
struct Kinds {
    length: i64,
    margin: i64,
}

impl Kinds {
    fn of_axes(Plane { terrain, moves, .. }: &Plane, steps: u64) -> [Self; 2] {
        let margin = |reach: i64| reach.saturating_mul((steps / 2).min(i64::MAX as u64) as i64);
        [(&terrain.rows, reach(moves).row), (&terrain.columns, reach(moves).column)]
            .map(|(extent, reach)| Self::new(extent, margin(reach), terrain.has_holes()))
    }

    fn new(extent: &Extent, margin: i64, has_holes: bool) -> Self {
        let margin = match (has_holes, extent.wraps) {
            (true, _) => extent.len(),
            (false, true) => 0,
            (false, false) => margin.min(extent.len()),
        };
        Self { length: extent.len(), margin }
    }

    fn count(&self) -> i64 {
        self.length.min(2 * self.margin + 1)
    }

    /// A coordinate of each kind, and how many it stands for.
    fn iter(&self) -> impl Iterator<Item = (i64, i128)> {
        let merged = self.length - self.count();
        (0..self.count()).map(move |index| match index.cmp(&self.margin) {
            std::cmp::Ordering::Less => (index, 1),
            std::cmp::Ordering::Equal => (index, 1 + i128::from(merged)),
            std::cmp::Ordering::Greater => (index + merged, 1),
        })
    }
}
