//! The submissions of a round, for every kernel. The device works on one while the host reads the one before and
//! records the next. Each comes back with the device's count of its work, and is believed only if that is right.

use std::collections::VecDeque;
use std::time::Instant;

use turanga_core::{Monitor, Result};
use wgpu::{Buffer, BufferUsages};

use crate::device::{Family, Gpu, Launch, Storage, Submitted, Uploads};
use crate::throttle::{Load, Throttle};
use crate::wire::{ACCUMULATOR_BYTES, DISPATCH_STRIDE};

const IN_FLIGHT: usize = 2;

/// Turns what the device gives back into outputs.
pub trait Reader {
    /// Says what the results of one submission are.
    type Contents;

    fn read(&mut self, contents: Self::Contents, results: &[u64]);
}

/// The sizes of a queue's buffers.
pub struct Capacity {
    pub dispatches: usize,
    pub accumulator_bytes: u64,
    /// The most to upload at once.
    pub transfer_bytes: u64,
}

/// What the dispatches of a submission add up to.
pub struct Effort {
    /// The iterations that the kernels must report.
    pub count: u64,
    pub load: Load,
    /// For the monitor.
    pub updates: f64,
    /// Of the accumulators, how much they use.
    pub accumulator_bytes: u64,
}

pub struct Queue<'a, R: Reader> {
    pub gpu: &'a mut Gpu,
    pub reader: R,
    pub throttle: Throttle,
    /// The bytes of the round's own buffers.
    pub held_bytes: u64,
    /// The count of work runs on through the round. The sums after it are cleared by each submission.
    pub accumulators: Buffer,
    dispatches: Buffer,
    monitor: Monitor<'a>,
    transfer_bytes: u64,
    /// What the next submission has so far.
    uploads: Uploads,
    uniforms: Vec<u8>,
    launches: Vec<Launch>,
    in_flight: VecDeque<Pending<R::Contents>>,
    /// The work submitted so far.
    count: u64,
    last_finished: Instant,
}

struct Pending<C> {
    handle: Submitted,
    submitted: Instant,
    /// What the device's count must be by its end.
    count: u64,
    transfer_bytes: u64,
    effort: Option<Effort>,
    contents: Option<C>,
}

