//! Where a round's cells and lists lie on the device, from one stage to the next.

use std::ops::Range;

use turanga_core::Result;
use turanga_core::bail;
use turanga_core::text::format_bytes;
use wgpu::Buffer;

use super::round::Round;
use super::stage::Stages;
use super::wire::PAGES;
use crate::device::Family;
use crate::queue::{Queue, Reader};

/// A buffer is made this much larger than it need be, so that it is seldom made again.
const SLACK: f64 = 1.2;

/// The arrays of one stage in one bank.
#[derive(Default)]
pub struct Side {
    pub pages: Vec<Buffer>,
    /// The cells that the pages have room for.
    capacity: u64,
    /// For each member the address of its first group's array, and then the end.
    pub origins: Vec<u64>,
}

impl Side {
    pub fn cells(&self) -> u64 {
        self.origins.last().copied().unwrap_or(0)
    }
}

/// The stages take turns on the two sides of a bank.
#[derive(Default)]
pub struct Bank {
    pub now: Side,
    pub earlier: Side,
}

/// Some adjacent cells within one page.
pub struct Chunk<'a> {
    pub page: &'a Buffer,
    pub offset: u64,
    /// Numbered through one of the member's groups after another.
    pub cells: Range<usize>,
}

pub struct Memory<'a> {
    round: &'a Round<'a>,
    pub banks: Vec<Bank>,
    /// The tasks of a submission, and then the lists of each member.
    pub lists: Buffer,
    list_capacity: u64,
    task_bytes: u64,
    /// For each member the word at which its lists begin, and then the end.
    pub first_words: Vec<u64>,
}

/// The sum of the sizes before each, and of them all.
fn starts(first: u64, sizes: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut starts = vec![first];
    sizes.for_each(|size| starts.push(starts[starts.len() - 1] + size));
    starts
}

impl<'a> Memory<'a> {
    pub fn new(queue: &mut Queue<impl Reader>, round: &'a Round<'a>, task_bytes: u64) -> Result<Self> {
        let banks = (0..round.banks()).map(|_| Bank::default()).collect();
        Ok(Self { round, banks, lists: queue.gpu.storage(0)?, list_capacity: 0, task_bytes, first_words: Vec::new() })
    }

    pub fn page_cells(&self) -> u64 {
        self.round.limits.binding_bytes / self.round.program.cell_bytes()
    }

    /// Makes room for the members' current stages, and keeps the cells of those before.
    pub fn arrange(&mut self, queue: &mut Queue<impl Reader>, stages: &[Stages]) -> Result<()> {
        let round = self.round;
        let current = || stages.iter().map(|stages| stages.current.as_ref());
        let words = current().map(|stage| stage.map_or(0, |stage| stage.lists.words.len() as u64));
        self.first_words = starts(self.task_bytes / 4, words);
        for (index, bank) in self.banks.iter_mut().enumerate() {
            std::mem::swap(&mut bank.now, &mut bank.earlier);
            let cells = current().zip(&round.members).map(|(stage, member)| {
                stage.map_or(0, |stage| u64::from(stage.cells) * round.groups_in(index, member).len() as u64)
            });
            bank.now.origins = starts(0, cells);
        }

        let list_bytes = 4 * self.first_words[stages.len()];
        let is_full = |bank: &Bank| bank.now.pages.is_empty() || bank.now.cells() > bank.now.capacity;
        if list_bytes > self.list_capacity || self.banks.iter().any(is_full) {
            self.grow(queue, list_bytes)?;
        }
        Ok(())
    }

