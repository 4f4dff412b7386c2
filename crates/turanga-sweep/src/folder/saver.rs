//! Saving many small results with few syncs.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use turanga_core::{Problem, Provenance, Result};
use turanga_run::{Row, Table};
use turanga_store::VERSION;
use turanga_store::segment::{checksummed_line, write_segment};

use super::record::{EngineRecord, Record, RowKey, SavedRow, list_steps};

/// The longest that a finished result waits for the disk.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);
const SEGMENT_BYTES: usize = 4 << 20;
/// Bounds the memory that a slow disk can tie up.
const QUEUED_RECORDS: usize = 16;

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
        let engine = |made: &Provenance| EngineRecord { engine: made.engine().into(), device: made.device().into() };
        let saved = |row: Row| {
            let probability = row.probability().map(|chance| [chance.to_string(), chance.decimal()]);
            (row.steps(), SavedRow { count: row.count.into(), probability })
        };
        while let Some(rows) = table.next_in_decimal().transpose()? {
            self.send(Record {
                steps: list_steps(rows.iter().map(Row::steps)),
                method: table.method().to_string(),
                engines: table.provenance().map(engine).collect(),
                rows: rows.into_iter().map(saved).collect(),
                ..self.blank(table.problem())
            })?;
        }
        Ok(())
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
            question: RowKey::new(problem, self.shortest),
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
    lines.extend(checksummed_line(first));
    let deadline = Instant::now() + SYNC_INTERVAL;
    while lines.len() < SEGMENT_BYTES
        && let Some(left) = deadline.checked_duration_since(Instant::now())
        && let Ok(record) = records.recv_timeout(left)
    {
        lines.extend(checksummed_line(&record));
    }
}
