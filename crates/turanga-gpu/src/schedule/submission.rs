//! Cutting the steps of a round into passes, and its passes into submissions.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use super::choice::resident_steps;
use super::pass::{Block, Pages, Pass};
use super::round::{Member, Round};
use super::work::Work;
use crate::program::{Body, Moves, Strip};
use crate::throttle::{Load, Throttle};
use crate::wire::{self, ACCUMULATOR_BYTES, DISPATCH_STRIDE, Tile, bytes_of};

/// A dispatch costs some tens of microseconds however small it is.
const MAX_DISPATCHES: u64 = 512;

pub struct Dispatch {
    pub pass: Rc<Pass>,
    pub pages: Pages,
    pub uniform: wire::Dispatch,
    /// The groups of moduli, and the tiles.
    pub workgroups: [u32; 2],
}

#[derive(Default)]
pub struct Submission {
    pub dispatches: Vec<Dispatch>,
    pub tiles: Vec<Tile>,
    /// The steps that have sums in the accumulators. Where a pass is split, each submission has a part of the sum.
    pub sum_steps: Range<u64>,
    /// The work that the kernels must report.
    pub work_count: u64,
    cost: u64,
    /// The updates of the passes that it completes.
    pub updates: f64,
}

impl Submission {
    pub fn load(&self) -> Load {
        Load { cost: self.cost, steps: self.sum_steps.end - self.sum_steps.start }
    }
}

/// The most that the buffers of a submission hold.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub dispatches: usize,
    pub tiles: usize,
    pub steps: u64,
}

pub struct Schedule<'a> {
    round: &'a Round<'a>,
    pub capacity: Capacity,
    last_step: u64,
    /// The pass under way, and its blocks that are yet to be submitted.
    pass: Rc<Pass>,
    blocks: VecDeque<Block>,
    /// The step that each plane holds once that pass is done.
    held: [Option<u64>; 2],
    /// The first step whose updates are yet to be counted.
    uncounted: u64,
}

impl<'a> Schedule<'a> {
    pub fn new(round: &'a Round<'a>) -> Self {
        let (transfer, steps) = (round.limits.transfer_bytes, 0..=round.steps());
        let dispatches = (transfer / DISPATCH_STRIDE).min(MAX_DISPATCHES);
        let tiles_of_pass = round.members.iter().map(|member| member.tiling.tiles()).sum::<u64>();
        let room = (transfer - ACCUMULATOR_BYTES).checked_div(round.accumulator_bytes(1) - ACCUMULATOR_BYTES);
        let capacity = Capacity {
            dispatches: dispatches as usize,
            tiles: (transfer / bytes_of::<Tile>(1)).min(tiles_of_pass * dispatches) as usize,
            steps: room.unwrap_or(u64::MAX).min(steps.end() - steps.start() + Strip::MAX_DEPTH as u64),
        };
        Self::of_steps(round, capacity, steps)
    }

    /// Begins again, as if the first of `steps` had the initial values.
    pub fn restart(&mut self, steps: RangeInclusive<u64>) {
        *self = Self::of_steps(self.round, self.capacity, steps);
    }

    fn of_steps(round: &'a Round<'a>, capacity: Capacity, steps: RangeInclusive<u64>) -> Self {
        let (first_step, last_step) = steps.into_inner();
        let pass =
            Pass { program: round.program.with_body(Body::Initial), steps: first_step..first_step + 1, plane: 0 };
        let blocks = pass.blocks(round, None).collect();
        Self {
            round,
            capacity,
            last_step,
            pass: Rc::new(pass),
            blocks,
            held: [Some(first_step), None],
            uncounted: first_step + 1,
        }
    }

    /// The plane that was written last.
    pub fn plane(&self) -> usize {
        self.pass.plane
    }

    /// As much as `throttle` allows, and at least one workgroup. `None` after the last step.
    pub fn next_submission(&mut self, throttle: Throttle) -> Option<Submission> {
        let allowed = Load { steps: throttle.0.steps.min(self.capacity.steps), ..throttle.0 };
        let mut submission = Submission::default();
        while let Some(mut block) = self.next_block(&submission, allowed) {
            let work = Work::of(self.round, &self.pass, &block);
            let is_first = submission.dispatches.is_empty();
            let is_late = submission.cost.saturating_add(work.cost) > allowed.cost;
            if let Some(half) = self.split(&mut block, is_first && is_late) {
                self.blocks.push_front(half);
                self.blocks.push_front(block);
            } else if is_first || !is_late && self.has_room(&submission, &block, allowed) {
                self.add(&mut submission, block, work);
            } else {
                self.blocks.push_front(block);
                break;
            }
        }
        let finished = if self.blocks.is_empty() { self.pass.steps.end } else { self.pass.steps.start };
        submission.updates = self.round.updates_during(&(self.uncounted..finished));
        self.uncounted = finished.max(self.uncounted);
        Some(submission).filter(|submission| !submission.dispatches.is_empty())
    }

