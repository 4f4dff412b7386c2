//! The count on every square.

use std::ops::Range;

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::text::quantity;
use turanga_core::{Facts, Point, Problem, Result, Stencil, bail};

use crate::Method;
use crate::cost::{Bound, Cost, Rows};
use crate::demand::{Demand, Work};
use crate::limits::{describe, excess, strain};
use crate::machine::Machine;
use crate::progress::Tracker;
use crate::residues::Residues;
use crate::schedule::gather;

const MAX_SQUARES: f64 = (1 << 26) as f64;

/// The walks of one length, by the square on which they end.
#[derive(Clone, Debug)]
pub struct Map {
    problem: Problem,
    stencil: Stencil,
    rows: Range<i64>,
    columns: Range<i64>,
    /// One square of each orbit that can be reached, in reading order, and its count.
    squares: Vec<Point>,
    counts: Vec<BigUint>,
}

impl Map {
    /// The rows of the board. On an unbounded board, or one of more than 2^26 squares, those within reach.
    pub fn rows(&self) -> Range<i64> {
        self.rows.clone()
    }

    /// The columns, like [`Map::rows`].
    pub fn columns(&self) -> Range<i64> {
        self.columns.clone()
    }

    /// The number of walks that end on a square, or `None` for a hole or a place outside the rows and columns.
    pub fn get(&self, row: i64, column: i64) -> Option<&BigUint> {
        static ZERO: BigUint = BigUint::ZERO;
        let square = Point::new(row, column);
        (self.rows.contains(&row) && self.columns.contains(&column) && !Facts(&self.problem).is_hole(square)).then(
            || {
                let index = self.stencil.locate(square).and_then(|kept| self.squares.binary_search(&kept).ok());
                index.map_or(&ZERO, |index| &self.counts[index])
            },
        )
    }

    /// Call it inside the machine's pool.
    pub(crate) fn new(machine: &Machine, problem: &Problem, steps: u64) -> Result<Self> {
        if !matches!(machine.settings.method, Method::Auto | Method::Stencil) || problem.has_probability() {
            bail!(InvalidInput, "a map holds counts made by the stencil; drop the method and the probability");
        }
        let job = format!("a map of {}", describe(problem, steps));
        let too_large =
            |why: String| -> Result<Self> { bail!(TooLarge, "{job} {why}; ask for fewer steps or a smaller board") };
        let stencil = match Stencil::for_map(problem, steps) {
            Err(cause) if cause.kind() == turanga_core::ErrorKind::TooLarge => {
                return too_large(format!("is too large: {cause}"));
            }
            stencil => stencil?,
        };
        let (rows, columns) = match problem.board().size() {
            Some((rows, columns))
                if rows as f64 * columns as f64 <= MAX_SQUARES || problem.wrap() != turanga_core::Wrap::None =>
            {
                (0..rows as i64, 0..columns as i64)
            }
            _ => {
                let (first, last) = stencil.corners();
                (first.row..last.row + 1, first.column..last.column + 1)
            }
        };
        let shown = (rows.end - rows.start) as f64 * (columns.end - columns.start) as f64;
        if shown > MAX_SQUARES {
            return too_large(format!("has {} squares, and the limit is {}", quantity(shown), quantity(MAX_SQUARES)));
        }

        let bound = Bound::new(problem);
        let (work, need, bits) = (Work::Field(&stencil), bound.need(problem, steps), bound.bits(steps));
        let count = 2.0 * stencil.updates_during(steps..steps + 1);
        let values = Rows { count, ..Rows::new(problem, &steps.into()) };
        let cost =
            machine.priced(|gpu| Cost::by_stencil(machine, gpu, work, need, values), |cost| cost.stencil_on_cpu)?;
        if strain(machine, cost, 0.0) > 1.0 {
            return too_large(excess(machine, cost, 0.0));
        }

        let tracker = Tracker::new(machine.settings.progress.clone(), cost.tracked());
        let crews = machine.crews(cost.stencil_on_cpu)?;
        let mut runs = Vec::new();
        for crew in &crews {
            let mut demands = [Demand::new(work, need, cost.stencil_on_cpu / crews.len() as f64)];
            gather(machine, crew, &mut demands, &tracker)?;
            let [demand] = demands;
            runs.push(Residues::new(demand.have, need));
        }
        let squares: Vec<Point> = stencil.field_squares().collect();
        let count = |index| Residues::agreed(&runs, problem, index, bits, || "on a square of the map".into());
        let counts = (0..squares.len()).into_par_iter().map(count).collect::<Result<_>>()?;
        tracker.finish();
        Ok(Self { problem: problem.clone(), stencil, rows, columns, squares, counts })
    }
}
