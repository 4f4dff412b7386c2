//! A wave's state on the device, and the commands that act on it.

use std::collections::HashMap;
use std::ops::Range;

use turanga_core::Result;
use wgpu::{Buffer, BufferUsages};

use crate::device::{Gpu, Launch, Ticket};
use crate::plan::{Pass, Route, Schedule, Submission, Wave};
use crate::wire::{COUNTER_BYTES, DISPATCH_STRIDE, PACK_BYTES, Tile, bytes_of};

pub struct Buffers {
    /// The pages of each plane.
    planes: [Vec<Buffer>; 2],
    shelves: Vec<Buffer>,
    boards: Buffer,
    moduli: Buffer,
    moves: Buffer,
    dispatches: Buffer,
    tiles: Buffer,
    /// Its count of work runs on through the wave. Its sums are cleared by each submission.
    ledger: Buffer,
    /// By the plane to write and the route.
    bind_groups: HashMap<(usize, Route), wgpu::BindGroup>,
}

impl Buffers {
    pub fn new(gpu: &mut Gpu, wave: &Wave, schedule: &Schedule) -> Result<Self> {
        let (capacity, result) = (schedule.capacity, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let mut plane = || -> Result<_> {
            wave.pages().map(|page| gpu.buffer((page.end - page.start) * PACK_BYTES, result)).collect()
        };
        Ok(Self {
            planes: [plane()?, plane()?],
            shelves: wave.shelves().map(|marks| gpu.table(&marks)).collect::<Result<_>>()?,
            boards: gpu.table(&wave.boards())?,
            moduli: gpu.table(&wave.moduli())?,
            moves: gpu.table(&wave.moves())?,
            dispatches: gpu
                .buffer(capacity.dispatches as u64 * DISPATCH_STRIDE, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?,
            tiles: gpu.buffer(bytes_of::<Tile>(capacity.tiles), BufferUsages::STORAGE | BufferUsages::COPY_DST)?,
            ledger: gpu.buffer(wave.ledger_bytes(capacity.steps), result | BufferUsages::COPY_DST)?,
            bind_groups: HashMap::new(),
        })
    }

    pub fn bytes(&self) -> u64 {
        let tables = [&self.boards, &self.moduli, &self.moves, &self.dispatches, &self.tiles, &self.ledger];
        self.planes.iter().flatten().chain(&self.shelves).chain(tables).map(Buffer::size).sum()
    }

    /// Runs a submission. Its results are the first `ledger_bytes` of the ledger.
    pub fn compute(&mut self, gpu: &mut Gpu, submission: &Submission, ledger_bytes: u64) -> Result<Ticket> {
        let (mut uniforms, mut launches) = (Vec::new(), Vec::new());
        for dispatch in &submission.dispatches {
            uniforms.resize(uniforms.len().next_multiple_of(DISPATCH_STRIDE as usize), 0);
            launches.push(Launch {
                pipeline: gpu.pipeline(&dispatch.pass.program)?,
                bindings: self.bind_group(gpu, &dispatch.pass, dispatch.route)?,
                uniform_offset: uniforms.len() as u32,
                workgroups: dispatch.workgroups,
            });
            uniforms.extend_from_slice(bytemuck::bytes_of(&dispatch.uniform));
        }
        gpu.write(&self.dispatches, &uniforms)?;
        gpu.write(&self.tiles, bytemuck::cast_slice(&submission.tiles))?;
        gpu.submit(&launches, ledger_bytes, |encoder, results| {
            encoder.copy_buffer_to_buffer(&self.ledger, 0, results, 0, ledger_bytes);
            encoder.clear_buffer(&self.ledger, COUNTER_BYTES, Some(ledger_bytes - COUNTER_BYTES));
        })
    }

    /// Reads packs of a page. The count of work comes first, to show that the copy ran.
    pub fn fetch(&self, gpu: &mut Gpu, plane: usize, page: usize, packs: Range<u64>) -> Result<Ticket> {
        let (offset, bytes) = (packs.start * PACK_BYTES, (packs.end - packs.start) * PACK_BYTES);
        gpu.submit(&[], COUNTER_BYTES + bytes, |encoder, results| {
            encoder.copy_buffer_to_buffer(&self.planes[plane][page], offset, results, COUNTER_BYTES, bytes);
            encoder.copy_buffer_to_buffer(&self.ledger, 0, results, 0, COUNTER_BYTES);
        })
    }

    fn bind_group(&mut self, gpu: &Gpu, pass: &Pass, route: Route) -> Result<wgpu::BindGroup> {
        if let Some(known) = self.bind_groups.get(&(pass.plane, route)) {
            return Ok(known.clone());
        }
        let (now, next) = (&self.planes[1 - pass.plane][route.now_page()], &self.planes[pass.plane][route.next_page]);
        let marks = &self.shelves[route.shelf];
        let storage = [&self.tiles, &self.boards, &self.moduli, &self.moves, marks, now, next, &self.ledger];
        let group = gpu.bind(&self.dispatches, storage)?;
        self.bind_groups.insert((pass.plane, route), group.clone());
        Ok(group)
    }
}