    /// The first time it takes the room of the largest block, so that a round that is too large fails at once.
    fn grow(&mut self, queue: &mut Queue<impl Reader>, list_bytes: u64) -> Result<()> {
        let (round, page_cells) = (self.round, self.page_cells());
        let (limits, cell_bytes) = (&round.limits, round.program.cell_bytes());
        // Addresses have 32 bits.
        let most_cells = (PAGES as u64 * page_cells).min(u32::MAX.into());
        let list_capacity = self.list_capacity.max(list_bytes);
        let least: u64 = self.banks.iter().map(|bank| bank.now.capacity.max(bank.now.cells())).sum();
        let kept: u64 = self.banks.iter().map(|bank| bank.earlier.capacity).sum();
        let needed = (least + kept) * cell_bytes + list_capacity - self.task_bytes;
        let is_addressed = self.banks.iter().all(|bank| bank.now.cells() <= most_cells);
        if needed > limits.state_bytes || list_bytes > limits.binding_bytes || !is_addressed {
            queue.gpu.errors.blame_memory();
            bail!(
                TooLarge,
                "one modulus takes {}, which the GPU cannot hold; use the cpu backend",
                format_bytes(needed as f64)
            );
        }

        // Slack must not take the room that a later stage needs.
        let is_roomy = 2.0 * SLACK * needed.max(round.bytes()) as f64 <= limits.state_bytes as f64;
        let with_slack = |needed: u64, estimate: f64, most: u64| {
            if is_roomy { ((SLACK * estimate.max(needed as f64)) as u64).min(most).max(needed) } else { needed }
        };
        // A buffer that is replaced is freed only once the device has finished with it.
        queue.wait()?;
        if list_bytes > self.list_capacity {
            let estimate = self.task_bytes as f64 + round.list_bytes;
            self.list_capacity = with_slack(list_bytes, estimate, limits.binding_bytes) / 4 * 4;
            self.lists = queue.gpu.storage(self.list_capacity)?;
        }
        for (index, bank) in self.banks.iter_mut().enumerate() {
            let estimate =
                round.members.iter().map(|member| member.room.cells * round.groups_in(index, member).len() as f64);
            let estimate = estimate.sum();
            for side in [&mut bank.now, &mut bank.earlier] {
                if side.pages.is_empty() || side.cells() > side.capacity {
                    side.capacity = with_slack(side.cells(), estimate, most_cells);
                    side.pages.clear();
                    for page in 0..PAGES as u64 {
                        let cells = side.capacity.saturating_sub(page * page_cells).min(page_cells);
                        side.pages.push(queue.gpu.storage(cells * cell_bytes)?);
                    }
                }
            }
        }
        let cells: u64 = self.banks.iter().map(|bank| bank.now.capacity + bank.earlier.capacity).sum();
        queue.held_bytes = cells * cell_bytes + self.list_capacity;
        Ok(())
    }

    pub fn bind(&self, queue: &Queue<impl Reader>, bank: &Bank) -> Result<wgpu::BindGroup> {
        let (earlier, now) = (&bank.earlier.pages, &bank.now.pages);
        let storage =
            [&self.lists, &earlier[0], &earlier[1], &earlier[2], &now[0], &now[1], &now[2], &queue.accumulators];
        queue.bind(Family::Lattice, storage)
    }

    /// The arrays of a member's current stage, in parts that fit a transfer.
    pub fn chunks(&self, member: usize, group_cells: u32) -> Vec<Chunk<'_>> {
        let (page_cells, cell_bytes) = (self.page_cells(), self.round.program.cell_bytes());
        let most = self.round.limits.transfer_bytes / 2 / cell_bytes;
        let mut chunks = Vec::new();
        for (index, Bank { now, .. }) in self.banks.iter().enumerate() {
            let mut cell = self.round.groups_in(index, &self.round.members[member]).start * group_cells as usize;
            let mut address = now.origins[member];
            while address < now.origins[member + 1] {
                let len = most.min(now.origins[member + 1] - address).min(page_cells - address % page_cells);
                chunks.push(Chunk {
                    page: &now.pages[(address / page_cells) as usize],
                    offset: address % page_cells * cell_bytes,
                    cells: cell..cell + len as usize,
                });
                address += len;
                cell += len as usize;
            }
        }
        chunks
    }
}
