//! What a block of workgroups does, worked out from the shape of its kernel.

use super::pass::{Block, Pass};
use super::round::{Member, Round};
use crate::Counters;
use crate::program::{Body, Exchange};
use crate::wire::{PACK_BYTES, Tile};

/// One before the work is counted, and one after.
const WORK_COUNT_BARRIERS: u64 = 2;

#[derive(Clone, Copy, Default)]
pub struct Work {
    /// The work that the kernels must report.
    pub work_count: u64,
    /// A measure of the time: packs computed, times one more than the moves.
    pub cost: u64,
    pub counters: Counters,
}

/// What one workgroup does, in packs.
struct GroupWork {
    work_count: u64,
    computed: u64,
    moved: u64,
    additions: u64,
    barriers: u64,
}

impl Work {
    pub fn of(round: &Round, pass: &Pass, block: &Block) -> Self {
        let mut work = Self { counters: Counters { dispatches: 1, ..Counters::default() }, ..Self::default() };
        let cells = pass.program.arithmetic.cells() as u64;
        for tile in &block.tiles {
            let member = &round.members[tile.board as usize];
            let workgroups = (block.moduli.start..block.moduli.end.min(member.tasks.len())).len() as u64;
            let share = GroupWork::of(pass, member, tile);
            let moves = if pass.program.body == Body::Initial { 0 } else { member.stencil().moves().len() as u64 };
            work.work_count += workgroups * share.work_count;
            work.cost += workgroups * share.computed * (1 + moves);
            work.counters.cells += workgroups * share.computed * cells;
            work.counters.bytes_moved += workgroups * share.moved * PACK_BYTES;
            work.counters.additions += workgroups * share.additions * cells;
            work.counters.barriers += workgroups * (share.barriers + WORK_COUNT_BARRIERS);
        }
        work
    }
}

impl GroupWork {
    fn of(pass: &Pass, member: &Member, tile: &Tile) -> Self {
        let packs = u64::from(tile.lines) * u64::from(tile.packs);
        let additions_of_pack = (member.stencil().moves().len() as u64).saturating_sub(1);
        match &pass.program.body {
            Body::Initial => Self { work_count: packs, computed: packs, moved: packs, additions: 0, barriers: 0 },
            Body::Step(_) => {
                let additions = packs * additions_of_pack;
                Self { work_count: packs, computed: packs, moved: 2 * packs, additions, barriers: 0 }
            }
            Body::Resident { .. } => {
                let steps = pass.steps.end.min(member.stencil().steps() + 1) - pass.steps.start;
                let (computed, moved) = (steps * packs, 2 * member.tiling.layout.packs);
                let additions = computed * additions_of_pack;
                Self { work_count: computed + moved, computed, moved, additions, barriers: steps + 1 }
            }
            Body::Strip(strip) => {
                let (iterations, lanes) =
                    (strip.iterations(tile.line.into(), tile.lines.into()), u64::from(strip.lanes));
                let levels = iterations * 2 * strip.depth as u64;
                let read = 2 * (iterations + 1) * (u64::from(tile.packs) + (strip.left + strip.right) as u64);
                Self {
                    work_count: lanes * iterations,
                    computed: lanes * levels,
                    moved: read + packs,
                    additions: lanes * iterations * strip.additions,
                    barriers: if strip.exchange == Exchange::Workgroup { levels } else { 0 },
                }
            }
        }
    }
}
