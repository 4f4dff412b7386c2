//! Counting tours and simple paths without listing them.
//!
//! Squares are taken column by column, and each is given its edges to later squares. Partial paths that meet the
//! later squares in the same way have the same future, so only their number is kept: see [`state`]. The [`frontier`]
//! says what each square does to a state, and the [`product`] does it to all states at once. They are [`packed`] with
//! their counts and advanced in [`sectors`], unless the columns repeat, when the [`transfer`] matrices of one [`period`]
//! are kept.

mod counts;
mod estimate;
mod field_sum;
pub mod frontier;
mod merger;
mod packed;
mod period;
mod product;
pub mod saved;
mod scatter;
mod sectors;
pub mod state;
pub mod step;
pub mod strip;
mod transfer;

use std::collections::BTreeMap;

use num_bigint::BigUint;
use turanga_core::{Board, Result, Task, bail};

use self::estimate::Estimate;
use self::frontier::StripSteps;
use self::product::Product;
use self::saved::Saves;
use self::strip::Strip;
use crate::options::{Counted, Options};
use crate::query::{Query, Setting};
use crate::theory;

pub const MAX_CELLS: usize = 100_000;

/// A board that is counted on a strip.
struct Member {
    /// Its place in the list.
    index: usize,
    length: i64,
    directions: u8,
    /// Whether the count has the single move between the two ends, which does not close into a cycle.
    has_single_move: bool,
}

impl Query {
    /// The number of tours or paths of each board. Boards that differ only in their length share one run.
    pub fn count(&self, task: &Task, boards: &[Board], options: &Options) -> Result<Vec<BigUint>> {
        if options.modulus == Some(&BigUint::ZERO) {
            bail!(InvalidInput(Modulus), "the modulus must be at least 1; leave it out for exact counts");
        }
        let mut counts = vec![BigUint::ZERO; boards.len()];
        let mut strips = BTreeMap::<Strip, Vec<Member>>::new();
        for (index, board) in boards.iter().enumerate() {
            let setting = self.on(board, options.counted)?;
            if let Some(count) = known_count(&setting, options.counted)? {
                counts[index] = reduced(count.into(), options);
                continue;
            }
            let (strip, length) = Strip::new(&setting, options.counted);
            let directions = strip.directions(&setting);
            let has_single_move = options.counted == Counted::Paths && self.is_closed && !setting.is_closed;
            strips.entry(strip).or_default().push(Member { index, length, directions, has_single_move });
        }

        // Each row multiplies the states by some tens.
        let weight = |(strip, members): (&Strip, &Vec<Member>)| {
            members.iter().map(|member| member.length).max().unwrap_or(0) as f64 * 30f64.powi(strip.height as i32)
        };
        let total = strips.iter().rev().map(weight).sum::<f64>();
        let mut done = 0.0;
        let mut held = 0;
        // The widest goes first, so that a refusal comes at once.
        for entry @ (strip, members) in strips.iter().rev() {
            let mut lengths = Vec::from_iter(members.iter().map(|member| member.length));
            lengths.sort_unstable();
            lengths.dedup();
            let part = task.part(done / total..(done + weight(entry)) / total).beside(held as f64);
            let totals = count_strip(&part, strip, &lengths, options)?;
            for member in members {
                let total = &totals[lengths.partition_point(|&length| length < member.length)];
                // Adding the modulus keeps the difference from being negative.
                let count = total * member.directions + options.modulus.unwrap_or(&BigUint::ZERO);
                counts[member.index] = reduced(count - u8::from(member.has_single_move), options);
                held += counts[member.index].bits() as usize / 8;
            }
            done += weight(entry);
        }
        Ok(counts)
    }
}

/// The count of a board that needs no run.
fn known_count(setting: &Setting, counted: Counted) -> Result<Option<u8>> {
    let is_tour = counted == Counted::Tours;
    if theory::ends_apart(setting).is_some() || is_tour && theory::colour_count(setting).is_some() {
        return Ok(Some(0));
    }
    if setting.board.cells() > MAX_CELLS {
        let (rows, columns) = setting.board.size();
        bail!(TooLarge, "a {rows}x{columns} board is too large to count on; the limit is {MAX_CELLS} squares");
    }
    Ok((setting.board.squares() == 1).then_some(u8::from(is_tour && !setting.is_closed)))
}

fn reduced(count: BigUint, options: &Options) -> BigUint {
    if let Some(modulus) = options.modulus { count % modulus } else { count }
}

/// The undirected count of each of these ascending lengths.
fn count_strip(task: &Task, strip: &Strip, lengths: &[i64], options: &Options) -> Result<Vec<BigUint>> {
    let noun = options.counted.noun();
    let what = format!("the {noun}s of {}x{}", strip.height, lengths[lengths.len() - 1]);
    let count = Pass::plan(task, format!("counting {what}"), strip.clone(), lengths, options)?;
    if !options.verify {
        return count.run(task);
    }
    let unfolded = Strip { uses_mirror: false, ..strip.clone() };
    let recount = Pass::plan(task, format!("verifying {what}"), unfolded, lengths, options)?;
    // Without the mirror there are twice as many states.
    let totals = count.run(&task.part(0.0..1.0 / 3.0))?;
    let held = totals.iter().map(BigUint::bits).sum::<u64>() / 8;
    let again = recount.run(&task.part(1.0 / 3.0..1.0).beside(held as f64))?;
    if let Some(index) = totals.iter().zip(&again).position(|(first, second)| first != second) {
        bail!(
            Mismatch,
            "two counts of the {noun}s of {}x{} differ; the memory or the checkpoint is faulty, so try again without it",
            strip.height,
            lengths[index]
        );
    }
    Ok(totals)
}

/// One run along a strip.
struct Pass<'a> {
    work: String,
    strip: Strip,
    steps: StripSteps,
    options: &'a Options<'a>,
    /// The result, if it was saved.
    saved: Option<Vec<BigUint>>,
    is_checked: bool,
}

impl<'a> Pass<'a> {
    /// It refuses a run that is seen to be past a limit.
    fn plan(task: &Task, work: String, strip: Strip, lengths: &[i64], options: &'a Options<'a>) -> Result<Self> {
        let steps = StripSteps::new(&strip, lengths)?;
        let saved = Saves::new(&strip, lengths, options).map(|saves| saves.result()).transpose()?.flatten();
        let mut pass = Self { work, strip, steps, options, saved, is_checked: false };
        pass.is_checked = pass.saved.is_some() || pass.estimate().check_ahead(task)?;
        Ok(pass)
    }

    fn run(self, task: &Task) -> Result<Vec<BigUint>> {
        if let Some(totals) = self.saved {
            return Ok(totals);
        }
        let saves = Saves::new(&self.strip, &self.steps.lengths, self.options);
        let mut product = Product::new(task, &self.steps, self.options, saves)?;
        if !self.is_checked {
            self.estimate().check_under_way(task, &mut product)?;
        }
        product.finish()
    }

    fn estimate(&self) -> Estimate<'_> {
        Estimate { work: &self.work, strip: &self.strip, steps: &self.steps, options: self.options }
    }
}
