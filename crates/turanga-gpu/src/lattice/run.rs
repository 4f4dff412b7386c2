//! Running a round. The device works on one submission while the host lowers the layers of the next.

use std::time::Instant;

use turanga_core::{Monitor, Residues, Result};
use wgpu::{Buffer, BufferUsages};

use super::command::{Command, Span};
use super::program::LANES;
use super::round::Round;
use super::steps;
use super::submission::Submission;
use crate::device::{Gpu, Launch, Submitted};
use crate::schedule::Throttle;
use crate::wire::DISPATCH_STRIDE;

pub struct Run<'a> {
    gpu: &'a mut Gpu,
    round: &'a Round<'a>,
    monitor: Monitor<'a>,
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    dispatches: Buffer,
    lists: Buffer,
    results: Buffer,
    throttle: Throttle,
    next: Submission,
    /// The submission that the device has, and when it began on it.
    pending: Option<(Submission, Submitted, Instant)>,
    outputs: Residues,
}

impl<'a> Run<'a> {
    /// Puts the round on the device, with every cell zero.
    pub fn new(gpu: &'a mut Gpu, round: &'a Round<'a>, monitor: Monitor<'a>) -> Result<Self> {
        let (transfer_bytes, written) =
            (4 * round.transfer_words as u64, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let dispatch_bytes = Submission::most_dispatches(round) as u64 * DISPATCH_STRIDE;
        let dispatches = gpu.buffer(dispatch_bytes, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
        let mut storage =
            vec![gpu.buffer(transfer_bytes, written)?, gpu.buffer(transfer_bytes, written | BufferUsages::COPY_SRC)?];
        for words in round.pages() {
            // A binding may not be empty.
            storage.push(gpu.buffer(4 * words.max(1), BufferUsages::STORAGE)?);
        }
        // Each submission in flight has a copy of the dispatches, the lists and the results.
        let held = storage.iter().map(Buffer::size).sum::<u64>() + 3 * dispatch_bytes + 4 * transfer_bytes;
        gpu.counters.peak_memory = gpu.counters.peak_memory.max(held);

        let sums = if round.stencil.has_sums() { round.stencil.layers().count() } else { 0 };
        Ok(Self {
            pipeline: gpu.lattice_pipeline(round.program())?,
            bindings: gpu.bind_lattice(&dispatches, std::array::from_fn(|binding| &storage[binding]))?,
            gpu,
            round,
            monitor,
            dispatches,
            lists: storage[0].clone(),
            results: storage[1].clone(),
            throttle: Throttle::INITIAL,
            next: Submission::new(round),
            pending: None,
            outputs: vec![vec![0; sums]; round.moduli.len()],
        })
    }

    /// Gives the output of each modulus.
    pub fn finish(mut self) -> Result<Residues> {
        let round = self.round;
        steps::issue_all(&mut self, round)?;
        if !self.next.dispatches.is_empty() {
            self.submit()?;
        }
        self.collect()?;
        (self.monitor)(self.next.updates)?;
        Ok(self.outputs)
    }

    /// The spans of one command must not depend on each other.
    pub fn issue(&mut self, command: Command<'_>, spans: impl IntoIterator<Item = Span>) -> Result<()> {
        let longest = self.round.longest_span();
        let mut spans = spans.into_iter().flat_map(|span| command.split(span, longest)).peekable();
        while spans.peek().is_some() {
            if !self.next.add(self.round, self.throttle.0, command, &mut spans) {
                assert!(!self.next.dispatches.is_empty(), "an empty submission has room for any span");
                self.submit()?;
            }
        }
        Ok(())
    }

    /// The monitor hears of the step's cells once the device has done them.
    pub fn end_step(&mut self, cells: usize) -> Result<()> {
        self.next.updates += (cells * self.round.moduli.len()) as f64;
        (self.monitor)(0.0)
    }

    fn submit(&mut self) -> Result<()> {
        let submission = std::mem::replace(&mut self.next, Submission::new(self.round));
        let (mut uniforms, mut launches) = (Vec::new(), Vec::new());
        for dispatch in &submission.dispatches {
            uniforms.resize(uniforms.len().next_multiple_of(DISPATCH_STRIDE as usize), 0);
            launches.push(Launch {
                pipeline: self.pipeline.clone(),
                bindings: self.bindings.clone(),
                uniform_offset: uniforms.len() as u32,
                workgroups: [(dispatch.spans * dispatch.lanes).div_ceil(LANES), dispatch.tasks],
            });
            uniforms.extend_from_slice(bytemuck::bytes_of(dispatch));
        }
        self.gpu.write(&self.dispatches, 0, &uniforms)?;
        self.gpu.write(&self.lists, 0, bytemuck::cast_slice(&submission.lists))?;
        let bytes = 4 * submission.result_words.next_multiple_of(2) as u64;
        let handle = self.gpu.submit(&launches, bytes, |encoder, staging| {
            encoder.copy_buffer_to_buffer(&self.results, 0, staging, 0, bytes);
            encoder.clear_buffer(&self.results, 0, Some(bytes));
        })?;
        self.collect()?;
        self.pending = Some((submission, handle, Instant::now()));
        Ok(())
    }

    fn collect(&mut self) -> Result<()> {
        let Some((submission, handle, began)) = self.pending.take() else { return Ok(()) };
        let was_awaited = self.gpu.finish(&handle, self.monitor)?;
        self.throttle.observe(submission.load(), began.elapsed(), was_awaited);
        let results = self.gpu.read_checked(handle, submission.work)?;
        submission.read(self.round, bytemuck::cast_slice(&results), &mut self.outputs);
        (self.monitor)(submission.updates)
    }
}
