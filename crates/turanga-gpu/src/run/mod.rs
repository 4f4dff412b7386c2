//! Running a round. The device works on one submission while the host reads the one before and records the next.

mod buffers;
mod field;
mod read_back;

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::time::{Duration, Instant};

use turanga_core::{Monitor, Result};

use self::buffers::Buffers;
use self::field::Field;
use self::read_back::ReadBack;
use crate::device::{Gpu, Submitted};
use crate::schedule::{Load, Round, Schedule, Throttle};
use crate::wire::{ACCUMULATOR_BYTES, PACK_BYTES};

const IN_FLIGHT: usize = 2;

pub struct Run<'a> {
    gpu: &'a mut Gpu,
    round: &'a Round<'a>,
    schedule: Schedule<'a>,
    buffers: Buffers,
    read_back: ReadBack<'a>,
    queue: VecDeque<Pending>,
    throttle: Throttle,
    /// The work submitted so far.
    work_count: u64,
    last_finished: Instant,
}

struct Pending {
    handle: Submitted,
    submitted: Instant,
    /// What the device's count of work must be by its end.
    work_count: u64,
    transfer_bytes: u64,
    contents: Contents,
}

enum Contents {
    Sums { first_step: u64, load: Load, updates: f64 },
    Nothing,
    Field { packs: Range<u64> },
}

impl<'a> Run<'a> {
    /// Puts the round on the device.
    pub fn new(gpu: &'a mut Gpu, round: &'a Round<'a>) -> Result<Self> {
        let schedule = Schedule::new(round);
        let (buffers, read_back) = (Buffers::new(gpu, round, &schedule)?, ReadBack::new(round));
        let (queue, last_finished) = (VecDeque::new(), Instant::now());
        Ok(Self {
            gpu,
            round,
            schedule,
            buffers,
            read_back,
            queue,
            throttle: Throttle::INITIAL,
            work_count: 0,
            last_finished,
        })
    }

    /// Gives the output of each task.
    pub fn finish(mut self, monitor: Monitor<'_>) -> Result<Vec<Vec<u64>>> {
        self.upload_field(monitor)?;
        self.compute(monitor)?;
        self.fetch_field(monitor)?;
        self.collect_all(monitor)?;
        Ok(self.read_back.outputs)
    }

    /// How long some steps take, on whatever values the planes hold. The first is even.
    pub fn time(&mut self, steps: RangeInclusive<u64>, monitor: Monitor<'_>) -> Result<Duration> {
        self.schedule.restart(steps);
        let (start, no_progress) = (Instant::now(), |_| monitor(0.0));
        self.compute(&no_progress)?;
        self.collect_all(&no_progress)?;
        Ok(start.elapsed())
    }

    fn compute(&mut self, monitor: Monitor<'_>) -> Result<()> {
        while let Some(submission) = self.schedule.next_submission(self.throttle) {
            let load = submission.load();
            let bytes = self.round.accumulator_bytes(load.steps);
            let handle = self.buffers.compute(self.gpu, &submission, bytes)?;
            self.work_count += submission.work_count;
            let (first_step, updates) = (submission.sum_steps.start, submission.updates);
            self.enqueue(handle, bytes, Contents::Sums { first_step, load, updates }, monitor)?;
        }
        Ok(())
    }

    fn collect_all(&mut self, monitor: Monitor<'_>) -> Result<()> {
        while let Some(pending) = self.queue.pop_front() {
            self.collect(pending, monitor)?;
        }
        Ok(())
    }

    fn upload_field(&mut self, monitor: Monitor<'_>) -> Result<()> {
        let given = Field::given(self.round);
        for packs in given.chunks() {
            self.work_count += 1;
            let words = given.fill(packs.clone());
            let handle = self.buffers.upload(self.gpu, self.round.locate(packs), &words, self.work_count)?;
            self.enqueue(handle, size_of_val(&words[..]) as u64, Contents::Nothing, monitor)?;
        }
        Ok(())
    }

    fn fetch_field(&mut self, monitor: Monitor<'_>) -> Result<()> {
        for packs in self.read_back.field.chunks() {
            let handle = self.buffers.fetch(self.gpu, self.schedule.plane(), self.round.locate(packs.clone()))?;
            let bytes = ACCUMULATOR_BYTES + (packs.end - packs.start) * PACK_BYTES;
            self.enqueue(handle, bytes, Contents::Field { packs }, monitor)?;
        }
        Ok(())
    }

    /// Notes a submission, and waits until there is room for another.
    fn enqueue(
        &mut self,
        handle: Submitted,
        transfer_bytes: u64,
        contents: Contents,
        monitor: Monitor<'_>,
    ) -> Result<()> {
        self.queue.push_back(Pending {
            handle,
            submitted: Instant::now(),
            work_count: self.work_count,
            transfer_bytes,
            contents,
        });
        let held = self.buffers.bytes() + self.queue.iter().map(|pending| pending.transfer_bytes).sum::<u64>();
        self.gpu.counters.peak_memory = self.gpu.counters.peak_memory.max(held);
        if self.queue.len() == IN_FLIGHT
            && let Some(oldest) = self.queue.pop_front()
        {
            self.collect(oldest, monitor)?;
        }
        Ok(())
    }

    fn collect(&mut self, pending: Pending, monitor: Monitor<'_>) -> Result<()> {
        let was_awaited = self.gpu.finish(&pending.handle, monitor)?;
        let elapsed = pending.submitted.max(self.last_finished).elapsed();
        self.last_finished = Instant::now();

        let results = &self.gpu.read_checked(pending.handle, pending.work_count)?[1..];
        match pending.contents {
            Contents::Sums { first_step, load, updates } => {
                self.throttle.observe(load, elapsed, was_awaited);
                self.read_back.add_sums(first_step, results);
                monitor(updates)
            }
            Contents::Nothing => monitor(0.0),
            Contents::Field { packs } => {
                self.read_back.add_field(packs, bytemuck::cast_slice(results));
                monitor(0.0)
            }
        }
    }
}
