//! An open device. Every call to it gives an error value in place of a panic.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use turanga_core::{Monitor, Result, error};
use wgpu::{Buffer, BufferUsages};

use super::errors::{Cause, Errors};
use super::faults::Faults;
use super::pipelines::{Family, Layout, Storage};
use crate::adapter::Adapter;
use crate::counters::Counters;
use crate::driver::{creation_lock, quietly};
use crate::limits::wanted_limits;
use crate::options::{Fault, Stress};
use crate::wire::PACK_BYTES;

/// The longest that the monitor goes without a call while the host waits.
pub const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// What an idle device has of a buffer for kernels.
const IDLE_BYTES: u64 = 1024;

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub errors: Errors,
    /// For each family.
    layouts: [Layout; 2],
    /// By their source.
    pipelines: HashMap<String, wgpu::ComputePipeline>,
    faults: Faults,
    is_idle: bool,
    pub counters: Counters,
}

/// One dispatch, ready to record.
pub struct Launch {
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: wgpu::BindGroup,
    pub uniform_offset: u32,
    pub workgroups: [u32; 3],
}

/// Bytes that go to the device at the start of a submission.
#[derive(Default)]
pub struct Uploads {
    pub bytes: Vec<u8>,
    /// A buffer, an offset in it, and which of the bytes go there.
    pub targets: Vec<(Buffer, u64, Range<u64>)>,
}

