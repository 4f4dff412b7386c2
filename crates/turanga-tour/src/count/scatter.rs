//! Sending records to buckets.

use std::mem::replace;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use turanga_core::{Result, Task};

use super::state::{State, scale};
use super::step::{MAX_CHOICES, Successors};

/// A bucket gets about this many arrivals, so that its hash table stays in the cache.
const BUCKET_ARRIVALS: usize = 1 << 14;
/// More buckets than this would be written to at too many places at once.
const MAX_BUCKETS: usize = 1 << 11;
/// Fewer arrivals than this are not worth handing to another thread.
const THREAD_ARRIVALS: usize = 1 << 12;
pub const PAGE_WORDS: usize = 1 << 12;
/// A thread fills at least about this many pages for each bucket, so that little of the last one is wasted.
const PAGES_PER_BUCKET: usize = 8;
/// Records are sent to their buckets in batches of about so many.
const BATCH: usize = 256;
const PAGES_PER_POLL: usize = 1 << 8;

/// Whole records.
pub type Page = Vec<u32>;

/// What a state sends to the buckets, and to which.
pub trait Route<S>: Sync {
    /// Calls `visit` at most [`MAX_CHOICES`] times, with a state and whether it is to be sent.
    fn send(&self, state: S, visit: impl FnMut(S, bool));

    fn hash(&self, sent: S) -> u32;
}

impl<S: State> Route<S> for Successors<'_, S> {
    #[inline(always)]
    fn send(&self, state: S, visit: impl FnMut(S, bool)) {
        self.choices(state, visit);
    }

    #[inline(always)]
    fn hash(&self, sent: S) -> u32 {
        sent.scrambled() as u32
    }
}

/// How the records that arrive are divided.
pub struct Partition {
    pub threads: usize,
    pub buckets: usize,
    pub page_words: usize,
}

impl Partition {
    pub fn new(arrivals: usize, record_words: usize, threads: usize) -> Self {
        let threads = (arrivals / THREAD_ARRIVALS).clamp(1, threads);
        let least_buckets = (arrivals / THREAD_ARRIVALS).clamp(1, 4 * threads);
        let buckets = (arrivals / BUCKET_ARRIVALS).min(MAX_BUCKETS).max(least_buckets);
        let records = (arrivals / (threads * buckets * PAGES_PER_BUCKET)).max(16);
        let page_words = records.min(PAGE_WORDS.div_ceil(record_words)) * record_words;
        Self { threads, buckets, page_words }
    }

    /// The pages of each bucket. Each source is freed as soon as it is read.
    pub fn scatter<S: State>(
        &self,
        task: &Task,
        sources: Vec<Page>,
        route: &impl Route<S>,
        count_words: impl Fn() -> usize + Copy + Sync,
    ) -> Result<Vec<Vec<Page>>> {
        let sources = Mutex::new(sources);
        let share = |_| self.scatter_share(task, &sources, route, count_words);
        let mut buckets = vec![Vec::new(); self.buckets];
        for share in (0..self.threads).into_par_iter().map(share).collect::<Result<Vec<_>>>()? {
            buckets.iter_mut().zip(share).for_each(|(bucket, pages)| bucket.extend(pages));
        }
        Ok(buckets)
    }

    /// Takes pages from `sources` until none is left.
    fn scatter_share<S: State>(
        &self,
        task: &Task,
        sources: &Mutex<Vec<Page>>,
        route: &impl Route<S>,
        count_words: impl Fn() -> usize,
    ) -> Result<Vec<Vec<Page>>> {
        let mut filled = vec![Vec::new(); self.buckets];
        let mut open = Vec::from_iter((0..self.buckets).map(|_| Vec::with_capacity(self.page_words)));
        let pages = std::iter::from_fn(|| sources.lock().unwrap_or_else(PoisonError::into_inner).pop());
        let words = S::WORDS + count_words();
        // Each state with the place of its count. Placing a batch at once lets the misses of the cache overlap.
        let mut batch = [(S::default(), 0); BATCH + MAX_CHOICES];
        for (done, source) in (1..).zip(pages) {
            let mut place = 0;
            while place < source.len() {
                let mut length = 0;
                while place < source.len() && length < BATCH {
                    route.send(S::read(&source[place..]), |next, is_live| {
                        batch[length] = (next, place + S::WORDS);
                        length += usize::from(is_live);
                    });
                    place += words;
                }
                for &(next, count) in &batch[..length] {
                    let bucket = scale(route.hash(next), open.len());
                    let page = &mut open[bucket];
                    if page.len() == self.page_words {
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
}

#[cold]
fn turn_page(page: &mut Page, filled: &mut Vec<Page>) {
    filled.push(replace(page, Vec::with_capacity(page.len())));
}
