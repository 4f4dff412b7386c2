//! Saving many small results with few syncs.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use turanga_core::{Problem, Result};
use turanga_run::Table;

use super::record::{Maker, Question, Record, SavedRow, VERSION, list_steps};
use super::seal::{seal, write_segment};

/// The longest that a finished result waits for the disk.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);
const SEGMENT_BYTES: usize = 4 << 20;
/// Bounds the memory that a slow disk can tie up.
const QUEUED_RECORDS: usize = 16;
/// Fewer bits than this are not worth handing to another thread.
const BITS_PER_THREAD: u64 = 100_000;

/// Gathers records into segments on a thread of its own, so that they are saved even while the next job runs.
pub struct Saver {
    shortest: bool,
    verified: bool,
    queue: SyncSender<Record>,
    thread: Option<JoinHandle<Result<()>>>,
}

impl Saver {
    pub fn start(folder: PathBuf, shortest: bool, verified: bool) -> Self {
        let (queue, records) = sync_channel(QUEUED_RECORDS);
        let thread = thread::spawn(move || {
            let mut lines = Vec::new();
            while let Ok(first) = records.recv() {
                fill_segment(&mut lines, &first, &records);
                write_segment(&folder, &lines)?;
            }
            Ok(())
        });
        Self { shortest, verified, queue, thread: Some(thread) }
    }

    /// Queues a table's rows as they come, a chunk to a record, so that a long table resumes where it stopped.
    pub fn save(&mut self, mut table: Table) -> Result<()> {
        loop {
            let rows = table.next_chunk().into_iter().collect::<Result<Vec<_>>>()?;
            let Some(last) = rows.last() else { return Ok(()) };
            let batches = rows.par_iter().with_min_len(1 + (BITS_PER_THREAD / (1 + last.count().bits())) as usize);
            self.send(Record {
                steps: list_steps(rows.iter().map(|row| row.steps())),
                method: table.method().to_string(),
                engines: table
                    .engines()
                    .map(|(engine, device)| Maker { engine: engine.into(), device: device.into() })
                    .collect(),
                rows: batches.map(|row| (row.steps(), SavedRow::new(row))).collect(),
                ..self.blank(table.problem())
            })?;
        }
    }

    /// Queues the answer that there is no shortest route.
    pub fn save_no_route(&mut self, problem: &Problem) -> Result<()> {
        self.send(self.blank(problem))
    }

    /// Waits until everything is on the disk.
    pub fn finish(self) -> Result<()> {
        drop(self.queue);
        join(self.thread)
    }

    /// A record with no rows.
    fn blank(&self, problem: &Problem) -> Record {
        Record {
            question: Question::new(problem, self.shortest),
            steps: String::new(),
            verified: self.verified,
            version: VERSION.into(),
            method: "search".into(),
            engines: Vec::new(),
            rows: Default::default(),
        }
    }

    /// The thread stops listening only when a write has failed.
    fn send(&mut self, record: Record) -> Result<()> {
        self.queue.send(record).or_else(|_| join(self.thread.take()))
    }
}

fn join(thread: Option<JoinHandle<Result<()>>>) -> Result<()> {
    thread.map_or(Ok(()), |thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

fn fill_segment(lines: &mut Vec<u8>, first: &Record, records: &Receiver<Record>) {
    lines.clear();
    lines.extend(seal(first));
    let deadline = Instant::now() + SYNC_INTERVAL;
    while lines.len() < SEGMENT_BYTES
        && let Some(left) = deadline.checked_duration_since(Instant::now())
        && let Ok(record) = records.recv_timeout(left)
    {
        lines.extend(seal(&record));
    }
}
