//! Counting tours without listing them.
//!
//! Squares are taken column by column, and each is given its edges to later squares. Partial tours that meet the
//! later squares in the same way have the same future, so only their number is kept: see [`state`]. The [`frontier`]
//! says what each square does to a state, a [`transfer`] matrix does it to all states at once, and the [`product`] of
//! those matrices holds the count.

mod frontier;
mod product;
mod state;
mod step;
mod strip;
mod transfer;

use std::collections::BTreeMap;

use num_bigint::BigUint;
use turanga_core::{Board, Result, Task, bail, error};

use self::frontier::StripSteps;
use self::product::Product;
use self::state::SLOTS;
use self::strip::Strip;
use self::transfer::BYTES_PER_ARRIVAL;
use crate::query::Setting;
use crate::{Query, theory};

const MAX_CELLS: usize = 100_000;

/// For the knight: a height, whether tours are closed, a length, and the arrivals that the busiest step of such a
/// board has at least. A longer board has more.
const KNOWN_PEAKS: [(i64, bool, i64, usize); 4] =
    [(6, true, 10, 550_000), (6, false, 8, 8_000_000), (7, true, 8, 15_000_000), (7, false, 7, 120_000_000)];

/// How one board gets its count.
enum Source {
    Known(u8),
    Strip { strip: Strip, length: i64, directions: u8 },
}

impl Query {
    /// The number of tours of each board. Boards that differ only in their length share one run.
    pub fn count(&self, task: &Task, boards: &[Board]) -> Result<Vec<BigUint>> {
        let (mut counts, mut strips) = (vec![BigUint::ZERO; boards.len()], BTreeMap::<Strip, Vec<_>>::new());
        for (index, board) in boards.iter().enumerate() {
            match Source::new(task, &self.on(board)?)? {
                Source::Known(count) => counts[index] = count.into(),
                Source::Strip { strip, length, directions } => {
                    strips.entry(strip).or_default().push((length, index, directions))
                }
            }
        }
        strips.values_mut().for_each(|boards| boards.sort_unstable());

        // Each row multiplies the states by some tens.
        let weight = |(strip, boards): (&Strip, &Vec<(i64, _, _)>)| {
            boards[boards.len() - 1].0 as f64 * 30f64.powi(strip.height as i32)
        };
        let (total, mut done, mut held) = (strips.iter().rev().map(weight).sum::<f64>(), 0.0, 0);
        // The widest goes first, so that a refusal comes at once.
        for entry @ (strip, boards) in strips.iter().rev() {
            let steps = strip_steps(strip, &Vec::from_iter(boards.iter().map(|&(length, ..)| length)))?;
            let part = task.part(done / total..(done + weight(entry)) / total).beside(held as f64);
            let tours = Product::new(&part, &steps).run()?;
            for &(length, index, directions) in boards {
                counts[index] = &tours[length as usize - 1] * directions;
                held += counts[index].bits() as usize / 8;
            }
            done += weight(entry);
        }
        Ok(counts)
    }
}

impl Source {
    fn new(task: &Task, setting: &Setting) -> Result<Self> {
        if theory::colour_count(setting).or_else(|| theory::ends_apart(setting)).is_some() {
            return Ok(Self::Known(0));
        }
        if setting.board.cells() > MAX_CELLS {
            let (rows, columns) = setting.board.size();
            bail!(TooLarge, "a {rows}x{columns} board is too large to count on; the limit is {MAX_CELLS} squares");
        }
        let (strip, length) = Strip::new(setting);
        if setting.board.squares() == 1 {
            return Ok(Self::Known(u8::from(!setting.is_closed)));
        }
        if setting.is_knight_on_rectangle() && strip.ends.is_empty() {
            check_memory(task, &strip, length)?;
        }
        // A path with a given start has only one direction.
        let directions = if setting.is_directed && strip.ends.is_empty() { 2 } else { 1 };
        Ok(Self::Strip { strip, length, directions })
    }
}

fn check_memory(task: &Task, strip: &Strip, length: i64) -> Result<()> {
    for (height, is_closed, least_length, arrivals) in KNOWN_PEAKS {
        if (height, is_closed) == (strip.height, strip.is_closed) && length >= least_length {
            let work = format_args!("the busiest step of the count on {height}x{length} alone");
            task.check_memory(work, (arrivals * BYTES_PER_ARRIVAL) as f64)?;
        }
    }
    Ok(())
}

fn strip_steps(strip: &Strip, lengths: &[i64]) -> Result<StripSteps> {
    StripSteps::new(strip, lengths).ok_or_else(|| {
        error!(
            TooLarge,
            "a board {} squares across is too wide to count on: its frontier passes the limit of {SLOTS} squares; \
             for the knight, the shorter side can be at most 7",
            strip.height
        )
    })
}
