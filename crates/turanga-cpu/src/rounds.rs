//! Taking some groups through a stencil's blocks, which are lowered once for them all.
//!
//! A group of limbs needs the carries of the one below at the same steps. So each runs one block behind that one, and
//! at any time all of them can work at once. Groups of moduli are independent, and keep abreast.

use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;
use turanga_core::stencil::Block;
use turanga_core::{Monitor, Result};

use crate::bands::{groups_at_work, threads_for_each};
use crate::group::{Carries, Group};
use crate::numbers::Numbers;
use crate::program::{LEAST_TASK, Program, Turn};

/// Some groups that are in memory together.
pub trait Groups: Sync {
    /// Whether each takes carries from the one before.
    const IS_CHAINED: bool;

    /// What a group holds during a block, or `None` if it is not yet at work.
    fn numbers(&self, group: usize, block: &Block) -> Option<Numbers>;

    /// What the monitor hears for each cell of a group.
    fn cell_work(&self, group: usize) -> f64;
}

/// Runs all the blocks. `read` is given each group's read-out of each, the lower groups of a block first.
pub fn run<G: Groups>(
    program: &Program<'_>,
    kinds: &G,
    groups: &mut [Group],
    monitor: Monitor<'_>,
    mut read: impl FnMut(usize, &Block, Vec<i128>),
) -> Result<()> {
    let mut blocks = program.stencil.blocks();
    // Entry i is the block of group i if they are chained.
    let mut under_way: VecDeque<Option<Arc<Block>>> = VecDeque::from([blocks.next().transpose()?]);
    let mut carries = Vec::from_iter(groups.iter().map(|_| Carries::default()));
    while under_way.iter().any(Option::is_some) {
        let block_of = |group: usize| under_way.get(if G::IS_CHAINED { group } else { 0 })?.as_deref();
        let task = |(index, memory)| Some((index, memory, kinds.numbers(index, block_of(index)?)?));
        let tasks = Vec::from_iter(groups.iter_mut().zip(&mut carries).enumerate().filter_map(task));
        let words = |(index, _, numbers): &(usize, _, Numbers)| {
            block_of(*index).map_or(0, |block| block.cells() * numbers.width())
        };
        let plane_bytes = tasks.first().map_or(0.0, |task| program.stencil.room().cells * (4 * task.2.width()) as f64);
        let is_shared = tasks.iter().map(words).sum::<usize>() > 2 * LEAST_TASK;
        let at_work = groups_at_work(tasks.len().max(1), plane_bytes);
        let threads = threads_for_each(at_work, rayon::current_num_threads());

        let advance = |(index, (group, carries), numbers): (usize, (&mut Group, &mut Carries), Numbers)| {
            let block = block_of(index).expect("a task has a block");
            let monitor = &|cells: f64| monitor(cells * kinds.cell_work(index));
            let turn = Turn { program, block, numbers, threads, monitor, unreported: 0.into() };
            Ok((index, block, group.advance(&turn, carries)?))
        };
        let (read_outs, next): (Result<Vec<_>>, _) = if is_shared {
            let in_turn = tasks.len().div_ceil(at_work).max(1);
            let chunks = tasks.into_par_iter().chunks(in_turn).with_max_len(1);
            rayon::join(|| chunks.flat_map_iter(|tasks| tasks.into_iter().map(advance)).collect(), || blocks.next())
        } else {
            (tasks.into_iter().map(advance).collect(), blocks.next())
        };
        read_outs?.into_iter().for_each(|(index, block, read_out)| read(index, block, read_out));

        under_way.push_front(next.transpose()?);
        under_way.truncate(if G::IS_CHAINED { groups.len() } else { 1 });
        if G::IS_CHAINED {
            carries.rotate_right(1);
        }
    }
    Ok(())
}
