//! Adding up the counts of equal states, one bucket at a time.

use std::hint::select_unpredictable;

use super::scatter::Page;
use super::state::{State, scale};

/// The buffers in which one bucket after another is merged.
#[derive(Default)]
pub struct Merger {
    /// Indices of records, placed by linear probing.
    table: Vec<u32>,
    pub records: Vec<u32>,
}

impl Merger {
    /// Adds up the counts of equal states into `records`, and returns how many records repeat a state.
    pub fn merge<S: State>(&mut self, bucket: Vec<Page>, count_words: impl Fn() -> usize) -> usize {
        const VACANT: u32 = u32::MAX;
        let Self { table, records } = self;
        let words = S::WORDS + count_words();
        let all_words = bucket.iter().map(Vec::len).sum::<usize>();
        table.clear();
        table.resize(2 * all_words / words + 1, VACANT);
        records.clear();
        records.resize(all_words, 0);
        let mut length = 0;
        let mut repeats = 0;
        for page in bucket {
            for arrival in page.chunks_exact(words) {
                // A state is as likely new as not. With an empty record ready for it, neither case takes a branch.
                let state = S::read(arrival);
                records[length * words..][..S::WORDS].copy_from_slice(&arrival[..S::WORDS]);
                let mut place = scale((state.scrambled() >> 32) as u32, table.len());
                let mut index = loop {
                    let index = select_unpredictable(table[place] == VACANT, length, table[place] as usize);
                    if S::read(&records[index * words..]) == state {
                        break index;
                    }
                    place = if place + 1 == table.len() { 0 } else { place + 1 };
                };
                if !add_if_it_fits(&mut records[index * words..][S::WORDS..words], &arrival[S::WORDS..]) {
                    repeats += usize::from(index < length);
                    index = length;
                    records[index * words..][..words].copy_from_slice(arrival);
                }
                table[place] = index as u32;
                length += usize::from(index == length);
            }
        }
        records.truncate(length * words);
        repeats
    }
}

#[inline(always)]
fn add_if_it_fits(sum: &mut [u32], term: &[u32]) -> bool {
    let top = sum.len() - 1;
    // The top words must leave room for a carry.
    if sum[top].saturating_add(term[top]) == u32::MAX {
        return false;
    }
    let mut carry = 0;
    for (word, &term) in sum.iter_mut().zip(term) {
        let total = u64::from(*word) + u64::from(term) + carry;
        *word = total as u32;
        carry = total >> 32;
    }
    true
}
