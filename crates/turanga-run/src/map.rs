//! The count on every square.

use std::collections::BTreeSet;
use std::ops::Range;

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::text::quantity;
use turanga_core::{Facts, Point, Problem, Provenance, Result, Stencil, bail};

use crate::plan::{OutputSize, Route};
use crate::run::{Outcome, Values};
use crate::source::Source;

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
    provenance: BTreeSet<Provenance>,
}

impl Map {
    /// The rows of the board. On an unbounded board, or one of more than 2^26 squares, those within reach.
    /// Those may run past a joined edge, so that on a torus row -1 is the last.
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

    /// Each engine that took part.
    pub fn provenance(&self) -> impl Iterator<Item = &Provenance> {
        self.provenance.iter()
    }

    /// The rows and columns that a map shows, unless they are too many.
    pub(crate) fn extent(problem: &Problem, stencil: &Stencil) -> Result<(Range<i64>, Range<i64>)> {
        let (rows, columns) = match problem.board().size() {
            Some((rows, columns)) if rows as f64 * columns as f64 <= MAX_SQUARES => (0..rows as i64, 0..columns as i64),
            _ => stencil.extent(),
        };
        let shown = (rows.end - rows.start) as f64 * (columns.end - columns.start) as f64;
        if shown > MAX_SQUARES {
            bail!(TooLarge, "it has {} squares, and the limit is {}", quantity(shown), quantity(MAX_SQUARES));
        }
        Ok((rows, columns))
    }

    /// The memory of a finished map.
    pub(crate) fn bytes(size: OutputSize) -> f64 {
        size.values * ((size_of::<Point>() + 2 * size_of::<BigUint>()) as f64 + size.max_bits() / 8.0)
    }

    /// Call it inside the machine's pool.
    pub(crate) fn new(Outcome { plan, values, provenance }: Outcome) -> Result<Self> {
        let (Route::Stencil(walks), Values::Residues(recombiner)) = (&plan.route, values) else {
            unreachable!("no other method is tried")
        };
        let (stencil, bits) = (walks.stencil().clone(), walks.bits(0));
        let (rows, columns) = Self::extent(&plan.problem, &stencil)?;
        let squares: Vec<Point> = stencil.field_squares().collect();
        let count = |index| recombiner.value(index, bits, || "on a square of the map".into());
        let counts = (0..squares.len()).into_par_iter().map(count).collect::<Result<_>>()?;
        Ok(Self { problem: plan.problem, stencil, rows, columns, squares, counts, provenance })
    }
}
