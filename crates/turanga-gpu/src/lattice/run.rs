//! Running a round. Its members take their stages together, and the commands of one turn share a dispatch.

use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::{Mutex, PoisonError};
use std::thread;

use turanga_core::{Monitor, Result};

use super::lists::List;
use super::memory::{Bank, Memory};
use super::outputs::{Contents, Outputs, Reading, first_state};
use super::program::Program;
use super::round::Round;
use super::stage::{Command, Stage, Stages, Turn};
use super::wire::{GROUP_SUMS, Operation, SPAN_CELLS, Task};
use crate::device::{Family, Gpu};
use crate::queue::{Capacity, Effort, Queue};
use crate::throttle::Load;
use crate::wire::{ACCUMULATOR_BYTES, DISPATCH_STRIDE};

const MAX_DISPATCHES: u64 = 1024;
/// Fewer may take less time to lower than a thread takes to start.
const LEAST_MEMBERS_OF_THREAD: usize = 4;
const TASK_BYTES: u64 = size_of::<Task>() as u64;

pub struct Run<'a> {
    round: &'a Round<'a>,
    queue: Queue<'a, Outputs<'a>>,
    capacity: Capacity,
    most_tasks: usize,
    memory: Memory<'a>,
    /// For each bank, at the current stage.
    bindings: Vec<wgpu::BindGroup>,
    pipelines: Vec<(Program, wgpu::ComputePipeline)>,
    next: Submission,
}

#[derive(Default)]
struct Submission {
    tasks: Vec<Task>,
    dispatches: Vec<Shared>,
    readings: Vec<Reading>,
    /// The accumulators that the readings take.
    sums: usize,
    count: u64,
    updates: f64,
}

/// One dispatch, and the tasks that share it.
struct Shared {
    turn: Turn,
    bank: usize,
    first_task: usize,
    workgroups: [u32; 3],
}

impl<'a> Run<'a> {
    pub fn new(gpu: &'a mut Gpu, round: &'a Round<'a>, monitor: Monitor<'a>) -> Result<Self> {
        let limits = &round.limits;
        // A small job is spared large buffers.
        let groups: usize = round.members.iter().map(|member| round.groups(member)).sum();
        let wanted = (groups as u64 * MAX_DISPATCHES * TASK_BYTES).min(limits.transfer_bytes);
        let capacity = Capacity {
            dispatches: (limits.transfer_bytes / DISPATCH_STRIDE).min(MAX_DISPATCHES) as usize,
            accumulator_bytes: wanted / ACCUMULATOR_BYTES * ACCUMULATOR_BYTES,
            transfer_bytes: limits.transfer_bytes,
        };
        // The tasks share a binding with the lists.
        let most_tasks = (wanted.min(limits.binding_bytes / 8) / TASK_BYTES) as usize;
        let mut queue = Queue::new(gpu, &capacity, Outputs::new(round), monitor)?;
        Ok(Self {
            round,
            memory: Memory::new(&mut queue, round, most_tasks as u64 * TASK_BYTES)?,
            queue,
            capacity,
            most_tasks,
            bindings: Vec::new(),
            pipelines: Vec::new(),
            next: Submission::default(),
        })
    }

    /// Gives the output of each modulus of each member. The host lowers a stage while the device runs the one before.
    pub fn finish(mut self) -> Result<Vec<Vec<u64>>> {
        let round = self.round;
        let mut stages: Vec<Stages> =
            round.members.iter().map(|member| Stages::new(member, round.program)).collect::<Result<_>>()?;
        self.upload_states(&stages)?;
        loop {
            advance_all(&mut stages, round.limits.host_threads)?;
            if current(&stages).next().is_none() {
                break;
            }
            self.upload_lists(&stages)?;
            self.compute(&stages)?;
            self.fetch_states(&stages)?;
        }
        self.queue.drain()?;
        Ok(self.queue.reader.values.into_iter().flatten().collect())
    }

    fn upload_states(&mut self, stages: &[Stages]) -> Result<()> {
        self.memory.arrange(&mut self.queue, stages)?;
        for (member, stage) in current(stages) {
            for chunk in self.memory.chunks(member, stage.cells) {
                let words = first_state(self.round, &self.round.members[member], chunk.cells, stage.cells as usize);
                self.queue.write(chunk.page, chunk.offset, bytemuck::cast_slice(&words))?;
            }
        }
        Ok(())
    }

