//! From the blocks of a stencil to commands.
//!
//! A stencil goes through *stages*: its first state, each of its blocks, and its last state if that is wanted. Each has
//! an array of cells of its own, and begins by moving in the values of the stage before.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use turanga_core::stencil::{Action, Block, Layer};
use turanga_core::{Result, Stencil, bail};

use super::lists::{Gains, List, Lists};
use super::program::Program;
use super::round::Member;
use super::wire::{MAX_TERMS, Operation, Task};
use crate::wire::PACK_WORDS;

/// When a command runs. Those of one turn do not depend on each other, and share a dispatch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    /// Counted from 1 within the stage. At 0 the values move in.
    pub step: u32,
    pub operation: Operation,
    pub is_unrolled: bool,
    rank: u32,
}

/// One operation on a list, for every group of moduli.
pub struct Command {
    pub turn: Turn,
    pub list: List,
    /// Only what the operation needs is set, as if the stencil were alone with one group.
    pub task: Task,
    /// The place in the output that its read-out adds to.
    pub place: Option<usize>,
}

#[derive(Default)]
pub struct Stage {
    pub lists: Lists,
    /// The length of a group's array.
    pub cells: u32,
    pub commands: Vec<Command>,
    /// What the monitor hears of for each step and modulus.
    pub step_work: f64,
    pub steps: u32,
    /// Whether the array is the state that the stencil gives.
    pub is_state: bool,
    /// What the next stage may take.
    kept: Vec<Plane>,
}

/// The values of one face at one step.
#[derive(Clone)]
struct Plane {
    face: usize,
    step: i64,
    layer: Arc<Layer>,
    /// Where it begins in the array.
    start: u32,
}

/// The stages of one member.
pub struct Stages<'a> {
    stencil: &'a Stencil,
    blocks: Box<dyn Iterator<Item = Result<Arc<Block>>> + Send>,
    /// A pack for each group.
    moduli: Vec<u32>,
    is_unrolled: bool,
    /// The picks of the blocks so far.
    picked: usize,
    /// `None` after the last.
    pub current: Option<Stage>,
}

impl<'a> Stages<'a> {
    /// At the stage whose array is the first state.
    pub fn new(member: &Member<'a>, program: Program) -> Result<Self> {
        let (stencil, words) = (member.batch.stencil, program.arithmetic.words());
        let mut moduli = Vec::new();
        for places in member.places.chunks(program.group_len()) {
            // A group that is not full has zeros modulo its last number.
            let modulus = |word: i64| member.batch.moduli[places[((word / words) as usize).min(places.len() - 1)]];
            moduli.extend((0..PACK_WORDS).map(|word| (modulus(word) >> (32 * (word % words))) as u32));
        }
        let mut first = Stage::default();
        first.hold_state(stencil, stencil.first())?;
        Ok(Self {
            stencil,
            blocks: Box::new(stencil.blocks()),
            moduli,
            is_unrolled: program.unrolled.is_some(),
            picked: 0,
            current: Some(first),
        })
    }

    /// Lowers the next stage.
    pub fn advance(&mut self) -> Result<()> {
        let Some(before) = self.current.take().filter(|stage| !stage.is_state) else { return Ok(()) };
        let mut stage = Stage::default();
        stage.lists.words.reserve(before.lists.words.len());
        stage.lists.table(self.moduli.iter().copied());
        if let Some(block) = self.blocks.next().transpose()? {
            let mut lowering = Lowering::new(self.stencil, &block, stage)?;
            lowering.begin(&before);
            lowering.take_steps(self.is_unrolled);
            lowering.pick(self.picked);
            self.picked += block.picks.len();
            self.current = Some(lowering.stage);
        } else if self.stencil.gives_state() {
            stage.hold_state(self.stencil, self.stencil.last())?;
            stage.move_in(&before, &stage.kept.clone());
            self.current = Some(Stage { is_state: true, ..stage });
        }
        Ok(())
    }
}

impl Stage {
    /// Adds cells to the array, and gives the first.
    fn reserve(&mut self, cells: usize) -> Result<u32> {
        let Ok(end) = u32::try_from(self.cells as usize + cells) else {
            bail!(TooLarge, "one modulus takes more cells than the GPU can number; use the cpu backend");
        };
        Ok(std::mem::replace(&mut self.cells, end))
    }

    fn hold_state(&mut self, stencil: &Stencil, step: u64) -> Result<()> {
        for held in stencil.held(step)? {
            let start = self.reserve(held.cells.end())?;
            let layer = Arc::new(Layer::holding(held.cells));
            self.kept.push(Plane { face: held.face, step: held.step, layer, start });
        }
        Ok(())
    }

