//! A round's state on the device, and the commands that act on it.

use std::collections::HashMap;
use std::ops::Range;

use turanga_core::Result;
use wgpu::{Buffer, BufferUsages};

use crate::device::{Gpu, Launch, Submitted};
use crate::schedule::{Pages, Pass, Round, Schedule, Submission};
use crate::wire::{ACCUMULATOR_BYTES, DISPATCH_STRIDE, PACK_BYTES, Tile, bytes_of};

pub struct Buffers {
    /// The pages of each plane.
    planes: [Vec<Buffer>; 2],
    mark_pages: Vec<Buffer>,
    boards: Buffer,
    moduli: Buffer,
    lists: Buffer,
    dispatches: Buffer,
    tiles: Buffer,
    /// The work count runs on through the round. The sums are cleared by each submission.
    accumulators: Buffer,
    /// By the plane to write and the pages.
    bind_groups: HashMap<(usize, Pages), wgpu::BindGroup>,
}

impl Buffers {
    pub fn new(gpu: &mut Gpu, round: &Round, schedule: &Schedule) -> Result<Self> {
        let (capacity, result) =
            (schedule.capacity, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST);
        let mut plane = || -> Result<_> {
            round.pages().map(|page| gpu.buffer((page.end - page.start) * PACK_BYTES, result)).collect()
        };
        Ok(Self {
            planes: [plane()?, plane()?],
            mark_pages: round.mark_pages().map(|marks| gpu.table(&marks)).collect::<Result<_>>()?,
            boards: gpu.table(&round.boards())?,
            moduli: gpu.table(&round.moduli())?,
            lists: gpu.table(&round.lists())?,
            dispatches: gpu
                .buffer(capacity.dispatches as u64 * DISPATCH_STRIDE, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?,
            tiles: gpu.buffer(bytes_of::<Tile>(capacity.tiles), BufferUsages::STORAGE | BufferUsages::COPY_DST)?,
            accumulators: gpu.buffer(round.accumulator_bytes(capacity.steps), result)?,
            bind_groups: HashMap::new(),
        })
    }

    pub fn bytes(&self) -> u64 {
        let tables = [&self.boards, &self.moduli, &self.lists, &self.dispatches, &self.tiles, &self.accumulators];
        self.planes.iter().flatten().chain(&self.mark_pages).chain(tables).map(Buffer::size).sum()
    }

    /// Runs a submission. Its results are the first `accumulator_bytes` of the accumulators.
    pub fn compute(&mut self, gpu: &mut Gpu, submission: &Submission, accumulator_bytes: u64) -> Result<Submitted> {
        let (mut uniforms, mut launches) = (Vec::new(), Vec::new());
        for dispatch in &submission.dispatches {
            uniforms.resize(uniforms.len().next_multiple_of(DISPATCH_STRIDE as usize), 0);
            launches.push(Launch {
                pipeline: gpu.pipeline(&dispatch.pass.program)?,
                bindings: self.bind_group(gpu, &dispatch.pass, dispatch.pages)?,
                uniform_offset: uniforms.len() as u32,
                workgroups: dispatch.workgroups,
            });
            uniforms.extend_from_slice(bytemuck::bytes_of(&dispatch.uniform));
        }
        gpu.write(&self.dispatches, 0, &uniforms)?;
        gpu.write(&self.tiles, 0, bytemuck::cast_slice(&submission.tiles))?;
        gpu.submit(&launches, accumulator_bytes, |encoder, results| {
            encoder.copy_buffer_to_buffer(&self.accumulators, 0, results, 0, accumulator_bytes);
            encoder.clear_buffer(&self.accumulators, ACCUMULATOR_BYTES, Some(accumulator_bytes - ACCUMULATOR_BYTES));
        })
    }

    /// Writes packs of a page of the first plane. Zeros would be wrong under every modulus alike, so a new count of
    /// work goes with them, to show that they arrived.
    pub fn upload(
        &self,
        gpu: &mut Gpu,
        (page, packs): (usize, Range<u64>),
        words: &[u32],
        count: u64,
    ) -> Result<Submitted> {
        gpu.write(&self.planes[0][page], packs.start * PACK_BYTES, bytemuck::cast_slice(words))?;
        gpu.write(&self.accumulators, 0, bytemuck::bytes_of(&count))?;
        gpu.submit(&[], ACCUMULATOR_BYTES, |encoder, results| {
            encoder.copy_buffer_to_buffer(&self.accumulators, 0, results, 0, ACCUMULATOR_BYTES);
        })
    }

    /// Reads packs of a page. The count of work comes first, to show that the copy ran.
    pub fn fetch(&self, gpu: &mut Gpu, plane: usize, (page, packs): (usize, Range<u64>)) -> Result<Submitted> {
        let (offset, bytes) = (packs.start * PACK_BYTES, (packs.end - packs.start) * PACK_BYTES);
        gpu.submit(&[], ACCUMULATOR_BYTES + bytes, |encoder, results| {
            encoder.copy_buffer_to_buffer(&self.planes[plane][page], offset, results, ACCUMULATOR_BYTES, bytes);
            encoder.copy_buffer_to_buffer(&self.accumulators, 0, results, 0, ACCUMULATOR_BYTES);
        })
    }

    fn bind_group(&mut self, gpu: &Gpu, pass: &Pass, pages: Pages) -> Result<wgpu::BindGroup> {
        if let Some(known) = self.bind_groups.get(&(pass.plane, pages)) {
            return Ok(known.clone());
        }
        let (now, next) = (&self.planes[1 - pass.plane][pages.now_page()], &self.planes[pass.plane][pages.next_page]);
        let marks = &self.mark_pages[pages.mark_page];
        let storage = [&self.tiles, &self.boards, &self.moduli, &self.lists, marks, now, next, &self.accumulators];
        let group = gpu.bind(&self.dispatches, storage)?;
        self.bind_groups.insert((pass.plane, pages), group.clone());
        Ok(group)
    }
}