    fn upload_lists(&mut self, stages: &[Stages]) -> Result<()> {
        let memory = &mut self.memory;
        memory.arrange(&mut self.queue, stages)?;
        self.bindings = memory.banks.iter().map(|bank| memory.bind(&self.queue, bank)).collect::<Result<_>>()?;
        for (member, stage) in current(stages) {
            self.queue.write(
                &memory.lists,
                4 * memory.first_words[member],
                bytemuck::cast_slice(&stage.lists.words),
            )?;
        }
        Ok(())
    }

    fn fetch_states(&mut self, stages: &[Stages]) -> Result<()> {
        for (member, stage) in current(stages).filter(|(_, stage)| stage.is_state) {
            for chunk in self.memory.chunks(member, stage.cells) {
                let bytes = chunk.cells.len() as u64 * self.round.program.cell_bytes();
                let contents = Contents::State { member, cells: chunk.cells, group_cells: stage.cells as usize };
                self.queue.fetch(chunk.page, chunk.offset, bytes, contents)?;
            }
        }
        Ok(())
    }

    fn compute(&mut self, stages: &[Stages]) -> Result<()> {
        let mut commands = Vec::new();
        for (member, stage) in current(stages) {
            commands.extend(stage.commands.iter().map(|command| (command.turn, member, stage, command)));
        }
        commands.sort_by_key(|&(turn, ..)| turn);

        let mut counted = 0;
        for of_turn in commands.chunk_by(|a, b| a.0 == b.0) {
            let step = of_turn[0].0.step;
            self.count_steps(stages, counted..step.saturating_sub(1));
            counted = step.saturating_sub(1);
            for bank in 0..self.memory.banks.len() {
                for &(_, member, stage, command) in of_turn {
                    self.issue(bank, member, stage, command)?;
                }
            }
        }
        self.count_steps(stages, counted..u32::MAX);
        self.submit()
    }

    /// The monitor hears of these steps of the stage once the device has done them.
    fn count_steps(&mut self, stages: &[Stages], steps: Range<u32>) {
        for (member, stage) in current(stages).take_while(|_| !steps.is_empty()) {
            let taken = stage.steps.min(steps.end).saturating_sub(steps.start);
            self.next.updates += stage.step_work * f64::from(taken) * self.round.members[member].places.len() as f64;
        }
    }

    /// Adds the tasks of a command for one bank, each small enough for one dispatch and for the throttle.
    fn issue(&mut self, bank: usize, member: usize, stage: &Stage, command: &Command) -> Result<()> {
        let groups = self.round.groups_in(bank, &self.round.members[member]);
        let count_of = |list: &List| list.length * u64::from(1 + command.task.terms) * groups.len() as u64;
        let of_workgroup = u64::from(command.turn.operation.items_of_workgroup());
        let (list, mut done) = (command.list, 0);
        while done < list.items && !groups.is_empty() {
            let affordable = self.queue.throttle.0.cost / count_of(&list).div_ceil(list.items.into());
            let workgroups = (affordable / of_workgroup).clamp(1, self.round.limits.workgroups as u64);
            let items = done..u64::from(list.items).min(u64::from(done) + workgroups * of_workgroup) as u32;
            let part = list.part(items.clone(), &stage.lists.words);
            let sums = if command.place.is_some() { GROUP_SUMS * groups.len() } else { 0 };
            if !self.has_room(count_of(&part), sums) {
                self.submit()?;
            }

            let Bank { now, earlier } = &self.memory.banks[bank];
            let first_word = self.memory.first_words[member] as u32;
            let mut task = Task {
                first_item: first_word + part.first_word,
                items: part.items,
                item_words: part.item_words,
                groups: groups.len() as u32,
                origin: now.origins[member] as u32,
                group_cells: stage.cells,
                first_word,
                first_group: groups.start as u32,
                ..command.task
            };
            match command.turn.operation {
                Operation::Clear => (task.source, task.stride) = (done * SPAN_CELLS, part.length as u32),
                Operation::Move => task.source += earlier.origins[member] as u32,
                _ => {}
            }
            if let Some(place) = command.place {
                task.result = 1 + self.next.sums as u32;
                self.next.readings.push(Reading { member, groups: groups.clone(), place });
            }
            self.next.sums += sums;
            self.next.count += count_of(&part);
            self.next.add(task, command.turn, bank, self.round.limits.workgroups);
            done = items.end;
        }
        Ok(())
    }

