//! Between residues and the words that the device holds.

use std::ops::Range;

use super::round::{Member, Round};
use super::wire::GROUP_SUMS;
use crate::queue::Reader;

/// Where the read-out of one task goes.
pub struct Reading {
    pub member: usize,
    pub groups: Range<usize>,
    pub place: usize,
}

pub enum Contents {
    /// In the order of their accumulators.
    Sums(Vec<Reading>),
    /// Some of a member's last state. Its cells are numbered through one group's array after another.
    State { member: usize, cells: Range<usize>, group_cells: usize },
}

/// For each member, the output of each modulus as it comes in.
pub struct Outputs<'a> {
    round: &'a Round<'a>,
    pub values: Vec<Vec<Vec<u64>>>,
}

impl<'a> Outputs<'a> {
    pub fn new(round: &'a Round<'a>) -> Self {
        let blank = |member: &Member| vec![vec![0; member.batch.stencil.read_out_len()]; member.places.len()];
        Self { round, values: round.members.iter().map(blank).collect() }
    }

    /// Visits the output of each modulus of a group, with the residue that some words hold for it.
    fn for_each_residue<W: Copy + Into<u128>>(
        &mut self,
        member: usize,
        group: usize,
        words: &[W],
        mut visit: impl FnMut(&mut Vec<u64>, u64, u64),
    ) {
        let (program, Member { batch, places, .. }) = (self.round.program, &self.round.members[member]);
        let indices = (group * program.group_len()..places.len()).take(program.group_len());
        for (index, words) in indices.zip(words.chunks(program.arithmetic.words() as usize)) {
            let modulus = batch.moduli[places[index]];
            let joined = words.iter().rev().fold(0, |high, &word| (high << u32::BITS) + word.into());
            visit(&mut self.values[member][index], (joined % u128::from(modulus)) as u64, modulus);
        }
    }
}

impl Reader for Outputs<'_> {
    type Contents = Contents;

    fn read(&mut self, contents: Contents, results: &[u64]) {
        match contents {
            Contents::Sums(readings) => {
                let mut sums = results.chunks(GROUP_SUMS);
                for Reading { member, groups, place } in readings {
                    for (group, sums) in groups.zip(&mut sums) {
                        self.for_each_residue(member, group, sums, |output, residue, modulus| {
                            output[place] = (output[place] + residue) % modulus;
                        });
                    }
                }
            }
            Contents::State { member, cells, group_cells } => {
                let words = bytemuck::cast_slice::<_, u32>(results).chunks(self.round.program.cell_words());
                for (cell, words) in cells.zip(words) {
                    self.for_each_residue(member, cell / group_cells, words, |output, residue, _| output.push(residue));
                }
            }
        }
    }
}

/// The words of some cells of a member's first state, which are numbered through one group's array after another.
pub fn first_state(round: &Round, member: &Member, cells: Range<usize>, group_cells: usize) -> Vec<u32> {
    let (program, batch) = (round.program, member.batch);
    let mut words = Vec::with_capacity(cells.len() * program.cell_words());
    for cell in cells {
        for index in (cell / group_cells * program.group_len()..).take(program.group_len()) {
            let value = member.places.get(index).map_or(0, |&place| match batch.stencil.first() {
                0 => 1 % batch.moduli[place],
                _ => batch.state[place][cell % group_cells],
            });
            words.extend(&[value as u32, (value >> u32::BITS) as u32][..program.arithmetic.words() as usize]);
        }
    }
    words
}
