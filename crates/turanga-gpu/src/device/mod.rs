//! An open device. Every call to it gives an error value in place of a panic.

mod errors;
mod faults;
mod panics;
mod pipelines;
mod shared;

use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use turanga_core::{Monitor, Result, error};
use wgpu::BufferUsages;

pub use self::errors::Cause;
use self::errors::Errors;
use self::faults::Faults;
pub use self::panics::quietly;
use self::pipelines::{Pipelines, Storage};
pub use self::shared::SharedGpu;
use crate::limits::wanted_limits;
use crate::program::{Body, Program};
use crate::wire::bytes_of;
use crate::{Adapter, Counters, Fault, Stress, lattice};

/// The longest that the monitor goes without a call while the host waits.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Some drivers crash if two threads create instances, devices or pipelines at once.
pub fn creation_lock() -> MutexGuard<'static, ()> {
    static LOCK: Mutex<()> = Mutex::new(());
    LOCK.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pub errors: Errors,
    pipelines: Pipelines,
    faults: Faults,
    pub counters: Counters,
}

/// One dispatch, ready to record.
pub struct Launch {
    pub pipeline: wgpu::ComputePipeline,
    pub bindings: wgpu::BindGroup,
    pub uniform_offset: u32,
    pub workgroups: [u32; 2],
}

/// A submission, and the buffer that its results are copied to.
pub struct Submitted {
    /// `None` if the queue took nothing, in which case the count of work will fall short.
    index: Option<wgpu::SubmissionIndex>,
    staging: wgpu::Buffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Gpu {
    pub fn open(adapter: &Adapter, stress: &Stress) -> Result<Self> {
        let (start, _lock) = (Instant::now(), creation_lock());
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
        let pipelines = errors.guard(|| Pipelines::new(&device))?;
        let counters = Counters { start_up: start.elapsed(), ..Counters::default() };
        Ok(Self { device, queue, errors, pipelines, faults: Faults::new(stress.fault), counters })
    }

    pub fn pipeline(&mut self, program: &Program) -> Result<wgpu::ComputePipeline> {
        if !self.pipelines.compiled.contains_key(program) {
            let start = Instant::now();
            let pipeline = self.errors.guard(|| self.pipelines.plane.compile(&self.device, program.source()))?;
            if let (Body::Strip(strip), Some(size)) = (&program.body, pipeline.get_subgroup_size())
                && strip.uses_subgroups
                && size < strip.lanes
            {
                return Err(self.errors.failure(Cause::Kernel, &format!("has subgroups of only {size} lanes")));
            }
            self.pipelines.compiled.insert(program.clone(), pipeline);
            self.counters.add(Counters { pipelines: 1, start_up: start.elapsed(), ..Counters::default() });
        }
        Ok(self.pipelines.compiled[program].clone())
    }

    pub fn lattice_pipeline(&mut self, program: lattice::Program) -> Result<wgpu::ComputePipeline> {
        if !self.pipelines.compiled_lattices.contains_key(&program) {
            let start = Instant::now();
            let pipeline = self.errors.guard(|| self.pipelines.lattice.compile(&self.device, program.source()))?;
            self.pipelines.compiled_lattices.insert(program, pipeline);
            self.counters.add(Counters { pipelines: 1, start_up: start.elapsed(), ..Counters::default() });
        }
        Ok(self.pipelines.compiled_lattices[&program].clone())
    }

    /// A buffer of zeros.
    pub fn buffer(&mut self, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        if self.faults.fails_allocation(size) {
            self.errors.report(wgpu::Error::OutOfMemory { source: "an injected fault".into() });
        }
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.errors.guard(|| self.device.create_buffer(&descriptor))
    }

    /// A buffer that holds `items`, for kernels to read.
    pub fn table<T: bytemuck::Pod>(&mut self, items: &[T]) -> Result<wgpu::Buffer> {
        // A binding may not be empty.
        let buffer = self.buffer(bytes_of::<T>(items.len().max(1)), BufferUsages::STORAGE | BufferUsages::COPY_DST)?;
        self.write(&buffer, 0, bytemuck::cast_slice(items))?;
        Ok(buffer)
    }

    /// Takes effect after the submissions so far, and before the next.
    pub fn write(&self, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
        self.errors.guard(|| self.queue.write_buffer(buffer, offset, bytes))
    }

    /// `storage` is in the order of `bindings.wgsl`.
    pub fn bind(&self, dispatches: &wgpu::Buffer, storage: Storage<'_>) -> Result<wgpu::BindGroup> {
        self.errors.guard(|| self.pipelines.plane.bind(&self.device, dispatches, storage))
    }

    /// The same for `lattice/bindings.wgsl`.
    pub fn bind_lattice(&self, dispatches: &wgpu::Buffer, storage: Storage<'_>) -> Result<wgpu::BindGroup> {
        self.errors.guard(|| self.pipelines.lattice.bind(&self.device, dispatches, storage))
    }

    /// Submits `launches`, and then the commands with which `copy_out` fills a buffer of `result_bytes`.
    pub fn submit(
        &mut self,
        launches: &[Launch],
        result_bytes: u64,
        copy_out: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Submitted> {
        // A fresh buffer holds zeros, so it cannot pass off an earlier submission's results as this one's.
        let staging = self.buffer(result_bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        self.counters.dispatches += launches.len() as u64;
        let Self { device, queue, errors, faults, .. } = self;
        errors.guard(|| {
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for launch in launches.iter().filter(|_| !faults.drops_dispatch()) {
                pass.set_pipeline(&launch.pipeline);
                pass.set_bind_group(0, &launch.bindings, &[launch.uniform_offset]);
                pass.dispatch_workgroups(launch.workgroups[0], launch.workgroups[1], 1);
            }
            drop(pass);
            copy_out(&mut encoder, &staging);

            let mut commands = Some(encoder.finish());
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
        if results[0] != work {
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
