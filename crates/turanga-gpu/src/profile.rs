//! Counting what a job's dispatches would do, with no device.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use turanga_core::{Batch, Error, Result};

use crate::Variant;
use crate::limits::Limits;
use crate::program::{Body, Program, Strip};
use crate::schedule::{self, Bounds, Dispatch, Layout, Round, Schedule, Throttle, Work};
use crate::tuning::Preferences;
use crate::wire::{PACK_BYTES, Tile, UNMARKED};

/// Totals over a whole job, halos and idle lanes included.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Each shader that runs.
    pub shaders: Vec<ShaderUse>,
    /// Cells computed.
    pub cells: u64,
    /// Modelled traffic with device memory. A workgroup reads each pack that it needs once, and writes each once.
    /// Marks and lists, which all moduli share, come from the cache.
    pub bytes: u64,
    /// Dispatches.
    pub dispatches: u64,
    /// The most bytes of planes and tables.
    pub peak_memory: u64,
}

/// How much one shader runs.
#[derive(Clone, Debug, Default)]
pub struct ShaderUse {
    /// The kernel, its arithmetic and its shape.
    pub name: String,
    /// The WGSL.
    pub source: String,
    /// The lanes in a workgroup.
    pub lanes: u32,
    /// Workgroups.
    pub workgroups: u64,
    /// Iterations of a whole workgroup, in tiles without marks and in tiles with them.
    pub iterations: [u64; 2],
}

/// Schedules `batches` for a discrete card with subgroups of these sizes. It computes nothing, and having no clock,
/// it makes each submission as large as its buffers allow.
pub fn profile(
    batches: &[Batch<'_>],
    subgroup_sizes: RangeInclusive<u32>,
    variant: Option<Variant>,
) -> Result<Profile> {
    let wanted = Vec::from_iter(batches.iter().map(|batch| Vec::from_iter(0..batch.moduli.len())));
    let (limits, preferences) = (Limits::of_card(subgroup_sizes), Preferences::forcing(variant));
    let (mut profile, mut shaders) = (Profile::default(), BTreeMap::<Program, ShaderUse>::new());
    schedule::for_each_round::<Error>(batches, &wanted, &limits, &preferences, &|_| Ok(()), |round| {
        profile.peak_memory = profile.peak_memory.max(round.bytes);
        let mut schedule = Schedule::new(round);
        while let Some(submission) = schedule.next_submission(Throttle::UNLIMITED) {
            for dispatch in &submission.dispatches {
                let tiles =
                    &submission.tiles[dispatch.uniform.first_tile as usize..][..dispatch.workgroups[1] as usize];
                profile.add(shaders.entry(dispatch.pass.program.clone()).or_default(), round, dispatch, tiles);
            }
        }
        Ok(())
    })?;
    let described = |(program, shader): (Program, _)| ShaderUse {
        name: program.to_string(),
        source: program.source(),
        lanes: program.lanes(),
        ..shader
    };
    Ok(Profile { shaders: shaders.into_iter().map(described).collect(), ..profile })
}

impl Profile {
    fn add(&mut self, shader: &mut ShaderUse, round: &Round, dispatch: &Dispatch, tiles: &[Tile]) {
        let program = &dispatch.pass.program;
        let first_group = dispatch.uniform.first_group as usize;
        self.dispatches += 1;
        for tile in tiles {
            let member = &round.members[tile.board as usize];
            let groups = (first_group..member.groups(program).min(first_group + dispatch.workgroups[0] as usize)).len();
            let count = Work::of_workgroup(&dispatch.pass, member, tile).count;
            let layout = &member.tiling.layout;
            let (computed, moved) = match &program.body {
                Body::Initial => (0, count),
                // A word is read and another written, each in a part of memory that is seldom more than half used.
                Body::Margin => (0, count),
                Body::Step(_) => (count, 2 * count),
                Body::Resident { .. } => (count - 2 * layout.packs, 2 * layout.packs),
                Body::Strip(strip) => (2 * strip.depth as u64 * count, packs_moved(strip, layout, tile)),
            };
            shader.workgroups += groups as u64;
            shader.iterations[usize::from(tile.marks != UNMARKED)] +=
                groups as u64 * count.div_ceil(program.lanes().into());
            self.cells += groups as u64 * computed * program.arithmetic.cells() as u64;
            self.bytes += groups as u64 * moved * PACK_BYTES;
        }
    }
}

fn packs_moved(strip: &Strip, layout: &Layout, tile: &Tile) -> u64 {
    let (line, pack) = (i64::from(tile.line), i64::from(tile.pack));
    let (lines, packs) = (line..line + i64::from(tile.lines), pack..pack + i64::from(tile.packs));
    let within = |bounds: &Bounds, lines: Range<i64>, packs: Range<i64>| {
        let of_pack = packs.map(|pack| layout.lines_of_pack(bounds, pack));
        of_pack.map(|met| (met.end.min(lines.end) - met.start.max(lines.start)).max(0) as u64).sum::<u64>()
    };
    let top = (line - strip.above) & !1;
    let fetched = top..top + 2 * strip.iterations(line, tile.lines.into()) as i64 + 1;
    let read = within(&layout.padded, fetched, packs.start - strip.left..packs.end + strip.right);
    u64::from(strip.tasks) * (read + within(&layout.bounds, lines, packs))
}
