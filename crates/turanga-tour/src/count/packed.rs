//! The states of one step with their counts, packed, and the way from those to the next step's.
//!
//! A record is a state and its count, in words of 32 bits. Successors are first partitioned into buckets by their hash,
//! and each bucket is then merged on its own, in the cache. Records lie in small pages, each freed as soon as it is
//! read, so that the old states, the arrivals and the new states take turns in the same memory.

use std::hint::select_unpredictable;
use std::mem::{replace, take};
use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::counts::{Counts, halves, joined, reducing_modulus};
use super::state::{State, scale};
use super::step::{MAX_CHOICES, Successors};

/// A bucket gets about this many arrivals, so that its hash table stays in the cache.
const BUCKET_ARRIVALS: usize = 1 << 14;
/// More buckets than this would be written to at too many places at once.
const MAX_BUCKETS: usize = 1 << 11;
/// Fewer arrivals than this are not worth handing to another thread.
const THREAD_ARRIVALS: usize = 1 << 12;
const PAGE_WORDS: usize = 1 << 12;
/// A thread fills at least about this many pages for each bucket, so that little of the last one is wasted.
const PAGES_PER_BUCKET: usize = 8;
/// Successors are sent to their buckets in batches of about so many.
const BATCH: usize = 256;
const PAGES_PER_POLL: usize = 1 << 8;
/// The arrivals of a step are estimated from about this many states.
const SAMPLE: usize = 2048;
/// Counts get more room once there is a repeated record for so many states.
const STATES_PER_REPEAT: usize = 16;

/// Whole records.
pub type Page = Vec<u32>;

/// A sum that would not fit is left in two records, so a few large counts do not make all the others longer.
#[derive(Default)]
pub struct Packed {
    pub state_words: usize,
    pub count_words: usize,
    pub pages: Vec<Page>,
    /// The records that have the state of an earlier one.
    pub repeats: usize,
}

/// How the arrivals of a step are divided.
struct Partition {
    threads: usize,
    buckets: usize,
    page_words: usize,
}

impl Packed {
    /// The blank state, once.
    pub fn blank(state_words: usize) -> Self {
        let record = [vec![0; state_words], vec![1]].concat();
        Self { state_words, count_words: 1, pages: vec![record], repeats: 0 }
    }

    pub fn new<S: State>(states: &[S], counts: &Counts) -> Self {
        let count_words = 2 * counts.width;
        let records = PAGE_WORDS.div_ceil(S::WORDS + count_words);
        let pack = |(states, limbs): (&[S], &[u64])| {
            let mut page = Vec::with_capacity(states.len() * (S::WORDS + count_words));
            for (state, count) in states.iter().zip(limbs.chunks(counts.width)) {
                state.append_to(&mut page);
                page.extend(halves(count));
            }
            page
        };
        let pages = states.chunks(records).zip(counts.limbs.chunks(records * counts.width)).map(pack).collect();
        Self { state_words: S::WORDS, count_words, pages, repeats: 0 }
    }

    /// The state of each record.
    pub fn states<S: State>(&self) -> Vec<S> {
        self.records().map(S::read).collect()
    }

    /// The count of each record.
    pub fn into_counts(self) -> Counts {
        let limbs = self.records().flat_map(|record| joined(&record[self.state_words..])).collect();
        Counts::new(self.count_words.div_ceil(2), limbs)
    }

    pub fn count_of<S: State>(&self, state: S) -> BigUint {
        let matches = self.records().filter(|record| S::read(record) == state);
        matches.map(|record| BigUint::from_slice(&record[S::WORDS..])).sum()
    }

    pub fn distinct_states(&self) -> usize {
        self.bytes() / self.record_bytes() - self.repeats
    }

    pub fn bytes(&self) -> usize {
        self.pages.iter().map(|page| size_of_val(&page[..])).sum()
    }

    /// About how many successors the records have.
    pub fn arrivals<S: State>(&self, successors: &Successors<S>) -> usize {
        let stride = self.distinct_states() / SAMPLE + 1;
        let mut skipped = 0;
        let mut arrivals = 0;
        for page in &self.pages {
            let records = page.len() / self.record_words();
            while skipped < records {
                successors.of(S::read(&page[skipped * self.record_words()..]), |_| arrivals += stride);
                skipped += stride;
            }
            skipped -= records;
        }
        arrivals
    }

    /// The most bytes that a step with so many arrivals takes, with the allocator's waste and the hash tables.
    pub fn step_bytes(&self, arrivals: usize) -> usize {
        let Partition { threads, buckets, .. } = self.partition(arrivals);
        let records = self.bytes().max(arrivals * self.record_bytes());
        records + records / 4 + threads * arrivals / buckets * (self.record_bytes() + 8)
    }

    /// Leaves room for larger sums, if many have not fitted.
    pub fn make_room(&mut self, task: &Task, modulus: Option<&BigUint>) -> Result<()> {
        if self.repeats * STATES_PER_REPEAT <= self.distinct_states() {
            return Ok(());
        }
        let state_words = self.state_words;
        let words = self.record_words();
        if let Some(modulus) = reducing_modulus(modulus, 32 * self.count_words) {
            return self.pages.par_iter_mut().try_for_each(|page| {
                for count in page.chunks_exact_mut(words).map(|record| &mut record[state_words..]) {
                    let residue = BigUint::from_slice(count) % modulus;
                    let mut digits = residue.iter_u32_digits();
                    count.fill_with(|| digits.next().unwrap_or(0));
                }
                task.poll()
            });
        }
        task.check_memory("lengthening the counts", (self.bytes() / words * (words + 1)) as f64)?;
        self.pages.par_iter_mut().for_each(|page| {
            let mut longer = Vec::with_capacity(page.len() / words * (words + 1));
            page.chunks_exact(words).for_each(|record| longer.extend(record.iter().chain(&[0])));
            *page = longer;
        });
        self.count_words += 1;
        Ok(())
    }

