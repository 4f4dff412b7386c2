//! The tasks that are on the device together.

use std::ops::Range;
use std::rc::Rc;

use turanga_core::grid::{Grid, Output};

use super::batch::GridBatch;
use super::tiling::Tiling;
use crate::limits::Limits;
use crate::program::Program;
use crate::wire::{self, ACCUMULATOR_BYTES, Marks, PACK_BYTES, bytes_of};

/// A round has few enough tasks for the accumulators to hold this many steps of each.
const ACCUMULATED_STEPS: u64 = 64;

/// One board with some of its moduli.
pub struct Member<'a> {
    pub batch: GridBatch<'a>,
    pub tiling: Rc<Tiling<'a>>,
    /// Each modulus, after its index in the batch.
    pub tasks: Vec<(usize, u64)>,
    pub first_task: usize,
    pub first_pack: u64,
    pub first_mark: usize,
    first_entry: usize,
}

impl Member<'_> {
    pub fn grid(&self) -> &Grid {
        self.tiling.layout.grid
    }

    /// The workgroups that run each tile.
    pub fn groups(&self, program: &Program) -> usize {
        self.tasks.len().div_ceil(program.tasks() as usize)
    }
}

/// Everything in a round fits its bindings, but for a lone task's planes and a lone board's marks.
pub struct Round<'a> {
    pub program: Program,
    pub limits: Limits,
    pub members: Vec<Member<'a>>,
    pub tasks: usize,
    /// The packs in each of the two planes.
    pub packs: u64,
    /// The bytes of the planes and the tables.
    pub bytes: u64,
    marks: usize,
    entries: usize,
}

impl<'a> Round<'a> {
    pub fn new(program: Program, limits: Limits) -> Self {
        Self { program, limits, members: Vec::new(), tasks: 0, packs: 0, bytes: 0, marks: 0, entries: 0 }
    }

    /// What a board needs besides its planes, with one modulus.
    pub fn table_bytes(tiling: &Tiling) -> u64 {
        let list = bytes_of::<[i32; 2]>(tiling.list_len());
        tiling.marks_bytes() + list + bytes_of::<wire::Board>(1) + bytes_of::<u64>(1)
    }

    /// Takes as many of `tasks` as fit, and gives back the rest. An empty round takes at least one.
    pub fn admit<'t>(
        &mut self,
        batch: &GridBatch<'a>,
        tiling: &Rc<Tiling<'a>>,
        tasks: &'t [(usize, u64)],
    ) -> &'t [(usize, u64)] {
        let (limits, packs) = (&self.limits, tiling.layout.packs);
        let (table_bytes, task_bytes) = (Self::table_bytes(tiling), 2 * packs * PACK_BYTES + bytes_of::<u64>(1));
        let marks = self.marks + tiling.mark_pages.iter().map(Vec::len).sum::<usize>();
        let entries = self.entries + tiling.list_len();
        let tables =
            [bytes_of::<Marks>(marks), bytes_of::<[i32; 2]>(entries), bytes_of::<wire::Board>(self.members.len() + 1)];
        if !self.members.is_empty() && tables.iter().any(|&bytes| bytes > limits.binding_bytes) {
            return tasks;
        }

        let most_tasks = limits.transfer_bytes / (ACCUMULATED_STEPS * self.program.arithmetic.sum_bytes());
        let room = (limits.round_bytes.saturating_sub(self.bytes + table_bytes) / task_bytes)
            .min(limits.page_packs().saturating_sub(self.packs) / packs)
            .min(most_tasks.saturating_sub(self.tasks as u64))
            .max(self.members.is_empty().into()) as usize;
        // Equal shares leave no small round at the end.
        let share = if room == 0 { return tasks } else { tasks.len().div_ceil(tasks.len().div_ceil(room)) };
        self.members.push(Member {
            batch: *batch,
            tiling: tiling.clone(),
            tasks: tasks[..share].to_vec(),
            first_task: self.tasks,
            first_pack: self.packs,
            first_mark: self.marks,
            first_entry: self.entries,
        });
        self.tasks += share;
        self.packs += share as u64 * packs;
        self.bytes += table_bytes + share as u64 * task_bytes;
        (self.marks, self.entries) = (marks, entries);
        &tasks[share..]
    }

    /// For each task, its batch and the index of its modulus there.
    pub fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.members.iter().flat_map(|member| member.tasks.iter().map(|task| (member.batch.index, task.0)))
    }

    pub fn has_sums(&self) -> bool {
        self.members[0].grid().output() != Output::Field
    }

    pub fn has_field(&self) -> bool {
        self.members[0].grid().output() != Output::Sums
    }

    /// The steps of its longest run.
    pub fn steps(&self) -> u64 {
        self.members.iter().map(|member| member.grid().steps()).max().unwrap_or(0)
    }

    /// The addresses of each page of a plane.
    pub fn pages(&self) -> impl Iterator<Item = Range<u64>> {
        let (packs, page) = (self.packs, self.limits.page_packs());
        (0..packs.div_ceil(page)).map(move |index| index * page..packs.min((index + 1) * page))
    }

    /// The page that holds these packs, and their place in it.
    pub fn locate(&self, packs: Range<u64>) -> (usize, Range<u64>) {
        let (page, offset) = (packs.start / self.limits.page_packs(), packs.start % self.limits.page_packs());
        (page as usize, offset..offset + (packs.end - packs.start))
    }

    /// The bytes of the accumulators for so many steps.
    pub fn accumulator_bytes(&self, steps: u64) -> u64 {
        let sums = if self.has_sums() { steps * self.tasks as u64 } else { 0 };
        ACCUMULATOR_BYTES + sums * self.program.arithmetic.sum_bytes()
    }

    /// The updates of these steps, as a monitor hears of them.
    pub fn updates_during(&self, steps: &Range<u64>) -> f64 {
        let of_member = |member: &Member| {
            let steps = steps.start.max(1)..steps.end.min(member.grid().steps() + 1);
            member.grid().updates_during(steps) * member.batch.work_of_update * member.tasks.len() as f64
        };
        self.members.iter().map(of_member).sum()
    }

    pub fn boards(&self) -> Vec<wire::Board> {
        let board = |member: &Member| {
            let (board, first_move) = (member.tiling.layout.board(), member.first_entry as u32);
            wire::Board {
                first_pack: member.first_pack as u32,
                first_task: member.first_task as u32,
                moduli: member.tasks.len() as u32,
                first_move,
                first_shift: first_move + board.moves,
                first_copy: first_move + board.moves + board.shifts,
                ..board
            }
        };
        self.members.iter().map(board).collect()
    }

    pub fn moduli(&self) -> Vec<u64> {
        self.members.iter().flat_map(|member| &member.tasks).map(|&(_, modulus)| modulus).collect()
    }

    pub fn lists(&self) -> Vec<[i32; 2]> {
        self.members.iter().flat_map(|member| member.tiling.list()).collect()
    }

    /// The marks, a binding at a time. Boards that share a round share one page.
    pub fn mark_pages(&self) -> impl Iterator<Item = Vec<Marks>> {
        let joined = |page: usize| self.members.iter().flat_map(move |member| &member.tiling.mark_pages[page]);
        (0..self.members[0].tiling.mark_pages.len()).map(move |page| joined(page).copied().collect())
    }
}