    fn add(&mut self, turn: Turn, list: List, task: Task, place: Option<usize>) {
        if list.items > 0 {
            self.commands.push(Command { turn, list, task, place });
        }
    }

    /// Clears the array, and fills some planes from the stage before.
    fn move_in(&mut self, before: &Self, planes: &[Plane]) {
        self.add(Turn::new(0, Operation::Clear), List::of_array(self.cells), Task::default(), None);
        for plane in planes {
            if let Some(from) = before.kept.iter().find(|kept| (kept.face, kept.step) == (plane.face, plane.step)) {
                let list = self.lists.moves(&from.layer.runs, &plane.layer.runs);
                let task = Task { plane: plane.start, source: from.start, stride: before.cells, ..Task::default() };
                self.add(Turn::new(0, Operation::Move), list, task, None);
            }
        }
    }
}

impl Turn {
    fn new(step: u32, operation: Operation) -> Self {
        Self { step, operation, is_unrolled: false, rank: 0 }
    }

    /// Its shader, in a round whose steps have `usual`. Only the looped kernel is compiled with pages.
    pub fn program(self, usual: Program, page_cells: Option<u32>) -> Program {
        let unrolled = usual.unrolled.filter(|_| self.is_unrolled && page_cells.is_none());
        // What a kernel does not look at must not call for another pipeline.
        let is_light =
            usual.is_light && unrolled.is_none() && matches!(self.operation, Operation::Step | Operation::Gain);
        Program { operation: self.operation, is_light, page_cells, unrolled, ..usual }
    }
}

/// The lists of one layer, which serve every step that has it.
#[derive(Clone, Copy)]
struct Listed {
    runs: Option<List>,
    marks: List,
    has_exits: bool,
    sums: List,
}

/// A block on its way to becoming a stage.
struct Lowering<'a> {
    stencil: &'a Stencil,
    block: &'a Block,
    stage: Stage,
    /// For each face, where each of its planes begins.
    starts: Vec<Vec<u32>>,
    /// Where the sums of the lines begin.
    lines: u32,
    listed: HashMap<*const Layer, Listed>,
    /// By face and plane.
    term_tables: HashMap<(usize, u32), u32>,
    /// By the layers of all the faces.
    gains: HashMap<Vec<*const Layer>, Vec<Gains>>,
}

impl<'a> Lowering<'a> {
    fn new(stencil: &'a Stencil, block: &'a Block, mut stage: Stage) -> Result<Self> {
        let mut starts = Vec::new();
        for face in 0..stencil.faces().len() {
            let steps = (block.history().start..).take(block.planes(face));
            starts.push(steps.map(|step| stage.reserve(block.layer(face, step).cells())).collect::<Result<_>>()?);
        }
        let rows = block.layer(0, block.steps.start as i64).runs.0.len();
        let lines = stage.reserve(stencil.lines().map_or(0, |lines| lines.count + rows))?;
        stage.steps = (block.steps.end - block.steps.start) as u32;
        let work = stencil.segment(block.steps.start - 1..block.steps.end - 1).work();
        stage.step_work = work.cells / f64::from(stage.steps);
        Ok(Self {
            stencil,
            block,
            stage,
            starts,
            lines,
            listed: HashMap::new(),
            term_tables: HashMap::new(),
            gains: HashMap::new(),
        })
    }

    fn start(&self, face: usize, step: i64) -> u32 {
        self.starts[face][self.block.plane(face, step)]
    }

    fn task(&self, face: usize, step: i64) -> Task {
        Task { plane: self.start(face, step), ..Task::default() }
    }

    fn turn(&self, step: i64, operation: Operation) -> Turn {
        Turn::new((step + 1 - self.block.steps.start as i64).max(0) as u32, operation)
    }

    fn planes(&self, steps: Range<i64>) -> Vec<Plane> {
        let plane = |face, step| Plane {
            face,
            step,
            layer: self.block.layer(face, step).clone(),
            start: self.start(face, step),
        };
        (0..self.starts.len()).flat_map(|face| steps.clone().map(move |step| plane(face, step))).collect()
    }

