//! Passing rows to Python, a chunk at a time.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use turanga::{Counter, Probability, Request, Result, Row};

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

    pub fn push(&mut self, row: Row<Option<u64>>) {
        let chance_bits = row.probability().map_or(0, |chance| 2 * chance.denominator().bits());
        self.bytes += ROW_BYTES + (row.count().bits() + chance_bits) / 8;
        self.ends.extend(Some(row.end()).filter(|end| !end.is_empty()));
        self.steps.push(row.steps());
        self.probabilities.extend(row.probability().map(fraction));
        self.counts.push(row.into_count().into());
    }
}

/// Plans a request. Each chunk of its rows comes with their modulus.
pub fn source(counter: &Counter, request: &Request) -> Result<Source> {
    let mut response = counter.respond(request)?.map(|chunk| chunk.map(|chunk| (chunk.label, chunk.rows.into_iter())));
    let modulus = request.job(0)?.problem.modulus().cloned();
    // The last board's first rows may be the last of all, so they do not end a chunk: a small table comes whole.
    let mut last_board = Some(request.boards.at(request.boards.count() - 1).0);
    let mut unread = None;
    Ok(Source::new(move || {
        let began = Instant::now();
        let mut parts = Vec::new();
        let mut bytes = 0;
        let is_last = loop {
            let Some((label, mut rows)) = unread.take().map(Ok).or_else(|| response.next()).transpose()? else {
                break true;
            };
            let mut columns = Columns::new(&label);
            while bytes + columns.bytes <= CHUNK_BYTES
                && let Some(row) = rows.next()
            {
                columns.push(row);
            }
            bytes += columns.bytes;
            parts.push(columns);
            let may_be_last = last_board.take_if(|last| *last == label).is_some();
            if rows.len() > 0 {
                unread = Some((label, rows));
                break false;
            }
            if began.elapsed() > CHUNK_TIME && !may_be_last {
                break false;
            }
        };
        Ok(((parts, modulus.clone().map(Integer::from)), is_last))
    }))
}
