//! Turning what the device gives back into residues.

use std::ops::Range;

use super::field::{Entry, Field};
use crate::queue::Reader;
use crate::schedule::{Member, Round};
use crate::wire::DIGIT_BITS;

/// The output of each task of a round, as it comes in.
pub struct ReadBack<'a> {
    round: &'a Round<'a>,
    pub field: Field<'a>,
    pub outputs: Vec<Vec<u64>>,
}

pub enum Contents {
    Sums { first_step: u64 },
    Field { packs: Range<u64> },
}

impl Reader for ReadBack<'_> {
    type Contents = Contents;

    fn read(&mut self, contents: Contents, results: &[u64]) {
        match contents {
            Contents::Sums { first_step } => self.add_sums(first_step, results),
            Contents::Field { packs } => self.add_field(packs, bytemuck::cast_slice(results)),
        }
    }
}

impl<'a> ReadBack<'a> {
    pub fn new(round: &'a Round<'a>) -> Self {
        let blank = |member: &Member| vec![vec![0; member.grid().output_len()]; member.tasks.len()];
        Self { round, field: Field::last(round), outputs: round.members.iter().flat_map(blank).collect() }
    }

    /// Adds the accumulators, which begin at `first_step`, to the sums so far.
    fn add_sums(&mut self, first_step: u64, counters: &[u64]) {
        let (digits, moduli) = (self.round.program.arithmetic.digits(), self.round.moduli());
        for (step, sums) in (first_step as usize..).zip(counters.chunks(digits * self.round.tasks)) {
            for ((sum, output), &modulus) in sums.chunks(digits).zip(&mut self.outputs).zip(&moduli) {
                // A board's run may end before the round's, unless a field follows its sums.
                let Some(total) = output.get_mut(step) else { continue };
                // Four counters below 2^64, shifted by up to 48 bits, add up to less than 2^113.
                let joined = sum.iter().rev().fold(0, |high, &digit| (high << DIGIT_BITS) + u128::from(digit));
                *total = ((joined + u128::from(*total)) % u128::from(modulus)) as u64;
            }
        }
    }

    /// Picks the fields' squares out of these packs of the last plane.
    fn add_field(&mut self, packs: Range<u64>, words: &[u32]) {
        for Entry { member, task, square, words: place } in self.field.entries(packs) {
            let value = words[place].iter().rev().fold(0, |high, &word| high << u32::BITS | u64::from(word));
            let sums = if self.round.has_sums() { member.grid().steps() as usize + 1 } else { 0 };
            self.outputs[member.first_task + task][sums + square] = value % member.tasks[task].1;
        }
    }
}
