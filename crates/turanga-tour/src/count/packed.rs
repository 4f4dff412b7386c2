//! The states of one step with their counts, packed, and the way from those to the next step's.
//!
//! A record is a state and its count, in words of 32 bits. Successors are first partitioned into buckets by their hash,
//! and each bucket is then merged on its own, in the cache. Records lie in small pages, each freed as soon as it is
//! read, so that the old states, the arrivals and the new states take turns in the same memory.

use std::mem::take;

use num_bigint::BigUint;
use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::counts::{Counts, halves, joined, reducing_modulus};
use super::merger::Merger;
use super::scatter::{PAGE_WORDS, Page, Partition, Route};
use super::state::State;
use super::step::Successors;

/// The arrivals of a step are estimated from about this many states.
const SAMPLE: usize = 512;
/// Counts get more room once there is a repeated record for so many states.
const STATES_PER_REPEAT: usize = 16;

/// A sum that would not fit is left in two records, so a few large counts do not make all the others longer.
#[derive(Default)]
pub struct Packed {
    pub state_words: usize,
    pub count_words: usize,
    pub pages: Vec<Page>,
    /// The records that have the state of an earlier one.
    pub repeats: usize,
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

    /// The bytes that it takes between steps, with the allocator's waste.
    pub fn resting_bytes(&self) -> usize {
        with_waste(self.bytes())
    }

    /// The most bytes that a step with so many arrivals takes, with the hash tables.
    pub fn step_bytes(&self, arrivals: usize, threads: usize) -> usize {
        let Partition { threads, buckets, .. } = Partition::new(arrivals, self.record_words(), threads);
        let records = self.bytes().max(arrivals * self.record_bytes());
        with_waste(records) + threads * arrivals / buckets * (self.record_bytes() + 8)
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

    /// Moves the records into parts, by a route that sends each state as it is.
    pub fn split<S: State>(&mut self, task: &Task, route: &impl Route<S>) -> Result<Vec<Self>> {
        let Self { state_words, count_words, .. } = *self;
        let partition = Partition::new(self.distinct_states(), self.record_words(), rayon::current_num_threads());
        let buckets = partition.scatter(task, take(&mut self.pages), route, move || count_words)?;
        Ok(buckets.into_iter().map(|pages| Self { state_words, count_words, pages, repeats: 0 }).collect())
    }

    /// Takes a step that has about so many arrivals.
    pub fn advance<S: State>(
        &mut self,
        task: &Task,
        successors: &Successors<S>,
        arrivals: usize,
        threads: usize,
    ) -> Result<()> {
        let partition = Partition::new(arrivals, self.record_words(), threads);
        // With a constant length, the loops over a record's words disappear.
        match self.count_words {
            1 => self.advance_with(task, successors, &partition, || 1),
            2 => self.advance_with(task, successors, &partition, || 2),
            words => self.advance_with(task, successors, &partition, move || words),
        }
    }

    fn advance_with<S: State>(
        &mut self,
        task: &Task,
        successors: &Successors<S>,
        partition: &Partition,
        count_words: impl Fn() -> usize + Copy + Sync,
    ) -> Result<()> {
        let buckets = partition.scatter(task, take(&mut self.pages), successors, count_words)?;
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

fn with_waste(bytes: usize) -> usize {
    bytes + bytes / 3
}
