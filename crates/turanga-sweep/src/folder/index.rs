//! Finding a job's rows among the segments.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use serde::de::IgnoredAny;
use turanga_core::{Result, Steps, bail, error};
use turanga_run::{Row, saved_row};
use turanga_store::Store;
use turanga_store::segment::{Checksum, cannot_read, checked_data, parse};

use super::record::{Record, RowKey, SavedRow, list_steps};
use crate::Job;

/// Where each intact record of a folder lies. The rows stay on the disk until they are asked for.
#[derive(Default)]
pub struct Index {
    segments: Vec<PathBuf>,
    /// Sorted by key, then by first step.
    entries: Vec<Entry>,
}

struct Entry {
    key: Checksum,
    /// `None` if there are no rows, as for a shortest route that does not exist.
    first_step: Option<u64>,
    steps: Box<str>,
    segment: usize,
    offset: u64,
    length: usize,
}

impl Index {
    pub(super) fn new(store: &Store, segments: Vec<PathBuf>, verified_only: bool) -> Result<Self> {
        let mut entries = Vec::new();
        for (segment, path) in segments.iter().enumerate() {
            store.read_segment(path, |line| {
                let record: Record<IgnoredAny> = parse(line.data, path)?;
                if record.verified || !verified_only {
                    let first_step = record.steps.split(['.', ',']).next().and_then(|first| first.parse().ok());
                    let key = record.question.key();
                    let offset = line.offset;
                    let length = line.whole.len();
                    entries.push(Entry { key, first_step, steps: record.steps.into(), segment, offset, length });
                }
                Ok(())
            })?;
        }
        entries.sort_unstable_by_key(|entry| (entry.key, entry.first_step));
        Ok(Self { segments, entries })
    }

    /// The job with only those steps that have no row yet, or `None` if it is done.
    pub fn remainder(&self, mut job: Job) -> Result<Option<Job>> {
        let entries = self.entries_of(&job);
        if entries.is_empty() {
            return Ok(Some(job));
        }
        let Some(wanted) = &job.steps else { return Ok(None) };
        let saved: Steps = entries.iter().map(|entry| &*entry.steps).collect::<Vec<_>>().join(",").parse()?;
        if saved == *wanted {
            return Ok(None);
        }
        let mut is_saved = membership(&saved);
        let missing = list_steps(wanted.iter().filter(|&steps| !is_saved(steps)));
        if missing.is_empty() {
            return Ok(None);
        }
        job.steps = Some(missing.parse()?);
        Ok(Some(job))
    }

    /// The saved rows of a job, in order. Where records overlap they must agree.
    pub fn rows<'a>(&'a self, job: &'a Job) -> impl Iterator<Item = Result<Row<Option<u64>>>> + 'a {
        let entries = self.entries_of(job);
        let has_no_route = job.steps.is_none() && entries.last().is_some_and(|entry| entry.first_step.is_none());
        let chance = || job.problem.has_probability().then(|| ["0/1".into(), "0".into()]);
        let no_route = has_no_route.then(|| saved_row(None, "0".into(), chance()));
        let mut unread = entries.iter().peekable();
        let mut is_wanted = job.steps.as_ref().map(membership);
        let mut rows = BTreeMap::new();
        let saved = std::iter::from_fn(move || {
            loop {
                let next_step = rows.keys().next().copied();
                if let Some(entry) = unread.next_if(|entry| next_step.is_none() || entry.first_step <= next_step) {
                    if let Err(cause) = self.merge(entry, &mut rows) {
                        return Some(Err(cause.context(job)));
                    }
                } else {
                    let (steps, row) = rows.pop_first()?;
                    if is_wanted.as_mut().is_none_or(|is_wanted| is_wanted(steps)) {
                        return Some(saved_row((!job.is_any_length()).then_some(steps), row.count, row.probability));
                    }
                }
            }
        });
        no_route.into_iter().chain(saved)
    }

    fn entries_of(&self, job: &Job) -> &[Entry] {
        if self.entries.is_empty() {
            return &[];
        }
        let key = RowKey::new(&job.problem, job.steps.is_none()).key();
        let from_key = &self.entries[self.entries.partition_point(|entry| entry.key < key)..];
        &from_key[..from_key.partition_point(|entry| entry.key == key)]
    }

    fn merge(&self, entry: &Entry, rows: &mut BTreeMap<u64, SavedRow>) -> Result<()> {
        for (steps, row) in self.read(entry)?.rows {
            if *rows.entry(steps).or_insert_with(|| row.clone()) != row {
                bail!(
                    Mismatch,
                    "the count for {steps} steps in {} differs from another in the folder; \
                     put `verify = true` in the spec and run the sweep again",
                    self.segments[entry.segment].display()
                );
            }
        }
        Ok(())
    }

    /// Checks the very bytes that are used, since the file may have changed after it was indexed.
    fn read(&self, entry: &Entry) -> Result<Record> {
        let (path, mut line) = (&self.segments[entry.segment], vec![0; entry.length]);
        let mut file = File::open(path).map_err(cannot_read(path))?;
        file.seek(SeekFrom::Start(entry.offset)).and_then(|_| file.read_exact(&mut line)).map_err(cannot_read(path))?;
        let record: Option<Record> = checked_data(&line).map(|data| parse(data, path)).transpose()?;
        record
            .filter(|record| {
                record.question.key() == entry.key && list_steps(record.rows.keys().copied()) == *entry.steps
            })
            .ok_or_else(|| error!(Io, "{} changed while it was being read; try again", path.display()))
    }
}

/// A test for members of `set`, to be asked about ascending numbers.
fn membership(set: &Steps) -> impl FnMut(u64) -> bool + use<> {
    let mut members = set.iter().peekable();
    move |number| {
        while members.next_if(|&member| member < number).is_some() {}
        members.peek() == Some(&number)
    }
}