/// A submission, and the buffer that its results are copied to.
pub struct Submitted {
    /// `None` if the queue took nothing, in which case the count of work will fall short.
    index: Option<wgpu::SubmissionIndex>,
    staging: Buffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Gpu {
    pub fn open(adapter: &Adapter, stress: &Stress, monitor: Monitor<'_>) -> Result<Self> {
        let start = Instant::now();
        let _lock = creation_lock();
        // Devices open one after another, and the job may have ended meanwhile.
        monitor(0.0)?;
        let useful = wgpu::Features::SUBGROUP | wgpu::Features::COMPUTE_PIPELINE_SUBGROUP_SIZE;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.handle.features() & useful,
            required_limits: wanted_limits(adapter, stress),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = quietly(|| pollster::block_on(adapter.handle.request_device(&descriptor)))
            .and_then(|opened| opened.map_err(|refusal| refusal.to_string()))
            .map_err(|reason| error!(Device, "the GPU {} did not start: {reason}", adapter.name()))?;
        let errors = Errors::watch(&device, adapter.name());
        let layouts = errors.guard(|| [Family::Grid, Family::Lattice].map(|family| Layout::new(&device, family)))?;
        Ok(Self {
            device,
            queue,
            errors,
            layouts,
            pipelines: HashMap::new(),
            faults: Faults::new(stress.fault),
            is_idle: stress.is_idle,
            counters: Counters { start_up: start.elapsed(), ..Counters::default() },
        })
    }

    /// Compiles a shader, once for the life of the device.
    pub fn pipeline(&mut self, family: Family, source: String) -> Result<wgpu::ComputePipeline> {
        if let Some(known) = self.pipelines.get(&source) {
            return Ok(known.clone());
        }
        let start = Instant::now();
        let pipeline = self.errors.guard(|| self.layouts[family as usize].compile(&self.device, &source))?;
        self.pipelines.insert(source, pipeline.clone());
        self.counters.add(Counters { pipelines: 1, start_up: start.elapsed(), ..Counters::default() });
        Ok(pipeline)
    }

    /// A buffer of zeros, for kernels to use and the host to copy to and from.
    pub fn storage(&mut self, bytes: u64) -> Result<Buffer> {
        // A binding may not be empty.
        let size = if self.is_idle { IDLE_BYTES } else { bytes.max(PACK_BYTES) };
        self.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    /// A buffer of zeros. It is mapped if the host may write it.
    pub fn buffer(&mut self, size: u64, usage: BufferUsages) -> Result<Buffer> {
        if self.faults.fails_allocation(size) {
            self.errors.report(wgpu::Error::OutOfMemory { source: "an injected fault".into() });
        }
        let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation };
        self.errors.guard(|| self.device.create_buffer(&descriptor))
    }

    /// `storage` is in the order of the family's `bindings.wgsl`.
    pub fn bind(&self, family: Family, dispatches: &Buffer, storage: Storage<'_>) -> Result<wgpu::BindGroup> {
        self.errors.guard(|| self.layouts[family as usize].bind(&self.device, dispatches, storage))
    }

    /// wgpu's own `write_buffer` loses the device if its staging is over the budget. This is a mere lack of memory.
    fn staged(&mut self, bytes: &[u8]) -> Result<Buffer> {
        let size = (bytes.len() as u64).max(wgpu::COPY_BUFFER_ALIGNMENT);
        let buffer = self.buffer(size, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC)?;
        let filled = self.errors.guard(|| {
            buffer.get_mapped_range_mut(..).ok()?.slice(..bytes.len()).copy_from_slice(bytes);
            buffer.unmap();
            Some(buffer)
        })?;
        filled.ok_or_else(|| self.errors.failure(Cause::Loss, "was lost (it took no upload)"))
    }

    /// Submits the uploads, the launches, and the commands with which `copy_out` fills a buffer of `result_bytes`.
    pub fn submit(
        &mut self,
        uploads: &Uploads,
        launches: &[Launch],
        result_bytes: u64,
        copy_out: impl FnOnce(&mut wgpu::CommandEncoder, &Buffer),
    ) -> Result<Submitted> {
        let staged = self.staged(&uploads.bytes)?;
        // A fresh buffer holds zeros, so it cannot pass off an earlier submission's results as this one's.
        let staging = self.buffer(result_bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        self.counters.dispatches += launches.len() as u64;
        self.counters.uploaded_bytes += uploads.bytes.len() as u64;
        let Self { device, queue, errors, faults, is_idle, .. } = self;
        errors.guard(|| {
            let mut encoder = device.create_command_encoder(&Default::default());
            for (target, offset, bytes) in uploads.targets.iter().filter(|_| !*is_idle) {
                encoder.copy_buffer_to_buffer(&staged, bytes.start, target, *offset, bytes.end - bytes.start);
            }
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for launch in launches.iter().filter(|_| !faults.drops_dispatch()) {
                let [x, y, z] = launch.workgroups;
                pass.set_pipeline(&launch.pipeline);
                pass.set_bind_group(0, &launch.bindings, &[launch.uniform_offset]);
                pass.dispatch_workgroups(x, y, z);
            }
            drop(pass);
            if !*is_idle {
                copy_out(&mut encoder, &staging);
            }

            let mut commands = Some(encoder.finish()).filter(|_| !*is_idle);
            match faults.at_submission() {
                Some(Fault::LoseDevice(_)) => device.destroy(),
                Some(_) => commands = None,
                None => {}
            }
            let index = queue.submit(commands);
            let (sender, mapped) = mpsc::channel();
            staging.map_async(wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
            Submitted { index, staging, mapped }
        })
    }

    /// Waits for a submission, and says whether there was any need.
    pub fn finish(&self, handle: &Submitted, monitor: Monitor<'_>) -> Result<bool> {
        let was_awaited = !self.wait(handle, Duration::ZERO)?;
        while !self.wait(handle, POLL_INTERVAL)? {
            monitor(0.0)?;
        }
        Ok(was_awaited)
    }

    /// Waits up to `patience` for a submission, and says whether it has finished.
    fn wait(&self, handle: &Submitted, patience: Duration) -> Result<bool> {
        let wait = wgpu::PollType::Wait { submission_index: handle.index.clone(), timeout: Some(patience) };
        let polled = self.errors.guard(|| {
            assert!(!self.faults.panics_in_poll(), "an injected fault");
            self.device.poll(wait)
        })?;
        match polled {
            Ok(_) => Ok(true),
            Err(wgpu::PollError::Timeout) => Ok(false),
            Err(error) => Err(self.errors.failure(Cause::Loss, &format!("lost track of its work: {error}"))),
        }
    }

    /// The results of a submission that has finished. The first is the device's count of its `work`.
    pub fn read_checked(&self, handle: Submitted, work: u64) -> Result<Vec<u64>> {
        let results = self.errors.guard(|| {
            handle.mapped.try_recv().ok()?.ok()?;
            Some(bytemuck::cast_slice(&handle.staging.get_mapped_range(..).ok()?).to_vec())
        })?;
        let results: Vec<u64> =
            results.ok_or_else(|| self.errors.failure(Cause::Loss, "did not give back its results"))?;
        if results[0] != work && !self.is_idle {
            let shortfall = format!("did not do all its work: it counted {} iterations, not {work}", results[0]);
            return Err(self.errors.failure(Cause::Kernel, &shortfall));
        }
        Ok(results)
    }

    /// Lets abandoned work finish, so that its buffers are freed before others are made.
    pub fn drain(&self) {
        let wait = wgpu::PollType::Wait { submission_index: None, timeout: Some(Duration::from_secs(2)) };
        // A loss is remembered, and the next call reports it.
        _ = self.errors.guard(|| self.device.poll(wait));
        self.errors.take_cause();
    }
}