    fn next_block(&mut self, submission: &Submission, allowed: Load) -> Option<Block> {
        while self.blocks.is_empty() && self.pass.steps.end <= self.last_step {
            let used = submission.load();
            let left =
                Load { cost: allowed.cost.saturating_sub(used.cost), steps: allowed.steps.saturating_sub(used.steps) };
            let pass = self.next_pass(left);
            let stale = self.held[pass.plane].replace(pass.steps.end - 1);
            self.blocks.extend(pass.blocks(self.round, stale));
            self.pass = Rc::new(pass);
        }
        self.blocks.pop_front()
    }

    fn next_pass(&self, left: Load) -> Pass {
        let (round, first) = (self.round, self.pass.steps.end);
        let remaining = self.last_step + 1 - first;
        let (program, steps) = match &round.program.body {
            // Sums past the last step can be thrown away, but a field has to stop on it.
            Body::Strip(strip) if round.has_field() && remaining < strip.depth as u64 => {
                (round.program.with_body(Body::Step(Moves::Table)), 1)
            }
            Body::Strip(_) if self.pass.program.body != Body::Margin => {
                let program = round.program.with_body(Body::Margin);
                return Pass { program, steps: first..first, plane: self.pass.plane };
            }
            Body::Strip(strip) => (round.program.with_body(round.program.body.clone()), strip.depth as u64),
            Body::Resident { moves, lanes, .. } => {
                let running = || round.members.iter().filter(|member| member.grid().steps() >= first);
                let safe = running().map(|member| resident_steps(&member.tiling.layout, moves, *lanes));
                let affordable = left.cost / running().map(cost_of_step).sum::<u64>();
                // A pass stores only its last step, and a shift looks back to an even one.
                let steps = safe.fold(affordable.min(left.steps), u64::min).max(2) & !1;
                (round.program.clone(), steps.min(remaining))
            }
            Body::Initial | Body::Margin | Body::Step(_) => (round.program.clone(), 1),
        };
        Pass { program, steps: first..first + steps, plane: 1 - self.pass.plane }
    }

    /// Halves a block that is past a limit of the device, or too slow even on its own.
    fn split(&self, block: &mut Block, is_too_slow: bool) -> Option<Block> {
        let most = self.round.limits.workgroups;
        if block.groups.len() > most {
            block.split_groups()
        } else if block.tiles.len() > most.min(self.capacity.tiles) || is_too_slow {
            block.split_tiles().or_else(|| block.split_groups())
        } else {
            None
        }
    }

    fn has_room(&self, submission: &Submission, block: &Block, allowed: Load) -> bool {
        submission.dispatches.len() < self.capacity.dispatches
            && submission.tiles.len() + block.tiles.len() <= self.capacity.tiles
            && self.pass.steps.end - submission.sum_steps.start <= allowed.steps
    }

    fn add(&self, submission: &mut Submission, block: Block, work: Work) {
        let (steps, page_packs) = (&self.pass.steps, self.round.limits.page_packs());
        let first_sum_step = if submission.dispatches.is_empty() { steps.start } else { submission.sum_steps.start };
        let uniform = wire::Dispatch {
            step: steps.start as u32,
            steps: (steps.end - steps.start) as u32,
            first_tile: submission.tiles.len() as u32,
            first_group: block.groups.start as u32,
            first_sum_step: first_sum_step as u32,
            tasks: self.round.tasks as u32,
            now_start: (block.pages.now_page() as u64 * page_packs) as u32,
            next_start: (block.pages.next_page as u64 * page_packs) as u32,
        };
        let workgroups = [block.groups.len() as u32, block.tiles.len() as u32];
        submission.dispatches.push(Dispatch { pass: self.pass.clone(), pages: block.pages, uniform, workgroups });
        submission.tiles.extend(block.tiles);
        submission.sum_steps = first_sum_step..steps.end;
        submission.work_count += work.count;
        submission.cost += work.cost;
    }
}

/// The cost of one step of a whole board, for all its moduli.
fn cost_of_step(member: &Member) -> u64 {
    let size = member.tiling.layout.size;
    (size.row * size.column) as u64 * (1 + member.grid().moves().len() as u64) * member.tasks.len() as u64
}