    /// Takes a step that has about so many arrivals.
    pub fn advance<S: State>(&mut self, task: &Task, successors: &Successors<S>, arrivals: usize) -> Result<()> {
        // With a constant length, the loops over a record's words disappear.
        match self.count_words {
            1 => self.advance_with(task, successors, arrivals, || 1),
            2 => self.advance_with(task, successors, arrivals, || 2),
            words => self.advance_with(task, successors, arrivals, move || words),
        }
    }

    fn advance_with<S: State>(
        &mut self,
        task: &Task,
        successors: &Successors<S>,
        arrivals: usize,
        count_words: impl Fn() -> usize + Copy + Sync,
    ) -> Result<()> {
        let partition = self.partition(arrivals);
        let sources = Mutex::new(take(&mut self.pages));
        let scatter = |_| scatter(task, &sources, successors, &partition, count_words);
        let mut buckets = vec![Vec::new(); partition.buckets];
        for share in (0..partition.threads).into_par_iter().map(scatter).collect::<Result<Vec<_>>>()? {
            buckets.iter_mut().zip(share).for_each(|(bucket, pages)| bucket.extend(pages));
        }
        let merge = |merger: &mut Merger, bucket| {
            task.poll()?;
            let repeats = merger.merge::<S>(bucket, count_words);
            Ok((Vec::from_iter(merger.records.chunks(partition.page_words).map(<[u32]>::to_vec)), repeats))
        };
        let merged = buckets.into_par_iter().map_init(Merger::default, merge).collect::<Result<Vec<_>>>()?;
        self.repeats = merged.iter().map(|(_, repeats)| repeats).sum();
        self.pages = merged.into_iter().flat_map(|(pages, _)| pages).collect();
        Ok(())
    }

    fn partition(&self, arrivals: usize) -> Partition {
        let threads = (arrivals / THREAD_ARRIVALS).clamp(1, rayon::current_num_threads());
        let least_buckets = (arrivals / THREAD_ARRIVALS).clamp(1, 4 * threads);
        let buckets = (arrivals / BUCKET_ARRIVALS).min(MAX_BUCKETS).max(least_buckets);
        let records = (arrivals / (threads * buckets * PAGES_PER_BUCKET)).max(16);
        let page_words = records.min(PAGE_WORDS.div_ceil(self.record_words())) * self.record_words();
        Partition { threads, buckets, page_words }
    }

    fn records(&self) -> impl Iterator<Item = &[u32]> {
        self.pages.iter().flat_map(|page| page.chunks_exact(self.record_words()))
    }

    fn record_words(&self) -> usize {
        self.state_words + self.count_words
    }

    fn record_bytes(&self) -> usize {
        self.record_words() * size_of::<u32>()
    }
}

/// Takes pages from `sources` until none is left, and returns the pages of their successors for each bucket.
fn scatter<S: State>(
    task: &Task,
    sources: &Mutex<Vec<Page>>,
    successors: &Successors<S>,
    partition: &Partition,
    count_words: impl Fn() -> usize,
) -> Result<Vec<Vec<Page>>> {
    let mut filled = vec![Vec::new(); partition.buckets];
    let mut open = Vec::from_iter((0..partition.buckets).map(|_| Vec::with_capacity(partition.page_words)));
    let pages = std::iter::from_fn(|| sources.lock().unwrap_or_else(PoisonError::into_inner).pop());
    let words = S::WORDS + count_words();
    // Each successor with the place of its count. Placing a batch at once lets the misses of the cache overlap.
    let mut batch = [(S::default(), 0); BATCH + MAX_CHOICES];
    for (done, source) in (1..).zip(pages) {
        let mut place = 0;
        while place < source.len() {
            let mut length = 0;
            while place < source.len() && length < BATCH {
                successors.choices(S::read(&source[place..]), |next, is_live| {
                    batch[length] = (next, place + S::WORDS);
                    length += usize::from(is_live);
                });
                place += words;
            }
            for &(next, count) in &batch[..length] {
                let bucket = scale(next.scrambled() as u32, open.len());
                let page = &mut open[bucket];
                if page.len() == partition.page_words {
                    turn_page(page, &mut filled[bucket]);
                }
                next.append_to(page);
                page.extend_from_slice(&source[count..][..count_words()]);
            }
        }
        if done % PAGES_PER_POLL == 0 {
            task.poll()?;
        }
    }
    filled.iter_mut().zip(open).for_each(|(filled, last)| filled.push(last));
    Ok(filled)
}

#[cold]
fn turn_page(page: &mut Page, filled: &mut Vec<Page>) {
    filled.push(replace(page, Vec::with_capacity(page.len())));
}

/// The buffers in which one bucket after another is merged.
#[derive(Default)]
struct Merger {
    /// Indices of records, placed by linear probing.
    table: Vec<u32>,
    records: Vec<u32>,
}

impl Merger {
    /// Adds up the counts of equal states into `records`, and returns how many records repeat a state.
    fn merge<S: State>(&mut self, bucket: Vec<Page>, count_words: impl Fn() -> usize) -> usize {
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
