//! Passing rows to Python, a chunk at a time.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use turanga::{BigUint, Coordinates, Probability, Result};

use crate::integer::Integer;
use crate::stream::{CHUNK_BYTES, Source};

/// A chunk also ends once its first row has waited so long.
const CHUNK_TIME: Duration = Duration::from_millis(50);
/// About what a row takes in Python, beside its digits.
const ROW_BYTES: u64 = 128;

/// A numerator and a denominator, in lowest terms.
pub type Fraction = (Integer, Integer);

pub fn fraction(chance: &Probability) -> Fraction {
    (chance.numerator().clone().into(), chance.denominator().clone().into())
}

#[derive(Default)]
pub struct Row {
    pub end: Option<Coordinates>,
    /// `None` for walks of any length, and where a shortest route was asked for and there is none.
    pub steps: Option<u64>,
    pub count: BigUint,
    pub probability: Option<Fraction>,
}

impl From<turanga::Row> for Row {
    fn from(row: turanga::Row) -> Self {
        let (steps, probability) = (Some(row.steps()), row.probability().map(fraction));
        Self { end: None, steps, count: row.into_count(), probability }
    }
}

/// The rows of one board.
pub type Rows = Box<dyn Iterator<Item = Result<Row>> + Send>;

/// Consecutive rows of one board. A column that they lack is empty.
#[derive(Default, IntoPyObject)]
pub struct Columns {
    board: String,
    ends: Vec<Vec<i64>>,
    steps: Vec<Option<u64>>,
    counts: Vec<Integer>,
    probabilities: Vec<Fraction>,
    pub bytes: u64,
}

impl Columns {
    pub fn new(board: &str) -> Self {
        Self { board: board.into(), ..Self::default() }
    }

    pub fn push(&mut self, Row { end, steps, count, probability }: Row) {
        self.bytes += ROW_BYTES + count.bits() / 8 + probability.as_ref().map_or(0, |(_, below)| below.0.bits() / 4);
        self.ends.extend(end.map(|end| end.as_slice().to_vec()));
        self.steps.push(steps);
        self.counts.push(count.into());
        self.probabilities.extend(probability);
    }
}

/// Each table comes with its board's label, and is computed when it is reached.
pub fn source(mut tables: impl ExactSizeIterator<Item = Result<(String, Rows)>> + Send + 'static) -> Source {
    let mut current = None;
    Source::new(move || {
        let (began, mut chunk, mut bytes) = (Instant::now(), Vec::new(), 0);
        while let Some((board, mut rows)) = current.take().map(Ok).or_else(|| tables.next()).transpose()? {
            let (resumed, mut columns) = (Instant::now(), Columns::new(&board));
            while let Some(row) = rows.next() {
                columns.push(row?);
                if bytes + columns.bytes > CHUNK_BYTES || resumed.elapsed() > CHUNK_TIME {
                    current = Some((board, rows));
                    chunk.push(columns);
                    return Ok((chunk, false));
                }
            }
            bytes += columns.bytes;
            chunk.push(columns);
            if began.elapsed() > CHUNK_TIME && tables.len() > 0 {
                return Ok((chunk, false));
            }
        }
        Ok((chunk, true))
    })
}