    /// An empty submission has room for any task.
    fn has_room(&self, count: u64, sums: usize) -> bool {
        let (next, allowed) = (&self.next, self.queue.throttle.0);
        next.tasks.is_empty()
            || next.tasks.len() < self.most_tasks
                && next.dispatches.len() < self.capacity.dispatches.min(allowed.steps as usize)
                && next.count + count <= allowed.cost
                && (1 + next.sums + sums) as u64 * ACCUMULATOR_BYTES <= self.capacity.accumulator_bytes
    }

    fn submit(&mut self) -> Result<()> {
        let Submission { tasks, dispatches, readings, sums, count, updates } = std::mem::take(&mut self.next);
        self.queue.write(&self.memory.lists, 0, bytemuck::cast_slice(&tasks))?;
        for &Shared { turn, bank, first_task, workgroups } in &dispatches {
            let uniform = (first_task as u64 * TASK_BYTES / 4) as u32;
            let pipeline = self.pipeline(turn, bank)?;
            self.queue.dispatch(pipeline, self.bindings[bank].clone(), bytemuck::bytes_of(&uniform), workgroups);
        }
        let load = Load { cost: count, steps: dispatches.len() as u64 };
        let effort = Effort { count, load, updates, accumulator_bytes: (1 + sums) as u64 * ACCUMULATOR_BYTES };
        self.queue.compute(effort, Contents::Sums(readings))
    }

    fn pipeline(&mut self, turn: Turn, bank: usize) -> Result<wgpu::ComputePipeline> {
        let Bank { now, earlier } = &self.memory.banks[bank];
        let page_cells = self.memory.page_cells();
        let is_paged = now.cells().max(earlier.cells()) > page_cells;
        let program = turn.program(self.round.program, is_paged.then_some(page_cells as u32));
        if let Some((_, known)) = self.pipelines.iter().find(|(known, _)| *known == program) {
            return Ok(known.clone());
        }
        let pipeline = self.queue.gpu.pipeline(Family::Lattice, program.source())?;
        self.pipelines.push((program, pipeline.clone()));
        Ok(pipeline)
    }
}

impl Submission {
    /// A dispatch has at most `most_tasks`.
    fn add(&mut self, task: Task, turn: Turn, bank: usize, most_tasks: usize) {
        let width = task.items.div_ceil(turn.operation.items_of_workgroup());
        let has_room =
            |last: &&mut Shared| (last.turn, last.bank) == (turn, bank) && (last.workgroups[1] as usize) < most_tasks;
        match self.dispatches.last_mut().filter(has_room) {
            Some(Shared { workgroups: [x, y, z], .. }) => [*x, *y, *z] = [width.max(*x), *y + 1, task.groups.max(*z)],
            None => {
                let workgroups = [width, 1, task.groups];
                self.dispatches.push(Shared { turn, bank, first_task: self.tasks.len(), workgroups });
            }
        }
        self.tasks.push(task);
    }
}

/// On threads of its own, since the CPU engine may hold all those of the pool.
fn advance_all(stages: &mut [Stages], threads: usize) -> Result<()> {
    let helpers = threads.min(stages.len() / LEAST_MEMBERS_OF_THREAD).saturating_sub(1);
    let waiting = Mutex::new(stages.iter_mut());
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).try_for_each(Stages::advance);
    thread::scope(|scope| {
        // The work of a thread that cannot start falls to the others.
        let helpers =
            Vec::from_iter((0..helpers).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()));
        work()?;
        helpers.into_iter().try_for_each(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// Each member that has a stage left, by its place in the round.
fn current<'s>(stages: &'s [Stages]) -> impl Iterator<Item = (usize, &'s Stage)> {
    stages.iter().enumerate().filter_map(|(member, stages)| Some((member, stages.current.as_ref()?)))
}
