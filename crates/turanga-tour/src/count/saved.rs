//! Saving a count between two steps, and going on from there.
//!
//! The records are written in parts, so that little is copied at once, and a header is written last. Two sets of names
//! take turns, so a save that is cut short leaves the one before it whole.

use std::time::Instant;

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::Result;
use turanga_core::checkpoint::{Checkpoint, Kind, SaveClock};

use super::counts::{halves, joined};
use super::packed::Packed;
use super::strip::Strip;
use crate::options::Options;

/// It is part of a job's name, and must change with the meaning of a state or the order of the squares.
const FORMAT: u32 = 1;
const HEADER: &str = "header";
/// The name of the values of a job that is over.
pub const RESULT: &str = "result";
const PAGES_PER_PART: usize = 1 << 9;

/// A count between two steps.
pub struct Snapshot {
    /// The columns that are done.
    pub column: usize,
    /// The steps of the next column that are done.
    pub square: usize,
    /// The counts of the boards that have ended.
    pub totals: Vec<BigUint>,
    pub packed: Packed,
}

/// The saved work of one job.
pub struct Saves<'a> {
    checkpoint: &'a dyn Checkpoint,
    job: String,
    /// The set of names that the header points to.
    set: u64,
    clock: SaveClock,
}

impl<'a> Saves<'a> {
    pub fn new(strip: &Strip, lengths: &[i64], options: &Options<'a>) -> Option<Self> {
        let checkpoint = options.checkpoint?;
        let lengths = Vec::from_iter(lengths.iter().map(i64::to_string)).join(" ");
        let modulus = options.modulus.unwrap_or(&BigUint::ZERO);
        let job = format!("frontier {FORMAT}: {strip}, lengths {lengths}, modulus {modulus:x}");
        Some(Self { checkpoint, job, set: 0, clock: SaveClock::new(checkpoint.interval()) })
    }

    pub fn result(&self) -> Result<Option<Vec<BigUint>>> {
        Ok(self.checkpoint.load_words(Kind::Finished, &self.job, RESULT)?.and_then(|words| decode_numbers(&words)))
    }

    pub fn finish(&self, totals: &[BigUint]) -> Result<()> {
        self.checkpoint.save_words(Kind::Finished, &self.job, RESULT, &encode_numbers(totals))?;
        self.checkpoint.remove_states(&self.job, None)
    }

    /// The last snapshot, if all of it is there.
    pub fn load(&mut self) -> Result<Option<Snapshot>> {
        let header = self.checkpoint.load_words(Kind::State, &self.job, HEADER)?.unwrap_or_default();
        let &[stamp, set, parts, column, square, state_words, count_words, repeats, ref totals @ ..] = &header[..]
        else {
            return Ok(None);
        };
        let load_part = |part| {
            let words = self.checkpoint.load_words(Kind::State, &self.job, &part_name(set, part))?.unwrap_or_default();
            Ok(words.strip_prefix(&[stamp]).and_then(decode))
        };
        // The workers load the pages, since an allocator may keep what is freed for the thread that allocated it.
        let Some(parts) = (0..parts).into_par_iter().map(load_part).collect::<Result<Option<Vec<_>>>>()? else {
            return Ok(None);
        };
        let pages = parts.into_iter().flatten().collect();
        self.set = set;
        let packed = Packed {
            state_words: state_words as usize,
            count_words: count_words as usize,
            pages,
            repeats: repeats as usize,
        };
        let snapshot = |totals| Snapshot { column: column as usize, square: square as usize, totals, packed };
        Ok(decode_numbers(totals).map(snapshot))
    }

    pub fn is_due(&self) -> bool {
        self.clock.is_due()
    }

    pub fn save(&mut self, snapshot: &Snapshot) -> Result<()> {
        let began = Instant::now();
        let Snapshot { column, square, totals, packed } = snapshot;
        let set = self.set ^ 1;
        // Two runs in one folder must not be taken for each other.
        let stamp = fastrand::u64(..);
        let parts = packed.pages.chunks(PAGES_PER_PART);
        let sizes = [parts.len(), *column, *square, packed.state_words, packed.count_words, packed.repeats];
        for (part, pages) in (0..).zip(parts) {
            let words = Vec::from_iter([stamp].into_iter().chain(encode(pages)));
            self.checkpoint.save_words(Kind::State, &self.job, &part_name(set, part), &words)?;
        }
        let header = [&[stamp, set][..], &sizes.map(|size| size as u64), &encode_numbers(totals)].concat();
        self.checkpoint.save_words(Kind::State, &self.job, HEADER, &header)?;
        self.set = set;
        self.clock.saved(began);
        Ok(())
    }
}

fn part_name(set: u64, part: u64) -> String {
    format!("records-{set}-{part}")
}

/// Each list as its length and then its words.
fn encode(lists: &[Vec<u32>]) -> impl Iterator<Item = u64> {
    lists.iter().flat_map(|list| [list.len() as u64].into_iter().chain(joined(list)))
}

fn decode(mut words: &[u64]) -> Option<Vec<Vec<u32>>> {
    let mut lists = Vec::new();
    while let Some(&length) = words.split_off_first() {
        let own = words.split_off(..length.div_ceil(2) as usize)?;
        let mut list = Vec::with_capacity(length as usize);
        list.extend(halves(own).take(length as usize));
        lists.push(list);
    }
    Some(lists)
}

fn encode_numbers(numbers: &[BigUint]) -> Vec<u64> {
    encode(&Vec::from_iter(numbers.iter().map(BigUint::to_u32_digits))).collect()
}

fn decode_numbers(words: &[u64]) -> Option<Vec<BigUint>> {
    Some(decode(words)?.into_iter().map(BigUint::new).collect())
}
