//! Running a round of grids.

mod buffers;
mod field;
mod read_back;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use turanga_core::{Monitor, Result};

use self::buffers::Buffers;
use self::field::Field;
use self::read_back::{Contents, ReadBack};
use crate::device::Gpu;
use crate::queue::{Capacity, Effort, Queue};
use crate::schedule::{Round, Schedule};
use crate::wire::PACK_BYTES;

pub struct Run<'a> {
    round: &'a Round<'a>,
    schedule: Schedule<'a>,
    buffers: Buffers,
    queue: Queue<'a, ReadBack<'a>>,
}

impl<'a> Run<'a> {
    /// Puts the round on the device.
    pub fn new(gpu: &'a mut Gpu, round: &'a Round<'a>, monitor: Monitor<'a>) -> Result<Self> {
        let schedule = Schedule::new(round);
        let capacity = Capacity {
            dispatches: schedule.capacity.dispatches,
            accumulator_bytes: round.accumulator_bytes(schedule.capacity.steps),
            transfer_bytes: round.limits.transfer_bytes,
        };
        let mut queue = Queue::new(gpu, &capacity, ReadBack::new(round), monitor)?;
        let buffers = Buffers::new(&mut queue, round, schedule.capacity.tiles)?;
        Ok(Self { round, schedule, buffers, queue })
    }

    /// Gives the output of each task.
    pub fn finish(mut self) -> Result<Vec<Vec<u64>>> {
        self.upload_field()?;
        self.compute()?;
        self.fetch_field()?;
        self.queue.drain()?;
        Ok(self.queue.reader.outputs)
    }

    /// How long some steps take, on whatever values the planes hold. The first is even.
    pub fn time(&mut self, steps: RangeInclusive<u64>) -> Result<Duration> {
        self.schedule.restart(steps);
        let start = Instant::now();
        self.compute()?;
        self.queue.drain()?;
        Ok(start.elapsed())
    }

    fn compute(&mut self) -> Result<()> {
        while let Some(submission) = self.schedule.next_submission(self.queue.throttle) {
            self.buffers.record(&mut self.queue, &submission)?;
            let load = submission.load();
            let effort = Effort {
                count: submission.work_count,
                load,
                updates: submission.updates,
                accumulator_bytes: self.round.accumulator_bytes(load.steps),
            };
            self.queue.compute(effort, Contents::Sums { first_step: submission.sum_steps.start })?;
        }
        Ok(())
    }

    fn upload_field(&mut self) -> Result<()> {
        let given = Field::given(self.round);
        for packs in given.chunks() {
            let words = given.fill(packs.clone());
            let (page, within) = self.round.locate(packs);
            self.queue.write(&self.buffers.planes[0][page], within.start * PACK_BYTES, bytemuck::cast_slice(&words))?;
        }
        Ok(())
    }

    fn fetch_field(&mut self) -> Result<()> {
        for packs in self.queue.reader.field.chunks() {
            let (page, within) = self.round.locate(packs.clone());
            let buffer = &self.buffers.planes[self.schedule.plane()][page];
            let bytes = (within.end - within.start) * PACK_BYTES;
            self.queue.fetch(buffer, within.start * PACK_BYTES, bytes, Contents::Field { packs })?;
        }
        Ok(())
    }
}
