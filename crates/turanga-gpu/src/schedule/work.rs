//! What a block of workgroups does, worked out from the shape of its kernel.

use super::pass::{Block, Pass};
use super::round::{Member, Round};
use crate::program::Body;
use crate::wire::Tile;

#[derive(Clone, Copy, Default)]
pub struct Work {
    /// The iterations that the kernels must report, over all lanes.
    pub count: u64,
    /// A measure of the time: packs computed, times one more than the moves.
    pub cost: u64,
}

impl Work {
    pub fn of(round: &Round, pass: &Pass, block: &Block) -> Self {
        block.tiles.iter().fold(Self::default(), |total, tile| {
            let member = &round.members[tile.board as usize];
            let workgroups = (block.groups.start..block.groups.end.min(member.groups(&pass.program))).len() as u64;
            let Self { count, cost } = Self::of_workgroup(pass, member, tile);
            Self { count: total.count + workgroups * count, cost: total.cost + workgroups * cost }
        })
    }

    pub fn of_workgroup(pass: &Pass, member: &Member, tile: &Tile) -> Self {
        let (packs, terms) = (u64::from(tile.lines) * u64::from(tile.packs), 1 + member.grid().moves().len() as u64);
        match &pass.program.body {
            Body::Initial | Body::Margin => Self { count: packs, cost: packs },
            Body::Step(_) => Self { count: packs, cost: packs * terms },
            Body::Resident { .. } => {
                let steps = pass.steps.end.min(member.grid().steps() + 1) - pass.steps.start;
                Self { count: steps * packs + 2 * member.tiling.layout.packs, cost: steps * packs * terms }
            }
            Body::Strip(strip) => {
                let count = strip.iterations(tile.line.into(), tile.lines.into()) * u64::from(pass.program.lanes());
                Self { count, cost: count * 2 * strip.depth as u64 * terms }
            }
        }
    }
}