impl<'a, R: Reader> Queue<'a, R> {
    pub fn new(gpu: &'a mut Gpu, capacity: &Capacity, reader: R, monitor: Monitor<'a>) -> Result<Self> {
        let uniform_bytes = capacity.dispatches as u64 * DISPATCH_STRIDE;
        Ok(Self {
            accumulators: gpu.storage(capacity.accumulator_bytes)?,
            dispatches: gpu.buffer(uniform_bytes, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?,
            gpu,
            reader,
            throttle: Throttle::INITIAL,
            held_bytes: 0,
            monitor,
            transfer_bytes: capacity.transfer_bytes,
            uploads: Uploads::default(),
            uniforms: Vec::new(),
            launches: Vec::new(),
            in_flight: VecDeque::new(),
            count: 0,
            last_finished: Instant::now(),
        })
    }

    pub fn bind(&self, family: Family, storage: Storage<'_>) -> Result<wgpu::BindGroup> {
        self.gpu.bind(family, &self.dispatches, storage)
    }

    /// A buffer that holds `items`, for kernels to read.
    pub fn table<T: bytemuck::Pod>(&mut self, items: &[T]) -> Result<Buffer> {
        let buffer = self.gpu.storage(size_of_val(items) as u64)?;
        self.write(&buffer, 0, bytemuck::cast_slice(items))?;
        Ok(buffer)
    }

    /// Takes effect after the submissions so far, and before the dispatches of the next.
    pub fn write(&mut self, buffer: &Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        let most = self.transfer_bytes as usize / 4 * 4;
        for (chunk, offset) in bytes.chunks(most).zip((offset..).step_by(most)) {
            if self.uploads.bytes.len() + chunk.len() > most {
                self.copy(None, 0, |_, _| ())?;
            }
            self.add_upload(buffer, offset, chunk);
        }
        Ok(())
    }

    fn add_upload(&mut self, buffer: &Buffer, offset: u64, bytes: &[u8]) {
        let start = self.uploads.bytes.len() as u64;
        self.uploads.bytes.extend_from_slice(bytes);
        self.uploads.targets.push((buffer.clone(), offset, start..start + bytes.len() as u64));
    }

    /// Adds a dispatch to the next that [`compute`](Self::compute) submits.
    pub fn dispatch(
        &mut self,
        pipeline: wgpu::ComputePipeline,
        bindings: wgpu::BindGroup,
        uniform: &[u8],
        workgroups: [u32; 3],
    ) {
        self.uniforms.resize(self.launches.len() * DISPATCH_STRIDE as usize, 0);
        self.launches.push(Launch { pipeline, bindings, uniform_offset: self.uniforms.len() as u32, workgroups });
        self.uniforms.extend_from_slice(uniform);
    }

    /// Submits the dispatches. The reader is given the accumulators.
    pub fn compute(&mut self, effort: Effort, contents: R::Contents) -> Result<()> {
        let uniforms = std::mem::take(&mut self.uniforms);
        self.write(&self.dispatches.clone(), 0, &uniforms)?;
        let launches = std::mem::take(&mut self.launches);
        let bytes = effort.accumulator_bytes;
        let handle = self.gpu.submit(&self.uploads, &launches, bytes, |encoder, results| {
            encoder.copy_buffer_to_buffer(&self.accumulators, 0, results, 0, bytes);
            encoder.clear_buffer(&self.accumulators, ACCUMULATOR_BYTES, Some(bytes - ACCUMULATOR_BYTES));
        })?;
        self.count += effort.count;
        self.enqueue(handle, bytes, Some(effort), Some(contents))
    }

    /// The reader is given so many bytes of a buffer.
    pub fn fetch(&mut self, buffer: &Buffer, offset: u64, bytes: u64, contents: R::Contents) -> Result<()> {
        self.copy(Some(contents), bytes.next_multiple_of(ACCUMULATOR_BYTES), |encoder, results| {
            encoder.copy_buffer_to_buffer(buffer, offset, results, ACCUMULATOR_BYTES, bytes);
        })
    }

    /// A submission that only copies. Zeros would be wrong under every modulus alike, so a new count goes there and
    /// back with it, to show that it ran.
    fn copy(
        &mut self,
        contents: Option<R::Contents>,
        bytes: u64,
        copy_out: impl FnOnce(&mut wgpu::CommandEncoder, &Buffer),
    ) -> Result<()> {
        self.count += 1;
        self.add_upload(&self.accumulators.clone(), 0, &self.count.to_le_bytes());
        let handle = self.gpu.submit(&self.uploads, &[], ACCUMULATOR_BYTES + bytes, |encoder, results| {
            copy_out(encoder, results);
            encoder.copy_buffer_to_buffer(&self.accumulators, 0, results, 0, ACCUMULATOR_BYTES);
        })?;
        self.enqueue(handle, ACCUMULATOR_BYTES + bytes, None, contents)
    }

    /// Notes a submission, and waits until there is room for another.
    fn enqueue(
        &mut self,
        handle: Submitted,
        result_bytes: u64,
        effort: Option<Effort>,
        contents: Option<R::Contents>,
    ) -> Result<()> {
        let transfer_bytes = result_bytes + self.uploads.bytes.len() as u64;
        self.uploads.bytes.clear();
        self.uploads.targets.clear();
        let submitted = Instant::now();
        self.in_flight.push_back(Pending { handle, submitted, count: self.count, transfer_bytes, effort, contents });

        let in_transfer: u64 = self.in_flight.iter().map(|pending| pending.transfer_bytes).sum();
        let held = self.held_bytes + self.accumulators.size() + self.dispatches.size() + in_transfer;
        self.gpu.counters.peak_memory = self.gpu.counters.peak_memory.max(held);
        self.wait_for_all_but(IN_FLIGHT - 1)
    }

    /// Waits until the reader has had everything.
    pub fn drain(&mut self) -> Result<()> {
        if !self.uploads.targets.is_empty() {
            self.copy(None, 0, |_, _| ())?;
        }
        self.wait()
    }

    /// Waits for the submissions so far.
    pub fn wait(&mut self) -> Result<()> {
        self.wait_for_all_but(0)
    }

    fn wait_for_all_but(&mut self, left: usize) -> Result<()> {
        while self.in_flight.len() > left
            && let Some(oldest) = self.in_flight.pop_front()
        {
            self.collect(oldest)?;
        }
        Ok(())
    }

    fn collect(&mut self, pending: Pending<R::Contents>) -> Result<()> {
        let was_awaited = self.gpu.finish(&pending.handle, self.monitor)?;
        let elapsed = pending.submitted.max(self.last_finished).elapsed();
        self.last_finished = Instant::now();

        let results = self.gpu.read_checked(pending.handle, pending.count)?;
        if let Some(contents) = pending.contents {
            self.reader.read(contents, &results[1..]);
        }
        if let Some(effort) = &pending.effort {
            self.throttle.observe(effort.load, elapsed, was_awaited);
        }
        (self.monitor)(pending.effort.map_or(0.0, |effort| effort.updates))
    }
}