    fn listed(&mut self, face: usize, step: i64) -> &mut Listed {
        let (layer, lists) = (self.block.layer(face, step), &mut self.stage.lists);
        self.listed.entry(Arc::as_ptr(layer)).or_insert_with(|| Listed {
            // A layer of the history may have no sources.
            runs: None,
            marks: lists.marks(layer),
            has_exits: layer.marks.iter().any(|mark| matches!(mark.action, Action::Exit(1..))),
            sums: lists.sums(layer),
        })
    }

    fn begin(&mut self, before: &Stage) {
        let history = self.planes(self.block.history());
        self.stage.move_in(before, &history);
        for Plane { face, step, .. } in history {
            let marks = self.listed(face, step).marks;
            self.stage.add(self.turn(step, Operation::Mark), marks, self.task(face, step), None);
        }
        self.stage.kept = self.planes(self.block.next_history());
    }

    /// A mark only clears a cell or copies it to one that is not computed. So the marks of every face can wait until
    /// all the passages are made.
    fn take_steps(&mut self, is_unrolled: bool) {
        let steps = self.block.steps.start as i64..self.block.steps.end as i64;
        self.slide(steps.clone());
        for step in steps {
            self.gain(step);
            for face in 0..self.starts.len() {
                self.compute(face, step, is_unrolled && face == 0);
                let Listed { marks, has_exits, sums, .. } = *self.listed(face, step);
                let place = self.stencil.has_sums().then_some((step as u64 - self.stencil.first() - 1) as usize);
                let task = self.task(face, step);
                self.stage.add(self.turn(step, Operation::Mark), marks, task, place.filter(|_| has_exits));
                self.stage.add(self.turn(step, Operation::Sum), sums, task, place);
            }
        }
    }

    fn compute(&mut self, face: usize, step: i64, is_unrolled: bool) {
        let terms = &self.stencil.faces()[face].terms;
        let runs = match self.listed(face, step).runs {
            Some(runs) => runs,
            None => self.stage.lists.runs(self.block.layer(face, step), terms.len()),
        };
        self.listed(face, step).runs = Some(runs);

        let task = Task { shift: self.stencil.shift(step as u64), ..self.task(face, step) };
        let table = *self.term_tables.entry((face, self.block.plane(face, step) as u32)).or_insert_with(|| {
            let source = |lag: usize| self.starts[face][self.block.plane(face, step - lag as i64)];
            self.stage.lists.table(terms.iter().flat_map(|term| [source(term.lag), term.weight]))
        });
        for (rank, first) in (0..).zip((0..terms.len().max(1)).step_by(MAX_TERMS)) {
            let task =
                Task { table, first_term: first as u32, terms: MAX_TERMS.min(terms.len() - first) as u32, ..task };
            self.stage.add(Turn { is_unrolled, rank, ..self.turn(step, Operation::Step) }, runs, task, None);
        }
    }

    fn slide(&mut self, steps: Range<i64>) {
        let Some(lines) = self.stencil.lines() else { return };
        let slides = self.stage.lists.slides(lines, &self.block.layer(0, steps.start).runs);
        for step in steps {
            let task = Task { source: self.lines, ..self.task(0, step - 1) };
            self.stage.add(self.turn(step, Operation::SumLine), slides.lines, task, None);
            for (rank, &(list, stride)) in (0..).zip(&slides.directions) {
                let task = Task { source: self.start(0, step - 1), table: self.lines, stride, ..self.task(0, step) };
                self.stage.add(Turn { rank, ..self.turn(step, Operation::Slide) }, list, task, None);
            }
        }
    }

    fn gain(&mut self, step: i64) {
        let faces = 0..self.starts.len();
        if faces.len() == 1 {
            return;
        }
        let layers = Vec::from_iter(faces.clone().map(|face| &**self.block.layer(face, step)));
        let key = layers.iter().map(|&layer| std::ptr::from_ref(layer)).collect();
        let gains = self.gains.entry(key).or_insert_with(|| self.stage.lists.gains(&layers)).clone();
        let table = self.stage.lists.table(faces.map(|face| self.starts[face][self.block.plane(face, step)]));
        for Gains { face, list, level } in gains {
            let turn = Turn { rank: level, ..self.turn(step, Operation::Gain) };
            self.stage.add(turn, list, Task { table, ..self.task(face, step) }, None);
        }
    }

    /// Each pick is a sum of one cell.
    fn pick(&mut self, first_place: usize) {
        for (place, &(step, cell)) in (first_place..).zip(&self.block.picks) {
            let list = self.stage.lists.list(cell.map(|cell| [cell, 1, 1]));
            self.stage.add(self.turn(step as i64, Operation::Sum), list, self.task(0, step as i64), Some(place));
        }
    }
}
