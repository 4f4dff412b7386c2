//! Where the squares of a step lie in the planes of a round.

use std::ops::Range;

use turanga_core::Point;
use turanga_core::grid::Initial;

use crate::schedule::{Member, Round};
use crate::wire::PACK_WORDS;

pub struct Field<'a> {
    round: &'a Round<'a>,
    /// For each member, the word of its plane at which each square begins. They ascend.
    words: Vec<Vec<u64>>,
}

/// One value of one task.
pub struct Entry<'a> {
    pub member: &'a Member<'a>,
    /// Among the member's tasks.
    pub task: usize,
    pub square: usize,
    /// Its low word, and its high one if it has one, counted from the first pack that was asked for.
    pub words: Range<usize>,
}

impl<'a> Field<'a> {
    /// The squares whose values at step 0 are given.
    pub fn given(round: &'a Round<'a>) -> Self {
        let is_given = |member: &Member| member.grid().initial() == Initial::Given;
        Self::new(round, |member| is_given(member).then(|| member.grid().initial_squares()))
    }

    /// The squares whose values at the last step are wanted.
    pub fn last(round: &'a Round<'a>) -> Self {
        Self::new(round, |member| round.has_field().then(|| member.grid().field_squares()))
    }

    fn new<S: Iterator<Item = Point>>(round: &'a Round<'a>, squares: impl Fn(&'a Member) -> Option<S>) -> Self {
        let words_of = |member: &'a Member| {
            squares(member).into_iter().flatten().map(|square| member.tiling.layout.first_word(square) as u64).collect()
        };
        Self { round, words: round.members.iter().map(words_of).collect() }
    }

    /// The parts of the plane that hold any of the squares, each within a page and small enough for one transfer.
    pub fn chunks(&self) -> Vec<Range<u64>> {
        let most = self.round.limits.transfer_packs();
        let cut =
            |page: Range<u64>| page.clone().step_by(most as usize).map(move |start| start..page.end.min(start + most));
        self.round.pages().flat_map(cut).filter(|packs| self.entries(packs.clone()).next().is_some()).collect()
    }

    pub fn entries(&self, packs: Range<u64>) -> impl Iterator<Item = Entry<'a>> {
        let (start, end) = (packs.start * PACK_WORDS as u64, packs.end * PACK_WORDS as u64);
        let width = self.round.program.arithmetic.words() as usize;
        self.round.members.iter().zip(&self.words).flat_map(move |(member, words)| {
            (0..member.tasks.len()).flat_map(move |task| {
                let plane = (member.first_pack + task as u64 * member.tiling.layout.packs) * PACK_WORDS as u64;
                let before = |bound| words.partition_point(|word| plane + word < bound);
                (before(start)..before(end)).map(move |square| {
                    let first = (plane + words[square] - start) as usize;
                    Entry { member, task, square, words: first..first + width }
                })
            })
        })
    }

    /// These packs of the plane, with the given values in their places.
    pub fn fill(&self, packs: Range<u64>) -> Vec<u32> {
        let mut plane = vec![0; ((packs.end - packs.start) * PACK_WORDS as u64) as usize];
        for Entry { member, task, square, words } in self.entries(packs) {
            let value = member.batch.state[member.tasks[task].0][square];
            plane[words.clone()].copy_from_slice(&[value as u32, (value >> u32::BITS) as u32][..words.len()]);
        }
        plane
    }
}
