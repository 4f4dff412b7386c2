//! What a block of workgroups does, worked out from the shape of its kernel.

use super::pass::{Block, Pass};
use super::wave::{Member, Wave};
use crate::Counters;
use crate::program::{Body, Exchange};
use crate::wire::{PACK_BYTES, Tile};

/// One to open the count of work, and one to close it.
const ACCOUNT_BARRIERS: u64 = 2;

#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// The work that the kernels must report.
    pub receipt: u64,
    /// A measure of the time: packs computed, times one more than the moves.
    pub cost: u64,
    pub counters: Counters,
}

/// What one workgroup does, in packs.
struct Share {
    receipt: u64,
    computed: u64,
    moved: u64,
    additions: u64,
    barriers: u64,
}

impl Effort {
    pub fn of(wave: &Wave, pass: &Pass, block: &Block) -> Self {
        let mut effort = Self { counters: Counters { dispatches: 1, ..Counters::default() }, ..Self::default() };
        let cells = pass.program.arithmetic.cells() as u64;
        for tile in &block.tiles {
            let member = &wave.members[tile.board as usize];
            let workgroups = (block.moduli.start..block.moduli.end.min(member.tasks.len())).len() as u64;
            let share = Share::of(pass, member, tile);
            let moves = if pass.program.body == Body::Seed { 0 } else { member.stencil().moves().len() as u64 };
            effort.receipt += workgroups * share.receipt;
            effort.cost += workgroups * share.computed * (1 + moves);
            effort.counters.cells += workgroups * share.computed * cells;
            effort.counters.bytes_moved += workgroups * share.moved * PACK_BYTES;
            effort.counters.additions += workgroups * share.additions * cells;
            effort.counters.barriers += workgroups * (share.barriers + ACCOUNT_BARRIERS);
        }
        effort
    }
}

impl Share {
    fn of(pass: &Pass, member: &Member, tile: &Tile) -> Self {
        let packs = u64::from(tile.lines) * u64::from(tile.packs);
        let additions_of_pack = (member.stencil().moves().len() as u64).saturating_sub(1);
        match &pass.program.body {
            Body::Seed => Self { receipt: packs, computed: packs, moved: packs, additions: 0, barriers: 0 },
            Body::Step(_) => {
                let additions = packs * additions_of_pack;
                Self { receipt: packs, computed: packs, moved: 2 * packs, additions, barriers: 0 }
            }
            Body::Resident { .. } => {
                let steps = pass.steps.end.min(member.stencil().steps() + 1) - pass.steps.start;
                let (computed, moved) = (steps * packs, 2 * member.tiling.layout.packs);
                let additions = computed * additions_of_pack;
                Self { receipt: computed + moved, computed, moved, additions, barriers: steps + 1 }
            }
            Body::Sweep(sweep) => {
                let (turns, lanes) = (sweep.turns(tile.line.into(), tile.lines.into()), u64::from(sweep.lanes));
                let levels = turns * 2 * sweep.depth as u64;
                let read = 2 * (turns + 1) * (u64::from(tile.packs) + (sweep.left + sweep.right) as u64);
                Self {
                    receipt: lanes * turns,
                    computed: lanes * levels,
                    moved: read + packs,
                    additions: lanes * turns * sweep.additions,
                    barriers: if sweep.exchange == Exchange::Workgroup { levels } else { 0 },
                }
            }
        }
    }
}
