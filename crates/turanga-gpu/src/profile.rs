//! Counting what a job's dispatches would do, with no device.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use turanga_core::{Batch, Error, Result};

use crate::lattice::{self, Command, LANES, Operation, Stages};
use crate::limits::Limits;
use crate::price::Route;
use crate::program::{Body, Strip};
use crate::schedule::{self, Bounds, Dispatch, GridBatch, Layout, Preferences, Round, Schedule, Work};
use crate::throttle::Throttle;
use crate::variant::Variant;
use crate::wire::{PACK_BYTES, Tile, UNMARKED};

/// The lanes that wait for each other in a loop, on a card with the widest subgroups.
const SUBGROUP_LANES: u32 = 64;

/// Totals over a whole job, halos and idle lanes included.
#[derive(Clone, Debug, Default)]
pub struct Profile {
    /// Each shader that runs, by its kernel, its arithmetic and its shape.
    pub shaders: BTreeMap<String, ShaderUse>,
    /// The live squares of every step, times the moduli.
    pub updates: u64,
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
    /// The WGSL.
    pub source: String,
    /// The lanes in a workgroup.
    pub lanes: u32,
    /// Workgroups.
    pub workgroups: u64,
    /// Iterations of a whole workgroup: in a grid's tiles without marks, and with them. A lattice kernel has only the
    /// first, for its innermost loop.
    pub iterations: [u64; 2],
}

/// Schedules a batch of 28-bit moduli for a discrete card with subgroups of these sizes. It computes nothing, and
/// having no clock, it makes each submission as large as its buffers allow.
pub fn profile(batch: &Batch<'_>, subgroup_sizes: RangeInclusive<u32>, variant: Option<Variant>) -> Result<Profile> {
    let wanted = [Vec::from_iter(0..batch.moduli.len())];
    let (limits, preferences) = (Limits::of_card(subgroup_sizes), Preferences::forcing(variant));
    let route = Route::new(batch.stencil, batch.moduli.len(), 28, &limits, variant.map(|variant| variant.kernel));
    let mut profile = Profile::default();
    if let Some(lowered) = route.lowered {
        profile.updates = lowered.grid.exact_updates() * batch.moduli.len() as u64;
        let batches = [GridBatch::new(&lowered.grid, batch.moduli)];
        schedule::for_each_round::<Error>(&batches, &wanted, &limits, &preferences, &|_| Ok(()), |round| {
            profile.add_grid_round(round);
            Ok(())
        })?;
    } else {
        for step in batch.stencil.first() + 1..=batch.stencil.last() {
            let cells: usize = batch.stencil.held(step)?.iter().map(|held| held.cells.end()).sum();
            profile.updates += (cells * batch.moduli.len()) as u64;
        }
        let add = |round: &lattice::Round| profile.add_lattice_round(round);
        lattice::for_each_round(&[(0, *batch)], &wanted, &limits, preferences.unrolls(), add)?;
    }
    Ok(profile)
}

impl Profile {
    fn add_lattice_round(&mut self, round: &lattice::Round) -> Result<()> {
        self.peak_memory = self.peak_memory.max(round.bytes());
        for member in &round.members {
            let mut stages = Stages::new(member, round.program)?;
            stages.advance()?;
            while let Some(stage) = &stages.current {
                let turns = BTreeSet::from_iter(stage.commands.iter().map(|command| command.turn));
                self.dispatches += (turns.len() * round.banks()) as u64;
                for command in &stage.commands {
                    self.add_command(round.program, round.groups(member) as u64, command, &stage.lists.words);
                }
                stages.advance()?;
            }
        }
        Ok(())
    }

    fn add_command(&mut self, program: lattice::Program, groups: u64, command: &Command, words: &[u32]) {
        let Command { turn, list, task, .. } = command;
        let program = turn.program(program, None);
        let described = || ShaderUse { source: program.source(), lanes: LANES, ..ShaderUse::default() };
        let shader = self.shaders.entry(program.to_string()).or_insert_with(described);
        // A subgroup loops for as long as its longest item needs.
        let lanes = turn.operation.item_lanes();
        let lengths = Vec::from_iter((0..list.items).map(|item| list.length_of(item, words)));
        let longest = lengths.chunks((SUBGROUP_LANES / lanes) as usize).filter_map(|lengths| lengths.iter().max());
        let of_subgroups: u64 = longest.map(|length| u64::from(length.div_ceil(lanes))).sum();
        let iterations = (groups * of_subgroups).div_ceil((LANES / SUBGROUP_LANES).into());
        shader.workgroups += groups * u64::from(list.items.div_ceil(turn.operation.items_of_workgroup()));
        shader.iterations[0] += iterations * if turn.is_unrolled { 1 } else { task.terms.max(1).into() };

        let cells = groups * list.length;
        if turn.operation == Operation::Step {
            self.cells += cells * program.group_len() as u64;
        }
        let accesses = match turn.operation {
            Operation::Clear | Operation::Sum | Operation::SumLine => 1,
            Operation::Step => 2 + u64::from(task.shift != 0 || task.first_term != 0),
            Operation::Slide => 3,
            // A cell on its own takes as long to fetch as two that are adjacent.
            Operation::Move | Operation::Gain | Operation::Mark => 2,
        };
        self.bytes += cells * accesses * program.cell_bytes();
    }

    fn add_grid_round(&mut self, round: &Round) {
        self.peak_memory = self.peak_memory.max(round.bytes);
        let mut schedule = Schedule::new(round);
        while let Some(submission) = schedule.next_submission(Throttle::UNLIMITED) {
            for dispatch in &submission.dispatches {
                let tiles = &submission.tiles[dispatch.uniform.first_tile as usize..];
                self.add_dispatch(round, dispatch, &tiles[..dispatch.workgroups[1] as usize]);
            }
        }
    }

    fn add_dispatch(&mut self, round: &Round, dispatch: &Dispatch, tiles: &[Tile]) {
        let program = &dispatch.pass.program;
        let described = || ShaderUse { source: program.source(), lanes: program.lanes(), ..ShaderUse::default() };
        let shader = self.shaders.entry(program.to_string()).or_insert_with(described);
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
