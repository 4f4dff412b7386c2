//! A round's state on the device, and the dispatches that act on it.

use std::collections::HashMap;

use turanga_core::Result;
use wgpu::Buffer;

use crate::device::{Cause, Family, Gpu};
use crate::program::{Body, Program};
use crate::queue::{Queue, Reader};
use crate::schedule::{Pages, Pass, Round, Submission};
use crate::wire::{PACK_BYTES, Tile, bytes_of};

pub struct Buffers {
    /// The pages of each plane.
    pub planes: [Vec<Buffer>; 2],
    mark_pages: Vec<Buffer>,
    boards: Buffer,
    moduli: Buffer,
    lists: Buffer,
    tiles: Buffer,
    /// By the plane to write and the pages.
    bind_groups: HashMap<(usize, Pages), wgpu::BindGroup>,
    pipelines: HashMap<Program, wgpu::ComputePipeline>,
}

impl Buffers {
    /// With room for so many tiles in a submission.
    pub fn new(queue: &mut Queue<impl Reader>, round: &Round, tiles: usize) -> Result<Self> {
        let mut plane = || -> Result<_> {
            round.pages().map(|page| queue.gpu.storage((page.end - page.start) * PACK_BYTES)).collect()
        };
        let buffers = Self {
            planes: [plane()?, plane()?],
            mark_pages: round.mark_pages().map(|marks| queue.table(&marks)).collect::<Result<_>>()?,
            boards: queue.table(&round.boards())?,
            moduli: queue.table(&round.moduli())?,
            lists: queue.table(&round.lists())?,
            tiles: queue.gpu.storage(bytes_of::<Tile>(tiles))?,
            bind_groups: HashMap::new(),
            pipelines: HashMap::new(),
        };
        let tables = [&buffers.boards, &buffers.moduli, &buffers.lists, &buffers.tiles];
        queue.held_bytes =
            buffers.planes.iter().flatten().chain(&buffers.mark_pages).chain(tables).map(Buffer::size).sum();
        Ok(buffers)
    }

    /// Gives the queue the tiles and the dispatches of a submission.
    pub fn record(&mut self, queue: &mut Queue<impl Reader>, submission: &Submission) -> Result<()> {
        queue.write(&self.tiles, 0, bytemuck::cast_slice(&submission.tiles))?;
        for dispatch in &submission.dispatches {
            let pipeline = self.pipeline(queue.gpu, &dispatch.pass.program)?;
            let bindings = self.bind_group(queue, &dispatch.pass, dispatch.pages)?;
            let [groups, tiles] = dispatch.workgroups;
            queue.dispatch(pipeline, bindings, bytemuck::bytes_of(&dispatch.uniform), [groups, tiles, 1]);
        }
        Ok(())
    }

    fn pipeline(&mut self, gpu: &mut Gpu, program: &Program) -> Result<wgpu::ComputePipeline> {
        if let Some(known) = self.pipelines.get(program) {
            return Ok(known.clone());
        }
        let pipeline = gpu.pipeline(Family::Grid, program.source())?;
        if let (Body::Strip(strip), Some(size)) = (&program.body, pipeline.get_subgroup_size())
            && strip.uses_subgroups
            && size < strip.lanes
        {
            return Err(gpu.errors.failure(Cause::Kernel, &format!("has subgroups of only {size} lanes")));
        }
        self.pipelines.insert(program.clone(), pipeline.clone());
        Ok(pipeline)
    }

    fn bind_group(&mut self, queue: &Queue<impl Reader>, pass: &Pass, pages: Pages) -> Result<wgpu::BindGroup> {
        if let Some(known) = self.bind_groups.get(&(pass.plane, pages)) {
            return Ok(known.clone());
        }
        let now = &self.planes[1 - pass.plane][pages.now_page()];
        let next = &self.planes[pass.plane][pages.next_page];
        let marks = &self.mark_pages[pages.mark_page];
        let storage = [&self.tiles, &self.boards, &self.moduli, &self.lists, marks, now, next, &queue.accumulators];
        let group = queue.bind(Family::Grid, storage)?;
        self.bind_groups.insert((pass.plane, pages), group.clone());
        Ok(group)
    }
}
