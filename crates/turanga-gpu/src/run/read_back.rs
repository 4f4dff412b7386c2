//! Turning what the device gives back into residues.

use std::ops::Range;

use turanga_core::Output;

use crate::schedule::{Member, Round};
use crate::wire::{DIGIT_BITS, PACK_WORDS};

/// The output of each task of a round, as it comes in.
pub struct ReadBack<'a> {
    round: &'a Round<'a>,
    /// For each member, the word of its plane at which each square of its field begins. They ascend.
    field_words: Vec<Vec<u64>>,
    pub outputs: Vec<Vec<u64>>,
}

impl<'a> ReadBack<'a> {
    pub fn new(round: &'a Round<'a>) -> Self {
        let words_of = |member: &Member| {
            let layout = &member.tiling.layout;
            layout.stencil.field_squares().map(|square| layout.first_word(square) as u64).collect()
        };
        let fields = round.members.iter().filter(|_| round.output() == Output::Field);
        let blank = |member: &Member| vec![vec![0; member.stencil().output_len()]; member.tasks.len()];
        Self {
            round,
            field_words: fields.map(words_of).collect(),
            outputs: round.members.iter().flat_map(blank).collect(),
        }
    }

    /// Adds the accumulators, which begin at `first_step`, to the sums so far.
    pub fn add_sums(&mut self, first_step: u64, counters: &[u64]) {
        let (digits, moduli) = (self.round.program.arithmetic.digits(), self.round.moduli());
        for (step, sums) in (first_step as usize..).zip(counters.chunks(digits * self.round.tasks)) {
            for ((sum, output), &modulus) in sums.chunks(digits).zip(&mut self.outputs).zip(&moduli) {
                // A board's run may end before the round's.
                let Some(total) = output.get_mut(step) else { continue };
                // Four counters below 2^64, shifted by up to 48 bits, add up to less than 2^113.
                let joined = sum.iter().rev().fold(0, |high, &digit| (high << DIGIT_BITS) + u128::from(digit));
                *total = ((joined + u128::from(*total)) % u128::from(modulus)) as u64;
            }
        }
    }

    /// Picks the fields' squares out of these packs of the last plane.
    pub fn add_field(&mut self, packs: Range<u64>, words: &[u32]) {
        let (start, end) = (packs.start * PACK_WORDS as u64, packs.end * PACK_WORDS as u64);
        let width = self.round.program.arithmetic.words() as usize;
        for (member, positions) in self.round.members.iter().zip(&self.field_words) {
            for (index, &(_, modulus)) in member.tasks.iter().enumerate() {
                let plane = (member.first_pack + index as u64 * member.tiling.layout.packs) * PACK_WORDS as u64;
                let before = |word| positions.partition_point(|position| plane + position < word);
                for square in before(start)..before(end) {
                    let halves = &words[(plane + positions[square] - start) as usize..][..width];
                    let value = halves.iter().rev().fold(0, |high, &word| high << u32::BITS | u64::from(word));
                    self.outputs[member.first_task + index][square] = value % modulus;
                }
            }
        }
    }
}
